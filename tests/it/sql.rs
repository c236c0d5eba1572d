//! `jhound sql`, `jhound runs` and `jhound diff`.

use std::process::Stdio;

use jhound_testkit::{Dataset, Portal, Postgres, Reply, Server};
use serde_json::json;

use crate::temp_project::{Ran, TempProject};

fn sql(project: &TempProject, flags: &str, query: &str) -> Ran {
    Ran::of(project.command(&format!("sql {flags}")).arg(query))
}

fn crawl(project: &TempProject, portal: &Portal, flags: &str) -> String {
    project.ok(&format!("crawl {} --rate 0 --retries 0 {flags}", portal.root()))
}

#[test]
fn text_from_a_portal_stays_text_in_every_format() {
    let (project, portal, title) = (TempProject::new(), Portal::start(), "=1+1 \u{1b}[31m<b>");
    portal.publish(Dataset::new("d").publisher(title).link("r", portal.url("/missing")));
    assert!(crawl(&project, &portal, "--format markdown").contains(r"=1+1 \\u{1b}\[31m\<b\>"));
    let query = "SELECT publisher, http_status, private, member, 1.5 AS private FROM checks";
    assert_eq!(
        sql(&project, "--format json", query).json(),
        [json!({"publisher": title, "http_status": 404, "private": false, "member": null, "private_2": 1.5})]
    );
    assert_eq!(
        sql(&project, "--format csv", query).out,
        "publisher,http_status,private,member,private\n'=1+1 \\u{1b}[31m<b>,404,false,,1.5\n"
    );
    assert_eq!(
        sql(&project, "", query).out,
        "publisher           http_status  private  member  private\n=1+1 \\u{1b}[31m<b>          404  false                1.5\n"
    );
    assert_eq!(sql(&project, "--format csv", "SELECT run_id FROM runs WHERE FALSE").out, "run_id\n");
    let wide = Ran::of(project.command("sql").arg("SELECT * FROM checks").env("COLUMNS", "80")).out;
    assert!(wide.lines().any(|line| line.split_whitespace().eq(["cause", "not_found"])), "{wide}");
}

#[test]
fn mistakes_in_a_question_say_what_to_do() {
    let project = TempProject::new();
    assert!(project.run("sql unusable").ends_with(3).err.contains("jhound crawl"));
    assert!(project.ok("sql --list").contains("has-field NAME") && !project.path("jhound.db").exists());
    crawl(&project, &Portal::start(), "");
    let cases = [
        ("flaping", "did you mean flapping?"),
        ("has-field", "jhound sql has-field NAME"),
        ("SELECT * FROM resource", "no such table: resource; `jhound sql --list`"),
        ("DELETE FROM run_rows", "only one statement that reads"),
        ("WITH x AS (SELECT 1) DELETE FROM run_rows", "only one statement that reads"),
    ];
    for (query, expected) in cases {
        let ran = sql(&project, "", query).ends_with(2);
        assert!(ran.err.contains(expected) && ran.out.is_empty(), "{}", ran.err);
    }
    let shown = project.ok("sql repositories --show");
    assert_eq!(sql(&project, "", &shown).ends_with(0).out, project.ok("sql repositories"));
    assert_eq!(project.path("").read_dir().unwrap().count(), 1, "the database is one file");
}

#[test]
fn has_field_ignores_case_in_every_alphabet() {
    let project = TempProject::new();
    project.write("a.json", r#"[{"Größe":1,"ГОРОД":2,"οδός":3,"année":4,"Grüße":5}]"#);
    let postgres = Postgres::shared().map(Postgres::database);
    for database in postgres.into_iter().chain(["jhound.db".into()]) {
        project.ok(&format!("profile a.json --db {database}"));
        for (name, key) in [("GRÖßE", "Größe"), ("город", "ГОРОД"), ("ΟΔΌΣ", "οδός"), ("aNNÉe", "année")]
        {
            let found = project.run(&format!("sql has-field {name} --format json --db {database}")).ends_with(0).json();
            assert_eq!(found.iter().map(|row| &row["path"]).collect::<Vec<_>>(), [key]);
        }
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_answer_quietly() {
    let project = TempProject::new();
    crawl(&project, &Portal::start(), "");
    let mut endless = project.command("sql --format csv");
    endless.arg("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n");
    let mut child = endless.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn both_databases_give_the_same_answers_and_show_no_password() {
    let Some(server) = Postgres::shared() else { return };
    let (project, portal, flag) = (TempProject::new(), Portal::start(), format!("--db {}", server.database()));
    portal.add("table", Reply::json(r#"[{"a":"1.5","b":[1,2]},{"a":"2"}]"#));
    portal.add("page", Reply::html("<html></html>"));
    let mut said = crawl(&project, &portal, "") + &crawl(&project, &portal, &flag);
    let queries = ["unusable", "types", "repositories", "has-field a", "string-abuse", "required-share"];
    for query in queries.map(|query| format!("sql {query} --format json")) {
        assert_eq!(project.ok(&format!("{query} {flag}")), project.ok(&query));
    }
    assert_eq!(
        sql(&project, &format!("--format json {flag}"), "SELECT * FROM fields").out,
        sql(&project, "--format json", "SELECT * FROM fields").out
    );
    assert_eq!(
        sql(&project, &format!("--format csv {flag}"), "SELECT '1 day'::interval AS i, ARRAY[1] AS a").out,
        "i,a\n1 day,{1}\n"
    );

    for wrong in [flag.replace("/test", "/missing"), flag.replace("jhound:", "nobody:"), flag.clone() + "?sslmode=x"] {
        let ran = project.run(&format!("runs {wrong}"));
        assert!(ran.status > 1 && ran.err.lines().count() == 1, "{ran:?}");
        said += &ran.err;
    }
    said += &Ran::of(project.command("audit --help").env("JHOUND_DB", &flag[5..])).out;
    assert!(!said.contains(Postgres::PASSWORD), "{said}");
}

#[test]
fn runs_shows_what_is_running() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.add("quick", Reply::json("[1]"));
    crawl(&project, &portal, "");
    portal.add("stuck", Reply::silence());
    let mut running = project.command(&format!("crawl {}", portal.root())).spawn().unwrap();
    portal.wait_for("/files/stuck", 1);
    let runs = project.run("runs --format json").json();
    running.kill().and_then(|()| running.wait()).unwrap();

    assert_eq!((&runs[0]["status"], &runs[0]["ok"]), (&json!("complete"), &json!(1)));
    assert_eq!(
        (&runs[1]["status"], &runs[1]["interrupted"], &runs[1]["progress"]["listed"]),
        (&json!("running"), &json!(false), &json!(2))
    );
    let latest = project.ok("runs --limit 1");
    assert!(latest.contains("the same command resumes it") && !latest.contains("complete"), "{latest}");
}

#[test]
fn diff_gates_on_files_and_folders() {
    let project = TempProject::new();
    project.write("old/a.json", r#"[{"id":1,"name":"x"}]"#).write("old/b.json", "[1]").write("bad.json", "[1,");
    project.write("new/a.json", "\u{feff}{\"name\":\"x\",\"id\":2,\"more\":1}\r\n").write("new/c.json", "[1]");
    assert_eq!(project.ok("diff old/a.json old/a.json --fail-on any"), "No change.\n");
    project.ok("diff old/a.json new/a.json --fail-on breaking");
    project.run("diff old/a.json new/a.json --fail-on any").ends_with(1);
    assert_eq!(
        project.run("diff new/a.json old/a.json --fail-on breaking --format json").ends_with(1).json(),
        [
            json!({"member": null, "change": "field_removed", "path": "more", "old_value": "number", "new_value": null, "breaking": true})
        ]
    );
    let folders = project.run("diff old new --format json").ends_with(0).json();
    let named: Vec<_> =
        folders.iter().map(|of| format!("{} {}", of["member"], of["change"]).replace('"', "")).collect();
    assert_eq!(named, ["a.json field_added", "c.json member_added", "b.json member_removed"]);
    let server = Server::start();
    let live = server.serve("/a.json", Reply::json(r#"[{"id":"1","name":"x"}]"#));
    assert!(project.ok(&format!("diff old/a.json {live}")).contains("id was number, and is now string"));
    for unreadable in ["bad.json", "missing.json", &server.url("/gone.json")] {
        let ran = project.run(&format!("diff old/a.json {unreadable}")).ends_with(1);
        assert!(ran.out.is_empty() && ran.err.contains(unreadable), "{ran:?}");
    }
}

#[test]
fn diff_compares_runs() {
    let (project, portal) = (TempProject::new(), Portal::start());
    for (body, status) in [(r#"{"a":1}"#, 2), (r#"{"a":"x"}"#, 1), (r#"{"a":"y"}"#, 0)] {
        portal.add("feed", Reply::json(body));
        crawl(&project, &portal, "");
        project.run("diff --fail-on breaking").ends_with(status);
    }
    for flags in ["--from 1", "--to 2", "--from 1 --to 3 --format markdown"] {
        assert!(project.ok(&format!("diff {flags}")).contains("a was number, and is now string"), "{flags}");
    }
    assert!(project.run("diff --from 9").ends_with(2).err.contains("no run 9"));
}

#[test]
fn every_view_column_and_named_query_is_documented() {
    let page = include_str!("../../docs/sql.md");
    for entry in TempProject::new().run("sql --list --format json").json() {
        let [name, columns] = ["name", "columns"].map(|key| entry[key].as_str().unwrap());
        assert!(page.contains(&format!("`{name}`")) || page.contains(&format!("`{name} ")), "{name}");
        for column in columns.split_terminator(", ") {
            assert!(page.contains(&format!("`{column}`")), "{name}.{column}");
        }
    }
}
