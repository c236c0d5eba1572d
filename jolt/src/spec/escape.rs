//! Text in which a backslash takes away the meaning of the next character.

/// Where the first of some characters stands that is not escaped.
pub fn find(text: &str, wanted: &[char]) -> Option<usize> {
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if wanted.contains(&c) {
            return Some(at);
        }
    }
    None
}

pub fn has(text: &str, wanted: char) -> bool {
    find(text, &[wanted]).is_some()
}

/// The parts between separators that are not escaped, with their escapes still in them.
pub fn split(mut text: &str, separator: char) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(at) = find(text, &[separator]) {
        parts.push(&text[..at]);
        text = &text[at + separator.len_utf8()..];
    }
    parts.push(text);
    parts
}

pub fn unescape(text: &str) -> String {
    let mut chars = text.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) })).collect()
}

/// The keys that `a|b` stands for. As in Java, empty ones at the end do not count.
pub fn alternatives(key: &str) -> Vec<&str> {
    let mut keys = split(key, '|');
    while !key.is_empty() && keys.pop_if(|last| last.is_empty()).is_some() {}
    keys
}

/// One of the [`alternatives`] of a key in which a backslash escapes nothing but a bar.
pub fn unescape_bars(key: &str) -> String {
    key.replace("\\|", "|")
}
