use jhound_jolt::{Options, Scope};

use crate::{compile, run};

fn dropped(spec: &str, input: &str, scope: Scope) -> Vec<String> {
    let options = Options { scope, explain: true, ..Options::default() };
    let summary = run(&compile("shift", spec).unwrap(), input, &options).1.unwrap();
    let line = |at: jhound_jolt::DroppedPath| {
        let values: Vec<_> = at.values.iter().map(|(value, count)| format!("{value}*{count}")).collect();
        format!("{} {} {}", at.path, at.count, values.join(" "))
    };
    summary.dropped.paths().map(line).collect()
}

#[test]
fn values_that_no_rule_matches_are_listed() {
    let spec = r##"{"*":{"state":{"1":{"#on":"[&3].state"}},"id":"[&1].id"}}"##;
    let input = r#"[{"id":1,"state":1},{"id":2,"state":7,"tags":["a",{}]},{"state":null},{"state":null}]"#;
    assert_eq!(dropped(spec, input, Scope::Whole), ["[].state 3 null*2 7*1", r#"[].tags[] 2 "a"*1 {}*1"#]);
}

#[test]
fn keys_and_deliberate_drops_are_not_listed_but_failed_writes_are() {
    let spec = r#"{"v":"@(1,k)","secret":null,"blocked":"name.x","lost":"@(1,none)"}"#;
    let input = r#"{"k":"name","v":1,"secret":{"a":1},"blocked":2,"lost":3}"#;
    assert_eq!(dropped(spec, input, Scope::Whole), ["blocked 1 2*1", "lost 1 3*1"]);
}

#[test]
fn counts_are_exact_over_many_batches() {
    let input: String = (0..20_000).map(|n| format!("{{\"id\":{n},\"kind\":{}}}\n", n % 20)).collect();
    let values: Vec<_> = (0..10).map(|kind| format!("{kind}*1000")).collect();
    assert_eq!(dropped(r#"{"id":"id"}"#, &input, Scope::Rows), [format!("kind 20000 {}", values.join(" "))]);
}
