//! Which objects are maps: their keys are data, not the names of fields.

use std::{cell::OnceCell, collections::BTreeSet};

use super::{
    Node, NodeId, Plan, Tree,
    data_keys::is_proper_name,
    early_map_guess::{EarlyMapGuess, KEYS_FOR_A_GUESS},
    key_class::{KeyClass, is_plain_word},
    plan::DataKeys,
    tree::{BARE_RECORD_HASH, ROOT_HASH, StepRef},
};
use crate::{Step, Type, formats};

/// How much of the text has been seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    Partial,
    Whole,
}

/// Adds the outermost maps that the tree shows to the plan, and says whether there were any.
pub(super) fn find(tree: &Tree, plan: &mut Plan, evidence: Evidence) -> bool {
    let is_full = tree.listed() >= plan.max_paths;
    let (mut found, mut is_inside) = (Vec::new(), vec![false; tree.nodes.len()]);
    for id in tree.ids() {
        let info = &tree[id].info;
        if is_inside.get(info.parent.index()) == Some(&true) {
            is_inside[id.index()] = true;
            if plan.map_guess == EarlyMapGuess::Guessed(info.path_hash) {
                plan.map_guess = EarlyMapGuess::Refuted;
            }
        } else if plan.data_keys != DataKeys::Shown && evidence == Evidence::Whole && is_keyed_by_people(tree, plan, id)
        {
            is_inside[id.index()] = true;
            found.push(id);
        } else if let Some(object) = Candidate::at(tree, plan, id) {
            // One object with many keys may be the first of many with the same: wait and see, while there is room.
            let is_too_early =
                evidence == Evidence::Partial && !is_full && info.repeats && tree[id].count(Type::Object) < 3;
            if !is_too_early && object.is_map(evidence) {
                is_inside[id.index()] = true;
                found.push(id);
            }
        }
    }
    let known = plan.maps.len();
    if !found.is_empty() {
        carry_over(tree, plan, found);
    }
    plan.maps.len() > known
}

/// Adds an object to the plan if its keys so far are all data, and says whether it did.
pub(super) fn guess(tree: &Tree, plan: &mut Plan, id: NodeId) -> bool {
    // Under other keys it is likely to be one of many, which must be judged together.
    let is_alone = tree.line(id).filter_map(Node::key).all(|key| KeyClass::of(key) == KeyClass::Identifier);
    let is_plain_map = |object: Candidate<'_>| {
        object.keys.len() >= KEYS_FOR_A_GUESS
            && object.share(KeyClass::is_data) == 1.0
            && !object.are_numbered_columns()
            && object.is_map(Evidence::Partial)
    };
    let is_guessed = is_alone && Candidate::at(tree, plan, id).is_some_and(is_plain_map);
    if is_guessed {
        plan.map_guess = EarlyMapGuess::Guessed(tree[id].info.path_hash);
        plan.maps.insert(tree[id].info.path_hash);
    }
    is_guessed
}

/// Plans new maps, and the tree's own under the paths that they will now have, which can bring more paths together.
pub(super) fn carry_over(tree: &Tree, plan: &mut Plan, new_maps: Vec<NodeId>) {
    let maps: BTreeSet<NodeId> = tree.ids().filter(|&id| tree[id].info.is_map).chain(new_maps).collect();
    let mut scratch = String::new();
    loop {
        let (known, mut hashes) = (plan.maps.len(), Vec::with_capacity(tree.nodes.len()));
        for id in tree.ids() {
            let info = &tree[id].info;
            let hash = match (hashes.get(info.parent.index()), &info.step) {
                (None, _) => ROOT_HASH,
                _ if tree.bare_records == Some(id) => BARE_RECORD_HASH,
                (Some(parent), Step::Key(key))
                    if plan.maps.contains(parent) || plan.hides(&tree[info.parent].info, key) =>
                {
                    StepRef::Entry.path_hash(*parent)
                }
                (Some(parent), step) => StepRef::of(step, &mut scratch).path_hash(*parent),
            };
            hashes.push(hash);
            plan.maps.extend(maps.contains(&id).then_some(hash));
        }
        if plan.maps.len() == known {
            return;
        }
    }
}

/// Whether half the keys of an object are written as names and stand only once, where a field's would stand in every
/// row. They may be fields all the same, so this counts only where keys that are data must not be shown.
fn is_keyed_by_people(tree: &Tree, plan: &Plan, id: NodeId) -> bool {
    let node = &tree[id];
    let is_whole_document = id == NodeId::ROOT && tree.has_one_record;
    let is_lone_row = node.count(Type::Object) == 1 && (node.info.step == Step::Item || names_columns(node));
    if node.info.is_map || is_on_the_way_to_rows(node, plan) || (is_lone_row && !is_whole_document) {
        return false;
    }
    let keys = tree.children(id).map(|child| &tree[child]).filter(|child| child.key().is_some());
    let names = keys.clone().filter(|key| key.holders() == 1 && key.key().is_some_and(is_proper_name)).count();
    names > 0 && names * 2 >= keys.count()
}

/// The keys of these objects name the columns of a format's rows, whatever they look like.
fn names_columns(object: &Node) -> bool {
    object.key().is_some_and(formats::holds_columns)
}

fn is_on_the_way_to_rows(object: &Node, plan: &Plan) -> bool {
    object.info.leads_to_rows && matches!(plan.rows.step(object.info.depth.into()), Some(Step::Key(_)))
}

const FEWEST_KEYS: usize = 3;

struct Candidate<'a> {
    tree: &'a Tree,
    id: NodeId,
    keys: Vec<(NodeId, &'a Node)>,
    classes: OnceCell<Vec<KeyClass>>,
}

impl<'a> Candidate<'a> {
    fn at(tree: &'a Tree, plan: &Plan, id: NodeId) -> Option<Self> {
        let info = &tree[id].info;
        (tree.children(id).nth(FEWEST_KEYS - 1).is_some() && !info.is_map && !is_on_the_way_to_rows(&tree[id], plan))
            .then(|| {
                let is_key = |&(id, node): &(NodeId, &Node)| node.key().is_some() && tree.bare_records != Some(id);
                let mut keys = Vec::with_capacity(32);
                keys.extend(tree.children(id).map(|child| (child, &tree[child])).filter(is_key));
                Self { tree, id, keys, classes: OnceCell::new() }
            })
    }

    fn is_map(&self, evidence: Evidence) -> bool {
        let (node, count) = (&self.tree[self.id], self.keys.len());
        let objects = node.count(Type::Object);
        let held: u64 = self.keys.iter().map(|(_, key)| key.holders()).sum();
        let fill = held as f64 / (objects * count as u64) as f64;
        let names_columns = names_columns(node);
        if objects > 1 && (names_columns || matches!(node.info.step, Step::Item)) {
            return fill < 0.2
                && count >= 50
                && (self.share(KeyClass::is_data) >= 0.8 || (count >= 1000 && self.keys_are_rare()));
        }
        // A few plain words, which settles most objects cheaply.
        let has_no_data_keys = count < 12 && self.keys.iter().all(|(_, key)| key.key().is_some_and(is_plain_word));
        if names_columns || has_no_data_keys || count < FEWEST_KEYS {
            return false;
        }
        let holds_containers = matches!(self.main_type(), Some(Type::Object | Type::Array));
        let ids = self.share(|class| class == KeyClass::Id);
        let are_data = match count {
            ..5 => ids == 1.0 && holds_containers,
            5..10 => ids == 1.0 || (holds_containers && self.share(KeyClass::is_data) == 1.0),
            _ => self.share(KeyClass::is_data) >= 0.8 && (holds_containers || !self.are_numbered_columns()),
        };
        if objects > 1 {
            let enough = if evidence == Evidence::Whole { 50 } else { 500 };
            return if fill < 0.5 {
                are_data || (count >= enough && fill < 0.2 && self.keys_are_rare())
            } else {
                ids == 1.0 && count >= 10
            };
        }
        are_data || self.are_named_things()
    }

    /// Keys that are words: only their number and the likeness of their values can tell.
    fn are_named_things(&self) -> bool {
        let are_names = self.share(|class| class != KeyClass::Identifier) >= 0.5;
        let Some(kind) = self.main_type() else { return false };
        let fewest_if_alike = match kind {
            Type::Object | Type::Array if are_names => 12,
            Type::Object if !self.tree[self.id].info.repeats => 16,
            Type::Object | Type::Array => 40,
            _ => usize::MAX,
        };
        let is_long_list = || self.keys.len() >= 100 && !self.are_numbered_columns() && !self.are_column_arrays();
        (self.keys.len() >= fewest_if_alike && self.values_are_alike()) || is_long_list()
    }

    fn share(&self, fits: impl Fn(KeyClass) -> bool) -> f64 {
        let classes = self.classes.get_or_init(|| {
            // A thousand keys tell as much as a million.
            let keys = self.keys.iter().step_by(self.keys.len() / 1000 + 1);
            keys.map(|(_, node)| KeyClass::of(node.key().unwrap_or_default())).collect()
        });
        classes.iter().filter(|&&class| fits(class)).count() as f64 / classes.len() as f64
    }

    /// The type of nine in ten of the keys that are not always null.
    fn main_type(&self) -> Option<Type> {
        let mut keys_of = [0; Type::NOT_NULL.len()];
        self.keys.iter().filter_map(|(_, key)| key.main_type()).for_each(|kind| keys_of[kind as usize] += 1);
        let typed: usize = keys_of.iter().sum();
        Type::NOT_NULL.into_iter().find(|&kind| typed > 0 && keys_of[kind as usize] * 10 >= typed * 9)
    }

    /// Fields come again however sparse they are, while a map keeps meeting keys that it will hardly see again.
    fn keys_are_rare(&self) -> bool {
        let objects = self.tree[self.id].count(Type::Object);
        // One key that nearly all have makes it a record with extras, and that key must keep its own path.
        let has_fixed_key = self.keys.iter().any(|(_, key)| key.holders() * 10 >= objects * 9);
        !has_fixed_key
            && self.main_type().is_some()
            && self.keys.iter().filter(|(_, key)| key.holders() <= 2).count() * 3 >= self.keys.len()
    }

    /// `q1`, `q2`, `q3`: one stem, counted from the start with hardly a gap and no padding.
    fn are_numbered_columns(&self) -> bool {
        let split = |(_, node): &(NodeId, &'_ Node)| {
            let key = node.key()?;
            let stem = key.trim_end_matches(|c: char| c.is_ascii_digit());
            Some((stem.to_owned(), key[stem.len()..].parse::<usize>().ok()?)).filter(|_| !stem.is_empty())
        };
        let numbered: Vec<_> = self.keys.iter().filter_map(split).collect();
        let fits = |(stem, number): &&(String, usize)| *stem == numbered[0].0 && *number <= self.keys.len() * 6 / 5;
        self.keys.len() <= 5000 && numbered.iter().filter(fits).count() * 10 >= self.keys.len() * 9
    }

    /// A table by columns: arrays that are all of one length, longer than a tuple.
    fn are_column_arrays(&self) -> bool {
        let len = |node: &Node| node.counts.array_lengths.0.max;
        self.keys.iter().all(|(_, key)| len(key) > 4 && len(key) == len(self.keys[0].1))
    }

    /// Whether most values are objects, or arrays of them, that have a field in common.
    fn values_are_alike(&self) -> bool {
        let fields = |&(id, _): &(NodeId, &Node)| {
            let item = self.tree.children(id).find(|&child| self.tree[child].info.step == Step::Item);
            let keys = self.tree.children(item.unwrap_or(id)).filter_map(|child| self.tree[child].key());
            keys.filter(|key| !KeyClass::of(key).is_data())
        };
        let is_common = |field| {
            self.keys.iter().filter(|key| fields(key).any(|other| other == field)).count() * 5 >= self.keys.len() * 4
        };
        self.keys.iter().take(3).flat_map(|key| fields(key).take(8)).any(is_common)
    }
}
