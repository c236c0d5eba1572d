//! The few numbers of a chunk that may be new extremes. Comparing only those saves 24% on polygons.

use super::{LONG_CHUNK, extremes::Rank, numbers::Slots};
use crate::scan::NumberSpan;

/// For each slot, the ranks at which no number can be a new extreme.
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
    slots: Slots,
    /// Each was out of bounds when it came.
    found: [(NumberSpan, Rank); LONG_CHUNK],
    len: usize,
}

impl Default for Outliers {
    fn default() -> Self {
        Self { bounds: Bounds::default(), slots: Slots::PLAIN, found: [Default::default(); _], len: 0 }
    }
}

impl Outliers {
    pub(super) fn start(&mut self, bounds: Bounds, slots: Slots) {
        self.bounds = bounds;
        self.slots = slots;
        self.len = 0;
    }

    #[inline(always)]
    pub(super) fn note(&mut self, span: &NumberSpan, rank: Rank) {
        let slot = self.slots.of(span);
        let least = &mut self.bounds.least[slot];
        let greatest = &mut self.bounds.greatest[slot];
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

    /// Those that no later one has outranked, each with its slot.
    pub(super) fn outermost(&self) -> impl Iterator<Item = (usize, Rank, NumberSpan)> {
        let found = self.found[..self.len].iter().map(|&(span, rank)| (self.slots.of(&span), rank, span));
        found.filter(|&(slot, rank, _)| rank.0 <= self.bounds.least[slot] || rank.0 >= self.bounds.greatest[slot])
    }
}
