//! Dates and times in strings, counted by spelling.

use super::{
    Seen, WindowText,
    date_spelling::{DateParts, UNKNOWN, Validity, parse},
};
use crate::{
    DateSpelling,
    scan::StringSpan,
    simd::{Padded, Pattern},
};

/// Patterns kept for each path. Days, months and hours of one or two digits make eight of one spelling.
const REMEMBERED: usize = 16;

/// Whether a text is spelled as a date or a time.
pub(crate) fn is_date(text: &str) -> bool {
    parse(text.as_bytes()).is_some()
}

#[derive(Default)]
pub(crate) struct DateTally {
    spellings: Vec<Counted>,
    /// Patterns met before, the latest first, so that most dates are checked and not parsed. That saves 40%
    /// on flat records with a date in each.
    known: Vec<Known>,
}

struct Counted {
    spelling: String,
    seen: Seen,
    day_first: bool,
    month_first: bool,
}

/// A way to write a date in up to 32 bytes.
struct Known {
    pattern: Pattern<2>,
    len: u8,
    fields: DateParts,
    /// Its index among the spellings.
    spelling: u32,
}

impl Known {
    #[inline(always)]
    fn fits(&self, text: Padded<'_>) -> bool {
        text.len == usize::from(self.len) && self.pattern.starts(text.front)
    }
}

impl Counted {
    /// Takes dates that all make sense as they stand, or all with day and month exchanged, or all in both ways.
    #[inline(always)]
    fn add(&mut self, seen: Seen, Validity { as_written, exchanged }: Validity) {
        if as_written | exchanged {
            self.seen += seen;
            self.day_first |= !exchanged;
            self.month_first |= !as_written;
        }
    }
}

impl DateTally {
    /// Counts a text that has the pattern of the latest date, and says whether it has.
    #[inline(always)]
    pub(super) fn add_if_like_latest(&mut self, text: Padded<'_>, offset: u64) -> bool {
        let Some(latest) = self.known.first().filter(|latest| latest.fits(text)) else { return false };
        self.spellings[latest.spelling as usize].add(Seen::times(1, offset), latest.fields.check(text));
        true
    }

    /// Counts the strings that come first and are dates like the latest, if its order of day and month is sure.
    /// Returns how many they are.
    #[inline(never)]
    pub(super) fn add_run(&mut self, spans: &[StringSpan], source: WindowText<'_>) -> usize {
        let Some(latest) = self.known.first().filter(|latest| !latest.fields.either_order) else { return 0 };
        let is_date = |span: &&StringSpan| {
            let text = span.plain_len(32).map(|len| source.padded(span.start(), len));
            text.is_some_and(|text| latest.fits(text) && latest.fields.check(text).as_written)
        };
        let count = spans.iter().take_while(is_date).count();
        if count > 0 {
            self.spellings[latest.spelling as usize].add(
                Seen::times(count as u64, source.quote_offset(spans[0])),
                Validity { as_written: true, exchanged: false },
            );
        }
        count
    }

    /// Counts a text if it is spelled as a date or a time.
    pub(super) fn add(&mut self, text: Padded<'_>, offset: u64) {
        if let Some(at) = self.known.iter().position(|known| known.fits(text)) {
            self.known.swap(0, at);
            self.add_if_like_latest(text, offset);
            return;
        }
        let Some((spelling, fields)) = parse(text.text()) else { return };
        let spelling = self.index_of(spelling);
        self.spellings[spelling].add(Seen::times(1, offset), fields.check(text));
        if text.len <= 32 {
            self.known.truncate(REMEMBERED - 1);
            self.known.reserve_exact(1);
            let pattern = Pattern::of(text.front, text.len);
            let len = text.len as u8;
            let spelling = spelling as u32;
            self.known.insert(0, Known { pattern, len, fields, spelling });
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
