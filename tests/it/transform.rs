//! `jhound transform`, as a process.

use std::{
    fs::{self, File},
    process::Stdio,
};

use jhound_testkit::{Reply, Server};

use crate::temp_project::{Ran, TempProject};

const RENAME: &str = r#"[{"operation": "shift", "spec": {"a": "b"}}]"#;

fn project() -> TempProject {
    let project = TempProject::new();
    project.write("spec", RENAME);
    project
}

fn piped(arguments: &str, input: &str) -> Ran {
    let project = project();
    project.write("input", input);
    Ran::of(project.command(arguments).stdin(File::open(project.path("input")).unwrap()))
}

#[test]
fn standard_input_is_the_default() {
    let ran = piped("transform spec", "{\"a\":1}\n{\"a\":2}\n").ends_with(0);
    assert_eq!((ran.out.as_str(), ran.err.as_str()), ("{\"b\":1}\n{\"b\":2}\n", ""));
    assert_eq!(piped("transform spec - --pretty", r#"{"a":[1,{}]}"#).out, "{\n  \"b\": [\n    1,\n    {}\n  ]\n}\n");
    assert_eq!(piped("transform spec --rows d", r#"{"d":[{"a":1}]}"#).out, "{\"b\":1}\n");
}

#[test]
fn an_address_is_fetched_and_a_dead_one_stops_no_other() {
    let server = Server::start();
    let dead = server.serve("/b", Reply::status(404));
    let live = server.serve("/a", Reply::json(r#"{"a":1}"#));
    let ran = project().run(&format!("transform spec {dead} {live}")).ends_with(1);
    assert_eq!(ran.out, "{\"b\":1}\n");
    assert!(ran.err.contains(&dead) && ran.err.contains("404"), "{}", ran.err);
}

#[test]
fn rows_that_give_null_are_counted_and_may_be_left_out() {
    for (flags, out) in [("--each", "{\"b\":1}\nnull\n"), ("--each --drop-null", "{\"b\":1}\n")] {
        let ran = piped(&format!("transform spec {flags}"), r#"[{"a":1},{"z":2}]"#).ends_with(0);
        assert_eq!(ran.out, out);
        assert!(ran.err.contains("1 of 2 rows gave null"), "{}", ran.err);
    }
}

#[test]
fn the_output_can_be_profiled() {
    let rows = piped("transform spec --each", r#"[{"a":1},{"a":2}]"#).out;
    let profile = &piped("profile - --format json", &rows).ends_with(0).json()[0];
    assert_eq!((profile["row_count"].as_u64(), profile["fields"][0]["path"].as_str()), (Some(2), Some("b")));
}

#[test]
fn specs_and_inputs_are_read_as_people_save_them() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let project = TempProject::new();
    project.write("spec", utf16(&format!("// é\r\n{RENAME}")));
    project.write("wide", utf16(r#"[{"a":"é"}]"#)).write("latin", b"[{\"a\":\"\xe9\"}]");
    assert_eq!(project.ok("transform spec wide latin --each --encoding latin1"), "{\"b\":\"é\"}\n{\"b\":\"é\"}\n");
}

#[test]
fn a_bad_spec_is_refused_before_any_input_is_read() {
    let project = TempProject::new();
    let err =
        project.write("bad", "{\n\"a\": \"&9\"}").run("transform bad --operation shift missing.json").ends_with(2).err;
    assert!(err.contains("bad: line 2, column 6") && !err.contains("missing.json"), "{err}");
    project.run("transform no-such-spec missing.json").ends_with(2);
}

#[test]
fn a_failed_input_neither_stops_the_others_nor_harms_the_output_file() {
    let project = project();
    project.write("good", r#"{"a":1}"#).write("cut", r#"{"a":"#).write("out", "old");
    let ran = project.run("transform spec cut good").ends_with(1);
    assert!(ran.out == "{\"b\":1}\n" && ran.err.starts_with("jhound: cut: "), "{ran:?}");

    project.run("transform spec good cut --out out").ends_with(1);
    assert_eq!(project.read("out"), "old");
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 4, "no draft is left behind");
    project.write("misses", r#"[{"operation": "shift", "spec": {"absent": "x"}}]"#);
    let before = project.read("good");
    assert!(project.run("transform misses good --out good").ends_with(1).err.contains("null"));
    assert_eq!(project.read("good"), before);
    project.ok("transform spec good --out good");
    assert_eq!(project.read("good"), "{\"b\":1}\n");
    project.run("transform spec good --out no/such/folder").ends_with(3);
}

#[cfg(unix)]
#[test]
fn the_output_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = project();
    project.write("input", r#"{"a":1}"#).write("out", "old");
    fs::set_permissions(project.path("out"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("out", project.path("link")).unwrap();
    project.ok("transform spec input --out link");
    assert_eq!(project.read("out"), "{\"b\":1}\n");
    assert_eq!(fs::metadata(project.path("out")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn whatever_is_left_out_is_reported() {
    let ran = piped("transform spec", r#"{"a":1,"a":2}"#).ends_with(0);
    assert!(ran.out == "{\"b\":2}\n" && ran.err.contains("1 repeated key"), "{ran:?}");

    let err = piped("transform spec", "{}\n{}\n{oops}\n").ends_with(1).err;
    assert!(err.contains("1 malformed line, the first at line 3"), "{err}");

    let err = piped("transform spec --rows l[]", "{\"l\":[1]}\n{\"l\":{\"a\":3}}\n").ends_with(1).err;
    assert!(err.contains("1 value of the wrong type for rows at l[], the first at line 2, column 6"), "{err}");

    let err = piped("transform spec --explain", "{\"a\":1,\"z\":\"\u{9b}2J\"}").err;
    assert_eq!(err, "-: 1 value went nowhere\n  step 1, z (1): \"\\u{9b}2J\" ×1\n");
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let project = project();
    let mut command = project.write("rows", "{\"a\":1}\n".repeat(50_000)).command("transform spec rows");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_value_that_memory_cannot_hold_is_refused_and_nothing_is_lost() {
    let project = project();
    project.write("sort", r#"[{"operation": "sort"}]"#).write("out", "before");
    for large in [format!(r#"{{"a":"{}"}}"#, "x".repeat(35_000_000)), format!("[{}0]", "0,".repeat(2_000_000))] {
        project.write("in", large);
        let script = "ulimit -v 200000; exec \"$0\" transform sort in --out out --threads 1";
        let mut shell = std::process::Command::new("sh");
        let ran = Ran::of(shell.args(["-c", script, env!("CARGO_BIN_EXE_jhound")]).current_dir(project.path("")))
            .ends_with(1);
        assert!(ran.err.contains("the system refuses") && ran.err.lines().count() <= 2, "{}", ran.err);
        assert_eq!(fs::read_to_string(project.path("out")).unwrap(), "before");
    }
}
