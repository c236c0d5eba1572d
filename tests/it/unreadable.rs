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

use crate::desk::{Desk, Ran};

const NOBODY: u32 = 65534;
const FILES: [&str; 4] = ["in/a.json", "in/b.txt", "in/sub/c.json", "in/sub/deep/d.json"];

fn set_mode(desk: &Desk, name: &str, mode: u32) {
    fs::set_permissions(desk.path(name), Permissions::from_mode(mode)).unwrap();
}

/// A folder of files that each have one finding, stored once.
fn desk() -> Desk {
    let desk = Desk::new();
    for name in FILES.iter().chain(&["in/leaves.json"]) {
        desk.write(name, "[1, 2");
    }
    desk.write("in/stays.json", "[1]");
    set_mode(&desk, "", 0o777);
    // Another user may not be able to reach the binary where it was built.
    let binary = env!("CARGO_BIN_EXE_jhound");
    fs::hard_link(binary, desk.path("jhound")).or_else(|_| fs::copy(binary, desk.path("jhound")).map(drop)).unwrap();
    profile(&desk);
    desk
}

/// Nothing is closed to root, who therefore runs it as another user.
fn run(desk: &Desk, arguments: &[&str]) -> Ran {
    let mut command = Command::new(desk.path("jhound"));
    if desk.path("").metadata().unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    Ran::of(command.args(arguments).current_dir(desk.path("")).env_clear())
}

fn profile(desk: &Desk) {
    run(desk, &["profile", "in", "--db", "jhound.db"]).ends_with(1);
}

fn names(desk: &Desk, rows: &str) -> Vec<Value> {
    let sql = format!("SELECT name FROM {rows} ORDER BY name");
    let rows = run(desk, &["sql", "--format", "json", &sql]).ends_with(0).json();
    rows.iter().map(|row| row["name"].clone()).collect()
}

#[test]
fn only_what_has_left_the_folder_is_removed() {
    // A folder that may be listed and not entered shows its files, and lets none be opened.
    for folder_mode in [0o000, 0o444] {
        let desk = desk();
        fs::remove_file(desk.path("in/leaves.json")).unwrap();
        for (name, mode) in [("in/a.json", 0o000), ("in/b.txt", 0o000), ("in/sub", folder_mode)] {
            set_mode(&desk, name, mode);
        }
        profile(&desk);
        assert_eq!(names(&desk, "resources WHERE cause = 'unreadable'"), FILES);
        assert_eq!(names(&desk, "findings WHERE state <> 'fixed'"), FILES);

        for name in ["in/a.json", "in/b.txt", "in/sub"] {
            set_mode(&desk, name, 0o755);
        }
        profile(&desk);
        assert_eq!(names(&desk, "findings WHERE state = 'open' AND times_opened = 1"), FILES);
        assert_eq!(names(&desk, "changes"), [json!("in/leaves.json")]);
    }
}

#[test]
fn a_link_that_leads_nowhere_for_now_removes_nothing() {
    let desk = desk();
    fs::remove_dir_all(desk.path("in/sub")).unwrap();
    symlink("/not/mounted", desk.path("in/sub")).unwrap();
    profile(&desk);
    assert_eq!(names(&desk, "resources WHERE cause = 'unreadable'"), FILES[2..]);
    assert_eq!(names(&desk, "changes"), [""; 0]);
}
