//! Dates and times in strings, counted by spelling.

use wide::u8x16;

use super::{
    Seen,
    date_spelling::{Fields, UNKNOWN, parse},
};
use crate::{
    DateSpelling,
    lanes::{Padded, digits, keep_32, vector},
};

const REMEMBERED: usize = 16;

#[derive(Default)]
pub(crate) struct DateTally {
    spellings: Vec<Counted>,
    /// Patterns met before, the latest first, so that most dates are checked and not parsed.
    known: Vec<(Pattern, Fields, usize)>,
}

struct Counted {
    spelling: String,
    seen: Seen,
    day_first: bool,
    month_first: bool,
}

/// A text of up to 32 bytes with every digit made `9`.
#[derive(Clone, Copy, PartialEq)]
struct Pattern([u8x16; 2], usize);

impl Pattern {
    #[inline(always)]
    fn of(text: Padded<'_>) -> Self {
        let keep = keep_32(text.len);
        let half = |at| {
            let lanes = vector(text.front, at);
            lanes.max(digits(lanes) & u8x16::splat(b'9')) & vector(keep, at)
        };
        Self([half(0), half(16)], text.len)
    }
}

impl DateTally {
    /// Counts a text that has the pattern of the latest date, and says whether it has.
    #[inline(always)]
    pub(super) fn add_if_like_latest(&mut self, text: Padded<'_>, offset: u64) -> bool {
        match self.known.first() {
            Some(&(pattern, fields, index)) if pattern == Pattern::of(text) => {
                self.record(index, fields.check(text), offset);
                true
            }
            _ => false,
        }
    }

    /// Counts a text if it is spelled as a date or a time.
    pub(super) fn add(&mut self, text: Padded<'_>, offset: u64) {
        let pattern = Pattern::of(text);
        if let Some(at) = self.known.iter().position(|known| known.0 == pattern) {
            self.known.swap(0, at);
            self.add_if_like_latest(text, offset);
            return;
        }
        let Some((spelling, fields)) = parse(text.text()) else { return };
        let index = self.index_of(spelling);
        self.record(index, fields.check(text), offset);
        if text.len <= 32 {
            self.known.truncate(REMEMBERED - 1);
            self.known.reserve_exact(1);
            self.known.insert(0, (pattern, fields, index));
        }
    }

    #[inline(always)]
    fn record(&mut self, index: usize, (as_written, exchanged): (bool, bool), offset: u64) {
        if as_written | exchanged {
            let counted = &mut self.spellings[index];
            counted.seen.add(offset);
            counted.day_first |= !exchanged;
            counted.month_first |= !as_written;
        }
    }

    fn index_of(&mut self, spelling: String) -> usize {
        self.spellings.iter().position(|counted| counted.spelling == spelling).unwrap_or_else(|| {
            // Most paths have one spelling, and a wide table has thousands of paths.
            self.spellings.reserve_exact(1);
            self.spellings.push(Counted { spelling, seen: Seen::default(), day_first: false, month_first: false });
            self.spellings.len() - 1
        })
    }

    pub(crate) fn count(&self) -> u64 {
        self.spellings.iter().map(|counted| counted.seen.count).sum()
    }

    pub(super) fn merge(&mut self, later: Self) {
        for theirs in later.spellings {
            let index = self.index_of(theirs.spelling);
            let ours = &mut self.spellings[index];
            ours.seen += theirs.seen;
            ours.day_first |= theirs.day_first;
            ours.month_first |= theirs.month_first;
        }
    }

    /// The commonest first. The order of day and month is named only where some value proves it and none denies it.
    pub(crate) fn spellings(&self) -> Vec<(DateSpelling, Seen)> {
        let describe = |counted: &Counted| {
            let spelling = match (counted.day_first, counted.month_first) {
                _ if !counted.spelling.contains('?') => counted.spelling.clone(),
                (true, false) => counted.spelling.replacen(UNKNOWN, "DD", 1).replacen(UNKNOWN, "MM", 1),
                (false, true) => counted.spelling.replacen(UNKNOWN, "MM", 1).replacen(UNKNOWN, "DD", 1),
                _ => counted.spelling.clone(),
            };
            (DateSpelling { ambiguous: spelling.contains('?'), spelling, count: counted.seen.count }, counted.seen)
        };
        let mut all: Vec<_> = self.spellings.iter().filter(|counted| counted.seen.any()).map(describe).collect();
        all.sort_by_key(|(_, seen)| (std::cmp::Reverse(seen.count), seen.first()));
        all
    }
}
