//! A resource has one kept file, whatever about it changes.

use jhound_testkit::{Dataset, Portal, Reply};
use serde_json::json;

use super::{DB, crawl, rows};
use crate::desk::Desk;

/// The kept files, as `dataset/name`.
fn kept(desk: &Desk) -> Vec<String> {
    let folder = desk.path("kept");
    let files = walkdir::WalkDir::new(&folder).min_depth(2).sort_by_file_name().into_iter();
    let paths = files.map(|file| file.unwrap().path().strip_prefix(&folder).unwrap().display().to_string());
    paths.map(|path| path.split('-').next().unwrap().to_owned()).collect()
}

fn publish(portal: &Portal, dataset: &str, name: &str, path: &str) {
    let resource = json!({"id": "r", "name": name, "format": "JSON", "url": portal.url(path)});
    portal.publish(Dataset::new("d").with("name", dataset).resource(resource));
}

#[test]
fn a_new_name_or_address_replaces_the_file() {
    let (desk, portal) = (Desk::new(), Portal::start());
    portal.serve("/v1", Reply::json("[1]"));
    portal.serve("/v2", Reply::json("[2]"));
    desk.write("kept/mine/notes.json", "{}");
    desk.write("jhound.toml", format!("[[portal]]\nurl = '{}'", portal.root()));
    for (dataset, name, path, expected) in [
        ("parks", "trees", "/v1", "parks/trees"),
        ("parks", "oaks", "/v1", "parks/oaks"),
        ("woods", "oaks", "/v1", "woods/oaks"),
        ("woods", "elms", "/gone", "woods/oaks"),
        ("woods", "elms", "/v2", "woods/elms"),
    ] {
        publish(&portal, dataset, name, path);
        desk.ok("audit --rate 0 --no-report --keep kept --keep-runs 1");
        assert_eq!(kept(&desk), ["mine/notes.json", expected]);
    }

    publish(&portal, "woods", "firs", "/v2");
    desk.ok(&crawl(&portal, "--keep kept --db new.db"));
    assert_eq!(kept(&desk), ["mine/notes.json", "woods/firs"]);
}

#[test]
fn a_file_stays_while_another_resource_needs_it() {
    let (desk, portal) = (Desk::new(), Portal::start());
    publish(&portal, "parks", "trees", "/v1");
    portal.publish(Dataset::new("e").link("copy", portal.serve("/v1", Reply::json("[1]"))));
    desk.ok(&crawl(&portal, "--keep kept"));
    portal.serve("/v2", Reply::json("[2]"));
    publish(&portal, "parks", "oaks", "/v2");
    desk.ok(&crawl(&portal, "--keep kept --dataset parks"));
    assert_eq!(kept(&desk), ["parks/oaks", "parks/trees"]);
    desk.ok(&crawl(&portal, "--keep kept"));
    assert_eq!(kept(&desk), ["e/copy", "parks/oaks"]);
    assert!(rows(&desk, DB, "SELECT file FROM resources").iter().all(|file| std::fs::exists(file).unwrap()));
}
