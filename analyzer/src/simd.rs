//! Sixteen bytes at a time, in safe code, with the vectors that every x86-64 and ARM64 processor has.

use simdutf8::basic::from_utf8;
use wide::{
    bytemuck::{cast, cast_slice_mut},
    i8x16, u8x16,
};

/// Zero bytes after any text that is read in blocks. They spare the loops a test for the end, and since JSON allows a
/// NUL nowhere, they stop every token.
pub(crate) const PADDING: usize = 256;

/// So much text that the compiler can see every index found by a mask to lie inside it, and so checks none.
pub(crate) type Lookahead = [u8; 192];

pub(crate) const ZEROS: &str = match str::from_utf8(&[0; PADDING]) {
    Ok(zeros) => zeros,
    Err(_) => unreachable!(),
};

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
fn digits(lanes: u8x16) -> u8x16 {
    at_most(lanes - u8x16::splat(b'0'), 9)
}

/// The bits of the first `VECTORS` times sixteen bytes, from a test of each sixteen.
#[inline(always)]
pub(crate) fn mask<const VECTORS: usize>(bytes: &[u8], test: impl Fn(u8x16) -> u32) -> u64 {
    let mut mask = 0;
    for index in 0..VECTORS {
        mask |= u64::from(test(vector(bytes, 16 * index))) << (16 * index);
    }
    mask
}

/// A bit for each byte of the first `VECTORS` times sixteen that is not a digit. All higher bits are set.
#[inline(always)]
pub(crate) fn non_digits<const VECTORS: usize>(bytes: &[u8]) -> u64 {
    // This takes `9` to the very top of the signed bytes, so that one signed comparison finds the range.
    const LIFT: u8 = 0x7f - b'9';
    let below = i8x16::splat((b'0' + LIFT - 1).cast_signed());
    !mask::<VECTORS>(bytes, |lanes| (lanes + u8x16::splat(LIFT)).cast_signed().simd_gt(below).to_bitmask())
}

/// A bit for each byte of the first `VECTORS` times sixteen that is this one.
#[inline(always)]
pub(crate) fn mask_of<const VECTORS: usize>(bytes: &[u8], byte: u8) -> u64 {
    mask::<VECTORS>(bytes, |lanes| lanes.simd_eq(u8x16::splat(byte)).to_bitmask())
}

/// Under 32 bytes, which one comparison finds at the start of a text.
#[derive(Clone, Copy)]
pub(crate) struct Prefix {
    pub(crate) bytes: [u8; 32],
    /// A bit for each byte that does not matter.
    unused: u32,
    pub(crate) len: u8,
}

impl Prefix {
    /// No text holds this byte.
    pub(crate) const NONE: Self = Self { bytes: [0xff; 32], unused: 0, len: 0 };

    #[inline(always)]
    pub(crate) fn new(bytes: [u8; 32], len: usize) -> Self {
        Self { bytes, unused: u32::MAX << len, len: len as u8 }
    }

    /// A key with its quotes and its colon, if that fits and needs no escape.
    #[inline(always)]
    pub(crate) fn of_key(key: Padded<'_>) -> Self {
        let end = key.len + 1;
        if end + 2 >= 32 || (mask::<2>(key.front, string_stops).trailing_zeros() as usize) < key.len {
            return Self::NONE;
        }
        let mut bytes = [b'"'; 32];
        bytes[1..].copy_from_slice(&key.front[..31]);
        bytes[end..end + 2].copy_from_slice(b"\":");
        Self::new(bytes, end + 2)
    }

    #[inline(always)]
    pub(crate) fn starts(&self, text: &[u8; 32]) -> bool {
        let same = |at| vector(text, at).simd_eq(vector(&self.bytes, at)).to_bitmask();
        same(0) | same(16) << 16 | self.unused == u32::MAX
    }
}

/// The start of a text, in which any digit may stand for any other.
#[derive(Clone, Copy)]
pub(crate) struct Pattern<const VECTORS: usize> {
    least: [u8x16; VECTORS],
    leeway: [u8x16; VECTORS],
}

/// That of zeros alone.
impl<const VECTORS: usize> Default for Pattern<VECTORS> {
    fn default() -> Self {
        Self { least: [u8x16::ZERO; _], leeway: [u8x16::ZERO; _] }
    }
}

impl<const VECTORS: usize> Pattern<VECTORS> {
    /// That of the first `len` bytes.
    #[inline(always)]
    pub(crate) fn of(text: &[u8], len: usize) -> Self {
        let mut pattern = Self::default();
        for index in 0..VECTORS {
            let lanes = vector(text, 16 * index);
            let past = !vector(keep_32(len.saturating_sub(16 * index)), 0);
            pattern.least[index] = digits(lanes).select(u8x16::splat(b'0'), lanes);
            pattern.leeway[index] = digits(lanes) & u8x16::splat(9) | past;
        }
        pattern
    }

    /// For the index of a digit.
    #[inline(always)]
    pub(crate) fn forbid_zero(&mut self, at: usize) {
        cast_slice_mut(&mut self.least)[at] = b'1';
        cast_slice_mut(&mut self.leeway)[at] = 8_u8;
    }

    #[inline(always)]
    pub(crate) fn starts(&self, text: &[u8]) -> bool {
        let mut excess = u8x16::ZERO;
        for index in 0..VECTORS {
            // What is below the least wraps round to the top.
            excess |= (vector(text, 16 * index) - self.least[index]).saturating_sub(self.leeway[index]);
        }
        excess == u8x16::ZERO
    }
}

/// A bit for each byte that ends a string's plain text: a quote, a backslash or a control character.
#[inline(always)]
pub(crate) fn string_stops(lanes: u8x16) -> u32 {
    // This takes the controls to the top of the signed bytes, and the quote just below: one comparison finds them all.
    let is_low = (lanes ^ u8x16::splat(0x7d)).cast_signed().simd_gt(i8x16::splat(0x5e));
    (is_low.cast_unsigned() | lanes.simd_eq(u8x16::splat(b'\\'))).to_bitmask()
}

/// Copies a text, and says whether it can stand between quotes with no escape. It needs no padding, since its last
/// bytes are taken twice. One branch on the length serves both jobs, and it is a coin toss.
///
/// It saves 1% on real small files, and is one of the small savings that `docs/speed.md` adds up.
#[inline(always)]
pub(crate) fn copy_verbatim(text: &[u8], buffer: &mut [u8]) -> bool {
    let buffer = &mut buffer[..text.len()];
    let mut stops = 0;
    let last: [u8; 16] = match *text {
        [] => return true,
        [first, .., last] | [first @ last] if text.len() < 4 => {
            let middle = text[text.len() / 2];
            buffer[0] = first;
            buffer[text.len() / 2] = middle;
            buffer[text.len() - 1] = last;
            cast([[first, middle, last, last]; 4])
        }
        _ if text.len() < 8 => cast([copy_ends::<4>(text, buffer); 2]),
        _ if text.len() < 16 => cast(copy_ends::<8>(text, buffer)),
        _ => {
            for (chunk, buffer) in text.as_chunks::<16>().0.iter().zip(buffer.as_chunks_mut().0) {
                *buffer = *chunk;
                stops |= string_stops(vector(chunk, 0));
            }
            copy_ends(text, buffer)[1]
        }
    };
    stops | string_stops(vector(&last, 0)) == 0
}

#[inline(always)]
fn copy_ends<const N: usize>(text: &[u8], buffer: &mut [u8]) -> [[u8; N]; 2] {
    [0, text.len() - N].map(|at| {
        buffer[at..at + N].copy_from_slice(&text[at..at + N]);
        *block(text, at)
    })
}

/// Text that is followed by 64 readable bytes, whatever they hold.
#[derive(Clone, Copy)]
pub(crate) struct Padded<'a> {
    /// Of a fixed size, so that reading it needs no checks.
    pub(crate) front: &'a [u8; 64],
    bytes: &'a [u8],
    start: usize,
    pub(crate) len: usize,
}

/// For each length, a mask of that many bytes out of 24. Its rows are a power of two wide, to be found by a shift.
const KEEP: [[u64; 4]; 256] = {
    let mut masks = [[0; 4]; 256];
    let mut len = 1;
    while len < masks.len() {
        masks[len] = masks[len - 1];
        if len <= 24 {
            masks[len][(len - 1) / 8] |= 0xff << ((len - 1) % 8 * 8);
        }
        len += 1;
    }
    masks
};

impl<'a> Padded<'a> {
    /// The longest text that is hashed without a loop.
    pub(crate) const ONE_ROUND: usize = 24;

    #[inline(always)]
    pub(crate) fn new(bytes: &'a [u8], start: usize, len: usize) -> Self {
        Self { front: block(bytes, start), bytes, start, len }
    }

    /// Pads the text in its own buffer.
    pub(crate) fn in_place(text: &'a mut String) -> Self {
        let len = text.len();
        text.push_str(&ZEROS[..64]);
        Self::new(text.as_bytes(), 0, len)
    }

    #[inline(always)]
    pub(crate) fn text(self) -> &'a [u8] {
        &self.bytes[self.start..self.start + self.len]
    }

    /// Empty if it is not UTF-8. A whole block is checked faster than a few bytes are, which saves 3% on small
    /// files with ids as keys.
    pub(crate) fn as_str(self) -> &'a str {
        let in_front = from_utf8(self.front).ok().and_then(|front| front.get(..self.len));
        in_front.unwrap_or_else(|| from_utf8(self.text()).unwrap_or_default())
    }

    /// The text and all that follows it. A slice passes to a function in registers, where all of this would not.
    #[inline(always)]
    pub(crate) fn with_padding(self) -> &'a [u8] {
        &self.bytes[self.start..]
    }

    #[inline(always)]
    pub(crate) fn words<const N: usize>(self) -> [u64; N] {
        words(self.front, self.len)
    }

    /// The length in characters.
    #[inline(always)]
    pub(crate) fn chars(self) -> usize {
        bytecount::num_chars(self.text())
    }

    /// A hash of the text, and whether it is ASCII, from one read of it.
    ///
    /// Not a library's hasher: those branch on each short length to avoid reading past the end, and mispredict on most
    /// values. They are also free to change between versions, which would change every estimate.
    #[inline(always)]
    pub(crate) fn digest(self) -> (u64, bool) {
        let start = |[a, b, c]: [u64; 3]| (mix([a, b, c], self.len as u64), a | b | c);
        let (mut hash, mut seen);
        if self.len <= Self::ONE_ROUND {
            (hash, seen) = start(self.words());
        } else {
            (hash, seen) = start(words(self.front, Self::ONE_ROUND));
            // The last block overlaps the one before, which spares it a mask.
            let text = self.text();
            let last = text.last_chunk::<24>().unwrap_or(&[0; 24]);
            let mut absorb = |block: &[u8; 24]| {
                let [a, b, c] = [0, 8, 16].map(|at| word(block, at));
                hash = mix([a, b, c], hash);
                seen = seen | a | b | c;
            };
            text[24..text.len() - 1].as_chunks::<24>().0.iter().for_each(&mut absorb);
            absorb(last);
        }
        (hash, seen & 0x8080_8080_8080_8080 == 0)
    }
}

/// The first `N` words of a text, up to three, with zeros past `len` bytes.
#[inline(always)]
pub(crate) fn words<const N: usize>(bytes: &[u8], len: usize) -> [u64; N] {
    let keep = &KEEP[len.min(255)];
    std::array::from_fn(|index| word(bytes, 8 * index) & keep[index])
}

#[inline(always)]
fn word(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(*block(bytes, at))
}

/// Two rounds, since one leaves the low bits too regular for counting distinct values by them.
#[inline(always)]
pub(crate) fn mix([a, b, c]: [u64; 3], seed: u64) -> u64 {
    fold(fold(a ^ 0x9319_8a2e_8370_f344, b ^ 0xbe54_66cf_b4e9_8c6c) ^ seed, c ^ 0xc0ac_29b7_c97c_d0dd)
}

/// All ones in the first `len` of 32 bytes.
#[inline(always)]
fn keep_32(len: usize) -> &'static [u8; 32] {
    const ONES_THEN_ZEROS: [[u8; 32]; 2] = [[0xff; 32], [0; 32]];
    block(ONES_THEN_ZEROS.as_flattened(), 32 - len.min(32))
}

/// A table of whether each byte is one of these.
pub(crate) const fn byte_set(mut members: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    while let [byte, rest @ ..] = members {
        set[*byte as usize] = true;
        members = rest;
    }
    set
}

/// Mixes two words: the halves of their product, one laid over the other.
#[inline(always)]
pub(crate) fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
