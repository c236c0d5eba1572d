//! Any spec is refused or runs within its limits, and all that it writes is JSON.
//!
//! A case is an operation's name, a spec and an input, a line each. The input is also the context.

#![no_main]

use jhound_analyzer::{Document, Input, ReadOptions};
use jhound_jolt::{Jolt, Limits, Options, Scope};

fn open(bytes: &[u8]) -> Option<Document> {
    Input::bytes("input", bytes).open(&ReadOptions { max_size: 1 << 16, ..Default::default() }).next()?.result.ok()
}

libfuzzer_sys::fuzz_target!(|case: &str| {
    let [operation, spec, input] = case.splitn(3, '\n').collect::<Vec<_>>()[..] else { return };
    let Ok(mut jolt) = Jolt::compile(operation.parse().unwrap_or_default(), Input::bytes("spec", spec)) else { return };
    let Some(document) = open(input.as_bytes()) else { return };
    if jolt.reads_context() && jolt.set_context(Input::bytes("context", input)).is_err() {
        return;
    }
    let limits = Limits { memory: 1 << 20, steps: 100_000, padding: 1_000 };
    let scope = if case.len().is_multiple_of(8) { Scope::Rows } else { Scope::Whole };
    let options = Options { scope, explain: case.len().is_multiple_of(3), limits, ..Options::default() };
    let mut out = Vec::new();
    if let Ok(summary) = jolt.transform(&document, &options, &mut out) {
        assert_eq!(out.iter().filter(|&&byte| byte == b'\n').count() as u64, summary.results);
    }
    for line in out.split_inclusive(|&byte| byte == b'\n') {
        open(line).unwrap().layout().unwrap();
    }
});
