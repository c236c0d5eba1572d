//! Each command that jhound prints can be pasted into a shell, and is about what the user was shown.

use std::{collections::BTreeSet, path::Path, process::Command};

use jhound_testkit::{Dataset, Portal, Postgres, Quirks, Reply};
use regex::Regex;

use crate::temp_project::{Ran, TempProject};

/// A name that a shell would split and expand, and that looks like a flag.
const AWKWARD: &str = "-it's $HOME; *.db";

fn databases() -> impl Iterator<Item = String> {
    let with_options = |server: &Postgres| {
        let address = server.database();
        format!("{address}{}sslmode=disable&application_name=x", if address.contains('?') { '&' } else { '?' })
    };
    [AWKWARD.to_owned()].into_iter().chain(Postgres::shared().map(with_options))
}

fn run(project: &TempProject, db: &str, arguments: &str) -> Ran {
    Ran::of(project.command(arguments).arg(format!("--db={db}")).env("JHOUND_TOKEN", "t0ken"))
}

/// The commands in some output: between backquotes, or from the start of a line up to two spaces.
fn commands_in(text: &str) -> Vec<String> {
    let command = Regex::new(r"(?m)`(jhound [^`]+)`|^  (jhound .+?)(?:  |$)").unwrap();
    command.captures_iter(text).map(|found| found.extract::<1>().1[0].to_owned()).collect()
}

fn paste(project: &TempProject, command: &str) -> Ran {
    let binaries = Path::new(env!("CARGO_BIN_EXE_jhound")).parent().unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", command]).current_dir(project.path("")).env_clear().env("PATH", binaries);
    // The password is the one thing that a printed command lacks.
    Ran::of(shell.env("PGPASSWORD", Postgres::PASSWORD))
}

/// A portal whose datasets are one family. The one row of each holds the dataset's name.
fn portal(public: &[&str], private: &[&str]) -> Portal {
    let portal = Portal::start();
    portal.set_quirks(Quirks { token: Some("t0ken".into()), ..Quirks::default() });
    for name in public.iter().chain(private) {
        let rows = format!(r#"[{{"owner": "{name}", "height": 1, "ward": 2}}]"#);
        let dataset = Dataset::new(name).link(name, portal.serve(&format!("/{name}.json"), Reply::json(rows)));
        portal.publish(if private.contains(name) { dataset.private() } else { dataset });
    }
    portal
}

fn owners(text: &str) -> BTreeSet<&str> {
    ["oak", "elm", "ash", "yew"].into_iter().filter(|name| text.contains(&format!("\"{name}\""))).collect()
}

#[test]
fn a_family_is_loaded_and_transformed_as_it_is_listed() {
    let portals = [portal(&["oak", "elm"], &["yew"]), portal(&["ash"], &[])];
    let first = portals[0].root();
    for db in databases() {
        let project = TempProject::new();
        project.write("spec", r#"[{"operation": "sort"}]"#);
        for portal in &portals {
            run(&project, &db, &format!("crawl {} --rate 0 --keep files", portal.root())).ends_with(0);
        }
        for (flags, expected) in [
            (String::new(), &["oak", "elm", "ash"][..]),
            ("--include-private".into(), &["oak", "elm", "ash", "yew"]),
            (format!("--portal {first}"), &["oak", "elm"]),
            (format!("--portal {first} --include-private"), &["oak", "elm", "yew"]),
        ] {
            let expected = BTreeSet::from_iter(expected.iter().copied());
            let listed = run(&project, &db, &format!("families --format json {flags}"));
            assert_eq!(owners(&listed.out), expected);
            let id = listed.json()[0]["family_id"].as_str().unwrap().to_owned();
            let transformed = run(&project, &db, &format!("transform spec --family {id} {flags}")).ends_with(0);
            assert_eq!(owners(&transformed.out), expected, "{flags}");

            let [command] = &commands_in(&run(&project, &db, &format!("families {flags}")).out)[..] else { panic!() };
            paste(&project, &format!("{command} --mode replace")).ends_with(0);
            let loaded = project.ok(&format!("sql --db data.db --format json SELECT(owner)FROM(family_{id})"));
            assert_eq!(owners(&loaded), expected, "{command}");

            run(&project, &db, &format!("report {flags}")).ends_with(0);
            let page = project.read(&format!("report/families/{id}.html"));
            let page = page.replace("&#39;", "'").replace("&#34;", "\"").replace("&#38;", "&");
            assert!(page.contains(&format!("<pre>{command}</pre>")), "{page}");
        }
    }
}

#[test]
fn a_family_of_private_datasets_alone_is_no_family_unless_asked_for() {
    let project = TempProject::new();
    let portal = portal(&[], &["yew", "ash"]);
    run(&project, "jhound.db", &format!("crawl {} --rate 0 --keep files", portal.root())).ends_with(0);
    let listed = project.run("families --include-private --format json").json();
    let id = listed[0]["family_id"].as_str().unwrap();
    for command in ["load --into data.db", "schema"] {
        assert!(project.run(&format!("{command} --family {id}")).ends_with(2).err.contains("there is no family"));
    }
}

#[test]
fn hints_and_next_steps_find_the_same_database() {
    let portal = portal(&["oak", "elm"], &[]);
    let crawl = format!("crawl {} --rate 0", portal.root());
    for db in databases() {
        let project = TempProject::new();
        project.write("in.json", "[1]");
        for arguments in [
            &crawl,
            "profile in.json",
            "families f0000000",
            "load --family f0000000 --into data.db",
            "report --run 99",
            "diff --to 99",
            "sql nonesuch",
            "sql has-field",
            "sql SELECT(nonesuch)",
            "sql DELETE/**/FROM(runs)",
        ] {
            let Ran { out, err, .. } = run(&project, &db, arguments);
            let commands = commands_in(&format!("{out}{err}"));
            assert!(!commands.is_empty(), "{arguments}: {out}{err}");
            for command in commands {
                assert!(command.contains(" --db"), "{arguments}: {command}");
                // No test may start a browser.
                paste(&project, &command.replace(" --open", "")).ends_with(0);
            }
        }
    }
}
