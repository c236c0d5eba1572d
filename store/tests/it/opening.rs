//! Making, upgrading and refusing databases.

use jhound_migrations::{Dialect, migrator};
use jhound_model::RunId;
use jhound_store::*;
use jhound_testkit::Postgres;
use sqlx::ConnectOptions;
use sqlx_sqlite::SqliteConnectOptions;

use crate::support::{Is::*, *};

on_both_databases!(
    many_may_start_on_an_empty_database_at_once,
    reading_makes_no_database,
    a_newer_database_is_refused_untouched,
    tables_of_another_program_are_left_alone,
    a_database_of_the_first_schema_keeps_everything,
);

async fn many_may_start_on_an_empty_database_at_once(database: Database) {
    for store in futures_util::future::join_all((0..6).map(|_| database.open())).await {
        assert_eq!(store.runs().await.unwrap(), []);
    }
}

async fn reading_makes_no_database(database: Database) {
    for _ in 0..2 {
        assert_eq!(Store::open_existing(&database.location).await.unwrap_err().problem, Problem::Missing);
    }
    assert!(!matches!(database.location, Location::Sqlite(path) if path.exists()));
}

async fn a_newer_database_is_refused_untouched(database: Database) {
    database
        .execute("CREATE TABLE jhound_migrations (version BIGINT); INSERT INTO jhound_migrations VALUES (999)")
        .await;
    let bytes = || if let Location::Sqlite(path) = &database.location { std::fs::read(path).ok() } else { None };
    let before = bytes();
    let problem = Store::open(&database.location).await.unwrap_err().problem;
    assert_eq!(problem, Problem::TooNew { found: 999, known: jhound_migrations::LATEST });
    assert_eq!(bytes(), before);
    database.execute("CREATE TABLE run_rows (was_not_there BIGINT)").await;
}

async fn tables_of_another_program_are_left_alone(database: Database) {
    database.execute("CREATE TABLE findings (theirs TEXT)").await;
    let message = Store::open(&database.location).await.unwrap_err().to_string();
    assert!(message.contains("findings") && message.contains("a database of its own"), "{message}");
    database.execute("INSERT INTO findings VALUES ('still there'); CREATE TABLE run_rows (was_not_there BIGINT)").await;
}

/// The rows are those that two crawls left in the first schema. They are never to be edited.
async fn a_database_of_the_first_schema_keeps_everything(database: Database) {
    match &database.location {
        Location::Sqlite(path) => {
            let mut connection =
                SqliteConnectOptions::new().filename(path).create_if_missing(true).connect().await.unwrap();
            migrator(Dialect::Sqlite).run_to(1, &mut connection).await.unwrap();
        }
        Location::Postgres(address) => {
            migrator(Dialect::Postgres).run_to(1, &mut address.connect().await.unwrap().connection).await.unwrap();
        }
    }
    database.execute(include_str!("first_schema_rows.sql")).await;

    let store = Store::open_existing(&database.location).await.unwrap();
    let mut counts = Vec::new();
    for view in [
        "runs",
        "checks",
        "resources",
        "documents",
        "fields",
        "levels",
        "families",
        "findings",
        "finding_events",
        "changes",
    ] {
        counts.extend(rows(&store, &format!("SELECT count(*) FROM {view}")).await);
    }
    assert_eq!(counts, ["2", "4", "2", "2", "3", "2", "2", "2", "2", "1"]);
    assert_eq!(findings(&store).await, ["a|field_removed|error|new", "b|not_found|error|open"]);

    // The next run goes on from the old profiles and findings.
    let summary = crawl(&store, &[("a", Json(r#"[{"id":"one"}]"#)), ("b", Json("[1]"))]).await;
    assert_eq!((summary.run.run_id, summary.mended), (RunId(3), 1));
    assert_eq!(
        findings(&store).await,
        ["a|field_removed|error|fixed", "a|field_retyped|error|new", "b|not_found|error|fixed"]
    );
}

#[tokio::test]
async fn postgres_is_reached_over_verified_tls() {
    let Some(server) = Postgres::start() else { return };
    let (address, certificate) = (server.database(), server.require_tls());
    let open = async |query: &str| Store::open(&format!("{address}?{query}").parse().unwrap()).await;

    let store = open(&format!("sslmode=verify-full&sslrootcert={}", certificate.display())).await.unwrap();
    assert_eq!(rows(&store, "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()").await, ["true"]);
    for query in ["sslmode=verify-full", "sslmode=disable"] {
        let error = open(query).await.unwrap_err();
        assert!(matches!(error.problem, Problem::Refused(_)), "{query}: {error}");
    }
}

#[test]
fn no_location_shows_a_password() {
    let shown = |text: &str| match text.parse::<Location>() {
        Ok(location) => format!("{location} {location:?}"),
        Err(error) => format!("refused: {error} {error:?}"),
    };
    assert!(shown("postgres://ann:hunter2@db:5/x").starts_with("postgres://ann@db:5/x "));
    assert!(shown("postgres://ann@db:5/x?password=hunter2&sslmode=verify-full").ends_with("/x?sslmode=verify-full"));
    for text in [
        "postgresql://db/x?user=ann@corp&password=hunter2",
        "postgres://ann:a@hunter2@db/x",
        "postgres://ann:12?hunter2@db/x",
        "postgres://ann:12#hunter2@db/x",
        "host=db password=hunter2",
    ] {
        assert!(!shown(text).contains("hunter2") && !shown(text).starts_with("refused"), "{}", shown(text));
    }
    let refused = [
        "postgres://ann:12/hunter2@db/x",
        "postgres://ann:12/a?hunter2@db=x",
        "postgres://db?password=hunter2@x",
        "postgres://db/x?password=a&hunter2=b",
        "postgres://ann:hunter2@db:port/x",
        "postgres:/ann:hunter2@db/x",
        "mysql://ann:hunter2@db/x",
        "host=db password=a hunter2=b",
        "host=db password='hunter2",
        "hots=db password=hunter2",
    ];
    for text in refused {
        assert!(shown(text).starts_with("refused") && !shown(text).contains("hunter2"), "{}", shown(text));
    }
}
