//! Going down into a document along some paths, and past everything else.
//!
//! A scan gives every token. A walk keeps track of where they stand: it unwraps a top-level array into its records,
//! asks a [`Guide`] at each object and array whether to enter it, and keeps the guide's state for each that is open.
//! A container that is not entered comes as one span.
//!
//! [`Document::find_rows`] is the walk that follows a single path.

mod rows;

use std::{mem, ops::Range};

pub use self::rows::{FoundRow, Skipped};
use crate::{
    Document, Error, Layout,
    scan::{BadLine, Number, Text, Visitor, scan_str},
};

/// A value that has others in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Container {
    /// `{…}`
    Object,
    /// `[…]`
    Array,
}

/// A value that is no object or array.
#[derive(Clone, Copy)]
pub enum Scalar<'a> {
    /// A string.
    String(Text<'a>),
    /// A number.
    Number(Number<'a>),
    /// `true` or `false`.
    Boolean(bool),
    /// `null`
    Null,
}

impl Scalar<'_> {
    /// Appends the value as the document spells it.
    #[inline]
    pub fn write_json(self, json: &mut String) {
        match self {
            Self::String(text) => json.extend(["\"", text.raw(), "\""]),
            Self::Number(number) => json.push_str(number.raw()),
            Self::Boolean(value) => json.push_str(if value { "true" } else { "false" }),
            Self::Null => json.push_str("null"),
        }
    }

    /// Whether it is `null`.
    #[inline]
    pub fn is_null(self) -> bool {
        matches!(self, Self::Null)
    }
}

/// A piece of a container that is not entered.
#[derive(Clone, Copy)]
pub enum Token<'a> {
    /// An opening bracket.
    Begin(Container),
    /// A closing bracket.
    End(Container),
    /// The key of the value that comes next.
    Key(Text<'a>),
    /// A value.
    Scalar(Scalar<'a>),
}

/// Says where a walk goes, and takes what it finds there. An error stops the walk.
///
/// Each `parent` is the frame of the container that holds the value, or for a record the frame that the walk was given.
#[expect(unused_variables, reason = "the names document the arguments")]
pub trait Guide {
    /// What stops a walk: the document's faults, and any of the guide's own.
    type Error: From<Error>;
    /// What the guide keeps for a container that it has entered.
    type Frame;

    /// The key of the value that comes next.
    fn key(&mut self, parent: &mut Self::Frame, key: Text<'_>) -> Result<(), Self::Error>;

    /// A value that is no container.
    fn scalar(&mut self, parent: &mut Self::Frame, value: Scalar<'_>, span: Range<u64>) -> Result<(), Self::Error>;

    /// A container begins. With a frame it is entered, and without one it is passed.
    fn enter(
        &mut self,
        parent: &mut Self::Frame,
        container: Container,
        offset: u64,
    ) -> Result<Option<Self::Frame>, Self::Error>;

    /// A container that was entered has ended.
    fn leave(&mut self, frame: Self::Frame, end: u64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Each token of a container that is being passed, its own brackets too.
    #[inline]
    fn token(&mut self, token: Token<'_>) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A container that was not entered has ended.
    fn passed(&mut self, span: Range<u64>) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A line of JSON Lines is skipped.
    fn malformed_line(&mut self, line: BadLine) {}
}

impl Document {
    /// Walks the records. To take a top-level array for one record, give [`Layout::Sequence`].
    pub fn walk<G: Guide>(&self, layout: Layout, records: G::Frame, guide: &mut G) -> Result<(), G::Error> {
        self.scan(layout, &mut Walk { unwraps_array: layout == Layout::Document, ..Walk::new(records, guide) })
    }
}

/// Walks whole values that stand back to back in memory. Each is a record, and offsets are into `text`.
pub fn walk_str<G: Guide>(text: &str, records: G::Frame, guide: &mut G) -> Result<(), G::Error> {
    scan_str(text, &mut Walk::new(records, guide))
}

struct Walk<'g, G: Guide> {
    guide: &'g mut G,
    frame: G::Frame,
    outer: Vec<G::Frame>,
    /// Nothing has begun yet, and an array that does so holds the records.
    unwraps_array: bool,
    /// How deep the scan is inside a container that is being passed, and where that began.
    passing: usize,
    passing_from: u64,
}

impl<'g, G: Guide> Walk<'g, G> {
    fn new(frame: G::Frame, guide: &'g mut G) -> Self {
        Self { guide, frame, outer: Vec::new(), unwraps_array: false, passing: 0, passing_from: 0 }
    }

    #[inline]
    fn begin(&mut self, container: Container, offset: u64) -> Result<(), G::Error> {
        if self.passing == 0 {
            if mem::take(&mut self.unwraps_array) && container == Container::Array {
                return Ok(());
            }
            if let Some(frame) = self.guide.enter(&mut self.frame, container, offset)? {
                self.outer.push(mem::replace(&mut self.frame, frame));
                return Ok(());
            }
            self.passing_from = offset;
        }
        self.passing += 1;
        self.guide.token(Token::Begin(container))
    }

    #[inline]
    fn end(&mut self, container: Container, end: u64) -> Result<(), G::Error> {
        if self.passing > 0 {
            self.passing -= 1;
            self.guide.token(Token::End(container))?;
            return if self.passing == 0 { self.guide.passed(self.passing_from..end) } else { Ok(()) };
        }
        // The array that holds the records has no frame of its own.
        let Some(parent) = self.outer.pop() else { return Ok(()) };
        self.guide.leave(mem::replace(&mut self.frame, parent), end)
    }

    #[inline]
    fn scalar(&mut self, value: Scalar<'_>, span: Range<u64>) -> Result<(), G::Error> {
        if self.passing > 0 {
            return self.guide.token(Token::Scalar(value));
        }
        self.guide.scalar(&mut self.frame, value, span)
    }
}

impl<G: Guide> Visitor for Walk<'_, G> {
    type Error = G::Error;

    #[inline]
    fn begin_object(&mut self, offset: u64) -> Result<(), G::Error> {
        self.begin(Container::Object, offset)
    }

    #[inline]
    fn begin_array(&mut self, offset: u64) -> Result<(), G::Error> {
        self.begin(Container::Array, offset)
    }

    #[inline]
    fn end_object(&mut self, end: u64) -> Result<(), G::Error> {
        self.end(Container::Object, end)
    }

    #[inline]
    fn end_array(&mut self, end: u64) -> Result<(), G::Error> {
        self.end(Container::Array, end)
    }

    #[inline]
    fn key(&mut self, key: Text<'_>) -> Result<(), G::Error> {
        if self.passing > 0 { self.guide.token(Token::Key(key)) } else { self.guide.key(&mut self.frame, key) }
    }

    #[inline]
    fn string(&mut self, text: Text<'_>) -> Result<(), G::Error> {
        self.scalar(Scalar::String(text), text.offset()..text.end())
    }

    #[inline]
    fn number(&mut self, number: Number<'_>) -> Result<(), G::Error> {
        self.scalar(Scalar::Number(number), number.offset()..number.end())
    }

    #[inline]
    fn boolean(&mut self, value: bool, offset: u64) -> Result<(), G::Error> {
        let len = if value { "true".len() } else { "false".len() };
        self.scalar(Scalar::Boolean(value), offset..offset + len as u64)
    }

    #[inline]
    fn null(&mut self, offset: u64) -> Result<(), G::Error> {
        self.scalar(Scalar::Null, offset..offset + "null".len() as u64)
    }

    fn malformed_line(&mut self, line: BadLine) -> Result<(), G::Error> {
        self.guide.malformed_line(line);
        Ok(())
    }
}
