//! Finding the maps of a tree, whose keys are data and not the names of fields, and putting them in the plan.

use std::collections::BTreeSet;

use super::{
    Node, NodeId, Plan, Tree,
    early_map_guess::{EarlyMapGuess, KEYS_FOR_A_GUESS},
    key_class::KeyClass,
    map_rules::{Candidate, is_keyed_by_people, is_still_a_map},
    plan::DataKeys,
    tree::{BARE_RECORD_HASH, ROOT_HASH, StepRef},
};
use crate::{Step, Type};

/// So many objects at a path show whether they share their keys.
const OBJECTS_TO_COMPARE: u64 = 3;

/// How much of the text has been seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    Partial,
    Whole,
}

/// Adds the outermost maps that the tree shows to the plan, and says whether there were any.
pub(super) fn find(tree: &Tree, plan: &mut Plan, evidence: Evidence) -> bool {
    let mut found = Vec::new();
    let mut is_inside = vec![false; tree.nodes.len()];
    for id in tree.ids() {
        let info = &tree[id].info;
        if is_inside.get(info.parent.index()) == Some(&true) {
            is_inside[id.index()] = true;
            if plan.map_guess == EarlyMapGuess::Guessed(info.path_hash) {
                plan.map_guess = EarlyMapGuess::Refuted;
            }
        } else if is_map(tree, plan, id, evidence) {
            is_inside[id.index()] = true;
            found.push(id);
        }
    }
    let known = plan.maps.len();
    if !found.is_empty() {
        carry_over(tree, plan, found);
    }
    plan.maps.len() > known
}

fn is_map(tree: &Tree, plan: &Plan, id: NodeId, evidence: Evidence) -> bool {
    match evidence {
        Evidence::Whole if plan.data_keys != DataKeys::Shown && is_keyed_by_people(tree, plan, id) => return true,
        Evidence::Whole if is_still_a_map(tree, plan, id) => return true,
        Evidence::Whole => {}
        Evidence::Partial => {
            // One object with many keys may be the first of many with the same, so wait while more paths may be listed.
            let is_first_of_many = tree[id].info.repeats && tree[id].count(Type::Object) < OBJECTS_TO_COMPARE;
            if is_first_of_many && tree.listed() < plan.max_paths {
                return false;
            }
        }
    }
    Candidate::at(tree, plan, id).is_some_and(|object| object.is_map(evidence))
}

/// Adds an object to the plan if its keys so far are all data, and says whether it did.
pub(super) fn guess(tree: &Tree, plan: &mut Plan, id: NodeId) -> bool {
    // Under other keys it is likely to be one of many, which must be weighed together.
    let is_alone = tree.line(id).filter_map(Node::key).all(|key| KeyClass::of(key) == KeyClass::Identifier);
    let is_plain_map =
        |object: Candidate<'_>| object.has_only_data_keys(KEYS_FOR_A_GUESS) && object.is_map(Evidence::Partial);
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
        let known = plan.maps.len();
        let mut hashes = Vec::with_capacity(tree.nodes.len());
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
            if maps.contains(&id) {
                plan.maps.insert(hash);
            }
        }
        if plan.maps.len() == known {
            return;
        }
    }
}
