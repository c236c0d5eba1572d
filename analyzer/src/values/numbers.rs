//! Figures for the numbers at a path.

use super::{
    Reach, Scratch, Seen, WindowText,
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

/// Which of four pairs of extremes a number goes to, by its place in its array and then by its sign.
///
/// Longitudes west and east of Greenwich are kept apart, which shows whether they lie round the 180th meridian.
#[derive(Clone, Copy)]
pub(super) struct Slots([u8; 8]);

impl Slots {
    /// Any number could be a longitude.
    pub(super) const PLAIN: Self = Self([1, 1, 1, 1, 0, 0, 0, 0]);
    const OF_POSITIONS: Self = Self([1, 2, 3, 3, 0, 2, 3, 3]);

    #[inline(always)]
    pub(super) fn of(&self, span: &NumberSpan) -> usize {
        usize::from(self.0[usize::from((span.index() | span.sign() as u8 & 4) & 7)] & 3)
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
    /// By [`Slots`].
    extremes: [Extremes; 4],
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
        let slots = if are_coordinates { Slots::OF_POSITIONS } else { Slots::PLAIN };
        scratch.outliers.start(self.bounds, slots);
        hash_and_rank(spans, source, scratch);
        for (slot, rank, span) in scratch.outliers.outermost() {
            self.extremes[slot].add(rank, &source.text[span.start()..span.end()]);
        }
        self.bounds = scratch.outliers.bounds;
        self.integers += u64::from(without_point);
        self.longest = self.longest.max(longest.into());
        if is_rare(longest, most_whole_digits) {
            for (&span, hash) in
                spans.iter().zip(&mut scratch.hashes).filter(|(span, _)| is_rare(span.len(), span.whole_digits()))
            {
                *hash = self.add_rare(span, source, slots.of(&span));
            }
        }
    }

    /// Returns its hash.
    #[inline(never)]
    fn add_rare(&mut self, span: NumberSpan, source: WindowText<'_>, slot: usize) -> u64 {
        let (spelling, form) = spelling(span, source);
        let offset = source.offset(span.start());
        let is_negative = span.sign() < 0;
        let digits = &spelling.text()[is_negative.into()..];
        self.integers += u64::from(span.is_unusual() && form == Form::Integer);
        if form == Form::NonFinite {
            self.non_finite.add(offset);
            return NON_FINITE;
        } else if span.is_unusual() {
            self.extremes[slot].add_unranked(Digits::of(&source.text[span.start()..][..spelling.len]));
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
        let exceeds = |axis, (_, limit)| self.on(axis).iter().any(|extremes| extremes.exceed(limit));
        if exceeds(Axis::X, MOST_LONGITUDE) || exceeds(Axis::Y, MOST_LATITUDE) {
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
        Extremes::range(axis.map_or(&self.extremes[..], |axis| self.on(axis)))
    }

    /// How far the numbers reach on one axis. Those that are in no position all count as X.
    pub(crate) fn reach(&self, axis: Axis) -> Reach {
        let ends = self.on(axis).chunks(1).filter_map(Extremes::range).flatten();
        ends.map(|end| to_f64(end.as_bytes()).clamp(f64::MIN, f64::MAX)).collect()
    }

    fn on(&self, axis: Axis) -> &[Extremes] {
        match axis {
            Axis::X => &self.extremes[..2],
            Axis::Y => &self.extremes[2..3],
        }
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
