//! Portals that run something other than CKAN, and lists of addresses.

use jhound_testkit::{Portal, Postgres, Reply, Server};
use serde_json::json;

use super::{DB, crawl, databases, rows, stores};
use crate::temp_project::TempProject;

/// Serves a `data.json` of so many datasets, whose links are dead.
fn serve_feed(server: &Server, count: usize) {
    let entry = |n| {
        let file = json!({"downloadURL": server.url(&format!("/{n}")), "format": "JSON"});
        json!({"identifier": format!("d{n}"), "accrualPeriodicity": "R/P1W", "distribution": [file]})
    };
    server.serve("/data.json", Reply::json(json!({"dataset": Vec::from_iter((0..count).map(entry))}).to_string()));
}

#[test]
fn a_known_portal_keeps_its_platform_unless_another_is_named() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.add("trees", Reply::json("[1]"));
    serve_feed(&portal, 2);
    project.ok(&crawl(&portal, ""));
    assert_eq!(portal.requests().len(), 3);
    for action in ["package_search", "package_list"] {
        portal.serve(&format!("/api/3/action/{action}"), Reply::status(502));
    }
    project.run(&crawl(&portal, "")).ends_with(3);
    project.run(&format!("crawl {} --rate 0 --retries 0", portal.url("/data.json"))).ends_with(3);
    project.ok(&crawl(&portal, "--platform dcat"));
    project.ok(&crawl(&portal, ""));
    let runs =
        rows(&project, DB, "SELECT platform, status FROM runs WHERE status <> 'failed' OR run_id = 2 ORDER BY run_id");
    assert_eq!(runs, ["ckan,complete", "ckan,failed", "dcat,complete", "dcat,complete"]);
    project.run(&crawl(&portal, "--platform ckna")).ends_with(2);
}

#[test]
fn a_feed_that_shrinks_removes_nothing_until_that_is_accepted() {
    for db in databases() {
        let (project, server) = (TempProject::new(), Server::start());
        let crawl = format!("crawl {} --rate 0 --db {db} --quiet --fail-on new", server.url(""));
        let rows = |sql| rows(&project, &db, sql);
        serve_feed(&server, 20);
        project.run(&crawl).ends_with(1);
        assert_eq!(rows("SELECT frequency, count(*) FROM datasets GROUP BY 1"), ["P1W,20"]);
        serve_feed(&server, 12);
        assert!(project.run(&crawl).ends_with(1).out.contains("catalogue_shrank"));
        project.ok(&crawl);
        assert_eq!(rows("SELECT count(*) FROM resources"), ["20"]);

        let finding = &rows("SELECT finding_id FROM findings WHERE rule = 'catalogue_shrank'")[0];
        project.ok(&format!("accept {finding} --db {db}"));
        project.ok(&crawl);
        assert_eq!(rows("SELECT count(*) FROM resources"), ["12"]);
        // What was accepted was that loss, and not the next.
        serve_feed(&server, 6);
        project.run(&crawl).ends_with(1);
        assert_eq!(rows("SELECT count(*) FROM resources"), ["12"]);
    }
}

#[test]
fn a_daily_quota_that_is_spent_leaves_the_run_incomplete() {
    let (project, server) = (TempProject::new(), Server::start());
    let api = "/api/explore/v2.1/catalog";
    server.serve(&format!("{api}/datasets"), Reply::json(r#"{"total_count": 9, "results": []}"#));
    let entries: Vec<_> = (0..9).map(|n| json!({"dataset_id": n, "has_records": true})).collect();
    server.serve(&format!("{api}/exports/json"), Reply::json(json!(entries).to_string()));
    let spent = Reply::status(429).header("X-RateLimit-Remaining", "0").header("X-RateLimit-Reset", "9999999999");
    server.otherwise(
        move |request| if request.path().ends_with("exports/json") { spent.clone() } else { Reply::status(404) },
    );
    project.ok(&format!("crawl {} --rate 0 --per-host 1", server.url("")));
    assert_eq!(server.requests_for(&format!("{api}/datasets/")).len(), 1);
    assert_eq!(rows(&project, DB, "SELECT status FROM runs WHERE note LIKE '%quota%'"), ["incomplete"]);
}

#[test]
fn a_list_of_addresses_is_audited_as_a_portal_and_keeps_its_secrets() {
    let mut modes = vec![(DB.to_owned(), "")];
    modes.extend(Postgres::shared().map(|server| (server.database(), "--distributed")));
    for (db, mode) in modes {
        let (project, one, other) = (TempProject::new(), Server::start(), Server::start());
        other.serve("/robots.txt", Reply::json("User-agent: *\nDisallow: /"));
        let keyed = other.serve_with("/keyed", |request| match request.parameter("api_key").as_deref() {
            Some("s3cret-key") => Reply::json(json!([{"self": request.target}]).to_string()),
            _ => Reply::status(403),
        });
        let plain = one.serve("/plain.json", Reply::json(r#"[{"a": 1}]"#));
        project.write("etc/feeds.txt", format!("# upstream\n{plain}\n{keyed}?api_key=s3cret-key\n"));
        project.write("etc/jhound.toml", "[[portal]]\nurl = 'feeds.txt'");
        let audit = format!("audit --config etc/jhound.toml --db {db} --rate 0 --fail-on breaking -v {mode}");
        let first = project.run(&audit).ends_with(0);
        assert_eq!(rows(&project, &db, "SELECT verdict FROM resources"), ["ok", "ok"]);

        one.serve("/plain.json", Reply::json(r#"[{"b": 1}]"#));
        project.run(&format!("crawl etc/feeds.txt --platform list --db {db} --rate 0 --fail-on breaking")).ends_with(1);
        assert_eq!(rows(&project, &db, "SELECT count(DISTINCT portal), min(platform) FROM runs"), ["1,list"]);
        assert!(![first.out, first.err].concat().contains("s3cret"));
        assert!(db != DB || (stores(&project, "/keyed?api_key=***") && !stores(&project, "s3cret")));
    }
}
