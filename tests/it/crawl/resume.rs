use std::{fs, time::Duration};

use jhound_testkit::{Portal, Quirks, Reply};

use super::{DB, Running, assorted, contents, crawl, rows, until};
use crate::temp_project::TempProject;

#[test]
fn killed_twenty_times_a_crawl_ends_with_the_same_rows() {
    let (project, portal) = (TempProject::new(), Portal::start());
    (0..400).for_each(|n| portal.add(&format!("r{n:03}"), assorted(n)));
    portal.add("r150-large", Reply::json(format!("[{}0]", "12345,".repeat(60_000))));
    portal.set_quirks(Quirks { rows_max: Some(50), ..Quirks::default() });
    project.ok(&crawl(&portal, "--db calm.db"));

    // The last file never comes, so that no attempt can finish the run before it is killed.
    portal.add("r399", Reply::silence());
    portal.set_latency(Duration::from_millis(25));
    fs::create_dir(project.path("tmp")).unwrap();
    let mut random = fastrand::Rng::with_seed(20);
    for attempt in 0..20 {
        portal.forget_requests();
        let mut command = project.command(&crawl(&portal, "--timeout 3600"));
        command.env("TMPDIR", project.path("tmp"));
        let _killed = Running::start(command);
        // The first attempts die while they create the database.
        if attempt >= 3 {
            portal.wait_for("/", 1);
        }
        std::thread::sleep(Duration::from_millis(random.u64(0..if attempt < 3 { 60 } else { 400 })));
    }
    portal.add("r399", assorted(399));
    project.ok(&crawl(&portal, "--timeout 3600"));
    assert_eq!(contents(&project, DB), contents(&project, "calm.db"));
    assert_eq!(fs::read_dir(project.path("tmp")).unwrap().count(), 0);
}

/// A crawl that has stored `quick`, and waits for `stuck`.
fn stuck(project: &TempProject, portal: &Portal) -> Running {
    portal.add("quick", Reply::json("[1]"));
    portal.add("stuck", Reply::silence());
    let running = Running::start(project.command(&crawl(portal, "--timeout 3600")));
    portal.wait_for("/files/", 2);
    until(|| rows(project, DB, "SELECT count(*) FROM checks") == ["1"]);
    portal.add("stuck", Reply::json("[2]"));
    portal.forget_requests();
    running
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_done_and_the_same_command_does_the_rest() {
    let (project, portal) = (TempProject::new(), Portal::start());
    assert_eq!(stuck(&project, &portal).signal("INT"), Some(3));
    assert!(project.run(&crawl(&portal, "--timeout 3600")).ends_with(0).err.contains("finishing run 1"));
    assert_eq!(
        portal.requests_for("/files/").iter().map(|request| request.path()).collect::<Vec<_>>(),
        ["/files/stuck.json"]
    );
    assert_eq!(rows(&project, DB, "SELECT run_id, status, ok FROM runs"), ["1,complete,2"]);
}

#[test]
fn a_second_crawl_is_refused_and_restart_begins_anew() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let first = stuck(&project, &portal);
    let second = project.run(&format!("crawl {}/dataset/quick --restart", portal.root())).ends_with(3);
    assert!(second.err.contains("another jhound is crawling"), "{}", second.err);
    drop(first);
    project.ok(&crawl(&portal, "--timeout 3600 --restart"));
    assert_eq!(
        rows(&project, DB, "SELECT run_id, status, ok FROM runs ORDER BY 1"),
        ["1,incomplete,1", "2,complete,2"]
    );
}
