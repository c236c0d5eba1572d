//! The state of a count in progress, and how the counts of two pieces join.

use super::{
    NodeId, Plan, Tree,
    early_map_guess::EarlyMapGuess,
    frame::{Frame, Frames},
    key_stack::KeyStack,
    recent_keys::RecentKeys,
    stretches::Stretches,
    tree::BareRecords,
};
use crate::{
    scan::BadLines,
    values::{LongString, Seen},
};

/// Counts the tokens that it visits into a tree of paths.
pub(crate) struct Walker {
    pub(crate) plan: Plan,
    pub(crate) tree: Tree,
    pub(super) frames: Frames,
    pub(super) record_start: u64,
    pub(super) row_start: u64,
    /// The next bracket is that of a top-level array, whose items are the records.
    pub(super) unwraps: bool,
    /// The counts will be thrown away, so only the paths matter.
    pub(super) is_dry_run: bool,
    pub(super) map_guess: EarlyMapGuess,
    /// The nodes with values to measure in this window.
    pub(super) waiting: Vec<NodeId>,
    pub(super) recent_keys: RecentKeys,
    pub(super) keys: KeyStack,
    pub(crate) stretches: Stretches,
    pub(crate) bad_lines: BadLines,
    pub(crate) keys_with_nul: Seen,
    pub(crate) keys_with_lone_surrogate: Seen,
    pub(super) long_string: Option<LongString>,
    pub(super) scratch: Vec<u8>,
}

impl Walker {
    pub(super) fn new(plan: Plan, tree: Tree, stretches: Stretches) -> Self {
        Self {
            plan,
            tree,
            frames: Frames::new(Frame::new(NodeId::NONE, 0)),
            record_start: 0,
            row_start: 0,
            unwraps: false,
            is_dry_run: false,
            map_guess: EarlyMapGuess::Off,
            waiting: Vec::with_capacity(32),
            recent_keys: RecentKeys::default(),
            keys: KeyStack::default(),
            stretches,
            bad_lines: BadLines::default(),
            keys_with_nul: Seen::default(),
            keys_with_lone_surrogate: Seen::default(),
            long_string: None,
            scratch: Vec::new(),
        }
    }

    /// A walker with nothing counted, for later items of the innermost open container.
    pub(super) fn fork(&self) -> Self {
        let walker = Self::new(self.plan.clone(), self.tree.fork(), self.stretches.fork());
        Self { frames: Frames::new(Frame::new(self.frames.top().node, 0)), is_dry_run: self.is_dry_run, ..walker }
    }

    /// Takes in a fork that started with `shared` nodes and went on exactly where this one stands.
    pub(super) fn absorb(&mut self, later: Self, shared: usize) {
        let ids = self.tree.counterparts(&self.plan, &later.tree, shared, BareRecords::Apart);
        self.stretches.append(later.stretches, &self.tree, &ids);
        let top = self.frames.top_mut();
        let open = self.tree.nodes.get(top.node.index());
        let in_record = open.is_some();
        let in_row = open.is_some_and(|node| node.info.in_row);
        for (&id, mut theirs) in ids.iter().zip(later.tree.nodes) {
            // A record or a row that spans the cut has been counted on both sides of it.
            let ours = &mut self.tree[id];
            theirs.counts.present -= theirs.counts.present.min((in_record && ours.last > self.record_start).into());
            theirs.counts.present_rows -= theirs.counts.present_rows.min((in_row && ours.last > self.row_start).into());
            ours.merge(theirs);
        }
        top.len += later.frames.top().len;
        top.geo.merge(later.frames.top().geo);
        self.keys.append(top.keys_from as usize, later.keys);
        self.bad_lines.merge(later.bad_lines);
        self.keys_with_nul += later.keys_with_nul;
        self.keys_with_lone_surrogate += later.keys_with_lone_surrogate;
        self.trim_samples();
    }

    /// Builds the tree again after the plan has changed.
    pub(super) fn rebuild(&mut self, bare_records: BareRecords) {
        let ids = self.tree.rebuild(&self.plan, bare_records);
        self.stretches.follow(&self.tree, &ids);
        self.recent_keys = RecentKeys::default();
        for frame in self.frames.all_mut() {
            let follow = |id: NodeId| ids.get(id.index()).copied().unwrap_or(NodeId::NONE);
            frame.node = follow(frame.node);
            frame.child = follow(frame.child);
            frame.expected = NodeId::NONE;
        }
    }

    /// Frees what paths hold beyond their share, which has fallen since they last had a value.
    pub(super) fn trim_samples(&mut self) {
        let size = self.plan.sample_size(self.tree.listed());
        self.tree.nodes.iter_mut().for_each(|node| node.trim_sample(size));
    }

    /// Makes the tree one node to a path, and each sample its final size.
    pub(crate) fn finish(&mut self) {
        let size = self.plan.sample_size(self.tree.listed());
        if self.tree.bare_records.is_some() && self.tree.has_value_key() {
            self.rebuild(BareRecords::WithKey);
        }
        for node in &mut self.tree.nodes {
            node.trim_sample(size);
            node.values.iter_mut().for_each(|values| values.value_set.finish());
        }
    }

    pub(crate) fn forgot_keys(&self) -> bool {
        self.keys.overflowed
    }
}
