//! Any text is loaded or refused without a panic, as it is, tidily or with any mapping. A plain load loses no value.

#![no_main]

use jhound_analyzer::{Input, Options};
use jhound_tables::{BadLines, Dialect, Error, FileFormat, Mode, Plan, PlanOptions, Receipt, StandIns, Style, Target};

fn load(text: &str, style: Style, mapping: Option<&str>) -> Result<Receipt, Error> {
    let options = PlanOptions {
        profile: Options::default(),
        dialect: Dialect::Csv,
        cast: true,
        style,
        types: Vec::new(),
        on_drift: Default::default(),
        mixed_crs: Default::default(),
        bad_lines: BadLines::Refuse,
        stand_ins: StandIns::Refuse,
        renamed: Vec::new(),
        stored: Default::default(),
    };
    let inputs = vec![Input::bytes("input.json", text.to_owned())];
    let plan = match mapping {
        Some(rows) => Plan::mapped(inputs, &format!("[[table]]\nname = 't'\nrows = '''{rows}'''").parse()?, &options)?,
        None => Plan::inferred(inputs, &"t".parse()?, &options)?,
    };
    let folder = tempfile::tempdir().unwrap();
    Target::Folder(folder.path().into(), FileFormat::Csv).load(plan, &Mode::Refresh)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The first line is the path of a mapping's rows.
    let Some((rows, text)) = text.split_once('\n') else { return };
    for (style, mapping) in [(Style::Full, None), (Style::Tidy, None), (Style::Full, Some(rows))] {
        match load(text, style, mapping) {
            Ok(receipt) if style == Style::Full && mapping.is_none() => {
                assert_eq!(receipt.values_written, receipt.values_read);
            }
            // The text cannot have changed between the passes, so they disagree about it.
            Err(error) => assert!(!matches!(error, Error::Changed), "{error}"),
            Ok(_) => {}
        }
    }
});
