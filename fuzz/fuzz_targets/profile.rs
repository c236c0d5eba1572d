//! Any bytes are profiled or refused without a panic, the same however they are cut up and shared out, and with the
//! strings and numbers that `serde_json` finds.

#![no_main]

use std::sync::LazyLock;

use jhound_analyzer::{Error, Input, Layout, Options, Tuning};
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde_json::{Value, value::RawValue};

static TWO_THREADS: LazyLock<ThreadPool> = LazyLock::new(|| ThreadPoolBuilder::new().num_threads(2).build().unwrap());

fn profile(bytes: &[u8], name: &str, tuning: Tuning) -> String {
    let mut options = Options::default();
    (options.read.tuning, options.read.max_size) = (tuning, 1 << 16);
    let outcomes = Input::bytes(name, bytes).profile(&options);
    for outcome in &outcomes {
        assert!(!matches!(outcome.result, Err(Error::Panic(_))), "{outcome:?}");
    }
    serde_json::to_string(&outcomes).unwrap()
}

/// The numbers, and the characters of the strings.
fn totals(value: &Value) -> [u64; 2] {
    let add = |[a, b]: [u64; 2], [c, d]: [u64; 2]| [a + c, b + d];
    match value {
        Value::Number(_) => [1, 0],
        Value::String(text) => [0, text.chars().count() as u64],
        Value::Array(items) => items.iter().map(totals).fold([0; 2], add),
        Value::Object(members) => members.values().map(totals).fold([0; 2], add),
        Value::Bool(_) | Value::Null => [0; 2],
    }
}

fn compare_with_serde_json(text: &str) {
    let found = Input::bytes("input.json", text).profile(&Options::default()).remove(0).result;
    let strict = found.ok().filter(|profile| profile.layout == Layout::Document && profile.deviations.is_empty());
    if strict.is_some() {
        serde_json::from_str::<&RawValue>(text).unwrap();
    }
    let Ok(value) = serde_json::from_str(text) else { return };
    let profile = strict.unwrap();
    if profile.duplicate_keys == 0 && !profile.max_depth_met {
        let characters = profile.fields.iter().flat_map(|field| &field.strings).map(|strings| strings.lengths.total);
        assert_eq!([profile.counts.number_count, characters.sum()], totals(&value));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the settings, so that any JSON file serves as a seed.
    let name = if bytes.len().is_multiple_of(3) { "input.jsonl" } else { "input.json" };
    let tiny = Tuning { window: 16 + bytes.len() % 17, piece: 8 + bytes.len() as u64 % 41 };
    assert_eq!(profile(bytes, name, Tuning::default()), TWO_THREADS.install(|| profile(bytes, name, tiny)));
    // Text that starts otherwise may be an archive.
    if let (Some(b'[' | b'{'), Ok(text)) = (bytes.first(), str::from_utf8(bytes)) {
        compare_with_serde_json(text);
    }
});
