//! The few numbers of a chunk that may be new extremes. Comparing only those saves 24% on polygons.

use super::{LONG_CHUNK, extremes::Rank};
use crate::scan::NumberSpan;

/// For each axis, the ranks at which no number can be a new extreme. There are four, so that any two bits are an index.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    least: [i64; 4],
    greatest: [i64; 4],
}

impl Default for Bounds {
    fn default() -> Self {
        Self { least: [i64::MAX; _], greatest: [i64::MIN; _] }
    }
}

pub(super) struct Outliers {
    pub(super) bounds: Bounds,
    axis_mask: u8,
    /// Each was out of bounds when it came.
    found: [(NumberSpan, Rank); LONG_CHUNK],
    len: usize,
}

impl Default for Outliers {
    fn default() -> Self {
        Self { bounds: Bounds::default(), axis_mask: 0, found: [Default::default(); _], len: 0 }
    }
}

impl Outliers {
    /// `axis_mask` has the bits of a number's index that are its axis.
    pub(super) fn start(&mut self, bounds: Bounds, axis_mask: u8) {
        self.bounds = bounds;
        self.axis_mask = axis_mask;
        self.len = 0;
    }

    #[inline(always)]
    pub(super) fn note(&mut self, span: &NumberSpan, rank: Rank) {
        let axis = self.axis(span);
        let least = &mut self.bounds.least[axis];
        let greatest = &mut self.bounds.greatest[axis];
        if rank.0 < *least || rank.0 > *greatest {
            std::hint::cold_path();
            // Written first, or the compiler would move the test below onto the common path.
            self.found[self.len] = (*span, rank);
            if !span.is_unusual() {
                *least = i64::min(*least, rank.0 + rank.doubt());
                *greatest = i64::max(*greatest, rank.0 - rank.doubt());
                self.len += 1;
            }
        }
    }

    /// Those that no later one has outranked, each with its axis.
    pub(super) fn outermost(&self) -> impl Iterator<Item = (usize, Rank, NumberSpan)> {
        let found = self.found[..self.len].iter().map(|&(span, rank)| (self.axis(&span), rank, span));
        found.filter(|&(axis, rank, _)| rank.0 <= self.bounds.least[axis] || rank.0 >= self.bounds.greatest[axis])
    }

    #[inline(always)]
    fn axis(&self, span: &NumberSpan) -> usize {
        usize::from(span.index() & self.axis_mask & 3)
    }
}
