//! The children of one array or object, pulled one by one from a text that has been scanned already.
//!
//! The scanner pushes tokens, and cannot be in many places at once as the columns of a row need. This checks nothing,
//! and only looks for where each value ends.

use std::io::{self, BufRead, BufReader};

use serde::de::DeserializeOwned;

use crate::{Document, Error, input::BytesReader};

/// Small, since each column of a wide table has a buffer.
const BUFFER_BYTES: usize = 8 << 10;

pub(crate) struct Children<R = BufReader<BytesReader>> {
    text: R,
    /// Of the next byte of `text`.
    offset: u64,
    has_keys: bool,
    has_ended: bool,
    key: Vec<u8>,
    json: Vec<u8>,
}

/// An item or a member, as it is written.
#[derive(Clone, Copy)]
pub(crate) struct Child<'a> {
    /// With its quotes. An item has none.
    pub(crate) key: &'a [u8],
    pub(crate) key_offset: u64,
    /// Only the first byte, if it was [skipped](Children::skip).
    pub(crate) json: &'a [u8],
    pub(crate) offset: u64,
}

impl<'a> Child<'a> {
    pub(crate) fn name(self) -> Option<String> {
        serde_json::from_slice(self.key).ok()
    }

    /// The key without its quotes, and with any escapes as they are.
    pub(crate) fn raw_key(self) -> &'a str {
        str::from_utf8(self.key).unwrap_or_default().trim_matches('"')
    }

    pub(crate) fn parse<T: DeserializeOwned>(self) -> Option<T> {
        serde_json::from_slice(self.json).ok()
    }

    pub(crate) fn is_array(self) -> bool {
        self.json.starts_with(b"[")
    }

    pub(crate) fn is_object(self) -> bool {
        self.json.starts_with(b"{")
    }

    /// Those of an array or an object that was not skipped.
    pub(crate) fn children(self) -> Result<Children<&'a [u8]>, Error> {
        Children::new(self.json, self.offset).opened()
    }
}

impl Children {
    /// Those of the array or object that starts at an offset.
    pub(crate) fn at(document: &Document, offset: u64) -> Result<Self, Error> {
        Self::values_from(document, offset).opened()
    }

    /// The values that stand back to back from an offset on, as the records of JSON Lines do.
    pub(crate) fn values_from(document: &Document, offset: u64) -> Self {
        Self::new(BufReader::with_capacity(BUFFER_BYTES, document.text.reader(offset)), offset)
    }
}

/// The offset just past the value that starts at an offset.
pub(crate) fn end_of_value(document: &Document, offset: u64) -> Result<u64, Error> {
    let mut values = Children::values_from(document, offset);
    values.skip()?;
    Ok(values.offset)
}

pub(crate) fn changed() -> Error {
    io::Error::other("the file changed while it was being read; run again when it is complete").into()
}

impl<R: BufRead> Children<R> {
    fn new(text: R, offset: u64) -> Self {
        Self { text, offset, has_keys: false, has_ended: false, key: Vec::new(), json: Vec::new() }
    }

    fn opened(mut self) -> Result<Self, Error> {
        self.has_keys = match self.next_byte()? {
            Some(b'{') => true,
            Some(b'[') => false,
            _ => return Err(changed()),
        };
        self.consume(1);
        Ok(self)
    }

    pub(crate) fn next(&mut self) -> Result<Option<Child<'_>>, Error> {
        self.advance(usize::MAX)
    }

    /// The next child without its text, which may be most of the document.
    pub(crate) fn skip(&mut self) -> Result<Option<Child<'_>>, Error> {
        self.advance(1)
    }

    /// Where the next child starts, or the container ends.
    pub(crate) fn next_offset(&mut self) -> Result<u64, Error> {
        self.next_byte()?;
        Ok(self.offset)
    }

    /// The next child, of a container that is known to have one.
    pub(crate) fn expect_next(&mut self) -> Result<Child<'_>, Error> {
        self.next()?.ok_or_else(changed)
    }

    fn advance(&mut self, most_kept: usize) -> Result<Option<Child<'_>>, Error> {
        self.has_ended = self.has_ended || matches!(self.next_byte()?, None | Some(b']' | b'}'));
        if self.has_ended {
            return Ok(None);
        }
        let key_offset = self.offset;
        if self.has_keys {
            self.read_value(usize::MAX)?;
            std::mem::swap(&mut self.key, &mut self.json);
            self.next_byte()?;
        }
        let offset = self.offset;
        self.read_value(most_kept)?;
        Ok(Some(Child { key: &self.key, key_offset, json: &self.json, offset }))
    }

    fn consume(&mut self, len: usize) {
        self.text.consume(len);
        self.offset += len as u64;
    }

    /// Moves past white space and separators, and gives the byte that follows them.
    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.text.fill_buf()?.first() {
                Some(&byte) if is_between_values(byte) => self.consume(1),
                other => return Ok(other.copied()),
            }
        }
    }

    fn read_value(&mut self, most_kept: usize) -> io::Result<()> {
        self.json.clear();
        let mut nesting = Nesting::default();
        loop {
            let bytes = self.text.fill_buf()?;
            let end = nesting.find_end(bytes);
            let len = end.unwrap_or(bytes.len());
            let kept = len.min(most_kept - self.json.len());
            self.json.try_reserve(kept)?;
            self.json.extend_from_slice(&bytes[..kept]);
            self.consume(len);
            if end.is_some() || len == 0 {
                return Ok(());
            }
        }
    }
}

fn is_between_values(byte: u8) -> bool {
    // The last is the record separator of RFC 7464.
    matches!(byte, b',' | b':' | b' ' | b'\n' | b'\r' | b'\t' | 0x1e)
}

/// How far into a value the bytes so far have gone.
#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    after_backslash: bool,
}

impl Nesting {
    /// How many of these bytes are still the value's, if it ends among them.
    fn find_end(&mut self, bytes: &[u8]) -> Option<usize> {
        for (index, &byte) in bytes.iter().enumerate() {
            match byte {
                _ if self.after_backslash => self.after_backslash = false,
                b'\\' => self.after_backslash = true,
                b'"' if self.in_string && self.depth == 0 => return Some(index + 1),
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => {}
                b'[' | b'{' => self.depth += 1,
                b']' | b'}' if self.depth <= 1 => return Some(index + self.depth),
                b']' | b'}' => self.depth -= 1,
                _ if self.depth == 0 && is_between_values(byte) => return Some(index),
                _ => {}
            }
        }
        None
    }
}
