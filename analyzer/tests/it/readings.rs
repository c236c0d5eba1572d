//! Rows that a format spreads out or leaves without names.

use jhound_analyzer::{ChangeKind, Input, Options, Precedent, Profile, Rule, diff};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{failure_of, profile, profile_with, read};

/// The rows of a reading, each as its values with `|` between them, under a line of the names.
#[track_caller]
fn table_with(text: &str, options: &Options, precedent: &Precedent) -> Option<Vec<String>> {
    let document = Input::bytes("t.json", text).open(&options.read).next().unwrap().result.unwrap();
    let reading = document.inspect(options, precedent).unwrap().reading?;
    let rewritten = reading.rewrite(&document).unwrap();
    let mut lines = vec![reading.columns().join("|")];
    let layout = rewritten.layout().unwrap();
    let take = |row: jhound_analyzer::walk::FoundRow| {
        let row: Value = serde_json::from_slice(&rewritten.read(row.span)?).unwrap();
        let cells = reading.columns().iter().map(|name| row[name].as_str().map_or(row[name].to_string(), String::from));
        lines.push(cells.collect::<Vec<_>>().join("|"));
        Ok::<_, jhound_analyzer::Error>(())
    };
    rewritten.find_rows(layout, &reading.rows().0, take).unwrap();
    Some(lines)
}

/// It also holds the profile against the rows.
#[track_caller]
fn table(document: impl ToString) -> Vec<String> {
    let text = document.to_string();
    let lines = table_with(&text, &Options::default(), &Precedent::default()).expect("it should have a reading");
    assert_eq!(profile(text).row_count, lines.len() as u64 - 1);
    lines
}

fn names(profile: &Profile) -> Vec<&str> {
    profile.row_fields().map(|field| field.label()).collect()
}

fn at(rows: &str) -> Options {
    Options { rows: Some(rows.parse().unwrap()), ..Options::default() }
}

fn cube(value: Value, status: Value) -> Value {
    json!({"id": ["sex", "year"], "size": [2.0, "2"], "value": value, "status": status, "dimension": {
        "year": {"category": {"index": ["2023", "2024"]}},
        "sex": {"category": {"index": {"m": 1, "f": 0}, "label": {"f": "Women", "m": "Men"}}},
    }})
}

#[test]
fn a_cube_has_a_row_for_each_value() {
    let head = "sex|sex_label|year|year_label|value|status";
    let dense = table(cube(json!([1, 2.5, null, "x"]), json!(["a", null, "m", "b"])));
    assert_eq!(dense[..3], [head, "f|Women|2023|2023|1|a", "f|Women|2024|2024|2.5|null"]);
    assert_eq!(dense[3..], ["m|Men|2023|2023|null|m", "m|Men|2024|2024|x|b"]);
    for status in [json!("e"), json!(["e"])] {
        assert!(table(cube(json!([1, 2, 3, 4]), status))[1..].iter().all(|row| row.ends_with("|e")));
    }
    for status in [json!({"0": ":", "1": "p"}), json!({"1": "p", "0": ":"})] {
        let sparse = table(cube(json!({"3": 9, "1": 7}), status));
        assert_eq!(sparse, [head, "m|Men|2024|2024|9|null", "f|Women|2024|2024|7|p"]);
    }
    assert_eq!(table(cube(json!({}), Value::Null)), [head]);
}

#[test]
fn the_cubes_of_a_bundle_share_their_columns() {
    let one = |id: &str, value: u8| json!({"value": [value], "dimension": {"id": [id], "size": [1], id: {"category": {"label": {"k": "K"}}}}});
    assert_eq!(table(json!({"dataset": one("value", 1)})), ["value_code|value_label|value|status", "k|K|1|null"]);
    assert_eq!(
        table(json!({"a": one("x", 1), "b": one("y", 2)})),
        ["x|x_label|y|y_label|value|status", "k|K|null|null|1|null", "null|null|k|K|2|null"]
    );
}

#[test]
fn values_that_do_not_fit_their_cube_get_no_codes() {
    for value in [json!([1, 2, 3]), json!({"4": 1}), json!({"x": 1})] {
        assert!(profile(cube(value, Value::Null).to_string()).columns.is_empty());
    }
}

#[test]
fn rows_past_the_limit_on_size_are_refused() {
    let mut options = Options::default();
    options.read.max_size = 100;
    let failure = failure_of(read("t.json", cube(json!([1, 2, 3, 4]), Value::Null).to_string(), &options));
    assert!(failure.detail.contains("limit of 100 bytes"), "{failure:?}");
}

fn component(id: &str, codes: &[&str]) -> Value {
    json!({"id": id, "values": codes.iter().map(|code| json!({"id": code, "name": code.to_lowercase()})).collect::<Value>()})
}

#[test]
fn an_sdmx_observation_has_the_components_of_every_level() {
    let mut flag = component("FLAG", &["E", "P"]);
    flag["default"] = "P".into();
    let message = json!({
        "dataSets": [{"series": {
            "1": {"observations": {"1": [1.5, 0.0], "0": [null]}, "attributes": ["0"]},
            "0": {"attributes": [null], "observations": {"0": [3, null]}},
        }}],
        "structure": {
            "dimensions": {
                "dataset": [component("FREQ", &["A"])],
                "series": [component("AREA", &["DE", "FR"])],
                "observation": [component("TIME", &["Y1", "Y2"])],
            },
            "attributes": {"series": [{"id": "TITLE", "values": [{"name": "France"}]}], "observation": [flag]},
        },
    });
    assert_eq!(
        table(message),
        [
            "FREQ|FREQ_label|AREA|AREA_label|TIME|TIME_label|value|TITLE|FLAG|FLAG_label",
            "A|a|FR|fr|Y2|y2|1.5|France|E|e",
            "A|a|FR|fr|Y1|y1|null|France|P|p",
            "A|a|DE|de|Y1|y1|3|null|P|p",
        ]
    );
}

#[test]
fn sdmx_2_has_measures_groups_and_values_that_are_not_coded() {
    let message = json!({"data": {
        "structures": [{
            "dimensions": {"observation": [component("AREA", &["DE", "FR"]), component("TIME", &["Y1"])]},
            "measures": {"observation": [{"id": "LOW"}, {"id": "HIGH"}]},
            "attributes": {"dimensionGroup": [{"id": "NOTE"}], "observation": [{"id": "SAMPLE"}]},
            "annotations": [{"text": "revised"}],
        }],
        "dataSets": [
            {"structure": 0, "dimensionGroupAttributes": {"1:": ["west"]}, "observations": {"0:0": [1, 2, 50], "1:0": [3, 4, 60, 0]}},
            {"action": "Delete"},
        ],
    }});
    assert_eq!(
        table(message),
        [
            "AREA|AREA_label|TIME|TIME_label|LOW|HIGH|NOTE|SAMPLE|annotations",
            "DE|de|Y1|y1|1|2|null|50|[]",
            "FR|fr|Y1|y1|3|4|west|60|[0]",
        ]
    );
}

#[test]
fn columns_and_headers_give_the_same_table() {
    for text in [
        r#"{"town": ["E\"l]y", "Rye"], "n": [1, null]}"#,
        "\u{feff}{ \"town\" : [\r\n\"E\\\"l]y\" ,\r\n\"Rye\" ] , \"n\" : [ 1 , null ] }\r\n",
        r#"{"lat": 1, "units": {"n": "mm"}, "daily": {"town": ["E\"l]y", "Rye"], "n": [1, null]}}"#,
        r#"{"town": {"0": "E\"l]y", "1": "Rye"}, "n": {"0": 1, "1": null}}"#,
        r#"{"columns": ["town", "n"], "index": [0, 1], "data": [["E\"l]y", 1], ["Rye", null]]}"#,
        r#"{"table": {"columnNames": ["town", "n"], "columnUnits": [null, "m"], "rows": [["E\"l]y", 1], ["Rye"]]}}"#,
        r#"[["town", "n"], ["E\"l]y", "1"], ["Rye"]]"#,
        "[\"town\", \"n\"]\n[\"E\\\"l]y\", 1]\n[\"Rye\", null]\n",
        r#"{"range": "A1:B3", "values": [["town", "n"], ["E\"l]y", "1"], ["Rye"]]}"#,
    ] {
        assert_eq!(table(text), ["town|n", "E\"l]y|1", "Rye|null"], "{text}");
        assert_eq!(names(&profile(text)), ["town", "n"], "{text}");
    }
}

#[test]
fn an_index_that_says_something_is_a_column() {
    assert_eq!(table(r#"{"a": {"7": 1}, "b": {"7": 2}}"#), ["index|a|b", "7|1|2"]);
    assert_eq!(table(r#"{"columns": ["index"], "index": ["x"], "data": [[1]]}"#), ["level_0|index", "x|1"]);
}

#[test]
fn a_wide_table_is_no_map() {
    let lists: Value = (0..150).map(|n| (format!("q{}", "x".repeat(n)), json!(vec![n; 200]))).collect();
    let frame: Value = (0..20).map(|n| (format!("q{}", "x".repeat(n)), json!({"0": n, "1": n}))).collect();
    assert_eq!([table(lists).len(), table(frame).len()], [201, 3]);
}

#[test]
fn what_only_resembles_a_table_is_left_as_it_is() {
    let places: Value = (0..150).map(|n| (format!("p{}", "x".repeat(n)), json!([n, n]))).collect();
    for text in [
        r#"[["Ely", "Cambs"], ["Rye", "Sussex"]]"#,
        r#"[["Ely", "20112"], ["Rye", "4773"]]"#,
        r#"[["a", "a"], [1, 2]]"#,
        r#"{"a": [1, 2], "b": [1]}"#,
        r#"{"users": [{"n": 1}], "groups": [{"n": 2}]}"#,
        r#"{"data": [], "errors": []}"#,
        r#"{"id": 7, "size": {"w": [1, 2], "h": [3, 4]}}"#,
        r#"{"2023": [1, 2], "2024": [3, 4]}"#,
        r#"{"men": {"2023": 1, "2024": 2}, "women": {"2023": 3, "2024": 4}}"#,
        r#"{"a": {"0": 1, "1": 2}, "b": {"1": 3, "0": 4}}"#,
        r#"{"items": [{"n": 1}, {"n": 2}, {"n": 3}], "axes": {"x": [0], "y": [1]}}"#,
        &places.to_string(),
    ] {
        assert_eq!(table_with(text, &Options::default(), &Precedent::default()), None, "{text}");
    }
    let as_written = Options { as_written: true, ..Options::default() };
    assert!(profile_with(r#"{"a": [1], "b": [2]}"#, &as_written).columns.is_empty());
}

#[test]
fn a_precedent_shows_a_header_that_the_rows_cannot() {
    let precedent = Precedent { columns: ["town", "n"].map(String::from).into(), ..Precedent::default() };
    let read = |text| table_with(text, &Options::default(), &precedent);
    assert_eq!(read(r#"[["town", "n"]]"#).unwrap(), ["town|n"]);
    assert_eq!(read(r#"[["town", "n"], ["Ely", "few"]]"#).unwrap(), ["town|n", "Ely|few"]);
    assert_eq!(read(r#"[["Ely", "few"]]"#), None);
}

#[test]
fn the_parts_of_a_socrata_cell_have_names() {
    let columns = json!([{"name": "Site"}, {"name": "Web", "subColumnTypes": ["url", "description"]}]);
    let export = json!({"meta": {"view": {"columns": columns}}, "data": [["a", ["u", "d", 3]], ["b", null]]});
    assert_eq!(table(&export)[1..], [r#"a|{"url":"u","description":"d","column 3":3}"#, "b|null"]);
    assert_eq!(names(&profile(export.to_string())), ["Site", "Web", "Web.url", "Web.description", "Web.column 3"]);
}

#[test]
fn a_column_is_profiled_with_the_lines_of_the_document() {
    let profile = profile("{\n\"n\": [1,\n2,\n  \"x\",\nnull],\n\"m\": [1, 2, 3, 4]}");
    let finding = profile.findings.iter().find(|finding| finding.rule == Rule::MixedTypes).unwrap();
    let column = profile.field("n").filter(|field| field.present_rows.is_some()).unwrap();
    for place in [finding.first.unwrap(), column.first_odd.unwrap().place] {
        assert_eq!((place.line, place.column), (4, 3));
    }
    assert_eq!((column.missing.iter().sum::<u64>(), profile.stretches.iter().sum::<u64>()), (1, 4));
}

#[test]
fn versions_are_compared_by_their_columns() {
    let changes = |old: &str, new: &str| {
        let changes = diff(&profile(old), &profile(new)).changes;
        changes.into_iter().map(|change| (change.change, change.path)).collect::<Vec<_>>()
    };
    let dense = cube(json!([1, 2, 3, 4]), Value::Null).to_string();
    assert_eq!(changes(&dense, &cube(json!({"1": 2}), Value::Null).to_string().replace("\"m\"", "\"x\"")), []);
    assert_eq!(changes(r#"[["a", "b"], [1, "x"]]"#, r#"[["b", "a"], ["y", 2]]"#), []);
    assert_eq!(
        changes(r#"{"d": {"a": [1], "b": [2], "c": [3]}}"#, r#"{"d": {"a": [1], "b": [2]}}"#),
        [(ChangeKind::FieldRemoved, Some("d[].c".into()))]
    );
    assert_eq!(changes(r#"{"a": [1], "b": [2]}"#, r#"{"a": [], "b": []}"#), [(ChangeKind::RowCountCollapsed, None)]);
}

#[test]
fn rows_are_named_in_any_spelling() {
    let nested = r#"{"a b": {"list": [{"n": 1}, {"n": 2}], "map": {"x": {"n": 1}, "y": {"n": 2}, "z": {"n": 3}}}}"#;
    let listed = r#"[{"pets": [1, 2]}, {"pets": [3]}]"#;
    let paged = r#"[{"page": 1}, [{"n": 1}, {"n": 2}, {"n": 3}]]"#;
    for (text, spellings, path, rows) in [
        (nested, &["$['a b'].list[*]", r#"."a b".list[]"#, r#".["a b"].list[]?"#, "$.*.list.*"][..], "list[]", 2),
        (nested, &["$['a b'].map[*]", r#"."a b".map[]"#, "a b.map"], "map.*", 3),
        (listed, &["$[*].pets[*]", ".[].pets[]", "pets"], "pets[]", 3),
        (listed, &["$[*]", ".[]", "[]", "$", "."], "", 2),
        (paged, &["[1][]", "$[1][*]", ".[1][]", "value[]"], "[1][]", 3),
        (r#"{"$": {"a": [1, 2]}}"#, &["$.a[]"], "$.a[]", 2),
        (r#"{"d": {"a": [1, 2], "b": [3, 4]}}"#, &["d", "d[]", "$.d[*]"], "d[]", 2),
        (r#"{"export": {"row": {"id": 1, "town": "Ely"}}}"#, &["export.row[]"], "export.row[]", 1),
    ] {
        for spelling in spellings {
            let profile = profile_with(text, &at(spelling));
            assert!(
                profile.rows_path.as_deref().unwrap_or_default().ends_with(path),
                "{spelling}: {:?}",
                profile.rows_path
            );
            assert_eq!(profile.row_count, rows, "{spelling}");
        }
    }
    assert_eq!(profile(paged).rows_path.unwrap(), "[1][]");
    assert!(read("t.json", listed, &at("$[*].toys[*]")).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_number_of_rows_is_read_alike(words in prop::collection::vec(r#"[a-z ,:"\\\]}é]{0,400}"#, 0..60)) {
        let numbers: Vec<_> = (0..words.len()).collect();
        let rows: Vec<_> = words.iter().zip(&numbers).map(|(word, n)| json!([word, n])).collect();
        let by_row = |column: usize| rows.iter().zip(0..).map(|(row, n)| (n.to_string(), row[column].clone())).collect::<Value>();
        let mut expected = vec!["word|n".to_owned()];
        expected.extend(words.iter().zip(&numbers).map(|(word, n)| format!("{word}|{n}")));
        for document in [
            json!({"word": words, "n": numbers}),
            json!({"word": by_row(0), "n": by_row(1)}),
            json!({"columns": ["word", "n"], "index": numbers, "data": rows}),
            json!({"table": {"columnNames": ["word", "n"], "rows": rows}}),
        ] {
            prop_assert_eq!(&table(format!("{document:#}")), &expected);
        }
    }
}
