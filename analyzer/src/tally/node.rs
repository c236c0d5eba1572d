//! What is counted at one path.

use super::{
    Plan,
    geo::{GeoTally, Member},
};
use crate::{
    Step, Type,
    formats::bounds::CoordinateName,
    scan::{NumberSpan, StringSpan},
    simd::{Padded, Prefix},
    values::{LengthRange, NumberTally, Seen, StringTally, Values, WindowText, merge_boxed},
};

/// A map's first keys are kept as examples, cut to a length that fits a line.
const EXAMPLE_KEYS: usize = 3;
const LONGEST_EXAMPLE: usize = 80;
/// The bounding box says more of coordinates than any sample that mixes their axes, so a small one will do.
const COORDINATES_SAMPLED: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub(super) u32);

impl NodeId {
    /// The records that are objects.
    pub(crate) const ROOT: Self = Self(0);
    /// Past the end of every tree, so that the bounds check which the hot loop needs anyway also finds it.
    pub(super) const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Node {
    pub(crate) info: PathInfo,
    pub(super) links: Links,
    pub(super) shortcuts: Shortcuts,
    pub(crate) counts: NodeCounts,
    /// The offset of the latest occurrence. Against the start of the open record, row or object, it tells whether the
    /// path has been seen there already, and so nothing needs clearing between them.
    pub(super) last: u64,
    /// Values in the current window that are yet to be measured.
    pub(super) strings: Vec<StringSpan>,
    pub(super) numbers: Vec<NumberSpan>,
    pub(crate) values: Option<Box<Values>>,
    pub(crate) geo: Option<Box<GeoTally>>,
    /// The first keys that led here, if this is a map's entry.
    pub(crate) example_keys: Vec<String>,
}

/// Where a node stands in the tree. It never changes.
#[derive(Clone)]
pub(crate) struct PathInfo {
    pub(crate) parent: NodeId,
    pub(crate) step: Step,
    pub(super) path_hash: u64,
    /// Steps from the record.
    pub(crate) depth: u16,
    /// Objects round each value.
    pub(crate) enclosing: u16,
    /// False for a node that gathers all the values on one level whose paths are past a limit.
    pub(crate) is_listed: bool,
    pub(crate) is_map: bool,
    pub(crate) is_row: bool,
    /// A row, or below one.
    pub(crate) in_row: bool,
    /// Its path is how the planned path of the rows starts.
    pub(super) leads_to_rows: bool,
    /// There can be several for each record.
    pub(crate) repeats: bool,
    /// There can be several for each row.
    pub(crate) repeats_in_row: bool,
    pub(crate) member: Member,
    pub(crate) in_coordinates: bool,
    /// GeoJSON would need a feature or a geometry here.
    pub(super) may_be_geojson: bool,
}

/// The links between listed nodes.
#[derive(Clone, Copy)]
pub(super) struct Links {
    pub(super) first_child: NodeId,
    pub(super) last_child: NodeId,
    pub(super) next_sibling: NodeId,
}

/// What lets the walk go from node to node without a look-up.
#[derive(Clone, Copy)]
pub(super) struct Shortcuts {
    /// How the key is written with its quotes and colon, if that fits and needs no escape.
    pub(super) spelling: Prefix,
    /// The key that came after this one, the last time.
    pub(super) next_key: NodeId,
    /// The first key of the last object here.
    pub(super) first_key: NodeId,
    pub(super) item: NodeId,
    pub(super) entry: NodeId,
}

impl Shortcuts {
    pub(super) fn new(key: Option<Padded<'_>>) -> Self {
        let spelling = key.map_or(Prefix::NONE, Prefix::of_key);

        let none = NodeId::NONE;
        Self { spelling, next_key: none, first_key: none, item: none, entry: none }
    }
}

#[derive(Default, Clone)]
pub(crate) struct NodeCounts {
    pub(crate) present: u64,
    pub(crate) trues: u64,
    pub(crate) present_rows: u64,
    pub(crate) types: [Seen; 6],
    pub(crate) array_lengths: LengthRange,
    /// The key stood again in one object.
    pub(crate) repeats: Seen,
}

impl Node {
    pub(super) fn new(info: PathInfo, shortcuts: Shortcuts) -> Self {
        Self {
            info,
            links: Links { first_child: NodeId::NONE, last_child: NodeId::NONE, next_sibling: NodeId::NONE },
            shortcuts,
            counts: NodeCounts::default(),
            last: 0,
            strings: Vec::new(),
            numbers: Vec::new(),
            values: None,
            geo: None,
            example_keys: Vec::new(),
        }
    }

    /// The same path with nothing counted.
    pub(super) fn fork(&self, is_busy: bool) -> Self {
        Self {
            links: self.links,
            values: self.values.as_ref().and_then(|values| values.fork(is_busy)),
            ..Self::new(self.info.clone(), self.shortcuts)
        }
    }

    pub(crate) fn key(&self) -> Option<&str> {
        self.info.step.key()
    }

    #[inline(always)]
    pub(super) fn has_key(&self, key: Padded<'_>) -> bool {
        self.key().is_some_and(|own| own.as_bytes() == key.text())
    }

    #[inline(always)]
    pub(super) fn note_presence(&mut self, offset: u64, record_start: u64, row_start: u64) {
        self.counts.present += u64::from(self.last <= record_start);
        self.counts.present_rows += u64::from(self.last <= row_start);
        self.last = offset;
    }

    #[inline(always)]
    pub(super) fn add_boolean(&mut self, value: bool, offset: u64) {
        self.counts.types[Type::Boolean as usize].add(offset);
        self.counts.trues += u64::from(value);
    }

    pub(crate) fn has_children(&self) -> bool {
        self.links.first_child != NodeId::NONE
    }

    pub(crate) fn seen(&self, kind: Type) -> Seen {
        self.counts.types[kind as usize]
    }

    pub(crate) fn count(&self, kind: Type) -> u64 {
        self.seen(kind).count
    }

    pub(crate) fn all_values(&self) -> Seen {
        self.counts.types.into_iter().sum()
    }

    pub(crate) fn strings(&self) -> Option<&StringTally> {
        self.values.as_ref()?.strings.as_deref()
    }

    pub(crate) fn numbers(&self) -> Option<&NumberTally> {
        self.values.as_ref()?.numbers.as_deref()
    }

    pub(crate) fn value_count(&self) -> u64 {
        self.counts.types.iter().map(|seen| seen.count).sum::<u64>() + (self.strings.len() + self.numbers.len()) as u64
    }

    /// Objects that hold this key.
    pub(crate) fn holders(&self) -> u64 {
        self.value_count().saturating_sub(self.counts.repeats.count)
    }

    /// The commonest type other than null; on a tie, the first seen.
    pub(crate) fn main_type(&self) -> Option<Type> {
        let is_ahead = |a: Type, b: Type| (self.count(a), self.seen(b).first()) > (self.count(b), self.seen(a).first());
        self.types().reduce(|main, kind| if is_ahead(kind, main) { kind } else { main })
    }

    /// Those that are there, other than null.
    #[inline]
    pub(crate) fn types(&self) -> impl Iterator<Item = Type> {
        Type::NOT_NULL.into_iter().filter(|&kind| self.seen(kind).any())
    }

    /// Its share of a sample.
    pub(super) fn sample_size(&self, size: usize) -> usize {
        if self.info.in_coordinates { size.min(COORDINATES_SAMPLED) } else { size }
    }

    /// Counts the values that wait in this window, and unless there is no `sample_size`, gathers their figures.
    pub(super) fn measure(
        &mut self,
        plan: &Plan,
        source: WindowText<'_>,
        sample_size: Option<usize>,
        scratch: &mut Vec<u8>,
    ) {
        let own_size = sample_size.filter(|_| self.info.is_listed).map(|size| self.sample_size(size));
        if let Some(first) = self.strings.first() {
            self.counts.types[Type::String as usize] +=
                Seen::times(self.strings.len() as u64, source.quote_offset(*first));
            if sample_size.is_some() {
                let values = self.values.get_or_insert_default();
                values.add_strings(&self.strings, source, own_size, scratch);
                if plan.name_of(&self.info.step).and_then(CoordinateName::of).is_some() {
                    values.quoted_reach.get_or_insert_default().add_strings(&self.strings, source);
                }
            }
            empty(&mut self.strings);
        }
        if let Some(first) = self.numbers.first() {
            self.counts.types[Type::Number as usize] +=
                Seen::times(self.numbers.len() as u64, source.offset(first.start()));
            if sample_size.is_some() {
                self.values.get_or_insert_default().add_numbers(
                    &self.numbers,
                    source,
                    own_size,
                    self.info.in_coordinates,
                );
            }
            empty(&mut self.numbers);
        }
    }

    pub(super) fn trim_sample(&mut self, size: usize) {
        let size = self.sample_size(size);
        self.values.iter_mut().for_each(|values| values.value_set.trim(size));
    }

    pub(super) fn merge(&mut self, later: Self) {
        let ours = &mut self.counts;
        let theirs = later.counts;
        ours.types.iter_mut().zip(theirs.types).for_each(|(ours, theirs)| *ours += theirs);
        ours.trues += theirs.trues;
        ours.array_lengths.merge(theirs.array_lengths);
        ours.present += theirs.present;
        ours.present_rows += theirs.present_rows;
        ours.repeats += theirs.repeats;
        self.last = self.last.max(later.last);
        merge_boxed(&mut self.values, later.values, Values::merge);
        merge_boxed(&mut self.geo, later.geo, GeoTally::merge);
        later.example_keys.iter().for_each(|key| self.add_example_key(key.as_bytes()));
    }

    #[inline]
    pub(super) fn add_example_key(&mut self, key: &[u8]) {
        if self.example_keys.len() < EXAMPLE_KEYS {
            self.example_keys.push(String::from_utf8_lossy(key).chars().take(LONGEST_EXAMPLE).collect());
        }
    }
}

/// Keeps only a modest capacity, or a path that was busy for one window would hold its memory to the end.
fn empty<T>(batch: &mut Vec<T>) {
    /// Capacity may be so many times what was used, and this much besides, so that an even load never reallocates.
    const SLACK: usize = 8;
    const ALWAYS_KEPT: usize = 1024;
    let used = batch.len();
    batch.clear();
    if batch.capacity() > SLACK * used + ALWAYS_KEPT {
        batch.shrink_to(2 * used);
    }
}
