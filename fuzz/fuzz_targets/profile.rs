//! Any bytes are profiled or refused without a panic, and the same however they are cut up and shared out.

#![no_main]

use std::sync::LazyLock;

use jhound_analyzer::{Error, Input, Options, Tuning};
use rayon::{ThreadPool, ThreadPoolBuilder};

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

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the settings, so that any JSON file serves as a seed.
    let name = if bytes.len().is_multiple_of(3) { "input.jsonl" } else { "input.json" };
    let tiny = Tuning { window: 16 + bytes.len() % 17, piece: 8 + bytes.len() as u64 % 41 };
    assert_eq!(profile(bytes, name, Tuning::default()), TWO_THREADS.install(|| profile(bytes, name, tiny)));
});
