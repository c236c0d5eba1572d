use std::{
    fs,
    path::Path,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
};

use jhound_support::Staging;
use tempfile::TempDir;

fn write(path: impl AsRef<Path>, text: &str) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Each file as `path=content`.
fn contents(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    let show = |path: &Path| {
        let name = path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
        format!("{name}={}", fs::read_to_string(path).unwrap())
    };
    files.map(|path| show(&path)).collect()
}

fn begin(folder: &TempDir) -> Staging {
    Staging::begin(folder.path(), ".work").unwrap().unwrap()
}

#[test]
fn a_folder_changes_only_on_commit() {
    let folder = TempDir::new().unwrap();
    for name in ["a", "gone", "shared/theirs", "whole/stale"] {
        write(folder.path().join(name), "old");
    }
    let before = contents(folder.path());
    let stage = || {
        let staging = begin(&folder);
        ["a", "shared/ours", "whole/fresh"].iter().for_each(|name| write(staging.file(name), "new"));
        write(staging.scratch("notes"), "");
        staging
    };
    drop(stage());
    assert_eq!(contents(folder.path()), before);

    // No path leads through a file, so this one cannot be moved.
    assert!(stage().commit(&["gone".into(), "a/b".into()]).is_err());
    assert_eq!(contents(folder.path()), before);

    stage().commit(&["gone".into(), "whole".into(), "absent".into()]).unwrap();
    assert_eq!(contents(folder.path()), ["a=new", "shared/ours=new", "shared/theirs=old", "whole/fresh=new"]);
    assert!(!folder.path().join(".work").exists());
}

#[test]
fn a_commit_that_was_killed_is_finished_and_stays_in_its_folder() {
    let outer = TempDir::new().unwrap();
    let folder = outer.path().join("in");
    for (name, text) in
        [("../out", "old"), ("gone", "old"), (".work/files/a", "new"), (".work/complete", "gone\n../out")]
    {
        fs::create_dir_all(&folder).unwrap();
        write(folder.join(name), text);
    }
    drop(Staging::begin(&folder, ".work").unwrap());
    assert_eq!(contents(outer.path()), ["in/a=new", "out=old"]);
}

#[test]
fn two_never_change_one_folder_at_once() {
    let folder = TempDir::new().unwrap();
    let is_held = AtomicBool::new(false);
    let contend = || {
        for _ in 0..500 {
            let Some(staging) = Staging::begin(folder.path(), ".work").unwrap() else { continue };
            assert!(!is_held.swap(true, SeqCst));
            fs::write(staging.file("a"), "").unwrap();
            is_held.store(false, SeqCst);
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(contend))));
    let _held = begin(&folder);
    assert!(Staging::begin(folder.path(), ".work").unwrap().is_none());
}
