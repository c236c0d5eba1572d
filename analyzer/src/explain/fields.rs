//! The list of fields.

use rayon::prelude::*;

use super::{
    names::{FieldNode, named_fields},
    rows::FoundRows,
    summary,
};
use crate::{
    Counts, Error, Field, FieldPath, OddOne, Options, Place, Step, Type,
    outline::{Cursor, Outline},
    tally::{LeftOut, Limit, Node, NodeId, Tally, Tree},
    values::Spelling,
};

/// Sampled values above which it pays to wake the other threads.
const WORTH_SHARING: usize = 30_000;
/// A field takes as long to describe as so many sampled values, however few it has.
const WORK_OF_A_FIELD: usize = 15;

/// The paths to describe, in tree order, with their names.
pub(crate) struct Listing<'a> {
    pub(crate) outline: &'a Outline<'a>,
    tally: &'a Tally,
    options: &'a Options,
    is_listed: Vec<bool>,
    entries: Vec<FieldNode>,
    rows_are_records: bool,
    pub(super) row_count: u64,
    /// Rows in each stretch, the empty stretches too.
    stretches: Vec<u64>,
}

/// A field's path repeats the keys above it. So many bytes of them are usual, and are not counted.
const USUAL_PREFIX: usize = 128;
/// What is repeated beyond that may come to so many times the bytes of all keys, and so many bytes more. Without a
/// limit, one long key over thousands of others would make a profile thousands of times the size of its document.
const REPEATS_OF_KEYS: usize = 2;
const REPEATED_BYTES: usize = 256 << 10;

/// Whether each node is within the user's limits, which may be tighter than the tree's, and within that on bytes.
pub(super) fn within_limits(tree: &Tree, options: &Options) -> Vec<bool> {
    let mut listed = vec![true; tree.nodes.len()];
    // None for a path whose children are left out. It is all of them or none, so that a loader keeps the value whole.
    let mut prefix_lens = vec![Some(0); tree.nodes.len()];
    let mut paths_left = options.max_paths;
    let mut bytes_left = REPEATED_BYTES + REPEATS_OF_KEYS * tree.nodes.iter().map(key_len).sum::<usize>();
    for id in tree.ids().skip(1) {
        let info = &tree[id].info;
        let fits = info.is_listed && usize::from(info.depth) <= options.max_depth && paths_left > 0;
        let Some(prefix) = fits.then(|| prefix_lens[info.parent.index()]).flatten() else {
            listed[id.index()] = false;
            prefix_lens[id.index()] = None;
            continue;
        };
        paths_left -= 1;
        let len = prefix + key_len(&tree[id]);
        let repeated = len.checked_sub(USUAL_PREFIX).map_or(0, |excess| excess * tree.children(id).count());
        prefix_lens[id.index()] = (repeated <= bytes_left).then_some(len);
        bytes_left = bytes_left.checked_sub(repeated).unwrap_or(bytes_left);
    }
    listed
}

fn key_len(node: &Node) -> usize {
    node.key().map_or(0, str::len)
}

impl<'a> Listing<'a> {
    /// With `columns`, it lists only what is inside positional rows, under those names. Gives a field for each of
    /// [`Self::ids`] too.
    pub(super) fn describe(
        outline: &'a Outline<'a>,
        tally: &'a Tally,
        rows: &FoundRows,
        options: &'a Options,
        columns: Option<&[String]>,
    ) -> Result<(Self, Vec<Field>), Error> {
        let tree = outline.tree;
        let row_nodes = rows.nodes(outline);
        let is_listed = within_limits(tree, options);
        let rows_are_records = rows.path.is_none();
        let (entries, mut fields) =
            named_fields(outline, &is_listed, (!rows_are_records).then_some(&row_nodes), columns);
        let row_count = if rows_are_records {
            tree.record_count()
        } else {
            row_nodes.iter().map(|&id| tree[id].value_count()).sum()
        };
        let mut stretches = Vec::new();
        for &id in row_nodes.iter().filter(|&&id| tree[id].info.is_row && row_count > 1) {
            let own = tally.stretches.of(tree, id);
            stretches.resize(own.len(), 0);
            stretches.iter_mut().zip(own).for_each(|(all, own)| *all += own);
        }
        let listing = Self { outline, tally, options, is_listed, entries, rows_are_records, row_count, stretches };
        listing.fill_all(&mut fields)?;
        Ok((listing, fields))
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.entries.iter().map(|entry| entry.id)
    }

    /// The paths of those of its fields that lie inside the rows.
    pub(super) fn inside_rows(&self, fields: &[Field]) -> impl Iterator<Item = Cursor<'a>> {
        self.ids().zip(fields).filter(|(_, field)| field.name.is_some()).map(|(id, _)| self.outline.at(id))
    }

    fn fill_all(&self, fields: &mut [Field]) -> Result<(), Error> {
        let sampled: usize = self
            .outline
            .tree
            .nodes
            .iter()
            .flat_map(|node| &node.values)
            .map(|values| values.value_set.sample.len())
            .sum();
        let fill = |(field, entry)| self.fill(field, entry);
        if sampled + fields.len() * WORK_OF_A_FIELD > WORTH_SHARING {
            fields.par_iter_mut().zip(&self.entries).try_for_each(fill)
        } else {
            fields.iter_mut().zip(&self.entries).try_for_each(fill)
        }
    }

    fn fill(&self, field: &mut Field, entry: &FieldNode) -> Result<(), Error> {
        let tree = self.outline.tree;
        let node = &self.outline.tree[entry.id];
        if entry.is_row {
            field.name = (node.value_count() > node.count(Type::Object)).then(|| "value".into());
        }
        let present_rows = field.name.as_ref().map(|_| {
            if self.rows_are_records {
                node.counts.present
            } else if entry.is_row {
                node.value_count()
            } else {
                node.counts.present_rows
            }
        });
        let first_odd = first_odd(node);
        if field.name.is_some() && !node.info.is_row && !self.outline.at(entry.id).is_in_positions() {
            field.missing = self.missing(entry.id);
        }
        field.counts = counts_of(node);
        field.required = self.is_required(entry.id);
        field.present = node.counts.present;
        field.absent = tree.record_count() - node.counts.present;
        field.present_rows = present_rows;
        field.absent_rows = present_rows.map(|present| self.row_count.saturating_sub(present));
        field.mixed = first_odd.is_some();
        field.first_odd = first_odd;
        field.duplicate_keys = node.counts.repeats.count;
        field.array_lengths = node.seen(Type::Array).any().then_some(node.counts.array_lengths.0);
        if self.outline.shows_values {
            field.true_count = node.counts.trues;
            field.example_keys.clone_from(&node.example_keys);
        }
        summary::add_figures(field, node, self.outline)
    }

    fn missing(&self, id: NodeId) -> Vec<u64> {
        let node = &self.outline.tree[id];
        if node.counts.present_rows == self.row_count && !node.seen(Type::Null).any() {
            return Vec::new();
        }
        let by_stretch = self.stretches.iter().zip(self.tally.stretches.of(self.outline.tree, id));
        let mut missing = Vec::with_capacity(self.stretches.len());
        missing.extend(by_stretch.filter(|(rows, _)| **rows > 0).map(|(rows, filled)| rows.saturating_sub(filled)));
        if missing.iter().any(|&rows| rows > 0) { missing } else { Vec::new() }
    }

    pub(super) fn stretches(&self) -> Vec<u64> {
        let mut stretches = self.stretches.clone();
        stretches.retain(|&rows| rows > 0);
        stretches
    }

    fn holders(&self, id: NodeId) -> u64 {
        let tree = self.outline.tree;
        tree[id].holders() - if tree.bare_records == Some(id) { tree.bare_record_count } else { 0 }
    }

    fn is_required(&self, id: NodeId) -> bool {
        let tree = self.outline.tree;
        let holders = self.holders(id);
        match tree[id].info.step {
            Step::Key(_) => holders > 0 && holders == tree[tree[id].info.parent].count(Type::Object),
            Step::Index(_) => holders == self.row_count,
            Step::Item | Step::Entry => false,
        }
    }

    pub(super) fn required_and_optional(&self) -> (u64, u64) {
        let is_member = |id: &NodeId| self.outline.tree[*id].info.step != Step::Item && self.holders(*id) > 0;
        let members = self.ids().filter(is_member);
        let required = members.clone().filter(|&id| self.is_required(id)).count() as u64;
        (required, members.count() as u64 - required)
    }

    pub(super) fn map_paths(&self) -> Vec<FieldPath> {
        let entries = self.ids().map(|id| &self.outline.tree[id].info).filter(|info| info.step == Step::Entry);
        entries.map(|info| self.outline.at(info.parent).path().into()).collect()
    }

    /// The paths that the tree has and the list does not, but for those below another such.
    fn trimmed(&self) -> impl Iterator<Item = NodeId> {
        let tree = self.outline.tree;
        let is_trimmed = |id: &NodeId| {
            !self.is_listed[id.index()] && tree[*id].info.is_listed && self.is_listed[tree[*id].info.parent.index()]
        };
        tree.ids().filter(is_trimmed)
    }

    pub(super) fn unlisted(&self) -> impl Iterator<Item = NodeId> {
        self.outline.tree.ids().filter(|&id| !self.is_listed(id))
    }

    /// Whether the containers at a path are sure to hold nothing.
    pub(super) fn is_childless(&self, id: NodeId) -> bool {
        let tree = self.outline.tree;
        let node = self.outline.at(id);
        let may_hide_keys =
            node.seen(Type::Object).any() && (tree.left_out.met(Limit::Paths) || tree.left_out.met(Limit::Depth));
        !node.has_children() && node.counts.array_lengths.0.total == 0 && !may_hide_keys
    }

    pub(crate) fn is_listed(&self, id: NodeId) -> bool {
        self.is_listed[id.index()]
    }

    /// Whether paths were left out for their length, and not for their number.
    pub(super) fn met_limit_on_bytes(&self) -> bool {
        let count = self.is_listed.iter().skip(1).filter(|&&is_listed| is_listed).count();
        self.met(Limit::Paths) && count < self.options.max_paths.min(self.outline.tree.listed())
    }

    pub(super) fn met(&self, limit: Limit) -> bool {
        let tree = self.outline.tree;
        let is_too_deep = |id: NodeId| usize::from(tree[id].info.depth) > self.options.max_depth;
        tree.left_out.met(limit) || self.trimmed().any(|id| is_too_deep(id) == (limit == Limit::Depth))
    }

    pub(super) fn left_out(&self) -> Vec<FieldPath> {
        let unlisted = self.outline.tree.left_out.first.iter().filter(|(_, parent, _)| self.is_listed[parent.index()]);
        let unlisted = unlisted.map(|(_, parent, step)| FieldPath::from(self.outline.at(*parent).path()).child(step));
        let all = self.trimmed().map(|id| self.outline.at(id).path().into()).chain(unlisted);
        let mut bytes = 0;
        let is_within_limit = |path: &FieldPath| {
            bytes += path.len();
            bytes <= REPEATED_BYTES
        };
        all.take(LeftOut::NAMED).take_while(is_within_limit).collect()
    }
}

pub(super) fn counts_of(node: &Node) -> Counts {
    let spelled = |spelling| node.strings().map_or(0, |strings| strings.spelled(spelling).count);
    Counts {
        value_count: node.value_count(),
        object_count: node.count(Type::Object),
        array_count: node.count(Type::Array),
        string_count: node.count(Type::String),
        number_count: node.count(Type::Number),
        boolean_count: node.count(Type::Boolean),
        null_count: node.count(Type::Null),
        numeric_strings: spelled(Spelling::Number) + spelled(Spelling::Code),
        boolean_strings: spelled(Spelling::Boolean),
        empty_strings: spelled(Spelling::Empty),
    }
}

/// Its line and column are filled in later, with all other places.
fn first_odd(node: &Node) -> Option<OddOne> {
    let main = node.types().nth(1).and_then(|_| node.main_type())?;
    let others = node.types().filter(|&kind| kind != main);
    let (offset, kind) = others.filter_map(|kind| Some((node.seen(kind).first()?, kind))).min()?;
    Some(OddOne { kind, place: Place { offset, ..Place::default() } })
}
