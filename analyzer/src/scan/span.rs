//! Where a string or a number lies in the window, in eight bytes.

use super::Form;

/// Its start, then its length, then a bit for whether it has escapes.
#[derive(Clone, Copy)]
pub(crate) struct StringSpan(u64);

impl StringSpan {
    #[inline(always)]
    pub(super) fn new(start: usize, len: usize, is_escaped: bool) -> Self {
        Self(start as u64 | (len as u64) << 32 | u64::from(is_escaped) << 63)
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

/// All plain bytes: a `bool` would lend its spare values to an `Option`, and the packing costs more than the reading.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(crate) struct NumberSpan {
    /// The index just past any minus sign.
    digits_start: u32,
    /// Without the sign, and under 48. It is zero for an unusual number.
    pub(crate) len: u8,
    pub(crate) whole_digits: u8,
    /// One if there is a minus sign.
    pub(crate) sign: u8,
    /// Its place in its container: 0, 1, or 2 for any later one.
    pub(crate) index: u8,
}

impl NumberSpan {
    /// Reads a number with no exponent from `chunk[start..]`, where the chunk lies at `origin`, and returns its end
    /// there. `marks` has a bit for each byte from `start` on that is no digit.
    #[inline(always)]
    pub(super) fn read(
        &mut self,
        chunk: &[u8; 64],
        origin: usize,
        start: usize,
        is_negative: bool,
        mut marks: u64,
    ) -> Option<usize> {
        // Subtracting one and masking clears the lowest bit, and subtracting nothing leaves it: no branch either way.
        let mut step_over = |is_there: bool| {
            marks &= marks.wrapping_sub(is_there.into());
            (marks | 1 << 63).trailing_zeros() as usize
        };
        let (first, point) = (start + usize::from(is_negative), step_over(is_negative));
        let end = step_over(chunk[point] == b'.');
        if point == first || end == point + 1 || (chunk[first % 64] == b'0' && point != first + 1) {
            return None;
        }
        (self.digits_start, self.sign) = ((origin + first) as u32, is_negative.into());
        (self.len, self.whole_digits) = ((end - first) as u8, (point - first) as u8);
        Some(end)
    }

    /// A number with an exponent or of great length, or `NaN`, whose spelling must be read again.
    pub(super) fn unusual(start: usize, is_negative: bool) -> Self {
        Self { digits_start: (start + usize::from(is_negative)) as u32, sign: is_negative.into(), ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn at_index(self, index: u64) -> Self {
        Self { index: index.min(2) as u8, ..self }
    }

    #[inline(always)]
    pub(crate) fn start(self) -> usize {
        self.digits_start() - usize::from(self.sign)
    }

    #[inline(always)]
    pub(crate) fn digits_start(self) -> usize {
        self.digits_start as usize
    }

    /// Not for an unusual number.
    #[inline(always)]
    pub(crate) fn end(self) -> usize {
        self.digits_start() + usize::from(self.len)
    }

    #[inline(always)]
    pub(crate) fn is_unusual(self) -> bool {
        self.len == 0
    }

    /// Not for an unusual number.
    #[inline(always)]
    pub(crate) fn form(self) -> Form {
        if self.len == self.whole_digits { Form::Integer } else { Form::Fraction }
    }
}
