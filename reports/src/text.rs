//! Text from portals and documents, made safe to show and fitted to a width.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The text with an escape in place of each character that a terminal would act on, line ends among them.
pub fn printable(text: &str) -> Cow<'_, str> {
    // Most text is plain ASCII, which this test takes many bytes at a time.
    let is_plain = text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte));
    if is_plain || !text.contains(acts_on_terminal) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if acts_on_terminal(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// Control characters, line separators, and the overrides that reorder the text after them.
fn acts_on_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// How many cells of a terminal the text takes.
pub(crate) fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// The text, with `…` in place of an end that passes `room`.
pub(crate) fn cut_end(text: &str, room: usize) -> Cow<'_, str> {
    if width(text) <= room { text.into() } else { format!("{}…", head(text, room.saturating_sub(1))).into() }
}

/// The text, with `…` in place of as much of its middle as passes `room`. Paths and addresses differ at their ends.
pub(crate) fn cut_middle(text: &str, room: usize) -> Cow<'_, str> {
    if width(text) <= room {
        return text.into();
    }
    let start = head(text, room / 3);
    let end = bytes_within(text.chars().rev(), room.saturating_sub(width(start) + 1));
    format!("{start}…{}", &text[text.len() - end..]).into()
}

/// As [`cut_end`], but between the items of a list where it can, so that no figure is cut in two.
pub(crate) fn cut_list(text: &str, room: usize) -> Cow<'_, str> {
    if width(text) <= room {
        return text.into();
    }
    let start = head(text, room.saturating_sub(1));
    let mut is_quoted = false;
    let breaks = start.char_indices().filter(|&(at, c)| {
        is_quoted ^= c == '"';
        c == ' ' && !is_quoted && start[..at].ends_with([',', ';'])
    });
    breaks.last().map_or_else(|| cut_end(text, room), |(at, _)| format!("{} …", &start[..at]).into())
}

/// Lines of at most `room` cells, broken at spaces where there are any.
///
/// textwrap measures a character at a time, and so overfills a line of emoji such as ☀️, which [`width`] counts as two cells.
pub(crate) fn wrap(text: &str, room: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut rest = text;
    loop {
        let fits = head(rest, room.max(2)).len();
        if fits == rest.len() {
            lines.push(rest);
            return lines;
        }
        let space = if rest[fits..].starts_with(' ') { Some(fits) } else { rest[..fits].rfind(' ') };
        let (line, after) = rest.split_at(space.filter(|&at| at > 0).unwrap_or(fits.max(rest.ceil_char_boundary(1))));
        lines.push(line.trim_end());
        rest = after.trim_start();
    }
}

fn head(text: &str, room: usize) -> &str {
    &text[..bytes_within(text.chars(), room)]
}

fn bytes_within(chars: impl Iterator<Item = char>, room: usize) -> usize {
    let mut used = 0;
    let fitting = chars.take_while(|&c| {
        // The emoji selector has no width of its own, but doubles the character before it.
        used += if c == '\u{fe0f}' { 1 } else { c.width().unwrap_or(0) };
        used <= room
    });
    fitting.map(char::len_utf8).sum()
}

/// The address as a browser would read it, if it is http or https. Nothing else from outside may become a link.
pub(crate) fn web_address(address: &str) -> Option<String> {
    let url = url::Url::parse(address).ok()?;
    matches!(url.scheme(), "http" | "https").then(|| url.into())
}
