//! The missing-value map: how many rows hold each path, noted as the rows pass even steps of the text.
//!
//! Steps of bytes and not of rows, because a thread that starts in mid-text does not know the number of its first row.

use super::{Node, NodeId, Tree};
use crate::Type;

/// There are half as many to this many stretches: about as many as a terminal has cells for.
const MOST: u64 = 32;

pub(crate) struct Stretches {
    /// A size that the text is known to reach, however it is stored.
    least_size: u64,
    /// The offset of the first row of each stretch, and [`filled`] for each node before it.
    marks: Vec<(u64, Vec<u64>)>,
    /// A row that starts here or later starts a stretch.
    pub(super) next: u64,
}

/// For a row's own node, the rows. For a node below it, the rows where it is present and not null.
fn filled(node: &Node) -> u64 {
    match &node.info {
        info if info.is_row => node.value_count(),
        info if info.repeats_in_row => node.counts.present_rows,
        // Wrapping, since a key that stands twice can be null twice; only differences are ever read.
        _ => node.counts.present_rows.wrapping_sub(node.count(Type::Null)),
    }
}

impl Stretches {
    pub(super) fn new(least_size: u64) -> Self {
        Self { least_size, marks: Vec::with_capacity(MOST as usize), next: 0 }
    }

    pub(super) fn fork(&self) -> Self {
        Self::new(self.least_size)
    }

    /// A power of two, so that each coarser grid is part of the finer ones.
    fn width(&self, offset: u64) -> u64 {
        (offset.max(self.least_size) / MOST + 1).next_power_of_two()
    }

    #[cold]
    pub(super) fn mark(&mut self, offset: u64, tree: &Tree) {
        self.add(offset, tree.nodes.iter().map(filled).collect());
    }

    fn add(&mut self, offset: u64, counts: Vec<u64>) {
        let width = self.width(offset);
        self.marks.push((offset, counts));
        if self.marks.iter().nth_back(1).is_some_and(|before| self.width(before.0) < width) {
            self.marks.dedup_by_key(|mark| mark.0 >> width.ilog2());
        }
        self.next = (offset + 1).next_multiple_of(width);
    }

    /// Takes in the marks of a later piece, before its counts are added to the tree.
    pub(super) fn append(&mut self, later: Self, tree: &Tree, ids: &[NodeId]) {
        for (offset, added) in later.marks {
            if offset >= self.next {
                self.add(offset, moved(&added, ids, tree.nodes.iter().map(filled).collect()));
            }
        }
    }

    pub(super) fn follow(&mut self, tree: &Tree, ids: &[NodeId]) {
        self.marks.iter_mut().for_each(|(_, counts)| *counts = moved(counts, ids, vec![0; tree.nodes.len()]));
    }

    /// What each stretch adds to a node's [`filled`]. The first is whatever came before the first mark.
    pub(crate) fn of(&self, tree: &Tree, id: NodeId) -> impl ExactSizeIterator<Item = u64> {
        let last = filled(&tree[id]);
        let so_far =
            move |mark: usize| self.marks.get(mark).map_or(last, |(_, all)| *all.get(id.index()).unwrap_or(&0));
        let mut before = 0;
        let added = move |now: u64| now.wrapping_sub(std::mem::replace(&mut before, now)).cast_signed().max(0) as u64;
        (0..self.marks.len() + 1).map(so_far).map(added)
    }
}

fn moved(counts: &[u64], ids: &[NodeId], mut onto: Vec<u64>) -> Vec<u64> {
    counts.iter().zip(ids).for_each(|(&count, id)| onto[id.index()] = onto[id.index()].wrapping_add(count));
    onto
}
