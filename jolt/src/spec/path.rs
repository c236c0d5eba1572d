//! Paths, such as `photos[&1].@(2,id)`, and the references in them.

use super::{compiler::Compiler, escape};
use crate::value::{Key, Span};

/// `&(up,star)`: the key matched `up` levels above, or with `star` from 1, what one of its stars took.
#[derive(Debug, Clone, Copy)]
pub struct Capture {
    pub up: usize,
    pub star: usize,
}

/// Text with `&` in it.
pub struct Template(pub Vec<Piece>);

pub enum Piece {
    Text(Span),
    Capture(Capture),
}

/// `@(up,path)`: a value of the input.
pub struct Lookup {
    pub up: usize,
    pub path: Path,
}

pub struct Path(pub Vec<Part>);

pub enum Part {
    Key(Key),
    Template(Template),
    Lookup(Lookup),
    Index(Index),
    /// `[]`
    Append,
}

pub enum Index {
    Fixed(usize),
    Capture(Capture),
    /// `[#up]`: how many keys have matched so far under that level.
    Count(usize),
    Lookup(Lookup),
}

/// A whole number, with no sign and no spaces.
pub fn whole_number(text: &str) -> Option<usize> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// The text inside the parenthesis that `text` starts with, and the text after it.
fn parenthesized(text: &str) -> Result<(&str, &str), String> {
    let mut open = 0;
    let mut from = 0;
    while let Some(at) = escape::find(&text[from..], &['(', ')']).map(|at| from + at) {
        open += if text[at..].starts_with('(') { 1 } else { -1 };
        if open == 0 {
            return Ok((&text[1..at], &text[at + 1..]));
        }
        from = at + 1;
    }
    Err("expected a ) to close the (".into())
}

/// Refuses the first of some characters that has no backslash before it.
pub fn forbid(text: &str, specials: &[char], place: &str) -> Result<(), String> {
    let Some(special) = escape::find(text, specials).map(|at| &text[at..=at]) else { return Ok(()) };
    Err(format!("{special} has no meaning {place}; for the character itself, write \\\\{special}"))
}

impl Capture {
    /// Reads what follows a `&` or a `$`: nothing, `1`, `(1)` or `(1,2)`. Returns the rest too.
    pub fn parse<'t>(text: &'t str, compiler: &Compiler) -> Result<(Self, &'t str), String> {
        let (up, star, rest) = if text.starts_with('(') {
            let (inside, rest) = parenthesized(text)?;
            let (up, star) = inside.split_once(',').unwrap_or((inside, "0"));
            (up, star, rest)
        } else {
            let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
            (if digits.is_empty() { "0" } else { digits }, "0", rest)
        };
        let (up, star) = whole_number(up).zip(whole_number(star)).ok_or("expected a level, as in 1, (1) or (1,2)")?;
        match compiler.stars_at(up)? {
            stars if star <= stars => Ok((Self { up, star }, rest)),
            0 => Err(format!("the key {up} levels up is not a pattern such as a-*; expected ({up},0), the whole key")),
            stars => Err(format!("the key {up} levels up has no star number {star}; expected 0 to {stars}")),
        }
    }

    pub fn parse_whole(text: &str, compiler: &Compiler) -> Result<Self, String> {
        match Self::parse(text, compiler)? {
            (capture, "") => Ok(capture),
            (_, rest) => Err(format!("expected a level, as in 1, (1) or (1,2), and found {rest:?}")),
        }
    }
}

impl Template {
    pub fn parse(mut text: &str, compiler: &mut Compiler) -> Result<Self, String> {
        let mut pieces = Vec::new();
        while !text.is_empty() {
            if let Some(reference) = text.strip_prefix('&') {
                let (capture, rest) = Capture::parse(reference, compiler)?;
                pieces.push(Piece::Capture(capture));
                text = rest;
            } else {
                let (plain, rest) = text.split_at(escape::find(text, &['&']).unwrap_or(text.len()));
                pieces.push(Piece::Text(compiler.constants.span(&escape::unescape(plain))));
                text = rest;
            }
        }
        Ok(Self(pieces))
    }
}

impl Lookup {
    /// Reads all that follows an `@`: `2`, `a.b`, `(a.b)` or `(2,a.b)`.
    pub fn parse(text: &str, compiler: &mut Compiler) -> Result<Self, String> {
        let inside = match text.strip_prefix('(') {
            Some(rest) => rest.strip_suffix(')').ok_or("expected @(…) to end with )")?,
            None => text,
        };
        if inside.is_empty() {
            return Err("expected a level or a path after @, as in @0 or @(1,id)".into());
        }
        forbid(inside, &['@'], "inside another @")?;
        let (up, path) = if inside.starts_with(|c: char| c.is_ascii_digit()) {
            let (up, path) = inside.split_once(',').unwrap_or((inside, ""));
            (whole_number(up).ok_or("expected a level and then a comma, as in @(1,id)")?, path)
        } else {
            (0, inside)
        };
        compiler.stars_at(up)?;
        Ok(Self { up, path: Path::parse_readable(path, compiler)? })
    }
}

impl Path {
    pub fn parse(mut text: &str, compiler: &mut Compiler) -> Result<Self, String> {
        let mut parts = Vec::new();
        if text.trim().is_empty() {
            return Ok(Self(parts));
        }
        while !text.trim_start_matches('.').is_empty() {
            let (part, rest) = Part::parse(text.trim_start_matches('.'), compiler)?;
            parts.push(part);
            text = rest;
        }
        Ok(Self(parts))
    }

    /// A path to read from, which cannot add to a list.
    pub fn parse_readable(text: &str, compiler: &mut Compiler) -> Result<Self, String> {
        let path = Self::parse(text, compiler)?;
        if path.0.iter().any(|part| matches!(part, Part::Append)) {
            return Err("[] cannot be read; expected an index, as in [0] or [&1]".into());
        }
        Ok(path)
    }
}

impl Part {
    fn parse<'t>(text: &'t str, compiler: &mut Compiler) -> Result<(Self, &'t str), String> {
        if let Some(inside) = text.strip_prefix('[') {
            return Self::parse_index(inside, compiler);
        }
        let end = match text.strip_prefix('@').filter(|rest| rest.starts_with('(')) {
            Some(rest) => text.len() - parenthesized(rest)?.1.len(),
            None => escape::find(text, &['.', '[']).unwrap_or(text.len()),
        };
        let (name, rest) = text.split_at(end);
        if let Some(lookup) = name.strip_prefix('@') {
            return Ok((Self::Lookup(Lookup::parse(lookup, compiler)?), rest));
        }
        forbid(name, &['@'], "in the middle of a key")?;
        forbid(name, &['*', '$'], "in a path, where & gives the key that was matched")?;
        if escape::has(name, '&') {
            return Ok((Self::Template(Template::parse(name, compiler)?), rest));
        }
        forbid(name, &['#'], "in a path, except as an index such as [#2]")?;
        Ok((Self::Key(compiler.constants.key(&escape::unescape(name))), rest))
    }

    fn parse_index<'t>(text: &'t str, compiler: &mut Compiler) -> Result<(Self, &'t str), String> {
        // A lookup may have brackets of its own.
        let tail = if text.starts_with("@(") { parenthesized(&text[1..])?.1 } else { text };
        let end = text.len() - tail.len() + escape::find(tail, &[']']).ok_or("expected a ] to close the [")?;
        let inside = &text[..end];
        let rest = &text[end + 1..];
        if !(rest.is_empty() || rest.starts_with(['.', '['])) {
            return Err("expected a dot or a [ after the ]".into());
        }
        let index = match inside.as_bytes().first() {
            None => return Ok((Self::Append, rest)),
            Some(b'&') => Index::Capture(Capture::parse_whole(&inside[1..], compiler)?),
            Some(b'#') => Index::Count(Capture::parse_whole(&inside[1..], compiler)?.up),
            Some(b'@') => Index::Lookup(Lookup::parse(&inside[1..], compiler)?),
            Some(_) => Index::Fixed(whole_number(inside).ok_or("expected [], [3], [&1], [#2] or [@(1,key)]")?),
        };
        Ok((Self::Index(index), rest))
    }
}
