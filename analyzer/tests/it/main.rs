//! The analyzer through its public API.

mod against_struson;
mod answers;
mod bounds;
mod failures;
mod findings;
mod generate;
mod geojson;
mod inputs;
mod limits;
mod metrics;
mod packed;
mod pieces;
mod private;
mod readings;
mod rows;
mod shapes;
mod values;

use jhound_analyzer::{Error, Failure, Field, Finding, Input, Options, Profile, Rule};

fn read(name: &str, bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Profile, Error> {
    let mut outcomes = Input::bytes(name, bytes).profile(options);
    assert_eq!(outcomes.len(), 1);
    outcomes.remove(0).result
}

#[track_caller]
fn profile_with(bytes: impl Into<Vec<u8>>, options: &Options) -> Profile {
    read("data.json", bytes, options).unwrap()
}

#[track_caller]
fn profile(bytes: impl Into<Vec<u8>>) -> Profile {
    profile_with(bytes, &Options::default())
}

#[track_caller]
fn failure_of(result: Result<Profile, Error>) -> Failure {
    match result {
        Err(Error::Document(failure)) => *failure,
        other => panic!("expected the document to fail: {other:?}"),
    }
}

#[track_caller]
fn failure(bytes: impl Into<Vec<u8>>) -> Failure {
    failure_of(read("data.json", bytes, &Options::default()))
}

/// The one field of an array of these values.
#[track_caller]
fn column(values: &str) -> Field {
    profile(format!("[{values}]")).fields.remove(0)
}

fn paths(profile: &Profile) -> Vec<&str> {
    profile.fields.iter().map(|field| field.path.as_str()).collect()
}

#[track_caller]
fn finding(profile: &Profile, rule: Rule) -> &Finding {
    profile
        .findings
        .iter()
        .find(|finding| finding.rule == rule)
        .unwrap_or_else(|| panic!("no {rule}: {:?}", profile.findings))
}

/// `count` items with commas between them.
fn joined(count: usize, item: impl FnMut(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}
