//! Following a publisher, and checking single resources again.

use jhound_testkit::{Dataset, Portal, Reply};
use serde_json::json;

use super::{DB, crawl, databases, rows};
use crate::temp_project::TempProject;

fn portal() -> Portal {
    let portal = Portal::start();
    portal.publish(Dataset::new("ponds").publisher("City Parks").link("ponds", portal.url("/ponds")));
    portal.publish(
        Dataset::new("signs")
            .publisher("Roads")
            .link("signs", portal.url("/signs"))
            .link("lanes", portal.url("/lanes")),
    );
    portal
}

#[test]
fn a_publisher_is_followed_by_its_id_and_one_that_is_gone_changes_no_finding() {
    for db in databases() {
        let (project, portal) = (TempProject::new(), portal());
        let crawl = crawl(&portal, &format!("--db {db} --publisher city-parks"));
        let findings = || rows(&project, &db, "SELECT resource_id, state FROM findings");
        project.ok(&crawl);
        let renamed = json!({"id": "org-city-parks", "name": "green", "title": "Green Spaces"});
        portal.publish(Dataset::new("ponds").with("organization", renamed).link("ponds", portal.url("/ponds")));
        project.ok(&crawl);
        assert_eq!(findings(), ["ponds,open"]);

        portal.dissolve("org-city-parks");
        assert!(project.run(&crawl).ends_with(3).err.contains(r#""city-parks" cannot be found"#));
        assert_eq!(findings(), ["ponds,open"]);
        assert_eq!(rows(&project, &db, "SELECT status FROM runs"), ["complete"; 2]);
    }
}

#[test]
fn a_publisher_that_is_there_with_no_dataset_has_withdrawn_them() {
    let (project, portal) = (TempProject::new(), portal());
    project.ok(&crawl(&portal, "--publisher city-parks"));
    portal.withdraw("ponds");
    project.ok(&crawl(&portal, "--publisher city-parks"));
    assert_eq!(rows(&project, DB, "SELECT resolution FROM findings WHERE resource_id = 'ponds'"), ["withdrawn"]);
}

#[test]
fn a_waiver_takes_a_publishers_short_name() {
    for db in databases() {
        let (project, portal) = (TempProject::new(), portal());
        let waiver = "[[waiver]]\npublisher = 'city-parks'\nreason = 'known'\nuntil = 2999-01-01";
        project.write("jhound.toml", format!("db = '{db}'\n[[portal]]\nurl = '{}'\n{waiver}", portal.root()));
        project.ok("audit --rate 0 --no-report");
        assert_eq!(rows(&project, &db, "SELECT resource_id FROM findings WHERE waiver = 'known'"), ["ponds"]);
    }
}

#[test]
fn a_waiver_for_all_portals_need_match_in_only_one() {
    let (project, portal, other) = (TempProject::new(), portal(), Portal::start());
    let waiver = |dataset| format!("[[waiver]]\ndataset = '{dataset}'\nreason = 'known'\nuntil = 2999-01-01\n");
    let portals = format!("[[portal]]\nurl = '{}'\n[[portal]]\nurl = '{}'\n", portal.root(), other.root());
    project.write("jhound.toml", portals + &waiver("ponds") + &waiver("pnods"));
    let err = project.run("audit --rate 0 --no-report").ends_with(0).err;
    assert!(err.lines().count() == 1 && err.contains("pnods"), "{err}");
}

#[test]
fn one_resource_is_checked_by_id_address_or_page() {
    let (project, portal) = (TempProject::new(), portal());
    project.ok(&crawl(&portal, "--resource lanes"));
    portal.forget_requests();
    for typed in ["lanes".into(), portal.url("/lanes"), portal.url("/dataset/signs/resource/lanes?key=s3cret")] {
        project.ok(&crawl(&portal, &format!("--resource {typed}")));
    }
    assert_eq!(rows(&project, DB, "SELECT resource_id FROM checks"), ["lanes"; 4]);
    // Its dataset is known by now, so the catalogue is not listed again.
    assert_eq!(portal.requests_for("/api/3/action/package_show").len(), 3);
    assert!(!project.all_text_of(DB).contains("s3cret"));

    assert!(project.run(&crawl(&portal, "--resource lnaes")).ends_with(3).err.contains("lnaes"));
    assert_eq!(rows(&project, DB, "SELECT count(*) FROM runs"), ["4"]);
}

#[test]
fn a_recheck_finds_its_portal_and_uses_up_no_news_of_the_audit() {
    for db in databases() {
        let (project, portal, other) = (TempProject::new(), Portal::start(), Portal::start());
        portal.add("trees", Reply::json("[1]"));
        other.add("lakes", Reply::json("[1]"));
        let portals = format!("[[portal]]\nurl = '{}'\n[[portal]]\nurl = '{}'", portal.root(), other.root());
        project.write("jhound.toml", format!("db = '{db}'\nrate = 0\nno_report = true\nfail_on = 'new'\n{portals}"));
        project.ok("audit");
        portal.add("trees", Reply::status(404));
        project.run("audit --resource trees").ends_with(1);
        assert_eq!(rows(&project, &db, "SELECT count(*) FROM runs"), ["3"]);
        project.ok("audit --resource trees");
        project.run("audit").ends_with(1);
        project.ok("audit");
    }
}
