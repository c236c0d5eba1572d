//! What a pass is told before it starts, because counts cannot be regrouped afterwards.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use super::{
    early_map_guess::{EarlyMapGuess, KEYS_FOR_A_GUESS},
    looks_like_data,
    node::PathInfo,
};
use crate::{Document, Options, Path, Precedent, Step, path::DOCUMENT};

#[derive(Debug, Clone)]
pub(crate) struct Plan {
    /// The paths that are maps, by their hashes.
    pub(super) maps: BTreeSet<u64>,
    /// The paths that the user calls maps.
    named_maps: Vec<Path>,
    /// The paths that were maps in an earlier version, each with some of its keys.
    pub(super) former_maps: Arc<HashMap<Path, Vec<String>>>,
    pub(super) allows_maps: bool,
    /// Whether the pass looks for more of them.
    pub(super) finds_maps: bool,
    pub(super) map_guess: EarlyMapGuess,
    pub(super) data_keys: DataKeys,
    pub(super) rows: RowPlan,
    pub(super) array_rows: ArrayRows,
    /// The names of the positions in a row that is an array.
    column_names: Arc<[String]>,
    /// The tree's limits. They are never below the defaults, so that a short list does not change what is found.
    pub(super) max_paths: usize,
    pub(super) max_depth: usize,
    sample: usize,
}

/// How the values in a row that is an array are counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ArrayRows {
    /// All at one path, `[]`.
    AsItems,
    /// Each position at a path of its own, as a column.
    ByPosition,
}

/// What becomes of the keys that [look like data](super::data_keys).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DataKeys {
    Shown,
    /// They have paths in this pass, and if there are any, another must follow.
    ToBeHidden,
    Hidden,
}

/// What presence is counted against, besides records.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum RowPlan {
    /// The records where there are many; else the items of each outermost array or map, which is nearly always right.
    Likely,
    Records,
    /// What this path matches. A `*` in it takes any key.
    At(Path),
}

/// Sampled values in the whole tree, of 16 bytes each, or 24 for a number.
const SAMPLE_BUDGET: usize = 400_000;

impl Plan {
    pub(crate) fn new(options: &Options, document: &Document) -> Self {
        let default = Options::default();
        let shows_values = document.shows_values(options);
        let collapses_maps = options.maps || !shows_values;
        Self {
            maps: BTreeSet::new(),
            named_maps: options.maps_at.clone(),
            former_maps: Arc::default(),
            allows_maps: collapses_maps,
            finds_maps: collapses_maps,
            map_guess: if collapses_maps { EarlyMapGuess::Awaits(KEYS_FOR_A_GUESS) } else { EarlyMapGuess::Off },
            data_keys: if shows_values { DataKeys::Shown } else { DataKeys::ToBeHidden },
            rows: options.rows.clone().map_or(RowPlan::Likely, RowPlan::At),
            array_rows: ArrayRows::AsItems,
            column_names: Arc::default(),
            max_paths: options.max_paths.clamp(default.max_paths, 1 << 30),
            max_depth: options.max_depth.max(default.max_depth),
            sample: if shows_values { options.sample } else { 0 },
        }
    }

    /// The same, for a document that has a precedent.
    pub(crate) fn after(self, precedent: &Precedent) -> Self {
        Self { former_maps: Arc::new(precedent.maps.clone()), ..self }
    }

    /// The same, where each place in a row that is an array is a path of its own.
    pub(crate) fn by_position(self, column_names: &[String]) -> Self {
        Self { array_rows: ArrayRows::ByPosition, column_names: column_names.into(), ..self }
    }

    /// The key or the column that a step leads to.
    pub(crate) fn name_of<'a>(&'a self, step: &'a Step) -> Option<&'a str> {
        match step {
            &Step::Index(position) => self.column_names.get(position as usize).map(String::as_str),
            _ => step.key(),
        }
    }

    /// For another pass with the same maps.
    pub(crate) fn again(&self, rows: RowPlan) -> Self {
        Self { rows, finds_maps: false, map_guess: EarlyMapGuess::Off, ..self.clone() }
    }

    /// Whether the user has named a path as a map, from the record or from a row. Its steps come last first.
    pub(super) fn names_map<'a>(&self, steps: impl Iterator<Item = &'a Step> + Clone) -> bool {
        self.named_maps.iter().any(|named| {
            let named = named.0.strip_suffix(&[Step::Entry]).unwrap_or(&named.0);
            // Neither the whole document nor its top-level array has a step in the tree.
            let named = if named.first().and_then(Step::key) == Some(DOCUMENT) { &named[1..] } else { named };
            let named = named.strip_prefix(&[Step::Item]).unwrap_or(named);
            let mut steps = steps.clone();
            let ends_alike = named.iter().rev().all(|wanted| steps.next().is_some_and(|it| wanted.takes(it)));
            ends_alike && steps.next().is_none_or(|above| !named.is_empty() && above.key().is_none())
        })
    }

    /// Whether a key of an object goes to its path `*`. One that the user typed in the path of the rows does not.
    pub(super) fn hides(&self, object: &PathInfo, key: &str) -> bool {
        let was_typed = || object.leads_to_rows && self.rows.step(object.depth.into()).and_then(Step::key) == Some(key);
        self.data_keys == DataKeys::Hidden && looks_like_data(key) && !was_typed()
    }

    /// It only falls as paths are found, so that no value is dropped that a later size would have kept.
    pub(super) fn sample_size(&self, paths: usize) -> usize {
        self.sample.min(SAMPLE_BUDGET / paths.max(1))
    }
}

impl RowPlan {
    /// The step that leads on to the rows from a path of this length that is on the way to them.
    pub(super) fn step(&self, depth: usize) -> Option<&Step> {
        if let Self::At(path) = self { path.0.get(depth) } else { None }
    }
}
