//! What `jhound profile FOLDER --db` makes of a file that is still there, and out of its reach.

use std::{
    fs::{self, Permissions},
    os::unix::{
        fs::{MetadataExt, PermissionsExt, symlink},
        process::CommandExt,
    },
    process::Command,
};

use serde_json::{Value, json};

use crate::temp_project::{Ran, TempProject};

const NOBODY: u32 = 65534;
const FILES: [&str; 4] = ["in/a.json", "in/b.txt", "in/sub/c.json", "in/sub/deep/d.json"];

fn set_mode(project: &TempProject, name: &str, mode: u32) {
    fs::set_permissions(project.path(name), Permissions::from_mode(mode)).unwrap();
}

/// A folder of files that each have one finding, stored once.
fn project() -> TempProject {
    let project = TempProject::new();
    for name in FILES.iter().chain(&["in/leaves.json"]) {
        project.write(name, "[1, 2");
    }
    project.write("in/stays.json", "[1]");
    set_mode(&project, "", 0o777);
    // Another user may not be able to reach the binary where it was built.
    let binary = env!("CARGO_BIN_EXE_jhound");
    fs::hard_link(binary, project.path("jhound"))
        .or_else(|_| fs::copy(binary, project.path("jhound")).map(drop))
        .unwrap();
    profile(&project);
    project
}

/// Nothing is closed to root, who therefore runs it as another user.
fn run(project: &TempProject, arguments: &[&str]) -> Ran {
    let mut command = Command::new(project.path("jhound"));
    if project.path("").metadata().unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    Ran::of(command.args(arguments).current_dir(project.path("")).env_clear())
}

fn profile(project: &TempProject) {
    run(project, &["profile", "in", "--db", "jhound.db"]).ends_with(1);
}

fn names(project: &TempProject, rows: &str) -> Vec<Value> {
    let sql = format!("SELECT name FROM {rows} ORDER BY name");
    let rows = run(project, &["sql", "--format", "json", &sql]).ends_with(0).json();
    rows.iter().map(|row| row["name"].clone()).collect()
}

#[test]
fn only_what_has_left_the_folder_is_removed() {
    // A folder that may be listed and not entered shows its files, and lets none be opened.
    for folder_mode in [0o000, 0o444] {
        let project = project();
        fs::remove_file(project.path("in/leaves.json")).unwrap();
        for (name, mode) in [("in/a.json", 0o000), ("in/b.txt", 0o000), ("in/sub", folder_mode)] {
            set_mode(&project, name, mode);
        }
        profile(&project);
        assert_eq!(names(&project, "resources WHERE cause = 'unreadable'"), FILES);
        assert_eq!(names(&project, "findings WHERE state <> 'fixed'"), FILES);

        for name in ["in/a.json", "in/b.txt", "in/sub"] {
            set_mode(&project, name, 0o755);
        }
        profile(&project);
        assert_eq!(names(&project, "findings WHERE state = 'open' AND times_opened = 1"), FILES);
        assert_eq!(names(&project, "changes"), [json!("in/leaves.json")]);
    }
}

#[test]
fn a_link_that_leads_nowhere_for_now_removes_nothing() {
    let project = project();
    fs::remove_dir_all(project.path("in/sub")).unwrap();
    symlink("/not/mounted", project.path("in/sub")).unwrap();
    profile(&project);
    assert_eq!(names(&project, "resources WHERE cause = 'unreadable'"), FILES[2..]);
    assert_eq!(names(&project, "changes"), [""; 0]);
}
