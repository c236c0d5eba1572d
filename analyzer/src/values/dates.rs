//! Dates and times in strings, counted by spelling.

use jiff::civil::DateTime;

use super::{
    Seen, WindowText,
    date_spelling::{DateParts, Period, UNKNOWN, Validity, parse},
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

#[derive(Default)]
struct Counted {
    spelling: String,
    seen: Seen,
    day_first: bool,
    month_first: bool,
    /// Of the dates as they stand, and of the same with day and month exchanged where that could be meant.
    period: Option<Period>,
    exchanged_period: Option<Period>,
    lacks_century: bool,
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

    /// The text of a string that fits, and is a date as it stands.
    #[inline(always)]
    fn date_at<'a>(&self, span: StringSpan, source: WindowText<'a>) -> Option<Padded<'a>> {
        let text = source.padded(span.start(), span.plain_len(32)?);
        (self.fits(text) && self.fields.check(text).as_written).then_some(text)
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

    #[inline(never)]
    fn add_one(&mut self, fields: &DateParts, text: Padded<'_>, offset: u64) {
        let validity = fields.check(text);
        self.add(Seen::times(1, offset), validity);
        self.lacks_century = fields.lacks_century();
        if validity.as_written {
            widen(&mut self.period, fields.moment(text));
        }
        if validity.exchanged {
            widen(&mut self.exchanged_period, fields.exchanged().moment(text));
        }
    }

    /// The period if the day comes first wherever that is in doubt, and the period if the month does.
    fn possible_periods(&self) -> [Option<Period>; 2] {
        match (self.day_first, self.month_first) {
            _ if !self.spelling.contains(UNKNOWN) => [self.period; 2],
            (true, false) => [self.period; 2],
            (false, true) => [self.exchanged_period; 2],
            _ => [self.period, self.exchanged_period],
        }
    }
}

fn widen(period: &mut Option<Period>, moments: impl IntoIterator<Item = DateTime>) {
    for moment in moments {
        let [earliest, latest] = period.get_or_insert([moment; 2]);
        *earliest = moment.min(*earliest);
        *latest = moment.max(*latest);
    }
}

/// Orders texts of one pattern as their bytes do, as far as the seconds of a date that starts with its year.
#[inline(always)]
fn text_order(text: Padded<'_>) -> (u128, u64) {
    let [first, second, third] = text.words().map(u64::swap_bytes);
    (u128::from(first) << 64 | u128::from(second), third)
}

impl DateTally {
    /// Counts a text that has the pattern of the latest date, and says whether it has.
    #[inline(always)]
    pub(super) fn add_if_like_latest(&mut self, text: Padded<'_>, offset: u64) -> bool {
        let Some(latest) = self.known.first().filter(|latest| latest.fits(text)) else { return false };
        self.spellings[latest.spelling as usize].add_one(&latest.fields, text, offset);
        true
    }

    /// Counts the strings that come first and are dates like the latest and of one zone, if such dates sort as text.
    /// Then only the first and the last of them in that order need be read as moments. Returns how many they are.
    #[inline(never)]
    pub(super) fn add_run(&mut self, spans: &[StringSpan], source: WindowText<'_>) -> usize {
        let Some(latest) = self.known.first().filter(|latest| latest.fields.sorts_as_text()) else { return 0 };
        let fields = &latest.fields;
        let Some(first) = spans.first().and_then(|&span| latest.date_at(span, source)) else { return 0 };
        let zone = fields.offset(first);
        let mut least = (text_order(first), first);
        let mut greatest = least;
        let mut count = 0;
        for &span in spans {
            let Some(text) = latest.date_at(span, source).filter(|&text| fields.offset(text) == zone) else { break };
            let order = text_order(text);
            if order < least.0 {
                least = (order, text);
            } else if order > greatest.0 {
                greatest = (order, text);
            }
            count += 1;
        }
        // An end may be the 29th of February in a year that has none.
        let Some(ends) = fields.moment(least.1).zip(fields.moment(greatest.1)) else { return 0 };
        let counted = &mut self.spellings[latest.spelling as usize];
        let seen = Seen::times(count as u64, source.quote_offset(spans[0]));
        counted.add(seen, Validity { as_written: true, exchanged: false });
        widen(&mut counted.period, Period::from(ends));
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
        self.spellings[spelling].add_one(&fields, text, offset);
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
            self.spellings.push(Counted { spelling, ..Counted::default() });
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
            ours.lacks_century |= theirs.lacks_century;
            widen(&mut ours.period, theirs.period.into_iter().flatten());
            widen(&mut ours.exchanged_period, theirs.exchanged_period.into_iter().flatten());
        }
    }

    /// The earliest date and the latest. Each is none if it depends on a century, or on an order of day and month,
    /// that the values do not show.
    pub(crate) fn period(&self) -> [Option<DateTime>; 2] {
        if self.spellings.iter().any(|counted| counted.seen.any() && counted.lacks_century) {
            return [None; 2];
        }
        let mut periods = [None; 2];
        for counted in &self.spellings {
            for (all, own) in periods.iter_mut().zip(counted.possible_periods()) {
                widen(all, own.into_iter().flatten());
            }
        }
        let [Some(day_first), Some(month_first)] = periods else { return [None; 2] };
        [0, 1].map(|end| (day_first[end] == month_first[end]).then_some(day_first[end]))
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
