//! CSV, for files and for PostgreSQL's `COPY`.
//!
//! Text is always quoted and null never is, which tells an empty string from null. The `csv` crate can neither write
//! nor read that difference.

use std::{
    fmt::{self, Write},
    io::{self, BufRead},
};

use jhound_analyzer::words::is_formula;

use crate::{
    rows::{Batch, Cell},
    table::{Column, Table},
};

/// Stands before text that a spreadsheet would run, and before text that starts with it already.
const GUARD: char = '\'';

/// Who will read the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// A database, or another program.
    Program,
    /// Anyone, perhaps with a spreadsheet.
    Person,
}

/// Displays a double in the fewest digits that are exact, with the infinities as a document spells them.
pub struct Real(pub f64);

impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            f64::INFINITY => f.write_str("Infinity"),
            f64::NEG_INFINITY => f.write_str("-Infinity"),
            finite => write!(f, "{finite:?}"),
        }
    }
}

pub fn header(columns: &[Column], audience: Audience) -> String {
    let mut batch = Batch::new(0, columns.len());
    batch.cells = columns.iter().map(|column| batch.write(|out| out.push_str(&column.name))).collect();
    lines(&batch, audience)
}

/// How many cells of a batch get a guard.
pub fn guards(batch: &Batch, audience: Audience) -> u64 {
    let is_guarded = |cell: &&Cell| match **cell {
        Cell::Text { start, end } => needs_guard(&batch.text[start..end], audience),
        cell => cell == Cell::Real(f64::NEG_INFINITY) && audience == Audience::Person,
    };
    batch.cells.iter().filter(is_guarded).count() as u64
}

fn needs_guard(text: &str, audience: Audience) -> bool {
    audience == Audience::Person && (text.starts_with([GUARD, '\t', '\r', '\n']) || is_formula(text))
}

pub fn lines(batch: &Batch, audience: Audience) -> String {
    let mut out = String::with_capacity(batch.bytes());
    for row in batch.rows() {
        for &cell in row {
            match cell {
                // Only a GeoPackage and Parquet get blobs.
                Cell::Null | Cell::Blob { .. } => {}
                Cell::Boolean(value) => out.push_str(if value { "true" } else { "false" }),
                Cell::Integer(value) => _ = write!(out, "{value}"),
                Cell::Real(f64::NEG_INFINITY) => write_text("-Infinity", audience, &mut out),
                Cell::Real(value) => _ = write!(out, "{}", Real(value)),
                Cell::Text { start, end } => write_text(&batch.text[start..end], audience, &mut out),
            }
            out.push(',');
        }
        out.pop();
        out.push('\n');
    }
    out
}

fn write_text(text: &str, audience: Audience, out: &mut String) {
    out.push('"');
    if needs_guard(text, audience) {
        out.push(GUARD);
    }
    let mut from = 0;
    for quote in memchr::memchr_iter(b'"', text.as_bytes()) {
        // Each piece starts with the quote that ended the one before, which doubles it.
        out.push_str(&text[from..=quote]);
        from = quote;
    }
    out.push_str(&text[from..]);
    out.push('"');
}

/// Reads back a file that was written here, and gives its rows to `take`.
pub fn read(
    mut file: impl BufRead,
    table: &Table,
    audience: Audience,
    mut take: impl FnMut(&Batch) -> io::Result<()>,
) -> io::Result<()> {
    let mut batch = Batch::new(0, table.columns.len());
    let mut line = String::new();
    read_record(&mut file, &mut line)?;
    while read_record(&mut file, &mut line)? {
        let mut quoted = false;
        let before = batch.cells.len();
        let fields = line.strip_suffix('\n').unwrap_or(&line).split(|c| {
            quoted ^= c == '"';
            c == ',' && !quoted
        });
        for (field, column) in fields.zip(&table.columns) {
            let cell = match field.strip_prefix('"').and_then(|field| field.strip_suffix('"')) {
                Some(text) => {
                    let unguarded = text.strip_prefix(GUARD).filter(|_| audience == Audience::Person).unwrap_or(text);
                    batch.parse(column.kind, &unguarded.replace("\"\"", "\""))
                }
                None if field.is_empty() => Some(Cell::Null),
                None => batch.parse(column.kind, field),
            };
            batch.cells.extend(cell);
        }
        if batch.cells.len() - before != batch.width {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "a row does not fit the columns"));
        }
        if batch.bytes() >= Batch::BYTES {
            take(&batch.take())?;
        }
    }
    take(&batch)
}

/// Reads up to a line end outside quotes, and says whether there was anything.
fn read_record(file: &mut impl BufRead, record: &mut String) -> io::Result<bool> {
    record.clear();
    let mut quotes = 0;
    loop {
        let start = record.len();
        let read = file.read_line(record)?;
        quotes += record[start..].matches('"').count();
        if read == 0 || quotes % 2 == 0 {
            return Ok(!record.is_empty());
        }
    }
}
