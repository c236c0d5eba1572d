//! Writes a value as JSON.

use super::{
    handle::{Node, Value},
    text::{Span, Texts},
    tree::Tree,
};
use crate::{error::ApplyError, limits::Depth};

/// Spaces for each level.
const INDENT: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Compact,
    Indented,
}

pub struct JsonWriter<'a> {
    pub tree: &'a Tree,
    pub texts: &'a Texts<'a>,
    pub style: Style,
    pub out: &'a mut Vec<u8>,
    /// The length that `out` may reach. Many values can share one long string, so a small tree may write a lot.
    pub max_len: usize,
}

impl JsonWriter<'_> {
    pub fn write(&mut self, value: Value) -> Result<(), ApplyError> {
        self.value(value, Depth::default())
    }

    #[inline(always)]
    fn value(&mut self, value: Value, depth: Depth) -> Result<(), ApplyError> {
        match value {
            Value::Null => self.out.extend_from_slice(b"null"),
            Value::True => self.out.extend_from_slice(b"true"),
            Value::False => self.out.extend_from_slice(b"false"),
            Value::Number(span) => self.texts.copy_to(span, self.out),
            Value::String(span) => self.string(span),
            Value::Array(node) => self.container::<false>(node, depth)?,
            Value::Object(node) => self.container::<true>(node, depth)?,
        }
        Ok(())
    }

    fn container<const KEYED: bool>(&mut self, node: Node, outside: Depth) -> Result<(), ApplyError> {
        let entries = self.tree.entries(node);
        let inside = outside.inside()?;
        self.out.push(if KEYED { b'{' } else { b'[' });
        for (at, entry) in entries.iter().enumerate() {
            if at > 0 {
                self.out.push(b',');
            }
            self.new_line(inside);
            if KEYED {
                self.string(entry.key.span);
                self.out.push(b':');
                if self.style == Style::Indented {
                    self.out.push(b' ');
                }
            }
            self.value(entry.value, inside)?;
            if self.out.len() > self.max_len {
                return Err(ApplyError::ResultTooLarge);
            }
        }
        if !entries.is_empty() {
            self.new_line(outside);
        }
        self.out.push(if KEYED { b'}' } else { b']' });
        Ok(())
    }

    #[inline]
    fn new_line(&mut self, depth: Depth) {
        if self.style == Style::Indented {
            self.out.push(b'\n');
            self.out.resize(self.out.len() + INDENT * depth.0, b' ');
        }
    }

    #[inline(always)]
    fn string(&mut self, span: Span) {
        if span.is_plain() { self.quoted(span) } else { self.escaped(span) }
    }

    #[inline(always)]
    fn quoted(&mut self, span: Span) {
        self.out.push(b'"');
        self.texts.copy_to(span, self.out);
        self.out.push(b'"');
    }

    fn escaped(&mut self, span: Span) {
        match self.texts.spelling(span) {
            Some(as_read) => self.quoted(as_read),
            // Writing text to a vector cannot fail.
            None => drop(serde_json::to_writer(&mut *self.out, self.texts.get(span))),
        }
    }
}
