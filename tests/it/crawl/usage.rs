use jhound_testkit::{Dataset, Portal, Reply, Server};

use super::{DB, crawl, rows};
use crate::temp_project::{Ran, TempProject};

#[test]
fn a_mistake_gives_one_line_and_its_status() {
    let (project, portal, website, closed) = (TempProject::new(), Portal::start(), Server::start(), Server::start());
    website.otherwise(|_| Reply::html("<html>Welcome</html>"));
    closed.go_down();
    project.write("file", "no certificate");
    for (arguments, status, words) in [
        ("crawl ftp://127.0.0.1/".into(), 2, "not a web address"),
        ("crawl ./data.json".into(), 2, "not a web address"),
        (format!("crawl {} --rate 0", website.url("")), 3, "found no CKAN API"),
        (format!("crawl {} --retries 0", closed.url("")), 3, "cannot reach"),
        (crawl(&portal, "--db nowhere/x.db"), 3, "cannot be opened"),
        (crawl(&portal, "--keep file/x"), 3, "cannot keep"),
        (crawl(&portal, "--token-file nothing"), 3, "cannot read the token"),
        (crawl(&portal, "--ca-file file"), 3, "no certificate"),
        (crawl(&portal, "--timeout 0"), 2, "--timeout"),
        (format!("crawl {} --rate NaN", portal.root()), 2, "--rate"),
        (crawl(&portal, "--query a --dataset b"), 2, "give one"),
        (crawl(&portal, "--distributed"), 2, "needs PostgreSQL"),
        ("worker --db other.db".into(), 2, "needs PostgreSQL"),
    ] {
        let Ran { out, err, .. } = project.run(&arguments).ends_with(status);
        assert!(out.is_empty() && err.lines().count() == 1 && err.contains(words), "{arguments}: {err}");
    }
}

#[test]
fn a_dry_run_lists_and_touches_nothing() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.add("trees", Reply::json("[1]"));
    portal.publish(Dataset::new("z").link("z", "a\u{1b}[2J\nb"));
    let expected = format!("trees\tJSON\t{}\nz\tJSON\ta\\u{{1b}}[2J\\nb\n", portal.url("/files/trees.json"));
    assert_eq!(project.ok(&crawl(&portal, "--dry-run")), expected);
    assert_eq!(project.run(&crawl(&portal, "--dry-run --format json")).json()[0]["resource_id"], "trees");
    assert!(portal.requests_for("/files/").is_empty() && !project.path(DB).exists());
}

#[test]
fn one_portal_that_fails_does_not_stop_the_others() {
    let (project, website, portal) = (TempProject::new(), Portal::on(Server::start(), "/hidden"), Portal::start());
    portal.add("trees", Reply::json("[1]"));
    let ran = project.run(&format!("crawl {} {} --rate 0", website.url(""), portal.root())).ends_with(3);
    assert!(ran.err.contains("found no CKAN API") && ran.out.contains(&portal.root()));
    assert_eq!(rows(&project, DB, "SELECT status, ok FROM runs"), ["complete,1"]);
}

#[test]
fn a_fault_of_this_machine_stops_the_run_and_blames_no_resource() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.add("large", Reply::json(" ".repeat(1 << 20) + "1"));
    let ran = Ran::of(project.command(&crawl(&portal, "")).env("TMPDIR", project.path("missing"))).ends_with(3);
    assert!(ran.err.contains("TMPDIR"), "{}", ran.err);
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM checks"), ["0"]);
    project.ok(&crawl(&portal, ""));
    assert_eq!(rows(&project, DB, "SELECT run_id, verdict FROM checks"), ["1,ok"]);
}
