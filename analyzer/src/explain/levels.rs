//! The paper's measures, which go by level and not by path.

use std::collections::HashMap;

use super::fields::{counts_of, within_limits};
use crate::{Counts, Options, Step, Type, tally::Tree};

pub(super) struct Levels {
    pub(super) values: Vec<u64>,
    pub(super) counts: Counts,
    pub(super) required_properties: u64,
    pub(super) optional_properties: u64,
}

impl Levels {
    pub(super) fn of(tree: &Tree, options: &Options) -> Self {
        let with_objects = tree.nodes.iter().filter(|node| node.seen(Type::Object).any());
        let levels = 1 + with_objects.map(|node| usize::from(node.info.enclosing)).max().unwrap_or(0);
        let mut values = vec![0; levels];
        let mut objects = vec![0; levels];
        let mut counts = Counts::default();
        // For each level and key: the objects that hold it, and its occurrences.
        let mut keys = HashMap::<(usize, &str), (u64, u64), _>::with_capacity_and_hasher(
            tree.listed(),
            foldhash::fast::FixedState::default(),
        );
        let mut optional_properties = 0;
        objects[0] = tree.nodes[0].count(Type::Object);
        for (id, is_listed) in tree.ids().zip(within_limits(tree, options)).skip(1) {
            let node = &tree[id];
            let enclosing = usize::from(tree[id].info.enclosing);
            let level = enclosing.saturating_sub(1).min(levels - 1);
            values[level] += node.value_count();
            objects[enclosing.min(levels - 1)] += node.count(Type::Object);
            counts += counts_of(node);
            match &node.info.step {
                _ if !is_listed || tree.bare_records == Some(id) => {}
                Step::Key(key) => {
                    let (holders, occurrences) = keys.entry((level, key)).or_default();
                    *holders += node.holders();
                    *occurrences += node.value_count();
                }
                Step::Entry => optional_properties += node.value_count(),
                Step::Item | Step::Index(_) => optional_properties += node.count(Type::Object),
            }
        }
        let mut required_properties = 0;
        for ((level, _), (holders, occurrences)) in keys {
            *if holders == objects[level] { &mut required_properties } else { &mut optional_properties } += occurrences;
        }
        Self { values, counts, required_properties, optional_properties }
    }

    /// `max_by_key` takes the last of equals, which is the deeper.
    pub(super) fn bulk(&self) -> u32 {
        (0..self.values.len()).max_by_key(|&level| self.values[level]).unwrap_or(0) as u32
    }
}
