//! The least and the greatest number, exactly, without converting any.

use std::cmp::Ordering;

use compact_str::CompactString;

use super::digits::Digits;

/// A word that orders numbers as far as their sign, their count of whole digits and their first seven bytes can.
/// Its lowest bit tells a longer spelling from a shorter.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Rank(pub(super) i64);

impl Rank {
    /// For a number of under 64 bytes with no exponent, from its first eight after any sign.
    /// `sign` is all ones for a negative number.
    #[inline(always)]
    pub(super) fn of(head: u64, whole_digits: u8, sign: i64) -> Self {
        // Digits and the point all start with the bits 001, so of the eighth byte only its being there is left.
        let size = i64::from(whole_digits) << 57 | (head.swap_bytes() >> 5) as i64;
        Self(size ^ sign)
    }

    fn size(self) -> i64 {
        self.0 ^ self.0 >> 63
    }

    /// One where the spelling goes on, so that an equal rank decides nothing.
    pub(super) fn doubt(self) -> i64 {
        self.size() & 1
    }
}

struct Ranked {
    rank: Rank,
    spelling: CompactString,
}

impl Ranked {
    fn compare(&self, rank: Rank, spelling: &str) -> Ordering {
        // Numbers of one rank have the same sign and as many whole digits, so their bytes order them.
        let ours = self.spelling.as_str();
        let theirs = spelling;
        self.rank.0.cmp(&rank.0).then_with(|| if rank.0 < 0 { theirs.cmp(ours) } else { ours.cmp(theirs) })
    }
}

/// The least and the greatest of the numbers that have a rank, and of those that have none.
#[derive(Default)]
pub(crate) struct Extremes {
    ranked: Option<[Ranked; 2]>,
    unranked: Option<Box<[Digits; 2]>>,
}

impl Extremes {
    pub(super) fn add(&mut self, rank: Rank, spelling: &str) {
        let number = || Ranked { rank, spelling: spelling.into() };
        match &mut self.ranked {
            None => self.ranked = Some([number(), number()]),
            Some([min, _]) if min.compare(rank, spelling).is_gt() => *min = number(),
            Some([_, max]) if max.compare(rank, spelling).is_lt() => *max = number(),
            Some(_) => {}
        }
    }

    /// For a number with an exponent, or too many digits for a rank.
    pub(super) fn add_unranked(&mut self, number: Digits) {
        match self.unranked.as_deref_mut() {
            None => self.unranked = Some(Box::new([number.clone(), number])),
            Some([min, _]) if min.compare(&number).is_gt() => *min = number,
            Some([_, max]) if max.compare(&number).is_lt() => *max = number,
            Some(_) => {}
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        other.ranked.iter().flatten().for_each(|number| self.add(number.rank, &number.spelling));
        other.unranked.into_iter().flat_map(|both| *both).for_each(|number| self.add_unranked(number));
    }

    /// Whether some number is further from zero than `limit`, a whole number of up to seven digits.
    pub(super) fn exceed(&self, limit: &str) -> bool {
        let head = limit.bytes().rev().fold(0, |head, digit| head << 8 | u64::from(digit));
        let rank = Rank::of(head, limit.len() as u8, 0);
        let exceeds = |number: &Digits| number.compare_size(&Digits::of(limit)).is_gt();
        // `180.0` outranks `180`.
        self.ranked.iter().flatten().any(|it| it.rank.size() > rank.0 && exceeds(&Digits::of(&it.spelling)))
            || self.unranked.as_deref().is_some_and(|both| both.iter().any(exceeds))
    }

    /// The spellings of the least and the greatest of all.
    pub(super) fn range(all: &[Self]) -> Option<[&str; 2]> {
        let ranked = all.iter().flat_map(|extremes| &extremes.ranked);
        let unranked = all.iter().flat_map(|extremes| extremes.unranked.as_deref());
        let by_rank = |a: &&Ranked, b: &&Ranked| a.compare(b.rank, &b.spelling);
        let by_digits = |a: &&str, b: &&str| Digits::of(a).compare(&Digits::of(b));
        let rivals = |side: usize| unranked.clone().map(move |both| both[side].spelling.as_str());
        let min = ranked.clone().map(|[min, _]| min).min_by(by_rank).map(|min| min.spelling.as_str());
        let max = ranked.map(|[_, max]| max).max_by(by_rank).map(|max| max.spelling.as_str());
        Some([rivals(0).chain(min).min_by(by_digits)?, rivals(1).chain(max).max_by(by_digits)?])
    }
}
