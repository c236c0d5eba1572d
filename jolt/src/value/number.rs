//! Numbers as functions see them. One that no function touches is never converted.

use std::{cmp::Ordering, fmt};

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

    /// Without its fraction.
    pub fn to_integer(self) -> Option<i128> {
        match self {
            Self::Integer(value) => Some(value),
            Self::Double(value) => (value.abs() < i128::MAX as f64).then_some(value as i128),
        }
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
        if value == 0.0 || (1e-3..1e7).contains(&value.abs()) {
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
