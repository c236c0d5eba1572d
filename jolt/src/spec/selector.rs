//! The left side of a rule. Each operation takes some of these forms.

use super::{
    compiler::Compiler,
    escape,
    path::{Capture, Lookup, Template, forbid, whole_number},
    pattern::Pattern,
    rules::{Literal, Matcher},
};
use crate::value::Key;

pub enum Selector {
    /// Takes keys of the input.
    Keys(Matcher),
    /// `[3]`
    Item(usize),
    /// `@`
    Here,
    /// `@(1,path)`
    Lookup(Lookup),
    /// `$(1,2)`
    Name(Capture),
    /// `#text`
    Constant(Key),
}

impl Selector {
    pub fn parse(key: &str, compiler: &mut Compiler) -> Result<Self, String> {
        match key.as_bytes() {
            b"@" => return Ok(Self::Here),
            [b'@', ..] => return Lookup::parse(&key[1..], compiler).map(Self::Lookup),
            [b'$', ..] => {
                let advice = |problem| format!("{problem}; for a key that starts with $, write \\\\$");
                return Capture::parse_whole(&key[1..], compiler).map(Self::Name).map_err(advice);
            }
            [b'[', .., b']'] => {
                return whole_number(&key[1..key.len() - 1])
                    .map(Self::Item)
                    .ok_or("expected an index, as in [3]".into());
            }
            _ => forbid(key, &['@', '$', '['], "at this place in a key")?,
        }
        Ok(Self::Keys(match (escape::has(key, '&'), escape::has(key, '*')) {
            (true, true) => return Err("expected * or & in one key, not both".into()),
            (true, false) => Matcher::Template(Template::parse(key, compiler)?),
            (false, true) if key == "*" => Matcher::Any,
            (false, true) => Matcher::Pattern(Pattern::new(escape::split(key, '*').into_iter().map(escape::unescape))),
            (false, false) if key.starts_with('#') => return constant(&key[1..], compiler),
            (false, false) => {
                forbid(key, &['#'], "at this place in a key")?;
                Matcher::Literal(Literal::new(&escape::unescape(key), &mut compiler.constants))
            }
        }))
    }
}

fn constant(text: &str, compiler: &mut Compiler) -> Result<Selector, String> {
    let text = match text.strip_prefix('(') {
        Some(rest) => rest.strip_suffix(')').ok_or("expected #(…) to end with )")?,
        None if text.is_empty() => return Err("expected text after #; for the key itself, write \\\\#".into()),
        None => text,
    };
    Ok(Selector::Constant(compiler.constants.key(&escape::unescape(text))))
}
