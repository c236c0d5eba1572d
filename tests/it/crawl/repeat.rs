//! Crawling again, choosing a part, and keeping files.

use std::fs;

use jhound_testkit::{Dataset, Portal, Quirks, Reply};
use serde_json::json;

use super::{DB, crawl, databases, rows};
use crate::temp_project::TempProject;

fn statuses(project: &TempProject, run: u32) -> Vec<String> {
    rows(project, DB, &format!("SELECT resource_id, http_status, verdict FROM checks WHERE run_id = {run} ORDER BY 1"))
}

#[test]
fn an_address_is_fetched_once_and_equal_content_stored_once() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let large = format!("[{}0]", "12345,".repeat(60_000));
    (0..6).for_each(|n| portal.add(&format!("copy{n}"), Reply::json(&large)));
    portal.publish(Dataset::new("again").link("again", portal.url("/files/copy0.json")));
    project.ok(&crawl(&portal, ""));
    assert_eq!(portal.requests_for("/files/").len(), 6);
    assert_eq!(
        rows(
            &project,
            DB,
            "SELECT count(*), row_count FROM checks JOIN documents USING (document_id) GROUP BY document_id"
        ),
        ["7,60001"]
    );
}

#[test]
fn only_what_changed_is_sent_again() {
    let (project, portal) = (TempProject::new(), Portal::start());
    const DATE: &str = "Mon, 01 Jan 2024 00:00:00 GMT";
    portal.add("bad", Reply::json("[1,]"));
    portal.add("changes", Reply::json("[1]"));
    portal.add("dated", Reply::status(404));
    portal.serve_with("/files/dated.json", |request| match request.header("If-Modified-Since") {
        Some(DATE) => Reply::status(304),
        _ => Reply::json("[2]").untagged().header("Last-Modified", DATE),
    });
    portal.add("plain", Reply::json("[3]").untagged());
    project.ok(&crawl(&portal, ""));
    portal.add("changes", Reply::json("[1, 1]"));
    project.ok(&crawl(&portal, ""));
    assert_eq!(statuses(&project, 2), ["bad,304,broken", "changes,200,ok", "dated,304,ok", "plain,200,ok"]);
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM documents"), ["4"]);

    project.ok(&crawl(&portal, "--no-maps"));
    assert_eq!(statuses(&project, 3), ["bad,200,broken", "changes,200,ok", "dated,200,ok", "plain,200,ok"]);
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM documents"), ["7"]);
}

#[test]
fn a_narrowed_or_incomplete_run_removes_nothing() {
    let (project, portal) = (TempProject::new(), Portal::start());
    ["a", "b", "c"].into_iter().for_each(|name| portal.add(name, Reply::json("[1]")));
    portal.publish(Dataset::new("p").publisher("City Parks").link("p", portal.url("/files/a.json")));
    for flags in ["", "--limit 1", "--query b", "--dataset c", "--publisher city-parks"] {
        project.ok(&crawl(&portal, flags));
    }
    assert_eq!(
        rows(&project, DB, "SELECT resource_id FROM checks WHERE run_id > 1 ORDER BY run_id"),
        ["a", "b", "c", "p"]
    );

    portal.withdraw("a");
    portal.set_quirks(Quirks { phantoms: 1, ..Quirks::default() });
    assert!(project.run(&crawl(&portal, "")).ends_with(0).err.contains("incomplete"));
    assert_eq!(rows(&project, DB, "SELECT status FROM runs WHERE run_id = 6"), ["incomplete"]);
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM resources"), ["4"]);

    portal.set_quirks(Quirks::default());
    project.ok(&crawl(&portal, ""));
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM resources"), ["3"]);
}

#[test]
fn kept_files_have_safe_names_and_are_fetched_when_missing_or_altered() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let lines = portal.serve("/x.ndjson", Reply::json("1\n2\n"));
    let odd = json!({"id": "odd", "name": "../../Bäume 2024", "format": "JSON", "url": lines});
    portal.publish(Dataset::new("d").with("name", "../up").resource(odd));
    portal.add("large", Reply::json(format!("[{}0]", "12345,".repeat(60_000))));
    portal.add("page", Reply::html("<html></html>"));
    project.ok(&crawl(&portal, ""));
    project.ok(&crawl(&portal, "--keep kept"));
    assert_eq!(statuses(&project, 2), ["large,200,ok", "odd,200,ok", "page,304,broken"]);

    let files =
        |run| rows(&project, DB, &format!("SELECT file FROM checks WHERE run_id = {run} AND file NOTNULL ORDER BY 1"));
    let [large, odd] = &files(2)[..] else { panic!() };
    assert!(large.contains("/kept/large/large-") && large.ends_with(".json"), "{large}");
    assert!(odd.contains("/kept/up/bäume-2024-") && odd.ends_with(".jsonl"), "{odd}");
    assert_eq!((fs::read(large).unwrap().len(), fs::read_to_string(odd).unwrap()), (360_003, "1\n2\n".into()));

    project.ok(&crawl(&portal, "--keep kept"));
    assert_eq!(statuses(&project, 3), ["large,304,ok", "odd,304,ok", "page,304,broken"]);
    assert_eq!(files(3), files(2));

    fs::remove_file(large).unwrap();
    fs::write(odd, "altered").unwrap();
    project.ok(&crawl(&portal, "--keep kept"));
    assert_eq!((fs::read(large).unwrap().len(), fs::read_to_string(odd).unwrap()), (360_003, "1\n2\n".into()));
}

#[test]
fn the_last_version_with_rows_settles_how_a_quiet_day_is_read() {
    for db in databases() {
        let (project, portal) = (TempProject::new(), Portal::start());
        for (zone, permits) in [(1, r#"{"a":1,"b":2}"#), (2, ""), (3, "")] {
            portal.add("feed", Reply::json(format!(r#"{{"zones":[{{"z":{zone}}}],"permits":[{permits}]}}"#)));
            project.ok(&crawl(&portal, &format!("--db {db}")));
        }
        let sql = "SELECT rows_path, row_count FROM checks JOIN documents USING (document_id) ORDER BY run_id";
        assert_eq!(rows(&project, &db, sql), ["permits[],1", "permits[],0", "permits[],0"]);
    }
}

#[test]
fn the_newest_date_and_the_bounds_are_stored_only_with_values() {
    let sql = "SELECT min(earliest), max(latest), max(west), max(south), max(east), max(north)
               FROM documents JOIN fields USING (document_id)";
    let with_values = "2020-12-31T00:00:00Z,2021-03-04T04:00:00Z,177.5,-18.5,-178.5,-16.5";
    for (flags, expected) in [("", with_values), ("--no-values", ",,,,,")] {
        for db in databases() {
            let (project, portal) = (TempProject::new(), Portal::start());
            let first = json!({"on": "31.12.2020", "lon": 177.5, "lat": -18.5});
            let second = json!({"on": "2021-03-04T05:00+01:00", "lon": -178.5, "lat": -16.5});
            portal.add("feed", Reply::json(json!([first, second]).to_string()));
            project.ok(&crawl(&portal, &format!("--db {db} {flags}")));
            assert_eq!(rows(&project, &db, sql), [expected]);
        }
    }
}
