//! Sixteen bytes at a time, in safe code, with the vectors that every x86-64 and ARM64 processor has.

use wide::u8x16;

/// Zero bytes after any text that is read in blocks. They spare the loops a test for the end, and since JSON allows a
/// NUL nowhere, they stop every token.
pub(crate) const PADDING: usize = 64;

/// `N` bytes of padded text.
#[inline(always)]
pub(crate) fn block<const N: usize>(bytes: &[u8], at: usize) -> &[u8; N] {
    // Indices fit 32 bits. Saying so spares the check that the sum does not wrap.
    let at = at as u32 as usize;
    bytes[at..at + N].try_into().expect("the range is N bytes long")
}

#[inline(always)]
pub(crate) fn vector(bytes: &[u8], at: usize) -> u8x16 {
    u8x16::from_array(*block(bytes, at))
}

/// All ones in each lane that is at most `limit`. SSE2 has an unsigned minimum but no unsigned comparison.
#[inline(always)]
fn at_most(lanes: u8x16, limit: u8) -> u8x16 {
    lanes.min(u8x16::splat(limit)).simd_eq(lanes)
}

/// All ones in each lane that holds a digit. The subtraction wraps everything below `0` round to the top.
#[inline(always)]
pub(crate) fn digits(lanes: u8x16) -> u8x16 {
    at_most(lanes - u8x16::splat(b'0'), 9)
}

/// A bit for each of 32 bytes that is not a digit, and all higher bits set, so that there is always a lowest.
#[inline(always)]
pub(crate) fn non_digits(bytes: &[u8]) -> u64 {
    !u64::from(digits(vector(bytes, 0)).to_bitmask() | digits(vector(bytes, 16)).to_bitmask() << 16)
}

/// Like [`non_digits`], but the signs `-`, `.` and `/`, which lie just below the digits, pass too.
#[inline(always)]
pub(crate) fn number_stops(bytes: &[u8]) -> u64 {
    let passes = |at| at_most(vector(bytes, at) - u8x16::splat(b'-'), b'9' - b'-').to_bitmask();
    !u64::from(passes(0) | passes(16) << 16)
}

/// A bit for each of 32 bytes that is the same in both texts.
#[inline(always)]
pub(crate) fn same_bytes(a: &[u8; 32], b: &[u8; 32]) -> u32 {
    let same = |at| vector(a, at).simd_eq(vector(b, at)).to_bitmask();
    same(0) | same(16) << 16
}

/// A bit for each byte that ends a string's plain text: a quote, a backslash or a control character.
#[inline(always)]
pub(crate) fn string_stops(lanes: u8x16) -> u32 {
    // Flipping bit 1 turns the quote (0x22) into 0x20 and keeps the controls below it: one comparison finds them all.
    (at_most(lanes ^ u8x16::splat(2), 0x20) | lanes.simd_eq(u8x16::splat(b'\\'))).to_bitmask()
}

/// How many spaces the sixteen bytes start with.
#[inline(always)]
pub(crate) fn leading_spaces(lanes: u8x16) -> usize {
    lanes.simd_eq(u8x16::splat(b' ')).to_bitmask().trailing_ones() as usize
}

/// Text that is followed by [`PADDING`] readable bytes, whatever they hold.
#[derive(Clone, Copy)]
pub(crate) struct Padded<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) len: usize,
}

/// For each length up to sixteen, a mask of that many bytes.
const KEEP: [[u64; 2]; 17] = {
    let mut masks = [[u64::MAX; 2]; 17];
    let mut len = 0;
    while len < 16 {
        let mask = (1u128 << (8 * len)) - 1;
        masks[len] = [mask as u64, (mask >> 64) as u64];
        len += 1;
    }
    masks
};

impl<'a> Padded<'a> {
    /// Pads the text in its own buffer.
    pub(crate) fn in_place(text: &'a mut String) -> Self {
        const ZEROS: &str = match str::from_utf8(&[0; PADDING]) {
            Ok(zeros) => zeros,
            Err(_) => unreachable!(),
        };
        let len = text.len();
        text.push_str(ZEROS);
        Self { bytes: text.as_bytes(), len }
    }

    #[inline(always)]
    pub(crate) fn text(self) -> &'a [u8] {
        &self.bytes[..self.len]
    }

    /// The first eight bytes, with zeros past the end of the text.
    #[inline(always)]
    pub(crate) fn head(self) -> u64 {
        u64::from_le_bytes(*block(self.bytes, 0)) & KEEP[self.len.min(16)][0]
    }

    /// The first sixteen bytes as two words, with zeros past the end of the text.
    #[inline(always)]
    pub(crate) fn words(self) -> [u64; 2] {
        let (words, keep) = (two_words(self.bytes), KEEP[self.len.min(16)]);
        [words[0] & keep[0], words[1] & keep[1]]
    }

    /// A hash of the text, and whether it is ASCII, from one read of it.
    ///
    /// Not a library's hasher: those branch on the length to avoid reading past the end, and mispredict on most
    /// values. They are also free to change between versions, which would change every estimate.
    #[inline(always)]
    pub(crate) fn digest(self) -> (u64, bool) {
        let (mut hash, mut seen, mut rest) = (0x243f_6a88_85a3_08d3 ^ self.len as u64, 0, self);
        let mut absorb = |[low, high]: [u64; 2]| {
            hash = fold(low ^ 0x9319_8a2e_8370_f344, high ^ hash.rotate_left(23));
            seen |= low | high;
        };
        while rest.len > 16 {
            absorb(two_words(rest.bytes));
            rest = Self { bytes: &rest.bytes[16..], len: rest.len - 16 };
        }
        absorb(rest.words());
        (fold(hash, 0xa409_3822_299f_31d1), seen & 0x8080_8080_8080_8080 == 0)
    }

    /// A hash of a number's spelling. Up to 32 bytes it has no branch, since lengths straddle sixteen at random.
    #[inline(always)]
    pub(crate) fn number_hash(self) -> u64 {
        if self.len > 32 {
            return !self.digest().0;
        }
        let (text, keep) = (block::<32>(self.bytes, 0), keep_32(self.len));
        let [a, b, c, d] =
            [0, 8, 16, 24].map(|at| u64::from_le_bytes(*block(text, at)) & u64::from_le_bytes(*block(keep, at)));
        fold(fold(a ^ 0x082e_fa98_ec4e_6c89, b ^ 0xbe54_66cf_34e9_0c6c) ^ c, d ^ 0xc0ac_29b7_c97c_50dd)
    }
}

/// All ones in the first `len` of 32 bytes.
#[inline(always)]
pub(crate) fn keep_32(len: usize) -> &'static [u8; 32] {
    const ONES_THEN_ZEROS: [[u8; 32]; 2] = [[0xff; 32], [0; 32]];
    block(ONES_THEN_ZEROS.as_flattened(), 32 - len.min(32))
}

#[inline(always)]
fn two_words(bytes: &[u8]) -> [u64; 2] {
    let both = u128::from_le_bytes(*block(bytes, 0));
    [both as u64, (both >> 64) as u64]
}

/// Mixes two words: the halves of their product, one laid over the other.
#[inline(always)]
pub(crate) fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
