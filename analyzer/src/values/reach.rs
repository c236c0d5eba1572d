//! How far some coordinates reach along one axis.

use super::{WindowText, extremes::Rank};
use crate::{scan::StringSpan, simd::non_digits};

/// Longer than any coordinate is written.
const LONGEST: usize = 31;

/// The least and the greatest of the negative coordinates, and of the others.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Reach([Option<[f64; 2]>; 2]);

impl Reach {
    #[inline]
    pub(crate) fn add(&mut self, coordinate: f64) {
        if coordinate.is_finite() {
            let [least, greatest] = self.0[usize::from(coordinate.is_sign_positive())].get_or_insert([coordinate; 2]);
            *least = coordinate.min(*least);
            *greatest = coordinate.max(*greatest);
        }
    }

    /// Adds those strings that spell a number, with a decimal point or a decimal comma.
    pub(crate) fn add_strings(&mut self, spans: &[StringSpan], source: WindowText<'_>) {
        // For each sign, the ranks between which a number is no new end. Few are then parsed.
        let mut known = [[i64::MAX, i64::MIN]; 2];
        for span in spans {
            let Some(len) = span.plain_len(LONGEST) else { continue };
            if let Some(Rank(rank)) = rank_of(source, span.start(), len) {
                let [least, greatest] = &mut known[usize::from(rank < 0)];
                if (*least < rank) & (rank < *greatest) {
                    continue;
                }
                *least = rank.min(*least);
                *greatest = rank.max(*greatest);
            }
            self.extend(parse(&source.text[span.start()..][..len]));
        }
    }

    /// The least and the greatest on each side of zero, in order.
    pub(crate) fn ends(self) -> impl Iterator<Item = f64> {
        self.0.into_iter().flatten().flatten()
    }

    pub(crate) fn range(self) -> Option<[f64; 2]> {
        Some([self.ends().next()?, self.ends().last()?])
    }

    /// The nearest to zero on each side of it.
    pub(crate) fn gap(self) -> Option<[f64; 2]> {
        let [[_, below], [above, _]] = [self.0[0]?, self.0[1]?];
        Some([below, above])
    }
}

/// Of a string that is digits round one point, with or without a minus sign, and has no zero in front to spare.
#[inline(always)]
fn rank_of(source: WindowText<'_>, start: usize, len: usize) -> Option<Rank> {
    let sign = usize::from(source.padded(start, len).front[0] == b'-');
    let digits = source.padded(start + sign, len - sign);
    let marks = non_digits::<2>(digits.front) & ((1 << digits.len) - 1);
    let point = marks.trailing_zeros() as usize % 64;
    let is_plain = marks == 1 << point && digits.front[point] == b'.' && (point == 1 || digits.front[0] > b'0');
    is_plain.then(|| Rank::of(digits.words::<1>()[0], point as u8, -(sign as i64)))
}

#[inline(never)]
fn parse(text: &str) -> Option<f64> {
    fast_float2::parse(text).or_else(|_| fast_float2::parse(text.trim().replace(',', "."))).ok()
}

impl Extend<f64> for Reach {
    fn extend<I: IntoIterator<Item = f64>>(&mut self, coordinates: I) {
        coordinates.into_iter().for_each(|coordinate| self.add(coordinate));
    }
}

impl FromIterator<f64> for Reach {
    fn from_iter<I: IntoIterator<Item = f64>>(coordinates: I) -> Self {
        let mut reach = Self::default();
        reach.extend(coordinates);
        reach
    }
}
