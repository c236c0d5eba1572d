//! Lists work over all their rows and keep their state in the address, and portals stand side by side.

use jhound_testkit::{Dataset, Portal, Reply};
use serde_json::json;

use crate::{browser::Browser, temp_project::TempProject};

/// Two portals that each have a publisher `Parks`, and one address in common. Gives the short name of the second too.
fn report() -> (TempProject, String) {
    let project = TempProject::new();
    let portals = [Portal::start(), Portal::start()];
    let publish = |portal: &Portal, name: &str, publisher, reply| {
        let url = portal.serve(&format!("/{name}.json"), reply);
        portal.publish(Dataset::new(name).publisher(publisher).link(name, url));
    };
    for number in 1..=523 {
        let rows = json!(vec![json!({"Latitude": 1, "fee": "1.5"}); number]);
        publish(&portals[0], &format!("n{number}"), "Parks", Reply::json(rows.to_string()));
    }
    publish(
        &portals[0],
        "lake",
        "Stadt Zürich",
        Reply::json(r#"[{"LATITUDE": "north", "fee": ""}, {"LATITUDE": "x"}]"#),
    );
    for name in ["gone", "=lost"] {
        publish(&portals[1], name, "Parks", Reply::status(404));
    }
    portals[1].publish(Dataset::new("harvested").publisher("Parks").link("harvested", portals[0].url("/n2.json")));
    project.ok(&format!("crawl {} {} --rate 0 --allow-private", portals[0].root(), portals[1].root()));
    project.ok("report");
    (project, portals[1].address().to_string())
}

fn shows(browser: &Browser, status: &str) {
    browser.wait_for(&format!("//output[.='{status}']"));
}

fn choose(browser: &Browser, menu: &str, key: &str) {
    browser.click(&format!("//select[@name='{menu}']/option[@value='{key}']"));
}

#[test]
fn lists_and_portals() {
    let Some(browser) = Browser::start(true) else { return };
    let (project, second) = report();
    sorting_and_pages_cover_the_whole_list_and_outlive_a_reload(&browser, &project);
    filters_combine_and_the_csv_is_of_what_they_leave(&browser, &project, &second);
    a_field_opens_every_resource_however_it_is_spelled(&browser, &project);
    portals_are_ranked_and_each_figure_opens_by_portal(&browser, &project, &second);
    a_phone_can_sort_and_has_the_rows_first(&browser, &project);
    assert_eq!(browser.console(), [json!(null); 0]);
}

fn sorting_and_pages_cover_the_whole_list_and_outlive_a_reload(browser: &Browser, project: &TempProject) {
    browser.open(&project.path("report/lists/resources.html"));
    browser.click("//th/button[.='rows']");
    browser.wait_for("//tbody/tr[1]/td[1]/a[.='n523']");
    browser.click("//nav[@aria-label='Pages']/a[.='6']");
    shows(browser, "501 to 527 of 527");
    let last_page = browser.texts("tbody tr");
    browser.press("refresh");
    shows(browser, "501 to 527 of 527");
    assert_eq!(browser.texts("tbody tr"), last_page);

    browser.click("//tbody//a");
    browser.wait_for("//h2[.='Declared']");
    browser.press("back");
    shows(browser, "501 to 527 of 527");
    browser.press("back");
    browser.wait_for("//tbody/tr[1]/td[1]/a[.='n523']");

    browser.type_into("//input", "zurich");
    shows(browser, "1 found, out of 527");
    browser.open(&project.path("report/lists/findings.html#sort=-severity"));
    browser.wait_for("//tbody/tr[1]/td[1][.='note']");
    assert_eq!(browser.texts("tbody tr:nth-child(2) td:first-child"), ["warning"]);
}

fn filters_combine_and_the_csv_is_of_what_they_leave(browser: &Browser, project: &TempProject, second: &str) {
    browser.open(&project.path("report/lists/resources.html"));
    choose(browser, "verdict", "ok");
    shows(browser, "1 to 100 of 525, out of 527");
    choose(browser, "portal", second);
    shows(browser, "1 found, out of 527");
    choose(browser, "verdict", "broken");
    shows(browser, "2 found, out of 527");
    assert_eq!(browser.texts("[name=publisher] option").iter().filter(|it| it.starts_with("Parks (")).count(), 2);

    let csv = browser.run(
        "const blob = new Promise((resolve) => (URL.createObjectURL = (blob) => (resolve(blob), '#')));
         addEventListener('click', (event) => event.preventDefault());
         document.querySelector('.tools > a').click();
         return (await blob).text();",
    );
    let whole = project.read("report/lists/resources.csv");
    let broken = whole.lines().take(1).chain(whole.lines().filter(|line| line.contains(",broken,")));
    assert_eq!(Vec::from_iter(csv.as_str().unwrap().lines()), Vec::from_iter(broken));
    assert!(csv.as_str().unwrap().contains("\n'=lost,"), "{csv}");
    for list in ["findings", "publishers", "fields", "families"] {
        browser.open(&project.path(&format!("report/lists/{list}.html")));
        choose(browser, "portal", second);
    }
}

fn a_field_opens_every_resource_however_it_is_spelled(browser: &Browser, project: &TempProject) {
    browser.open(&project.path("report/lists/fields.html"));
    browser.wait_for("//input");
    browser.click("//td[small=' LATITUDE']/a[.='Latitude']");
    shows(browser, "1 to 100 of 525");
    browser.type_into("//input", "string");
    shows(browser, "1 found, out of 525");
    assert!(browser.texts("tbody tr")[0].contains("LATITUDE"));
}

fn portals_are_ranked_and_each_figure_opens_by_portal(browser: &Browser, project: &TempProject, second: &str) {
    browser.open(&project.path("report/lists/portals.html"));
    browser.wait_for("//input");
    browser.click(&format!("//tbody/tr[2][td/a='{second}']/td[@data-label='broken']/a[.='2']"));
    shows(browser, "2 found, out of 527");
    browser.press("back");
    browser.wait_for("//input");
    browser.click(&format!("//td/a[.='{second}']"));
    browser.wait_for("//h1[.='Of 3 JSON links, 1 is usable and 2 are broken.']");
    browser.click("//a[text()='To do'][b='3']");
    browser.wait_for("//output[starts-with(., '3 found')]");

    browser.open(&project.path("report/structure.html"));
    browser.click("//section[h2/text()='Resources']//a[.='By portal']");
    browser.wait_for("//input");
    let pooled = project.run("sql repositories --pooled --format json").json().remove(0);
    assert_eq!(pooled["usable"], 524);
    browser.click("//tr[td='pooled']/td[@data-label='Usable'][small=' 524']/a");
    shows(browser, "1 to 100 of 524, out of 525");
}

fn a_phone_can_sort_and_has_the_rows_first(browser: &Browser, project: &TempProject) {
    let phone = json!({"width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": false});
    browser.emulate("setDeviceMetricsOverride", phone);
    browser.open(&project.path("report/lists/findings.html"));
    choose(browser, "sort", "-severity");
    browser.wait_for("//tbody/tr[1]/td[1][.='note']");
    let top =
        |selector| browser.run(&format!("return document.querySelector('{selector}').getBoundingClientRect().top"));
    assert!(top(".list nav").as_f64() < top("aside").as_f64());
    assert_eq!(browser.run("return document.documentElement.scrollWidth <= innerWidth"), true);

    browser.type_into("//body/a[1][.='Skip to the content']", "\n");
    assert_eq!(browser.run("return [document.activeElement.id, location.hash]"), json!(["main", "#sort=-severity"]));
}
