//! The two smallest figures.

use std::ops::AddAssign;

use crate::Lengths;

/// How often something was seen, and the offset of the first time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Seen {
    pub(crate) count: u64,
    first: u64,
}

impl Default for Seen {
    fn default() -> Self {
        Self { count: 0, first: u64::MAX }
    }
}

impl Seen {
    pub(crate) fn times(count: u64, first: u64) -> Self {
        if count == 0 { Self::default() } else { Self { count, first } }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, offset: u64) {
        self.count += 1;
        self.first = self.first.min(offset);
    }

    pub(crate) fn any(self) -> bool {
        self.count > 0
    }

    pub(crate) fn first(self) -> Option<u64> {
        self.any().then_some(self.first)
    }
}

impl AddAssign for Seen {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = Self { count: self.count + other.count, first: self.first.min(other.first) };
    }
}

impl std::iter::Sum for Seen {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut sum = Self::default();
        all.for_each(|seen| sum += seen);
        sum
    }
}

/// [`Lengths`], while they are gathered.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LengthRange(pub(crate) Lengths);

impl Default for LengthRange {
    fn default() -> Self {
        Self(Lengths { min: u64::MAX, max: 0, total: 0 })
    }
}

impl LengthRange {
    #[inline(always)]
    pub(crate) fn add(&mut self, len: u64) {
        self.merge(Self(Lengths { min: len, max: len, total: len }));
    }

    #[inline(always)]
    pub(crate) fn merge(&mut self, Self(other): Self) {
        let Lengths { min, max, total } = self.0;
        self.0 = Lengths { min: min.min(other.min), max: max.max(other.max), total: total + other.total };
    }
}
