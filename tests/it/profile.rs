//! `jhound profile`, as a process.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    process::Stdio,
};

use jhound_testkit::{Portal, Reply, Server};

use crate::temp_project::{Ran, TempProject};

const STATIONS: &str = include_str!("../../examples/stations.json");

fn project() -> TempProject {
    let project = TempProject::new();
    project.write("stations.json", STATIONS).write("broken.json", "[1,\n2,]");
    project
}

fn at_width(project: &TempProject, columns: usize, arguments: &str) -> String {
    Ran::of(project.command(arguments).env("COLUMNS", columns.to_string())).out
}

#[test]
fn the_answer_comes_first_then_findings_then_fields() {
    let out = project().ok("profile stations.json");
    let places =
        ["JSON with 12 rows at data.stations[]", "mixed_types", "\"n/a\" on line 10", "Fields", "position.lat"];
    assert!(places.map(|text| out.find(text).unwrap()).is_sorted(), "{out}");
    assert!(out.lines().any(|line| line.contains("chargers") && line.contains(" 33% ")), "{out}");
}

#[test]
fn every_view_fits_the_width() {
    let project = project();
    let long = "a_rather_long_key".repeat(9);
    let row = format!(r#"{{"{long}": {{"{long}": ["{long} {long}", 1, null, {{}}, true]}}}}"#);
    project.write(&format!("{long}.json"), format!("[{row}, {{}}]"));
    for columns in [70, 80, 160] {
        for arguments in ["stations.json", ".", ". --all", ". --missing", "stations.json --field position.lat"] {
            let out = at_width(&project, columns, &format!("profile {arguments}"));
            let is_name = |line: &str| line.starts_with("./");
            assert!(out.lines().all(|line| line.chars().count() <= columns || is_name(line)), "{columns}:\n{out}");
            assert!(out.lines().count() > 5, "{out}");
        }
    }
}

#[test]
fn a_long_list_says_what_it_leaves_out_and_a_pipe_gets_all() {
    let project = TempProject::new();
    let row: Vec<_> = (0..150).map(|at| format!(r#""column_{at}": {}"#, ["1", "true", "\"x\""][at % 3])).collect();
    project.write("wide.json", format!("[{{{0}}}, {{{0}}}]", row.join(",")));
    assert!(at_width(&project, 80, "profile wide.json").contains("and 50 more fields; --all lists them"));
    assert!(at_width(&project, 80, "profile wide.json --all").contains("column_149"));
    assert!(project.ok("profile wide.json").contains("column_149"));
}

#[test]
fn one_in_a_thousand_is_neither_none_nor_all() {
    let project = TempProject::new();
    project.write("late.jsonl", "{\"a\":1}\n".repeat(999) + "{\"late\":1}\n");
    let out = project.ok("profile late.jsonl");
    assert!(out.contains(">99%") && out.contains("<1%") && !out.contains("100%"), "{out}");
    let map = project.ok("profile late.jsonl --missing");
    let strip = |name| map.lines().find(|line| line.trim_start().starts_with(name)).unwrap();
    assert!(strip("a ").ends_with("█▓▓") && strip("late ").ends_with("·░░"), "{map}");
}

#[test]
fn a_field_is_found_by_its_path_or_its_name_in_the_row() {
    let project = project();
    let out = project.ok("profile stations.json --field capacity");
    assert_eq!(out, project.ok("profile stations.json --field data.stations[].capacity"));
    assert!(out.contains("12 to 40") && out.contains("string at line 10, column 54") && out.contains('█'), "{out}");
    let narrowed = project.run("profile stations.json --field fee --format json").json();
    assert_eq!(narrowed[0]["fields"].as_array().unwrap().len(), 1);
    assert!(project.run("profile stations.json --field lat").ends_with(1).err.contains("did you mean position.lat?"));
}

#[test]
fn a_failure_shows_its_place_and_the_others_still_run() {
    let project = project();
    let alone = project.run("profile broken.json").ends_with(1).out;
    assert!(alone.contains("malformed") && alone.contains("line 2, column 3") && alone.contains("2,▶]"), "{alone}");

    let many = project.run("profile broken.json missing.json stations.json").ends_with(1).out;
    let lines: Vec<_> = many.lines().collect();
    assert!(lines[1].contains("line 2, column 3") && lines[2].contains("unreadable"), "{many}");
    assert!(lines[3].contains("2 warnings") && many.contains("Read 1 of 3 documents: 12 rows"), "{many}");

    let missing = project.run("profile missing.json").ends_with(1);
    assert_eq!((missing.out.as_str(), missing.err.lines().count()), ("", 1));
    project.write("bad.jsonl", "{}\n{}\nno\n").run("profile bad.jsonl --format json").ends_with(1);
    assert!(project.run("profile bad.jsonl --format csv").ends_with(1).err.contains("skipped 1 line"));
}

#[test]
fn folders_are_walked_and_standard_input_is_read() {
    let project = project();
    project
        .write("in/deep/b.JSON", "[{}]")
        .write("in/a.json", "[{}, {}]")
        .write("in/notes.txt", "")
        .write("no/a.txt", "");
    let out = project.ok("profile in");
    assert!(out.contains("Read 2 documents: 3 rows") && out.contains("Skipped 1 file"), "{out}");
    assert!(project.run("profile no").ends_with(1).err.contains("no holds no file named like JSON"));
    let piped =
        Ran::of(project.command("profile - --format json").stdin(File::open(project.path("stations.json")).unwrap()));
    assert_eq!(piped.json()[0]["row_count"], 12);
}

#[test]
fn output_is_in_input_order_on_any_number_of_threads() {
    let project = TempProject::new();
    for at in 0..300 {
        project.write(&format!("in/{at:03}.jsonl"), "{\"a\":1}\n".repeat(if at % 97 == 0 { 20_000 } else { 2 }));
    }
    let [one, many] = [1, 4].map(|threads| project.run(&format!("profile in --format json --threads {threads}")));
    assert_eq!(one.out, many.out);
    let sources: Vec<_> = many.json().iter().map(|it| it["source"].as_str().unwrap().to_owned()).collect();
    assert!(sources.len() == 300 && sources.is_sorted());

    let mut child =
        project.command("profile in --format json").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let closed = child.wait_with_output().unwrap();
    assert!(closed.status.success() && closed.stderr.is_empty(), "{closed:?}");
}

#[test]
fn data_stays_text_in_every_format() {
    let project = TempProject::new();
    let row = r#"{"=cmd|<b>": "=1+1\u001b[2J\u009b<script>", "\u001b]0;x\u0007": {"\u202e": "a|b"}}"#;
    project.write("odd.json", format!("[{row}, {row}, {{}}]")).write("bad.json", "[\"\u{1b}[2J\"]");
    for view in ["", "--missing", "--field =cmd|<b>", "--format csv", "--format markdown", "--format html"] {
        for inputs in ["odd.json", "bad.json", "odd.json bad.json"] {
            let Ran { out, err, .. } = project.run(&format!("profile {inputs} {view}"));
            assert!(!(out + &err).contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{inputs} {view}");
        }
    }
    let csv = project.ok("profile odd.json --format csv");
    assert!(csv.contains("odd.json,'=cmd|<b>,") && csv.contains(",'=1+1") && !csv.contains(",="), "{csv}");
    assert!(project.ok("profile odd.json --format markdown").contains(r"| \=cmd\|\<b\> |"));
    let html = project.ok("profile odd.json --format html");
    assert!(html.contains("=cmd|&#60;b&#62;") && !html.contains("<script") && !html.contains("href="));
}

#[test]
fn no_values_keeps_the_data_out_of_every_format() {
    let project = project();
    for format in ["text", "json", "csv", "markdown", "html"] {
        let shows = |flag| project.ok(&format!("profile stations.json --format {format} {flag}")).contains("Riverside");
        assert!(shows("") && !shows("--no-values"), "{format}");
    }
}

#[test]
fn a_format_that_cannot_show_what_is_asked_is_wrong_usage() {
    assert!(project().run("profile . --format html").ends_with(2).err.contains("jhound report"));
    project().run("profile stations.json --missing --format csv").ends_with(2);
}

#[test]
fn an_address_is_fetched_and_a_dead_one_has_its_cause() {
    let (project, server) = (project(), Server::start());
    let (live, dead) =
        (server.serve("/a.json?v=1", Reply::json(STATIONS)), server.serve("/b.json", Reply::status(404)));
    server.serve("/a.json", Reply::json(STATIONS));
    let lines = project.run(&format!("profile {live} {dead} stations.json --format json")).ends_with(1).json();
    assert_eq!((&lines[0]["source"], &lines[0]["fields"]), (&live.into(), &lines[2]["fields"]));
    assert_eq!(lines[1]["error"]["cause"], "not_found");
    assert!(project.run(&format!("profile {dead}")).ends_with(1).err.contains("404"));
}

#[test]
fn a_run_is_stored_only_when_the_flag_asks_and_then_whole() {
    let project = project();
    Ran::of(project.command("profile stations.json").env("JHOUND_DB", "jhound.db")).ends_with(0);
    assert!(!project.path("jhound.db").exists());

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Ran::of(project.command("profile . --db jhound.db").stdout(writer)).ends_with(1);
    let sql = "SELECT cause, row_count FROM resources LEFT JOIN documents USING (document_id) ORDER BY name";
    assert_eq!(Ran::of(project.command("sql --format csv").arg(sql)).out, "cause,row_count\nmalformed,\n,12\n");
}

#[test]
fn a_summary_of_values_misleads_about_none() {
    let row =
        |n: usize| format!(r#"{{"lat": 54.074{:02}, "on": "{}"}}"#, 10 + n, if n < 18 { "2024-05-06" } else { "soon" });
    let project = TempProject::new();
    let out =
        project.write("a.json", format!("[{}]", (0..30).map(row).collect::<Vec<_>>().join(","))).ok("profile a.json");
    assert!(out.contains("median 54.07424") && out.contains("60% dates YYYY-MM-DD"), "{out}");
}

#[test]
fn another_encoding_is_advised_for_the_one_file_and_never_in_a_crawl() {
    const LATIN: &[u8] = b"[\"caf\xe9\"]";
    let project = TempProject::new();
    project.write("in/latin.json", LATIN).write("in/utf8.json", "[\"é\"]");
    let out = project.run("profile in").ends_with(1).out;
    assert!(out.contains("read this file alone with its encoding, as in --encoding windows-1252"), "{out}");
    assert!(project.ok("help profile").contains("Decode every input"));

    let portal = Portal::start();
    portal.add("latin", Reply::json(LATIN));
    portal.add("wide", Reply::json(b"[\x001\x00]\x00"));
    let crawled = project.run(&format!("crawl {} --rate 0", portal.root())).ends_with(0);
    let stored = project.all_text_of("jhound.db");
    assert!(stored.contains("a byte that is not UTF-8") && stored.contains("UTF-16 with no byte-order mark"));
    assert!(![stored, crawled.out, crawled.err].concat().contains("--encoding"));
}

#[test]
fn without_values_no_key_that_looks_like_data_is_stored() {
    let project = TempProject::new();
    for text in [r#"{"ann@example.org": 52000, "bo@example.org": 61000}"#, r#"{"bo@example.org": "n/a", "sum": 1}"#] {
        project.write("in/pay.json", text).ok("profile in --no-values --db jhound.db");
    }
    let stored = project.all_text_of("jhound.db");
    assert!(stored.contains("pay.json") && !stored.contains("@example.org"));
}

#[test]
fn a_saved_error_message_is_stored_as_broken() {
    let project = TempProject::new();
    project.write("in/a.json", r#"{"error": {"code": 400, "message": "Unable to complete."}}"#);
    project.ok("profile in --db jhound.db");
    assert!(project.ok("sql unusable --format csv").contains("broken,error_body,an error message: "));
}
