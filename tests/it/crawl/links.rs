//! What the catalogue says of datasets, and links of every format.

use jhound_testkit::{Dataset, Portal, Quirks, Reply};
use serde_json::json;

use super::{DB, crawl, databases, rows};
use crate::temp_project::TempProject;

fn link(portal: &Portal, id: &str, format: &str, reply: Reply) -> serde_json::Value {
    json!({"id": id, "name": id, "format": format, "url": portal.serve(&format!("/files/{id}"), reply)})
}

#[test]
fn datasets_and_links_are_what_the_catalogue_says_now() {
    for db in databases() {
        let (project, portal) = (TempProject::new(), Portal::start());
        let mut table = link(&portal, "table", "csv", Reply::status(404));
        table["created"] = "2024-01-02T03:04:05.678".into();
        table["last_modified"] = "None".into();
        let extras =
            json!([{"key": "Update Frequency", "value": "weekly"}, {"key": "harvest_source_title", "value": "Canton"}]);
        let trees =
            (Dataset::new("trees").with("license_id", "cc-by").with("license_title", "CC BY").with("extras", extras))
                .with("metadata_created", "2020-05-06T07:08:09.1")
                .with("metadata_modified", "2021-01-01T01:00:00+01:00")
                .with("tags", json!([{"name": "oak"}, {"name": "elm"}]))
                .resource(table)
                .resource(link(&portal, "data", "JSON", Reply::json("[1]")));
        portal.publish(trees.clone());
        portal.publish(Dataset::new("bare").with("license_id", "notspecified").with("license_title", "Not specified"));
        let crawl = |flags: &str| project.ok(&crawl(&portal, &format!("--db {db} {flags}")));
        let rows = |sql| rows(&project, &db, sql);
        crawl("");

        let sql =
            "SELECT dataset, licence, frequency, created, modified, tags, harvested_from, resource_count, json_count
                   FROM datasets ORDER BY 1";
        let described = r#"trees,CC BY,P1W,2020-05-06T07:08:09Z,2021-01-01T00:00:00Z,"[""oak"",""elm""]",Canton,2,1"#;
        assert_eq!(rows(sql), ["bare,,,,,[],,0,0", described]);
        let links = "SELECT resource_id, declared_format, created, modified, verdict FROM links ORDER BY 1";
        assert_eq!(rows(links), ["data,JSON,,,ok", "table,csv,2024-01-02T03:04:05Z,,"]);
        assert!(portal.requests_for("/files/table").is_empty());
        assert!(project.ok(&format!("sql formats --format csv --db {db}")).contains(",CSV,1,50"));
        assert!(project.ok(&format!("sql licences --format csv --db {db}")).contains(",CC BY,1,50"));

        portal.withdraw("bare");
        portal.publish(trees.with("license_title", "ODbL"));
        crawl("--dataset trees");
        assert_eq!(rows("SELECT dataset, licence FROM datasets ORDER BY 1"), ["bare,", "trees,ODbL"]);
        crawl("");
        assert_eq!(rows("SELECT dataset FROM datasets"), ["trees"]);
        assert_eq!(rows(links).len(), 2);
    }
}

#[test]
fn a_private_dataset_is_marked_and_stays_through_a_run_without_the_token() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.set_quirks(Quirks { token: Some("t0ken".into()), ..Quirks::default() });
    portal.add("open", Reply::json("[1]"));
    portal.publish(Dataset::new("pay").private().resource(link(&portal, "pay", "CSV", Reply::json("a,b"))));
    project.write("token", "t0ken").ok(&crawl(&portal, "--token-file token"));
    project.ok(&crawl(&portal, ""));
    for view in ["datasets", "links"] {
        assert_eq!(rows(&project, DB, &format!("SELECT dataset FROM {view} WHERE private")), ["pay"]);
    }
}

#[test]
fn links_of_other_formats_are_checked_by_their_start_and_have_findings() {
    for db in databases() {
        let (project, portal) = (TempProject::new(), Portal::start());
        let page = || Reply::html("<!DOCTYPE html><html><title>Sign in</title></html>");
        let links = [
            link(&portal, "blank", "PDF", Reply::json("")),
            link(&portal, "dead", "CSV", Reply::status(404)),
            // All of it would be too large, and would break off.
            link(&portal, "large", "CSV", Reply::json("a,b\n".repeat(100_000)).cut()),
            link(&portal, "login", "XLSX", page()),
            link(&portal, "site", "HTML", page()),
        ];
        let publish = |links: &[serde_json::Value]| portal.publish(Dataset::new("d").with("resources", links));
        let run =
            |flags: &str| project.run(&crawl(&portal, &format!("--db {db} --max-size 10kB --fail-on new {flags}")));
        let rows = |sql| rows(&project, &db, sql);
        publish(&links);
        portal.add("json", Reply::json("[1]"));
        run("").ends_with(0);
        assert!(run("--all-links").ends_with(1).out.contains("not_found"));
        let causes = "SELECT resource_id, coalesce(cause, verdict) FROM links ORDER BY 1";
        assert_eq!(rows(causes), ["blank,empty", "dead,not_found", "json,ok", "large,ok", "login,html", "site,ok"]);
        assert_eq!(rows("SELECT resource_id FROM resources"), ["json"]);
        assert_eq!(rows("SELECT count(*) FROM changes"), ["0"]);

        // A run without the flag leaves them as they are, but for one that has left the catalogue.
        let findings = "SELECT resource_id, resolution FROM findings ORDER BY 1";
        publish(&links[1..]);
        portal.serve("/files/dead", Reply::json("a,b"));
        run("").ends_with(0);
        assert_eq!(rows(findings), ["blank,withdrawn", "dead,", "login,"]);
        run("--all-links").ends_with(0);
        assert_eq!(rows(findings), ["blank,withdrawn", "dead,mended", "login,"]);
    }
}

#[test]
fn a_file_that_is_given_its_true_label_has_withdrawn_its_fault() {
    let (project, portal) = (TempProject::new(), Portal::start());
    for format in ["JSON", "CSV"] {
        portal.publish(Dataset::new("d").resource(link(&portal, "r", format, Reply::json("a,b\n1,2\n3,4\n"))));
        project.ok(&crawl(&portal, "--all-links"));
    }
    assert_eq!(rows(&project, DB, "SELECT rule, resolution FROM findings"), ["csv,withdrawn"]);
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM resources"), ["0"]);
}
