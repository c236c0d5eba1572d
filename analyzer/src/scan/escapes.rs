//! Checking escapes, and reading them.

use super::mistake::{Mistake, MistakeAt};
use crate::simd::{Padded, block, byte_set, mask, mask_of, string_stops};

/// A run of a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part<'a> {
    /// Text as it is written.
    Plain(&'a str),
    /// The character that an escape, or a pair of them, stands for.
    Escaped(char),
    /// An escape for half a character.
    LoneSurrogate(u16),
}

/// What the letter after a backslash stands for; zero where it is no short escape.
const SHORT: [u8; 256] = {
    let mut meanings = [0; 256];
    let mut pairs: &[u8] = b"\"\"\\\\//b\x08f\x0cn\nr\rt\t";
    while let [letter, meaning, rest @ ..] = pairs {
        meanings[*letter as usize] = *meaning;
        pairs = rest;
    }
    meanings
};

/// From inside a string of padded text: the index of its closing quote.
#[inline(never)]
pub(super) fn escaped_string_end(bytes: &[u8], mut at: usize) -> Result<usize, MistakeAt> {
    loop {
        let chunk = block::<72>(bytes, at);
        let mut stops = mask::<4>(chunk, string_stops);
        let mut next = 64;
        while stops != 0 {
            let stop = stops.trailing_zeros() as usize;
            match block::<6>(chunk, stop) {
                [b'"', ..] => return Ok(at + stop),
                escape if is_escape(escape) => {}
                escape => return Err(mistake_in(escape, at + stop)),
            }
            // The byte after the backslash may look like a stop too, and may lie in the next chunk.
            stops &= !(3 << stop);
            next = 64.max(stop + 2);
        }
        at += next;
    }
}

/// By tables, since which kind comes next is a coin toss. It saves 11% on text that is full of escapes.
#[inline(always)]
fn is_escape(&[first, kind, ref hex @ ..]: &[u8; 6]) -> bool {
    const HEX: [bool; 256] = byte_set(b"0123456789abcdefABCDEF");
    let is_unit = hex.iter().fold(kind == b'u', |all, &digit| all & HEX[usize::from(digit)]);
    (first == b'\\') & (is_unit | (SHORT[usize::from(kind)] != 0))
}

#[cold]
fn mistake_in(&[first, kind, ref hex @ ..]: &[u8; 6], at: usize) -> MistakeAt {
    let good_digits = hex.iter().take_while(|digit| digit.is_ascii_hexdigit()).count();
    match (first, kind) {
        (b'\\', b'u') => (Mistake::BadEscape, at + 2 + good_digits),
        (b'\\', _) => (Mistake::BadEscape, at + 1),
        _ => (Mistake::ControlCharacter, at),
    }
}

/// Reads the checked escape, or the pair of them, that starts a text, and returns its length too.
#[inline(always)]
pub(super) fn read_escape(text: &[u8]) -> (Part<'static>, usize) {
    let unit = |at: usize| match text.get(at..)?.first_chunk()? {
        &[b'\\', b'u', a, b, c, d] => Some(hexadecimal([a, b, c, d])),
        _ => None,
    };
    let Some(first) = unit(0) else { return (Part::Escaped(SHORT[usize::from(text[1])].into()), 2) };
    if let Some(c) = char::from_u32(first.into()) {
        return (Part::Escaped(c), 6);
    }
    match char::decode_utf16([first, unit(6).unwrap_or(0)]).next() {
        Some(Ok(c)) => (Part::Escaped(c), 12),
        _ => (Part::LoneSurrogate(first), 6),
    }
}

#[inline(always)]
fn hexadecimal(digits: [u8; 4]) -> u16 {
    // All four digits at once save 4% on text that is full of escapes.
    // The low four bits of a digit are its value; those of a letter, which has bit 6 set, are nine short.
    let digits = u32::from_be_bytes(digits);
    let values = (digits & 0x0f0f_0f0f) + 9 * (digits >> 6 & 0x0101_0101);
    let pairs = (values | values >> 4) & 0x00ff_00ff;
    (pairs | pairs >> 8) as u16
}

/// How much of a string's text can be read alone: up to its closing quote, or to an escape that may be cut short.
pub(crate) fn whole_escapes(raw: &[u8], is_whole: bool) -> usize {
    const PAIR: usize = 12;
    let mut at = 0;
    while let Some(found) = memchr::memchr2(b'\\', b'"', &raw[at..]) {
        at += found;
        if raw[at] == b'"' || (at + PAIR > raw.len() && !is_whole) {
            return at;
        }
        at += read_escape(&raw[at..]).1;
    }
    raw.len()
}

/// What the escapes of a string stood for that other tools trip over.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hazards {
    pub(crate) nul: bool,
    pub(crate) lone_surrogate: bool,
}

/// A string's raw text as UTF-8, written into `buffer`. A lone surrogate becomes U+FFFD.
///
/// Against a search for each backslash and an exact copy, it saves 40% on text that is full of escapes.
pub(crate) fn unescape<'a>(raw: Padded<'_>, buffer: &'a mut Vec<u8>) -> (Padded<'a>, Hazards) {
    // No escape is shorter than what it stands for. The least size spares short strings a growth each.
    buffer.resize(buffer.len().max(raw.len + 64).max(512), 0);
    let text = raw.with_padding();
    let out = &mut buffer[..];
    let mut hazards = Hazards::default();
    let mut from = 0;
    let mut to = 0;
    // Too much is copied each time, and then written over.
    let copy_plain = |out: &mut [u8], from: usize, to: usize| out[to..to + 64].copy_from_slice(block::<64>(text, from));
    while from < raw.len {
        // One mask for many escapes, so that none is found only once the last is read.
        let start = from;
        let end = raw.len.min(from + 64);
        let mut backslashes = mask_of::<4>(block::<64>(text, start), b'\\') & u64::MAX >> (64 - (end - start));
        while backslashes != 0 {
            let at = start + backslashes.trailing_zeros() as usize;
            backslashes &= backslashes - 1;
            let Some(plain) = at.checked_sub(from) else { continue };
            copy_plain(out, from, to);
            let (part, len) = read_escape(&text[at..]);
            let c = match part {
                Part::Escaped(c) => c,
                _ => {
                    hazards.lone_surrogate = true;
                    char::REPLACEMENT_CHARACTER
                }
            };
            hazards.nul |= c == '\0';
            from = at + len;
            to = to + plain + c.encode_utf8(&mut out[to + plain..][..4]).len();
        }
        copy_plain(out, from, to);
        to += end.saturating_sub(from);
        from = from.max(end);
    }
    (Padded::new(buffer, 0, to), hazards)
}
