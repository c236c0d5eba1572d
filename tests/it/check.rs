//! `jhound check`, and the schemas that `jhound schema --open` writes for it.

use std::process::Stdio;

use jhound_testkit::{Portal, Reply};
use serde_json::json;

use crate::temp_project::{Ran, TempProject};

/// Twenty rows on the lines from the second on, each of which is `row` with its number in place of `#`.
fn stations(row: &str) -> String {
    let rows: Vec<_> = (1..=20).map(|n| row.replace('#', &n.to_string())).collect();
    format!("{{\"stations\": [\n{}\n]}}", rows.join(",\n"))
}

const OLD: &str = r#"{"id": #, "depth": #.5, "note": null}"#;

#[test]
fn an_error_in_a_file_is_told_with_its_line_and_a_warning_passes() {
    let project = TempProject::new();
    project.write("sloppy.json", r#"[{"fee": "1.5"}, {"fee": 2}]"#).write("cut.json", "[1,\n2,]");
    project
        .write("lines.jsonl", "{\"a\":1}\n{\"a\":\n{\"a\":3}\n")
        .write("error.json", r#"{"error":{"code":500,"message":"Down"}}"#);
    assert_eq!(project.ok("check sloppy.json"), "sloppy.json passes.\n");
    let faults =
        project.run("check sloppy.json cut.json lines.jsonl error.json missing.json --format json").ends_with(1).json();
    let told: Vec<_> =
        faults.iter().map(|it| format!("{} {} {}", it["source"], it["rule"], it["line"]).replace('"', "")).collect();
    assert_eq!(
        told,
        [
            "cut.json malformed 2",
            "lines.jsonl malformed_lines 2",
            "error.json error_body null",
            "missing.json unreadable null"
        ]
    );
}

#[test]
fn an_open_schema_lets_a_feed_grow_and_not_break() {
    let project = TempProject::new();
    project.write("old.json", stations(OLD));
    project
        .write("closed.json", project.ok("schema old.json"))
        .write("open.json", project.ok("schema old.json --open"));
    project.write("grown.json", stations(r#"{"id": #, "depth": #.5, "note": "x", "more": 1}"#));
    project.run("check grown.json --schema closed.json").ends_with(1);
    project.ok("check old.json grown.json --schema open.json");

    project.write("broken.json", stations(OLD).replace(" 7.5,", r#" "n/a","#).replace(r#"{"id": 9, "#, "{"));
    let mut piped = project.command("check - --schema open.json");
    piped.stdin(Stdio::from(std::fs::File::open(project.path("broken.json")).unwrap()));
    let out = Ran::of(&mut piped).ends_with(1).out;
    let lines: Vec<_> = out.lines().collect();
    assert_eq!(lines[0], r#"-:8:20: schema_violated: stations[6].depth: "n/a" is not of type "number""#);
    assert_eq!(lines[1], r#"-:10:1: schema_violated: stations[8]: "id" is a required property"#);

    project.write("remote.json", json!({"$ref": "other.json"}).to_string());
    assert!(project.run("check old.json --schema remote.json").ends_with(2).err.contains("fetches no $ref"));
}

#[test]
fn a_file_is_held_against_another_an_address_or_the_last_good_version_of_a_resource() {
    let (project, portal) = (TempProject::new(), Portal::start());
    project.write("old.json", stations(OLD)).write("same.json", stations(&OLD.replace(".5", ".25")));
    project.write("new.json", stations(r#"{"depth": #00.5, "note": null}"#));
    portal.add("wells", Reply::json(stations(OLD)));
    let url = portal.serve("/old.json", Reply::json(stations(OLD)));
    project.ok(&format!("crawl {} --rate 0", portal.root()));
    portal.add("wells", Reply::status(404));
    project.ok(&format!("crawl {} --rate 0", portal.root()));

    for old in ["old.json", &url, "wells"] {
        project.ok(&format!("check same.json --against {old}"));
        let faults = project.run(&format!("check new.json --against {old} --format json")).ends_with(1).json();
        assert_eq!(Vec::from_iter(faults.iter().map(|it| &it["rule"])), ["field_removed", "values_jumped"], "{old}");
    }
    assert!(project.run("check new.json --against wels").ends_with(2).err.contains("names no file"));
    project.write("cut.json", "[1,").run("check same.json --against cut.json").ends_with(1);
}
