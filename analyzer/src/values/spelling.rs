//! What a string spells, other than a date.

use crate::{
    scan::{Ignore, scan_str},
    simd::{Padded, byte_set, non_digits},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumCount)]
pub(crate) enum Spelling {
    Empty,
    Boolean,
    Number,
    /// A number that would lose something as a number: a leading zero, a plus sign, digits past a double's, or
    /// an `E` that is more likely a letter, as in `12E3`.
    Code,
    DecimalComma,
    GroupedDigits,
    /// `1,234`
    AmbiguousComma,
    Placeholder,
    /// `NA` is also Namibia, and `None` an answer. They count only among numbers or dates.
    PossiblePlaceholder,
    EmbeddedJson,
}

const BOOLEANS: [&str; 2] = ["true", "false"];
const PLACEHOLDERS: [&str; 22] = [
    "", "n/a", "#n/a", "n.a.", "n.a", "n/d", "n.d.", "n.d", "k.a.", "null", "(null)", "<null>", "\\n", "nan", "-",
    "--", "---", "–", "—", "?", "..", "...",
];
const POSSIBLE_PLACEHOLDERS: [&str; 7] = ["na", "nd", "none", "nil", "unknown", ".", "x"];

/// A one-sided test of a word's first bytes in any letter case: it never misses a member, and passes few others.
///
/// Ordinary words are not classified any further, which saves 43% on flat records.
pub(super) struct WordFilter {
    keep: u64,
    slots: [bool; 2048],
}

impl WordFilter {
    const SPACES: u64 = u64::from_le_bytes([b' '; 8]);

    /// Looks at the first `len` bytes, up to eight.
    pub(super) const fn new(lists: &[&[&str]], len: u32) -> Self {
        let mut filter = Self { keep: u64::MAX >> (64 - 8 * len), slots: [false; 2048] };
        let mut list = 0;
        while list < lists.len() {
            let mut index = 0;
            while index < lists[list].len() {
                let word = lists[list][index].as_bytes();
                let mut head = [0; 8];
                let mut at = 0;
                while at < word.len() && at < 8 {
                    head[at] = word[at];
                    at += 1;
                }
                filter.slots[filter.slot(u64::from_le_bytes(head))] = true;
                index += 1;
            }
            list += 1;
        }
        filter
    }

    /// Setting bit 5 makes letters lower case, and makes the zeros after a word the same as trailing spaces.
    #[inline(always)]
    const fn slot(&self, head: u64) -> usize {
        (((head | Self::SPACES) & self.keep).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 53) as usize
    }

    #[inline(always)]
    pub(super) fn passes(&self, head: u64) -> bool {
        self.slots[self.slot(head)]
    }
}

pub(super) static WORDS: WordFilter = WordFilter::new(&[&BOOLEANS, &PLACEHOLDERS, &POSSIBLE_PLACEHOLDERS], 8);

/// Whether a string that starts with this byte could be a number, a date or JSON.
#[inline(always)]
pub(super) fn may_start_data(first: u8) -> bool {
    const STARTS: [bool; 256] = byte_set(b"0123456789+-. [{");
    STARTS[usize::from(first)]
}

impl Spelling {
    /// The commonest spellings of numbers, such as `12`, `-0.5` and `007`, from one mask of their digits.
    /// It saves 21% on records of short strings.
    #[inline(always)]
    pub(super) fn of_plain_number(text: Padded<'_>) -> Option<Self> {
        let bytes = text.front;
        let sign = usize::from(text.front[0] == b'-');
        let marks = (non_digits::<2>(bytes) | 1 << text.len.min(32)) - sign as u64;
        let point = marks.trailing_zeros() as usize % 64;
        // The most whole digits that a number can have and not be a code.
        let most = if point == text.len {
            15
        } else if bytes[point] == b'.' && (marks & (marks - 1)).trailing_zeros() as usize == text.len {
            32
        } else {
            return None;
        };
        let whole = point - sign;
        let most = std::hint::select_unpredictable(bytes[sign] == b'0', 1, most);
        (whole > 0 && text.len < 32).then_some(if whole > most { Self::Code } else { Self::Number })
    }

    /// `true` and `false` as they mostly stand, without a branch on which. It saves 3% on records of short strings.
    #[inline(always)]
    pub(super) fn is_plain_boolean(head: u64, len: usize) -> bool {
        let lower = head | WordFilter::SPACES;
        ((lower == u64::from_le_bytes(*b"true    ")) & (len == 4))
            | ((lower == u64::from_le_bytes(*b"false   ")) & (len == 5))
    }

    pub(super) fn of(text: &[u8]) -> Option<Self> {
        if text.is_empty() {
            return Some(Self::Empty);
        }
        let start = text.iter().position(|&byte| byte != b' ').unwrap_or(text.len());
        let end = text.iter().rposition(|&byte| byte != b' ').map_or(start, |last| last + 1);
        let text = &text[start..end];
        let is_one_of = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()));
        match text {
            [b'{', .., b'}'] | [b'[', .., b']'] => is_json(text).then_some(Self::EmbeddedJson),
            [b'0'..=b'9', ..] | [b'+' | b'-' | b'.', b'0'..=b'9', ..] | [b'+' | b'-', b'.', ..] => {
                Self::of_number(text)
            }
            _ if is_one_of(&BOOLEANS) => Some(Self::Boolean),
            // An airport, a river and a name, where programs write `NaN` or `nan`.
            b"NAN" | b"Nan" => Some(Self::PossiblePlaceholder),
            _ if is_one_of(&PLACEHOLDERS) => Some(Self::Placeholder),
            _ => is_one_of(&POSSIBLE_PLACEHOLDERS).then_some(Self::PossiblePlaceholder),
        }
    }

    fn of_number(text: &[u8]) -> Option<Self> {
        let (whole, rest) = digits(without_sign(text));
        let (fraction, after) = rest.strip_prefix(b".").map_or((&[][..], rest), digits);
        let ends_well = match after {
            [] => true,
            [b'e' | b'E', exponent @ ..] => matches!(digits(without_sign(exponent)), ([_, ..], [])),
            _ => false,
        };
        if !ends_well || whole.len() + fraction.len() == 0 {
            return Self::of_formatted_number(whole, rest);
        }
        let has_letter = matches!(rest, [b'e' | b'E', b'0'..=b'9', ..]);
        let is_code =
            has_letter || matches!(whole, [b'0', _, ..]) || (rest.is_empty() && (whole.len() > 15 || text[0] == b'+'));
        Some(if is_code { Self::Code } else { Self::Number })
    }

    /// Groups of three digits after `first`, then perhaps a fraction behind the other mark.
    fn of_formatted_number(first: &[u8], mut rest: &[u8]) -> Option<Self> {
        const GROUPERS: [&str; 6] = [",", ".", " ", "'", "\u{a0}", "\u{202f}"];
        let grouper = GROUPERS.into_iter().find(|grouper| rest.starts_with(grouper.as_bytes()))?;
        let mut groups = 0;
        while matches!(first, [b'1'..=b'9', ..] if first.len() <= 3)
            && let Some(([_, _, _], after)) = rest.strip_prefix(grouper.as_bytes()).map(digits)
        {
            groups += 1;
            rest = after;
        }
        let is_fraction = |text| !first.is_empty() && matches!(digits(text), ([_, ..], []));
        match (rest, grouper, groups) {
            ([], ",", 1) => Some(Self::AmbiguousComma),
            ([], ..) => Some(Self::GroupedDigits),
            ([b',', fraction @ ..], _, 0) | ([b',', fraction @ ..], "." | " " | "'" | "\u{a0}" | "\u{202f}", _) => {
                is_fraction(fraction).then_some(Self::DecimalComma)
            }
            ([b'.', fraction @ ..], _, 1..) if grouper != "." => is_fraction(fraction).then_some(Self::GroupedDigits),
            _ => None,
        }
    }
}

fn without_sign(text: &[u8]) -> &[u8] {
    if let [b'+' | b'-', rest @ ..] = text { rest } else { text }
}

fn digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

fn is_json(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok_and(|text| scan_str(text, &mut Ignore).is_ok())
}
