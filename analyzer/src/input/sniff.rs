//! What bytes are, when they turn out not to be JSON.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::{Cause, Failure};

/// How much of a document is looked at.
pub(super) const HEAD: usize = 16 << 10;

/// Text has fewer control characters than one in so many bytes. Random bytes have one in ten.
const BYTES_PER_CONTROL: usize = 50;
/// Characters of a title or a first line that are quoted.
const LONGEST_QUOTE: usize = 100;
/// Rows that are compared to tell a table.
const ROWS_COMPARED: usize = 20;

macro_rules! pattern {
    ($source:literal) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new($source).expect("the pattern is valid"));
        &*PATTERN
    }};
}

/// `None` if the bytes were meant to be JSON, so that the scanner's own complaint is the better one.
pub(super) fn something_else(head: &[u8], may_quote: bool) -> Option<Failure> {
    if let Some(failure) = binary(head) {
        return Some(failure);
    }
    let text = String::from_utf8_lossy(head);
    let text = text.trim_start_matches([' ', '\t', '\r', '\n', '\x1e']);
    let code = pattern!(r"^(\s+|//[^\n]*|#[^\n]*|(?s:/\*.*?\*/))*").replace(text, "");
    let (cause, detail) = if text.starts_with('<') {
        markup(text, may_quote)
    } else if text.starts_with("{\\rtf") {
        (Cause::Text, "a Rich Text document; save it as plain text".into())
    } else if text.is_empty() || code.starts_with(['{', '[']) || text.starts_with("```") {
        return None;
    } else if pattern!(r"^(typeof \w.*&& *)?[\w$.]+ *\(\s*[\[{]").is_match(&code) {
        (Cause::Javascript, "JSONP: JSON wrapped in a call to a function".into())
    } else if pattern!(r"^((var|let|const) +[\w$]+\s*=|export |\(?function\b|[\w$.]+\s*=\s*[\[{])").is_match(&code) {
        (Cause::Javascript, "JavaScript, not JSON".into())
    } else if let Some(delimiter) = delimiter(text) {
        (Cause::Csv, format!("a table with {delimiter} between its columns, not JSON"))
    } else if pattern!(r#"^("|'|[-+.\d]\S*\s*$)"#).is_match(text) {
        return None;
    } else if text.contains("\n```") {
        (Cause::Text, "text round a Markdown code fence; keep only what is inside the fence".into())
    } else {
        (Cause::Text, quoting("plain text", text.lines().next().filter(|_| may_quote)))
    };
    Some(Failure::new(cause, detail))
}

fn binary(head: &[u8]) -> Option<Failure> {
    let unmarked_utf16 = |label| {
        Some(Failure::new(Cause::BadEncoding, "UTF-16 with no byte-order mark, it seems").advising_encoding(label))
    };
    match head {
        [b'{' | b'[', 0, 1..=0x7f, 0, ..] => return unmarked_utf16("utf-16le"),
        [0, b'{' | b'[', 0, 1..=0x7f, ..] => return unmarked_utf16("utf-16be"),
        [b'{' | b'[', ..] => return None,
        _ => {}
    }
    let controls = head.iter().filter(|&&byte| byte < 0x20 && !b"\t\r\n\x0c\x1b\x1e".contains(&byte)).count();
    // Some signatures are two plain letters, so a signature alone proves nothing.
    let detail = match infer::get(head) {
        Some(format) if controls > 0 || format.extension() == "pdf" => {
            format!("a {} file, not JSON", format.extension().to_uppercase())
        }
        _ if controls * BYTES_PER_CONTROL > head.len() => "binary data, not JSON".into(),
        _ => return None,
    };
    Some(Failure::new(Cause::Binary, detail))
}

fn markup(text: &str, may_quote: bool) -> (Cause, String) {
    let capture = |pattern: &Regex| pattern.captures(text).and_then(|found| found.get(1)).map(|found| found.as_str());
    let root = capture(pattern!(r"<([A-Za-z_][\w:.-]*)")).unwrap_or_default();
    let html_tag = pattern!(r"(?i)^(html|head|body|meta|script|div|p|br|b|h\d|title|link|a|table|span|pre|center)$");
    if (html_tag.is_match(root) && (root.eq_ignore_ascii_case("html") || !text.starts_with("<?xml")))
        || pattern!(r"(?i)<!doctype html").is_match(text)
    {
        let title = capture(pattern!(r"(?is)<title[^>]*>(.*?)</title")).filter(|_| may_quote);
        (Cause::Html, quoting("a web page", title))
    } else {
        (Cause::Xml, quoting("an XML document", Some(root).filter(|_| may_quote)))
    }
}

fn quoting(what: &str, words: Option<&str>) -> String {
    let words = words.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    match words.chars().take(LONGEST_QUOTE).collect::<String>() {
        words if words.is_empty() => format!("{what}, not JSON"),
        words => format!("{what} (\"{words}\"), not JSON"),
    }
}

/// The delimiter that gives two thirds of the first rows the same width, of two columns or more.
fn delimiter(text: &str) -> Option<&'static str> {
    let delimiters = [(b'\t', "tabs"), (b';', "semicolons"), (b',', "commas"), (b'|', "bars")];
    let fits = |delimiter: u8| {
        let mut reader = csv::ReaderBuilder::new();
        let mut reader = reader.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
        let widths: Vec<usize> = reader.byte_records().take(ROWS_COMPARED).flatten().map(|row| row.len()).collect();
        let rows_as_wide = |width: usize| widths.iter().filter(|&&other| other == width).count();
        match widths[..] {
            [only] => only > 2 && !text.contains(", "),
            _ => widths.iter().any(|&width| width > 1 && rows_as_wide(width) * 3 >= widths.len() * 2),
        }
    };
    delimiters.into_iter().find(|&(delimiter, _)| fits(delimiter)).map(|(_, name)| name)
}
