//! The three promises of an audit, kept through the binary on both databases: every alarm is told, a portal's own
//! failure is a finding, and only what was mended is called fixed.

mod endings;
mod own_rules;
mod portals;
mod telling;
mod webhook;
mod weeks;

use std::ops::Deref;

use jhound_testkit::{Portal, Postgres, Reply};
use serde_json::Value;

use crate::temp_project::{Ran, TempProject};

/// A portal, and a folder with the config file that audits it.
struct Audited {
    project: TempProject,
    portal: Portal,
    db: String,
}

impl Deref for Audited {
    type Target = TempProject;

    fn deref(&self) -> &TempProject {
        &self.project
    }
}

/// One with an empty portal for each database.
fn on_both_databases() -> impl Iterator<Item = Audited> {
    let databases = ["jhound.db".to_owned()].into_iter().chain(Postgres::shared().map(Postgres::database));
    databases.map(|db| {
        let audited = Audited { project: TempProject::new(), portal: Portal::start(), db };
        audited.configure("", "");
        audited
    })
}

/// Twenty rows, each of which is `row` with its number in place of `#`.
fn table(row: &str) -> Reply {
    Reply::json(format!("[{}]", (1..=20).map(|n| row.replace('#', &n.to_string())).collect::<Vec<_>>().join(",")))
}

fn sound() -> Reply {
    table(r#"{"id": #, "name": "x"}"#)
}

fn dead() -> Reply {
    Reply::status(404)
}

impl Audited {
    /// Writes the config file, with more keys at its top and more under its portal.
    fn configure(&self, top: &str, under: &str) {
        let quick = "rate = 0\nretries = 0\nallow_private = true";
        let db = &self.db;
        let root = self.portal.root();
        self.write("jhound.toml", format!("db = '{db}'\n{quick}\n{top}\n[[portal]]\nurl = '{root}'\n{under}\n"));
    }

    /// Runs any command on the database.
    fn on_db(&self, arguments: &str) -> Ran {
        self.run(&format!("{arguments} --db {}", self.db))
    }

    fn crawl(&self, flags: &str) -> Ran {
        self.on_db(&format!("crawl {} --rate 0 --retries 0 {flags}", self.portal.root()))
    }

    /// The audit that cron would run.
    fn gate(&self) -> Ran {
        self.run("audit --quiet --fail-on new")
    }

    #[track_caller]
    fn assert_silent(&self) {
        let Ran { out, err, .. } = self.gate().ends_with(0);
        assert_eq!(out + &err, "");
    }

    /// An audit that must fail, and name all of these.
    #[track_caller]
    fn assert_alarm(&self, words: &[&str]) -> String {
        let out = self.gate().ends_with(1).out;
        assert!(words.iter().all(|word| out.contains(word)), "{out}");
        out
    }

    fn summary(&self) -> Value {
        self.run("audit --format json").json().remove(0)
    }

    /// The rows of an answer, as lines of CSV.
    fn rows(&self, sql: &str) -> Vec<String> {
        let mut command = self.command(&format!("sql --format csv --db {}", self.db));
        Ran::of(command.arg(sql)).ends_with(0).out.lines().skip(1).map(String::from).collect()
    }

    /// Changes the database behind jhound's back.
    fn execute(&self, sql: &str) {
        match Postgres::shared().filter(|_| self.db.starts_with("postgres")) {
            Some(server) => _ = server.psql(&self.db, sql),
            None => rusqlite::Connection::open(self.path(&self.db)).unwrap().execute_batch(sql).unwrap(),
        }
    }

    /// Each error with how it ended, or with `stands`.
    fn errors(&self) -> Vec<String> {
        self.rows(
            "SELECT coalesce(resource_id, category), rule, coalesce(resolution, 'stands') FROM findings
             WHERE severity = 'error' ORDER BY 1, finding_id",
        )
    }
}
