//! The docs are true and whole: their examples run, and nothing public goes unmentioned.

use std::{fmt::Display, fs, path::Path, process::Command};

use regex::Regex;
use strum::VariantArray;
use walkdir::WalkDir;

use crate::temp_project::{Ran, TempProject};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The page whose examples need portals.
#[cfg(unix)]
const RECIPES: &str = "docs/recipes.md";

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

fn pages() -> Vec<String> {
    let names = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let docs = names.map(|name| format!("docs/{}", name.display())).filter(|name| name.ends_with(".md"));
    docs.chain(["README.md".into()]).collect()
}

fn captures(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// Whether the text has these very words, and not only longer ones that begin or end with them.
fn mentions(text: &str, words: &str) -> bool {
    let is_of_word = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let stands_alone =
        |at: usize| !text[..at].ends_with(is_of_word) && !text[at + words.len()..].starts_with(is_of_word);
    text.match_indices(words).any(|(at, _)| stands_alone(at))
}

#[test]
fn a_longer_flag_does_not_stand_for_a_shorter() {
    assert!(!mentions("`--allow-private`, --all-in", "--all"));
    assert!(mentions("`--allow-private`, `--all`", "--all"));
}

#[track_caller]
fn assert_mentions(name: &str, words: impl IntoIterator<Item = impl Display>) {
    let (text, words): (_, Vec<_>) = (page(name), words.into_iter().map(|word| format!("`{word}`")).collect());
    let missing: Vec<_> = words.iter().filter(|word| !text.contains(*word)).collect();
    assert!(!words.is_empty() && missing.is_empty(), "{name} lacks {missing:?}");
}

/// Runs the `console` blocks of a page as one shell session, and returns the steps that printed something else.
///
/// In a step's output a line `...` stands for any lines, and `[..]` for any text. Each of `stand_ins` is an address that
/// the page shows, with that of the server that plays its part.
/// Half of the examples need a shell, which trycmd does not have, so this takes only its matcher, snapbox.
#[cfg(unix)]
fn wrong_examples(name: &str, stand_ins: &[(&str, String)]) -> Vec<String> {
    let as_run = |text: &str| stand_ins.iter().fold(text.to_owned(), |text, (shown, real)| text.replace(shown, real));
    let project = TempProject::new();
    for file in WalkDir::new(Path::new(ROOT).join("examples")).into_iter().flatten().filter(|it| it.path().is_file()) {
        let path = file.path().strip_prefix(ROOT).unwrap().to_str().unwrap();
        match String::from_utf8(fs::read(file.path()).unwrap()) {
            Ok(text) => project.write(path, as_run(&text)),
            Err(binary) => project.write(path, binary.into_bytes()),
        };
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_jhound")).parent().unwrap();
    let mut wrong = Vec::new();
    for session in sessions(&as_run(&page(name))) {
        for step in session.split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(project.path("")).env_clear();
            let printed = Ran::of(shell.env("PATH", format!("{}:/usr/bin:/bin", binaries.display()))).out;
            let matcher = snapbox::Assert::new().normalize_paths(false);
            let expected = format!("{}\n", shown.trim_end());
            if matcher.try_eq(None, format!("{}\n", printed.trim_end()).into(), expected.into()).is_err() {
                wrong.push(format!("{name}: $ {command}\n{printed}"));
            }
        }
    }
    wrong
}

#[cfg(unix)]
fn sessions(text: &str) -> Vec<String> {
    captures(r"(?s)```console(\n.*?)\n```", text)
}

#[cfg(unix)]
#[test]
fn examples_print_what_the_docs_show() {
    assert!(!sessions(&page("README.md")).is_empty());
    let names = pages().into_iter().filter(|name| name != RECIPES);
    let wrong: Vec<_> = names.flat_map(|name| wrong_examples(&name, &[])).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[cfg(unix)]
#[test]
fn the_recipes_work_as_they_are_written() {
    use jhound_testkit::{Dataset, Portal, Reply, Server};

    let city = Portal::start();
    let stations = city.serve("/stations.json", Reply::json(page("examples/stations.json")));
    let timetable = city.serve("/timetable.json", Reply::status(404));
    for (name, link) in [("stations", stations), ("timetable", timetable)] {
        city.publish(Dataset::new(name).publisher("Transport").contact("transport@example.org").link(name, link));
    }
    let county = Portal::start();
    county.add("people", Reply::json(page("examples/tables/people.json")));
    county.add("budget", Reply::html("<html><body>Sign in</body></html>"));
    let services = Server::start();
    let chat = services.serve("/hooks/secret", Reply::status(200));
    let days = ["monday", "tuesday"].map(|day| Reply::json(page(&format!("examples/recipes/permits-{day}.json"))));
    let permits = services.serve_in_turn("/permits.json", days);

    let stand_ins = [
        ("https://data.example.org", city.root()),
        ("https://data.example.com", county.root()),
        ("https://chat.example.org/hooks/secret", chat),
        ("https://api.example.org/permits.json", permits),
    ];
    let wrong = wrong_examples(RECIPES, &stand_ins);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    let [post] = &services.requests_for("/hooks")[..] else { panic!("only the first audit has news to post") };
    assert!(String::from_utf8_lossy(&post.body).contains("not_found in timetable"));
}

#[test]
fn every_command_and_flag_is_documented_and_has_an_example() {
    let project = TempProject::new();
    let manual = pages().iter().map(|name| page(name)).collect::<String>();
    let commands = captures(r"(?m)^  ([a-z]+)  ", &project.ok("--help"));
    assert!(commands.len() > 10);
    let mut missing = Vec::new();
    for command in commands.iter().filter(|command| *command != "help") {
        let help = project.ok(&format!("{command} --help"));
        assert!(help.contains(&format!("Examples:\n  jhound {command}")), "{help}");
        assert!(help.lines().count() <= 44, "{help}");
        let explained = captures(r"(?m)^ {2,6}(?:-\w, )?(--[a-z-]+)", &project.ok(&format!("help {command}")));
        assert!(explained.iter().all(|flag| mentions(&help, flag)), "{help}");
        let flags = explained.into_iter().filter(|flag| flag != "--help");
        missing.extend(flags.chain([format!("jhound {command}")]).filter(|word| !mentions(&manual, word)));
    }
    assert_eq!(missing, [""; 0]);
}

#[test]
fn every_cause_rule_kind_and_view_is_documented() {
    assert_mentions("docs/causes.md", jhound_model::Cause::VARIANTS);
    assert_mentions("docs/metrics.md", jhound_analyzer::Kind::VARIANTS);
    assert_mentions("docs/audits.md", jhound_analyzer::ChangeKind::VARIANTS);
    for rule in jhound_analyzer::Rule::VARIANTS {
        assert!(
            page("docs/rules.md").contains(&format!("| `{rule}` | {} |", rule.severity())),
            "docs/rules.md lacks {rule}"
        );
    }
    assert_mentions("docs/sql.md", captures(r"(?m)^CREATE VIEW (\w+)", &page("migrations/0001_schema.sql")));
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    for name in pages() {
        assert!(name == "README.md" || page("README.md").contains(&format!("({name})")), "the README lacks {name}");
        for link in captures(r"\]\(([\w./-]+\.(?:md|png)|[./]*examples[\w./-]*)[#)]", &page(&name)) {
            assert!(Path::new(ROOT).join(&name).with_file_name(&link).exists(), "{name} links to {link}");
        }
    }
}

#[test]
fn links_to_headings_find_them() {
    let as_anchor = |heading: &String| {
        let kept = heading.chars().filter(|c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut lost = Vec::new();
    for name in pages() {
        for link in captures(r"\]\(((?:[\w./-]+\.md)?#[\w-]+)\)", &page(&name)) {
            let (file, anchor) = link.split_once('#').unwrap();
            let target = if file.is_empty() { name.clone().into() } else { Path::new(&name).with_file_name(file) };
            let headings = captures(r"(?m)^#+ (.+)", &page(target.to_str().unwrap()));
            if !headings.iter().any(|heading| as_anchor(heading) == anchor) {
                lost.push(format!("{name} links to {link}"));
            }
        }
    }
    assert_eq!(lost, [""; 0]);
}

#[test]
fn completions_and_man_pages_come_from_the_flags() {
    let project = TempProject::new();
    assert!(project.ok("completions zsh").contains("--per-host"));
    assert!(project.ok("man").contains(r"jhound\-crawl(1)"));
    project.ok("man --out pages");
    assert!(project.read("pages/jhound-crawl.1").contains(r"\-\-per\-host"));
}
