//! The paper's tables over many portals.

use jhound_testkit::{Dataset, Portal, Postgres, Reply, Server};
use serde_json::{Value, json};

use crate::temp_project::TempProject;

const TABLES: [&str; 6] = ["types", "tree-and-bulk", "required-share", "string-abuse", "geojson-share", "error-causes"];

fn portal_of(links: &[&String]) -> Portal {
    let portal = Portal::start();
    for (number, link) in links.iter().enumerate() {
        portal.publish(Dataset::new(&format!("d{number}")).link(&format!("r{number}"), link));
    }
    portal
}

fn crawl(project: &TempProject, db: &str, portal: &Portal) -> i32 {
    project.run(&format!("crawl {} --db {db} --rate 0 --retries 0 --allow-private", portal.root())).status
}

fn ask(project: &TempProject, db: &str, question: &str) -> Vec<Value> {
    project.run(&format!("sql {question} --db {db} --format json")).ends_with(0).json()
}

#[test]
fn pooled_tables_are_those_of_one_portal_that_lists_each_address_once() {
    let host = Server::start();
    let table = host.serve("/table.json", Reply::json(r#"[{"n": "1", "ok": "true"}, {"n": ""}]"#));
    let point = host.serve("/point.json", Reply::json(r#"{"type": "Point", "coordinates": [1, 2]}"#));
    let copy = host.serve("/copy.json", Reply::json(r#"{"type": "Point", "coordinates": [1, 2]}"#));
    let gone = host.serve("/gone.json", Reply::status(404));
    let project = TempProject::new();
    assert_eq!(crawl(&project, "one.db", &portal_of(&[&table, &point, &copy, &gone])), 0);

    for db in ["many.db".to_owned()].into_iter().chain(Postgres::shared().map(Postgres::database)) {
        let portals = [&[&table, &table, &point, &gone][..], &[&table, &copy, &gone], &[], &[]].map(portal_of);
        portals.iter().for_each(|portal| assert_eq!(crawl(&project, &db, portal), 0));
        portals[3].go_down();
        assert_eq!(crawl(&project, &db, &portals[3]), 3);

        for name in TABLES {
            let mut expected = ask(&project, "one.db", name);
            expected.iter_mut().for_each(|row| _ = row.as_object_mut().unwrap().remove("portal"));
            assert!(!expected.is_empty());
            assert_eq!(ask(&project, &db, &format!("{name} --pooled")), expected, "{name}");
        }
        let whole = json!({
            "portals": 4, "failed_portals": 1, "links": 4, "downloaded": 3, "usable": 3, "usable_percent": 75.0,
            "distinct_documents": 2,
        });
        assert_eq!(ask(&project, &db, "repositories --pooled"), [whole]);

        let each = ask(&project, &db, "repositories");
        let row_of = |portal: &Portal| {
            let row = each.iter().find(|row| row["portal"] == portal.root()).unwrap();
            json!([row["links"], row["usable"], row["status"]])
        };
        let expected = json!([[4, 3, "complete"], [3, 2, "complete"], [0, 0, "complete"], [0, 0, "failed"]]);
        assert_eq!(Value::from_iter(portals.iter().map(row_of)), expected);
    }
}

#[test]
fn nothing_is_pooled_without_a_fault_and_only_the_tables_can_be() {
    for db in ["jhound.db".to_owned()].into_iter().chain(Postgres::shared().map(Postgres::database)) {
        let project = TempProject::new();
        assert_eq!(crawl(&project, &db, &portal_of(&[])), 0);
        TABLES.iter().for_each(|name| _ = ask(&project, &db, &format!("{name} --pooled")));
        assert_eq!(ask(&project, &db, "repositories --pooled")[0]["links"], 0);
    }
    for question in ["unusable", "SELECT(1)"] {
        assert!(TempProject::new().run(&format!("sql {question} --pooled")).ends_with(2).err.contains("geojson-share"));
    }
}
