//! A user's SQL can read, and only read.

use jhound_model::Answer;
use jhound_store::*;

use crate::support::{Is::*, *};

on_both_databases!(no_statement_writes, any_one_query_is_taken, the_views_are_all_listed_and_have_the_same_columns);

async fn no_statement_writes(database: Database) {
    let store = database.open().await;
    crawl(&store, &[("a", Json("[1]"))]).await;
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy.db").display().to_string();
    let attempts = [
        "DELETE FROM run_rows".into(),
        "/* SELECT */ DROP VIEW runs".into(),
        "SELECT 1; DELETE FROM run_rows".into(),
        "SELECT 1; COMMIT; DELETE FROM run_rows".into(),
        "COMMIT; DELETE FROM run_rows".into(),
        "WITH x AS (SELECT 1) DELETE FROM run_rows".into(),
        "WITH x AS (DELETE FROM run_rows RETURNING 1) SELECT * FROM x".into(),
        "SELECT * INTO stolen FROM runs".into(),
        "EXPLAIN ANALYZE DELETE FROM run_rows".into(),
        "SELECT setval('run_rows_run_id_seq', 99)".into(),
        "PRAGMA user_version = 7".into(),
        format!("VACUUM INTO '{copy}'"),
        format!("ATTACH '{copy}' AS other"),
        format!("SELECT ';'; VACUUM INTO '{copy}'"),
        format!("SELECT $a('); VACUUM INTO \"{copy}\"; --')"),
        format!("/* /* */ SELECT */ COPY runs TO '{copy}'"),
        String::new(),
    ];
    for sql in attempts {
        let problem = answer(&store, &Question::typed(&sql)).await.unwrap_err().problem;
        assert!(matches!(problem, Problem::NotAQuery | Problem::Statement(_)), "{sql}: {problem:?}");
    }
    assert_eq!(rows(&store, "SELECT count(*) FROM runs").await, ["1"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

async fn any_one_query_is_taken(database: Database) {
    let store = database.open().await;
    for sql in [
        "select 'a;b'",
        "-- it's; a note\n SELECT 'a;b' AS \"x;\" ; /* done; */ ",
        "\u{feff}WITH t AS (SELECT 'a;b' AS x)\r\nSELECT x FROM t",
        "VALUES ('a;b')",
    ] {
        assert_eq!(rows(&store, sql).await, ["a;b"], "{sql}");
    }
    let numbers = "SELECT sum(n), avg(n), -0.00125, 100000000, NULL FROM (SELECT 1 AS n UNION SELECT 2) AS t";
    assert_eq!(rows(&store, numbers).await, ["3|1.5|-0.00125|100000000|"]);

    crawl(&store, &[]).await;
    let by_own_functions = match database.location {
        Location::Sqlite(_) => {
            "SELECT count(*) FROM runs WHERE julianday('now') - julianday(finished_at) BETWEEN 0 AND 1"
        }
        Location::Postgres(_) => "SELECT count(*) FROM runs WHERE now() - finished_at BETWEEN '0' AND '1 day'",
    };
    assert_eq!(rows(&store, by_own_functions).await, ["1"]);
}

async fn the_views_are_all_listed_and_have_the_same_columns(database: Database) {
    let (store, mut views) = (database.open().await, views().await.unwrap());
    views.sort_by_key(|view| view.name);
    let existing = match database.location {
        Location::Sqlite(_) => "SELECT name FROM sqlite_schema WHERE type = 'view' ORDER BY 1",
        Location::Postgres(_) => "SELECT viewname FROM pg_views WHERE schemaname = 'public' ORDER BY 1",
    };
    assert_eq!(rows(&store, existing).await, Vec::from_iter(views.iter().map(|view| view.name)));
    for view in views {
        let mut answers = Vec::new();
        let take = |answer| -> Result<()> {
            answers.push(answer);
            Ok(())
        };
        store.ask(&Question::typed(&format!("SELECT * FROM {}", view.name)), take).await.unwrap();
        assert_eq!(answers, [Answer::Columns(view.columns)]);
    }
}
