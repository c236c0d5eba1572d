//! Databases that the released jhound wrote open whole, and their audits go on without a false alarm.

mod story;

use std::{
    process::{Child, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use jhound_testkit::{Postgres, Reply};
use rusqlite::{Connection, types::Value};
use sqlx::{ConnectOptions, Executor, postgres::PgConnectOptions};

use self::story::Story;

const VIEWS: [&str; 11] = [
    "runs",
    "checks",
    "resources",
    "documents",
    "fields",
    "positional_fields",
    "levels",
    "families",
    "findings",
    "finding_events",
    "changes",
];

/// A database as the release left it, and its portal as it was then.
struct Released {
    story: Story,
    postgres: Option<(&'static Postgres, String)>,
}

impl Released {
    fn sqlite() -> Self {
        let released = Self::with(Story::new("jhound.db"), None);
        released.connection().execute_batch(include_str!("format-1.sqlite.sql")).unwrap();
        released
    }

    fn postgres() -> Option<Self> {
        let server = Postgres::shared()?;
        let address = server.database();
        server.psql(&address, include_str!("format-1.postgres.sql"));
        Some(Self::with(Story::new(&address), Some((server, address))))
    }

    fn with(story: Story, postgres: Option<(&'static Postgres, String)>) -> Self {
        story.second_week();
        story.last_week();
        Self { story, postgres }
    }

    fn connection(&self) -> Connection {
        Connection::open(self.story.project.path("jhound.db")).unwrap()
    }

    /// The rows of a statement, sorted, as the database's own client gives them. jhound would upgrade it first.
    fn rows(&self, sql: &str) -> Vec<String> {
        let mut rows: Vec<String> = match &self.postgres {
            Some((server, address)) => server.psql(address, sql).lines().map(String::from).collect(),
            None => {
                let connection = self.connection();
                let mut statement = connection.prepare(sql).unwrap();
                let width = statement.column_count();
                let line = |row: &rusqlite::Row| (0..width).map(|at| row.get(at).map(cell)).collect();
                let rows = statement.query_map([], line).unwrap();
                rows.map(|cells: rusqlite::Result<Vec<_>>| cells.unwrap().join("|")).collect()
            }
        };
        rows.sort();
        rows
    }

    /// A query of each view, with the columns that the view has now.
    fn queries_of_views(&self) -> [String; VIEWS.len()] {
        VIEWS.map(|view| {
            let columns = self.rows(&match self.postgres {
                Some(_) => format!("SELECT column_name FROM information_schema.columns WHERE table_name = '{view}'"),
                None => format!("SELECT name FROM pragma_table_info('{view}')"),
            });
            format!("SELECT {} FROM {view}", columns.join(", "))
        })
    }

    fn version(&self) -> i64 {
        self.rows("SELECT max(version) FROM jhound_migrations")[0].parse().unwrap()
    }

    /// Holds that every view has the same rows once `meanwhile` has happened and jhound has opened the database.
    fn keeps_every_row(&self, meanwhile: impl FnOnce()) {
        let queries = self.queries_of_views();
        let before = queries.each_ref().map(|sql| self.rows(sql));
        let empty: Vec<_> = VIEWS.iter().zip(&before).filter(|(_, rows)| rows.is_empty()).collect();
        assert_eq!(empty, [], "the story leaves rows in every view");
        assert_eq!(self.version(), 1);
        meanwhile();
        self.story.run("runs").ends_with(0);
        assert_eq!(self.version(), jhound_migrations::LATEST);
        assert_eq!(queries.each_ref().map(|sql| self.rows(sql)), before);
    }

    fn start_upgrade(&self) -> Child {
        self.story.command("runs").stdout(Stdio::null()).spawn().unwrap()
    }
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Integer(number) => number.to_string(),
        Value::Text(text) => text,
        other => format!("{other:?}"),
    }
}

fn both() -> impl Iterator<Item = Released> {
    std::iter::once(Released::sqlite()).chain(Released::postgres())
}

fn kill_when(mut upgrade: Child, mut is_under_way: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_under_way() {
        assert!(upgrade.try_wait().unwrap().is_none() && Instant::now() < deadline, "the upgrade was not held up");
        sleep(Duration::from_millis(10));
    }
    upgrade.kill().unwrap();
    upgrade.wait().unwrap();
}

#[test]
fn every_view_keeps_every_row_and_so_does_a_view_of_the_users_own() {
    for released in both() {
        released
            .rows("CREATE VIEW mine AS SELECT f.rule, r.name FROM findings f JOIN resources r USING (resource_key)");
        let mine = released.rows("SELECT * FROM mine");
        released.keeps_every_row(|| {});
        assert_eq!(released.rows("SELECT * FROM mine"), mine);
        for command in ["report", "diff", "families", "sql repositories"] {
            released.story.run(command).ends_with(0);
        }
    }
}

#[test]
fn an_upgrade_that_is_killed_leaves_sqlite_as_it_was() {
    let released = Released::sqlite();
    released.keeps_every_row(|| {
        // The second migration is noted once its work is done. This makes that spill into the log, and never end.
        let connection = released.connection();
        let trap = "CREATE TABLE ballast (bytes BLOB);
                    CREATE VIEW endless AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;
                    CREATE TRIGGER trap AFTER INSERT ON jhound_migrations BEGIN
                        INSERT INTO ballast SELECT zeroblob(1000000) FROM endless LIMIT 20;
                        SELECT count(*) FROM endless;
                    END";
        connection.execute_batch(trap).unwrap();
        let log = released.story.project.path("jhound.db-wal");
        kill_when(released.start_upgrade(), || log.metadata().unwrap().len() > 1_000_000);
        connection.execute_batch("DROP TRIGGER trap").unwrap();
        assert_eq!(released.version(), 1);
    });
}

#[test]
fn an_upgrade_that_is_killed_leaves_postgres_usable() {
    let Some(released) = Released::postgres() else { return };
    let options: PgConnectOptions = released.postgres.as_ref().unwrap().1.parse().unwrap();
    released.keeps_every_row(|| {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            // A migration is noted once its work is done. This lets it do the work, and keeps it from being noted.
            let mut other = options.connect().await.unwrap();
            other.execute("BEGIN; LOCK jhound_migrations IN SHARE MODE").await.unwrap();
            let waiting = "SELECT 1 FROM pg_stat_activity
                           WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%INSERT%'";
            kill_when(released.start_upgrade(), || !released.rows(waiting).is_empty());
            other.execute("ROLLBACK").await.unwrap();
        });
    });
}

#[test]
fn the_first_audit_raises_no_error_for_bytes_that_did_not_change() {
    for released in both() {
        let errors = "SELECT finding_id FROM findings WHERE severity = 'error' AND state <> 'fixed'";
        let known = released.rows(errors);
        for _ in 0..2 {
            released.story.run("audit --fail-on new,breaking").ends_with(0);
            assert!(released.rows(errors).iter().all(|error| known.contains(error)));
        }
        assert_eq!(released.rows("SELECT resource_id, change FROM changes WHERE run_id > 4"), [""; 0]);
        let nested = "SELECT rule, severity FROM findings WHERE resource_id = 'nested' AND state <> 'fixed'";
        assert_eq!(released.rows(nested), ["truncated|warning"], "what the analyzer has learned is not kept quiet");

        // What the publisher does next is judged against what the release stored.
        released.story.serve("steady", Reply::json(r#"[{"id":1},{"id":2}]"#));
        released.story.serve("bzip2", Reply::json("[1,"));
        released.story.run("audit --fail-on breaking").ends_with(1);
        let new = released.rows("SELECT resource_id, rule, severity FROM findings WHERE state = 'new'");
        assert_eq!(new, ["bzip2|truncated|error", "steady|field_removed|error"]);
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_file_is_read_through_a_copy() {
    let released = Released::sqlite();
    let project = &released.story.project;
    released.rows("PRAGMA journal_mode = WAL");
    let before = std::fs::read(project.path("jhound.db")).unwrap();
    let scratch = crate::temp_project::TempProject::new();
    scratch.set_mode("", 0o777);
    project.set_mode("jhound.db", 0o444);
    let report = format!("report --out {}", scratch.path("report").display());
    for folder in [0o555, 0o777] {
        project.set_mode("", folder);
        for command in ["runs", "diff", "sql repositories", &report] {
            let mut command = project.command_without_privilege(command, &scratch);
            crate::temp_project::Ran::of(command.env("TMPDIR", scratch.path(""))).ends_with(0);
        }
    }
    assert_eq!(std::fs::read(project.path("jhound.db")).unwrap(), before);
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 2, "only the program and the report are left");
}

#[test]
fn a_reader_on_postgres_can_ask_sql_and_is_told_who_must_upgrade() {
    let Some(released) = Released::postgres() else { return };
    let (server, address) = released.postgres.as_ref().unwrap();
    let role = format!("reader_of_{}", address.rsplit('/').next().unwrap());
    let password = Postgres::PASSWORD;
    server.psql(address, &format!("CREATE ROLE {role} LOGIN PASSWORD '{password}'"));
    server.psql(address, &format!("GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role}"));
    let as_reader = |command: &str| released.story.project.run(&format!("{command} --db {address}?user={role}"));

    as_reader("sql repositories").ends_with(0);
    let err = as_reader("diff").ends_with(3).err;
    assert!(err.contains("have its owner run `jhound runs") && err.lines().count() == 1, "{err}");
    released.story.run("runs").ends_with(0);
    for command in ["runs", "diff", "report", "families", "sql repositories"] {
        as_reader(command).ends_with(0);
    }
}

#[test]
fn what_was_open_counts_as_told_and_what_had_ended_says_how() {
    for released in both() {
        released.story.run("audit").ends_with(0);
        let ended = "SELECT resource_id, rule, resolution FROM findings WHERE state = 'fixed' AND category = 'broken'";
        assert_eq!(released.rows(ended), ["mends|not_found|mended", "replaced|not_found|replaced"]);
        let changes = "SELECT resource_id, rule, state, resolution FROM findings WHERE category = 'change'";
        assert_eq!(released.rows(changes), ["emptied|row_count_collapsed|open|", "reshaped|field_removed|open|"]);
        let crawl = format!("crawl {} --rate 0 --retries 0 --fail-on new", story::ROOT);
        released.story.run(&crawl).ends_with(0);

        // The shapes that must return are those from before the upgrade.
        released.story.serve("reshaped", Reply::json(r#"[{"id":3,"name":"Mere"}]"#));
        released.story.serve("emptied", Reply::json(r#"[{"id":3}]"#));
        released.story.run("audit --fail-on breaking").ends_with(1);
        assert_eq!(
            released.rows(changes),
            [
                "emptied|field_removed|new|",
                "emptied|row_count_collapsed|fixed|mended",
                "reshaped|field_removed|fixed|mended"
            ]
        );
    }
}

#[test]
fn rows_that_the_release_read_otherwise_have_not_moved_when_their_values_change() {
    for released in both() {
        let serve = |name, text| released.story.serve(name, Reply::json(text));
        serve("header", r#"[["town","people"],["Ash",121],["Elm",81]]"#);
        serve("order", r#"{"results":[{"id":8,"lines":[{"n":1},{"n":2}]}]}"#);
        serve("steady", r#"{"data":[{"id":1,"name":"Mill Pond"},{"id":2,"name":"Long Water"}]}"#);
        released.story.run("audit").ends_with(0);
        let broken =
            released.rows("SELECT DISTINCT resource_id FROM findings WHERE state = 'new' AND severity = 'error'");
        assert_eq!(broken, ["steady"]);
    }
}
