use jhound_tables::{Mode, Note, Plan};

use crate::support::{Database, assert_fails, databases, texts};

fn rows(values: &str) -> String {
    format!("[{}]", values.split(" ; ").map(|value| format!(r#"{{"v":{value}}}"#)).collect::<Vec<_>>().join(","))
}

#[test]
fn strings_stay_strings_unasked() {
    let mut database = Database::sqlite();
    database.load(&[&rows(r#""1" ; """#)]);
    assert_eq!(database.rows("SELECT typeof(v), v FROM t"), ["text|1", "text|"]);
}

#[test]
fn a_column_converts_where_every_value_does() {
    for mut database in databases() {
        database.options.cast = true;
        let is_postgres = database.is_postgres();
        for (values, kind, stored) in [
            (r#""12" ; "" ; "-3""#, "integer", "12 ∅ -3"),
            (r#"7 ; "" ; "8""#, "integer", "7 ∅ 8"),
            (r#""1.5" ; "2.5e-3""#, "real", "1.5 0.0025"),
            (
                r#""1.50" ; "2" ; "1.50" ; "0.25""#,
                "real",
                if is_postgres { "1.5 2 1.5 0.25" } else { "1.5 2.0 1.5 0.25" },
            ),
            (r#""1e-3""#, "real", "0.001"),
            (r#""0.12345678901234567890123""#, "decimal", "0.12345678901234567890123"),
            (r#""TRUE" ; false ; """#, "boolean", "1 0 ∅"),
            (r#""2024-02-29" ; null"#, "date", "2024-02-29 ∅"),
            (r#""01/02/2024" ; "13/02/2024""#, "date", "2024-02-01 2024-02-13"),
            (r#""01/02/2024" ; "2/13/2024""#, "date", "2024-01-02 2024-02-13"),
        ] {
            database.load(&[&rows(values)]);
            assert_eq!(database.rows("SELECT type FROM _jhound_columns WHERE path = 'v'"), [kind], "{values}");
            assert_eq!(database.rows("SELECT v FROM t").join(" "), stored);
        }
        database.load(&[&rows(r#""2024-02-29 08:00:00.25""#)]);
        assert_eq!(database.rows("SELECT v FROM t")[0].replace('T', " "), "2024-02-29 08:00:00.25");
    }
}

#[test]
fn one_doubtful_value_keeps_a_column_as_text() {
    let mut database = Database::sqlite();
    database.options.cast = true;
    for values in [
        r#""1" ; "007""#,
        r#""1" ; "+44""#,
        r#""1" ; "12E3""#,
        r#""1" ; " 2""#,
        r#""1" ; ".5""#,
        r#""1" ; "5.""#,
        r#""1.1" ; "2" ; "1.10""#,
        r#""1" ; "1.0""#,
        r#""0.0" ; "-0.0""#,
        r#""1.5e1" ; "15""#,
        r#""2024-01-01 10:00 PM""#,
        r#""1" ; "1,5""#,
        r#""4111111111111111""#,
        r#""true" ; "yes""#,
        r#""01/02/2024" ; "03/04/2024""#,
        r#""13/02/2024" ; "02/13/2024""#,
        r#""2023-02-29""#,
        r#""2020.1.2""#,
        r#""2024-01-01T10:00:00+02:00""#,
        r#""2016-12-31T23:59:60Z""#,
        r#""2024-01-01T10:00:00.123456789Z""#,
        r#""" ; """#,
    ] {
        database.load(&[&rows(values)]);
        assert_eq!(database.rows("SELECT type FROM _jhound_columns WHERE path = 'v'"), ["text"], "{values}");
    }
}

#[test]
fn the_plan_says_what_it_did() {
    let mut database = Database::sqlite();
    database.options.cast = true;
    let rows = r#"[{"n":"1","d":"01/02/2024"},{"n":"","d":"01/03/2024"}]"#;
    let plan = Plan::inferred(texts(&[rows]), &"t".parse().unwrap(), &database.options).unwrap();
    let cast = Note::Cast { column: "t.n".into(), to: "numbers", nulled: 1 };
    assert_eq!(plan.notes(), [cast, Note::AmbiguousDates { column: "t.d".into() }]);
}

#[test]
fn a_later_batch_is_read_as_the_earlier_ones_were() {
    for mut database in databases() {
        database.options.cast = true;
        database.load(&[r#"{"day": "13/01/2024", "sum": "1.5", "zip": "01067"}"#]);
        let append = |database: &Database, row| database.try_load(texts(&[row]), &Mode::Append);
        append(&database, r#"{"day": "2024-02-01", "sum": "2.5", "zip": "1"}"#).unwrap();
        let notes = append(&database, r#"{"day": "02/03/2024", "sum": "", "zip": "18055"}"#).unwrap().notes;
        assert_eq!(notes[0], Note::Cast { column: "t.day".into(), to: "dates, read day first", nulled: 0 });
        assert_eq!(notes.len(), 2);
        let stored = database.rows("SELECT CAST(day AS text), sum, zip FROM t ORDER BY _id");
        assert_eq!(stored, ["2024-01-13|1.5|01067", "2024-02-01|2.5|1", "2024-03-02|∅|18055"]);

        append(&database, r#"{"day": "01/14/2024"}"#).unwrap();
        assert_fails(append(&database, r#"{"day": "02/03/2024"}"#), "both day first and month first");
        assert_fails(append(&database, r#"{"sum": "007"}"#), r#""007" does not fit t.sum"#);
        database.options.cast = false;
        append(&database, r#"{"sum": "2"}"#).expect("the stored cast needs no flag");
    }
}

#[test]
fn codes_stay_text_so_that_the_next_day_loads() {
    for mut database in databases() {
        database.options.cast = true;
        let notes = database.load(&[r#"[{"zip":"75001","orderId":"7","phone":["5550100"],"beds":"2"},{}]"#]).notes;
        assert!(notes.contains(&Note::Codes { column: "t.zip".into() }), "{notes:?}");
        let cast = database.rows("SELECT column_name FROM _jhound_columns WHERE strings_as = 'number'");
        assert_eq!(cast, ["beds"]);
        database.try_load(texts(&[r#"[{"zip":"01067","orderId":"A8","beds":"3"}]"#]), &Mode::Append).unwrap();
        assert_eq!(database.rows("SELECT zip, beds FROM t WHERE beds > 0"), ["75001|2", "01067|3"]);
    }
}

#[test]
fn two_spellings_of_a_number_are_found_however_far_apart() {
    let between: String = (2..70_000).map(|number| format!(r#""{number}.5" ; "#)).collect();
    let mut database = Database::sqlite();
    database.options.cast = true;
    let notes = database.load(&[&rows(r#""1.10""#), &rows(&(between + r#""1.1""#))]).notes;
    assert_eq!(notes, [Note::Twins { column: "t.v".into(), twins: ["1.1".into(), "1.10".into()] }]);

    database.load(&[&rows(r#""2.5""#)]);
    assert_fails(database.try_load(texts(&[&rows(r#""1.1" ; "1.10""#)]), &Mode::Append), "would become one number");
}
