//! Short cuts through the two kinds of run that make up most bytes of open data: members that come in the order of the
//! last record, and positions.
//!
//! Each takes only what is plainly right and leaves the rest, mistakes too, to the grammar. They make no calls, so
//! their state stays in registers.

use super::{
    lexer::{boolean_end, next_byte, plain_number, plain_string_end},
    span::{NumberSpan, StringSpan},
};
use crate::lanes::{block, non_digits, number_stops};

/// A value that is no container.
#[derive(Clone, Copy)]
pub(crate) enum Scalar {
    String(StringSpan),
    Number(NumberSpan),
    Boolean(bool),
    Null,
}

/// A cursor over the members of an object, which a visitor drives for as long as it knows their keys.
pub struct Members<'a> {
    bytes: &'a [u8],
    base: u64,
    /// No member is begun at or past this index.
    limit: usize,
    spans_lines: bool,
    /// Where the latest member starts.
    pub(super) member: usize,
    pub(super) at: usize,
    pub(super) progress: Progress,
}

/// How much of the latest member the visitor has taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Nothing,
    /// Nothing, but it took the member before and the comma.
    Comma,
    Key,
    Value,
}

impl<'a> Members<'a> {
    #[inline(always)]
    pub(super) fn new(bytes: &'a [u8], base: u64, at: usize, limit: usize, spans_lines: bool) -> Self {
        Self { bytes, base, limit, spans_lines, member: at, at, progress: Progress::Nothing }
    }

    /// The text from the next key's opening quote.
    #[inline(always)]
    pub(crate) fn ahead(&self) -> &'a [u8; 32] {
        block(self.bytes, self.at)
    }

    #[inline(always)]
    pub(crate) fn offset(&self) -> u64 {
        self.base + self.at as u64
    }

    /// Steps over a key of `len` bytes, which the visitor has found [`Self::ahead`] with its quotes and colon.
    #[inline(always)]
    pub(crate) fn take_key(&mut self, len: usize) {
        (self.at, self.progress) = (self.at + len + r#""":"#.len(), Progress::Key);
    }

    /// The member's value and its end, if it is plain.
    #[inline(always)]
    pub(crate) fn value(&mut self) -> Option<(Scalar, usize)> {
        let (at, first) = next_byte(self.bytes, self.at, self.spans_lines);
        self.at = at;
        if first == b'"' {
            let end = plain_string_end(self.bytes, at + 1)?;
            return Some((Scalar::String(StringSpan::new(at + 1, end - at - 1, false)), end + 1));
        }
        let (value, end) = if first <= b'9' {
            plain_number(self.bytes, at, first).map(|(number, end)| (Scalar::Number(number), end))?
        } else if block::<4>(self.bytes, at) == b"null" {
            (Scalar::Null, at + 4)
        } else {
            (Scalar::Boolean(first == b't'), boolean_end(self.bytes, at)?)
        };
        // What touches the padding may go on in the next window.
        (self.bytes[end] != 0).then_some((value, end))
    }

    /// Steps over the value, and says whether another member follows.
    #[inline(always)]
    pub(crate) fn take_value(&mut self, end: usize) -> bool {
        (self.at, self.progress) = (end, Progress::Value);
        if self.bytes[end] != b',' {
            return false;
        }
        let (next, _) = next_byte(self.bytes, end + 1, self.spans_lines);
        (self.member, self.at, self.progress) = (next, next, Progress::Comma);
        next < self.limit
    }
}

/// A run of arrays of two or three plain numbers that all have one length.
#[derive(Clone, Copy)]
pub struct Tuples<'a> {
    /// The offsets of the first opening bracket, and of the last closing one.
    pub(crate) first: u64,
    pub(crate) last: u64,
    pub(crate) count: usize,
    pub(crate) width: usize,
    pub(crate) numbers: &'a [NumberSpan],
}

/// Room for a whole number of pairs and of triples.
pub(super) type TupleNumbers = [NumberSpan; 384];

/// Reads tuples of `WIDTH` numbers from the opening bracket at `at`. No later one starts at or past `limit`.
/// Returns the end of the last, and how many there are.
#[inline(never)]
pub(super) fn tuples<const WIDTH: usize>(
    bytes: &[u8],
    mut at: usize,
    limit: usize,
    spans_lines: bool,
    numbers: &mut TupleNumbers,
) -> (usize, usize) {
    let (mut end, mut count) = (at, 0);
    for tuple in numbers.as_chunks_mut::<WIDTH>().0 {
        let Some(after) = tight_tuple(bytes, at, tuple).or_else(|| spaced_tuple(bytes, at, spans_lines, tuple)) else {
            break;
        };
        (end, count, at) = (after, count + 1, after + 1);
        if block::<2>(bytes, end) != b",[" {
            let (comma, b',') = next_byte(bytes, end, spans_lines) else { break };
            let (next, b'[') = next_byte(bytes, comma + 1, spans_lines) else { break };
            at = next;
        }
        if at >= limit {
            break;
        }
    }
    (end, count)
}

/// A tuple with no spaces, read from two masks of all its bytes.
///
/// Where each number ends comes from one mask alone, and the reading only confirms it. So no number waits for the last.
#[inline(always)]
fn tight_tuple<const WIDTH: usize>(bytes: &[u8], at: usize, tuple: &mut [NumberSpan; WIDTH]) -> Option<usize> {
    let chunk = block::<64>(bytes, at);
    let (mut ends, mut marks, mut start) = (number_stops::<3>(chunk) & !1, non_digits::<3>(chunk) & !1, 1);
    for (index, number) in tuple.iter_mut().enumerate() {
        let end = (ends | 1 << 63).trailing_zeros() as usize;
        let is_closed = chunk[end] == if index + 1 < WIDTH { b',' } else { b']' };
        if !is_closed || number.read(chunk, at, start, chunk[start % 64] == b'-', marks)? != end {
            return None;
        }
        number.index = index as u8;
        // The bits above the lowest end.
        let later = ends ^ ends.wrapping_neg();
        (ends, marks, start) = (ends & later, marks & later, end + 1);
    }
    // The masks show every byte past their own as an end, so what reaches those was misread.
    (start <= 48).then_some(at + start)
}

#[inline(always)]
fn spaced_tuple<const WIDTH: usize>(
    bytes: &[u8],
    mut at: usize,
    spans_lines: bool,
    tuple: &mut [NumberSpan; WIDTH],
) -> Option<usize> {
    for (index, slot) in tuple.iter_mut().enumerate() {
        let (start, first) = next_byte(bytes, at + 1, spans_lines);
        let (number, end) = plain_number(bytes, start, first)?;
        let mark;
        (at, mark) = next_byte(bytes, end, spans_lines);
        if mark != if index + 1 < WIDTH { b',' } else { b']' } {
            return None;
        }
        *slot = number.at_index(index as u64);
    }
    Some(at + 1)
}
