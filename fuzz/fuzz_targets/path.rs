//! Any text is a path or is refused, and a path reads back from how it is written, whatever its keys.

#![no_main]

use jhound_analyzer::{Path, Step};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let step = |key: &str| match key {
        "item" => Step::Item,
        "entry" => Step::Entry,
        _ => key.parse().map_or_else(|_| Step::Key(key.into()), Step::Index),
    };
    for path in [text.parse().ok(), Some(Path(text.split('/').map(step).collect()))].into_iter().flatten() {
        assert_eq!(path.to_string().parse(), Ok(path));
    }
});
