//! The report, as a person uses it.

mod lists;
mod truth;

use jhound_testkit::{Dataset, Portal, Reply, Server};
use serde_json::json;

use crate::{browser::Browser, temp_project::TempProject};

/// The report of a portal in which every text is markup that would fetch something from `trap`. Also gives that text.
fn report_of_markup(trap: &Server) -> (TempProject, String) {
    let (project, portal, bait) = (TempProject::new(), Portal::start(), trap.url("/bait"));
    let markup =
        format!(r#""'></a></pre></title></script><img src={bait} onerror=console.error(1)><script src={bait}>"#);
    let rows = |n: usize| json!(vec![json!({&markup: &markup, "fee": "1.5", "sizes": [1, 2]}); n]).to_string();
    let dataset = |name: &str, url: &str| {
        let resource =
            json!({"id": name, "name": format!("{name} {markup}"), "url": url, "format": format!("JSON {markup}")});
        Dataset::new(name).with("title", &*markup).publisher(&markup).contact(&markup).resource(resource)
    };
    portal.publish(dataset("small", &portal.serve("/small.json", Reply::json(rows(2)))));
    portal.publish(dataset("large", &portal.serve("/large.json", Reply::json(rows(9)))));
    portal.publish(dataset("script", "javascript:console.error(1)"));
    let wide: serde_json::Map<_, _> = (0..600).map(|at| (format!("zone_{at}"), json!("12.5"))).collect();
    portal.add("wide", Reply::json(json!([wide, wide]).to_string()));
    project.ok(&format!("crawl {} --rate 0 --retries 0 --no-maps", portal.root()));
    project.ok("report");
    (project, markup)
}

fn follow_a_bar_to_its_resource(browser: &Browser, project: &TempProject, markup: &str) {
    browser.open(&project.path("report/index.html"));
    assert_eq!(browser.texts("h1"), ["Of 4 JSON links, 3 are usable and 1 is broken."]);
    browser.click("//nav/a[.='Structure']");
    browser.click("//section[h2='Types, by value']//a[span='number']");
    browser.wait_for("//h1[.='number: 22']");
    assert!(browser.texts("pre")[0].contains("sum(d.number_count)"));
    assert_eq!(browser.texts("tbody td:last-child"), ["18", "4"]);
    browser.click("//tbody//a");
    browser.click("//summary[contains(., 'onerror')]");
    assert_eq!(browser.texts("h1"), [format!("large {markup}")]);
    assert!(browser.texts("details[open] dd").contains(&"9 string".into()), "{:?}", browser.texts("details[open] dd"));
}

#[test]
fn markup_stays_text_from_the_overview_to_a_resource() {
    let Some(browser) = Browser::start(true) else { return };
    let trap = Server::start();
    let (project, markup) = report_of_markup(&trap);
    follow_a_bar_to_its_resource(&browser, &project, &markup);

    // The rows that a search finds on another page come by way of a script.
    browser.click("//nav/a[.='Fields']");
    browser.wait_for("//output[.='1 to 100 of 603']");
    browser.type_into("//input", "ZONE_99");
    browser.wait_for("//output[.='1 found, out of 603']");
    assert_eq!(browser.texts("tbody td:first-child"), ["zone_99"]);

    browser.click("//nav/a[.='Findings']");
    browser.click("//select[@aria-label='publisher']/option[contains(., 'onerror')]");
    browser.click("//select[@aria-label='rule']/option[@value='numbers_as_text']");
    browser.wait_for("//output[starts-with(., '2 found')]");

    browser.click("//nav/a[.='Resources']");
    browser.click("//th/button[.='rows']");
    browser.wait_for("//th[@aria-sort]");
    assert_eq!(browser.texts("tbody td:nth-child(5)"), ["9", "2", "2", ""]);

    let folders = ["families", "figures", "lists", "portals", "publishers", "resources"];
    let files = folders.into_iter().flat_map(|folder| project.path("report").join(folder).read_dir().unwrap());
    let pages = files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "html");
    for page in pages.filter(|page| !page.to_str().unwrap().contains("/figures/") || page.ends_with("listed.html")) {
        browser.open(&page);
        assert_eq!(
            browser.texts("img, body script:not([src='../lists.js']), [onerror], [href^='javascript' i]"),
            [""; 0],
            "{page:?}"
        );
    }
    assert_eq!(browser.console(), [json!(null); 0]);
    let requests = browser.requests();
    assert!(requests.iter().any(|url| url.ends_with("fields.js")), "{requests:?}");
    assert!(requests.iter().all(|url| url.starts_with("file:")) && trap.requests().is_empty(), "{requests:?}");
}

#[test]
fn the_report_reads_without_javascript() {
    let Some(browser) = Browser::start(false) else { return };
    let (project, markup) = report_of_markup(&Server::start());
    follow_a_bar_to_its_resource(&browser, &project, &markup);
    browser.click("//nav/a[.='Findings']");
    browser.click("//a[contains(., '(numbers_as_text)')]");
    browser.wait_for("//output[.='3 in all']");
    browser.click("//nav/a[.='Fields']");
    browser.click("//nav[@aria-label='Pages']/a[.='7']");
    browser.wait_for("//output[.='601 to 603 of 603']");
    browser.click("//td//summary");
    browser.click("//td//details/a");
    assert_eq!(browser.texts("h1, input"), ["wide"]);
}
