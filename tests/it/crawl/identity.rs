//! What a catalogue says of a resource, and which resource it is.

use jhound_testkit::{Dataset, Portal, Quirks, Reply};

use super::{DB, crawl, rows};
use crate::temp_project::TempProject;

#[test]
fn resources_that_share_an_id_never_change_places() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let file = |key: &str| portal.serve(&format!("/{key}"), Reply::json(format!(r#"[{{"{key}": 1}}]"#)));
    let copies = Dataset::new("c").link("r", file("c1")).link("r", file("c2")).link("r", file("c3"));
    portal.publish(Dataset::new("b").link("r", file("b")));
    portal.publish(copies.clone());
    project.ok(&crawl(&portal, ""));
    project.ok(&crawl(&portal, "--dataset c"));

    // A copy that is listed before the holder, and a new name for a dataset.
    portal.publish(Dataset::new("a").link("other", file("other")).link("r", file("b")));
    portal.publish(copies.with("name", "renamed"));
    project.ok(&crawl(&portal, ""));
    portal.withdraw("b");
    project.ok(&crawl(&portal, ""));

    let changes = rows(&project, DB, "SELECT run_id, resource_id, change FROM changes ORDER BY 1, 2");
    assert_eq!(changes, ["3,other,resource_added", "3,r@id-a,resource_added", "4,r,resource_removed"]);
    let ids = rows(&project, DB, "SELECT resource_id FROM resources WHERE dataset = 'renamed' ORDER BY url");
    assert_eq!(ids, ["r@id-c", "r@id-c#2", "r@id-c#3"]);
}

#[test]
fn dkan_is_read_as_it_is_meant() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.set_quirks(Quirks { dkan: true, private_means_published: true, ..Quirks::default() });
    let url = portal.serve("/remote", Reply::json("[1]")) + "?a=1&b=2";
    let escaped = url.replace('&', "&amp;");
    let dataset = Dataset::new("d")
        .private()
        .contact("webmaster@example.org")
        .with("author_email", "parks@example.org")
        .link("as-text", format!(r#"<div class="field"><div class="field-item even">{escaped}</div></div>"#))
        .link("as-link", format!(r#"<span class="file"><img src="/i.png"> <a href="{escaped}">remote</a></span>"#));
    portal.publish(dataset);
    project.write("token", "unused");
    for flags in ["", "--token-file token"] {
        project.ok(&crawl(&portal, flags));
        let found = rows(&project, DB, "SELECT verdict, contact, url FROM resources WHERE NOT private");
        assert_eq!(found, vec![format!("ok,parks@example.org,{url}"); 2]);
    }
}

#[test]
fn what_is_listed_without_a_token_is_public() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.set_quirks(Quirks { private_means_published: true, ..Quirks::default() });
    portal.publish(Dataset::new("d").private().link("r", portal.serve("/r", Reply::json("[1]"))));
    project.ok(&crawl(&portal, ""));
    assert_eq!(rows(&project, DB, "SELECT resource_id FROM resources WHERE NOT private"), ["r"]);
}
