//! Tests that need something which may not be at hand. Each says so when it is skipped.

use std::{env, io::Write, path::PathBuf, thread};

/// A file or folder of outside test data, under `data/` in the folder that `JHOUND_SHARED` names.
///
/// Where that variable is not set, this says that the test is skipped and gives none.
///
/// # Panics
/// If it is set, and the data is not there.
#[track_caller]
pub fn shared_data(name: &str) -> Option<PathBuf> {
    let Some(shared) = env::var_os("JHOUND_SHARED").filter(|folder| !folder.is_empty()) else {
        say_skipped("JHOUND_SHARED is not set");
        return None;
    };
    let path = PathBuf::from(shared).join("data").join(name);
    let has_content = path.is_file() || path.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    assert!(has_content, "JHOUND_SHARED is set, but {} is missing or empty", path.display());
    Some(path)
}

/// Says that a test is skipped, since a program is not installed.
///
/// # Panics
/// If `JHOUND_REQUIRE_SERVICES=1`.
#[track_caller]
pub fn skip_without(program: &str) {
    let is_required = env::var_os("JHOUND_REQUIRE_SERVICES").is_some_and(|value| value == "1");
    assert!(!is_required, "JHOUND_REQUIRE_SERVICES is set, but {program} is not installed");
    say_skipped(&format!("{program} is not installed"));
}

fn say_skipped(why: &str) {
    // Not `eprintln!`, whose output the test harness hides. The harness names each thread after its test.
    let _ = writeln!(std::io::stderr(), "skipped in {}: {why}", thread::current().name().unwrap_or("a test"));
}
