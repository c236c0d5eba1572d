//! The tree of paths.

use std::ops::{Index, IndexMut};

use hashbrown::HashTable;

use super::{
    Member, Node, NodeId, Plan, RowPlan,
    key_class::KeyClass,
    node::{PathInfo, Shortcuts},
    plan::DataKeys,
};
use crate::{
    BARE_RECORD, Path, Step, Type,
    formats::esri,
    simd::{Padded, fold},
};

/// From about so many paths on, what a piece or a window costs for each path outweighs its scanning.
pub(super) const MANY_PATHS: usize = 1000;

/// Nodes in order of first sight, so that a parent always comes before its children.
pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    /// The nodes that are keys or columns, by the hashes of their paths.
    by_path: HashTable<NodeId>,
    /// The node for unlisted paths on each level.
    unlisted: Vec<NodeId>,
    /// Records that are not objects. It is apart from a key `value`, whose members lie on another level.
    pub(crate) bare_records: Option<NodeId>,
    pub(crate) bare_record_count: u64,
    listed: usize,
    /// Listed keys that look like ids or codes, outside any array or map.
    pub(super) data_keys: usize,
    pub(crate) left_out: LeftOut,
    /// The document is one object, so [`RowPlan::Likely`] means its outermost collections.
    pub(crate) has_one_record: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Limit {
    Paths,
    Depth,
}

/// What becomes of the records that are not objects, when a tree's counts are moved to another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BareRecords {
    /// They keep a node of their own.
    Apart,
    /// They join the key `value`, whose path they share.
    WithKey,
}

#[derive(Default, Clone)]
pub(crate) struct LeftOut {
    /// The first paths, each as its hash, its parent and its last step.
    pub(crate) first: Vec<(u64, NodeId, Step)>,
    met: [bool; 2],
}

impl LeftOut {
    /// Enough to show what is missing, and few enough to be read.
    pub(crate) const NAMED: usize = 100;

    pub(crate) fn met(&self, limit: Limit) -> bool {
        self.met[limit as usize]
    }

    fn add(&mut self, path_hash: u64, parent: NodeId, step: impl FnOnce() -> Step) {
        if self.first.len() < Self::NAMED && self.first.iter().all(|known| known.0 != path_hash) {
            self.first.push((path_hash, parent, step()));
        }
    }
}

/// A step with its key borrowed and hashed.
#[derive(Clone, Copy)]
pub(super) enum StepRef<'a> {
    Key(Padded<'a>, u64),
    Item,
    Entry,
    Index(u32),
}

impl<'a> StepRef<'a> {
    pub(super) fn of(step: &Step, scratch: &'a mut String) -> Self {
        match step {
            Step::Key(key) => {
                (**key).clone_into(scratch);
                let key = Padded::in_place(scratch);
                Self::Key(key, key.digest().0)
            }
            Step::Item => Self::Item,
            Step::Entry => Self::Entry,
            &Step::Index(index) => Self::Index(index),
        }
    }

    fn step(self) -> Step {
        match self {
            Self::Key(key, _) => Step::Key(key.as_str().into()),
            Self::Item => Step::Item,
            Self::Entry => Step::Entry,
            Self::Index(index) => Step::Index(index),
        }
    }

    #[inline(always)]
    pub(super) fn path_hash(self, parent_hash: u64) -> u64 {
        let own = match self {
            Self::Key(_, hash) => hash,
            Self::Item => 1,
            Self::Entry => 2,
            Self::Index(index) => 3 + u64::from(index),
        };
        fold(parent_hash.rotate_left(17) ^ own, 0x2545_f491_4f6c_dd1d)
    }
}

pub(super) const ROOT_HASH: u64 = 0x1319_8a2e_0370_7344;
pub(super) const BARE_RECORD_HASH: u64 = 0x4528_21e6_38d0_1377;

impl Tree {
    pub(super) fn new(plan: &Plan, has_one_record: bool) -> Self {
        let is_row = plan.rows == RowPlan::Records || (plan.rows == RowPlan::Likely && !has_one_record);
        let info = PathInfo {
            parent: NodeId::NONE,
            step: Step::Item,
            path_hash: ROOT_HASH,
            depth: 0,
            enclosing: 0,
            is_listed: true,
            is_map: is_map(plan, ROOT_HASH, Some(0)) || plan.names_map([].iter()),
            is_row,
            in_row: is_row,
            leads_to_rows: true,
            repeats: !has_one_record,
            repeats_in_row: false,
            member: Member::NONE,
            in_coordinates: false,
            may_be_geojson: has_one_record,
        };
        let mut nodes = Vec::with_capacity(32);
        nodes.push(Node::new(info, Shortcuts::new(None)));
        let by_path = HashTable::with_capacity(28);
        let unlisted = Vec::new();
        let left_out = LeftOut::default();
        Self {
            nodes,
            by_path,
            unlisted,
            bare_records: None,
            bare_record_count: 0,
            listed: 0,
            data_keys: 0,
            left_out,
            has_one_record,
        }
    }

    /// The same paths with nothing counted.
    pub(super) fn fork(&self) -> Self {
        let nodes = self.nodes.iter().map(|node| node.fork(self.nodes.len() < MANY_PATHS)).collect();
        Self {
            nodes,
            by_path: self.by_path.clone(),
            unlisted: self.unlisted.clone(),
            left_out: self.left_out.clone(),
            bare_record_count: 0,
            ..*self
        }
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// A node, its parent, and so on up to the root.
    pub(crate) fn line(&self, id: NodeId) -> impl Iterator<Item = &Node> + Clone {
        std::iter::successors(Some(&self[id]), |node| self.nodes.get(node.info.parent.index()))
    }

    pub(crate) fn path(&self, id: NodeId) -> Path {
        let line = self.line(id).take(self[id].info.depth.into());
        let mut steps: Vec<Step> = line.map(|node| node.info.step.clone()).collect();
        steps.reverse();
        Path(steps)
    }

    pub(crate) fn record_count(&self) -> u64 {
        self[NodeId::ROOT].count(Type::Object) + self.bare_record_count
    }

    /// Whether a record that is an object has the key whose path is also that of the other records.
    pub(crate) fn has_value_key(&self) -> bool {
        self.children(NodeId::ROOT).any(|id| self[id].key() == Some(BARE_RECORD) && self.bare_records != Some(id))
    }

    /// How many paths are listed.
    pub(crate) fn listed(&self) -> usize {
        self.listed
    }

    /// The listed children of a node, in order of first sight.
    pub(crate) fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let exists = |id: NodeId| (id != NodeId::NONE).then_some(id);
        std::iter::successors(exists(self[id].links.first_child), move |&child| exists(self[child].links.next_sibling))
    }

    pub(super) fn bare_record_node(&mut self, plan: &Plan) -> NodeId {
        if let Some(id) = self.bare_records {
            return id;
        }
        let root = &self[NodeId::ROOT].info;
        let step = Step::Key(BARE_RECORD.into());
        let leads_to_rows = plan.rows.step(0) == Some(&step);
        let is_row = root.is_row || (leads_to_rows && plan.rows.step(1).is_none());
        let info = PathInfo {
            parent: NodeId::ROOT,
            step,
            path_hash: BARE_RECORD_HASH,
            depth: 1,
            is_map: false,
            is_row,
            in_row: is_row,
            leads_to_rows,
            may_be_geojson: false,
            ..*root
        };
        let id = self.push(info, None);
        *self.bare_records.insert(id)
    }

    /// The node that a key leads to, which is the entry's if the parent is a map.
    #[inline(always)]
    pub(super) fn key_child(&mut self, plan: &Plan, parent: NodeId, key: Padded<'_>, hash: u64) -> NodeId {
        let info = &self[parent].info;
        let step_ref = StepRef::Key(key, hash);
        if info.is_map | !info.is_listed {
            return self.child(plan, parent, StepRef::Entry);
        }
        let path_hash = step_ref.path_hash(info.path_hash);
        match self.by_path.find(path_hash, |&id| self[id].info.path_hash == path_hash && self[id].has_key(key)) {
            Some(&id) => id,
            None => self.add_child(plan, parent, step_ref),
        }
    }

    #[inline]
    pub(super) fn child(&mut self, plan: &Plan, parent: NodeId, step_ref: StepRef<'_>) -> NodeId {
        let known = match step_ref {
            StepRef::Key(key, hash) => return self.key_child_slowly(plan, parent, key, hash),
            StepRef::Item => self[parent].shortcuts.item,
            StepRef::Entry => self[parent].shortcuts.entry,
            StepRef::Index(_) => {
                let path_hash = step_ref.path_hash(self[parent].info.path_hash);
                self.by_path
                    .find(path_hash, |&id| self[id].info.path_hash == path_hash)
                    .copied()
                    .unwrap_or(NodeId::NONE)
            }
        };
        if known == NodeId::NONE { self.add_child(plan, parent, step_ref) } else { known }
    }

    #[inline(never)]
    fn key_child_slowly(&mut self, plan: &Plan, parent: NodeId, key: Padded<'_>, hash: u64) -> NodeId {
        self.key_child(plan, parent, key, hash)
    }

    #[inline(never)]
    fn add_child(&mut self, plan: &Plan, parent: NodeId, step_ref: StepRef<'_>) -> NodeId {
        let above = &self[parent].info;
        if plan.data_keys == DataKeys::Hidden
            && matches!(step_ref, StepRef::Key(key, _) if plan.hides(above, key.as_str()))
        {
            return self.child(plan, parent, StepRef::Entry);
        }
        let path_hash = step_ref.path_hash(above.path_hash);
        let is_listed = above.is_listed;
        let enclosing = above.enclosing + u16::from(matches!(step_ref, StepRef::Key(..) | StepRef::Entry));
        let limit = if usize::from(above.depth) >= plan.max_depth {
            Some(Limit::Depth)
        } else {
            (self.listed >= plan.max_paths).then_some(Limit::Paths)
        };
        let id = match (is_listed, limit) {
            (false, _) => self.unlisted_node(enclosing),
            (true, Some(limit)) => {
                self.left_out.met[limit as usize] = true;
                self.left_out.add(path_hash, parent, || step_ref.step());
                self.unlisted_node(enclosing)
            }
            (true, None) => {
                let key = if let StepRef::Key(key, _) = step_ref { Some(key) } else { None };
                let info = self.path_info(plan, parent, step_ref.step(), path_hash, enclosing);
                let id = self.push(info, key);
                let nodes = &self.nodes;
                self.by_path.insert_unique(path_hash, id, |id| nodes[id.index()].info.path_hash);
                id
            }
        };
        match step_ref {
            StepRef::Item => self[parent].shortcuts.item = id,
            StepRef::Entry => self[parent].shortcuts.entry = id,
            StepRef::Key(..) | StepRef::Index(_) => {}
        }
        id
    }

    fn path_info(&self, plan: &Plan, parent: NodeId, step: Step, path_hash: u64, enclosing: u16) -> PathInfo {
        let above = &self[parent].info;
        let depth = usize::from(above.depth) + 1;
        let is_many = matches!(step, Step::Item | Step::Entry);
        let leads_to_rows = above.leads_to_rows && plan.rows.step(depth - 1).is_some_and(|wanted| wanted.takes(&step));
        let is_row = match plan.rows {
            RowPlan::Likely => is_many && !above.in_row,
            _ => leads_to_rows && plan.rows.step(depth).is_none(),
        };
        let member = if let Step::Key(key) = &step { Member::of(key.as_bytes()) } else { Member::NONE };
        let above_it = self.line(parent).take(depth - 1).map(|node| &node.info.step);
        let is_named_map = plan.names_map([&step].into_iter().chain(above_it));
        let is_esri_shape =
            above.member == Member::GEOMETRY && step.key().is_some_and(|key| esri::SHAPES.contains(&key));
        let is_in = |array: Member| step == Step::Item && above.member == array;
        PathInfo {
            parent,
            path_hash,
            depth: depth as u16,
            enclosing,
            is_listed: true,
            is_map: is_map(plan, path_hash, leads_to_rows.then_some(depth)) || is_named_map,
            is_row,
            in_row: is_row || above.in_row,
            leads_to_rows,
            repeats: above.repeats || is_many,
            repeats_in_row: above.in_row && (above.repeats_in_row || is_many),
            member,
            in_coordinates: member == Member::COORDINATES
                || is_esri_shape
                || (step == Step::Item && above.in_coordinates),
            may_be_geojson: member == Member::GEOMETRY || is_in(Member::FEATURES) || is_in(Member::GEOMETRIES),
            step,
        }
    }

    /// The node that gathers an object's keys which have none of their own.
    pub(super) fn catch_all(&mut self, plan: &Plan, object: NodeId) -> NodeId {
        let Node { info, shortcuts, .. } = &self[object];
        if info.is_map || shortcuts.entry != NodeId::NONE {
            self.child(plan, object, StepRef::Entry)
        } else {
            self.unlisted_node(info.enclosing + 1)
        }
    }

    fn unlisted_node(&mut self, enclosing: u16) -> NodeId {
        let level = usize::from(enclosing);
        if self.unlisted.len() <= level {
            self.unlisted.resize(level + 1, NodeId::NONE);
        }
        if self.unlisted[level] == NodeId::NONE {
            let info = PathInfo {
                enclosing,
                is_listed: false,
                is_map: false,
                is_row: false,
                in_row: false,
                leads_to_rows: false,
                may_be_geojson: false,
                ..self[NodeId::ROOT].info.clone()
            };
            self.unlisted[level] = self.push(info, None);
        }
        self.unlisted[level]
    }

    fn push(&mut self, info: PathInfo, key: Option<Padded<'_>>) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        if info.is_listed {
            self.listed += 1;
            self.data_keys +=
                usize::from(!info.repeats && info.step.key().is_some_and(|key| KeyClass::of(key).is_data()));
            match std::mem::replace(&mut self[info.parent].links.last_child, id) {
                NodeId::NONE => self[info.parent].links.first_child = id,
                elder => self[elder].links.next_sibling = id,
            }
        }
        self.nodes.push(Node::new(info, Shortcuts::new(key)));
        id
    }

    /// Finds or makes the node here for each node of another tree. Its first `shared` nodes are known to be the same.
    pub(super) fn counterparts(
        &mut self,
        plan: &Plan,
        other: &Self,
        shared: usize,
        bare_records: BareRecords,
    ) -> Vec<NodeId> {
        let mut ids: Vec<_> = self.ids().take(shared.max(1)).collect();
        let mut scratch = String::new();
        for id in other.ids().skip(ids.len()) {
            let info = &other[id].info;
            ids.push(if !info.is_listed {
                self.unlisted_node(info.enclosing)
            } else if other.bare_records == Some(id) && bare_records == BareRecords::Apart {
                self.bare_record_node(plan)
            } else {
                self.child(plan, ids[info.parent.index()], StepRef::of(&info.step, &mut scratch))
            });
        }
        self.bare_record_count += other.bare_record_count;
        self.bare_records = other.bare_records.map(|id| ids[id.index()]).or(self.bare_records);
        for (path_hash, parent, step) in &other.left_out.first {
            self.left_out.add(*path_hash, ids[parent.index()], || step.clone());
        }
        self.left_out.met = [0, 1].map(|limit| self.left_out.met[limit] | other.left_out.met[limit]);
        ids
    }

    /// Builds the tree again under a plan, and returns where each node went.
    pub(super) fn rebuild(&mut self, plan: &Plan, bare_records: BareRecords) -> Vec<NodeId> {
        let old = std::mem::replace(self, Self::new(plan, self.has_one_record));
        let ids = self.counterparts(plan, &old, 0, bare_records);
        ids.iter().zip(old.nodes).for_each(|(&id, node)| self[id].merge(node));
        ids
    }
}

/// An object on the way to rows that the user named is a map just where their path has a `*` at its end.
fn is_map(plan: &Plan, path_hash: u64, depth_towards_rows: Option<usize>) -> bool {
    match depth_towards_rows.map(|depth| (plan.rows.step(depth), plan.rows.step(depth + 1))) {
        Some((Some(Step::Entry), None)) if plan.allows_maps => true,
        Some((Some(Step::Key(_)), _)) => false,
        _ => plan.maps.contains(&path_hash),
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    #[inline(always)]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl IndexMut<NodeId> for Tree {
    #[inline(always)]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}
