//! What the report says is so, and every count opens as many rows.

use jhound_testkit::{Dataset, Portal, Reply, Server};
use serde_json::json;

use crate::{browser::Browser, temp_project::TempProject};

const SLOPPY: &str = r#"[{"fee": "1.5", "ward": 1, "name": "a"}, {"fee": "2.5", "ward": 2, "name": "b"}]"#;

fn publish(portal: &Portal, name: &str, publisher: &str, reply: Reply) {
    let url = portal.serve(&format!("/{name}.json"), reply);
    portal.publish(Dataset::new(name).publisher(publisher).link(name, url));
}

/// Two audits of two portals, of which the second goes down, and then a trial of the first.
fn report() -> TempProject {
    let project = TempProject::new();
    let portal = Portal::start();
    let down = Portal::start();
    let host = Server::start();
    let waiver = "[[portal.waiver]]\ndataset = 'waived'\nreason = 'It moves in May.'\nuntil = 2999-01-01";
    let portals = format!("[[portal]]\nurl = '{}'\n{waiver}\n[[portal]]\nurl = '{}'", portal.root(), down.root());
    project.write("jhound.toml", format!("rate = 0\nretries = 0\nallow_private = true\n{portals}"));
    for name in ["mends", "leaves", "worsens"] {
        publish(&portal, name, "Roads", Reply::status(404));
    }
    publish(&portal, "waived", "Archive", Reply::status(404));
    publish(&portal, "busy", "Water", Reply::status(500));
    publish(&down, "old", "Roads", Reply::status(404));
    publish(&portal, "retyped", "Parks", Reply::json(SLOPPY.replace(": 1,", r#": "x","#).replace(": 2,", r#": "y","#)));
    for number in 0..40 {
        let url = host.serve(&format!("/{number}.json"), Reply::json(SLOPPY));
        portal.publish(Dataset::new(&format!("h{number}")).publisher("Transport").link(&format!("h{number}"), url));
    }
    for name in ["a", "b"] {
        publish(&portal, name, "Parks", Reply::json(SLOPPY));
    }
    project.ok("audit");
    let database = rusqlite::Connection::open(project.path("jhound.db")).unwrap();
    database.execute_batch("UPDATE finding_rows SET opened_at = '2020-02-02T00:00:00Z'").unwrap();

    publish(&portal, "mends", "Roads", Reply::json(SLOPPY));
    publish(&portal, "worsens", "Roads", Reply::html("<html><title>Sign in</title></html>"));
    portal.withdraw("leaves");
    host.go_down();
    down.go_down();
    project.run("audit").ends_with(3);
    project.ok(&format!("crawl {} --rate 0 --limit 2", portal.root()));
    project.ok("report");
    project
}

/// The text of the cells of a list's rows, once its script has drawn them.
fn rows(browser: &Browser) -> Vec<String> {
    browser.wait_for("//input | //section[.='There are none.']");
    browser.texts("tbody tr")
}

#[test]
fn the_report_is_true() {
    let Some(browser) = Browser::start(true) else { return };
    let project = report();
    the_overview_tells_of_the_last_regular_run(&browser, &project);
    every_count_opens_as_many_rows(&browser, &project);
    a_publisher_hears_of_every_link_that_is_of_no_use(&browser, &project);
    a_family_says_which_member_has_another_type(&browser, &project);
    paper_is_light_and_has_the_addresses(&browser, &project);
}

fn the_overview_tells_of_the_last_regular_run(browser: &Browser, project: &TempProject) {
    browser.open(&project.path("report/index.html"));
    let lead = &browser.texts(".lead")[0];
    assert!(lead.contains("down, so what is shown") && lead.contains("checked a part only"), "{lead}");
    assert!(browser.texts("[role=alert]")[0].contains("The portal is down (portal_down)"));
    assert!(browser.texts(".ends :last-child").iter().all(|end| !end.contains("of 2 usable")));
    assert!(browser.texts(".bars a").iter().any(|bar| bar.contains("numbers_as_text") && bar.ends_with("100%")));

    for (tile, expected) in [("Fixed", &["mends"][..]), ("Ended", &["leaves", "worsens"])] {
        browser.open(&project.path("report/index.html"));
        browser.click(&format!("//div[@class='tiles']/a[text()='{tile}']"));
        let rows = rows(browser);
        assert!(rows.len() == expected.len() && expected.iter().all(|it| rows.concat().contains(it)), "{rows:?}");
        assert!(!rows.concat().contains("2020-02-02"), "{rows:?}");
    }
    browser.open(&project.path("report/lists/state-new.html"));
    let new = rows(browser).concat();
    assert!(new.contains("portal_down") && new.contains("worsens") && !new.contains("old"), "{new}");
}

fn every_count_opens_as_many_rows(browser: &Browser, project: &TempProject) {
    let counted = "return [...document.querySelectorAll('.tiles a, .bars a, aside a')].map((link) =>
        [link.pathname + link.hash, (link.querySelector('b, .n') ?? link).textContent.match(/\\d+$/)[0]])";
    let portal = project.path("report/portals").read_dir().unwrap().next().unwrap().unwrap().path();
    for page in [project.path("report/index.html"), project.path("report/lists/findings.html"), portal] {
        browser.open(&page);
        let links: Vec<(String, usize)> = serde_json::from_value::<Vec<(String, String)>>(browser.run(counted))
            .unwrap()
            .into_iter()
            .map(|(address, count)| (address, count.parse().unwrap()))
            .collect();
        assert!(links.len() > 5);
        for (address, count) in links {
            browser.open(address.as_ref());
            browser.wait_for(&format!(
                "//output[starts-with(., '{count} ')] | //section[{count} = 0][.='There are none.']"
            ));
        }
    }
    browser.open(&project.path("report/lists/findings.html"));
    let chip = browser.texts("aside a").remove(0);
    browser.click("//select[@name='severity']/option[.='error']");
    browser.wait_for(&format!("//output[starts-with(., '{} found')]", chip.strip_prefix("error ").unwrap()));
}

fn a_publisher_hears_of_every_link_that_is_of_no_use(browser: &Browser, project: &TempProject) {
    for (publisher, words) in [
        ("Water", ["busy", "HTTP 500"]),
        ("Archive", ["waived.json", "It moves in May."]),
        ("Parks", ["Numbers are written as strings", "\"fee\""]),
    ] {
        browser.open(&project.path("report/lists/publishers.html"));
        assert!(rows(browser)[0].starts_with("Transport"));
        browser.click(&format!("//td/a[.='{publisher}']"));
        browser.wait_for("//a[.='Markdown']");
        let page = browser.texts("main").concat();
        assert!(words.iter().all(|word| page.contains(word)) && !page.contains("nothing to do"), "{page}");
    }
}

fn a_family_says_which_member_has_another_type(browser: &Browser, project: &TempProject) {
    browser.open(&project.path("report/lists/families.html"));
    rows(browser);
    browser.click("//tbody//a");
    browser.wait_for("//pre");
    let first = rows(browser).remove(0);
    assert!(first.starts_with("retyped") && first.contains("ward as string, not number"), "{first}");
}

fn paper_is_light_and_has_the_addresses(browser: &Browser, project: &TempProject) {
    let dark = json!([{"name": "prefers-color-scheme", "value": "dark"}]);
    browser.open(&project.path("report/index.html"));
    for (media, paper) in [("screen", "rgb(20, 23, 27)"), ("print", "rgb(255, 255, 255)")] {
        browser.emulate("setEmulatedMedia", json!({"media": media, "features": dark}));
        assert_eq!(browser.run("return getComputedStyle(document.body).backgroundColor"), paper);
    }
    browser.click("//td/a[.='Parks']");
    browser.wait_for("//h1[.='To do: Parks']");
    let page = browser.texts("main").concat();
    assert!(page.contains("/a.json") && page.contains("\"1.5\"") && page.contains("line 1"), "{page}");
}

#[test]
fn a_resource_shows_its_drift_its_dimensions_its_place_and_its_dates() {
    let Some(browser) = Browser::start(true) else { return };
    let project = TempProject::new();
    let portal = Portal::start();
    let category = |codes: &[&str]| json!({"category": {"index": codes}});
    let cube = json!({
        "version": "2.0", "class": "dataset", "id": ["ward", "year"], "size": [2, 3], "value": [1, 2, 3, 4, 5, 6],
        "dimension": {"ward": category(&["north", "south"]), "year": category(&["2023", "2024", "2025"])},
    });
    portal.add("cube", Reply::json(cube.to_string()));
    let point = |x: f64, y: f64| json!({"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": [x, y]}});
    let islands = json!({"type": "FeatureCollection", "features": [point(178.4, -18.1), point(-179.9, -16.8)]});
    portal.add("islands", Reply::json(islands.to_string()));
    portal.add("diary", Reply::json(r#"[{"day": "30.11.2024"}, {"day": "02.01.2025"}, {"day": "17.03.2019"}]"#));
    for week in 0..5 {
        let level = |id| (week < 4 || id < 8).then_some(id + week);
        let rows = Vec::from_iter((0..100).map(|id| json!({"id": id, "level": level(id)})));
        portal.add("feed", Reply::json(json!(rows).to_string()));
        project.ok(&format!("crawl {} --rate 0", portal.root()));
    }
    project.ok("report");

    browser.open(&project.path("report/index.html"));
    browser.click("//section[h2/text()='Stale or drifting']//a[.='feed']");
    browser.wait_for("//section[h2='Over time']");
    assert!(browser.texts(".ends span").last().unwrap().ends_with(": 46%"), "{:?}", browser.texts(".ends span"));
    for (name, words) in [
        ("cube", "ward (2) and year (3)"),
        ("islands", "About 180 km from west to east"),
        ("diary", "2019-03-17 to 2025-01-02"),
    ] {
        browser.open(&project.path("report/lists/resources.html"));
        rows(&browser);
        browser.click(&format!("//td/a[.='{name}']"));
        browser.wait_for("//h2[.='Actual']");
        let page = browser.texts("main").concat();
        assert!(page.contains(words), "{page}");
    }
}
