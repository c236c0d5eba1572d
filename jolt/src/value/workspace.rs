//! The value being transformed, with its text and what is left of its budget.

use super::{
    handle::{Node, Slot, Value},
    number::Number,
    text::{Key, Span, Texts},
    tree::Tree,
};
use crate::{
    error::ApplyError,
    limits::{Budget, Depth},
};

/// Slots are numbered in 32 bits, and a container may double between two checks.
const MAX_SLOTS: usize = 1 << 30;

/// The text and values that a spec and its context hold, shared by all rows and threads.
#[derive(Default)]
pub struct Constants {
    pub text: String,
    /// Its root is the context.
    pub tree: Tree,
}

impl Constants {
    pub fn span(&mut self, text: &str) -> Span {
        self.text.push_str(text);
        Span::of_spec(self.text.len() - text.len(), text)
    }

    pub fn key(&mut self, text: &str) -> Key {
        Key::new(self.span(text), text)
    }

    /// The text of a span that was made here.
    pub fn get(&self, span: Span) -> &str {
        &self.text[span.range()]
    }
}

pub struct Workspace<'a> {
    pub tree: Tree,
    pub texts: Texts<'a>,
    pub budget: Budget,
    pub constants: &'a Tree,
}

impl<'a> Workspace<'a> {
    pub fn new(input: &'a str, constants: &'a Constants) -> Self {
        let texts = Texts::new(input, &constants.text);
        Self { tree: Tree::default(), texts, budget: Budget::default(), constants: &constants.tree }
    }

    /// Pays for some steps, and checks the memory taken so far.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), ApplyError> {
        if self.tree.bytes() + self.texts.mark() > self.budget.memory || self.tree.slot_count() > MAX_SLOTS {
            return Err(ApplyError::ResultTooLarge);
        }
        self.budget.spend(steps)
    }

    /// A deep copy of a value of another tree, or with `None` of this one.
    #[inline]
    pub fn copy(&mut self, from: Option<&Tree>, value: Value) -> Result<Value, ApplyError> {
        match value.node() {
            Some(node) => self.copy_container(from, value, node, Depth::default()),
            None => Ok(value),
        }
    }

    fn copy_container(
        &mut self,
        from: Option<&Tree>,
        value: Value,
        node: Node,
        depth: Depth,
    ) -> Result<Value, ApplyError> {
        let copy = self.tree.duplicate(from, value, node);
        let depth = depth.inside()?;
        self.spend(1 + self.tree.len(copy))?;
        for slot in self.tree.slots(copy) {
            let child = self.tree.get(slot);
            if let Some(node) = child.node() {
                let child = self.copy_container(from, child, node, depth)?;
                self.tree.set(slot, child);
            }
        }
        Ok(value.with_node(copy))
    }

    /// The slot of a key, which is added as null if it is missing.
    #[inline]
    pub fn member(&mut self, object: Node, key: Key) -> Slot {
        self.tree.find(object, key, &self.texts).unwrap_or_else(|| self.tree.insert(object, key, Value::Null))
    }

    /// The slot of an index, up to which the array is filled with nulls.
    pub fn item(&mut self, array: Node, index: usize) -> Result<Slot, ApplyError> {
        if let Some(slot) = self.tree.item(array, index) {
            return Ok(slot);
        }
        let length = self.tree.len(array);
        self.budget.pad(length, index)?;
        for _ in length..index {
            self.spend(1)?;
            self.tree.push(array, Value::Null);
        }
        Ok(self.tree.push(array, Value::Null))
    }

    pub fn list_of(&mut self, value: Value) -> Node {
        let list = self.tree.open();
        self.tree.push(list, value);
        list
    }

    /// A string, a number or a boolean as the text that Java's JOLT would see.
    pub fn text_of(&mut self, value: Value) -> Result<Option<Span>, ApplyError> {
        Ok(Some(match value {
            Value::String(span) => span,
            Value::True | Value::False => self.texts.make(matches!(value, Value::True))?,
            Value::Number(span) => {
                self.budget.read(span.len())?;
                match Number::java_spelling(self.texts.get(span)) {
                    Some(respelt) => self.texts.make(respelt)?,
                    None => span,
                }
            }
            _ => return Ok(None),
        }))
    }
}
