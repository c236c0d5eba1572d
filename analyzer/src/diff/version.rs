//! Whether the rows moved or collapsed.

use super::tree::PathTree;
use crate::{Path, Profile, Step};

/// Fewer rows than this come and go by halves in the ordinary way, as in a list of today's road works.
const ENOUGH_ROWS: u64 = 10;

pub(super) fn collapsed(old: u64, new: u64) -> bool {
    (old > 0 && new == 0) || (old >= ENOUGH_ROWS && new < old.div_ceil(2))
}

/// One version of a document: its paths, and which of them is that of the rows.
pub(super) struct Version {
    pub whole: PathTree,
    /// None where the records are the rows.
    pub path: Option<Vec<Step>>,
}

impl Version {
    pub fn of(profile: &Profile) -> Self {
        let path = profile.rows_path.as_ref().map(|path| path.steps().to_vec());
        Self { whole: PathTree::of(profile, path.as_deref().unwrap_or_default()), path }
    }

    pub fn rows_label(&self) -> String {
        self.path.clone().map_or_else(|| "the top level".into(), |steps| Path(steps).to_string())
    }

    pub fn row(&self) -> Option<PathTree> {
        self.row_in(self)
    }

    fn row_in(&self, other: &Self) -> Option<PathTree> {
        other.whole.find(self.path.as_deref().unwrap_or_default())
    }

    /// How many values the other document has where this one has its rows.
    pub fn count_in(&self, other: &Self) -> u64 {
        self.row_in(other).map_or(0, |row| row.counts.value_count)
    }

    /// The rows are found by size, so another collection takes their place merely by growing. That is no move.
    pub fn moved_to(&self, new: &Self) -> bool {
        self.path != new.path && !self.has_container_in(new) && !new.has_container_in(self)
    }

    fn has_container_in(&self, other: &Self) -> bool {
        let Some((last, container)) = self.path.as_deref().and_then(<[_]>::split_last) else {
            let keys = &self.whole.children;
            let is_kept = |key: &&Step| other.whole.children.contains_key(*key);
            return keys.keys().filter(is_kept).count() * 2 >= keys.len() || other.whole.counts.value_count == 0;
        };
        let Some(container) = other.whole.find(container) else { return false };
        match (last, self.row(), self.row_in(other)) {
            (Step::Entry, Some(ours), Some(theirs)) => ours.type_set() == theirs.type_set(),
            (Step::Entry, ..) => container.counts.object_count > 0,
            _ => container.counts.array_count > 0,
        }
    }
}
