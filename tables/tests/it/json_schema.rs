use jhound_analyzer::Options;
use jhound_tables::json_schema;
use serde_json::{Value, json};

use crate::support::{assert_fails, texts};

fn schema_with(documents: &[&str], options: &Options) -> Value {
    let mut schema =
        json_schema(texts(documents), options, jhound_tables::BadLines::Refuse, jhound_tables::Openness::Closed)
            .unwrap();
    assert!(jsonschema::draft202012::meta::is_valid(&schema));
    schema.as_object_mut().unwrap().remove("$schema").unwrap();
    schema
}

fn schema(documents: &[&str]) -> Value {
    schema_with(documents, &Options::default())
}

#[test]
fn inputs_merge_into_unions_and_required_keys() {
    let properties = json!({
        "id": {"type": ["string", "integer"]},
        "at": {"type": ["number", "null"]},
        "tags": {"type": "array"},
    });
    let record = json!({"type": "object", "properties": properties, "required": ["id"], "additionalProperties": false});
    let merged = schema(&[r#"[{"id":1,"at":2.5},{"id":2,"at":null}]"#, r#"[{"id":"x","tags":[]}]"#]);
    assert_eq!(merged, json!({"type": "array", "items": record}));
}

#[test]
fn lines_are_described_one_at_a_time() {
    assert_eq!(schema(&["{\"a\":1}\n{\"a\":2}\n"]), schema(&[r#"{"a":1}"#]));
}

#[test]
fn a_bare_record_among_maps_is_no_entry() {
    let entries: Vec<_> = (1000..1030).map(|key| format!(r#""{key}":2.5"#)).collect();
    let items = &schema(&[&format!(r#"[{{{}}},"x"]"#, entries.join(","))])["items"];
    assert_eq!(
        (&items["type"], &items["additionalProperties"]),
        (&json!(["object", "string"]), &json!({"type": "number"}))
    );
}

#[test]
fn a_key_named_value_is_not_a_bare_record() {
    assert_eq!(schema(&["[1]"])["items"], json!({"type": "integer"}));
    assert_eq!(schema(&[r#"[{"value":1}]"#])["items"]["type"], "object");
}

#[test]
fn a_map_takes_any_key() {
    let entries: Vec<_> = (1000..1300).map(|id| format!(r#""{id}":{{"kwh":1}}"#)).collect();
    let meters = &schema(&[&format!(r#"{{"meters":{{{}}}}}"#, entries.join(","))])["properties"]["meters"];
    assert_eq!((&meters["properties"], &meters["additionalProperties"]["required"]), (&Value::Null, &json!(["kwh"])));
}

#[test]
fn past_the_limits_it_stays_open() {
    let schema = schema_with(&[r#"{"a":1,"b":2,"c":3}"#], &Options { max_paths: 2, ..Options::default() });
    assert_eq!((&schema["required"], &schema["additionalProperties"]), (&json!(["a", "b"]), &Value::Null));
}

#[test]
fn a_malformed_line_is_an_error() {
    assert_fails(
        json_schema(
            texts(&["{}\n{}\n{oops}\n"]),
            &Options::default(),
            jhound_tables::BadLines::Refuse,
            jhound_tables::Openness::Closed,
        ),
        "1.json: line 3 is not JSON",
    );
}
