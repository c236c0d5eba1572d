//! The spelling of what a database's text cannot hold.
//!
//! NUL, half of a surrogate pair, and `␛` itself each become `␛` and four hex digits. A backslash as the mark would
//! change every string that has one.

use std::fmt::Write;

use jhound_analyzer::scan::{Part, Text};

const MARK: char = '␛';

/// Appends a JSON string's text.
#[inline]
pub fn write(text: Text<'_>, out: &mut String) {
    if !text.is_escaped() && text.raw().is_ascii() {
        return out.push_str(text.raw());
    }
    for part in text.parts() {
        match part {
            Part::Plain(plain) if !plain.contains(MARK) => out.push_str(plain),
            Part::Plain(plain) => plain.chars().for_each(|c| write_char(c, out)),
            Part::Escaped(c) => write_char(c, out),
            Part::LoneSurrogate(unit) => write_unit(unit, out),
        }
    }
}

/// The same spelling for text from elsewhere, such as the name of an input.
pub fn spelled(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| write_char(c, &mut out));
    out
}

pub fn has_lone_surrogate(text: Text<'_>) -> bool {
    text.is_escaped() && text.parts().any(|part| matches!(part, Part::LoneSurrogate(_)))
}

fn write_char(c: char, out: &mut String) {
    if matches!(c, '\0' | MARK) { write_unit(c as u16, out) } else { out.push(c) }
}

fn write_unit(unit: u16, out: &mut String) {
    let _ = write!(out, "{MARK}{unit:04x}");
}
