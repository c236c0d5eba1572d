//! Memory and storage stay in proportion to a document, however it is made.

use jhound_testkit::{Portal, Reply};

use crate::{
    bad_machines::capped,
    packed::zip,
    temp_project::{Ran, TempProject},
};

/// Of data, in kilobytes. The allocator takes addresses that it never touches, so those are not capped.
const MEMORY: &str = "-d 200000";

fn count(project: &TempProject, from: &str) -> String {
    let sql = format!("SELECT count(*) FROM {from}");
    Ran::of(project.command("sql --format csv").arg(sql)).ends_with(0).out.lines().last().unwrap().into()
}

#[test]
fn a_huge_key_over_many_children() {
    let children: Vec<_> = (0..9000).map(|n| format!(r#""k{n}":1"#)).collect();
    let portal = Portal::start();
    let project = TempProject::new();
    for len in [10_000, 1_000_000] {
        let text = format!(r#"{{"{}":{{{}}}}}"#, "x".repeat(len), children.join(","));
        portal.add(&format!("key{len}"), Reply::json(text));
    }
    capped(&project, MEMORY, &format!("crawl {} --rate 0 --no-maps --threads 2", portal.root())).ends_with(0);
    assert_eq!(count(&project, "documents WHERE value_count = 9001"), "2");
    assert!(project.path("jhound.db").metadata().unwrap().len() < 20 << 20);

    let load = format!("load {} --no-maps --table t --into t.db --threads 2", portal.url("/files/key10000.json"));
    capped(&project, MEMORY, &load).ends_with(0);
    assert!(project.path("t.db").metadata().unwrap().len() < 1 << 20);
}

#[test]
fn a_zip_of_thousands_of_members() {
    const MEMBERS: usize = 3000;
    let fields: Vec<_> = (0..30).map(|n| format!(r#""field{n}":"{n}x""#)).collect();
    let row = format!("[{{{}}}]", fields.join(","));
    let names: Vec<_> = (0..MEMBERS).map(|n| format!("{n}.json")).collect();
    let archive = zip(&names.iter().map(|name| (name.as_str(), row.as_bytes())).collect::<Vec<_>>());
    let project = TempProject::new();
    project.write("all.zip", &archive).write("one.json", &row);
    let portal = Portal::start();
    let url = portal.serve("/all.zip", Reply::json(&archive));
    portal.add("all", Reply::json(&archive));

    let run = |command: &str| capped(&project, MEMORY, &format!("{command} --threads 2")).ends_with(0).out;
    assert_eq!(run("profile one.json all.zip --format json").lines().count(), 1 + MEMBERS);
    run(&format!("load {url} --table t --into out --format csv"));
    assert_eq!(project.read("out/t.csv").lines().count(), 1 + MEMBERS);
    run(&format!("crawl {} --rate 0", portal.root()));
    assert_eq!(count(&project, "checks JOIN fields USING (document_id)"), (30 * MEMBERS).to_string());
}
