//! A change is never hidden by a 304.

use jhound_testkit::{Dataset, Portal, Reply};

use super::{DB, crawl, rows};
use crate::temp_project::TempProject;

const OLDER: &str = "Sun, 01 Jan 2023 00:00:00 GMT";
const NEWER: &str = "Mon, 01 Jan 2024 00:00:00 GMT";

/// The status and the number of rows of each resource now.
fn now(project: &TempProject) -> Vec<String> {
    let sql = "SELECT http_status, row_count FROM resources JOIN documents USING (document_id) ORDER BY resource_id";
    rows(project, DB, sql)
}

/// A file on a server that answers 304 to any date, with these headers.
fn dated(body: &'static str, date: &'static str, not_modified: Reply) -> impl Fn(&jhound_testkit::Request) -> Reply {
    move |request| match request.header("If-Modified-Since") {
        Some(_) => not_modified.clone(),
        None => Reply::json(body).untagged().header("Last-Modified", date),
    }
}

#[test]
fn validators_go_only_to_the_address_that_gave_them() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let first = dated("[1]", NEWER, Reply::status(304));
    let second = dated("[1, 2]", OLDER, Reply::status(304));
    portal.serve_with("/get", move |request| match request.parameter("file").as_deref() {
        Some("first") => first(request),
        _ => second(request),
    });
    portal.publish(Dataset::new("d").link("latest", portal.url("/latest")));
    for (query, expected) in [
        ("file=first&X-Amz-Signature=1", "200,1"),
        ("file=first&X-Amz-Signature=2", "304,1"),
        ("file=second", "200,2"),
        ("file=second", "304,2"),
    ] {
        portal.serve("/latest", Reply::redirect(format!("/get?{query}")));
        project.ok(&crawl(&portal, "--keep kept"));
        assert_eq!(now(&project), [expected], "{query}");
    }
    assert_eq!(std::fs::read_to_string(&rows(&project, DB, "SELECT file FROM resources")[0]).unwrap(), "[1, 2]");
    assert!(portal.requests_for("/latest").iter().all(|request| request.header("If-Modified-Since").is_none()));
}

#[test]
fn a_304_is_believed_only_where_it_can_be_true() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let cases = [
        ("epoch", "Thu, 01 Jan 1970 00:00:01 GMT", Reply::status(304)),
        ("future", "Fri, 01 Jan 2100 00:00:00 GMT", Reply::status(304)),
        ("other-date", NEWER, Reply::status(304).header("Last-Modified", OLDER)),
        ("other-tag", NEWER, Reply::status(304).header("ETag", "\"2\"")),
    ];
    for (name, date, _) in &cases {
        let tag = if *name == "other-tag" { "ETag" } else { "X-None" };
        portal.add(name, Reply::json("[1]").untagged().header("Last-Modified", date).header(tag, "\"1\""));
    }
    project.ok(&crawl(&portal, ""));
    for (name, date, not_modified) in cases {
        portal.serve_with(&format!("/files/{name}.json"), dated("[1, 2]", date, not_modified));
    }
    project.ok(&crawl(&portal, "--per-host 1"));
    assert_eq!(now(&project), ["200,2"; 4]);
}

#[test]
fn a_part_of_a_file_is_not_the_file() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let partial = || Reply::json("[1]\n").with_status(206);
    portal.add("part", partial().header("Content-Range", "bytes 0-3/400"));
    portal.add("unsaid", partial());
    portal.add("whole", partial().header("Content-Range", "bytes 0-3/4"));
    project.ok(&crawl(&portal, ""));
    let causes = rows(&project, DB, "SELECT resource_id, cause FROM checks ORDER BY 1");
    assert_eq!(causes, ["part,truncated", "unsaid,truncated", "whole,"]);
}
