//! CSV in which no cell is a formula.

use std::borrow::Cow;

use jhound_analyzer::words::is_formula;

use crate::printable;

/// One line of CSV, with its line end.
///
/// ```
/// assert_eq!(jhound_reports::csv::line(["=1+1", "-1.5", "a, b"]), "'=1+1,-1.5,\"a, b\"\n");
/// ```
pub fn line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut lines = Lines::default();
    lines.push(cells);
    lines.finish()
}

/// Many lines of CSV, which is much quicker than [`line()`] for each.
#[derive(Debug)]
pub struct Lines(csv::Writer<Vec<u8>>);

impl Default for Lines {
    fn default() -> Self {
        Self(csv::WriterBuilder::new().flexible(true).buffer_capacity(1024).from_writer(Vec::new()))
    }
}

impl Lines {
    /// Adds a line.
    pub fn push(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let written = cells.into_iter().try_for_each(|cell| self.0.write_field(&*harmless(cell.as_ref())));
        written.and_then(|()| self.0.write_record(None::<&[u8]>)).expect("memory takes any write");
    }

    /// All the lines.
    pub fn finish(self) -> String {
        String::from_utf8(self.0.into_inner().expect("memory takes any write")).expect("the cells were text")
    }
}

/// A spreadsheet runs a cell that starts like a formula, and shows one after an apostrophe as text.
fn harmless(cell: &str) -> Cow<'_, str> {
    // Line ends are data here, and quoting keeps them; but CSV is often printed, so the other controls must go.
    let cell = match printable(cell) {
        Cow::Owned(_) => cell.split('\n').map(printable).collect::<Vec<_>>().join("\n").into(),
        unchanged => unchanged,
    };
    if is_formula(&cell) { format!("'{cell}").into() } else { cell }
}
