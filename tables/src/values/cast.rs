//! Strings that spell a number, a boolean or a date, beyond doubt.

use std::fmt::Write;

use jiff::civil::{Date, DateTime};
use serde::{Deserialize, Serialize};

use super::number::SAFE_DIGITS;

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
}

impl Cast {
    pub const ALL: [Self; 7] = [
        Self::Number,
        Self::Boolean,
        Self::YearFirst,
        Self::DayFirst,
        Self::MonthFirst,
        Self::Timestamp,
        Self::UtcTimestamp,
    ];

    pub fn reads(self, text: &str) -> bool {
        match self {
            Self::Number => is_number(text),
            Self::Boolean => boolean(text).is_some(),
            Self::YearFirst | Self::DayFirst | Self::MonthFirst => self.date(text).is_some(),
            Self::Timestamp | Self::UtcTimestamp => self.timestamp(text).is_some(),
        }
    }

    /// Appends a date or a timestamp in ISO 8601, and says whether the text was one.
    pub fn write_iso(self, text: &str, out: &mut String) -> bool {
        let zone = if self == Self::UtcTimestamp { "Z" } else { "" };
        let written = match self {
            Self::Timestamp | Self::UtcTimestamp => self.timestamp(text).map(|time| write!(out, "{time}{zone}")),
            _ => self.date(text).map(|date| write!(out, "{date}")),
        };
        written.is_some()
    }

    /// How the strings were read, for a message.
    pub fn description(self) -> &'static str {
        match self {
            Self::Number => "numbers",
            Self::Boolean => "booleans",
            Self::YearFirst => "dates",
            Self::DayFirst => "dates, read day first",
            Self::MonthFirst => "dates, read month first",
            Self::Timestamp => "timestamps",
            Self::UtcTimestamp => "timestamps in UTC",
        }
    }

    fn date(self, text: &str) -> Option<Date> {
        let separator = text.chars().find(|c| matches!(c, '-' | '/' | '.'))?;
        let mut parts = text.splitn(3, separator);
        let (year, month, day) = match (self, parts.next()?, parts.next()?, parts.next()?) {
            // `2020.1.2` and `1.2.2020` are as likely versions as dates.
            (_, first, second, third) if separator == '.' && first.len() + second.len() + third.len() < 8 => None?,
            (Self::YearFirst, year, month, day) => (year, month, day),
            (Self::DayFirst, day, month, year) | (Self::MonthFirst, month, day, year) => (year, month, day),
            _ => None?,
        };
        let fits = year.len() == 4 && month.len() <= 2 && day.len() <= 2 && [year, month, day].into_iter().all(digits);
        let date = Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()?;
        (fits && date.year() > 0).then_some(date)
    }

    /// Other offsets than UTC's do not convert: a database keeps the instant and forgets the offset.
    fn timestamp(self, text: &str) -> Option<DateTime> {
        let local = match self {
            Self::UtcTimestamp => text.strip_suffix('Z').or_else(|| text.strip_suffix("+00:00"))?,
            _ => text,
        };
        let (date, time) = local.split_once(['T', ' '])?;
        // Parsing would drop an offset, and take a leap second for the second before it.
        let plain = time.contains(':') && time.split([':', '.']).all(digits) && !time.contains(":60");
        let time: jiff::civil::Time = time.parse().ok().filter(|_| plain)?;
        (time.nanosecond() == 0).then_some(Self::YearFirst.date(date)?.to_datetime(time))
    }
}

pub fn boolean(text: &str) -> Option<bool> {
    [false, true].into_iter().find(|&value| text.eq_ignore_ascii_case(if value { "true" } else { "false" }))
}

/// A JSON number that is unlikely to be a code, as `007`, `+44`, `12E3` and a card's sixteen digits are.
fn is_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let is_whole = |whole: &str| digits(whole) && (whole == "0" || !whole.starts_with('0'));
    let Some((whole, rest)) = unsigned.split_once('.') else {
        return is_whole(unsigned) && unsigned.len() <= SAFE_DIGITS && text != "-0";
    };
    let (fraction, exponent) = rest.split_once(['e', 'E']).unwrap_or((rest, "0"));
    is_whole(whole) && digits(fraction) && digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
}

fn digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
