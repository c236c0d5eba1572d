//! What the scanner feeds.

use super::{Members, Mistake, Number, Text, Tuples};
use crate::Error;

/// Sees every token in order, the brackets of a top-level array too. An error stops the scan.
///
/// Offsets are bytes into the document; an `end` is just past the closing bracket.
#[expect(unused_variables, reason = "the names document the arguments")]
pub trait Visitor {
    /// What stops a scan: the document's faults, and any of the visitor's own.
    type Error: From<Error>;

    /// Whether a string of over a megabyte may come in parts, so that it need never be held whole.
    const TAKES_PARTS: bool = false;

    /// `{`
    fn begin_object(&mut self, offset: u64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// `}`
    fn end_object(&mut self, end: u64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// `[`
    fn begin_array(&mut self, offset: u64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// `]`
    fn end_array(&mut self, end: u64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The key of the value that comes next.
    fn key(&mut self, key: Text<'_>) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A string value.
    fn string(&mut self, text: Text<'_>) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A part of the string value that starts at `offset`, in place of [`Self::string`]. See [`Self::TAKES_PARTS`].
    fn string_part(&mut self, offset: u64, part: Text<'_>, is_last: bool) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A number, or `NaN`, `Infinity` or `-Infinity`.
    fn number(&mut self, number: Number<'_>) -> Result<(), Self::Error> {
        Ok(())
    }

    /// `true` or `false`.
    fn boolean(&mut self, value: bool, offset: u64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// `null`
    fn null(&mut self, offset: u64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A line of JSON Lines that is skipped. None of its tokens is seen.
    fn malformed_line(&mut self, line: BadLine) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Offers the members that come next, in place of [`Self::key`] and of the events for their values.
    #[doc(hidden)]
    #[inline(always)]
    fn members(&mut self, members: &mut Members<'_>) {}

    /// Whether the next items of the open array may come through [`Self::tuples`].
    #[doc(hidden)]
    #[inline(always)]
    fn takes_tuples(&self) -> bool {
        false
    }

    #[doc(hidden)]
    fn tuples(&mut self, tuples: Tuples<'_>) {}

    /// Whether the scan should pause after the key that was just given.
    #[doc(hidden)]
    #[inline(always)]
    fn wants_pause(&self) -> bool {
        false
    }

    /// How many times the usual size each window should be.
    #[doc(hidden)]
    fn windows_wanted(&self) -> usize {
        1
    }

    /// The last sight of the text that the latest tokens lie in, which starts at `offset` and is padded.
    #[doc(hidden)]
    fn window_ends(&mut self, window: &str, offset: u64) {}
}

/// A line that is not one whole value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BadLine {
    /// The offset of its first byte that is not white space.
    pub start: u64,
    /// The offset of the mistake.
    pub offset: u64,
    /// The mistake.
    pub mistake: Mistake,
}

/// Only validates.
pub(crate) struct Ignore;

impl Visitor for Ignore {
    type Error = Error;
    const TAKES_PARTS: bool = true;
}
