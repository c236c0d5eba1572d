//! Rows of one table, in a few allocations.

use crate::table::Type;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell {
    Null,
    Boolean(bool),
    Integer(i64),
    Real(f64),
    /// A stretch of the batch's text. Decimals, dates and JSON are text too.
    Text {
        start: usize,
        end: usize,
    },
    /// A stretch of the batch's blobs.
    Blob {
        start: usize,
        end: usize,
    },
}

pub struct Batch {
    pub table: usize,
    pub width: usize,
    /// Row after row.
    pub cells: Vec<Cell>,
    pub text: String,
    pub blobs: Vec<u8>,
}

impl Batch {
    /// The most that a batch gathers before it is handed on.
    pub const BYTES: usize = 1 << 20;

    pub fn new(table: usize, width: usize) -> Self {
        Self { table, width, cells: Vec::new(), text: String::new(), blobs: Vec::new() }
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, Cell> {
        self.cells.chunks_exact(self.width)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + self.text.len() + self.blobs.len()
    }

    /// The cell for the text that `write` appends.
    #[inline]
    pub fn write(&mut self, write: impl FnOnce(&mut String)) -> Cell {
        let start = self.text.len();
        write(&mut self.text);
        Cell::Text { start, end: self.text.len() }
    }

    pub fn write_blob(&mut self, bytes: &[u8]) -> Cell {
        let start = self.blobs.len();
        self.blobs.extend(bytes);
        Cell::Blob { start, end: self.blobs.len() }
    }

    /// The cell for the text of a value in a column of some type, unless it is no such value.
    #[inline]
    pub fn parse(&mut self, kind: Type, text: &str) -> Option<Cell> {
        match kind {
            Type::Boolean => text.parse().ok().map(Cell::Boolean),
            Type::Integer | Type::BigInteger => text.parse().ok().map(Cell::Integer),
            Type::Real => text.parse().ok().map(Cell::Real),
            _ => Some(self.write(|out| out.push_str(text))),
        }
    }

    /// Empties the batch, and gives what it held.
    pub fn take(&mut self) -> Self {
        let cells = Vec::with_capacity(self.cells.len());
        let text = String::with_capacity(self.text.len().min(Self::BYTES));
        std::mem::replace(self, Self { cells, text, blobs: Vec::new(), ..*self })
    }
}
