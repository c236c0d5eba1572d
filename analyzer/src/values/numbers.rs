//! Figures for the numbers at a path.

use super::{
    Seen, Source,
    extremes::{Extremes, Rank},
};
use crate::{
    lanes::Padded,
    scan::{Form, NumberSpan},
};

/// A number's place in its array: longitude or latitude.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    X,
    Y,
}

#[derive(Default)]
pub(crate) struct NumberTally {
    pub(crate) integers: u64,
    pub(crate) exponents: u64,
    pub(crate) non_finite: Seen,
    pub(crate) past_53_bits: Seen,
    pub(crate) past_64_bits: u64,
    pub(crate) longest: u64,
    /// For coordinates, by [`Axis`] and then for any later place. Other numbers all go in the first.
    pub(crate) extremes: [Extremes; 3],
    /// Positions outside longitude and latitude.
    pub(crate) out_of_range: Seen,
    /// The latest longitude was out of range, so its latitude must not count the position again.
    x_was_out: bool,
}

/// 2^53 has sixteen digits.
const ALWAYS_SAFE_DIGITS: u8 = 15;

const MOST_LONGITUDE: f64 = 180.0;
const MOST_LATITUDE: f64 = 90.0;

impl NumberTally {
    /// Leaves only the finite numbers in `spans`.
    pub(super) fn add(&mut self, spans: &mut Vec<NumberSpan>, source: Source<'_>, are_coordinates: bool) {
        let non_finite = self.non_finite.count;
        self.add_all(spans, source, if are_coordinates { 3 } else { 0 });
        if are_coordinates && self.may_be_out_of_range() {
            spans.iter().for_each(|&span| self.check_range(span, source));
        }
        if self.non_finite.count > non_finite {
            spans.retain(|span| span.form() != Form::NonFinite);
        }
    }

    #[inline(never)]
    fn add_all(&mut self, spans: &[NumberSpan], source: Source<'_>, axis_mask: usize) {
        let (mut integers, mut longest) = (0, 0);
        for &span in spans {
            let axis = span.index() & axis_mask;
            if matches!(span.form(), Form::Exponent | Form::NonFinite)
                || span.whole_digits() > ALWAYS_SAFE_DIGITS
                || span.len() == NumberSpan::LONG
            {
                self.add_unusual(span, source, axis);
                continue;
            }
            let spelling = source.padded(span.start(), span.len());
            let (digits, is_negative) = without_sign(spelling);
            self.extremes[axis].add_ranked(spelling, Rank::of(digits, span.whole_digits(), is_negative));
            integers += u64::from(span.form() == Form::Integer);
            longest = longest.max(digits.len);
        }
        self.integers += integers;
        self.longest = self.longest.max(longest as u64);
    }

    #[inline(never)]
    fn add_unusual(&mut self, span: NumberSpan, source: Source<'_>, axis: usize) {
        let (spelling, offset, form) = (spelling(span, source), source.offset(span.start()), span.form());
        let (digits, is_negative) = without_sign(spelling);
        match form {
            Form::NonFinite => return self.non_finite.add(offset),
            Form::Integer | Form::Fraction if span.whole_digits() <= Rank::MOST_WHOLE_DIGITS => {
                self.extremes[axis].add_ranked(spelling, Rank::of(digits, span.whole_digits(), is_negative));
            }
            _ => self.extremes[axis].add_unranked(spelling.text()),
        }
        self.integers += u64::from(form == Form::Integer);
        self.exponents += u64::from(form == Form::Exponent);
        self.longest = self.longest.max(digits.len as u64);
        let passes = |limit: &[u8]| form == Form::Integer && (digits.len, digits.text()) > (limit.len(), limit);
        if passes(b"9007199254740992") {
            self.past_53_bits.add(offset);
            self.past_64_bits +=
                u64::from(passes(if is_negative { b"9223372036854775808" } else { b"9223372036854775807" }));
        }
    }

    fn may_be_out_of_range(&self) -> bool {
        let passes = |extremes: &Extremes, limit: f64| to_f64(&extremes.min) < -limit || to_f64(&extremes.max) > limit;
        passes(&self.extremes[Axis::X as usize], MOST_LONGITUDE)
            || passes(&self.extremes[Axis::Y as usize], MOST_LATITUDE)
    }

    fn check_range(&mut self, span: NumberSpan, source: Source<'_>) {
        let passes = |limit: f64| match (span.form(), span.whole_digits()) {
            (Form::NonFinite, _) | (Form::Integer | Form::Fraction, ..2) => false,
            (Form::Integer | Form::Fraction, 4..) => true,
            _ => to_f64(spelling(span, source).text()).abs() > limit,
        };
        let is_x = span.index() == Axis::X as usize;
        let is_out = if is_x {
            passes(MOST_LONGITUDE)
        } else {
            span.index() == Axis::Y as usize && !self.x_was_out && passes(MOST_LATITUDE)
        };
        if is_out {
            self.out_of_range.add(source.offset(span.start()));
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

#[inline(never)]
pub(super) fn hash(spans: &[NumberSpan], source: Source<'_>, hashes: &mut [u64]) {
    hashes.iter_mut().zip(spans).for_each(|(hash, &span)| *hash = spelling(span, source).number_hash());
}

#[inline(always)]
fn spelling(span: NumberSpan, source: Source<'_>) -> Padded<'_> {
    let measured = || {
        source
            .text
            .bytes()
            .skip(span.start())
            .take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte))
            .count()
    };
    source.padded(span.start(), if span.len() < NumberSpan::LONG { span.len() } else { measured() })
}

#[inline(always)]
fn without_sign(spelling: Padded<'_>) -> (Padded<'_>, bool) {
    let sign = usize::from(spelling.bytes[0] == b'-');
    (Padded { bytes: &spelling.bytes[sign..], len: spelling.len - sign }, sign == 1)
}

fn to_f64(spelling: &[u8]) -> f64 {
    fast_float2::parse(spelling).unwrap_or(0.0)
}
