//! What one string spells, by the rules that profiles count with. A loader converts by them, so the two never disagree.
//!
//! ```
//! use jhound_analyzer::literal;
//!
//! assert!(literal::is_number("-0.5") && !literal::is_number("007"));
//! assert_eq!(literal::boolean("TRUE"), Some(true));
//! assert_eq!(literal::date("2024-02-29T08:00Z").unwrap().numbers, [2024, 2, 29]);
//! ```

use super::{
    Spelling,
    date_spelling::{self, UNKNOWN},
};

/// Whether the text is a number in any notation, and no code such as `007`, `+44`, `12E3` or a card's sixteen digits.
pub fn is_number(text: &str) -> bool {
    Spelling::of(text.as_bytes()) == Some(Spelling::Number)
}

/// The value of `true` or `false`, in any letter case.
pub fn boolean(text: &str) -> Option<bool> {
    (Spelling::of(text.as_bytes()) == Some(Spelling::Boolean)).then(|| text.contains(['t', 'T']))
}

/// A date that is written in digits with a full year, and perhaps a time on a 24-hour clock. No calendar has checked it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Date<'a> {
    /// In the order in which they are written.
    pub numbers: [u16; 3],
    /// Whether the year comes first. If it comes last, the text does not say whether the day or the month is first.
    pub year_first: bool,
    /// The date alone, as it is written.
    pub text: &'a str,
    /// The time of day and its zone, as they are written.
    pub time: Option<&'a str>,
}

/// The parts of a date, if that is what the text spells.
pub fn date(text: &str) -> Option<Date<'_>> {
    let (parts, _) = date_spelling::parts(text.as_bytes())?;
    let year_first = match parts {
        ["YYYY", _, "MM", _, "DD", ..] => true,
        [UNKNOWN, _, UNKNOWN, _, "YYYY", ..] => false,
        _ => return None,
    };
    let (date, time) = match parts[5] {
        "" => (text, None),
        _ if parts.contains(&"AM") => return None,
        separator => text.split_once(separator).map(|(date, time)| (date, Some(time)))?,
    };
    let mut numbers = date.split(['-', '/', '.']);
    let mut next = || numbers.next()?.parse().ok();
    Some(Date { numbers: [next()?, next()?, next()?], year_first, text: date, time })
}

/// What a cell's text says of the type of its column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// Nothing: it is empty, or stands for a missing value.
    Blank,
    /// A number, a code in digits, a boolean or a date.
    Typed,
    Words,
}

pub(crate) fn content(text: &str) -> Content {
    match Spelling::of(text.as_bytes()) {
        Some(Spelling::Empty | Spelling::Placeholder) => Content::Blank,
        Some(Spelling::PossiblePlaceholder | Spelling::EmbeddedJson) => Content::Words,
        Some(_) => Content::Typed,
        None if date_spelling::parts(text.as_bytes()).is_some() => Content::Typed,
        None => Content::Words,
    }
}
