//! Builds a value from the scanner's tokens.

use jhound_analyzer::scan::{Part, Text};

use super::{
    handle::{Entry, Node, Slot, Value},
    text::{Key, Span},
    workspace::Workspace,
};
use crate::error::ApplyError;

/// Keys that stood twice in one object, of which the last value was kept.
#[derive(Debug, Default)]
pub struct Repeats {
    pub count: u64,
    /// The first such key, and the offset of its object.
    pub first: Option<(String, u64)>,
}

struct Open {
    /// The container's own key.
    key: Key,
    /// Where its entries start among the pending ones.
    first: usize,
    offset: u64,
}

/// Entries wait on a stack until their container closes, so that each container is one extent with no slack.
#[derive(Default)]
pub struct Builder {
    open: Vec<Open>,
    pending: Vec<Entry>,
    key: Key,
    pub repeats: Repeats,
}

impl Builder {
    /// Whether the last token ended a top-level value, which is then the workspace's root.
    #[inline]
    pub fn is_done(&self) -> bool {
        self.open.is_empty()
    }

    #[inline]
    pub fn begin(&mut self, offset: u64) {
        self.open.push(Open { key: self.key, first: self.pending.len(), offset });
    }

    #[inline]
    pub fn key(&mut self, key: Text<'_>, work: &mut Workspace) -> Result<(), ApplyError> {
        let span = span_of(key, work)?;
        self.key = if key.is_escaped() { work.texts.key(span) } else { Key::new(span, key.raw()) };
        Ok(())
    }

    #[inline]
    pub fn string(&mut self, text: Text<'_>, work: &mut Workspace) -> Result<(), ApplyError> {
        self.value(Value::String(span_of(text, work)?), work);
        Ok(())
    }

    #[inline]
    pub fn value(&mut self, value: Value, work: &mut Workspace) {
        if self.is_done() {
            work.tree.set(Slot::ROOT, value);
        } else {
            self.pending.push(Entry { key: self.key, value });
        }
    }

    pub fn end_array(&mut self, work: &mut Workspace) {
        let open = self.open.pop().expect("the scanner closes only what it opened");
        let array = work.tree.array_of(&self.pending[open.first..]);
        self.close(&open, Value::Array(array), work);
    }

    pub fn end_object(&mut self, work: &mut Workspace) {
        let open = self.open.pop().expect("the scanner closes only what it opened");
        let object = work.tree.object_of(&self.pending[open.first..]).unwrap_or_else(|| self.key_by_key(&open, work));
        self.close(&open, Value::Object(object), work);
    }

    fn key_by_key(&mut self, open: &Open, work: &mut Workspace) -> Node {
        let object = work.tree.open();
        for &Entry { key, value } in &self.pending[open.first..] {
            if let Some(earlier) = work.tree.find(object, key, &work.texts) {
                work.tree.set(earlier, value);
                self.repeats.count += 1;
                self.repeats.first.get_or_insert_with(|| (work.texts.get(key.span).into(), open.offset));
            } else {
                work.tree.insert(object, key, value);
            }
        }
        object
    }

    #[inline]
    fn close(&mut self, open: &Open, container: Value, work: &mut Workspace) {
        self.pending.truncate(open.first);
        self.key = open.key;
        self.value(container, work);
    }
}

#[inline]
fn span_of(text: Text<'_>, work: &mut Workspace) -> Result<Span, ApplyError> {
    let spelling = Span::of_input(text.offset() as usize + 1..text.end() as usize - 1);
    if text.is_escaped() { decode(text, spelling, work) } else { Ok(spelling) }
}

fn decode(text: Text<'_>, spelling: Span, work: &mut Workspace) -> Result<Span, ApplyError> {
    let mark = work.texts.mark();
    let mut lossy = false;
    for part in text.parts() {
        match part {
            Part::Plain(plain) => work.texts.push_str(plain),
            Part::Escaped(c) => work.texts.push_str(c.encode_utf8(&mut [0; 4])),
            Part::LoneSurrogate(_) => {
                work.texts.push_str("\u{fffd}");
                lossy = true;
            }
        }
    }
    let decoded = work.texts.since(mark)?;
    if lossy {
        work.texts.keep_spelling(decoded, spelling);
    }
    Ok(decoded)
}
