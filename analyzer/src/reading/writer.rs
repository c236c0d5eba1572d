//! Writes gathered rows as JSON, and can say where in the document each piece of that came from.

use std::{
    collections::HashMap,
    io::{self, Write},
    ops::Range,
};

use serde_json::Value;

use super::{Child, Columns, unnamed_column};
use crate::{Cause, Document, Error, Failure};

/// Bytes copied at a time from round the rows.
const COPY_BYTES: u64 = 64 << 10;

/// How each row is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// As an array, with nothing round the rows.
    Arrays,
    /// As an object, inside the rest of the document.
    Objects,
}

/// Why writing stopped before the last row.
pub(crate) enum Halt {
    /// Every offset that was asked about has its origin.
    Traced,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.into())
    }
}

/// Takes the cells of one row after another. The cells of a row come in the order of their columns.
pub(crate) struct RowWriter<'a> {
    out: &'a mut dyn Write,
    form: Form,
    /// What stands before each column's value in an object: `"name":`.
    keys: Vec<String>,
    written: u64,
    /// A cube's labels are repeated in every row, so a small document can make any amount of text.
    most_written: u64,
    has_rows: bool,
    /// The column after the last that the open row has. None between rows.
    next_column: Option<usize>,
    /// The offsets whose origins are still wanted, the least last.
    wanted: Vec<u64>,
    origins: HashMap<u64, u64>,
}

impl<'a> RowWriter<'a> {
    pub(super) fn new(columns: &Columns, form: Form, most_written: u64, out: &'a mut dyn Write) -> Self {
        Self {
            out,
            form,
            keys: columns.names.iter().map(|name| key(name)).collect(),
            written: 0,
            most_written,
            has_rows: false,
            next_column: None,
            wanted: Vec::new(),
            origins: HashMap::new(),
        }
    }

    pub(super) fn form(&self) -> Form {
        self.form
    }

    /// Asks where the values at these offsets of the output come from. Writing stops once that is known.
    pub(super) fn trace(&mut self, offsets: &[u64]) {
        self.wanted = offsets.to_vec();
        self.wanted.sort_unstable_by(|a, b| b.cmp(a));
    }

    pub(super) fn origin_of(&self, offset: u64) -> Option<u64> {
        self.origins.get(&offset).copied()
    }

    /// A cell that is a value of the document.
    pub(crate) fn cell(&mut self, column: usize, value: Child<'_>) -> Result<(), Halt> {
        self.begin_cell(column)?;
        self.verbatim(value.json, value.offset)
    }

    /// A cell that is looked up or put together for the value at `origin`.
    pub(crate) fn made_cell(&mut self, column: usize, json: &[u8], origin: u64) -> Result<(), Halt> {
        self.begin_cell(column)?;
        self.text(json)?;
        self.note_origins(|_| origin)
    }

    pub(crate) fn end_row(&mut self) -> Result<(), Halt> {
        if self.next_column.is_none() {
            self.begin_row()?;
        }
        self.next_column = None;
        self.text(if self.form == Form::Arrays { b"]" } else { b"}" })
    }

    /// A row that cannot be taken apart, and stays as it is.
    pub(crate) fn odd_row(&mut self, row: Child<'_>) -> Result<(), Halt> {
        self.separate_rows()?;
        self.verbatim(row.json, row.offset)
    }

    /// An array of the rows that `write_rows` gives.
    pub(super) fn array(&mut self, write_rows: impl FnOnce(&mut Self) -> Result<(), Halt>) -> Result<(), Halt> {
        self.has_rows = false;
        self.text(b"[")?;
        write_rows(self)?;
        self.text(b"]")
    }

    pub(super) fn copy(&mut self, document: &Document, span: Range<u64>) -> Result<(), Halt> {
        for start in span.clone().step_by(COPY_BYTES as usize) {
            self.verbatim(&document.read(start..span.end.min(start + COPY_BYTES))?, start)?;
        }
        Ok(())
    }

    pub(super) fn text(&mut self, json: &[u8]) -> Result<(), Halt> {
        self.written += json.len() as u64;
        if self.written > self.most_written {
            let detail = format!("its rows come to more than the limit of {} bytes", self.most_written);
            return Err(Error::from(Failure::new(Cause::TooLarge, detail)).into());
        }
        Ok(self.out.write_all(json)?)
    }

    fn verbatim(&mut self, json: &[u8], origin: u64) -> Result<(), Halt> {
        let start = self.written;
        self.text(json)?;
        self.note_origins(|offset| origin + offset.saturating_sub(start))
    }

    fn note_origins(&mut self, origin_of: impl Fn(u64) -> u64) -> Result<(), Halt> {
        while let Some(offset) = self.wanted.pop_if(|offset| *offset < self.written) {
            self.origins.insert(offset, origin_of(offset));
            if self.wanted.is_empty() {
                return Err(Halt::Traced);
            }
        }
        Ok(())
    }

    fn separate_rows(&mut self) -> Result<(), Halt> {
        if std::mem::replace(&mut self.has_rows, true) { self.text(b",") } else { Ok(()) }
    }

    fn begin_row(&mut self) -> Result<(), Halt> {
        self.separate_rows()?;
        self.text(if self.form == Form::Arrays { b"[" } else { b"{" })
    }

    fn begin_cell(&mut self, column: usize) -> Result<(), Halt> {
        let next_column = self.next_column.replace(column + 1);
        match next_column {
            None => self.begin_row()?,
            Some(_) => self.text(b",")?,
        }
        if self.form == Form::Arrays {
            return (next_column.unwrap_or(0)..column).try_for_each(|_| self.text(b"null,"));
        }
        while self.keys.len() <= column {
            self.keys.push(key(&unnamed_column(self.keys.len())));
        }
        self.written += self.keys[column].len() as u64;
        Ok(self.out.write_all(self.keys[column].as_bytes())?)
    }
}

fn key(name: &str) -> String {
    format!("{}:", Value::from(name))
}
