//! Specs and data that try to take all the stack, time or memory.

use jhound_jolt::{ApplyError, Error, Limits, Options};

use crate::{apply, compile, run};

fn fault(operation: &str, spec: &str, input: &str) -> ApplyError {
    let limits = Limits { memory: 1 << 20, steps: 200_000, ..Limits::default() };
    match run(&compile(operation, spec).unwrap(), input, &Options { limits, ..Options::default() }) {
        (out, Err(Error::Apply { fault, .. })) if out.is_empty() => fault,
        (_, other) => panic!("{spec} gave {other:?}"),
    }
}

fn nested(key: &str, depth: usize, inner: &str) -> String {
    format!("{{\"{key}\":").repeat(depth) + inner + &"}".repeat(depth)
}

fn repeated(step: &str, times: usize) -> String {
    format!("[{}]", vec![step; times].join(","))
}

#[test]
fn an_index_cannot_exhaust_memory() {
    assert_eq!(fault("shift", r#"{"*":"[&]"}"#, r#"{"4000000000":1}"#), ApplyError::IndexTooLarge(4_000_000_000));
    assert_eq!(fault("shift", r#"{"v":"[@(1,i)]"}"#, r#"{"v":1,"i":2e9}"#), ApplyError::IndexTooLarge(2_000_000_000));
    assert_eq!(
        fault("shift", r#"{"*":"[&]"}"#, r#"{"99999999999999999999999":1}"#),
        ApplyError::IndexTooLarge(usize::MAX)
    );
    assert_eq!(fault("default", r#"{"a[]":{"999999999":1}}"#, "{}"), ApplyError::IndexTooLarge(999_999_999));
    assert_eq!(fault("modify-define", r#"{"[999999999]":1}"#, "[]"), ApplyError::IndexTooLarge(999_999_999));
}

#[test]
fn doubling_is_stopped() {
    let copies = repeated(r#"{"operation":"shift","spec":{"@":["a","b"]}}"#, 64);
    assert_eq!(fault("chain", &copies, "1"), ApplyError::ResultTooLarge);
    let text = repeated(r#"{"operation":"modify-overwrite","spec":{"a":"=concat(@0,@0)"}}"#, 64);
    assert_eq!(fault("chain", &text, r#"{"a":"x"}"#), ApplyError::ResultTooLarge);
    let shared = repeated(r#"{"operation":"shift","spec":{"@":["a","b"]}}"#, 10);
    assert_eq!(fault("chain", &shared, &format!("\"{}\"", "x".repeat(10_000))), ApplyError::ResultTooLarge);
}

#[test]
fn matching_never_explodes() {
    assert_eq!(fault("shift", &nested("#a|#b", 90, "null"), "1"), ApplyError::TooManySteps);
    assert_eq!(fault("remove", &nested("*|*", 90, r#""""#), &nested("a", 90, "1")), ApplyError::TooManySteps);
    assert_eq!(apply("shift", &nested("a|b", 90, r#""x""#), &nested("b", 90, "1")), r#"{"x":1}"#);
    let stars = format!(r#"{{"{}b*":"x"}}"#, "*a".repeat(50));
    assert_eq!(apply("shift", &stars, &format!(r#"{{"{}":1}}"#, "a".repeat(10_000))), "null");
    let from_data = r#"{"a":"=split(@(1,pattern),@0)"}"#;
    assert_eq!(fault("modify-overwrite", from_data, r#"{"pattern":"\\G","a":"b"}"#), ApplyError::UnsupportedPattern);
    let backtracks = r#"{"a":"=split('(a)(a|aa|\\1a)+\\1(?=b)',@0)"}"#;
    assert_eq!(
        fault("modify-overwrite", backtracks, &format!(r#"{{"a":"{}"}}"#, "a".repeat(80))),
        ApplyError::TooManySteps
    );
}

#[test]
fn the_deepest_input_passes_through_every_recursion() {
    let deep = nested("a", 1000, "1");
    let spec = format!(
        r#"[{{"operation":"modify-overwrite","spec":{{"s":"=toString(@(1,a))","d":"=squashDuplicates(@(1,a),1)",
            "a":"=recursivelySquashNulls"}}}}, {{"operation":"remove","spec":{{"s|d":""}}}}, {{"operation":"sort"}},
            {{"operation":"shift","spec":{}}}]"#,
        nested("a", 99, r#"{"@99":""}"#)
    );
    assert!(apply("chain", &spec, &deep) == deep);
    let options = Options { explain: true, ..Options::default() };
    assert_eq!(run(&compile("shift", r#"{"z":"z"}"#).unwrap(), &deep, &options).1.unwrap().dropped.paths().count(), 1);
    assert_eq!(apply("default", &format!(r#"{{"a":{}{}}}"#, "[".repeat(999), "]".repeat(999)), "{}").len(), 2004);
}

#[test]
fn nesting_past_the_limits_is_refused() {
    assert_eq!(fault("shift", r#"{"@":"x"}"#, &nested("a", 1000, "1")), ApplyError::TooDeep);
    assert_eq!(fault("shift", &format!(r#"{{"@":"{}"}}"#, "a.".repeat(5_000)), "1"), ApplyError::TooDeep);
    for operation in ["shift", "default", "remove", "cardinality", "modify-define"] {
        let error = compile(operation, &nested("a", 1000, "\"\"")).err().unwrap();
        assert!(error.to_string().contains("at most 100 deep"), "{error}");
    }
}
