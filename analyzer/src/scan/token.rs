//! Strings and numbers, as they lie in the scanner's window.

use memchr::memchr;

use super::{Form, NumberSpan, Part, StringSpan, escapes::read_escape};
use crate::simd::Padded;

/// A key or a string value.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub(super) window: &'a str,
    pub(super) base: u64,
    pub(super) start: usize,
    pub(super) len: usize,
    pub(super) escaped: bool,
}

impl<'a> Text<'a> {
    /// What stands between the quotes, with its escapes as written.
    #[inline(always)]
    pub fn raw(self) -> &'a str {
        &self.window[self.start..self.start + self.len]
    }

    /// Whether there is any escape.
    #[inline(always)]
    pub fn is_escaped(self) -> bool {
        self.escaped
    }

    /// The offset of the opening quote.
    #[inline(always)]
    pub fn offset(self) -> u64 {
        self.base + self.start as u64 - 1
    }

    /// The offset just past the closing quote.
    #[inline(always)]
    pub fn end(self) -> u64 {
        self.offset() + self.len as u64 + 2
    }

    /// The text, unescaped into `scratch` if need be. A lone surrogate becomes U+FFFD.
    #[inline]
    pub fn decode<'s>(self, scratch: &'s mut String) -> &'s str
    where
        'a: 's,
    {
        if !self.escaped {
            return self.raw();
        }
        decode(self.raw(), scratch);
        scratch
    }

    /// The text with nothing lost.
    pub fn parts(self) -> impl Iterator<Item = Part<'a>> {
        parts(self.raw())
    }

    #[inline(always)]
    pub(crate) fn padded(self) -> Padded<'a> {
        Padded::new(self.window.as_bytes(), self.start, self.len)
    }

    #[inline(always)]
    pub(crate) fn span(self) -> StringSpan {
        StringSpan::new(self.start, self.len, self.escaped)
    }
}

#[inline(always)]
fn parts(mut raw: &str) -> impl Iterator<Item = Part<'_>> {
    std::iter::from_fn(move || {
        let (part, len) = match raw.as_bytes() {
            [] => return None,
            escape @ [b'\\', ..] => read_escape(escape),
            plain => {
                let len = memchr(b'\\', plain).unwrap_or(plain.len());
                (Part::Plain(&raw[..len]), len)
            }
        };
        raw = &raw[len..];
        Some(part)
    })
}

/// Replaces `text` with a string's raw text, unescaped. A lone surrogate becomes U+FFFD.
pub(super) fn decode(raw: &str, text: &mut String) {
    text.clear();
    for part in parts(raw) {
        match part {
            Part::Plain(plain) => text.push_str(plain),
            Part::Escaped(c) => text.push(c),
            Part::LoneSurrogate(_) => text.push(char::REPLACEMENT_CHARACTER),
        }
    }
}

/// A number.
#[derive(Clone, Copy)]
pub struct Number<'a> {
    pub(super) window: &'a str,
    pub(super) base: u64,
    pub(crate) span: NumberSpan,
    pub(super) end: usize,
    pub(super) form: Form,
}

impl<'a> Number<'a> {
    /// The spelling.
    #[inline(always)]
    pub fn raw(self) -> &'a str {
        &self.window[self.span.start()..self.end]
    }

    /// How it is written.
    #[inline(always)]
    pub fn form(self) -> Form {
        self.form
    }

    /// The offset of its first byte.
    #[inline(always)]
    pub fn offset(self) -> u64 {
        self.base + self.span.start() as u64
    }

    /// The offset just past its last byte.
    #[inline(always)]
    pub fn end(self) -> u64 {
        self.base + self.end as u64
    }

    /// The nearest double.
    #[inline]
    pub fn to_f64(self) -> f64 {
        fast_float2::parse(self.raw()).unwrap_or(f64::NAN)
    }
}
