//! Documents that are judged in pieces, against the same documents judged whole.

use fastrand::Rng;
use jhound_analyzer::{Input, Layout, ReadOptions};
use jhound_contract::{BadSchema, Contract, Quoting, Violations, read_schema};
use serde_json::{Value, json};

fn check(schema: &Value, text: &str, layout: Layout, quoting: Quoting) -> Violations {
    let document =
        Input::bytes("a.json", text.to_owned()).open(&ReadOptions::default()).next().unwrap().result.unwrap();
    Contract::new(schema).unwrap().check(&document, layout, quoting).unwrap()
}

const KEYS: [&str; 4] = ["a", "b/~c", "3", "d e"];

fn value(random: &mut Rng, depth: u8) -> Value {
    let size = random.usize(..4);
    match random.u8(..if depth == 0 { 3 } else { 9 }) {
        0 => json!(random.u8(..3)),
        1 => json!("x"),
        2 => Value::Null,
        3..6 => (0..size).map(|_| value(random, depth - 1)).collect(),
        _ => random.choose_multiple(KEYS, size).into_iter().map(|key| (key, value(random, depth - 1))).collect(),
    }
}

fn schema(random: &mut Rng, depth: u8) -> Value {
    if depth == 0 {
        let leaves =
            [json!(true), json!({"type": "integer"}), json!({"enum": [0, "x"]}), json!({"$ref": "#/$defs/list"})];
        return random.choice(leaves).unwrap();
    }
    let properties: Value =
        random.choose_multiple(KEYS, 2).into_iter().map(|key| (key, schema(random, depth - 1))).collect();
    let keywords = [
        ("type", json!(random.choice(["object", "array"]))),
        ("properties", properties),
        ("required", json!([random.choice(KEYS)])),
        ("additionalProperties", if random.bool() { json!(false) } else { schema(random, depth - 1) }),
        ("items", schema(random, depth - 1)),
        ("minItems", json!(1)),
        ("maxItems", json!(2)),
        ("uniqueItems", json!(true)),
    ];
    keywords
        .into_iter()
        .filter(|(keyword, _)| random.u8(..if *keyword == "uniqueItems" { 8 } else { 2 }) == 0)
        .collect()
}

#[test]
fn pieces_get_the_verdict_of_the_whole() {
    let mut random = Rng::with_seed(23);
    let mut verdicts = [0, 0];
    for _ in 0..150 {
        let mut schema = schema(&mut random, 3);
        schema["$defs"] = json!({"list": {"items": {"$ref": "#/$defs/list"}, "maxItems": 2}});
        let whole = jsonschema::validator_for(&schema).unwrap();
        for _ in 0..10 {
            let value = value(&mut random, 3);
            let found = check(&schema, &format!("{value:#}"), Layout::Document, Quoting::Values);
            assert_eq!(found.count == 0, whole.is_valid(&value), "{schema}\n{value}\n{found:?}");
            verdicts[usize::from(found.count == 0)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}

#[test]
fn each_violation_has_its_path_and_line_and_private_ones_quote_nothing() {
    let row = json!({"required": ["id"], "properties": {"tags": {"items": {"type": "string"}}}});
    let schema = json!({"required": ["updated"], "properties": {"rows": {"items": row}}});
    let text = "{\"rows\": [\n{\"id\": 1, \"tags\": [\"a\",\n 77]},\n{}]}";
    let told = |schema, text, layout, quoting| {
        Vec::from_iter(check(schema, text, layout, quoting).first.iter().map(ToString::to_string))
    };
    assert_eq!(
        told(&schema, text, Layout::Document, Quoting::Values),
        [
            r#""updated" is a required property, at line 1, column 1"#,
            r#"rows[0].tags[1]: 77 is not of type "string", at line 3, column 2"#,
            r#"rows[1]: "id" is a required property, at line 4, column 1"#,
        ]
    );
    assert_eq!(
        told(&schema, text, Layout::Document, Quoting::Nothing)[1],
        "a value does not fit #/properties/rows/items/properties/tags/items/type, at line 3, column 2"
    );
    let lines = told(&row, "{\"id\": 1}\n{}\n{\"id\": NaN}", Layout::Lines, Quoting::Values);
    assert!(
        lines[0].ends_with("required property, at line 2, column 1") && lines[1].contains("not strict JSON"),
        "{lines:?}"
    );
}

#[test]
fn all_violations_are_counted_and_the_first_are_listed() {
    let text = format!("[{}]", vec![r#"{"padding": "so that there are several batches"}"#; 30_000].join(",\n"));
    let found = check(&json!({"items": {"required": ["id"]}}), &text, Layout::Document, Quoting::Values);
    assert_eq!((found.count, found.first.len(), found.first[999].place.line), (30_000, Violations::LISTED, 1000));
}

#[test]
fn a_schema_that_needs_another_file_or_is_none_is_refused() {
    assert!(matches!(
        Contract::new(&json!({"items": {"$ref": "http://127.0.0.1:9/row.json"}})),
        Err(BadSchema::Unresolved(_))
    ));
    assert!(matches!(Contract::new(&json!({"type": "table"})), Err(BadSchema::Invalid(_))));
    assert!(matches!(read_schema(Input::bytes("s.json", "{,}")), Err(BadSchema::Unreadable(_))));
    assert_eq!(read_schema(Input::bytes("s.json", "\u{feff}{}\r\n")).unwrap(), json!({}));
}
