//! No document, and no lack of room, keeps a crawl from its end.

use std::{
    io::{self, Write},
    process::Command,
};

use flate2::{Compression, write::GzEncoder};
use jhound_testkit::{Portal, Reply};

use super::{DB, Running, crawl, rows, until};
use crate::temp_project::{Ran, TempProject};

fn gzip(pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    pieces.into_iter().for_each(|piece| encoder.write_all(piece.as_ref()).unwrap());
    encoder.finish().unwrap()
}

#[test]
fn an_export_that_was_pending_last_time_is_asked_once() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.add("export", Reply::status(202));
    project.ok(&crawl(&portal, ""));
    portal.forget_requests();
    project.ok(&format!("crawl {} --rate 0", portal.root()));
    assert_eq!(portal.requests_for("/files/").len(), 1);
    assert_eq!(rows(&project, DB, "SELECT cause FROM resources"), ["pending"]);
}

#[test]
fn a_document_that_kills_three_crawls_is_crashed() {
    let (project, portal) = (TempProject::new(), Portal::start());
    // Four gigabytes of lines, which no machine profiles before it is killed.
    portal.add("poison", Reply::json(gzip(["[1]\n".repeat(1 << 18)]).repeat(4000)));
    project.ok(&crawl(&Portal::start(), ""));
    let deaths = || {
        let database = rusqlite::Connection::open(project.path(DB)).unwrap();
        database.query_row("SELECT coalesce(max(deaths), 0) FROM suspect_rows", [], |row| row.get::<_, u32>(0)).unwrap()
    };
    let start = |expected| {
        // Each is a new run, as in a weekly audit.
        let running = Running::start(project.command(&crawl(&portal, "--restart")));
        until(|| deaths() == expected);
        running
    };
    #[cfg(unix)]
    {
        assert_eq!(start(1).signal("TERM"), Some(3));
        assert_eq!(deaths(), 0);
    }
    (1..=3).for_each(|death| drop(start(death)));
    portal.add("bystander", Reply::json(gzip(["[1]"])));
    project.ok(&crawl(&portal, "--restart"));
    assert_eq!(
        rows(&project, DB, "SELECT resource_id, cause FROM resources ORDER BY 1"),
        ["bystander,", "poison,crashed"]
    );
}

#[test]
fn downloads_wait_for_room_and_one_that_cannot_fit_alone_is_too_large() {
    const MB: usize = 1 << 20;
    let (project, portal) = (TempProject::new(), Portal::start());
    let with_small_tmpdir = |program: &str| {
        let script = format!("mount -t tmpfs -o size=5m tmpfs tmp && TMPDIR=$PWD/tmp exec {program}");
        let mut command = Command::new("unshare");
        command.args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_jhound")]).current_dir(project.path(""));
        command
    };
    std::fs::create_dir(project.path("tmp")).unwrap();
    if !with_small_tmpdir("true").output().is_ok_and(|ended| ended.status.success()) {
        return writeln!(io::stderr(), "skipped: a user may not mount a small folder here").unwrap();
    }
    (0..8).for_each(|n| portal.add(&format!("fits{n}"), Reply::json(format!("{}[{n}]", " ".repeat(2 * MB)))));
    portal.add("large", Reply::json(" ".repeat(6 * MB) + "1"));
    portal.add("packed", Reply::json(gzip([" ".repeat(MB)]).repeat(100)));
    Ran::of(&mut with_small_tmpdir(&format!("\"$0\" {}", crawl(&portal, "--per-host 8")))).ends_with(0);
    let failed = rows(&project, DB, "SELECT resource_id, cause FROM checks WHERE verdict <> 'ok' ORDER BY 1");
    assert_eq!(failed, ["large,too_large", "packed,too_large"]);
    assert_eq!(rows(&project, DB, "SELECT status, ok FROM runs"), ["complete,8"]);
}
