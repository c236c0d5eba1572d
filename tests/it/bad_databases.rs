//! A database that is locked, damaged, read-only or full gives one clear line, and loses nothing.

use std::{fs, process::Command};

use jhound_testkit::{Portal, Postgres, Reply};
use sqlx::{ConnectOptions, Executor};
use sqlx_sqlite::SqliteConnectOptions;

use crate::temp_project::{Ran, TempProject};

/// A project with one run in its database, and the command that makes another.
fn crawled(portal: &Portal, flags: &str) -> (TempProject, String) {
    portal.add("first", Reply::json(r#"{"a":1}"#));
    let project = TempProject::new();
    let crawl = format!("crawl {} --rate 0 {flags}", portal.root());
    project.ok(&crawl);
    (project, crawl)
}

#[track_caller]
fn says(ran: Ran, expected: &str) {
    let ran = ran.ends_with(3);
    assert!(ran.err.contains(expected) && ran.err.lines().count() == 1, "{}", ran.err);
}

fn ok_checks(project: &TempProject, flags: &str) -> serde_json::Value {
    let mut count = project.command(&format!("sql --format json {flags}"));
    Ran::of(count.arg("SELECT count(*) AS n FROM checks WHERE verdict = 'ok'")).ends_with(0).json()[0]["n"].take()
}

#[tokio::test]
async fn locked() {
    let portal = Portal::start();
    let (project, crawl) = crawled(&portal, "");
    let mut other = SqliteConnectOptions::new().filename(project.path("jhound.db")).connect().await.unwrap();
    other.execute("BEGIN IMMEDIATE").await.unwrap();
    says(project.run(&crawl), "jhound.db: another program holds the database locked");
    assert_eq!(ok_checks(&project, ""), 1, "reading goes on");
    other.execute("ROLLBACK").await.unwrap();
    project.ok(&crawl);
}

#[test]
fn damaged() {
    let portal = Portal::start();
    let (project, crawl) = crawled(&portal, "");
    let whole = fs::read(project.path("jhound.db")).unwrap();
    let mut scrambled = whole.clone();
    scrambled[4096..].fill(0xAB);
    for bytes in [&whole[..whole.len() / 2], &scrambled, "a file of the user's own\n".repeat(50).as_bytes()] {
        project.write("jhound.db", bytes);
        for command in [&*crawl, "runs", "sql unusable"] {
            says(project.run(command), "jhound.db: the database is damaged, or is not a database");
        }
        assert_eq!(fs::read(project.path("jhound.db")).unwrap(), bytes);
    }
    says(project.run(&format!("{crawl} --db no/such/folder.db")), "no/such/folder.db: the database cannot be opened");
}

#[test]
fn read_only() {
    let portal = Portal::start();
    let (project, crawl) = crawled(&portal, "");
    let programs = TempProject::new();
    programs.set_mode("", 0o755);
    let run = |arguments: &str| Ran::of(&mut project.command_without_privilege(arguments, &programs));
    project.set_mode("jhound.db", 0o444);
    for folder in [0o555, 0o777] {
        project.set_mode("", folder);
        says(run(&crawl), "jhound.db: the database may not be written");
        assert!(run("runs").ends_with(0).out.contains("complete"));
        assert!(run("sql repositories").ends_with(0).out.contains("100.0"));
    }
    assert_eq!(ok_checks(&project, ""), 1);
}

#[test]
fn read_only_on_postgres() {
    let Some(server) = Postgres::shared() else { return };
    let portal = Portal::start();
    let address = server.database();
    let flag = format!("--db {address}");
    let (project, crawl) = crawled(&portal, &flag);
    let name = address.rsplit('/').next().unwrap();
    server.psql(&address, &format!("ALTER DATABASE {name} SET default_transaction_read_only = on"));
    says(project.run(&crawl), "the database may not be written");
    assert_eq!(ok_checks(&project, &flag), 1);
}

#[test]
fn full() {
    let portal = Portal::start();
    let (project, crawl) = crawled(&portal, "--no-maps");
    for n in 0..40 {
        let members: Vec<_> = (0..100).map(|field| format!(r#""{}":{n}"#, "key".repeat(field + 1))).collect();
        portal.add(&format!("wide{n}"), Reply::json(format!("{{{}}}", members.join(","))));
    }
    // A limit on the size of files refuses writes as a full disk does, and takes no privilege.
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"trap '' XFSZ; ulimit -f 1000; exec "$@""#, "sh", env!("CARGO_BIN_EXE_jhound")]);
    limited.args(crawl.split_whitespace()).current_dir(project.path("")).env_clear();
    says(Ran::of(&mut limited), "jhound.db: the database has no room to grow");
    assert!(project.ok(&crawl).contains("run 2, complete"));
    assert_eq!(ok_checks(&project, ""), 42);
}
