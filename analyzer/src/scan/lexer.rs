//! Where each token ends. The text is padded with zeros, which end every token, so nothing here tests for its end.

use super::{Form, Mistake, escapes::escaped_string_end, mistake::MistakeAt};
use crate::simd::{Lookahead, block, byte_set, string_stops, vector};

/// The next byte that is not white space, and its index.
#[inline(always)]
pub(super) fn next_byte(bytes: &[u8], at: usize, line_ends_too: bool) -> (usize, u8) {
    let at = match bytes[at] {
        byte if byte > b' ' => return (at, byte),
        b' ' if bytes[at + 1] > b' ' => at + 1,
        _ => skip_space(bytes, at, line_ends_too),
    };
    (at, bytes[at])
}

#[inline(always)]
fn skip_space(bytes: &[u8], mut at: usize, line_ends_too: bool) -> usize {
    const BLANK: [[bool; 256]; 2] = [byte_set(b" \t"), byte_set(b" \t\r\n")];
    while BLANK[usize::from(line_ends_too)][usize::from(bytes[at])] {
        at += 1;
    }
    at
}

/// The index of the first quote, backslash or control character, and that byte.
///
/// Thirty-two bytes at once end most strings in one round, so that the branch on whether they do is predictable.
#[inline(always)]
fn near_stop(chunk: &[u8; 32]) -> Option<(usize, u8)> {
    let stops = string_stops(vector(chunk, 0)) | string_stops(vector(chunk, 16)) << 16;
    (stops != 0).then(|| stops.trailing_zeros() as usize).map(|stop| (stop, chunk[stop]))
}

/// From inside a string: its next stop.
#[inline(always)]
fn string_stop(bytes: &[u8], mut at: usize) -> (usize, u8) {
    loop {
        if let Some((stop, byte)) = near_stop(block(bytes, at)) {
            return (at + stop, byte);
        }
        at += 32;
    }
}

/// The length of a string with no escapes that starts a chunk which lies at `at`.
#[inline(always)]
pub(super) fn plain_string_len(chunk: &Lookahead, bytes: &[u8], at: usize) -> Option<usize> {
    let (len, stop) = near_stop(block(chunk, 1)).unwrap_or_else(|| {
        let (end, stop) = string_stop(bytes, at + 33);
        (end - at - 1, stop)
    });
    (stop == b'"').then_some(len)
}

/// From just inside a string: the index of its closing quote, and whether it has escapes.
#[inline(always)]
pub(super) fn string_end(bytes: &[u8], at: usize) -> Result<(usize, bool), MistakeAt> {
    match string_stop(bytes, at) {
        (end, b'"') => Ok((end, false)),
        (escape, _) => Ok((escaped_string_end(bytes, escape)?, true)),
    }
}

/// The end of any number, `NaN` and the infinities too, and how it is written.
#[inline(never)]
pub(crate) fn number_end(bytes: &[u8], at: usize) -> Result<(usize, Form), MistakeAt> {
    let digits_end = |at: usize| match bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count() {
        0 => Err((Mistake::BadNumber, at)),
        count => Ok(at + count),
    };
    let start = at + usize::from(bytes[at] == b'-');
    match (bytes[at], bytes[start]) {
        (b'N', _) => return Ok((word_end(bytes, at, b"NaN")?, Form::NonFinite)),
        (_, b'I') => return Ok((word_end(bytes, start, b"Infinity")?, Form::NonFinite)),
        _ => {}
    }
    let mut end = digits_end(start)?;
    let mut form = Form::Integer;
    if bytes[start] == b'0' && end > start + 1 {
        return Err((Mistake::LeadingZero, start));
    }
    if bytes[end] == b'.' {
        end = digits_end(end + 1)?;
        form = Form::Fraction;
    }
    if matches!(bytes[end], b'e' | b'E') {
        end = digits_end(end + 1 + usize::from(matches!(bytes[end + 1], b'+' | b'-')))?;
        form = Form::Exponent;
    }
    Ok((end, form))
}

/// The end of a word that must stand here.
#[inline(always)]
pub(super) fn word_end(bytes: &[u8], at: usize, word: &[u8]) -> Result<usize, MistakeAt> {
    if bytes[at..].starts_with(word) { Ok(at + word.len()) } else { Err(not_the_word(bytes, at, word)) }
}

#[cold]
pub(super) fn not_the_word(bytes: &[u8], at: usize, word: &[u8]) -> MistakeAt {
    let matched = word.iter().zip(&bytes[at..]).take_while(|(a, b)| a == b).count();
    (Mistake::BareWord, if bytes[at + matched] == 0 { at + matched } else { at })
}

/// The end of `true` or `false`.
#[inline(always)]
pub(super) fn boolean_end(bytes: &[u8], at: usize) -> Option<usize> {
    match block::<5>(bytes, at) {
        [b't', b'r', b'u', b'e', _] => Some(at + 4),
        b"false" => Some(at + 5),
        _ => None,
    }
}
