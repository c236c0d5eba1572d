//! Any document is read after any other without a panic, and the rows of a reading are JSON that can be profiled.

#![no_main]

use jhound_analyzer::{Document, Input, Options, Precedent};

fn open(text: &str, options: &Options) -> Option<Document> {
    Input::bytes("input.json", text).open(&options.read).next()?.result.ok()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = Options::default();
    options.read.max_size = 1 << 16;
    // An empty line ends the earlier version.
    let (earlier, later) = text.split_once("\n\n").unwrap_or(("", text));
    let earlier = open(earlier, &options).and_then(|document| document.profile(&options).ok());
    let precedent = earlier.as_ref().map(Precedent::of).unwrap_or_default();

    let Some(document) = open(later, &options) else { return };
    if document.profile_after(&options, &precedent).is_err() {
        return;
    }
    let reading = document.inspect(&options, &precedent).unwrap().reading;
    if let Some(Ok(rewritten)) = reading.map(|reading| reading.rewrite(&document))
        && rewritten.size().unwrap() > 0
    {
        rewritten.profile(&Options { as_written: true, ..options }).unwrap();
    }
});
