//! Where a string or a number lies in the window, in eight bytes.

use wide::{bytemuck::cast, u8x16, u16x8};

use crate::simd::{Lookahead, block, non_digits, vector};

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

/// Four bytes of start, and one each for the figures below. As plain bytes they can be read by the vector.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(crate) struct NumberSpan([u8; 8]);

const LEN: usize = 4;
const WHOLE_DIGITS: usize = 5;
const SIGN: usize = 6;
const INDEX: usize = 7;

/// What the lengths of some numbers tell.
pub(crate) struct Extent {
    pub(crate) without_point: u16,
    pub(crate) longest: u8,
    pub(crate) most_whole_digits: u8,
}

impl NumberSpan {
    /// Reads a number with no exponent, of under 32 bytes, that starts a chunk which lies at `at`. Returns its end too.
    #[inline(always)]
    pub(super) fn read(chunk: &Lookahead, at: usize) -> Option<(Self, usize)> {
        /// For each first byte, how many whole digits a number may have. One comparison then finds a lack of digits and
        /// a leading zero, where a branch on the count would be a coin toss.
        const MOST_WHOLE: [u8; 256] = {
            let mut most = [0; 256];
            let mut digit = b'1' as usize;
            while digit <= b'9' as usize {
                most[digit] = u8::MAX;
                digit += 1;
            }
            most[b'0' as usize] = 1;
            most
        };
        let sign = u8::from(chunk[0] == b'-');
        let marks = non_digits::<2>(chunk) - u64::from(sign);
        let point = marks.trailing_zeros() as u8;
        if (point - sign).wrapping_sub(1) >= MOST_WHOLE[usize::from(chunk[usize::from(sign)])] {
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

    /// For up to 510 spans, two at a time.
    pub(crate) fn extent(spans: &[Self]) -> Extent {
        let mut most = u8x16::default();
        let mut same = u8x16::default();
        let mut add = |Self(first), Self(second)| {
            let lanes = vector([first, second].as_flattened(), 0);
            // This lays each count of whole digits over its length. All ones is minus one.
            same -= lanes.simd_eq(cast::<_, u8x16>(cast::<_, u16x8>(lanes) >> 8_u32));
            most = most.max(lanes);
        };
        let (pairs, last) = spans.as_chunks();
        pairs.iter().for_each(|&[first, second]| add(first, second));
        last.iter().for_each(|&last| add(last, Self::default()));
        let most = most.to_array();
        let same = same.to_array();
        let most = |at: usize| most[at].max(most[at + 8]);
        Extent {
            without_point: u16::from(same[LEN]) + u16::from(same[LEN + 8]) - last.len() as u16,
            longest: most(LEN),
            most_whole_digits: most(WHOLE_DIGITS),
        }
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
