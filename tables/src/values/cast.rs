//! Strings that spell a number, a boolean or a date, beyond doubt.
//!
//! The analyzer says what a string spells. A cast asks more only where a column could not give the value back.
//! The casts that `--cast` never tries are those that someone has to ask for, since they forget how a value was spelled.

use std::fmt::Write;

use jhound_analyzer::literal;
use jiff::{
    Timestamp,
    civil::{Date, DateTime, Time},
    tz::Offset,
};
use serde::{Deserialize, Serialize};

use crate::table::Type;

/// Digits and dots in a date with leading zeros. `2020.1.2` and `1.2.2020` are as likely versions as dates.
const FULL_DATE: usize = "2020.01.02".len();

/// One way to read a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cast {
    Number,
    Boolean,
    YearFirst,
    DayFirst,
    MonthFirst,
    Timestamp,
    UtcTimestamp,
    /// Any scalar, as it is written.
    Text,
    /// A whole number, even with leading zeros or as `3.0`.
    Integer,
    /// A boolean, even as `1` or `yes`.
    Flag,
    /// A time with any offset. One without is in UTC.
    Instant,
    EpochSeconds,
    EpochMilliseconds,
}

impl Cast {
    /// Those that `--cast` tries.
    pub const ALL: [Self; 7] = [
        Self::Number,
        Self::Boolean,
        Self::YearFirst,
        Self::DayFirst,
        Self::MonthFirst,
        Self::Timestamp,
        Self::UtcTimestamp,
    ];

    /// The type of a column of its results. Numbers may need a wider one.
    pub fn kind(self) -> Type {
        match self {
            Self::Text => Type::Text,
            Self::Integer => Type::BigInteger,
            Self::Number => Type::Real,
            Self::Boolean | Self::Flag => Type::Boolean,
            Self::YearFirst | Self::DayFirst | Self::MonthFirst => Type::Date,
            Self::Timestamp => Type::Timestamp,
            Self::UtcTimestamp | Self::Instant | Self::EpochSeconds | Self::EpochMilliseconds => Type::UtcTimestamp,
        }
    }

    pub fn reads(self, text: &str) -> bool {
        match self {
            Self::Number => is_number(text),
            Self::Boolean => literal::boolean(text).is_some(),
            Self::YearFirst | Self::DayFirst | Self::MonthFirst => self.date(text).is_some(),
            Self::Text => true,
            Self::Integer => integer(text).is_some(),
            Self::Flag => flag(text).is_some(),
            _ => self.timestamp(text).is_some(),
        }
    }

    /// Appends a date or a timestamp in ISO 8601, and says whether the text was one.
    pub fn write_iso(self, text: &str, out: &mut String) -> bool {
        let zone = if self.kind() == Type::UtcTimestamp { "Z" } else { "" };
        let written = match self.kind() {
            Type::Timestamp | Type::UtcTimestamp => self.timestamp(text).map(|time| write!(out, "{time}{zone}")),
            _ => self.date(text).map(|date| write!(out, "{date}")),
        };
        written.is_some()
    }

    /// How the strings were read, for a message.
    pub fn description(self) -> &'static str {
        match self {
            Self::Number => "numbers",
            Self::Text => "text",
            Self::Integer => "integers",
            Self::Boolean | Self::Flag => "booleans",
            Self::YearFirst => "dates",
            Self::DayFirst => "dates, read day first",
            Self::MonthFirst => "dates, read month first",
            Self::Timestamp => "timestamps",
            Self::UtcTimestamp | Self::Instant | Self::EpochSeconds | Self::EpochMilliseconds => "timestamps in UTC",
        }
    }

    fn date(self, text: &str) -> Option<Date> {
        self.day(literal::date(text).filter(|written| written.time.is_none())?)
    }

    fn day(self, written: literal::Date<'_>) -> Option<Date> {
        if written.text.contains('.') && written.text.len() < FULL_DATE {
            return None;
        }
        let (year, month, day) = match (self, written.year_first, written.numbers) {
            (Self::YearFirst, true, [year, month, day])
            | (Self::DayFirst, false, [day, month, year])
            | (Self::MonthFirst, false, [month, day, year]) => (year, month, day),
            _ => return None,
        };
        Date::new(year as i16, month as i8, day as i8).ok().filter(|date| date.year() > 0)
    }

    fn timestamp(self, text: &str) -> Option<DateTime> {
        let instant = match self {
            Self::Instant => text.parse().or_else(|_| Offset::UTC.to_timestamp(text.parse()?)).ok()?,
            Self::EpochSeconds => since_epoch(text, 6)?,
            Self::EpochMilliseconds => since_epoch(text, 3)?,
            _ => return self.exact_timestamp(text),
        };
        Some(Offset::UTC.to_datetime(instant)).filter(|time| time.nanosecond() == 0 && time.year() > 0)
    }

    /// Other offsets than UTC's do not convert: a database keeps the instant and forgets the offset.
    fn exact_timestamp(self, text: &str) -> Option<DateTime> {
        let written = literal::date(text)?;
        let time = written.time?;
        let time = match self {
            Self::UtcTimestamp => time.strip_suffix('Z').or_else(|| time.strip_suffix("+00:00"))?,
            _ => time,
        };
        // Parsing would drop an offset, and take a leap second for the second before it.
        if time.contains(['+', '-']) || time.contains(":60") {
            return None;
        }
        let time: Time = time.parse().ok()?;
        // A database keeps microseconds.
        (time.nanosecond() == 0).then_some(Self::YearFirst.day(written)?.to_datetime(time))
    }
}

/// A number that is written as JSON would write it, unlike `.5` and ` 2`. An integer has no `-0`.
fn is_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let is_digit = |c: char| c.is_ascii_digit();
    let has_bare_point = text.split_once('.').is_some_and(|(_, fraction)| !fraction.starts_with(is_digit));
    literal::is_number(text)
        && unsigned.starts_with(is_digit)
        && text.ends_with(is_digit)
        && !has_bare_point
        && text != "-0"
}

pub fn integer(text: &str) -> Option<i64> {
    let whole = text.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
    whole.map_or(text, |(whole, _)| whole).parse().ok()
}

pub fn flag(text: &str) -> Option<bool> {
    match &*text.to_ascii_lowercase() {
        "true" | "t" | "yes" | "y" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "0" => Some(false),
        _ => None,
    }
}

/// A count from 1970, in a unit of which a microsecond is this many `places` after the point.
fn since_epoch(text: &str, places: usize) -> Option<Timestamp> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let fraction = Some(fraction.trim_end_matches('0')).filter(|fraction| fraction.len() <= places)?;
    whole.parse::<i64>().ok()?;
    Timestamp::from_microsecond(format!("{whole}{fraction:0<places$}").parse().ok()?).ok()
}
