use std::fs;

use jhound_tables::{Mode, Plan, Target};

use crate::support::{Database, assert_fails, databases, texts};

fn upsert() -> Mode {
    Mode::Upsert("id".into())
}

#[test]
fn the_same_sources_replace_their_own_tables() {
    for mut database in databases() {
        database.try_load(database.files(&[("a.json", r#"[{"n":1,"tags":["x"]},{"n":2}]"#)]), &Mode::Refresh).unwrap();
        let more = [("a.json", r#"[{"n":3}]"#), ("b.json", r#"[{"n":4}]"#)];
        database.try_load(database.files(&more), &Mode::Refresh).unwrap();
        assert_eq!(database.rows("SELECT n FROM t"), ["3", "4"]);
        assert_eq!(database.columns("t__tags"), [""; 0]);
        assert_fails(database.try_load(database.files(&more[..1]), &Mode::Refresh), "choose --mode");
        assert_eq!(database.rows("SELECT n FROM t"), ["3", "4"]);
    }
}

#[test]
fn rows_that_the_inputs_do_not_hold_are_never_replaced_unasked() {
    let file = [("a.json", r#"[{"n":1}]"#)];
    for mut database in databases() {
        database.load(&[file[0].1]);
        assert_fails(database.try_load(texts(&[file[0].1]), &Mode::Refresh), "is there already");

        database.try_load(database.files(&file), &Mode::Replace).unwrap();
        database.try_load(database.files(&file), &Mode::Append).unwrap();
        assert_fails(database.try_load(database.files(&file), &Mode::Refresh), "is there already");

        database.try_load(database.files(&file), &Mode::Replace).unwrap();
        database.query("DROP TABLE t");
        database.query("CREATE TABLE t (mine text)");
        assert_fails(database.try_load(database.files(&file), &Mode::Refresh), "is there already");
    }
}

#[test]
fn appending_adds_columns_and_follows_paths() {
    for mut database in databases() {
        database.load(&[r#"[{"a":{"b":1},"later":null,"n":1,"x":0.30000000000000004,"tags":["x"]},{}]"#]);
        let more = r#"[{"a__b":2,"a":{"b":3},"later":true,"n":2.5,"x":123456789012345678901,"tags":["y"]},{}]"#;
        database.try_load(texts(&[more]), &Mode::Append).unwrap();
        let newcomer = database.column_at("a__b");
        let rows = database.rows(&format!(
            "SELECT _id, a__b, {newcomer}, later, CAST(n * 2 AS integer), x FROM t WHERE n > 0 ORDER BY _id"
        ));
        assert_eq!(rows, ["1|1|∅|∅|2|0.30000000000000004", "3|3|2|1|5|123456789012345678901"]);
        assert_eq!(database.rows("SELECT _id, _parent_id, value FROM t__tags"), ["1|1|x", "2|3|y"]);
        assert_fails(
            database.try_load(texts(&[r#"[{"n":"7"}]"#]), &Mode::Append),
            r#"line 1: "7" does not fit t.n, which holds real values"#,
        );
    }
}

#[test]
fn a_table_of_the_users_takes_rows_by_column_name() {
    for mut database in databases() {
        database.query("CREATE TABLE t (id integer UNIQUE, name varchar(9), price numeric(5, 2))");
        database.query("INSERT INTO t (id, name) VALUES (1, 'old'), (2, 'kept')");
        database.try_load(texts(&[r#"[{"ID":1,"name":"new","more":true}]"#]), &upsert()).unwrap();
        assert_eq!(database.rows("SELECT id, name, more FROM t ORDER BY id"), ["1|new|1", "2|kept|∅"]);
        assert_fails(database.try_load(texts(&[r#"[{"price":1.005}]"#]), &Mode::Append), "t.price");
    }
}

#[test]
fn an_upsert_replaces_rows_with_their_children() {
    let page = |rows: &str| format!(r#"{{"title":"x","rows":[{rows}]}}"#);
    for mut database in databases() {
        database.options.profile.rows = Some("rows[]".parse().unwrap());
        database.load(&[&page(r#"{"id":1,"pets":[{"toys":["a"]}]},{"id":2,"pets":[{"toys":["b"]}]}"#)]);
        let receipt =
            database.try_load(texts(&[&page(r#"{"id":1,"v":"new"},{"id":3,"v":"new"}"#)]), &upsert()).unwrap();
        assert_eq!(receipt.rows_replaced, 1);
        assert_eq!(database.rows("SELECT id, v FROM t ORDER BY id"), ["1|new", "2|∅", "3|new"]);
        assert_eq!(database.rows("SELECT value FROM t__pets__toys"), ["b"]);

        database.try_load(texts(&[&page(r#"{"id":1},{"id":2},{"id":3}"#)]), &upsert()).unwrap();
        assert_eq!(database.rows("SELECT count(*) FROM t__document"), ["1"]);
    }
}

#[test]
fn rows_found_at_another_path_replace_nothing_unasked() {
    let one_person = r#"{"id":7,"pets":[{"id":1,"k":"x"},{"id":2,"k":"y"},{"id":3,"k":"y"}]}"#;
    for mut database in databases() {
        database.load(&[r#"[{"id":1},{"id":2}]"#]);
        let pets = r#"{"pets":[{"id":1,"k":"x"},{"id":2,"k":"y"}]}"#;
        assert_fails(database.try_load(texts(&[pets]), &upsert()), "--rows '[]' or --rows 'pets[]'");
        assert_eq!(database.try_load(texts(&["[]"]), &upsert()).unwrap().rows_replaced, 0);
        database.try_load(texts(&[one_person]), &upsert()).unwrap();
        assert_eq!(database.rows("SELECT id FROM t ORDER BY id"), ["1", "2", "7"]);
    }
}

#[test]
fn a_new_row_never_adopts_the_children_of_a_deleted_one() {
    let mut database = Database::sqlite();
    database.load(&[r#"[{"id":1,"pets":["a"]},{"id":2,"pets":["b"]}]"#]);
    let shell = rusqlite::Connection::open(database.path("test.db")).unwrap();
    shell.execute_batch("PRAGMA foreign_keys = OFF; DELETE FROM t WHERE id = 2").unwrap();
    database.try_load(texts(&[r#"[{"id":3,"pets":["z"]},{"id":4}]"#]), &Mode::Append).unwrap();
    let pets = database.rows("SELECT id, value FROM t JOIN t__pets p ON p._parent_id = t._id ORDER BY id");
    assert_eq!(pets, ["1|a", "3|z"]);
}

#[test]
fn an_index_that_bars_widening_is_named_as_the_cause() {
    let mut database = Database::sqlite();
    database.load(&[r#"[{"v":1}]"#]);
    database.query("CREATE INDEX mine ON t (v)");
    assert_fails(database.try_load(texts(&[r#"[{"v":1.5}]"#]), &Mode::Append), "drop the index or view");
}

#[test]
fn a_key_must_tell_the_new_rows_apart() {
    for mut database in databases() {
        database.load(&[r#"[{"id":1}]"#]);
        for (rows, words) in [
            (r#"[{"id":5,"a":1},{"id":5}]"#, "the value 5"),
            (r#"[{"id":5},{}]"#, "no value"),
            (r#"[{"a":1}]"#, "no such column"),
        ] {
            assert_fails(database.try_load(texts(&[rows]), &upsert()), words);
            assert_eq!(database.rows("SELECT * FROM t"), ["1|1.json|1"]);
        }
    }
}

#[test]
fn a_bad_file_or_line_leaves_the_target_as_it_was() {
    let lines = "{\"n\":2}\n{\"n\":3}\n{\"n\":\n{\"n\":4}\n";
    for mut database in databases() {
        database.load(&[r#"[{"n":1}]"#]);
        assert_fails(database.try_load(texts(&[r#"[{"n":2}]"#, r#"[{"n":"#]), &Mode::Replace), "2.json");
        assert_fails(database.try_load(texts(&[lines]), &Mode::Replace), "line 3");
        assert_eq!(database.rows("SELECT n FROM t"), ["1"]);
        database.options.bad_lines = jhound_tables::BadLines::Skip;
        database.load(&[lines]);
        assert_eq!(database.rows("SELECT n FROM t"), ["2", "3", "4"]);
    }
}

#[test]
fn a_file_that_changes_between_the_passes_fails_the_load() {
    for mut database in databases() {
        database.load(&[r#"[{"n":1}]"#]);
        // So many that they are opened anew for the second pass.
        let names: Vec<_> = (0..40).map(|number| format!("{number}.json")).collect();
        let files: Vec<_> = names.iter().map(|name| (name.as_str(), r#"[{"n":2}]"#)).collect();
        let plan = Plan::inferred(database.files(&files), &"t".parse().unwrap(), &database.options).unwrap();
        fs::write(database.path("39.json"), r#"[{"n":"2"}]"#).unwrap();
        assert_fails(database.target.load(plan, &Mode::Replace), "39.json: it changed");
        assert_eq!(database.rows("SELECT n FROM t"), ["1"]);
    }
}

#[test]
fn postgres_takes_a_schema() {
    for mut database in databases().into_iter().filter(Database::is_postgres) {
        let Target::Postgres { schema, .. } = &mut database.target else { unreachable!() };
        *schema = Some("Open \"Data\"".into());
        database.load(&[r#"[{"n":1}]"#]);
        database.try_load(texts(&[r#"[{"n":2}]"#]), &Mode::Append).unwrap();
        assert_eq!(database.rows(r#"SELECT n FROM "Open ""Data""".t"#), ["1", "2"]);
    }
}

#[test]
fn numbers_that_become_text_are_noted_and_are_no_key() {
    let mut database = Database::sqlite();
    database.load(&[r#"[{"id": 1}, {"id": 2.5}]"#]);
    let later = || texts(&[r#"[{"id": 1}, {"id": 9007199254740993}]"#]);
    assert_fails(database.try_load(later(), &Mode::Upsert("id".into())), "cannot be the key");
    assert_eq!(database.rows("SELECT count(*) FROM t"), ["2"]);
    let notes = database.try_load(later(), &Mode::Append).unwrap().notes;
    assert_eq!(notes, [jhound_tables::Note::NumbersAsText { column: "t.id".into() }]);
}
