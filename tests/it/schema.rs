//! `jhound schema`, as a process.

use serde_json::{Value, json};

use crate::temp_project::TempProject;

#[test]
fn json_schema_is_the_default_and_merges_a_folder() {
    let project = TempProject::new();
    project.write("in/a.json", r#"{"id":1,"x":true}"#).write("in/b.json", r#"{"id":2}"#).write("in/c.json", "{oops");
    let schema: Value = serde_json::from_str(&project.ok("schema in --match [ab].json")).unwrap();
    assert_eq!(schema["required"], json!(["id"]));
    let failed = project.run("schema in").ends_with(1);
    assert!(failed.out.is_empty() && failed.err.contains("c.json"), "{failed:?}");
}

#[test]
fn trino_gets_a_statement_or_the_lines_at_fault() {
    let project = TempProject::new();
    project.write("Good.jsonl", "{\"a\":1}\n").write("bad.jsonl", format!("{{\"a\\u001b\":1}}\n{}", "\n".repeat(22)));
    assert!(project.ok("schema Good.jsonl --as trino").starts_with("CREATE TABLE \"good\" (\n  \"a\" BIGINT\n)"));
    let refused = project.run("schema bad.jsonl --as trino").ends_with(1);
    assert!(refused.out.is_empty() && !refused.err.contains('\x1b'), "{refused:?}");
    assert!(refused.err.contains("bad.jsonl: line 20: a blank line") && refused.err.ends_with("and 3 more faults\n"));
}

#[test]
fn trino_refuses_files_that_it_would_take_wrongly_by_name() {
    let project = TempProject::new();
    for (name, words) in [("_a.jsonl", "silently skips"), ("plain.jsonl.gz", "rename it")] {
        let refused = project.write(name, "{\"a\":1}\n").run(&format!("schema {name} --as trino")).ends_with(1);
        assert!(refused.err.contains(words), "{refused:?}");
    }
}

#[test]
fn a_printed_mapping_is_one_that_load_takes() {
    let project = TempProject::new();
    project.write("a.json", r#"[{"id":1,"secret":"x"},{"id":2}]"#);
    project.write("a.toml", project.ok("schema a.json --as mapping").replace("secret = \"$.secret\"", ""));
    assert_eq!(
        project.ok("schema a.json --as postgres --mapping a.toml"),
        "CREATE TABLE \"a\" (\n  \"_id\" bigint PRIMARY KEY,\n  \"_source\" text,\n  \"id\" bigint\n);\n"
    );
    assert!(project.ok("load a.json --mapping a.toml --into a.db").ends_with("3 values read, 2 written\n"));
}

#[test]
fn a_flag_that_would_be_ignored_is_wrong_usage() {
    for flags in ["--cast", "--location x", "--as trino --skip-bad"] {
        TempProject::new().write("a.json", "{}").run(&format!("schema a.json {flags}")).ends_with(2);
    }
}
