//! `jhound load`, as a process.

use std::{fs, process::Stdio, thread, time::Duration};

use jhound_testkit::{Postgres, Reply, Server};

use crate::temp_project::{Ran, TempProject};

/// The first column of a query on `data.db`.
fn ask(project: &TempProject, sql: &str) -> Vec<String> {
    let database = rusqlite::Connection::open(project.path("data.db")).unwrap();
    let mut statement = database.prepare(sql).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// Enough rows that SQLite writes to its file long before it commits.
fn many_rows() -> String {
    format!("{{\"name\":\"{}\"}}\n", "x".repeat(200)).repeat(60_000)
}

#[test]
fn a_file_names_its_table_and_replaces_it_from_any_folder() {
    let project = TempProject::new();
    project.write("in/bus-stops.json", r#"[{"name":"Elm","lines":[1,2]},{"name":"Oak"}]"#);
    let receipt = project.ok("load in/bus-stops.json --into data.db");
    assert!(receipt.contains("bus_stops__lines") && receipt.ends_with("4 values read, 4 written\n"), "{receipt}");
    Ran::of(project.command("load bus-stops.json --into ../data.db").current_dir(project.path("in"))).ends_with(0);
    assert_eq!(ask(&project, "SELECT name FROM bus_stops"), ["Elm", "Oak"]);
}

#[test]
fn loaded_tables_can_be_asked_and_are_left_as_they_are() {
    let project = TempProject::new();
    project.write("t.json", r#"[{"name":"Elm"}]"#).ok("load t.json --into data.db");
    let before = fs::read(project.path("data.db")).unwrap();
    let answer = Ran::of(project.command("sql --db data.db --format json").arg("SELECT name FROM t")).ends_with(0);
    assert_eq!(answer.out, "{\"name\":\"Elm\"}\n");
    assert!(project.run("sql unusable --db data.db").ends_with(3).err.contains("no jhound database"));
    assert!(fs::read(project.path("data.db")).unwrap() == before);
}

#[test]
fn a_folder_loads_into_one_set_of_tables() {
    let project = TempProject::new();
    project
        .write("stops/2025.json", r#"[{"name":"Elm"}]"#)
        .write("stops/2026.jsonl", "{\"name\":\"Oak\"}\n{\"name\":\"Ash\"}\n");
    project.write("stops/broken.json", "<html>");
    assert!(project.run("load stops --into data.db").ends_with(1).err.contains("broken.json"));
    assert!(!project.path("data.db").exists());
    project.run("load stops --match nothing --into data.db").ends_with(2);
    project.ok(r"load stops --match \d --into data.db");
    assert_eq!(ask(&project, "SELECT name FROM stops"), ["Elm", "Oak", "Ash"]);
}

#[test]
fn a_family_loads_each_distinct_file_once() {
    let project = TempProject::new();
    let rows =
        |town: &str| format!(r#"[{{"town":"{town}","year":1,"people":2}},{{"town":"{town}","year":2,"people":3}}]"#);
    project.write("in/a.json", rows("Ely")).write("in/copy.json", rows("Ely")).write("in/b.json", rows("Rye"));
    project.write("in/other.json", r#"[{"colour":"red"}]"#).ok("profile in --db jhound.db");
    let families = project.run("families --format json").ends_with(0).json();
    let id = families[0]["family_id"].as_str().unwrap();
    project.ok(&format!("load --family {id} --into data.db"));
    assert_eq!(ask(&project, &format!("SELECT town FROM family_{id} ORDER BY town")), ["Ely", "Ely", "Rye", "Rye"]);
    project.write("spec", r#"{"town": "name"}"#);
    let cleaned =
        project.run(&format!("transform spec --operation shift --each --family {id} --match b.json$")).ends_with(0);
    assert_eq!(cleaned.out, "{\"name\":\"Rye\"}\n".repeat(2));
    project.run("load --family f0 --into data.db").ends_with(2);
}

#[test]
fn an_address_loads_again_and_its_password_is_not_kept() {
    let (project, server) = (TempProject::new(), Server::start());
    let url = server.serve("/stops.json", Reply::json(r#"[{"name":"Elm"}]"#));
    for _ in 0..2 {
        project.ok(&format!("load {} --into data.db", url.replace("://", "://me:hunter2@")));
    }
    assert_eq!(ask(&project, "SELECT _source FROM stops UNION ALL SELECT source FROM _jhound_sources"), [&*url; 2]);
    project.run(&format!("load {} --into data.db", server.url("/gone.json"))).ends_with(1);
}

#[test]
fn postgres_is_reached_without_showing_its_password() {
    let Some(server) = Postgres::shared() else { return };
    let (project, url) = (TempProject::new(), server.database());
    project.write("a.json", r#"[{"n":1}]"#).write("b.json", r#"[{"n":2}]"#);
    let runs = [
        project.run(&format!("load a.json --into {url} --schema open")).ends_with(0),
        project.run(&format!("load b.json --table a --into {url} --schema open")).ends_with(3),
        project.run(&format!("load a.json --into {url}_missing")).ends_with(3),
    ];
    assert!(!format!("{runs:?}").contains(Postgres::PASSWORD), "{runs:?}");
    assert_eq!(server.psql(&url, "SELECT n FROM open.a").trim(), "1");
}

#[test]
fn flags_that_do_not_fit_together_are_wrong_usage() {
    let project = TempProject::new();
    project.write("a.json", "[{}]");
    for flags in [
        "out/",
        "a.csv",
        "a.db --schema x",
        "a.db --key id",
        "a.db --mode upsert",
        "a.db --table ../x",
        "mysql://a:b@c",
    ] {
        project.run(&format!("load a.json --into {flags}")).ends_with(2);
    }
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1);
}

#[test]
fn a_target_that_promises_another_format_is_refused() {
    let project = TempProject::new();
    project.write("a.json", r#"[{"n":1}]"#);
    for target in ["x.duckdb", "X.XLSX", "out.jsonl", "a.json", "t.csv.gz", "-", "- --format csv"] {
        let refused = project.run(&format!("load a.json --into {target}")).ends_with(2);
        assert!(refused.err.contains("--into takes a SQLite file"), "{refused:?}");
    }
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1);

    project.ok("load a.json --into data.db");
    fs::rename(project.path("data.db"), project.path("x.duckdb")).unwrap();
    project.ok("load a.json --into x.duckdb");
}

#[test]
fn a_kill_leaves_the_database_as_it_was() {
    let project = TempProject::new();
    project.write("t.jsonl", r#"{"name":"before"}"#).ok("load t.jsonl --into data.db");
    // The load never gets past its last row, so it cannot outrun the kill.
    let stall = "CREATE VIEW endless AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n;
        CREATE TRIGGER stall AFTER INSERT ON t WHEN NEW.name = 'last' BEGIN SELECT count(*) FROM endless; END";
    rusqlite::Connection::open(project.path("data.db")).unwrap().execute_batch(stall).unwrap();
    let rows = many_rows();
    project.write("t.jsonl", rows.clone() + r#"{"name":"last"}"#);

    let mut load = project.command("load t.jsonl --into data.db").stdout(Stdio::null()).spawn().unwrap();
    while fs::metadata(project.path("data.db")).unwrap().len() < rows.len() as u64 / 2 {
        assert_eq!(load.try_wait().unwrap(), None, "the load ended before it was killed");
        thread::sleep(Duration::from_millis(5));
    }
    load.kill().unwrap();
    load.wait().unwrap();
    assert!(ask(&project, "SELECT name FROM t") == ["before"]);

    project.write("t.jsonl", r#"{"name":"after"}"#).ok("load t.jsonl --into data.db");
    assert_eq!(ask(&project, "SELECT name FROM t"), ["after"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_each_target_as_it_was() {
    let project = TempProject::new();
    project.write("t.json", r#"[{"name":"before"}]"#).write("many.jsonl", many_rows());
    for (target, file) in
        [("data.db", "data.db"), ("out --format csv", "out/t.csv"), ("out --format parquet", "out/t.parquet")]
    {
        project.ok(&format!("load t.json --into {target}"));
        let before = fs::read(project.path(file)).unwrap();
        // A limit on the size of files fails a write as a full disk does.
        let limit = if file == "data.db" { 2000 } else { 100 };
        let script = format!(
            "trap '' XFSZ; ulimit -f {limit}; exec \"$0\" load many.jsonl --table t --mode replace --into {target}"
        );
        let mut shell = std::process::Command::new("sh");
        let full = Ran::of(shell.args(["-c", &script, env!("CARGO_BIN_EXE_jhound")]).current_dir(project.path("")))
            .ends_with(3);
        assert!(full.err.contains("nothing was loaded"), "{full:?}");
        assert!(fs::read(project.path(file)).unwrap() == before, "{file} changed");
    }
    assert!(!project.path("out/.jhound-staging").exists());
}

#[test]
fn a_second_day_under_another_name_is_pointed_out_and_both_are_listed() {
    let project = TempProject::new();
    project.write("monday.json", r#"[{"rain": 1}]"#).write("tuesday.json", r#"[{"rain": 2}]"#);
    assert!(!project.ok("load monday.json --into data.db --mode append").contains("made anew"));
    assert!(project.ok("load tuesday.json --into data.db --mode append").contains("such as monday"));
    let listed = project.ok("sql --list --db data.db --format csv");
    assert!(["monday", "tuesday"].iter().all(|name| listed.contains(&format!("table,{name},"))), "{listed}");
}
