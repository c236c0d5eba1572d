//! Markdown in which outside text stays text.

use crate::text::{printable, web_address};

/// Text for one line or one cell, with nothing in it that becomes markup or a link.
///
/// ```
/// use jhound_reports::markdown::escape;
///
/// assert_eq!(escape("<b>[a](b) | row_count _x_"), r"\<b\>\[a\](b) \| row_count \_x\_");
/// assert_eq!(escape("1. http://a.example"), r"1\. http\://a.example");
/// ```
pub fn escape(text: &str) -> String {
    let text = printable(text.trim_matches(' '));
    let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let before = &text[..at];
        let after = &text[at + c.len_utf8()..];
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' | '$' | '@' => true,
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '-' | '+' | '=' => at == 0 && !after.starts_with(|c: char| c.is_ascii_digit()),
            '.' | ')' => (at > 0 && at == digits && after.starts_with(' ')) || before.ends_with("www"),
            ':' => after.starts_with("//"),
            _ => false,
        };
        if is_markup {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

/// A link, or the text alone where the address is neither http nor https.
pub fn link(text: &str, address: &str) -> String {
    match web_address(address) {
        Some(address) => format!("[{}](<{}>)", escape(text), address.replace('|', "%7C").replace('\\', "%5C")),
        None => escape(text),
    }
}
