//! Where each token ends. The text is padded with zeros, which end every token, so nothing here tests for its end.

use super::{Form, Mistake, NumberSpan};
use crate::lanes::{block, leading_spaces, non_digits, number_stops, string_stops, vector};

/// A mistake and its index. At the end of the window it means only that more text is needed.
pub(super) type Stuck = (Mistake, usize);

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
pub(super) fn skip_space(bytes: &[u8], mut at: usize, line_ends_too: bool) -> usize {
    loop {
        match bytes[at] {
            b' ' | b'\t' => at += 1,
            b'\n' | b'\r' if line_ends_too => {
                at += 1;
                loop {
                    let indent = leading_spaces(vector(bytes, at));
                    at += indent;
                    if indent < 16 {
                        break;
                    }
                }
            }
            _ => return at,
        }
    }
}

/// From just inside a string: the index of its closing quote, and whether it has escapes.
#[inline(always)]
pub(super) fn string_end(bytes: &[u8], mut at: usize) -> Result<(usize, bool), Stuck> {
    let mut escaped = false;
    loop {
        // Thirty-two bytes at once end most strings in one round, so that the loop's exit is predictable.
        let chunk = block::<32>(bytes, at);
        let stops = string_stops(vector(chunk, 0)) | string_stops(vector(chunk, 16)) << 16;
        if stops == 0 {
            at += 32;
            continue;
        }
        let stop = stops.trailing_zeros() as usize;
        at += stop;
        if chunk[stop] == b'"' {
            return Ok((at, escaped));
        }
        at = escape_end(bytes, at)?;
        escaped = true;
    }
}

#[inline]
fn escape_end(bytes: &[u8], at: usize) -> Result<usize, Stuck> {
    match block::<6>(bytes, at) {
        [b'\\', b'u', hex @ ..] => match hex.iter().position(|digit| !digit.is_ascii_hexdigit()) {
            None => Ok(at + 6),
            Some(bad) => Err((Mistake::BadEscape, at + 2 + bad)),
        },
        [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => Ok(at + 2),
        [b'\\', ..] => Err((Mistake::BadEscape, at + 1)),
        _ => Err((Mistake::ControlCharacter, at)),
    }
}

pub(super) struct NumberEnd {
    pub(super) end: usize,
    pub(super) whole_digits: u8,
    pub(super) form: Form,
}

/// From the first byte of a number.
#[inline(always)]
pub(super) fn number_end(bytes: &[u8], at: usize) -> Result<NumberEnd, Stuck> {
    plain_number_end(bytes, at).map_or_else(|| unusual_number_end(bytes, at + usize::from(bytes[at] == b'-')), Ok)
}

/// A number of under 32 bytes with no exponent.
///
/// The end comes from one mask alone, so the next token can start while the rest of the checks are under way.
#[inline(always)]
fn plain_number_end(bytes: &[u8], at: usize) -> Option<NumberEnd> {
    let chunk = block::<64>(bytes, at);
    let len = number_stops(chunk).trailing_zeros() as usize % 64;
    let sign = usize::from(chunk[0] == b'-');
    // What is not a digit, from after the sign: the point if there is one, and then the end.
    let marks = non_digits(chunk) - sign as u64;
    let point = marks.trailing_zeros() as usize % 64;
    let has_point = chunk[point] == b'.';
    let is_well_formed = (marks & (marks - u64::from(has_point))).trailing_zeros() as usize == len
        && point > sign
        && len != point + 1
        && (chunk[sign] != b'0') | (point == sign + 1);
    let form = if has_point { Form::Fraction } else { Form::Integer };
    (is_well_formed && len < 32 && chunk[len] | 0x20 != b'e').then_some(NumberEnd {
        end: at + len,
        whole_digits: (point - sign) as u8,
        form,
    })
}

/// Reads a run of short arrays of plain numbers that all have one length, such as the positions of a line, from the
/// first opening bracket up to `limit`. Returns the end of the last, how many numbers there are, and that length.
///
/// Whatever does not fit, mistakes too, is left to the grammar.
#[inline(never)]
pub(super) fn tuples(
    bytes: &[u8],
    mut at: usize,
    limit: usize,
    line_ends_too: bool,
    numbers: &mut [NumberSpan; 256],
) -> (usize, usize, usize) {
    const LONGEST: usize = 4;
    let (mut end, mut count, mut width) = (at, 0, 0);
    'run: while count + LONGEST <= numbers.len() {
        let (mut len, mut mark) = (0, b',');
        while mark == b',' && len < LONGEST {
            (at, _) = next_byte(bytes, at + 1, line_ends_too);
            let Some(number) = plain_number_end(bytes, at) else { break 'run };
            numbers[(count + len) % 256] =
                NumberSpan::new(at, number.end - at, number.whole_digits, number.form, len as u64);
            (at, mark) = next_byte(bytes, number.end, line_ends_too);
            len += 1;
        }
        if mark != b']' || (len != width && count > 0) {
            break;
        }
        (end, count, width) = (at + 1, count + len, len);
        let (comma, b',') = next_byte(bytes, end, line_ends_too) else { break };
        match next_byte(bytes, comma + 1, line_ends_too) {
            (next, b'[') if next < limit => at = next,
            _ => break,
        }
    }
    (end, count, width)
}

#[inline(never)]
fn unusual_number_end(bytes: &[u8], start: usize) -> Result<NumberEnd, Stuck> {
    let digits_end = |at: usize| match bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count() {
        0 => Err((Mistake::BadNumber, at)),
        count => Ok(at + count),
    };
    if bytes[start] == b'I' {
        return non_finite_end(bytes, start);
    }
    let (mut end, mut form) = (digits_end(start)?, Form::Integer);
    let whole_digits = u8::try_from(end - start).unwrap_or(u8::MAX);
    if bytes[start] == b'0' && whole_digits > 1 {
        return Err((Mistake::LeadingZero, start));
    }
    if bytes[end] == b'.' {
        (end, form) = (digits_end(end + 1)?, Form::Fraction);
    }
    if matches!(bytes[end], b'e' | b'E') {
        (end, form) = (digits_end(end + 1 + usize::from(matches!(bytes[end + 1], b'+' | b'-')))?, Form::Exponent);
    }
    Ok(NumberEnd { end, whole_digits, form })
}

pub(super) fn non_finite_end(bytes: &[u8], at: usize) -> Result<NumberEnd, Stuck> {
    let end = word_end(bytes, at, if bytes[at] == b'N' { b"NaN" } else { b"Infinity" })?;
    Ok(NumberEnd { end, whole_digits: 0, form: Form::NonFinite })
}

/// The end of a word that must stand here.
#[inline(always)]
pub(super) fn word_end(bytes: &[u8], at: usize, word: &[u8]) -> Result<usize, Stuck> {
    if bytes[at..].starts_with(word) { Ok(at + word.len()) } else { Err(not_the_word(bytes, at, word)) }
}

#[cold]
fn not_the_word(bytes: &[u8], at: usize, word: &[u8]) -> Stuck {
    let matched = word.iter().zip(&bytes[at..]).take_while(|(a, b)| a == b).count();
    (Mistake::BareWord, if bytes[at + matched] == 0 { at + matched } else { at })
}

/// The end of `true` or `false`, found without a branch on which it is: data gives no pattern to predict.
#[inline(always)]
pub(super) fn boolean_end(bytes: &[u8], at: usize) -> Result<usize, Stuck> {
    let is_false = usize::from(bytes[at] == b'f');
    if block::<4>(bytes, at + is_false) == [b"true", b"alse"][is_false] {
        return Ok(at + is_false + 4);
    }
    Err(not_the_word(bytes, at, [&b"true"[..], b"false"][is_false]))
}
