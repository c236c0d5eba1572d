//! A resource has one kept file, whatever about it changes.

use jhound_testkit::{Dataset, Portal, Reply};
use serde_json::json;

use super::{DB, crawl, rows};
use crate::temp_project::TempProject;

/// The kept files, as `dataset/name`.
fn kept(project: &TempProject) -> Vec<String> {
    let folder = project.path("kept");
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
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.serve("/v1", Reply::json("[1]"));
    portal.serve("/v2", Reply::json("[2]"));
    project.write("kept/mine/notes.json", "{}");
    project.write("jhound.toml", format!("[[portal]]\nurl = '{}'", portal.root()));
    for (dataset, name, path, expected) in [
        ("parks", "trees", "/v1", "parks/trees"),
        ("parks", "oaks", "/v1", "parks/oaks"),
        ("woods", "oaks", "/v1", "woods/oaks"),
        ("woods", "elms", "/gone", "woods/oaks"),
        ("woods", "elms", "/v2", "woods/elms"),
    ] {
        publish(&portal, dataset, name, path);
        project.ok("audit --rate 0 --no-report --keep kept --keep-runs 1");
        assert_eq!(kept(&project), ["mine/notes.json", expected]);
    }

    publish(&portal, "woods", "firs", "/v2");
    project.ok(&crawl(&portal, "--keep kept --db new.db"));
    assert_eq!(kept(&project), ["mine/notes.json", "woods/firs"]);
}

#[test]
fn a_packed_file_is_named_for_its_packing() {
    let (project, portal) = (TempProject::new(), Portal::start());
    // `[1]`, packed by bzip2.
    let packed = b"BZh91AY\x26SY\x84\x27\xbb\xc3\x00\x00\x00\x8a\x00\x20\x00\x00\x0a\x20\x00\x21\x98\x19\x81aw\x24S\x85\x09\x08B\x7b\xbc0";
    for (body, ending) in [(&packed[..], ".json.bz2"), (b"[1]", ".json")] {
        portal.add("d", Reply::json(body));
        project.ok(&crawl(&portal, "--keep kept"));
        assert!(rows(&project, DB, "SELECT file FROM resources")[0].ends_with(ending));
        assert_eq!(kept(&project), ["d/d"]);
    }
}

#[test]
fn a_file_stays_while_another_resource_needs_it() {
    let (project, portal) = (TempProject::new(), Portal::start());
    publish(&portal, "parks", "trees", "/v1");
    // Resources that share an address share a file, which is named after the oldest.
    project.ok(&crawl(&portal, ""));
    portal.publish(Dataset::new("e").link("copy", portal.serve("/v1", Reply::json("[1]"))));
    project.ok(&crawl(&portal, "--keep kept"));
    portal.serve("/v2", Reply::json("[2]"));
    publish(&portal, "parks", "oaks", "/v2");
    project.ok(&crawl(&portal, "--keep kept --dataset parks"));
    assert_eq!(kept(&project), ["parks/oaks", "parks/trees"]);
    project.ok(&crawl(&portal, "--keep kept"));
    assert_eq!(kept(&project), ["e/copy", "parks/oaks"]);
    assert!(rows(&project, DB, "SELECT file FROM resources").iter().all(|file| std::fs::exists(file).unwrap()));
}
