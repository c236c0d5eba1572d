//! `jhound load`, as a process.

use std::{fs, process::Stdio, thread, time::Duration};

use jhound_testkit::{Postgres, Reply, Server};

use crate::desk::{Desk, Ran};

/// The first column of a query on `data.db`.
fn ask(desk: &Desk, sql: &str) -> Vec<String> {
    let database = rusqlite::Connection::open(desk.path("data.db")).unwrap();
    let mut statement = database.prepare(sql).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// Enough rows that SQLite writes to its file long before it commits.
fn many_rows() -> String {
    format!("{{\"name\":\"{}\"}}\n", "x".repeat(200)).repeat(60_000)
}

#[test]
fn a_file_names_its_table_and_replaces_it_from_any_folder() {
    let desk = Desk::new();
    desk.write("in/bus-stops.json", r#"[{"name":"Elm","lines":[1,2]},{"name":"Oak"}]"#);
    let receipt = desk.ok("load in/bus-stops.json --into data.db");
    assert!(receipt.contains("bus_stops__lines") && receipt.ends_with("4 values read, 4 written\n"), "{receipt}");
    Ran::of(desk.command("load bus-stops.json --into ../data.db").current_dir(desk.path("in"))).ends_with(0);
    assert_eq!(ask(&desk, "SELECT name FROM bus_stops"), ["Elm", "Oak"]);
}

#[test]
fn loaded_tables_can_be_asked_and_are_left_as_they_are() {
    let desk = Desk::new();
    desk.write("t.json", r#"[{"name":"Elm"}]"#).ok("load t.json --into data.db");
    let before = fs::read(desk.path("data.db")).unwrap();
    let answer = Ran::of(desk.command("sql --db data.db --format json").arg("SELECT name FROM t")).ends_with(0);
    assert_eq!(answer.out, "{\"name\":\"Elm\"}\n");
    assert!(desk.run("sql unusable --db data.db").ends_with(3).err.contains("no jhound database"));
    assert!(fs::read(desk.path("data.db")).unwrap() == before);
}

#[test]
fn a_folder_loads_into_one_set_of_tables() {
    let desk = Desk::new();
    desk.write("stops/2025.json", r#"[{"name":"Elm"}]"#)
        .write("stops/2026.jsonl", "{\"name\":\"Oak\"}\n{\"name\":\"Ash\"}\n");
    desk.write("stops/broken.json", "<html>");
    assert!(desk.run("load stops --into data.db").ends_with(1).err.contains("broken.json"));
    assert!(!desk.path("data.db").exists());
    desk.run("load stops --match nothing --into data.db").ends_with(2);
    desk.ok(r"load stops --match \d --into data.db");
    assert_eq!(ask(&desk, "SELECT name FROM stops"), ["Elm", "Oak", "Ash"]);
}

#[test]
fn a_family_loads_each_distinct_file_once() {
    let desk = Desk::new();
    let rows =
        |town: &str| format!(r#"[{{"town":"{town}","year":1,"people":2}},{{"town":"{town}","year":2,"people":3}}]"#);
    desk.write("in/a.json", rows("Ely")).write("in/copy.json", rows("Ely")).write("in/b.json", rows("Rye"));
    desk.write("in/other.json", r#"[{"colour":"red"}]"#).ok("profile in --db jhound.db");
    let families = desk.run("families --format json").ends_with(0).json();
    let id = families[0]["family_id"].as_str().unwrap();
    desk.ok(&format!("load --family {id} --into data.db"));
    assert_eq!(ask(&desk, &format!("SELECT town FROM family_{id} ORDER BY town")), ["Ely", "Ely", "Rye", "Rye"]);
    desk.write("spec", r#"{"town": "name"}"#);
    let cleaned =
        desk.run(&format!("transform spec --operation shift --each --family {id} --match b.json$")).ends_with(0);
    assert_eq!(cleaned.out, "{\"name\":\"Rye\"}\n".repeat(2));
    desk.run("load --family f0 --into data.db").ends_with(2);
}

#[test]
fn an_address_loads_again_and_its_password_is_not_kept() {
    let (desk, server) = (Desk::new(), Server::start());
    let url = server.serve("/stops.json", Reply::json(r#"[{"name":"Elm"}]"#));
    for _ in 0..2 {
        desk.ok(&format!("load {} --into data.db", url.replace("://", "://me:hunter2@")));
    }
    assert_eq!(ask(&desk, "SELECT _source FROM stops UNION ALL SELECT source FROM _jhound_sources"), [&*url; 2]);
    desk.run(&format!("load {} --into data.db", server.url("/gone.json"))).ends_with(1);
}

#[test]
fn postgres_is_reached_without_showing_its_password() {
    let Some(server) = Postgres::shared() else { return };
    let (desk, url) = (Desk::new(), server.database());
    desk.write("a.json", r#"[{"n":1}]"#).write("b.json", r#"[{"n":2}]"#);
    let runs = [
        desk.run(&format!("load a.json --into {url} --schema open")).ends_with(0),
        desk.run(&format!("load b.json --table a --into {url} --schema open")).ends_with(3),
        desk.run(&format!("load a.json --into {url}_missing")).ends_with(3),
    ];
    assert!(!format!("{runs:?}").contains(Postgres::PASSWORD), "{runs:?}");
    assert_eq!(server.psql(&url, "SELECT n FROM open.a").trim(), "1");
}

#[test]
fn flags_that_do_not_fit_together_are_wrong_usage() {
    let desk = Desk::new();
    desk.write("a.json", "[{}]");
    for flags in [
        "out/",
        "a.csv",
        "a.db --schema x",
        "a.db --key id",
        "a.db --mode upsert",
        "a.db --table ../x",
        "mysql://a:b@c",
    ] {
        desk.run(&format!("load a.json --into {flags}")).ends_with(2);
    }
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
}

#[test]
fn a_target_that_promises_another_format_is_refused() {
    let desk = Desk::new();
    desk.write("a.json", r#"[{"n":1}]"#);
    for target in ["x.duckdb", "X.XLSX", "out.jsonl", "a.json", "t.csv.gz", "-", "- --format csv"] {
        let refused = desk.run(&format!("load a.json --into {target}")).ends_with(2);
        assert!(refused.err.contains("--into takes a SQLite file"), "{refused:?}");
    }
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);

    desk.ok("load a.json --into data.db");
    fs::rename(desk.path("data.db"), desk.path("x.duckdb")).unwrap();
    desk.ok("load a.json --into x.duckdb");
}

#[test]
fn a_kill_leaves_the_database_as_it_was() {
    let desk = Desk::new();
    desk.write("t.jsonl", r#"{"name":"before"}"#).ok("load t.jsonl --into data.db");
    // The load never gets past its last row, so it cannot outrun the kill.
    let stall = "CREATE VIEW endless AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n;
        CREATE TRIGGER stall AFTER INSERT ON t WHEN NEW.name = 'last' BEGIN SELECT count(*) FROM endless; END";
    rusqlite::Connection::open(desk.path("data.db")).unwrap().execute_batch(stall).unwrap();
    let rows = many_rows();
    desk.write("t.jsonl", rows.clone() + r#"{"name":"last"}"#);

    let mut load = desk.command("load t.jsonl --into data.db").stdout(Stdio::null()).spawn().unwrap();
    while fs::metadata(desk.path("data.db")).unwrap().len() < rows.len() as u64 / 2 {
        assert_eq!(load.try_wait().unwrap(), None, "the load ended before it was killed");
        thread::sleep(Duration::from_millis(5));
    }
    load.kill().unwrap();
    load.wait().unwrap();
    assert!(ask(&desk, "SELECT name FROM t") == ["before"]);

    desk.write("t.jsonl", r#"{"name":"after"}"#).ok("load t.jsonl --into data.db");
    assert_eq!(ask(&desk, "SELECT name FROM t"), ["after"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_each_target_as_it_was() {
    let desk = Desk::new();
    desk.write("t.json", r#"[{"name":"before"}]"#).write("many.jsonl", many_rows());
    for (target, file) in
        [("data.db", "data.db"), ("out --format csv", "out/t.csv"), ("out --format parquet", "out/t.parquet")]
    {
        desk.ok(&format!("load t.json --into {target}"));
        let before = fs::read(desk.path(file)).unwrap();
        // A limit on the size of files fails a write as a full disk does.
        let limit = if file == "data.db" { 2000 } else { 100 };
        let script = format!(
            "trap '' XFSZ; ulimit -f {limit}; exec \"$0\" load many.jsonl --table t --mode replace --into {target}"
        );
        let mut shell = std::process::Command::new("sh");
        let full =
            Ran::of(shell.args(["-c", &script, env!("CARGO_BIN_EXE_jhound")]).current_dir(desk.path(""))).ends_with(3);
        assert!(full.err.contains("nothing was loaded"), "{full:?}");
        assert!(fs::read(desk.path(file)).unwrap() == before, "{file} changed");
    }
    assert!(!desk.path("out/.jhound-staging").exists());
}

#[test]
fn a_second_day_under_another_name_is_pointed_out_and_both_are_listed() {
    let desk = Desk::new();
    desk.write("monday.json", r#"[{"rain": 1}]"#).write("tuesday.json", r#"[{"rain": 2}]"#);
    assert!(!desk.ok("load monday.json --into data.db --mode append").contains("made anew"));
    assert!(desk.ok("load tuesday.json --into data.db --mode append").contains("such as monday"));
    let listed = desk.ok("sql --list --db data.db --format csv");
    assert!(["monday", "tuesday"].iter().all(|name| listed.contains(&format!("table,{name},"))), "{listed}");
}
