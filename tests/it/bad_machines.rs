//! A missing file, a full disk, a cap on memory, a kill: each is said plainly, and nothing is lost or left behind.

use std::{
    fs::{self, File},
    io::Write,
    process::{Command, Stdio},
    time::Duration,
};

use jhound_testkit::{Portal, Reply};

use crate::temp_project::{Ran, TempProject};

pub fn capped(project: &TempProject, limit: &str, arguments: &str) -> Ran {
    // glibc would otherwise set aside 64 MB of addresses for each of many threads, by the number of cores.
    let script = format!("set -f; export MALLOC_ARENA_MAX=1; ulimit {limit}; exec \"$0\" {arguments}");
    Ran::of(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_jhound")]).current_dir(project.path("")))
}

#[test]
fn a_missing_file() {
    for command in ["profile", "schema", "load --into data.db"] {
        let err = TempProject::new().run(&format!("{command} nowhere.json")).ends_with(1).err;
        assert!(err.contains("nowhere.json") && err.ends_with("; check the path\n"), "{err}");
    }
}

#[test]
fn a_full_disk() {
    let project = TempProject::new();
    project.write("in.json", "[1]").write("spec", r#"[{"operation": "sort"}]"#);
    let full = File::options().write(true).open("/dev/full").unwrap();
    let err = Ran::of(project.command("profile in.json").stdout(full)).ends_with(3).err;
    assert!(err.contains("cannot write the output") && err.ends_with("free some space and try again\n"), "{err}");

    let err = project.run("transform spec in.json --out /dev/full").ends_with(3).err;
    assert!(err.contains("cannot write /dev/full") && err.ends_with("free some space and try again\n"), "{err}");
}

#[test]
fn too_little_memory_for_a_row() {
    let project = TempProject::new();
    project.write("small.json", r#"[{"a": "kept"}]"#).ok("load small.json --table t --into data.db");
    let text = "x".repeat(1000);
    let long_string = format!(r#"[{{"a": "{}"}}]"#, text.repeat(120_000));
    let long_list = format!(r#"[{{"a": 1}}, {{"a": [{}0]}}]"#, format!(r#""{text}","#).repeat(120_000));
    for large in [long_string, long_list] {
        project.write("large.json", large);
        let ran = capped(
            &project,
            "-v 400000",
            "load large.json --rows [] --table t --into data.db --mode replace --threads 1",
        );
        let err = ran.ends_with(3).err;
        assert!(err.contains("large.json: the value at byte") && err.ends_with("give jhound more memory\n"), "{err}");
        assert!(project.ok("sql --db data.db SELECT(a)FROM(t)").contains("kept"));
    }
}

#[test]
fn too_little_memory_for_the_threads() {
    let project = TempProject::new();
    let err = capped(project.write("in.json", "[1]"), "-v 400000", "schema in.json --threads 500").ends_with(3).err;
    assert!(err.contains("ask for fewer with --threads"), "{err}");
}

#[test]
fn little_memory_is_told_beforehand() {
    let project = TempProject::new();
    let err = capped(project.write("in.json", "[1]"), "-v 1000000", "schema in.json --threads 110").err;
    assert!(err.contains("the work may need") && err.contains("--threads"), "{err}");
}

#[test]
fn too_few_file_handles() {
    let project = TempProject::new();
    let portal = Portal::start();
    for index in 0..100 {
        portal.add(&format!("d{index}"), Reply::json("[1]").after(Duration::from_millis(200)));
    }
    let err = capped(&project, "-n 40", &format!("crawl {} --rate 0 --per-host 64", portal.root())).ends_with(3).err;
    assert!(err.contains("--per-host") && err.ends_with("`ulimit -n`\n"), "{err}");
}

#[test]
fn a_killed_transform_leaves_only_the_old_file() {
    let project = TempProject::new();
    project.write("spec", r#"[{"operation": "sort"}]"#).write("out", "before");
    let mut child = project.command("transform spec --out out").stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the child is reading, which it does only once its draft is open.
    child.stdin.as_mut().unwrap().write_all("{}\n".repeat(100_000).as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();

    assert_eq!((project.read("out").as_str(), fs::read_dir(project.path("")).unwrap().count()), ("before", 2));
}
