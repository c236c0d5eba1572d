//! Where to cut a document between threads: among the items of one open container, at guessed offsets.
//!
//! A guess is used only if the piece before it really ended there, so a wrong one costs time and never a count.

use memchr::{memchr, memchr2, memchr3};

use super::{NodeId, walker::Walker};
use crate::{Document, Layout, Type};

/// A container that has run for less than this fraction of a piece has not shown that it is long.
const SHORTEST_RUN: u64 = 4;
/// Items of over so many pieces would leave most threads with none. A container inside them is better.
const LARGEST_ITEM: u64 = 4;
/// A split point is looked for in so many items at a time, so that the outermost can be told from those inside it.
const ITEMS_SEARCHED: u64 = 6;
/// The least and the most bytes that this may be.
const SHORTEST_SEARCH: u64 = 4 << 10;
const LONGEST_SEARCH: u64 = 256 << 10;

/// The container whose items are shared out, and how one of them is told from the next.
#[derive(Clone, Copy)]
pub(super) struct Splitter {
    /// Open containers, counting this one. Zero is the top level of a text of many values.
    pub(super) depth: usize,
    pub(super) mean_item: u64,
    items: Items,
    separator: Separator,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Items {
    Objects,
    /// With so many brackets at the start of each, at least.
    Arrays(usize),
    Scalars,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    LineEnd,
    Space,
    Comma,
    CommaThenKey,
}

pub(super) enum SplitPoint {
    At(u64),
    NoItem,
    PastTheEnd,
}

impl Splitter {
    /// The outermost container that has run for a while on items smaller than a piece.
    pub(super) fn choose(walker: &Walker, layout: Layout, offset: u64, piece: u64) -> Option<Self> {
        let frames = walker.frames.all();
        frames.iter().enumerate().skip(usize::from(layout == Layout::Document)).find_map(|(depth, frame)| {
            let size = offset - frame.start;
            let open_item = frames.get(depth + 1).map_or(0, |item| offset - item.start);
            let mean_item = size / frame.len.max(1);
            let is_mostly_one_item = open_item > size / 2;
            let is_unfit = size < piece / SHORTEST_RUN || is_mostly_one_item || mean_item > LARGEST_ITEM * piece;
            if is_unfit && layout != Layout::Lines {
                return None;
            }
            let tree = &walker.tree;
            let (separator, item) = match tree.nodes.get(frame.node.index()) {
                None if layout == Layout::Lines => (Separator::LineEnd, NodeId::ROOT),
                None => {
                    let objects = tree[NodeId::ROOT].count(Type::Object);
                    let item = tree.bare_records.filter(|&bare| tree[bare].value_count() > objects);
                    (if depth == 0 { Separator::Space } else { Separator::Comma }, item.unwrap_or(NodeId::ROOT))
                }
                // Keys with nodes of their own, columns and axes are known by what came before them.
                Some(node) if frame.is_object => (node.info.is_map || !node.info.is_listed)
                    .then_some((Separator::CommaThenKey, node.shortcuts.entry))?,
                Some(node) if node.info.in_coordinates && frame.geo.nesting.has_numbers() => return None,
                Some(node) => (Separator::Comma, node.shortcuts.item),
            };
            let item = tree.nodes.get(item.index())?;
            let items = match item.main_type() {
                Some(Type::Object) => Items::Objects,
                Some(Type::Array) => Items::Arrays(frame.geo.nesting.depths.max(2).ilog2() as usize),
                _ => Items::Scalars,
            };
            Some(Self { depth, mean_item, items, separator })
        })
    }

    /// Guesses where the first item at or after `cut` starts, if one starts before `end`.
    pub(super) fn guess(self, document: &Document, cut: u64, end: u64) -> SplitPoint {
        /// Enough to see the end of the item before.
        const BACK: u64 = 256;
        let reach = (self.mean_item * ITEMS_SEARCHED).clamp(SHORTEST_SEARCH, LONGEST_SEARCH);
        let mut buffer = vec![0; (reach + 2 * BACK) as usize];
        for from in (cut..end).step_by(reach as usize) {
            let base = from.saturating_sub(BACK);
            let Ok(len) = document.text.read_at(base, &mut buffer) else { break };
            let bytes = &buffer[..len];
            let skipped = (from - base) as usize;
            if bytes.len() <= skipped {
                return if from == cut { SplitPoint::PastTheEnd } else { SplitPoint::NoItem };
            }
            if let Some(start) = self.first_item(bytes, skipped) {
                return Some(base + start as u64)
                    .filter(|&start| start < end)
                    .map_or(SplitPoint::NoItem, SplitPoint::At);
            }
        }
        SplitPoint::NoItem
    }

    /// Of the items that seem to start at `from` or later, the first of the outermost.
    fn first_item(self, bytes: &[u8], from: usize) -> Option<usize> {
        let item_after = |end: usize| self.item_after(bytes, end).filter(|&start| start >= from);
        if self.separator == Separator::LineEnd {
            return memchr::memchr2_iter(b'\n', b'\r', bytes).find_map(item_after);
        }
        let (open, close) = match self.items {
            Items::Objects => (b'{', b'}'),
            Items::Arrays(_) => (b'[', b']'),
            Items::Scalars => (b'"', b','),
        };
        let mut at = outside_strings(bytes);
        let mut depth = 0;
        let mut best = None;
        while let Some(found) = bytes.get(at..).and_then(|rest| memchr3(b'"', open, close, rest)) {
            at += found + 1;
            match bytes[at - 1] {
                b'"' => at = past_string(bytes, at),
                b',' if item_after(at - 1).is_some() => return item_after(at - 1),
                b',' => {}
                bracket if bracket == open => depth += 1,
                _ => {
                    depth -= 1;
                    if best.is_none_or(|(_, least)| depth < least) {
                        best = item_after(at).map(|start| (start, depth)).or(best);
                    }
                }
            }
        }
        best.map(|(start, _)| start)
    }

    /// Where the next item starts, if what follows `end` looks like a separator and an item.
    fn item_after(self, bytes: &[u8], end: usize) -> Option<usize> {
        let is_text = |&(_, byte): &(usize, &u8)| !byte.is_ascii_whitespace() && *byte != 0x1e;
        let mut text = bytes[end..].iter().enumerate().filter(is_text).map(|(index, &byte)| (end + index, byte));
        if matches!(self.separator, Separator::Comma | Separator::CommaThenKey) {
            text.next().filter(|&(_, byte)| byte == b',')?;
        }
        let (start, first) = text.next()?;
        let fits = match (self.separator, self.items) {
            (Separator::CommaThenKey, _) => first == b'"',
            (Separator::LineEnd, _) | (_, Items::Scalars) => true,
            (_, Items::Objects) => first == b'{',
            (_, Items::Arrays(brackets)) => first == b'[' && text.take(brackets - 1).all(|(_, byte)| byte == b'['),
        };
        fits.then_some(start)
    }
}

fn past_string(bytes: &[u8], mut at: usize) -> usize {
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr2(b'"', b'\\', rest)) {
        at += found + 1;
        if bytes[at - 1] == b'"' {
            return at;
        }
        at += 1;
    }
    bytes.len()
}

/// The first index that seems to lie outside any string, by the first quote whose neighbours show which kind it is.
fn outside_strings(bytes: &[u8]) -> usize {
    let first_quote = match memchr(b'"', bytes) {
        Some(index) if index > 0 && bytes[index - 1] == b'\\' => past_string(bytes, index + 1) - 1,
        Some(index) => index,
        None => return 0,
    };
    let mut quote = first_quote;
    let mut is_even = true;
    while quote + 1 < bytes.len() {
        let may_open = bytes[..quote].trim_ascii_end().last().is_none_or(|byte| b"{[,:".contains(byte));
        let may_close = bytes[quote + 1..].trim_ascii_start().first().is_none_or(|byte| b"}],:".contains(byte));
        if may_open != may_close {
            return if may_open == is_even { 0 } else { first_quote + 1 };
        }
        quote = past_string(bytes, quote + 1) - 1;
        is_even = !is_even;
    }
    0
}
