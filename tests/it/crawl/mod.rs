//! `jhound crawl` and `jhound worker`, against portals on loopback.

mod access;
mod causes;
mod conditional;
mod distributed;
mod identity;
mod keep;
mod limits;
mod links;
mod many;
mod outages;
mod platforms;
mod publishers;
mod repeat;
mod resume;
mod usage;
mod waiting;

use std::process::{Child, Command, Stdio};

use jhound_testkit::{Portal, Postgres, Reply};

use crate::temp_project::{Ran, TempProject};

const DB: &str = "jhound.db";

/// The arguments of a crawl with no pacing and no retries.
fn crawl(portal: &Portal, more: &str) -> String {
    format!("crawl {} --rate 0 --retries 0 {more}", portal.root())
}

/// A test's database: SQLite, and PostgreSQL where that is installed.
fn databases() -> Vec<String> {
    [DB.into()].into_iter().chain(Postgres::shared().map(Postgres::database)).collect()
}

/// Each row as a line of CSV.
fn rows(project: &TempProject, db: &str, sql: &str) -> Vec<String> {
    let out = Ran::of(project.command(&format!("sql --format csv --db {db}")).arg(sql)).ends_with(0).out;
    out.lines().skip(1).map(String::from).collect()
}

/// Whether a text is anywhere in the SQLite database, or in a profile that is packed there.
fn stores(project: &TempProject, text: &str) -> bool {
    project.all_text_of(DB).contains(text)
}

/// All that a run stored, but for times and row numbers.
fn contents(project: &TempProject, db: &str) -> Vec<String> {
    let queries = [
        "SELECT portal, status, listed, ok, broken, unknown, bytes FROM runs",
        "SELECT resource_id, member, dataset, url, verdict, cause, detail, http_status, download_bytes, hash, value_count
         FROM checks LEFT JOIN documents USING (document_id)",
        "SELECT hash, path, present, fields.value_count FROM fields JOIN documents USING (document_id)",
        "SELECT resource_id, rule, path, state FROM findings",
    ];
    let mut all: Vec<_> = queries.into_iter().flat_map(|sql| rows(project, db, sql)).collect();
    all.sort();
    all
}

/// Documents of which some are equal, some broken and some gone.
fn assorted(n: usize) -> Reply {
    match n % 10 {
        3 => Reply::status(404),
        7 => Reply::json(format!("[{n},")),
        _ => Reply::json(format!(r#"[{{"id": {}, "tags": ["a"], "k{}": null}}]"#, n / 2, n / 2 % 5)),
    }
}

/// A name that fails to resolve before any query is sent, since no label may be so long.
fn unresolvable() -> String {
    format!("{}.invalid", "a".repeat(64))
}

/// A process in the background, killed when it is dropped.
struct Running(Child);

impl Running {
    fn start(mut command: Command) -> Self {
        Self(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    fn signal(&mut self, name: &str) -> Option<i32> {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status().unwrap().success());
        self.wait()
    }

    fn wait(&mut self) -> Option<i32> {
        until(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[track_caller]
fn until(mut holds: impl FnMut() -> bool) {
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(120);
    while !holds() {
        assert!(std::time::Instant::now() < deadline, "it never came to pass");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}
