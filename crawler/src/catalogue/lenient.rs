//! Reading metadata in which any member may have any type.

use std::{borrow::Cow, io::Read, sync::LazyLock};

use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use regex::{Captures, Regex};
use struson::reader::{JsonReader, JsonStreamReader, ReaderError, ReaderSettings, ValueType};

pub(super) type Reader<'a> = JsonStreamReader<&'a mut dyn Read>;
pub(super) type Result<T> = std::result::Result<T, ReaderError>;

/// Reads a text with `read`, and if that fails, once more without what only Python takes for JSON.
pub(super) fn parse<T>(text: &[u8], read: impl Fn(&mut Reader<'_>) -> Result<T>) -> Result<T> {
    let attempt = |text: &[u8]| read(&mut reader(&mut text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)));
    attempt(text).or_else(|_| attempt(mended(&String::from_utf8_lossy(text)).as_bytes()))
}

pub(super) fn reader(text: &mut dyn Read) -> Reader<'_> {
    let settings = ReaderSettings {
        max_nesting_depth: None,
        restrict_number_values: false,
        track_path: false,
        ..Default::default()
    };
    JsonStreamReader::new_custom(text, settings)
}

/// One `NaN` or half a character in one dataset would otherwise cost the whole page.
fn mended(text: &str) -> String {
    static NON_FINITE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"("(?:[^"\\]|\\.)*")|NaN|-?Infinity"#));
    static SURROGATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f].."));

    // The first group of each pattern is what is sound, and must be stepped over.
    fn replace<'a>(pattern: &Regex, text: &'a str, with: &str) -> Cow<'a, str> {
        pattern.replace_all(text, |found: &Captures<'_>| found.get(1).map_or(with, |sound| sound.as_str()).to_owned())
    }
    replace(&SURROGATE, &replace(&NON_FINITE, text, "null"), "\u{fffd}").into_owned()
}

pub(super) fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a sound pattern")
}

/// Calls `member` for each member of an object, which must read or skip the value. Any other value has none.
pub(super) fn members(
    reader: &mut Reader<'_>,
    mut member: impl FnMut(&str, &mut Reader<'_>) -> Result<()>,
) -> Result<()> {
    if reader.peek()? != ValueType::Object {
        return reader.skip_value();
    }
    reader.begin_object()?;
    let mut name = String::new();
    while reader.has_next()? {
        reader.next_name()?.clone_into(&mut name);
        member(&name, reader)?;
    }
    reader.end_object()
}

/// The items of an array. Any other value is taken for its only item.
pub(super) fn items<T>(reader: &mut Reader<'_>, item: impl Fn(&mut Reader<'_>) -> Result<T>) -> Result<Vec<T>> {
    if reader.peek()? != ValueType::Array {
        return Ok(vec![item(reader)?]);
    }
    reader.begin_array()?;
    let mut items = Vec::new();
    while reader.has_next()? {
        items.push(item(reader)?);
    }
    reader.end_array()?;
    Ok(items)
}

/// As [`items`], for those that are objects.
pub(super) fn objects<T>(reader: &mut Reader<'_>, item: impl Fn(&mut Reader<'_>) -> Result<T>) -> Result<Vec<T>> {
    let object = |reader: &mut Reader<'_>| match reader.peek()? {
        ValueType::Object => item(reader).map(Some),
        _ => reader.skip_value().map(|()| None),
    };
    Ok(items(reader, object)?.into_iter().flatten().collect())
}

/// A value as text, if it has any. Of an array that is the first; of an object by language, English or the first.
pub(super) fn text(reader: &mut Reader<'_>) -> Result<Option<String>> {
    match reader.peek()? {
        ValueType::Array => Ok(items(reader, scalar)?.into_iter().flatten().next()),
        ValueType::Object => {
            let mut best = None;
            members(reader, |language, reader| {
                let found = scalar(reader)?;
                best = if language == "en" { found.or(best.take()) } else { best.take().or(found) };
                Ok(())
            })?;
            Ok(best)
        }
        _ => scalar(reader),
    }
}

pub(super) fn scalar(reader: &mut Reader<'_>) -> Result<Option<String>> {
    let text = match reader.peek()? {
        ValueType::String => reader.next_str()?.trim().to_owned(),
        ValueType::Number => reader.next_number_as_string()?,
        ValueType::Boolean => reader.next_bool()?.to_string(),
        _ => return reader.skip_value().map(|()| None),
    };
    Ok(Some(text).filter(|text| !text.is_empty()))
}

pub(super) fn email(text: &str) -> Option<String> {
    text.contains('@').then(|| text.trim_start_matches("mailto:").into())
}

/// A time as catalogues write it. One with no zone is taken for UTC, as CKAN means it.
pub(super) fn time(text: &str) -> Option<Timestamp> {
    let in_utc = || TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    // Systems write their lack of a date as the year 1, or as the epoch.
    text.parse().ok().or_else(in_utc).filter(|&time| time > Timestamp::UNIX_EPOCH)
}

/// The texts of an object's members that have these names.
pub(super) fn texts<const N: usize>(reader: &mut Reader<'_>, names: [&str; N]) -> Result<[Option<String>; N]> {
    let mut found = [const { None }; N];
    members(reader, |name, reader| match names.iter().position(|wanted| *wanted == name) {
        Some(index) => text(reader).map(|text| found[index] = text),
        None => reader.skip_value(),
    })?;
    Ok(found)
}
