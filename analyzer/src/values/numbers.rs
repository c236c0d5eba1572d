//! Figures for the numbers at a path.

use super::{
    Scratch, Seen, WindowText,
    digits::Digits,
    extremes::{Extremes, Rank},
    outliers::Bounds,
};
use crate::{
    scan::{Extent, Form, NumberSpan, number_end},
    simd::{Padded, mix},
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
    bounds: Bounds,
    /// Positions outside longitude and latitude.
    pub(crate) out_of_range: Seen,
    /// The latest longitude was out of range, so its latitude must not count the position again.
    x_was_out: bool,
}

/// Stands for the hash of a number that has no part in the sample.
pub(super) const NON_FINITE: u64 = 0;
/// 2^53 has sixteen digits.
const ALWAYS_SAFE_DIGITS: u8 = 15;

const MOST_LONGITUDE: (f64, &str) = (180.0, "180");
const MOST_LATITUDE: (f64, &str) = (90.0, "90");

impl NumberTally {
    /// Writes each number's hash too.
    pub(super) fn add(
        &mut self,
        spans: &[NumberSpan],
        source: WindowText<'_>,
        scratch: &mut Scratch,
        are_coordinates: bool,
    ) {
        let Extent { without_point, longest, most_whole_digits } = NumberSpan::extent(spans);
        // Reading no more words than the longest has saves 3% on polygons.
        let hash_and_rank = match longest {
            ..=8 => hash_and_rank::<1>,
            9..=16 => hash_and_rank::<2>,
            17.. => hash_and_rank::<3>,
        };
        let axis_mask = if are_coordinates { 3 } else { 0 };
        scratch.outliers.start(self.bounds, axis_mask);
        hash_and_rank(spans, source, scratch);
        for (axis, rank, span) in scratch.outliers.outermost() {
            self.extremes[axis].add(rank, &source.text[span.start()..span.end()]);
        }
        self.bounds = scratch.outliers.bounds;
        self.integers += u64::from(without_point);
        self.longest = self.longest.max(longest.into());
        if is_rare(longest, most_whole_digits) {
            for (&span, hash) in
                spans.iter().zip(&mut scratch.hashes).filter(|(span, _)| is_rare(span.len(), span.whole_digits()))
            {
                *hash = self.add_rare(span, source, usize::from(span.index() & axis_mask));
            }
        }
    }

    /// Returns its hash.
    #[inline(never)]
    fn add_rare(&mut self, span: NumberSpan, source: WindowText<'_>, axis: usize) -> u64 {
        let (spelling, form) = spelling(span, source);
        let offset = source.offset(span.start());
        let is_negative = span.sign() < 0;
        let digits = &spelling.text()[is_negative.into()..];
        self.integers += u64::from(span.is_unusual() && form == Form::Integer);
        if form == Form::NonFinite {
            self.non_finite.add(offset);
            return NON_FINITE;
        } else if span.is_unusual() {
            self.extremes[axis].add_unranked(Digits::of(&source.text[span.start()..][..spelling.len]));
        }
        self.exponents += u64::from(form == Form::Exponent);
        self.longest = self.longest.max(digits.len() as u64);
        let passes = |limit: &[u8]| form == Form::Integer && (digits.len(), digits) > (limit.len(), limit);
        if passes(b"9007199254740992") {
            self.past_53_bits.add(offset);
            self.past_64_bits +=
                u64::from(passes(if is_negative { b"9223372036854775808" } else { b"9223372036854775807" }));
        }
        !spelling.digest().0
    }

    /// For coordinates that have just been added. Their extremes show whether any needs a closer look.
    pub(super) fn check_ranges(&mut self, spans: &[NumberSpan], source: WindowText<'_>) {
        if self.extremes[Axis::X as usize].exceed(MOST_LONGITUDE.1)
            || self.extremes[Axis::Y as usize].exceed(MOST_LATITUDE.1)
        {
            spans.iter().for_each(|&span| self.check_range(span, source));
        }
    }

    fn check_range(&mut self, span: NumberSpan, source: WindowText<'_>) {
        let passes = |(limit, _): (f64, _)| match span.whole_digits() {
            1 => false,
            4.. if !span.is_unusual() => true,
            _ => {
                matches!(spelling(span, source), (text, form) if form != Form::NonFinite && to_f64(text.text()).abs() > limit)
            }
        };
        let is_x = span.index() == Axis::X as u8;
        let is_out = if is_x {
            passes(MOST_LONGITUDE)
        } else {
            span.index() == Axis::Y as u8 && !self.x_was_out && passes(MOST_LATITUDE)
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
        self.extremes.iter_mut().zip(later.extremes).for_each(|(ours, theirs)| ours.merge(theirs));
        self.out_of_range += later.out_of_range;
        self.x_was_out = later.x_was_out;
    }

    /// The spellings of the least and the greatest, on one axis or on all.
    pub(crate) fn range(&self, axis: Option<Axis>) -> Option<[&str; 2]> {
        Extremes::range(axis.map_or(&self.extremes[..], |axis| &self.extremes[axis as usize..][..1]))
    }
}

/// For numbers of up to `WORDS` words. All that it changes is in the scratch, since registers are short.
#[inline(never)]
fn hash_and_rank<const WORDS: usize>(spans: &[NumberSpan], source: WindowText<'_>, scratch: &mut Scratch) {
    for (span, hash) in spans.iter().zip(&mut scratch.hashes) {
        let mut words = [0; 3];
        words[..WORDS].copy_from_slice(&source.padded(span.digits_start(), span.len().into()).words::<WORDS>());
        let rank = Rank::of(words[0], span.whole_digits(), span.sign());
        // No string has such a seed, its length, but the empty one, which has no words.
        *hash = mix(words, span.sign().cast_unsigned());
        scratch.outliers.note(span, rank);
    }
}

/// Unusual, too long for one round of hashing, or perhaps too great for a double.
#[inline(always)]
fn is_rare(len: u8, whole_digits: u8) -> bool {
    len > 24 || whole_digits > ALWAYS_SAFE_DIGITS
}

#[inline]
fn spelling(span: NumberSpan, source: WindowText<'_>) -> (Padded<'_>, Form) {
    let measured = span.is_unusual().then(|| number_end(source.text.as_bytes(), span.start()).ok()).flatten();
    let (end, form) = measured.unwrap_or((span.end(), span.form()));
    (source.padded(span.start(), end - span.start()), form)
}

fn to_f64(spelling: &[u8]) -> f64 {
    fast_float2::parse(spelling).unwrap_or(0.0)
}
