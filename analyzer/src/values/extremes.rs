//! The least and the greatest number, exactly, without converting any.

use std::{cmp::Ordering, ops::Range};

/// A word that orders numbers as far as their sign, their count of whole digits and their first seven bytes can.
/// Its lowest bit tells a longer spelling from a shorter.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Rank(i64);

impl Rank {
    /// For a number of under 64 bytes with no exponent, from its first eight after any sign.
    /// `sign` is all ones for a negative number.
    #[inline(always)]
    pub(super) fn of(head: u64, whole_digits: u8, sign: i64) -> Self {
        // Digits and the point all start with the bits 001, so of the eighth byte only its being there is left.
        let size = i64::from(whole_digits) << 57 | (head.swap_bytes() >> 5) as i64;
        Self(size ^ sign)
    }

    /// One where the spelling goes on, so that an equal rank decides nothing.
    fn doubt(self) -> i64 {
        (self.0 ^ self.0 >> 63) & 1
    }
}

/// The least and the greatest of some ranks.
#[derive(Clone, Copy)]
pub(super) struct Bounds(i64, i64);

impl Bounds {
    pub(super) const EMPTY: Self = Self(i64::MAX, i64::MIN);

    #[inline(always)]
    pub(super) fn widen(&mut self, rank: Rank) {
        *self = Self(self.0.min(rank.0), self.1.max(rank.0));
    }
}

#[derive(Clone)]
pub(crate) struct Extremes {
    min: Digits<Vec<u8>>,
    max: Digits<Vec<u8>>,
    /// No number whose rank lies from the one to the other is a new extreme.
    min_rank: i64,
    max_rank: i64,
}

impl Default for Extremes {
    fn default() -> Self {
        Self { min: Digits::default(), max: Digits::default(), min_rank: i64::MAX, max_rank: i64::MIN }
    }
}

impl Extremes {
    /// Those of the two ranks at which a new extreme may lie.
    pub(super) fn passed_by(&self, Bounds(least, greatest): Bounds) -> impl Iterator<Item = Rank> + use<> {
        let (low, high) = (least < self.min_rank, greatest > self.max_rank);
        [(low, least), (high && !(low && least == greatest), greatest)]
            .into_iter()
            .filter_map(|(passes, rank)| passes.then_some(Rank(rank)))
    }

    /// For numbers of one rank. They have the same sign and as many whole digits, so their bytes order them.
    pub(super) fn add_tied<'a>(&mut self, mut spellings: impl Iterator<Item = &'a [u8]>, rank: Rank) {
        let Some(first) = spellings.next() else { return };
        let (mut least, mut greatest) = (first, first);
        if rank.doubt() == 1 {
            spellings.for_each(|spelling| (least, greatest) = (least.min(spelling), greatest.max(spelling)));
        }
        if rank.0 < 0 {
            (least, greatest) = (greatest, least);
        }
        if rank.0 < self.min_rank {
            self.min.replace_if(&Digits::of(least), Ordering::Less);
            self.min_rank = rank.0 + rank.doubt();
        }
        if rank.0 > self.max_rank {
            self.max.replace_if(&Digits::of(greatest), Ordering::Greater);
            self.max_rank = rank.0 - rank.doubt();
        }
    }

    /// For a number with an exponent, or too many digits for a rank.
    pub(super) fn add_unranked(&mut self, spelling: &[u8]) {
        let number = Digits::of(spelling);
        self.min.replace_if(&number, Ordering::Less);
        self.max.replace_if(&number, Ordering::Greater);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        if !other.is_empty() {
            self.min.replace_if(&other.min, Ordering::Less);
            self.max.replace_if(&other.max, Ordering::Greater);
            (self.min_rank, self.max_rank) = (self.min_rank.min(other.min_rank), self.max_rank.max(other.max_rank));
        }
    }

    /// Whether some number is further from zero than `limit`.
    pub(super) fn exceed(&self, limit: &str) -> bool {
        let limit = Digits::of(limit.as_bytes());
        !self.is_empty() && [&self.min, &self.max].into_iter().any(|extreme| extreme.compare_size(&limit).is_gt())
    }

    /// The spellings of the least and the greatest of all.
    pub(super) fn range<'a>(all: impl Iterator<Item = &'a Self> + Clone) -> Option<[&'a str; 2]> {
        let all = all.filter(|extremes| !extremes.is_empty());
        let min = all.clone().map(|extremes| &extremes.min).min_by(|a, b| a.compare(b))?;
        let max = all.map(|extremes| &extremes.max).max_by(|a, b| a.compare(b))?;
        Some([min, max].map(|extreme| str::from_utf8(&extreme.spelling).unwrap_or_default()))
    }

    fn is_empty(&self) -> bool {
        self.min.spelling.is_empty()
    }
}

/// A JSON number, taken apart once so that a comparison costs no more than the shorter of the two.
#[derive(Clone, Default)]
struct Digits<Spelling> {
    spelling: Spelling,
    /// The power of ten of the first significant digit.
    power: i64,
    /// From the first significant digit to the last.
    significant: Range<usize>,
}

impl<'a> Digits<&'a [u8]> {
    fn of(spelling: &'a [u8]) -> Self {
        let (mantissa, exponent) =
            spelling.split_at(spelling.iter().position(|&byte| byte > b'9').unwrap_or(spelling.len()));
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
}

impl<Spelling: AsRef<[u8]>> Digits<Spelling> {
    fn digits(&self) -> impl Iterator<Item = &u8> {
        self.spelling.as_ref()[self.significant.clone()].iter().filter(|&&byte| byte != b'.')
    }

    fn compare_size(&self, other: &Digits<impl AsRef<[u8]>>) -> Ordering {
        self.power.cmp(&other.power).then_with(|| self.digits().cmp(other.digits()))
    }

    /// By value, and equal ones by spelling, so that the same one wins in any order.
    fn compare(&self, other: &Digits<impl AsRef<[u8]>>) -> Ordering {
        let (ours, theirs) = (self.spelling.as_ref(), other.spelling.as_ref());
        let by_size = || self.compare_size(other).then_with(|| ours.cmp(theirs));
        match (ours, theirs) {
            ([b'-', ..], [b'-', ..]) => by_size().reverse(),
            ([b'-', ..], _) => Ordering::Less,
            (_, [b'-', ..]) => Ordering::Greater,
            _ => by_size(),
        }
    }
}

impl Digits<Vec<u8>> {
    fn replace_if(&mut self, other: &Digits<impl AsRef<[u8]>>, wanted: Ordering) {
        if self.spelling.is_empty() || other.compare(self) == wanted {
            other.spelling.as_ref().clone_into(&mut self.spelling);
            (self.power, self.significant) = (other.power, other.significant.clone());
        }
    }
}
