//! A second load of the same inputs, after the user has worked with the tables.

use std::fs;

use jhound_tables::{Error, Mode, Receipt};

use crate::support::{Database, assert_fails, databases};

const PEOPLE: &str = r#"[{"id":1,"name":"Ada","tags":["x"]},{"id":2,"name":"Bo","tags":["y"]}]"#;
const RENAMED: &str = r#"[{"id":1,"name":"Ava","tags":["x"]},{"id":2,"name":"Bo","tags":["z"]}]"#;

fn load(database: &Database, text: &str, mode: Mode) -> Result<Receipt, Error> {
    database.try_load(database.files(&[("t.json", text)]), &mode)
}

fn reload(database: &Database, text: &str) -> Result<Receipt, Error> {
    load(database, text, Mode::Refresh)
}

fn loaded() -> impl Iterator<Item = Database> {
    databases().into_iter().inspect(|database| drop(reload(database, PEOPLE).unwrap()))
}

fn has_index(database: &mut Database) -> bool {
    let sql = if database.is_postgres() { "indexname FROM pg_indexes" } else { "name FROM sqlite_schema" };
    database.rows(&format!("SELECT {sql}")).contains(&"mine".into())
}

/// Runs a statement after each row of `t` is inserted.
fn add_trigger(database: &mut Database, statement: &str) {
    database.execute(&match database.is_postgres() {
        true => format!(
            "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {statement}; RETURN NULL; END $$;
             CREATE TRIGGER mine AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()"
        ),
        false => format!("CREATE TRIGGER mine AFTER INSERT ON t BEGIN {statement}; END"),
    });
}

#[test]
fn what_hangs_on_a_table_stays() {
    for mut database in loaded() {
        database.execute("CREATE INDEX mine ON t (name); CREATE VIEW names AS SELECT name FROM t");
        if database.is_postgres() {
            database.execute("GRANT SELECT ON t__tags TO PUBLIC");
        }
        for mode in [Mode::Refresh, Mode::Refresh, Mode::Replace, Mode::Refresh] {
            load(&database, RENAMED, mode).unwrap();
            assert!(has_index(&mut database));
            assert_eq!(database.rows("SELECT name FROM names ORDER BY 1"), ["Ava", "Bo"]);
            assert_eq!(database.rows("SELECT _id, _parent_id, value FROM t__tags"), ["1|1|x", "2|2|z"]);
        }
        if database.is_postgres() {
            assert_eq!(database.rows("SELECT has_table_privilege('public', 't__tags', 'SELECT')"), ["1"]);
        }
    }
}

#[test]
fn changed_rows_stop_a_reload_unless_it_replaces() {
    for mut database in loaded() {
        for change in [
            "UPDATE t SET name = 'Al' WHERE id = 1",
            "UPDATE t SET name = NULL WHERE id = 1",
            "UPDATE t SET id = 3 - id",
            "INSERT INTO t (_id, id) VALUES (9, 9)",
            "DELETE FROM t WHERE id = 2",
            "UPDATE t__tags SET value = 'mine'",
            "DELETE FROM t__tags",
            "ALTER TABLE t ADD COLUMN note text; UPDATE t SET note = 'seen' WHERE id = 1",
        ] {
            database.execute(change);
            let edited = [database.rows("SELECT * FROM t"), database.rows("SELECT * FROM t__tags")];
            assert_fails(reload(&database, RENAMED), "has been changed since it was loaded");
            assert_eq!([database.rows("SELECT * FROM t"), database.rows("SELECT * FROM t__tags")], edited, "{change}");
            load(&database, PEOPLE, Mode::Replace).unwrap();
            assert_eq!(database.rows("SELECT id, name FROM t"), ["1|Ada", "2|Bo"]);
        }
        database.execute("UPDATE t SET id = id + 1; UPDATE t SET id = id - 1");
        reload(&database, PEOPLE).unwrap();
    }
}

#[test]
fn a_load_of_another_table_does_not_forget_a_change() {
    for mut database in loaded() {
        database.execute("DELETE FROM t WHERE id = 2");
        let inputs = database.files(&[("other.json", PEOPLE)]);
        let plan = jhound_tables::Plan::inferred(inputs, &"other".parse().unwrap(), &database.options).unwrap();
        database.target.load(plan, &Mode::Refresh).unwrap();
        assert_fails(reload(&database, PEOPLE), "has been changed");
    }
}

#[test]
fn no_type_of_value_is_taken_for_a_change() {
    let rows = r#"[
        {"b":true,"i":9007199254740993,"r":-0.0,"d":1e3,"p":0.10000000000000001,"s":"\u0000\ud800 é\r\n","j":[[1.0, 2]],
         "day":"0001-02-28","at":"2024-02-29T08:00:00.250","utc":"2024-02-29 08:00Z","none":null,"twice":1,"twice":2},
        {"b":false,"i":1,"r":NaN,"d":1234567890.12345678901234567890,"p":1e-7,"s":"","j":"x"},
        {"r":-Infinity,"d":-0.000,"p":5}, {"r":1e300,"d":Infinity}, {"r":2}, {}]"#;
    for mut database in databases() {
        database.options.cast = true;
        for _ in 0..2 {
            reload(&database, rows).unwrap();
        }
        database.execute("UPDATE t SET d = '1234567890.12345678901234567891' WHERE _id = 2");
        assert_fails(reload(&database, rows), "has been changed");
    }
}

#[test]
fn rows_that_were_added_or_upserted_are_never_reloaded_away() {
    for database in loaded() {
        for mode in [Mode::Append, Mode::Upsert("id".into())] {
            load(&database, RENAMED, mode).unwrap();
            assert_fails(reload(&database, PEOPLE), "choose --mode append or upsert");
            load(&database, PEOPLE, Mode::Replace).unwrap();
            reload(&database, PEOPLE).unwrap();
        }
    }
}

#[test]
fn triggers_fire_and_what_they_write_is_no_change() {
    for mut database in loaded() {
        database.execute("ALTER TABLE t ADD COLUMN loud text");
        add_trigger(&mut database, "UPDATE t SET loud = upper(name) WHERE _id = NEW._id");
        for _ in 0..2 {
            reload(&database, RENAMED).unwrap();
            assert_eq!(database.rows("SELECT loud FROM t ORDER BY id"), ["AVA", "BO"]);
        }
        database.execute("UPDATE t SET loud = 'mine'");
        assert_fails(reload(&database, RENAMED), "has been changed");
    }
}

#[test]
fn a_trigger_keeps_its_own_way_with_conflicts() {
    let mut database = Database::sqlite();
    reload(&database, PEOPLE).unwrap();
    database.execute("CREATE TABLE seen (name text PRIMARY KEY)");
    add_trigger(&mut database, "INSERT OR IGNORE INTO seen VALUES (NEW.name)");
    reload(&database, PEOPLE).unwrap();
    reload(&database, RENAMED).unwrap();
    assert_eq!(database.rows("SELECT name FROM seen ORDER BY 1"), ["Ada", "Ava", "Bo"]);
}

#[test]
fn rows_that_break_a_constraint_leave_the_old_ones() {
    for mut database in loaded() {
        database.execute("CREATE UNIQUE INDEX mine ON t (name)");
        assert!(reload(&database, &PEOPLE.replace("Bo", "Ada")).is_err());
        assert_eq!(database.rows("SELECT name FROM t ORDER BY id"), ["Ada", "Bo"]);
        reload(&database, RENAMED).unwrap();
    }
}

#[test]
fn other_columns_alter_a_table_that_something_hangs_on() {
    for mut database in loaded() {
        database.execute("CREATE INDEX mine ON t (name); CREATE VIEW tags AS SELECT value FROM t__tags");
        reload(&database, r#"[{"id":"a","age":3},{"id":"b"}]"#).unwrap();
        assert_eq!(database.rows("SELECT id, name, age FROM t"), ["a|∅|3", "b|∅|∅"]);
        assert_eq!(database.rows("SELECT count(*) FROM tags"), ["0"]);
        reload(&database, "[]").unwrap();
        reload(&database, PEOPLE).unwrap();
        assert_eq!(database.rows("SELECT id + 1, name, age FROM t"), ["2|Ada|∅", "3|Bo|∅"]);
        assert_eq!(database.rows("SELECT value FROM tags"), ["x", "y"]);

        assert_fails(reload(&database, r#"[{"tags":[1]},{"tags":[2]}]"#), "drop the index or view on it");
        assert!(has_index(&mut database));
        assert_eq!(database.rows("SELECT name FROM t"), ["Ada", "Bo"]);
    }
}

#[test]
fn other_columns_make_a_bare_table_anew() {
    for mut database in loaded() {
        reload(&database, r#"[{"age":3,"id":"a"}]"#).unwrap();
        assert_eq!(database.columns("t"), ["_id", "_source", "age", "id"]);
        assert!(database.columns("t__tags").is_empty());
    }
}

#[test]
fn rows_that_refer_to_the_table_stay_and_keep_their_meaning() {
    for mut database in loaded() {
        database.execute(
            "CREATE UNIQUE INDEX mine ON t (id);
             CREATE TABLE notes (person bigint REFERENCES t (id) ON DELETE CASCADE); INSERT INTO notes VALUES (2)",
        );
        reload(&database, RENAMED).unwrap();
        assert_fails(reload(&database, r#"[{"id":1,"name":"Ada"}]"#), "that this load would remove");

        database.execute("CREATE TABLE marks (person bigint REFERENCES t); INSERT INTO marks VALUES (2)");
        reload(&database, PEOPLE).unwrap();
        assert_fails(reload(&database, r#"[{"id":2,"name":"Bo"},{"id":1,"name":"Ada"}]"#), "by _id");

        database.execute("DROP TABLE marks");
        load(&database, RENAMED, Mode::Upsert("id".into())).unwrap();
        assert_eq!(database.rows("SELECT name FROM notes JOIN t ON id = person"), ["Bo"]);
        if database.is_postgres() {
            database.execute("DELETE FROM t");
            assert_eq!(database.rows("SELECT count(*) FROM notes"), ["0"], "the key is back");
        }
    }
}

#[test]
fn an_input_is_known_by_its_earlier_name() {
    for mut database in loaded() {
        database.execute("UPDATE _jhound_sources SET source = 'https://example.org/t.json?key=1'");
        assert_fails(reload(&database, PEOPLE), "holds other data");
        let now = fs::canonicalize(database.path("t.json")).unwrap().display().to_string();
        database.options.renamed = vec![("https://example.org/t.json?key=1".into(), now)];
        reload(&database, PEOPLE).unwrap();
    }
}

/// The tables that jhound 0.1.0 made of `t.json` with `--cast`.
fn released() -> impl Iterator<Item = Database> {
    databases().into_iter().map(|mut database| {
        database.execute(match database.is_postgres() {
            true => include_str!("released/postgres.sql"),
            false => include_str!("released/sqlite.sql"),
        });
        database.files(&[("t.json", "")]);
        let source = fs::canonicalize(database.path("t.json")).unwrap();
        database.execute(&format!("UPDATE _jhound_sources SET source = '{}'", source.display()));
        database.options.cast = true;
        database
    })
}

#[test]
fn a_released_table_is_replaced_once_and_then_has_a_record() {
    let rows = r#"[{"customer_id":"14","name":"Cy"}]"#;
    for mut database in released() {
        database.execute("CREATE INDEX mine ON t (name); UPDATE t SET name = 'mine'");
        reload(&database, rows).unwrap();
        assert_eq!(database.rows("SELECT _id, customer_id, name FROM t"), ["1|14|Cy"]);
        assert!(has_index(&mut database));
        database.execute("UPDATE t SET name = 'mine'");
        assert_fails(reload(&database, rows), "has been changed");
    }
}

#[test]
fn a_released_table_takes_appends_in_its_own_types() {
    for mut database in released() {
        load(&database, r#"[{"customer_id":"14","tags":["z"]},{}]"#, Mode::Append).unwrap();
        assert_eq!(database.rows("SELECT sum(customer_id) FROM t"), ["39"]);
        assert_eq!(database.rows("SELECT _parent_id, value FROM t__tags"), ["1|x", "1|y", "3|z"]);
    }
}
