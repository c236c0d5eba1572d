//! Exact comparison of numbers of any spelling.

use std::{cmp::Ordering, ops::Range};

/// A JSON number, taken apart once so that a comparison costs no more than the shorter of the two.
#[derive(Clone)]
pub(super) struct Digits {
    pub(super) spelling: compact_str::CompactString,
    /// The power of ten of the first significant digit.
    power: i64,
    /// From the first significant digit to the last.
    significant: Range<usize>,
}

impl Digits {
    pub(super) fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let spelling = text.into();
        let (mantissa, exponent) = bytes.split_at(bytes.iter().position(|&byte| byte > b'9').unwrap_or(bytes.len()));
        let is_significant = |byte: &u8| *byte > b'0';
        let Some((first, last)) =
            mantissa.iter().position(is_significant).zip(mantissa.iter().rposition(is_significant))
        else {
            return Self { spelling, power: i64::MIN, significant: 0..0 };
        };
        let exponent = exponent.get(1..).and_then(|text| fast_float2::parse(text).ok()).unwrap_or(0.0_f64) as i64;
        let point = mantissa.iter().position(|&byte| byte == b'.').unwrap_or(mantissa.len());
        let power = exponent.saturating_add(point as i64 - first as i64 + i64::from(first > point));
        Self { spelling, power, significant: first..last + 1 }
    }

    fn digits(&self) -> impl Iterator<Item = u8> {
        self.spelling[self.significant.clone()].bytes().filter(|&byte| byte != b'.')
    }

    pub(super) fn compare_size(&self, other: &Self) -> Ordering {
        self.power.cmp(&other.power).then_with(|| self.digits().cmp(other.digits()))
    }

    /// By value, and equal ones by spelling, so that the same one wins in any order.
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let by_size = || self.compare_size(other).then_with(|| self.spelling.cmp(&other.spelling));
        match (self.spelling.starts_with('-'), other.spelling.starts_with('-')) {
            (true, true) => by_size().reverse(),
            (false, false) => by_size(),
            (is_negative, other_is) => other_is.cmp(&is_negative),
        }
    }
}
