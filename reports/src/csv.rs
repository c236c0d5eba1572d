//! CSV in which no cell is a formula.

use std::borrow::Cow;

use crate::printable;

/// One line of CSV, with its line end.
///
/// ```
/// assert_eq!(jhound_reports::csv::line(["=1+1", "-1.5", "a, b"]), "'=1+1,-1.5,\"a, b\"\n");
/// ```
pub fn line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    let cells = cells.into_iter().map(|cell| harmless(cell.as_ref()).into_owned());
    writer.write_record(cells).expect("memory takes any write");
    String::from_utf8(writer.into_inner().expect("memory takes any write")).expect("the cells were text")
}

/// A spreadsheet runs a cell that starts like a formula, and shows one after an apostrophe as text.
fn harmless(cell: &str) -> Cow<'_, str> {
    // Line ends are data here, and quoting keeps them; but CSV is often printed, so the other controls must go.
    let cell = match printable(cell) {
        Cow::Owned(_) => cell.split('\n').map(printable).collect::<Vec<_>>().join("\n").into(),
        unchanged => unchanged,
    };
    let is_number = || cell.ends_with(|c: char| c.is_ascii_digit()) && cell.parse::<f64>().is_ok();
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number();
    if is_formula { format!("'{cell}").into() } else { cell }
}
