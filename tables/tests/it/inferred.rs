use jhound_tables::{Mode, Plan};

use crate::support::{Database, assert_fails, databases, tables, texts};

pub const PEOPLE: &str = r#"[
    {"id": 1, "name": "Ada", "pets": [
        {"id": 1, "name": "Rex", "pet": {"type": "dog", "breed": "Collie"}},
        {"id": 2, "name": "Tom", "pet": {"type": "cat", "breed": "Manx"}}]},
    {"id": 2, "name": "Ben", "pets": []},
    {"id": 3, "name": "Cy", "pets": [{"id": 3, "name": "Pip", "pet": {"type": "dog", "breed": "Pug"}}]}]"#;

pub fn socrata(columns: &[&str], rows: &str) -> String {
    let columns: Vec<_> = columns.iter().map(|name| format!(r#"{{"name":"{name}","fieldName":"{name}"}}"#)).collect();
    format!(r#"{{"meta":{{"view":{{"id":"ab12-cd34","columns":[{}]}}}},"data":{rows}}}"#, columns.join(","))
}

#[test]
fn objects_flatten_and_arrays_become_children() {
    for mut database in databases() {
        let receipt = database.load(&[PEOPLE]);
        assert_eq!(tables(&receipt), [("t", 3), ("t__pets", 3)]);
        assert_eq!((receipt.values_read, receipt.values_written), (18, 18));
        assert_eq!(database.columns("t"), ["_id", "_source", "id", "name"]);
        assert_eq!(database.rows("SELECT * FROM t__pets WHERE _id = 2"), ["2|1.json|1|1|2|Tom|cat|Manx"]);
        assert_eq!(database.column_at("pets[].pet.type"), "pet__type");
    }
}

#[test]
fn what_lies_outside_the_rows_goes_to_a_side_table() {
    let places = r#"{"type":"FeatureCollection","name":"stops","features":[
        {"type":"Feature","properties":{"n":1},"geometry":{"type":"Point", "coordinates":[4.50, 52]}}]}"#;
    for mut database in databases() {
        assert_eq!(tables(&database.load(&[places])), [("t", 1), ("t__document", 1)]);
        assert_eq!(
            database.rows("SELECT properties__n, geometry FROM t"),
            [r#"1|{"type":"Point","coordinates":[4.50,52]}"#]
        );
        assert_eq!(database.rows("SELECT type, name FROM t__document"), ["FeatureCollection|stops"]);
    }
}

#[test]
fn files_with_different_wrappers_share_their_tables() {
    let mut database = Database::sqlite();
    let receipt = database.load(&[r#"{"data":[{"a":1},{"a":2}]}"#, r#"[{"a":3,"b":true},{"a":4}]"#, r#"{"data":[]}"#]);
    assert_eq!(tables(&receipt), [("t", 4)]);
    assert_eq!(database.rows("SELECT _source, a, b FROM t WHERE _id IN (2, 3)"), ["1.json|2|∅", "2.json|3|1"]);
}

#[test]
fn maps_become_rows_with_their_keys() {
    let entries: Vec<_> = (1000..1300).map(|id| format!(r#""{id}":{{"kwh":{}}}"#, id * 2)).collect();
    let mut database = Database::sqlite();
    assert_eq!(tables(&database.load(&[&format!("{{{}}}", entries.join(","))])), [("t", 300)]);
    assert_eq!(database.rows("SELECT _key, kwh FROM t WHERE _id = 2"), ["1001|2002"]);
}

#[test]
fn positional_rows_go_by_name_from_file_to_file() {
    let mut database = Database::sqlite();
    let ckan = r#"{"fields":[{"id":"_id","type":"int"},{"id":"town","type":"text"}],"records":[[9,"Ely"]]}"#;
    database.load(&[ckan]);
    assert_eq!(database.rows("SELECT _id, _id_, town FROM t"), ["1|9|Ely"]);
    database.load(&[
        &socrata(&["town", "n"], r#"[["Ely",1],["Rye",2,"spare"]]"#),
        &socrata(&["n", "town"], r#"[[3,"Wem"]]"#),
    ]);
    assert_eq!(database.rows("SELECT town, n FROM t"), ["Ely|1", "Rye|2", "Wem|3"]);
    assert!(database.rows("SELECT * FROM t WHERE _id = 2")[0].contains("spare"));
}

#[test]
fn conflicting_shapes_and_arrays_of_arrays_stay_json() {
    for mut database in databases() {
        let receipt = database.load(&[r#"[{"a":1,"b":[[1],[2]],"c":1},{"a":{"x":[]},"b":[],"c":"1"}]"#]);
        assert_eq!(tables(&receipt), [("t", 2)]);
        assert_eq!(database.rows("SELECT a, b, c FROM t"), ["1|[[1],[2]]|1", r#"{"x":[]}|[]|"1""#]);
    }
}

#[test]
fn names_do_not_depend_on_the_order_of_keys() {
    let long = "наименование_муниципального_образования";
    let keys = ["fee__max", "fee max", "Fee__Max", "xmin", "", &format!("{long}_полное"), &format!("{long}_краткое")];
    let mut members: Vec<_> =
        keys.iter().map(|key| format!(r#""{key}":1"#)).chain([r#""fee":{"max":1}"#.into()]).collect();
    let mut names = Vec::new();
    for mut database in [Database::sqlite(), Database::sqlite()].into_iter().chain(databases()) {
        database.load(&[&format!("[{{{}}}]", members.join(","))]);
        let mut columns = database.rows("SELECT path, column_name FROM _jhound_columns WHERE role = 'value'");
        columns.sort();
        names.push(columns);
        assert_eq!([database.column_at("fee__max"), database.column_at("xmin")], ["fee__max", "xmin_"]);
        assert!(database.columns("t").iter().all(|name| name.len() <= 63));
        members.reverse();
    }
    assert!(names.iter().all(|columns| columns.len() == 8 && *columns == names[0]), "{names:?}");
}

#[test]
fn fields_past_the_limit_go_to_a_json_column() {
    for value in ["1", r#""a text of more than twenty-four bytes""#] {
        let row = (0..2100).map(|n| format!(r#""q{n}":{value}"#)).collect::<Vec<_>>().join(",");
        for mut database in databases() {
            database.options.profile.maps = false;
            assert_eq!(database.load(&[&format!("[{{{row}}}]")]).values_written, 2100);
            assert_eq!(database.rows("SELECT _extra ->> 'q2099' FROM t"), [value.trim_matches('"')]);
        }
    }
}

#[test]
fn long_numbers_stay_exact_and_doubles_stay_numbers() {
    let rows = r#"[{"big":123456789012345678901,"long":0.12345678901234567890123,"area":99.5},
                   {"big":1,"long":1.5,"area":222.10000000000002274}]"#;
    for mut database in databases() {
        database.load(&[rows]);
        assert_eq!(
            database.rows("SELECT big, long FROM t WHERE _id = 1"),
            ["123456789012345678901|0.12345678901234567890123"]
        );
        assert_eq!(database.rows("SELECT _id FROM t ORDER BY area DESC LIMIT 1"), ["2"]);
        let exact = if database.is_postgres() { "area" } else { "area__digits" };
        assert_eq!(database.rows(&format!("SELECT {exact} FROM t WHERE _id = 2")), ["222.10000000000002274"]);
    }
}

#[test]
fn repeated_keys_and_unstorable_characters_have_their_spellings() {
    for mut database in databases() {
        database.load(&[r#"[{"a":"x\u0000\ud83c␛\\u0000","a":"y","a":"z"}]"#]);
        assert_eq!(database.rows("SELECT a, _extra FROM t"), [r#"x␛0000␛d83c␛241b\u0000|{"a[#2]":"y","a[#3]":"z"}"#]);
    }
}

#[test]
fn pages_that_together_reach_their_total_are_loaded() {
    let page = |first: u32| format!(r#"{{"total_count":4,"results":[{{"id":{first}}},{{"id":{}}}]}}"#, first + 1);
    let mut database = Database::sqlite();
    for too_few in [&[&*page(0)][..], &[&page(0), &page(0)]] {
        assert_fails(database.try_load(texts(too_few), &Mode::Refresh), "hold 2 of its 4 rows");
    }
    database.load(&[&page(0), &page(2)]);
    assert_eq!(database.rows("SELECT id FROM t ORDER BY id"), ["0", "1", "2", "3"]);
}

#[test]
fn stand_ins_for_data_are_refused_unless_forced() {
    let capped = r#"{"exceededTransferLimit":true,"features":[{"attributes":{"a":1}}]}"#;
    for (text, words) in [
        (r#"{"error":"no token"}"#, "error message"),
        (r#"{"status":"pending"}"#, "not ready"),
        (capped, "only part of its data"),
    ] {
        let mut database = Database::sqlite();
        assert_fails(database.try_load(texts(&[text]), &Mode::Refresh), words);
        assert!(!database.path("test.db").exists());
        database.options.stand_ins = jhound_tables::StandIns::Accept;
        assert!(database.load(&[text]).values_written > 0);
    }
}

#[test]
fn the_ddl_is_what_a_load_runs() {
    let mut database = Database::sqlite();
    let ddl = Plan::inferred(texts(&[PEOPLE]), &"t".parse().unwrap(), &database.options).unwrap().ddl();
    database.load(&[PEOPLE]);
    assert_eq!(database.rows("SELECT sql || ';\n' FROM sqlite_schema WHERE name LIKE 't%'").join("\n"), ddl);
}

#[test]
fn rows_of_many_large_tables_keep_their_parents() {
    let text = "x".repeat(9_000);
    let lists: Vec<_> = (0..30).map(|list| format!(r#""list_{}":["{text}"]"#, "x".repeat(list))).collect();
    let lines: String = (0..130).map(|n| format!("{{\"n\":{n},{}}}\n", lists.join(","))).collect();
    let mut database = Database::sqlite();
    assert_eq!(database.load(&[&lines]).tables.len(), 31);
    let joined = "SELECT count(*) FROM t JOIN t__list_xx child ON _parent_id = t._id AND child._id = n + 1 AND length(value) = 9000";
    assert_eq!(database.rows(joined), ["130"]);
}
