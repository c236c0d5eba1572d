//! Where a string or a number lies in the window, in eight bytes.

use crate::simd::{Lookahead, block, non_digits};

/// Its start, then its length, then a bit for whether it has escapes.
#[derive(Clone, Copy)]
pub(crate) struct StringSpan(u64);

impl StringSpan {
    #[inline(always)]
    pub(super) fn new(start: usize, len: usize, is_escaped: bool) -> Self {
        Self(Self::plain(start, len).0 | u64::from(is_escaped) << 63)
    }

    #[inline(always)]
    pub(super) fn plain(start: usize, len: usize) -> Self {
        Self(start as u64 | (len as u64) << 32)
    }

    /// The index just past the opening quote.
    #[inline(always)]
    pub(crate) fn start(self) -> usize {
        self.0 as u32 as usize
    }

    /// The length, if there are no escapes and it is at most `most`. One comparison tells both.
    #[inline(always)]
    pub(crate) fn plain_len(self, most: usize) -> Option<usize> {
        Some((self.0 >> 32) as usize).filter(|&len| len <= most)
    }

    pub(crate) fn raw_len(self) -> usize {
        (self.0 << 1 >> 33) as usize
    }
}

/// How a number is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// With no point and no exponent.
    Integer,
    /// With a point and no exponent.
    Fraction,
    /// With an exponent.
    Exponent,
    /// `NaN`, `Infinity` or `-Infinity`.
    NonFinite,
}

/// Four bytes of start, and one each for the figures below.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(crate) struct NumberSpan([u8; 8]);

const LEN: usize = 4;
const WHOLE_DIGITS: usize = 5;
const SIGN: usize = 6;
const INDEX: usize = 7;

/// What the lengths of some numbers tell.
#[derive(Default)]
pub(crate) struct Extent {
    pub(crate) without_point: u16,
    pub(crate) longest: u8,
    pub(crate) most_whole_digits: u8,
}

impl NumberSpan {
    /// Reads a number with no exponent, of under 32 bytes, that starts a chunk which lies at `at`. Returns its end too.
    #[inline(always)]
    pub(super) fn read(chunk: &Lookahead, at: usize) -> Option<(Self, usize)> {
        let sign = u8::from(chunk[0] == b'-');
        let marks = non_digits::<2>(chunk) - u64::from(sign);
        let point = marks.trailing_zeros() as u8;
        let has_leading_zero = (chunk[usize::from(sign)] == b'0') & (point - sign > 1);
        if point == sign || has_leading_zero {
            return None;
        }
        let mut end = point;
        if chunk[usize::from(point)] == b'.' {
            end = (marks & (marks - 1)).trailing_zeros() as u8;
            if end == point + 1 {
                return None;
            }
        }
        let [a, b, c, d] = (at as u32).to_le_bytes();
        let number = Self([a, b, c, d, end - sign, point - sign, sign.wrapping_neg(), 0]);
        (end < 32 && chunk[usize::from(end)] | 0x20 != b'e').then_some((number, at + usize::from(end)))
    }

    /// A number with an exponent or of great length, or `NaN`, whose spelling must be read again.
    pub(super) fn unusual(start: usize, is_negative: bool) -> Self {
        let [a, b, c, d] = (start as u32).to_le_bytes();
        Self([a, b, c, d, 0, u8::MAX, u8::from(is_negative).wrapping_neg(), 0])
    }

    pub(crate) fn extent(spans: &[Self]) -> Extent {
        let mut extent = Extent::default();
        for span in spans {
            extent.without_point += u16::from(span.len() == span.whole_digits());
            extent.longest = extent.longest.max(span.len());
            extent.most_whole_digits = extent.most_whole_digits.max(span.whole_digits());
        }
        extent
    }

    #[inline(always)]
    pub(crate) fn at_index(mut self, index: u64) -> Self {
        self.0[INDEX] |= index.min(2) as u8;
        self
    }

    #[inline(always)]
    pub(super) fn moved_by(self, bytes: usize) -> Self {
        Self((u64::from_le_bytes(self.0) + bytes as u64).to_le_bytes())
    }

    #[inline(always)]
    pub(crate) fn start(&self) -> usize {
        u32::from_le_bytes(*block(&self.0, 0)) as usize
    }

    /// All ones if there is a minus sign, and else zero.
    #[inline(always)]
    pub(crate) fn sign(&self) -> i64 {
        self.0[SIGN].cast_signed().into()
    }

    /// Without the sign, and under 32. It is zero for an unusual number.
    #[inline(always)]
    pub(crate) fn len(&self) -> u8 {
        self.0[LEN]
    }

    /// The most there can be, for an unusual number.
    #[inline(always)]
    pub(crate) fn whole_digits(&self) -> u8 {
        self.0[WHOLE_DIGITS]
    }

    /// Its index in its container: 0, 1, or 2 for any later one.
    #[inline(always)]
    pub(crate) fn index(&self) -> u8 {
        self.0[INDEX]
    }

    #[inline(always)]
    pub(crate) fn digits_start(&self) -> usize {
        self.start().wrapping_sub(self.sign() as usize)
    }

    /// Not for an unusual number.
    #[inline(always)]
    pub(crate) fn end(&self) -> usize {
        self.digits_start() + usize::from(self.len())
    }

    #[inline(always)]
    pub(crate) fn is_unusual(&self) -> bool {
        self.len() == 0
    }

    /// Not for an unusual number.
    #[inline(always)]
    pub(crate) fn form(&self) -> Form {
        if self.len() == self.whole_digits() { Form::Integer } else { Form::Fraction }
    }
}
