//! Numbers as functions see them. One that no function touches is never converted.

use std::{cmp::Ordering, fmt, iter, ops::Range};

/// The sizes of the doubles that Java prints in full.
const WITHOUT_EXPONENT: Range<f64> = 1e-3..1e7;

/// A finite number. As in Java, `2` and `2.0` are of different types.
#[derive(Debug, Clone, Copy)]
pub enum Number {
    Integer(i128),
    Double(f64),
}

impl Number {
    /// Reads a JSON number, or a string that spells one.
    pub fn parse(text: &str) -> Option<Self> {
        text.parse().map(Self::Integer).ok().or_else(|| Self::double(text.trim_ascii().parse().ok()?))
    }

    pub fn double(value: f64) -> Option<Self> {
        value.is_finite().then_some(Self::Double(value))
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Double(value) => value,
        }
    }

    /// Without its fraction. A double holds only some 16 digits, so they are taken from the text it was parsed from.
    pub fn to_integer(self, spelling: &str) -> Option<i128> {
        let sign = match self {
            Self::Integer(value) => return Some(value),
            // Only zero can have an exponent that would add zeros without end.
            Self::Double(0.0) => return Some(0),
            Self::Double(value) => value.signum() as i128,
        };
        let unsigned = spelling.trim_ascii().trim_start_matches(['+', '-']);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let length = whole.len().saturating_add_signed(exponent.parse().ok()?);
        let mut digits = whole.bytes().chain(fraction.bytes()).chain(iter::repeat(b'0')).take(length);
        digits.try_fold(0_i128, |total, digit| total.checked_mul(10)?.checked_add(sign * i128::from(digit - b'0')))
    }

    /// The whole part of a JSON number, or of a string that spells one.
    pub fn parse_whole_part(text: &str) -> Option<i128> {
        Self::parse(text)?.to_integer(text)
    }

    /// By value, and exactly: as a double, 2^53 + 1 would equal 2^53.
    pub fn compare(self, other: Self) -> Ordering {
        let whole = |number| match number {
            Self::Integer(value) => value,
            Self::Double(value) => value as i128,
        };
        // Adding zero turns -0.0 into 0.0.
        (self.to_f64() + 0.0).total_cmp(&(other.to_f64() + 0.0)).then_with(|| whole(self).cmp(&whole(other)))
    }

    pub fn is_integer(spelling: &str) -> bool {
        spelling.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-'))
    }

    /// How Java prints a JSON number with a point or an exponent, which specs written for it rely on: `1.50` is
    /// `1.5` and `1e7` is `1.0E7`. `None` for the others, which stand as they are.
    pub fn java_spelling(spelling: &str) -> Option<String> {
        if Self::is_integer(spelling) {
            return None;
        }
        let value = Self::parse(spelling)?.to_f64();
        if value == 0.0 || WITHOUT_EXPONENT.contains(&value.abs()) {
            return Some(format!("{value:?}"));
        }
        let scientific = format!("{value:E}");
        Some(if scientific.contains('.') { scientific } else { scientific.replace('E', ".0E") })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Double(value) => write!(f, "{value:?}"),
        }
    }
}
