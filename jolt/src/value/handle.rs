//! A value, and the ways to point into a tree.

use std::ops::Range;

use super::text::{Key, Span};

#[derive(Debug, Clone, Copy, Default)]
pub enum Value {
    #[default]
    Null,
    // Not `Bool(bool)`: with one size of payload, a value travels in two registers.
    False,
    True,
    /// As it was spelt.
    Number(Span),
    String(Span),
    Array(Node),
    Object(Node),
}

impl From<bool> for Value {
    #[inline]
    fn from(value: bool) -> Self {
        if value { Self::True } else { Self::False }
    }
}

impl Value {
    #[inline]
    pub fn is_null(self) -> bool {
        matches!(self, Self::Null)
    }

    #[inline]
    pub fn node(self) -> Option<Node> {
        match self {
            Self::Array(node) | Self::Object(node) => Some(node),
            _ => None,
        }
    }

    /// A container of the same type as this one.
    pub fn with_node(self, node: Node) -> Self {
        if matches!(self, Self::Array(_)) { Self::Array(node) } else { Self::Object(node) }
    }
}

/// A member of an object, or an item of an array, whose key means nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Entry {
    pub key: Key,
    pub value: Value,
}

/// A container.
#[derive(Debug, Clone, Copy)]
pub struct Node(pub(super) usize);

/// Where a value stands. It holds until the container round it grows or is rearranged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot(pub(super) u32);

impl Slot {
    pub const ROOT: Self = Self(0);
    /// Always null: what is read where there is no value.
    pub const NOWHERE: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The slots of a container, in order.
#[derive(Debug, Clone, Default)]
pub struct Slots(pub(super) Range<u32>);

impl Iterator for Slots {
    type Item = Slot;

    #[inline]
    fn next(&mut self) -> Option<Slot> {
        self.0.next().map(Slot)
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Slot> {
        self.0.nth(n).map(Slot)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Slots {}
