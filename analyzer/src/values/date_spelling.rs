//! How a date or a time is spelled.

use jiff::{SignedDuration, civil::DateTime};

use super::spelling::WordFilter;
use crate::simd::{Padded, block, non_digits};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// Whether a text may be a date that starts with the name of a month or a day. Many places do, but have no digit.
#[inline(always)]
pub(super) fn may_start_with_name(text: Padded<'_>) -> bool {
    static NAMES: WordFilter = WordFilter::new(&[&MONTHS, &WEEKDAYS], 3);
    NAMES.passes(text.words::<1>()[0]) && ((!non_digits::<2>(text.front)).trailing_zeros() as usize) < text.len
}

/// Stands in a spelling for a day or a month, until the values show which.
pub(super) const UNKNOWN: &str = "??";
/// A weekday and a month in full, with a time and its zone.
const LONGEST: usize = 48;

/// Where the digits of one number of a date stand: its last two at most.
#[derive(Clone, Copy, Default)]
struct DigitPair {
    /// The index of two bytes that hold them, and which bits of those do. None do where the number is left out.
    at: u8,
    bits: u16,
    /// Multiplying by it adds up the digits, each times its worth, in the upper byte.
    worth: u16,
}

impl DigitPair {
    fn ending_at(end: usize, width: usize) -> Self {
        match width {
            1 => Self { at: end as u8 - 1, bits: 0x000f, worth: 1 << 8 },
            _ => Self { at: end as u8 - 2, bits: 0x0f0f, worth: 10 << 8 | 1 },
        }
    }

    /// The two digits before these two.
    fn before(self) -> Self {
        Self { at: self.at - 2, ..self }
    }

    #[inline(always)]
    fn read(self, text: &[u8; 64]) -> u16 {
        (u16::from_le_bytes(*block(text, usize::from(self.at.min(62)))) & self.bits).wrapping_mul(self.worth) >> 8
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct DateParts {
    century: DigitPair,
    year: DigitPair,
    month: DigitPair,
    day: DigitPair,
    hour: DigitPair,
    minute: DigitPair,
    second: DigitPair,
    offset_hours: DigitPair,
    offset_minutes: DigitPair,
    is_behind_utc: bool,
    /// From 1, or 0 where the month is a number.
    named_month: u8,
    /// The hour at which the half of the day starts that `AM` or `PM` names.
    half_day: Option<u8>,
    /// `day` is only the first of two numbers, and `month` the second.
    pub(super) either_order: bool,
}

/// Whether some numbers make a date as they stand, and whether they do with day and month exchanged.
#[derive(Clone, Copy)]
pub(super) struct Validity {
    pub(super) as_written: bool,
    pub(super) exchanged: bool,
}

/// Two moments, the earlier first.
pub(crate) type Period = [DateTime; 2];

impl DateParts {
    /// Whether it is a date whose year is given in two digits.
    pub(super) fn lacks_century(&self) -> bool {
        self.year.bits != 0 && self.century.bits == 0
    }

    /// Whether dates of this pattern and of one zone are in order of time when their texts are in order.
    pub(super) fn sorts_as_text(&self) -> bool {
        self.century.bits != 0 && self.century.at == 0 && self.half_day.is_none()
    }

    /// Minutes ahead of UTC.
    #[inline(always)]
    pub(super) fn offset(&self, text: Padded<'_>) -> i64 {
        if self.offset_hours.bits == 0 {
            return 0;
        }
        let minutes = i64::from(self.offset_hours.read(text.front) * 60 + self.offset_minutes.read(text.front));
        if self.is_behind_utc { -minutes } else { minutes }
    }

    /// The same parts with the day taken for the month.
    pub(super) fn exchanged(self) -> Self {
        Self { day: self.month, month: self.day, ..self }
    }

    /// The moment in UTC, to the second. None for a time alone, and for a day that its month does not have.
    pub(super) fn moment(&self, text: Padded<'_>) -> Option<DateTime> {
        let read = |pair: DigitPair| pair.read(text.front) as i8;
        let year = i16::from(read(self.century)) * 100 + i16::from(read(self.year));
        let month = read(self.month) + self.named_month as i8;
        let hour = self.half_day.map_or(read(self.hour), |start| read(self.hour) % 12 + start as i8);
        // `24:00` and a leap second stay in their day.
        let (hour, minute, second) = match hour {
            ..24 => (hour, read(self.minute), read(self.second).min(59)),
            _ => (23, 59, 59),
        };
        let local = DateTime::new(year, month, read(self.day), hour, minute, second, 0).ok()?;
        match self.offset(text) {
            0 => Some(local),
            minutes => Some(local.saturating_sub(SignedDuration::from_mins(minutes))),
        }
    }

    #[inline(always)]
    pub(super) fn check(&self, text: Padded<'_>) -> Validity {
        const DAYS: [u16; 14] = [0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 0];
        let text = text.front;
        let is_time = self.hour.bits == 0 || (self.hour.read(text) <= 24) & (self.minute.read(text) < 60);
        if self.day.bits == 0 {
            return Validity { as_written: is_time, exchanged: false };
        }
        let day = self.day.read(text);
        let month = self.month.read(text) | u16::from(self.month.bits == 0);
        let is_date = |day: u16, month: u16| is_time & (day.wrapping_sub(1) < DAYS[usize::from(month.min(13))]);
        Validity { as_written: is_date(day, month), exchanged: self.either_order && is_date(month, day) }
    }
}

/// Looks only at where the digits are, never at which they are, so that the result holds for every text of the same pattern.
pub(super) fn parse(text: &[u8]) -> Option<(String, DateParts)> {
    parts(text).map(|(parts, fields)| (parts.concat(), fields))
}

/// The spelling of each part, such as `YYYY` and `-`. Those past the last are empty.
pub(super) fn parts(text: &[u8]) -> Option<([&'static str; 32], DateParts)> {
    if !(4..=LONGEST).contains(&text.len()) {
        return None;
    }
    let mut parser = Parser { text, at: 0, spelling: [""; 32], parts: 0, fields: DateParts::default() };
    let has_date = parser.attempt(Parser::date);
    let has_time = parser.attempt(|parser| {
        if has_date {
            parser.one_of(&["T", ", ", " "])?;
        }
        parser.time()
    });
    ((has_date || has_time) && parser.at == text.len()).then_some((parser.spelling, parser.fields))
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
    spelling: [&'static str; 32],
    parts: usize,
    fields: DateParts,
}

impl Parser<'_> {
    fn date(&mut self) -> Option<()> {
        self.attempt(|parser| parser.name(&WEEKDAYS, "Day").and_then(|_| parser.one_of(&[", ", " "])));
        match (self.digits_ahead(), self.text.get(self.at + self.digits_ahead() + 1)?) {
            (4, _) => {
                self.full_year()?;
                let separator = self.one_of(&["-", "/", "."])?;
                self.fields.month = self.number(1..=2, "MM")?;
                self.one_of(&[separator])?;
                self.fields.day = self.number(1..=2, "DD")?;
            }
            (0, _) => {
                self.named_month()?;
                self.one_of(&[" "])?;
                self.fields.day = self.number(1..=2, "DD")?;
                self.one_of(&[", ", " "])?;
                self.full_year()?;
            }
            (_, next) if next.is_ascii_alphabetic() => {
                self.fields.day = self.number(1..=2, "DD")?;
                let separator = self.one_of(&[" ", "-", "/"])?;
                self.named_month()?;
                self.one_of(&[separator])?;
                self.year(separator == "-")?;
            }
            _ => {
                self.fields.day = self.number(1..=2, UNKNOWN)?;
                let separator = self.one_of(&["/", ".", "-"])?;
                self.fields.month = self.number(1..=2, UNKNOWN)?;
                self.one_of(&[separator])?;
                self.fields.either_order = true;
                // With dots or dashes, three short numbers are as likely a version or a code.
                self.year(separator == "/")?;
            }
        }
        Some(())
    }

    fn named_month(&mut self) -> Option<()> {
        self.fields.named_month = self.name(&MONTHS, "Mon")? + 1;
        Some(())
    }

    fn full_year(&mut self) -> Option<()> {
        self.fields.year = self.number(4..=4, "YYYY")?;
        self.fields.century = self.fields.year.before();
        Some(())
    }

    fn year(&mut self, may_be_short: bool) -> Option<()> {
        if self.full_year().is_none() {
            self.fields.year = self.number(2..=2, "YY").filter(|_| may_be_short)?;
        }
        Some(())
    }

    fn time(&mut self) -> Option<()> {
        self.fields.hour = self.number(1..=2, "hh")?;
        self.one_of(&[":"])?;
        self.fields.minute = self.number(2..=2, "mm")?;
        self.attempt(Self::seconds);
        self.attempt(Self::half_day);
        self.attempt(Self::zone);
        Some(())
    }

    fn seconds(&mut self) -> Option<()> {
        self.one_of(&[":"])?;
        self.fields.second = self.number(2..=2, "ss")?;
        self.attempt(|parser| parser.one_of(&["."]).and_then(|_| parser.number(1..=9, "s")));
        Some(())
    }

    fn half_day(&mut self) -> Option<()> {
        self.one_of(&[" "]);
        self.fields.half_day = Some(self.name(&["AM", "PM"], "AM")? * 12);
        Some(())
    }

    fn zone(&mut self) -> Option<()> {
        self.one_of(&[" "]);
        if self.one_of(&["Z", "UTC", "GMT"]).is_some() {
            return Some(());
        }
        self.fields.is_behind_utc = *self.text.get(self.at).filter(|sign| matches!(sign, b'+' | b'-'))? == b'-';
        self.take(1, "±");
        if let Some(minutes) = self.number(4..=4, "hhmm") {
            self.fields.offset_hours = minutes.before();
            self.fields.offset_minutes = minutes;
        } else {
            self.fields.offset_hours = self.number(2..=2, "hh")?;
            self.attempt(|parser| {
                parser.one_of(&[":"])?;
                parser.fields.offset_minutes = parser.number(2..=2, "mm")?;
                Some(())
            });
        }
        Some(())
    }

    /// Takes all of an optional part or none of it.
    fn attempt<T>(&mut self, part: impl FnOnce(&mut Self) -> Option<T>) -> bool {
        let at = self.at;
        let parts = self.parts;
        let fields = self.fields;
        let taken = part(self).is_some();
        if !taken {
            self.spelling[parts..self.parts].fill("");
            self.at = at;
            self.parts = parts;
            self.fields = fields;
        }
        taken
    }

    fn digits_ahead(&self) -> usize {
        self.text[self.at..].iter().take_while(|byte| byte.is_ascii_digit()).count()
    }

    fn number(&mut self, widths: std::ops::RangeInclusive<usize>, spelled: &'static str) -> Option<DigitPair> {
        let width = Some(self.digits_ahead()).filter(|width| widths.contains(width))?;
        self.take(width, spelled);
        Some(DigitPair::ending_at(self.at, width))
    }

    fn one_of(&mut self, marks: &[&'static str]) -> Option<&'static str> {
        let mark = *marks.iter().find(|mark| self.text[self.at..].starts_with(mark.as_bytes()))?;
        self.take(mark.len(), mark);
        Some(mark)
    }

    /// A name in full or by its first three letters, in any case. Gives its index.
    fn name(&mut self, names: &[&str], spelled: &'static str) -> Option<u8> {
        let rest = &self.text[self.at..];
        let word = &rest[..rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
        let is =
            |name: &&str| [name, name.get(..3).unwrap_or(name)].iter().any(|n| word.eq_ignore_ascii_case(n.as_bytes()));
        let index = names.iter().position(is)?;
        self.take(word.len(), spelled);
        Some(index as u8)
    }

    fn take(&mut self, len: usize, spelled: &'static str) {
        self.at += len;
        self.spelling[self.parts] = spelled;
        self.parts += 1;
    }
}
