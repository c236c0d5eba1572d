//! Any strings have the same earliest and latest date in either order, and each end reads back as itself.

#![no_main]

use jhound_analyzer::{Input, Options};

fn period(strings: &[&str]) -> [Option<String>; 2] {
    let text = serde_json::to_string(strings).unwrap();
    let mut profile = Input::bytes("input.json", text).profile(&Options::default()).remove(0).result.unwrap();
    let figures = profile.fields.remove(0).strings.unwrap();
    [figures.earliest, figures.latest].map(|end| end.map(String::from))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut strings: Vec<_> = text.split('\n').collect();
    let forwards = period(&strings);
    strings.reverse();
    assert_eq!(period(&strings), forwards);
    for end in forwards.iter().flatten() {
        assert_eq!(period(&[end])[0].as_ref(), Some(end));
    }
});
