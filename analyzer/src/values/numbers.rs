//! Figures for the numbers at a path.

use super::{
    Identities, Seen, Source,
    extremes::{Extremes, Rank},
};
use crate::{
    lanes::Padded,
    scan::{Form, Number},
};

/// A number's place in its array: longitude, latitude, or anything after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    X,
    Y,
    Other,
}

/// Where a number lies in the window.
#[derive(Clone, Copy)]
pub(crate) struct NumberSpan {
    start: u32,
    len: u32,
    whole_digits: u8,
    form: Form,
    index: u8,
}

impl NumberSpan {
    #[inline(always)]
    pub(crate) fn new(number: Number<'_>, index: u64) -> Self {
        let (start, len, index) = (number.start as u32, number.len as u32, index.min(Axis::Other as u64) as u8);
        Self { start, len, whole_digits: number.whole_digits, form: number.form(), index }
    }

    pub(crate) fn offset(self, source: Source<'_>) -> u64 {
        source.base + u64::from(self.start)
    }
}

#[derive(Default)]
pub(crate) struct NumberTally {
    pub(crate) integers: u64,
    pub(crate) exponents: u64,
    pub(crate) non_finite: Seen,
    pub(crate) past_53_bits: Seen,
    pub(crate) past_64_bits: u64,
    pub(crate) longest: u64,
    /// By [`Axis`] for coordinates. Other numbers all go in the first.
    pub(crate) extremes: [Extremes; 3],
    /// Positions outside longitude and latitude.
    pub(crate) out_of_range: Seen,
    /// The latest longitude was out of range, so its latitude must not count the position again.
    x_was_out: bool,
}

/// 2^53 has sixteen digits.
const ALWAYS_SAFE_DIGITS: u8 = 15;

impl NumberTally {
    pub(super) fn add_batch(
        &mut self,
        spans: &[NumberSpan],
        source: Source<'_>,
        identities: &mut Identities,
        are_coordinates: bool,
    ) {
        identities.sample.expect(spans.len());
        if are_coordinates {
            self.add_all::<true>(spans, source, identities);
        } else {
            self.add_all::<false>(spans, source, identities);
        }
    }

    fn add_all<const COORDINATES: bool>(
        &mut self,
        spans: &[NumberSpan],
        source: Source<'_>,
        identities: &mut Identities,
    ) {
        let (mut integers, mut longest) = (0, 0);
        for &span in spans {
            let spelling = Padded { bytes: &source.text.as_bytes()[span.start as usize..], len: span.len as usize };
            let (offset, axis) = (span.offset(source), if COORDINATES { usize::from(span.index) } else { 0 });
            let is_negative = spelling.bytes[0] == b'-';
            let sign = usize::from(is_negative);
            let digits = Padded { bytes: &spelling.bytes[sign..], len: spelling.len - sign };
            let is_plain = matches!(span.form, Form::Integer | Form::Fraction);
            if is_plain & (span.whole_digits <= ALWAYS_SAFE_DIGITS) {
                self.extremes[axis].add_ranked(spelling, Rank::of(digits, span.whole_digits, is_negative));
            } else if span.form == Form::NonFinite {
                self.non_finite.add(offset);
                self.x_was_out = false;
                continue;
            } else {
                self.add_unusual(span, spelling, digits, offset, axis);
            }
            integers += u64::from(span.form == Form::Integer);
            longest = longest.max(digits.len);
            if COORDINATES {
                // Most are settled by their first bytes: under 90, or with two whole digits at most for a longitude.
                let may_be_out =
                    (span.whole_digits > 2) | ((axis == 1) & (span.whole_digits == 2) & (digits.bytes[0] == b'9'));
                if may_be_out | !is_plain | self.x_was_out {
                    self.check_range(span, digits.text(), offset);
                }
            }
            identities.add(offset, spelling.digest().0, || to_f64(spelling.text()));
        }
        self.integers += integers;
        self.longest = self.longest.max(longest as u64);
    }

    #[inline(never)]
    fn add_unusual(&mut self, span: NumberSpan, spelling: Padded<'_>, digits: Padded<'_>, offset: u64, axis: usize) {
        let is_negative = digits.len < spelling.len;
        if span.form == Form::Exponent || span.whole_digits > Rank::MOST_WHOLE_DIGITS {
            self.extremes[axis].add_unranked(spelling.text());
        } else {
            self.extremes[axis].add_ranked(spelling, Rank::of(digits, span.whole_digits, is_negative));
        }
        self.exponents += u64::from(span.form == Form::Exponent);
        let passes = |limit: &[u8]| span.form == Form::Integer && (digits.len, digits.text()) > (limit.len(), limit);
        if passes(b"9007199254740992") {
            self.past_53_bits.add(offset);
            self.past_64_bits +=
                u64::from(passes(if is_negative { b"9223372036854775808" } else { b"9223372036854775807" }));
        }
    }

    #[inline]
    fn check_range(&mut self, span: NumberSpan, digits: &[u8], offset: u64) {
        let passes = |limit: f64| match (span.form, span.whole_digits, digits) {
            (Form::Exponent, ..) => to_f64(digits) > limit,
            (_, 4.., _) => true,
            (_, 3, [b'1', b'0'..=b'7', ..]) => limit < 100.0,
            _ => to_f64(digits) > limit,
        };
        let is_x = span.index == Axis::X as u8;
        let is_out = if is_x { passes(180.0) } else { span.index == Axis::Y as u8 && !self.x_was_out && passes(90.0) };
        if is_out {
            self.out_of_range.add(offset);
        }
        self.x_was_out = is_x && is_out;
    }

    pub(super) fn merge(&mut self, later: Self) {
        self.integers += later.integers;
        self.exponents += later.exponents;
        self.non_finite += later.non_finite;
        self.past_53_bits += later.past_53_bits;
        self.past_64_bits += later.past_64_bits;
        self.longest = self.longest.max(later.longest);
        self.extremes.iter_mut().zip(&later.extremes).for_each(|(ours, theirs)| ours.merge(theirs));
        self.out_of_range += later.out_of_range;
        self.x_was_out = later.x_was_out;
    }

    /// The spellings of the least and the greatest, on one axis or on all.
    pub(crate) fn range(&self, axis: Option<Axis>) -> Option<[String; 2]> {
        let mut all = Extremes::default();
        let wanted =
            self.extremes.iter().enumerate().filter(|(index, _)| axis.is_none_or(|axis| axis as usize == *index));
        wanted.for_each(|(_, extremes)| all.merge(extremes));
        (!all.min.is_empty())
            .then(|| [all.min, all.max].map(|spelling| String::from_utf8(spelling).unwrap_or_default()))
    }
}

#[inline]
fn to_f64(spelling: &[u8]) -> f64 {
    fast_float2::parse(spelling).unwrap_or(0.0)
}
