//! `jhound audit`, and the flags that it shares with `jhound crawl`.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use jhound_testkit::{Dataset, Portal, Postgres, Quirks, Reply, Server};

use crate::temp_project::{Ran, TempProject};

const QUICK: &str = "rate = 0\nretries = 0\nallow_private = true\n";

fn configure(project: &TempProject, top: &str, portals: &[&Portal]) {
    let portals: String = portals.iter().map(|portal| format!("[[portal]]\nurl = '{}'\n", portal.root())).collect();
    project.write("jhound.toml", format!("{QUICK}{top}\n{portals}"));
}

fn rows(project: &TempProject, db: &str, sql: &str) -> Vec<String> {
    let out = Ran::of(project.command(&format!("sql --format csv --db {db}")).arg(sql)).ends_with(0).out;
    out.lines().skip(1).map(String::from).collect()
}

/// Twenty rows, each of which is `row` with its number in place of `#`.
fn table(row: &str) -> String {
    format!("[{}]", (1..=20).map(|n| row.replace('#', &n.to_string())).collect::<Vec<_>>().join(","))
}

fn terminate(child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap().success());
}

#[test]
fn five_runs_on_sqlite() {
    five_runs("jhound.db");
}

#[test]
fn five_runs_on_postgres() {
    if let Some(server) = Postgres::shared() {
        five_runs(&server.database());
    }
}

fn five_runs(db: &str) {
    let (project, portal, host) = (TempProject::new(), Portal::start(), Server::start());
    configure(&project, &format!("db = '{db}'\nno_report = true"), &[&portal]);
    let plain = table(r#"{"id":#,"name":"x"}"#);
    let serve = |name: &str, body: &str| portal.add(name, Reply::json(body));
    let (gone, busy) = (|name| portal.add(name, Reply::status(404)), |name| portal.add(name, Reply::status(500)));
    let map =
        |first: u32| (first..first + 200).map(|n| format!(r#""m{n:05}":{{"kwh":1}}"#)).collect::<Vec<_>>().join(",");
    let findings = || {
        rows(&project, db, "SELECT coalesce(resource_id, category), rule, severity, state FROM findings ORDER BY 1, 2")
    };
    let changes = |run| {
        rows(
            &project,
            db,
            &format!("SELECT resource_id, change, path, breaking FROM changes WHERE run_id = {run} ORDER BY 1, 2, 3"),
        )
    };

    // The first run finds everything new.
    for name in [
        "dies",
        "flaps",
        "busy",
        "removed",
        "retyped",
        "optional",
        "moved",
        "collapsed",
        "harmless",
        "same",
        "withdrawn",
    ] {
        serve(name, &plain);
    }
    gone("mends");
    serve("sloppy", &table(r##"{"fee":"#.5"}"##));
    serve("map", &format!("{{{}}}", map(0)));
    let elsewhere = |name: &str| host.serve(&format!("/{name}.json"), Reply::json(&plain));
    portal.publish(
        Dataset::new("hosted").link("h1", elsewhere("h1")).link("h2", elsewhere("h2")).link("h3", elsewhere("h3")),
    );
    project.run("audit --fail-on new").ends_with(1);
    assert_eq!(findings(), ["mends,not_found,error,new", "sloppy,numbers_as_text,warning,new"]);
    assert_eq!(changes(1), [""; 0]);

    // Links die, a host goes down, and nothing changes that a reader would notice.
    gone("dies");
    gone("flaps");
    busy("busy");
    busy("sloppy");
    host.go_down();
    serve("same", &table("\n  {\"name\": \"y\", \"id\": 1#}"));
    serve("map", &format!("{{{}}}", map(5000)));
    let summary = project.run("audit --fail-on breaking").ends_with(0).out;
    let lead: Vec<_> = summary.lines().skip(1).take(3).map(str::trim).collect();
    assert_eq!(lead, ["Now: 3 errors and 2 warnings.", "New: 2 errors and 1 warning.", "Fixed: none."]);
    assert_eq!(
        findings(),
        [
            "dies,not_found,error,new",
            "flaps,not_found,error,new",
            "host,host_down,warning,new",
            "mends,not_found,error,open",
            "sloppy,numbers_as_text,warning,open",
        ]
    );
    assert_eq!(changes(2), [""; 0]);

    // Each kind of change, in a run that is killed and resumed.
    serve("flaps", &plain);
    serve("mends", &plain);
    serve("sloppy", &table(r#"{"fee":#.5}"#));
    serve("removed", &table(r#"{"id":#}"#));
    serve("retyped", &table(r#"{"id":#,"name":true}"#));
    serve("optional", &plain.replacen(r#","name":"x""#, "", 3));
    serve("moved", &format!(r#"{{"data":{plain}}}"#));
    serve("collapsed", r#"[{"id":1,"name":"x"}]"#);
    serve("harmless", &table(r#"{"id":#.5,"name":"x","extra":1}"#).replacen("\"extra\"", r#""rare":1,"extra""#, 1));
    portal.withdraw("withdrawn");
    portal.add("added", Reply::silence());
    let before = findings();
    let mut killed = project.command("audit").stdout(Stdio::null()).spawn().unwrap();
    portal.wait_for("/files/added", 1);
    killed.kill().and_then(|()| killed.wait()).unwrap();
    assert_eq!(findings(), before);
    serve("added", &plain);
    project.run("audit --fail-on breaking").ends_with(1);
    let mut expected = vec![
        "collapsed,row_count_collapsed,error,new",
        "dies,not_found,error,open",
        "flaps,not_found,error,fixed",
        "host,host_down,warning,open",
        "mends,not_found,error,fixed",
        "moved,rows_moved,error,new",
        "optional,became_optional,error,new",
        "removed,field_removed,error,new",
        "retyped,field_retyped,error,new",
        "sloppy,field_retyped,error,new",
        "sloppy,numbers_as_text,warning,fixed",
    ];
    assert_eq!(findings(), expected);
    assert_eq!(
        changes(3),
        [
            "added,resource_added,,false",
            "collapsed,row_count_collapsed,,true",
            "harmless,field_added,extra,false",
            "harmless,field_added,rare,false",
            "harmless,integers_became_decimals,id,false",
            "moved,rows_moved,data[],true",
            "optional,became_optional,name,true",
            "removed,field_removed,name,true",
            "retyped,field_retyped,name,true",
            "sloppy,field_retyped,fee,true",
            "withdrawn,resource_removed,,false",
        ]
    );

    // The third failure in a row is an error. The listing falls short, so what it lacks is not gone.
    gone("flaps");
    portal.withdraw("dies");
    portal.set_quirks(Quirks { phantoms: 1, ..Quirks::default() });
    let summary = &project.run("audit --format json").json()[0];
    assert_eq!(
        (&summary["status"], &summary["new"]["errors"], &summary["fixed"]["errors"]),
        (&"incomplete".into(), &4.into(), &0.into())
    );
    expected = vec![
        "busy,server_error,error,new",
        "collapsed,row_count_collapsed,error,open",
        "dies,not_found,error,open",
        "flaps,not_found,error,new",
        "host,host_down,error,new",
        "mends,not_found,error,fixed",
        "moved,rows_moved,error,open",
        "optional,became_optional,error,open",
        "portal,listing_incomplete,error,new",
        "removed,field_removed,error,open",
        "retyped,field_retyped,error,open",
        "sloppy,field_retyped,error,open",
        "sloppy,numbers_as_text,warning,fixed",
    ];
    assert_eq!(findings(), expected);
    assert_eq!(changes(4), [""; 0]);

    // Everything is mended, or gone.
    portal.set_quirks(Quirks::default());
    serve("flaps", &plain);
    serve("busy", &plain);
    host.come_up();
    let meant = rows(&project, db, "SELECT finding_id FROM findings WHERE category = 'change'").join(" ");
    project.ok(&format!("accept {meant} --db {db}"));
    let summary = project.run("audit --format markdown --fail-on new,broken,breaking").ends_with(0).out;
    assert!(
        summary.contains(
            "Now: none.\n\nNew: none.\n\nFixed: 4 errors.\n\nEnded without a fix: 1 withdrawn and 6 accepted."
        ),
        "{summary}"
    );
    let all_fixed: Vec<_> = expected.iter().map(|row| format!("{},fixed", row.rsplit_once(',').unwrap().0)).collect();
    assert_eq!(findings(), all_fixed);
    assert_eq!(changes(5), ["dies,resource_removed,,false"]);
    assert_eq!(
        Vec::from_iter(rows(&project, db, "flapping").iter().map(|row| row.split(',').nth(3).unwrap())),
        ["flaps"]
    );
    assert_eq!(
        rows(&project, db, "SELECT status FROM runs ORDER BY run_id"),
        ["complete", "complete", "complete", "incomplete", "complete"]
    );
}

#[test]
fn an_unchanged_portal_is_silent() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.add("sloppy", Reply::json(table(r##"{"fee":"#.5"}"##)));
    portal.add("untagged", Reply::json("[1]").untagged());
    portal.add("dead", Reply::status(404));
    configure(&project, "", &[&portal]);
    let crawl = format!("crawl {} --rate 0 --db crawled.db", portal.root());
    for (command, db) in [("audit", "jhound.db"), (&crawl, "crawled.db")] {
        assert!(project.run(&format!("{command} --quiet --fail-on new")).ends_with(1).out.contains("not_found"));
        let again = project.run(&format!("{command} --quiet --fail-on new --fail-on breaking")).ends_with(0);
        assert_eq!((&*again.out, &*again.err), ("", ""));
        assert_eq!(
            rows(&project, db, "SELECT (SELECT count(*) FROM changes), state, count(*) FROM findings GROUP BY state"),
            ["0,open,2"]
        );
        assert_eq!(project.run(&format!("{command} --quiet --fail-on broken")).ends_with(1).out, "");
    }
    assert!(project.read("report/index.html").contains(&portal.root()));
}

#[test]
fn one_portal_failing_does_not_stop_the_others() {
    let (project, down, up) = (TempProject::new(), Portal::start(), Portal::start());
    up.add("a", Reply::json("[1]"));
    down.go_down();
    configure(&project, "", &[&down, &up]);
    let ran = project.run("audit --format json").ends_with(3);
    let summaries = ran.json();
    let status_of = |portal: &Portal| &summaries.iter().find(|it| it["portal"] == portal.root()).unwrap()["status"];
    assert_eq!([status_of(&down), status_of(&up)], ["failed", "complete"]);
    assert!(ran.err.contains(&down.address().to_string()) && ran.err.contains("1 of 2 portals"), "{}", ran.err);
    assert!(project.path("report/index.html").exists());
}

#[test]
fn flags_beat_the_environment_which_beats_the_file() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let config =
        format!("db = 'file.db'\nreport = 'site'\nuser_agent = 'top'\n[[portal]]\nurl = '{}'\n", portal.root());
    let agent = |own: &str, flags: &str, variables: &[(&str, &str)]| {
        project.write("etc/jhound.toml", format!("{config}{own}"));
        Ran::of(project.command(&format!("audit --config etc/jhound.toml {flags}")).envs(variables.iter().copied()))
            .ends_with(0);
        portal.requests().pop().unwrap().header("user-agent").unwrap().to_owned()
    };
    let (own, variables) = ("user_agent = 'own'", [("JHOUND_USER_AGENT", "variable"), ("JHOUND_DB", "variable.db")]);
    assert_eq!([agent("", "", &[]), agent(own, "", &[])], ["top", "own"]);
    assert_eq!(
        [agent(own, "", &variables), agent(own, "--user-agent flag --db flag.db", &variables)],
        ["variable", "flag"]
    );
    let runs = ["etc/file.db", "variable.db", "flag.db"].map(|db| rows(&project, db, "SELECT * FROM runs").len());
    assert_eq!(runs, [2, 1, 1]);
    assert!(project.path("etc/site/index.html").exists());
}

#[test]
fn each_token_goes_to_its_own_portal() {
    let (project, portals) = (TempProject::new(), [(); 3].map(|()| Portal::start()));
    let [a, b, c] = portals.each_ref().map(Portal::root);
    let config = format!(
        "[[portal]]\nurl = '{a}'\ntoken_file = 'a'\n[[portal]]\nurl = '{b}'\ntoken_file = 'b'\n[[portal]]\nurl = '{c}'"
    );
    project.write("a", "of-a\n").write("b", "of-b").write("jhound.toml", config);
    let tokens = |variables: &[(&str, &str)]| {
        Ran::of(project.command("audit --no-report").envs(variables.iter().copied())).ends_with(0);
        portals
            .each_ref()
            .map(|portal| portal.requests().pop().unwrap().header("authorization").unwrap_or("none").to_owned())
    };
    assert_eq!(tokens(&[]), ["of-a", "of-b", "none"]);
    assert_eq!(tokens(&[("JHOUND_TOKEN", "given"), ("JHOUND_TOKEN_FOR", &b)]), ["of-a", "given", "none"]);
    assert!(Ran::of(project.command("audit").env("JHOUND_TOKEN", "given")).ends_with(2).err.contains("--token-for"));
}

#[test]
fn waivers_and_pruning_come_from_the_file() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.add("dead", Reply::status(404));
    let audit = |until: &str| {
        let waiver = format!("[[portal.waiver]]\ndataset = 'dead'\nreason = 'being moved'\nuntil = {until}");
        configure(&project, "keep_runs = 2\nfail_on = 'new'\nquiet = true\nno_report = true", &[&portal]);
        project.write("jhound.toml", project.read("jhound.toml") + &waiver).run("audit")
    };
    assert_eq!(audit("9000-01-01").ends_with(0).out, "");
    assert_eq!(audit("'9000-01-01'").ends_with(0).out, "");
    assert!(audit("2020-01-01").ends_with(1).out.contains("not_found"));
    assert_eq!(rows(&project, "jhound.db", "SELECT run_id FROM runs ORDER BY 1"), ["2", "3"]);
    assert_eq!(rows(&project, "jhound.db", "SELECT run_id, event FROM finding_events ORDER BY 1"), ["1,new", "3,new"]);
}

#[test]
fn a_mistake_in_the_file_is_told_with_its_line() {
    let (project, portal) = (TempProject::new(), "[[portal]]\nurl = 'http://127.0.0.1:9'\n");
    let cases = [
        ("keep_run = 3\n@", "line 1: unknown key keep_run; did you mean keep_runs?"),
        ("@per-host = 3", "line 3: unknown key per-host; did you mean per_host?"),
        ("[[portals]]\nurl = 'x'", "line 1: unknown key portals; did you mean portal?"),
        ("[portal]\nurl = 'x'", "line 1: write each portal as a table that starts with [[portal]]"),
        ("@keep_runs = 3", "line 3: keep_runs belongs at the top"),
        ("@rate = 'fast'", "line 3: rate: invalid type"),
        ("@rate = -1", "line 1: --rate is requests a second"),
        ("keep_runs = 0\n@", "line 1: keep_runs: invalid value"),
        ("fail_on = ['old']\n@", "line 1: fail_on: unknown variant `old`"),
        ("schedule = '0 0 30 2 *'\n@", "line 1: schedule: that time never comes"),
        ("@[[portal]]\nrate = 1", "line 3: this portal has no url"),
        ("@[[waiver]]\nrule = 'html'\nuntil = 2030-01-01", "line 3: this waiver has no reason"),
        ("@[[waiver]]\nrule = 'html'\nreason = 'x'", "line 3: this waiver has no end"),
        ("@[[waiver]]\nreason = 'x'\nuntil = 2030-01-01", "line 3: this waiver names nothing"),
        ("@[[waiver]]\nrule = 'notfound'", "line 4: rule: no rule is called notfound; did you mean not_found?"),
        ("\u{feff}# a note\r\n\r\ndb = postgres://ann:hunter2\r\n", "line 3: "),
        ("db = 'mysql://ann:hunter2'\n@", "the database must be"),
        ("", "names no portal"),
    ];
    for (text, expected) in cases {
        let ran = project.write("jhound.toml", text.replace('@', portal)).run("audit").ends_with(2);
        assert!(
            ran.err.contains(expected) && ran.err.lines().count() == 1 && !ran.err.contains("hunter2"),
            "{}",
            ran.err
        );
    }
    assert!(!project.path("jhound.db").exists());
}

#[test]
fn the_example_config_is_valid() {
    let project = TempProject::new();
    // It is checked whole before the first wait, and this year is not reached.
    project.write("jhound.toml", include_str!("../../examples/audit/jhound.toml"));
    let mut waiting =
        project.command("audit --schedule").arg("0 0 0 1 1 * 2999").stderr(Stdio::piped()).spawn().unwrap();
    let said = BufReader::new(waiting.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    terminate(&waiting);
    assert_eq!(
        (waiting.wait().unwrap().code(), said.contains("the next audit is at 2999-01-01")),
        (Some(0), true),
        "{said}"
    );
}

#[test]
fn a_schedule_keeps_to_its_time_zone_and_refuses_an_unknown_one() {
    let project = TempProject::new();
    project.write("jhound.toml", "schedule = '0 0 0 1 1 * 2999'\n[[portal]]\nurl = 'http://127.0.0.1:1'");
    for (zone, expected) in [("Europe/Zurch", "TZ is \"Europe/Zurch\""), ("JST-9", "00:00:00 JST"), ("", " UTC")] {
        let mut waiting = project.command("audit").env("TZ", zone).stderr(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(waiting.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        waiting.kill().unwrap();
        waiting.wait().unwrap();
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn a_schedule_outlives_failures_and_stops_cleanly_in_mid_run() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.serve_in_turn("/a.json", [Reply::json("[1]"), Reply::json("[2]"), Reply::silence()]);
    portal.publish(Dataset::new("a").link("a", portal.url("/a.json")));
    configure(&project, "schedule = '* * * * * *'\nquiet = true", &[&portal]);
    portal.go_down();
    let mut audit = project.command("audit").stderr(Stdio::piped()).spawn().unwrap();
    let mut complaints = BufReader::new(audit.stderr.take().unwrap()).lines();
    assert!(complaints.next().unwrap().unwrap().contains(&portal.address().to_string()));
    portal.come_up();
    portal.wait_for("/a.json", 3);
    terminate(&audit);
    assert_eq!(audit.wait().unwrap().code(), Some(0));
    assert!(project.ok("runs").contains("It was interrupted"));

    portal.serve("/a.json", Reply::json("[3]"));
    project.ok("audit --once");
    assert_eq!(rows(&project, "jhound.db", "SELECT status FROM runs WHERE status <> 'failed'"), ["complete"; 3]);
}

#[test]
fn an_audit_of_one_publisher_follows_what_it_adds_and_removes() {
    let (project, portal) = (TempProject::new(), Portal::start());
    let publish = |name: &str, publisher| {
        let url = portal.serve(&format!("/{name}"), Reply::json("[1]"));
        portal.publish(Dataset::new(name).publisher(publisher).link(name, url));
    };
    [("ponds", "parks"), ("trees", "parks"), ("signs", "roads")].into_iter().for_each(|(name, of)| publish(name, of));
    configure(&project, "", &[&portal]);
    project.ok("audit");
    project.ok("audit --publisher parks");
    project.ok("audit --dataset ponds");

    ["ponds", "signs"].into_iter().for_each(|name| portal.withdraw(name));
    publish("lawns", "parks");
    project.ok("audit --publisher parks");
    let listed = rows(&project, "jhound.db", "SELECT resource_id FROM resources ORDER BY 1");
    assert_eq!(listed, ["lawns", "signs", "trees"]);
    let changes = rows(&project, "jhound.db", "SELECT resource_id, change FROM changes ORDER BY 1");
    assert_eq!(changes, ["lawns,resource_added", "ponds,resource_removed"]);
    assert!(project.ok("diff").contains("resource_removed"));

    portal.withdraw("trees");
    let mistyped = project.run("audit --quiet --publisher parks --publisher raods").ends_with(3).err;
    project.ok("audit --publisher parks");
    assert_eq!(rows(&project, "jhound.db", "SELECT resource_id FROM resources ORDER BY 1"), ["lawns", "signs"]);
    assert!(mistyped.contains("raods") && !mistyped.contains("parks"), "{mistyped}");
}

#[test]
fn the_database_and_the_report_lie_beside_the_file() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.add("ponds", Reply::json("[1]"));
    project
        .write("etc/audit.toml", format!("{QUICK}[[portal]]\nurl = '{}'", portal.root()))
        .ok("audit --config etc/audit.toml");
    let exist = ["etc/jhound.db", "etc/report", "jhound.db", "report"].map(|name| project.path(name).exists());
    assert_eq!(exist, [true, true, false, false]);
}

#[test]
fn a_token_from_a_pipe_is_read_once_and_a_missing_one_is_no_fault_of_the_file() {
    let (project, portal) = (TempProject::new(), Portal::start());
    portal.set_quirks(Quirks { token: Some("piped".into()), ..Quirks::default() });
    portal.publish(Dataset::new("salaries").private().link("salaries", portal.serve("/s", Reply::json("[1]"))));
    configure(&project, "", &[&portal]);
    let script = ["-c", "echo piped | \"$0\" audit --token-file /dev/stdin", env!("CARGO_BIN_EXE_jhound")];
    Ran::of(Command::new("sh").args(script).current_dir(project.path(""))).ends_with(0);
    assert_eq!(rows(&project, "jhound.db", "SELECT resource_id FROM resources"), ["salaries"]);
    let err = project.run("audit --token-file nowhere").ends_with(3).err;
    assert!(err.contains("nowhere") && !err.contains("jhound.toml"), "{err}");
}
