//! `jhound report`: its figures, its scope, and what it does to its folder.

use std::{collections::BTreeMap, fs, path::Path};

use jhound_testkit::{Dataset, Portal, Postgres, Quirks, Reply};
use regex::Regex;

use crate::temp_project::{Ran, TempProject};

const POINT: &str =
    r#"{"type": "Feature", "properties": {"ok": "true"}, "geometry": {"type": "Point", "coordinates": [1, 2]}}"#;

fn portal() -> Portal {
    let portal = Portal::start();
    let deep = r#"{"a":"#.repeat(12) + "[1, 2, 3]" + &"}".repeat(12);
    let large = format!("[{}{{}}]", r#"{"n": "1.5", "e": "", "b": true, "z": null},"#.repeat(300));
    let nested = format!(r#"{{"place": {POINT}}}"#);
    let documents = [("stations", include_str!("../../examples/stations.json")), ("point", POINT), ("copy", POINT)];
    for (name, json) in documents.into_iter().chain([("deep", &*deep), ("large", &large), ("nested", &nested)]) {
        portal.add(name, Reply::json(json));
    }
    portal.add("page", Reply::html("<html><title>Map</title></html>"));
    portal.add("blank", Reply::json(""));
    let gone = portal.serve("/gone.json", Reply::status(404));
    portal.publish(Dataset::new("gone").publisher("Parks & =Gardens/..").with("title", "=Gone").link("gone", gone));
    portal
}

fn crawl(project: &TempProject, portal: &Portal, flags: &str) {
    project.ok(&format!("crawl {} --rate 0 --retries 0 {flags}", portal.root()));
}

/// Every file under a folder, by its name from there.
fn files(folder: &Path) -> BTreeMap<String, String> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().to_owned();
    entries.map(|it| (name(it.path()), fs::read_to_string(it.path()).unwrap())).collect()
}

fn unescape(html: &str) -> String {
    html.replace("&#39;", "'").replace("&#60;", "<").replace("&#62;", ">").replace("&#34;", "\"").replace("&#38;", "&")
}

/// Reads each figure from the page, follows its link, and runs the SQL that stands there.
fn assert_figures_equal_their_sql(project: &TempProject, db: &str, flags: &str) {
    project.ok(&format!("report --db {db} {flags}"));
    let link = Regex::new(r#"<a href="(figures/[^"\x23]+)".*?</(?:svg|i)><span[^>]*>([\d,]+)<"#).unwrap();
    let tile = Regex::new(r#"<a href="(figures/[^"]+)">\w+<b>([\d,]+)<"#).unwrap();
    let [structure, overview] = ["structure", "index"].map(|page| project.read(&format!("report/{page}.html")));
    let (mut shown, mut queries) = (Vec::new(), Vec::new());
    for found in link.captures_iter(&structure).chain(tile.captures_iter(&overview)) {
        let page = project.read(&format!("report/{}", &found[1]));
        let command =
            shlex::split(&unescape(page.split_once("<pre>").unwrap().1.split_once("</pre>").unwrap().0)).unwrap();
        assert_eq!(command[..2], ["jhound", "sql"]);
        queries.push(format!("({}) AS \"{}\"", command.last().unwrap(), &found[1]));
        shown.push((found[1].to_owned(), found[2].replace(',', "").parse::<u64>().unwrap()));
    }
    // Links that narrow a figure to one portal are followed in the browser.
    let whole_figure = Regex::new(r#"<a href="figures/[^"\x23]+""#).unwrap();
    assert_eq!(shown.len(), whole_figure.find_iter(&structure).count() + 3);
    assert!(shown.iter().filter(|figure| figure.1 > 0).count() > 40, "{shown:?}");
    let mut sql = project.command(&format!("sql --db {db} --format json"));
    let answers = Ran::of(sql.arg(format!("SELECT {}", queries.join(", ")))).ends_with(0).json().remove(0);
    shown.iter().for_each(|(page, figure)| assert_eq!(answers[page], *figure, "{page} with {flags}"));
}

#[test]
fn each_figure_equals_its_sql() {
    let postgres = Postgres::shared().map(Postgres::database);
    for db in ["jhound.db"].into_iter().chain(postgres.as_deref()) {
        let (project, portal) = (TempProject::new(), portal());
        crawl(&project, &portal, &format!("--db {db}"));
        portal.withdraw("copy");
        portal.add("page", Reply::json("[1]"));
        crawl(&project, &portal, &format!("--db {db}"));
        project.write("o'clock/a.json", "[{\"a\": 1}]").ok(&format!("profile o'clock --db {db}"));
        for flags in ["", "--run 1", "--portal 127.0.0.1 --include-private"] {
            assert_figures_equal_their_sql(&project, db, flags);
        }
        project.ok(&format!("report --db {db} --portal o'clock"));
        assert!(project.read("report/index.html").contains("<h1>1 file is usable.</h1>"));
    }
}

#[test]
fn every_link_leads_to_a_file_of_the_report() {
    let (project, portal) = (TempProject::new(), portal());
    crawl(&project, &portal, "");
    project.ok("report");
    let address = Regex::new(r##" (?:href|src)="([^"#]+)"##).unwrap();
    for (name, html) in files(&project.path("report")).iter().filter(|file| file.0.ends_with(".html")) {
        for link in address.captures_iter(html).map(|found| found[1].to_owned()) {
            let is_ours = !link.starts_with(&portal.url("/"));
            assert!(!is_ours || project.path("report").join(name).with_file_name(&link).is_file(), "{link} in {name}");
            let is_own_list = name.starts_with(&format!("publishers/{}", link.split('.').next().unwrap()));
            assert!(!is_ours || !name.starts_with("publishers/") || is_own_list, "{name} needs {link}");
        }
    }
}

#[test]
fn a_publisher_gets_evidence_a_fix_and_a_link() {
    let (project, portal) = (TempProject::new(), portal());
    crawl(&project, &portal, "");
    project.ok("report");
    let files = files(&project.path("report/publishers"));
    let file =
        |extension| files.iter().find(|it| it.0.starts_with("parks-gardens-") && it.0.ends_with(extension)).unwrap().1;
    let fix = jhound_model::Cause::NotFound.advice();
    for text in [file(".html"), file(".md"), file(".csv")] {
        assert!(text.contains("404") && text.contains(&fix[..12]) && text.contains("/dataset/gone"), "{text}");
        assert!(!text.contains("stations"));
    }
    assert!(file(".md").starts_with(r"# To do: Parks \& =Gardens/..") && file(".csv").contains(",'=Gone,"));
}

#[test]
fn the_second_report_says_what_is_new_fixed_and_changed() {
    let (project, portal) = (TempProject::new(), portal());
    crawl(&project, &portal, "");
    portal.add("page", Reply::json("[{}]"));
    portal.add("point", Reply::status(410));
    portal.add("nested", Reply::json("{}"));
    crawl(&project, &portal, "");
    let list = |name: &str| project.read(&format!("report/lists/{name}.csv"));
    project.ok("report");
    let new = list("state-new");
    assert!(new.contains(",not_found,point,") && !new.contains("/gone.json"), "{new}");
    assert!(list("state-fixed").contains(",html,page,"));
    assert!(
        list("changes")
            .lines()
            .any(|line| line.starts_with("breaking,") && line.contains(",nested,") && line.contains(",place,"))
    );
    assert!(project.read("report/index.html").contains("Run by run"));
    assert_eq!(files(&project.path("report/resources")).values().filter(|it| it.contains("<h2>History")).count(), 9);

    project.ok("report --run 1");
    assert!(list("state-new").contains(",html,page,") && !list("findings").contains("not_found,point"));
    assert_eq!((list("state-fixed").lines().count(), list("runs").lines().count()), (1, 2));
    assert!(project.run("report --run 9").ends_with(2).err.contains("there is no run 9"));
}

#[test]
fn private_datasets_are_left_out_unless_asked_for() {
    let (project, portal) = (TempProject::new(), portal());
    let url = portal.serve("/secret.json", Reply::json(POINT.replace("\"ok\"", "\"secret_key\": [], \"ok\"")));
    portal.publish(Dataset::new("secret").publisher("Secret Service").private().link("secret-file", url));
    portal.set_quirks(Quirks { token: Some("key".into()), ..Quirks::default() });
    crawl(project.write("token", "key"), &portal, "--token-file token");
    let mentions = |flags| {
        project.ok(&format!("report {flags}"));
        let families = project.ok(&format!("families --all {flags}"));
        let files = files(&project.path("report")).into_iter().map(|(name, text)| name + &text).chain([families]);
        files.filter(|text| text.to_lowercase().contains("secret")).count()
    };
    assert!(mentions("--include-private") > 10);
    assert_eq!([mentions(""), mentions("--run 1")], [0, 0]);
    assert!(project.read("report/index.html").contains("Of 9 JSON links"));
}

#[test]
fn an_earlier_run_does_not_show_what_has_become_private() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let dataset = || Dataset::new("secret").link("secret-file", portal.serve("/secret.json", Reply::json(POINT)));
    portal.add("open", Reply::json("[1]"));
    portal.set_quirks(Quirks { token: Some("key".into()), ..Quirks::default() });
    for dataset in [dataset(), dataset().private()] {
        portal.publish(dataset);
        crawl(project.write("token", "key"), &portal, "--token-file token");
    }
    project.ok("report --run 1");
    assert!(files(&project.path("report")).values().all(|text| !text.contains("secret")));
}

#[test]
fn a_host_that_is_down_is_one_task_and_counts_no_private_dataset() {
    let (project, portal) = (TempProject::new(), Portal::start());
    for n in 0..7 {
        let url = portal.serve(&format!("/{n}.json"), Reply::status(500));
        let dataset = Dataset::new(&format!("set-{n}")).publisher("Parks").link(&format!("file-{n}"), url);
        portal.publish(if n < 3 { dataset } else { dataset.private() });
    }
    portal.set_quirks(Quirks { token: Some("key".into()), ..Quirks::default() });
    crawl(project.write("token", "key"), &portal, "--token-file token");
    project.ok("report");

    let (_, list) =
        files(&project.path("report/publishers")).into_iter().find(|(name, _)| name.ends_with(".md")).unwrap();
    assert!(
        list.contains("host_down · 3 resources") && list.contains("3 of its resources") && !list.contains("7 of"),
        "{list}"
    );
    assert!(
        project.read("report/lists/publishers.csv").contains(",3,0%,3,0,1,"),
        "{}",
        project.read("report/lists/publishers.csv")
    );
}

#[test]
fn only_the_files_of_the_last_report_are_replaced() {
    let project = TempProject::new();
    project.write("in/a.json", "[{\"a\": 1}]").write("in/b.json", "[{\"b\": 1}]").ok("profile in --db jhound.db");
    project.write("report/mine.txt", "mine").write("report/resources/mine.html", "mine").ok("report");
    let pages = || files(&project.path("report/resources")).keys().filter(|name| name.ends_with(".html")).count();
    assert_eq!(pages(), 3);

    fs::remove_file(project.path("in/b.json")).unwrap();
    project.ok("profile in --db jhound.db");
    project.write("report/.jhound-report", project.read("report/.jhound-report") + "../in/a.json\n").ok("report");
    assert_eq!(pages(), 2);
    assert!(["report/mine.txt", "report/resources/mine.html", "in/a.json"].iter().all(|it| project.path(it).exists()));

    project.write("site/index.html", "my home page");
    assert!(project.run("report --out site").ends_with(3).err.contains("index.html is in the way"));
    assert_eq!(project.read("site/index.html"), "my home page");
}

#[test]
fn a_failed_report_leaves_the_one_before_it_whole() {
    let project = TempProject::new();
    project.write("in/a.json", "[{\"a\": 1}]").ok("profile in --db jhound.db");
    project.ok("report");
    project.write("in/b.json", "[{\"a\": \"1.5\"}, {\"a\": 1}]");
    project.write("report/lists/rule-mixed_types.html", "mine");
    let wide: serde_json::Value = (0..900).map(|at| (format!("column_{at}"), at)).collect();
    project.write("in/wide.json", format!("[{wide}, {wide}]")).ok("profile in --db jhound.db --no-maps");
    let before = files(&project.path("report"));
    project.run("report").ends_with(3);
    assert!(files(&project.path("report")) == before);

    // A limit on the size of files stands in for a disk that fills up half way.
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 128; exec \"$0\" report", env!("CARGO_BIN_EXE_jhound")]);
    let failed = Ran::of(limited.current_dir(project.path("")).env_remove("JHOUND_DB")).ends_with(3);
    assert!(failed.err.contains("cannot write report/"), "{failed:?}");
    assert!(files(&project.path("report")) == before);
}

#[test]
fn a_publishers_files_keep_their_names_under_a_new_title_and_after_pruning() {
    let project = TempProject::new();
    let portal = Portal::start();
    project.write("jhound.toml", format!("rate = 0\nkeep_runs = 1\n[[portal]]\nurl = '{}'", portal.root()));
    let mut names = Vec::new();
    for title in ["Parks", "Green Spaces", "Green Spaces"] {
        let organization = serde_json::json!({"id": "7", "name": title.to_lowercase(), "title": title});
        let dataset = Dataset::new("ponds").with("organization", organization).contact("ann@example.org");
        portal.publish(dataset.link("ponds", portal.serve("/gone.json", Reply::status(404))));
        project.ok("audit");
        names.push(Vec::from_iter(files(&project.path("report/publishers")).into_keys()));
    }
    assert!(names[0].len() == 3 && names.iter().all(|it| *it == names[0]), "{names:?}");
    let row = format!(",ann@example.org,publishers/{}\n", names[0][1]);
    assert!(project.read("report/lists/publishers.csv").ends_with(&row));

    // The example's script writes the mails, where it is not told to send them.
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/audit/mail_publishers.py");
    let mut python = std::process::Command::new("python3");
    python.args([script, "report", "--sender", "audit@example.org"]).current_dir(project.path(""));
    let Ok(output) = python.output() else { return jhound_testkit::skip_without("Python") };
    let mail = String::from_utf8_lossy(&output.stdout);
    assert!(mail.contains("To: ann@example.org") && mail.contains("The link is dead"), "{output:?}");
}
