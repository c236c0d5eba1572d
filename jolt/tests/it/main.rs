//! Specs applied through the crate's public interface.

mod explain;
mod functions;
mod hostile;
mod modify;
mod operations;
mod refusals;
mod rows;
mod shift;
mod split;
mod upstream;
mod values;

use jhound_analyzer::{Input, ReadOptions};
use jhound_jolt::{Error, Jolt, Options, SpecError, Summary};

fn compile(operation: &str, spec: &str) -> Result<Jolt, SpecError> {
    Jolt::compile(operation.parse().unwrap(), Input::bytes("spec", spec))
}

/// What was written, without its last newline, and how the transform ended.
fn run(jolt: &Jolt, input: &str, options: &Options) -> (String, Result<Summary, Error>) {
    let document = Input::bytes("input", input).open(&ReadOptions::default()).next().unwrap().result.unwrap();
    let mut out = Vec::new();
    let result = jolt.transform(&document, options, &mut out);
    (String::from_utf8(out).unwrap().trim_end().into(), result)
}

fn apply(operation: &str, spec: &str, input: &str) -> String {
    let jolt = compile(operation, spec).unwrap_or_else(|error| panic!("{spec}: {error}"));
    let (out, result) = run(&jolt, input, &Options::default());
    result.unwrap_or_else(|error| panic!("{spec} on {input}: {error}"));
    out
}

/// Each line is `spec <- input -> output`. The output is compared as text, so order and spelling count.
#[track_caller]
fn check(operation: &str, cases: &str) {
    for case in cases.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (spec, rest) = case.split_once(" <- ").unwrap();
        let (input, expected) = rest.split_once(" -> ").unwrap();
        assert_eq!(apply(operation, spec, input), expected, "{spec} on {input}");
    }
}
