//! The rules by which the objects at one path are taken for maps.
//!
//! Nothing in JSON marks a map, so the evidence is weighed: what the keys look like, how many there are, how often
//! each comes again, and how alike their values are. The weaker one kind of evidence is, the more keys it needs. A
//! record that is taken for a map loses the names of its fields, so a doubtful case is no map.

use std::cell::OnceCell;

use super::{
    Node, NodeId, Plan, Tree,
    data_keys::{is_proper_name, looks_like_data},
    key_class::{KeyClass, is_never_a_name},
    maps::Evidence,
};
use crate::{Step, Type, formats};

/// Keys that are all ids and hold containers. Two could be a pair of years that are compared.
const FEWEST_IDS_OVER_CONTAINERS: usize = 3;
/// Keys that are all ids, or all codes and hold containers. Fewer could be the quarters of a year.
const FEWEST_IDS: usize = 5;
/// Keys of which [`MOST`] are ids or codes, or ids that every object holds. Fewer could be a record's short names.
const FEWEST_CODES: usize = 10;
/// Names such as `New Zealand`, over values that are alike. A record seldom has so many parts of one shape.
const FEWEST_NAMES: usize = 12;
/// Identifiers such as `total_cases`, over objects that are alike, in an object that stands once.
const FEWEST_LONE_IDENTIFIERS: usize = 16;
/// The same where each record has such an object, or the values are arrays, which a wide record often has.
const FEWEST_IDENTIFIERS: usize = 40;
/// Keys that few of the objects share. Fewer could be the optional fields of a record.
const FEWEST_SPARSE_KEYS: usize = 50;
/// The same while only part of the text has been seen, where a field may yet come again.
const FEWEST_SPARSE_KEYS_SO_FAR: usize = 500;
/// The same for words in what are otherwise rows, since a survey may have hundreds of sparse columns.
const FEWEST_SPARSE_COLUMNS: usize = 1000;
/// Keys of any kind over values of one type, in an object that stands once.
const FEWEST_IN_A_LIST: usize = 100;

/// A map of containers may have so many labels among its entries, such as a `title` beside its years.
pub(crate) const MOST_LABELS: usize = 2;

/// The share that speaks for all, which leaves room for a `total` or a `default` among the entries.
const MOST: f64 = 0.8;
/// The share that speaks for all where only a stray exception is expected.
const NEARLY_ALL: f64 = 0.9;
/// Objects that hold at least this share of their path's keys have the same keys, as records do.
const DENSE: f64 = 0.5;
/// Objects that hold less than this share have hardly any in common.
const SPARSE: f64 = 0.2;
/// A key that no more objects than this hold is rare.
const RARE_HOLDERS: u64 = 2;
/// The share of rare keys that shows new ones to keep coming.
const MANY_RARE: f64 = 1.0 / 3.0;

/// A thousand keys tell as much of their kind as a million.
const KEYS_CLASSIFIED: usize = 1000;
/// Past this many, numbered keys are ids whatever their stem: no table has so many columns.
const MOST_NUMBERED_COLUMNS: usize = 5000;
/// Numbered columns may skip one number in so many.
const COLUMNS_FOR_EACH_GAP: usize = 5;
/// Arrays up to this length may be positions or ranges, and so are no columns.
const LONGEST_TUPLE: u64 = 4;
/// A field that most values share is looked for in the first few values, among their first few fields.
const VALUES_PROBED: usize = 3;
const FIELDS_PROBED: usize = 8;

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole as f64
}

/// The objects at one path, with enough keys to be worth a look.
pub(super) struct Candidate<'a> {
    tree: &'a Tree,
    object: &'a Node,
    keys: Vec<(NodeId, &'a Node)>,
    classes: OnceCell<Vec<KeyClass>>,
}

impl<'a> Candidate<'a> {
    pub(super) fn at(tree: &'a Tree, plan: &Plan, id: NodeId) -> Option<Self> {
        let object = &tree[id];
        let has_enough_keys = tree.children(id).nth(FEWEST_IDS_OVER_CONTAINERS - 1).is_some();
        let starts_with_id =
            || tree.children(id).next().and_then(|first| tree[first].key()).is_some_and(is_never_a_name);
        if !may_become_map(object, plan) || !(has_enough_keys || starts_with_id()) {
            return None;
        }
        let is_key = |&(id, node): &(NodeId, &Node)| node.key().is_some() && tree.bare_records != Some(id);
        let mut keys = Vec::with_capacity(tree.children(id).count());
        keys.extend(tree.children(id).map(|child| (child, &tree[child])).filter(is_key));
        Some(Self { tree, object, keys, classes: OnceCell::new() })
    }

    pub(super) fn is_map(&self, evidence: Evidence) -> bool {
        let is_one_of_many = self.object.count(Type::Object) > 1;
        if is_one_of_many && is_row_of_columns(self.object) {
            self.rows_are_maps()
        } else if holds_columns(self.object) {
            false
        } else if self.has_no_names() || self.has_labels_among_ids() {
            true
        } else if self.keys.len() < FEWEST_IDS_OVER_CONTAINERS {
            false
        } else if is_one_of_many {
            self.objects_are_maps(evidence)
        } else {
            self.keys_are_data() || self.are_named_things()
        }
    }

    /// Whether there are at least so many keys, and all are ids or codes that are no numbered columns.
    pub(super) fn has_only_data_keys(&self, fewest: usize) -> bool {
        self.keys.len() >= fewest && self.share_of(KeyClass::is_data) == 1.0 && !self.are_numbered_columns()
    }

    /// Keys that no field is ever called make a map however few they are, so that a quiet day changes nothing.
    fn has_no_names(&self) -> bool {
        !self.is_lone_row() && self.keys.iter().all(|(_, key)| key.key().is_some_and(is_never_a_name))
    }

    /// Years or other ids over containers, with a `title` or the like beside them.
    fn has_labels_among_ids(&self) -> bool {
        let holds_container = |key: &Node| matches!(key.main_type(), Some(Type::Object | Type::Array));
        let is_entry =
            |key: &Node| holds_container(key) && key.key().is_some_and(|key| KeyClass::of(key) == KeyClass::Id);
        let mut others = self.keys.iter().map(|&(_, key)| key).filter(|key| !is_entry(key));
        let labels =
            others.by_ref().take(MOST_LABELS).try_fold(0, |labels, key| (!holds_container(key)).then_some(labels + 1));
        labels.is_some_and(|labels| self.keys.len() - labels >= FEWEST_IDS_OVER_CONTAINERS)
            && others.next().is_none()
            && !self.is_lone_row()
    }

    /// The one item of an array. It is read as it would be among many.
    fn is_lone_row(&self) -> bool {
        self.object.info.step == Step::Item && self.object.info.repeats
    }

    /// The keys of rows name columns even if they are years, unless the rows have hardly any in common.
    fn rows_are_maps(&self) -> bool {
        let count = self.keys.len();
        self.fill() < SPARSE
            && count >= FEWEST_SPARSE_KEYS
            && (self.share_of(KeyClass::is_data) >= MOST || (count >= FEWEST_SPARSE_COLUMNS && self.keys_are_rare()))
    }

    fn objects_are_maps(&self, evidence: Evidence) -> bool {
        let count = self.keys.len();
        if self.fill() >= DENSE {
            return count >= FEWEST_CODES && self.all_are_ids();
        }
        let fewest = match evidence {
            Evidence::Whole => FEWEST_SPARSE_KEYS,
            Evidence::Partial => FEWEST_SPARSE_KEYS_SO_FAR,
        };
        self.keys_are_data() || (count >= fewest && self.fill() < SPARSE && self.keys_are_rare())
    }

    fn keys_are_data(&self) -> bool {
        let data = self.share_of(KeyClass::is_data);
        let holds_containers = || matches!(self.main_type(), Some(Type::Object | Type::Array));
        match self.keys.len() {
            ..FEWEST_IDS => self.all_are_ids() && holds_containers(),
            FEWEST_IDS..FEWEST_CODES => self.all_are_ids() || (data == 1.0 && holds_containers()),
            _ => data >= MOST && (holds_containers() || !self.are_numbered_columns()),
        }
    }

    /// Keys that are words: only their number and the likeness of their values can tell.
    fn are_named_things(&self) -> bool {
        let count = self.keys.len();
        let Some(kind) = self.main_type().filter(|_| count >= FEWEST_NAMES) else { return false };
        let are_names = self.share_of(|class| class != KeyClass::Identifier) >= 0.5;
        let fewest_if_alike = match kind {
            Type::Object | Type::Array if are_names => FEWEST_NAMES,
            Type::Object if !self.object.info.repeats => FEWEST_LONE_IDENTIFIERS,
            Type::Object | Type::Array => FEWEST_IDENTIFIERS,
            _ => usize::MAX,
        };
        let is_long_list = || count >= FEWEST_IN_A_LIST && !self.are_numbered_columns() && !self.are_column_arrays();
        (count >= fewest_if_alike && self.values_are_alike()) || is_long_list()
    }

    /// The share of the path's keys that an object holds, on average.
    fn fill(&self) -> f64 {
        let held: u64 = self.keys.iter().map(|(_, key)| key.holders()).sum();
        held as f64 / (self.object.count(Type::Object) * self.keys.len() as u64) as f64
    }

    fn all_are_ids(&self) -> bool {
        self.share_of(|class| class == KeyClass::Id) == 1.0
    }

    fn share_of(&self, fits: impl Fn(KeyClass) -> bool) -> f64 {
        let classes = self.classes.get_or_init(|| {
            let keys = self.keys.iter().step_by(self.keys.len() / KEYS_CLASSIFIED + 1);
            keys.map(|(_, node)| KeyClass::of(node.key().unwrap_or_default())).collect()
        });
        share(classes.iter().filter(|&&class| fits(class)).count(), classes.len())
    }

    /// The type of nearly all the keys that are not always null.
    fn main_type(&self) -> Option<Type> {
        let mut keys_of = [0; Type::NOT_NULL.len()];
        for kind in self.keys.iter().filter_map(|(_, key)| key.main_type()) {
            keys_of[kind as usize] += 1;
        }
        let typed: usize = keys_of.iter().sum();
        Type::NOT_NULL.into_iter().find(|&kind| share(keys_of[kind as usize], typed) >= NEARLY_ALL)
    }

    /// Fields come again however sparse they are, while a map keeps meeting keys that it will hardly see again.
    fn keys_are_rare(&self) -> bool {
        let objects = self.object.count(Type::Object) as f64;
        // One key that nearly all have makes it a record with extras, and that key must keep its own path.
        let has_fixed_key = self.keys.iter().any(|(_, key)| key.holders() as f64 / objects >= NEARLY_ALL);
        let rare = self.keys.iter().filter(|(_, key)| key.holders() <= RARE_HOLDERS).count();
        !has_fixed_key && self.main_type().is_some() && share(rare, self.keys.len()) >= MANY_RARE
    }

    /// `q1`, `q2`, `q3`: one stem, counted from the start with hardly a gap.
    fn are_numbered_columns(&self) -> bool {
        let count = self.keys.len();
        let mut numbered = self.keys.iter().filter_map(|(_, node)| stem_and_number(node.key()?)).peekable();
        let Some(&(first_stem, _)) = numbered.peek() else { return false };
        let highest = count + count / COLUMNS_FOR_EACH_GAP;
        let fitting = numbered.filter(|&(stem, number)| stem == first_stem && number <= highest);
        count <= MOST_NUMBERED_COLUMNS && share(fitting.count(), count) >= NEARLY_ALL
    }

    /// A table by columns: arrays that are all of one length.
    fn are_column_arrays(&self) -> bool {
        let len = |node: &Node| node.counts.array_lengths.0.max;
        self.keys.iter().all(|(_, key)| len(key) > LONGEST_TUPLE && len(key) == len(self.keys[0].1))
    }

    /// Whether most values are objects, or arrays of them, that have a field in common.
    fn values_are_alike(&self) -> bool {
        let fields = |&(id, _): &(NodeId, &Node)| {
            let item = self.tree.children(id).find(|&child| self.tree[child].info.step == Step::Item);
            let keys = self.tree.children(item.unwrap_or(id)).filter_map(|child| self.tree[child].key());
            keys.filter(|key| !KeyClass::of(key).is_data())
        };
        let is_common = |field| {
            let holders = self.keys.iter().filter(|key| fields(key).any(|other| other == field));
            share(holders.count(), self.keys.len()) >= MOST
        };
        self.keys.iter().take(VALUES_PROBED).flat_map(|key| fields(key).take(FIELDS_PROBED)).any(is_common)
    }
}

/// Whether half the keys of an object are written as names and stand only once, where a field's would stand in every
/// row. They may be fields all the same, so this counts only where keys that are data must not be shown.
pub(super) fn is_keyed_by_people(tree: &Tree, plan: &Plan, id: NodeId) -> bool {
    let object = &tree[id];
    let is_whole_document = id == NodeId::ROOT && tree.has_one_record;
    let is_lone_row = object.count(Type::Object) == 1 && is_row_of_columns(object) && !is_whole_document;
    if !may_become_map(object, plan) || is_lone_row {
        return false;
    }
    let keys = tree.children(id).map(|child| &tree[child]).filter(|child| child.key().is_some());
    let names = keys.clone().filter(|key| key.holders() == 1 && key.key().is_some_and(is_proper_name)).count();
    names > 0 && names * 2 >= keys.count()
}

/// Whether an object was a map in an earlier version, and half of its keys, however few, still look like data.
pub(super) fn is_still_a_map(tree: &Tree, plan: &Plan, id: NodeId) -> bool {
    if plan.former_maps.is_empty() || !tree[id].has_children() || !may_become_map(&tree[id], plan) {
        return false;
    }
    let Some(former_keys) = plan.former_maps.get(&tree.path(id)) else { return false };
    let is_data = |key: &&str| {
        KeyClass::of(key).is_data() || looks_like_data(key) || former_keys.iter().any(|former| former == key)
    };
    let keys = tree.children(id).filter_map(|child| tree[child].key());
    let data = keys.clone().filter(is_data).count();
    data > 0 && data * 2 >= keys.count()
}

/// An object stays none if the path of the rows names one of its keys.
fn may_become_map(object: &Node, plan: &Plan) -> bool {
    let info = &object.info;
    let has_key_to_rows = info.leads_to_rows && matches!(plan.rows.step(info.depth.into()), Some(Step::Key(_)));
    !info.is_map && !has_key_to_rows
}

/// A record, an item of an array, or where a format keeps a row's columns.
fn is_row_of_columns(object: &Node) -> bool {
    object.info.step == Step::Item || holds_columns(object)
}

fn holds_columns(object: &Node) -> bool {
    object.key().is_some_and(formats::holds_columns)
}

fn stem_and_number(key: &str) -> Option<(&str, usize)> {
    let stem = key.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = key[stem.len()..].parse().ok()?;
    (!stem.is_empty()).then_some((stem, number))
}
