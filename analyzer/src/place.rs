//! Lines and columns.

use std::fmt;

use memchr::{memchr_iter, memmem, memrchr2};
use serde::{Deserialize, Serialize};

/// A place in a document's text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// From 1. LF, CR and CRLF each end a line.
    pub line: u64,
    /// From 1, in characters.
    pub column: u64,
    /// From 0, in bytes of the unpacked text as UTF-8.
    pub offset: u64,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

impl Place {
    pub(crate) const START: Self = Self { line: 1, column: 1, offset: 0 };

    /// The place after a text that, on its own, ends at `end`.
    pub(crate) fn then(self, end: Self) -> Self {
        let column = if end.line == 1 { self.column + end.column - 1 } else { end.column };
        Self { line: self.line + end.line - 1, column, offset: self.offset + end.offset }
    }

    /// The place after some more text. The byte before that text may be the first half of a CRLF.
    pub(crate) fn after(self, bytes: &[u8], byte_before: Option<u8>) -> Self {
        let offset = self.offset + bytes.len() as u64;
        let Some(last_end) = memrchr2(b'\n', b'\r', bytes) else {
            return Self { offset, column: self.column + bytecount::num_chars(bytes) as u64, ..self };
        };
        let returns = memchr_iter(b'\r', bytes).count();
        let pairs = if returns > 0 { memmem::find_iter(bytes, b"\r\n").count() } else { 0 };
        let split_pair = usize::from(byte_before == Some(b'\r') && bytes[0] == b'\n');
        let line = self.line + (memchr_iter(b'\n', bytes).count() + returns - pairs - split_pair) as u64;
        Self { offset, line, column: 1 + bytecount::num_chars(&bytes[last_end + 1..]) as u64 }
    }
}
