//! A feed that is loaded day after day.

use std::{collections::HashSet, fs};

use jhound_tables::{Error, FileFormat, Key, MixedCrs, Mode, Note, OnDrift, Receipt, RepeatedKeys, Target};
use proptest::{prelude::*, sample::select, strategy::ValueTree, test_runner::TestRunner};
use serde_json::{Value, json};

use crate::{
    json::Json,
    lossless::{comparable, leaves_in},
    support::{self, Database, assert_fails, databases, options, tables, texts},
};

fn append(database: &Database, text: &str) -> Result<Receipt, Error> {
    database.try_load(texts(&[text]), &Mode::Append)
}

#[test]
fn a_map_stays_where_its_first_day_put_it() {
    let stock = |row: u32| (0..5).map(|n| (format!("SKU-{}", 1000 + row * 7 + n), json!(n))).collect::<Value>();
    let big = (0..60).map(|id| json!({"id": id, "stock": stock(id)})).collect::<Value>().to_string();
    let small = r#"[{"id": 100, "stock": {"SKU-1001": 1}}, {"id": 101, "stock": []}]"#;
    let mut database = Database::sqlite();
    database.load(&[&big]);
    assert_eq!(tables(&append(&database, small).unwrap()), [("t", 2), ("t__stock", 1)]);
    assert_eq!(database.columns("t"), ["_id", "_source", "id"]);
    database.load(&[small]);
    assert_eq!(tables(&append(&database, &big).unwrap()), [("t", 60)]);
}

#[test]
fn a_misfit_stops_the_load_or_goes_to_extra() {
    let later =
        "[{\"n\":3,\"at\":{\"zip\":\"C\"},\"tags\":{\"k\":\"z\"}},\n{\"n\":\"n/a\",\"at\":[],\"tags\":\"none\"}]";
    for mut database in databases() {
        database.load(&[r#"[{"n":1,"at":{"zip":"A"},"tags":[{"k":"x"}]},{"n":2}]"#]);
        assert_fails(append(&database, later), r#"1.json: line 2: "n/a" does not fit t.n"#);
        assert_fails(append(&database, r#"[{"n":1,"tags":7},{}]"#), "7 does not fit tags in t");
        database.options.on_drift = OnDrift::Extra;
        let notes = append(&database, later).unwrap().notes;
        assert!(notes.contains(&Note::Misfits { place: "t.n".into(), count: 1 }), "{notes:?}");
        let rows = database.rows("SELECT n, at__zip, _extra FROM t WHERE _id > 2 ORDER BY _id");
        assert_eq!(rows, ["3|C|∅", r#"∅|∅|{"n":"n/a","tags":"none"}"#]);
        assert_eq!(database.rows("SELECT _parent_id, k FROM t__tags"), ["1|x", "3|z"]);
        let refusal = database.try_load(texts(&["[]"]), &Mode::Refresh).unwrap_err().to_string();
        assert!(!refusal.contains("replace"), "{refusal}");
    }
}

#[test]
fn an_empty_list_is_an_empty_object_and_an_object_a_list_of_one() {
    let mut database = Database::sqlite();
    let receipt = database.load(&[r#"[{"p":{"a":1},"item":{"n":1}},{"p":[],"item":[{"n":2},{"n":3}]}]"#]);
    assert_eq!(tables(&receipt), [("t", 2), ("t__item", 3)]);
    assert_eq!(database.columns("t"), ["_id", "_source", "p__a"]);
    assert_eq!(database.rows("SELECT _parent_id, _index, n FROM t__item"), ["1|0|1", "2|0|2", "2|1|3"]);
}

#[test]
fn an_empty_file_of_lines_is_no_rows() {
    let database = Database::sqlite();
    let load = |files: &[(&str, &str)]| database.try_load(database.files(files), &Mode::Append);
    assert_eq!(tables(&load(&[("a.jsonl", ""), ("b.jsonl", "{\"a\":1}\n{\"a\":2}\n")]).unwrap()), [("t", 2)]);
    assert_eq!(tables(&load(&[("a.jsonl", "\n")]).unwrap()), [("t", 0)]);
    assert_fails(load(&[("a.json", "")]), "there is nothing");
}

#[test]
fn a_key_may_have_several_columns_and_the_last_row_may_win() {
    let later = r#"[{"a":1,"b":1,"v":["x"]},{"a":2,"b":1,"v":["y"]},{"a":1,"b":1,"v":["z"]}]"#;
    for mut database in databases() {
        database.load(&[r#"[{"a":1,"b":1,"v":["old"]},{"a":1,"b":2,"v":["kept"]}]"#]);
        assert_fails(database.try_load(texts(&[later]), &Mode::Upsert("a,b".into())), "the value 1,1");
        let mode = Mode::Upsert(Key { columns: "a,b".into(), repeats: RepeatedKeys::LastWins });
        let receipt = database.try_load(texts(&[later]), &mode).unwrap();
        assert_eq!((receipt.rows_replaced, receipt.notes), (1, vec![Note::Superseded { count: 1 }]));
        let rows = database.rows("SELECT a, b, value FROM t__v v LEFT JOIN t ON t._id = v._parent_id ORDER BY a, b");
        assert_eq!(rows, ["1|1|z", "1|2|kept", "2|1|y"]);
    }
}

#[test]
fn a_type_that_is_set_once_holds_for_later_days() {
    let mut database = Database::sqlite();
    let types =
        ["at=timestamp", "s=epoch_s", "ms=epoch_ms", "zip=text", "n=integer", "x=number", "ok=boolean", "d=date"];
    database.options.types = types.map(|text| text.parse().unwrap()).into();
    let day =
        r#"[{"at":"2024-01-01T10:00:00+01:00","s":1.5,"ms":-1,"zip":501,"n":"007","x":2,"ok":1,"d":"31/01/2024"}]"#;
    database.load(&[day]);
    database.options.types.clear();
    append(&database, day).unwrap();
    let row = "2024-01-01T09:00:00Z|1970-01-01T00:00:01.5Z|1969-12-31T23:59:59.999Z|501|7|2.0|1|2024-01-31";
    assert_eq!(database.rows("SELECT at, s, ms, zip, n, x, ok, d FROM t"), [row; 2]);
    assert_fails(append(&database, r#"[{"n":1.5}]"#), "1.5 does not fit t.n, which holds integer values");
    append(&database, r#"[{"n":true}]"#).unwrap();
    assert_eq!(database.rows("SELECT n FROM t"), ["7", "7", "1"]);
    database.options.types = vec!["nothing=text".parse().unwrap()];
    assert_fails(append(&database, day), "no such column");
}

#[test]
fn a_type_may_be_set_on_a_first_day_that_has_no_rows() {
    let mut database = Database::sqlite();
    database.options.types = vec!["zip=text".parse().unwrap()];
    append(&database, r#"{"count":0,"data":[]}"#).unwrap();
    append(&database, r#"{"count":1,"data":[{"zip":501}]}"#).unwrap();
    assert_eq!(database.rows("SELECT typeof(zip) FROM t"), ["text"]);
}

#[test]
fn csv_counts_its_guards_and_adds_to_a_file_without_any() {
    let folder = tempfile::tempdir().unwrap();
    let load = |format| {
        let target = Target::Folder(folder.path().into(), format);
        let inputs = texts(&[r#"[{"tel":"+41 44"},{"tel":"'a"}]"#]);
        support::load(&target, inputs, &Mode::Append, &options(target.dialect())).unwrap().notes
    };
    let count = |text| fs::read_to_string(folder.path().join("t.csv")).unwrap().matches(text).count();
    assert_eq!(load(FileFormat::VerbatimCsv), []);
    assert_eq!([count("\"+41"), count("\"'a")], [1, 1]);
    assert_eq!(load(FileFormat::Csv), [Note::Guarded { count: 4 }]);
    assert_eq!([count("\"'+41"), count("\"''a")], [2, 2]);
}

#[test]
fn two_coordinate_systems_are_refused_unless_forced() {
    let features = r#""features":[{"type":"Feature","properties":{},"geometry":{"type":"Point","coordinates":[1,2]}}]"#;
    let named =
        |name| format!(r#"{{"type":"FeatureCollection","crs":{{"properties":{{"name":"{name}"}}}},{features}}}"#);
    let plain = format!(r#"{{"type":"FeatureCollection",{features}}}"#);
    for mut database in databases() {
        let both = texts(&[&plain, &named("urn:ogc:def:crs:EPSG::3857")]);
        assert_fails(database.try_load(both, &Mode::Replace), "EPSG:3857, but those of 1.json are in EPSG:4326");
        database.load(&[&plain, &named("urn:ogc:def:crs:OGC:1.3:CRS84")]);
        assert_fails(append(&database, &named("EPSG:3857")), "those of the table t are in EPSG:4326");
        database.options.mixed_crs = MixedCrs::Accept;
        append(&database, &named("EPSG:3857")).unwrap();
    }
}

fn rows() -> impl Strategy<Value = Vec<Value>> {
    let object = |value: BoxedStrategy<Value>| {
        prop::collection::vec((select(&["a", "b", "c"][..]), value), 0..3).prop_map(Value::from_iter)
    };
    let scalar = select(vec![json!(null), json!(1), json!(7), json!(2.5), json!("x"), json!(true)]);
    let value = scalar.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from), object(inner)]
    });
    prop::collection::vec(object(value.boxed()), 2..7)
}

/// No field has both a column and other columns or a table for what is inside it. A row may be a scalar or an object.
fn assert_each_field_has_one_place(database: &mut Database, context: &str) {
    let columns = database.rows(
        "SELECT table_name || ':' || path_in_row FROM _jhound_columns \
         WHERE role = 'value' AND type <> 'null' AND path_in_row <> ''",
    );
    let children = database.rows("SELECT parent_table || ':' || path FROM _jhound_tables WHERE parent_table > ''");
    let places = [columns.clone(), children.clone()].concat();
    assert_eq!(places.iter().collect::<HashSet<_>>().len(), places.len(), "{context}");
    let wholes = columns.iter().flat_map(|column| [format!("{column}."), format!("{column}[")]);
    let lists = children.iter().filter_map(|child| Some(format!("{}.", child.strip_suffix("[]")?)));
    for inside in wholes.chain(lists) {
        assert!(!places.iter().any(|place| place.starts_with(&inside)), "{inside} is in {places:?}, for {context}");
    }
}

#[test]
fn any_split_into_batches_loses_nothing_and_splits_no_field() {
    let mut runner = TestRunner::deterministic();
    let mut database = Database::sqlite();
    database.options.profile.rows = Some("[]".parse().unwrap());
    let mut appended = 0;
    let mut refused = 0;
    for on_drift in [OnDrift::Refuse, OnDrift::Extra].repeat(60) {
        database.options.on_drift = on_drift;
        let sizes = prop::collection::vec(1..4_usize, 6);
        let (mut rows, sizes) = (rows(), sizes).new_tree(&mut runner).unwrap().current();
        let context = format!("{} in {sizes:?}", json!(rows));
        let mut loaded = Vec::new();
        for size in sizes {
            let batch: Vec<_> = rows.drain(..size.min(rows.len())).collect();
            let mode = if loaded.is_empty() { Mode::Replace } else { Mode::Append };
            match database.try_load(texts(&[&json!(batch).to_string()]), &mode) {
                Ok(_) => {
                    appended += usize::from(mode == Mode::Append && !batch.is_empty());
                    loaded.extend(batch);
                }
                Err(error) => {
                    let is_misfit = on_drift == OnDrift::Refuse && error.to_string().contains("does not fit");
                    assert!(is_misfit, "{error}, for {context}");
                    refused += 1;
                }
            }
            if rows.is_empty() {
                break;
            }
        }
        let mut expected = Vec::new();
        for (number, row) in loaded.iter().enumerate() {
            Json::parse(&row.to_string()).leaves(&vec![Err(number)], &mut expected);
        }
        assert_eq!(leaves_in(&mut database), comparable(expected), "{context}");
        assert_each_field_has_one_place(&mut database, &context);
    }
    assert!(appended > 50 && refused > 5, "{appended} appended, {refused} refused");
}
