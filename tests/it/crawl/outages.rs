//! A portal that is down, or that has lost its datasets, is a finding and removes nothing.

use jhound_testkit::{Dataset, Portal, Quirks, Reply, Server};

use super::{DB, crawl, databases, rows};
use crate::temp_project::TempProject;

const PORTAL_FINDINGS: &str = "SELECT rule, state FROM findings WHERE category = 'portal' ORDER BY 1";

/// Twenty datasets, each with a dead link.
fn portal() -> Portal {
    let portal = Portal::start();
    (0..20).for_each(|n| portal.add(&format!("d{n:02}"), Reply::status(404)));
    portal
}

#[test]
fn a_search_that_has_lost_datasets_removes_none() {
    for db in databases() {
        let (project, portal) = (TempProject::new(), portal());
        let crawl = crawl(&portal, &format!("--db {db} --quiet --fail-on new"));
        project.run(&crawl).ends_with(1);
        for (quirks, checked) in [
            (Quirks { indexed: Some(0), ..Quirks::default() }, 20),
            (Quirks { indexed: Some(15), ..Quirks::default() }, 20),
            (Quirks { indexed: Some(0), names_down: true, ..Quirks::default() }, 0),
        ] {
            portal.set_quirks(quirks);
            assert!(project.run(&crawl).ends_with(1).out.contains("search had 20 datasets"));
            let last_run = rows(&project, &db, "SELECT status, listed FROM runs ORDER BY run_id DESC LIMIT 1");
            assert_eq!(last_run, [format!("incomplete,{checked}")]);

            portal.set_quirks(Quirks::default());
            project.ok(&crawl);
            assert_eq!(rows(&project, &db, PORTAL_FINDINGS), ["catalogue_shrank,fixed"]);
        }
        assert_eq!(rows(&project, &db, "SELECT count(*) FROM changes"), ["0"]);
        assert_eq!(rows(&project, &db, "SELECT count(*) FROM finding_events WHERE event = 'fixed'"), ["3"]);
    }
}

#[test]
fn a_loss_that_the_list_of_names_confirms_is_real_and_an_alarm() {
    for db in databases() {
        let (project, portal) = (TempProject::new(), portal());
        let crawl = crawl(&portal, &format!("--db {db} --quiet --fail-on new"));
        project.run(&crawl).ends_with(1);
        (0..4).for_each(|n| portal.withdraw(&format!("d{n:02}")));
        project.ok(&crawl);
        assert!(portal.requests_for("/api/3/action/package_list").is_empty());

        (4..10).for_each(|n| portal.withdraw(&format!("d{n:02}")));
        assert!(project.run(&crawl).ends_with(1).out.contains("had 16 datasets, and now has 10"));
        assert_eq!(rows(&project, &db, "SELECT count(*) FROM findings WHERE resolution = 'withdrawn'"), ["10"]);
    }
}

#[test]
fn private_datasets_outlive_an_empty_search() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let quirks = Quirks { token: Some("t0ken".into()), ..Quirks::default() };
    portal.set_quirks(quirks.clone());
    portal.publish(Dataset::new("salaries").private().link("salaries", portal.serve("/s", Reply::json("[1]"))));
    project.write("token", "t0ken").ok(&crawl(&portal, "--token-file token"));
    portal.set_quirks(Quirks { indexed: Some(0), ..quirks });
    project.ok(&crawl(&portal, "--token-file token"));
    assert_eq!(rows(&project, DB, "SELECT run_id, resource_id FROM resources"), ["2,salaries"]);
}

#[test]
fn a_known_portal_that_is_down_has_a_failed_run_and_a_mistyped_one_leaves_nothing() {
    for db in databases() {
        let (project, portal) = (TempProject::new(), Portal::on(Server::start(), "/data"));
        portal.serve("/", Reply::html(r#"<meta name="site-root" content="/data">"#));
        portal.add("trees", Reply::json("[1]"));
        let crawl = format!("crawl {} --rate 0 --retries 0 --db {db} --quiet", portal.url(""));
        portal.go_down();
        assert_eq!(project.run(&crawl).ends_with(3).out, "");
        portal.come_up();
        project.ok(&crawl);

        portal.go_down();
        assert!(project.run(&crawl).ends_with(3).out.contains("portal_down"));
        portal.come_up();
        // The API is found, and then fails on the first page.
        let empty = Reply::json(r#"{"success": true, "result": {"count": 1, "results": []}}"#);
        portal.serve_in_turn("/data/api/3/action/package_search", [empty, Reply::status(500)]);
        portal.set_quirks(Quirks { names_down: true, ..Quirks::default() });
        project.run(&format!("crawl {} --rate 0 --retries 0 --db {db}", portal.root())).ends_with(3);

        let runs = rows(&project, &db, "SELECT status, cause FROM runs ORDER BY run_id");
        assert_eq!(runs, ["complete,", "failed,connect", "failed,server_error"]);
        assert_eq!(rows(&project, &db, "SELECT DISTINCT portal FROM runs"), [portal.root()]);
        assert_eq!(rows(&project, &db, "SELECT count(*) FROM resources"), ["1"]);
    }
}

#[test]
fn a_portal_in_a_file_is_down_from_the_start_and_is_mended_under_its_real_name() {
    let (project, portal) = (TempProject::new(), Portal::start());
    project.write("jhound.toml", format!("rate = 0\nretries = 0\n[[portal]]\nurl = '{}'", portal.url("/dataset/")));
    portal.go_down();
    project.run("audit").ends_with(3);
    assert_eq!(rows(&project, DB, PORTAL_FINDINGS), ["portal_down,new"]);
    portal.come_up();
    project.ok("audit");
    assert_eq!(rows(&project, DB, "SELECT portal, resolution FROM findings"), [format!("{},mended", portal.root())]);
}
