//! How the shape of a document changed from one version to the next, and whether its readers will break.

mod change;
#[cfg(test)]
mod tests;
mod tree;
mod version;

pub use self::change::{Change, ChangeKind};
use self::{tree::PathTree, version::Version};
use crate::{
    Path, Profile, Step,
    formats::geojson,
    tally::{LeftOut, looks_like_data},
};

/// A key is rare if no more than one in this many objects holds it.
const RARE: u64 = 10;

/// How the shape of a document changed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Diff {
    /// The changes, the breaking ones first.
    pub changes: Vec<Change>,
    /// The old version had no rows, so nothing is known of how the new ones differ.
    pub lacks_old_rows: bool,
    /// The paths at which the old version has values, and the new one has none or only nulls.
    hidden: Vec<Path>,
}

impl Diff {
    /// Whether the new version shows nothing of what the old one held at a [`Change::path`].
    pub fn is_blind_at(&self, path: &str) -> bool {
        path.parse().is_ok_and(|Path(steps)| self.hidden.iter().any(|Path(hidden)| steps.starts_with(hidden)))
    }
}

/// What changed from one profile to another.
///
/// Values, key order, indentation and the keys of a map make no change. Nor does anything below a field that itself
/// came or went, or inside an array that is empty in one version.
pub fn diff(old: &Profile, new: &Profile) -> Diff {
    let before = Version::of(old);
    let after = Version::of(new);
    let mut walk = Walk { old, new, path: Vec::new(), changes: Vec::new(), hidden: Vec::new() };
    let moved = before.moved_to(&after);
    if moved {
        walk.changes.push(Change::of_rows(ChangeKind::RowsMoved, new, before.rows_label(), after.rows_label()));
    }
    let row_count = if moved || old.rows_path == new.rows_path { new.row_count } else { before.count_in(&after) };
    if version::collapsed(old.row_count, row_count) {
        let [then, now] = [old.row_count, row_count].map(|count| count.to_string());
        walk.changes.push(Change::of_rows(ChangeKind::RowCountCollapsed, old, then, now));
    }
    walk.compare_geometries();
    if !moved {
        walk.compare_children(before.whole, after.whole, Frequency::Common);
    } else if let (Some(old_row), Some(new_row)) = (before.row(), after.row()) {
        // The wrapper is all new. What is worth knowing is whether the rows changed as well.
        walk.path = after.path.unwrap_or_default();
        walk.compare_children(old_row, new_row, Frequency::Common);
    }
    walk.changes.sort_by_key(|change| !change.breaking);
    Diff { changes: walk.changes, lacks_old_rows: old.row_count == 0, hidden: walk.hidden }
}

/// How often a field stands where it could.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Frequency {
    Common,
    /// It is rare, or lies inside a rare one. So few objects prove no key to be required.
    Rare,
}

struct Walk<'a> {
    old: &'a Profile,
    new: &'a Profile,
    path: Vec<Step>,
    changes: Vec<Change>,
    hidden: Vec<Path>,
}

impl Walk<'_> {
    /// Adds a change at the current path, as a harmless one.
    fn note(&mut self, change: ChangeKind, old_value: Option<String>, new_value: Option<String>) -> &mut Change {
        let path = (!self.path.is_empty()).then(|| Path(self.path.clone()).to_string());
        self.changes.push_mut(Change { path, old_value, new_value, ..Change::bare(change) })
    }

    fn compare_children(&mut self, mut old: PathTree, mut new: PathTree, frequency: Frequency) {
        if old.is_map() || new.is_map() {
            old.fold_keys();
            new.fold_keys();
        } else if old.has_entries() || new.has_entries() {
            old.fold_keys_that(looks_like_data);
            new.fold_keys_that(looks_like_data);
        }
        let old_objects = old.counts.object_count;
        let new_objects = new.counts.object_count;
        let has_keys = |step: &Step| matches!(step, Step::Key(_)) && old_objects > 0 && new_objects > 0;
        let added = new.children.iter().filter(|(step, _)| has_keys(step) && !old.children.contains_key(*step));
        let added: Vec<_> = added.map(|(step, after)| (step.clone(), after.types())).collect();

        for (step, before) in old.children {
            let is_key = has_keys(&step);
            let was_required = before.present >= old_objects;
            let was_relied_on = was_required && frequency == Frequency::Common;
            let after = new.children.swap_remove(&step);
            self.path.push(step);
            if after.as_ref().is_none_or(|after| after.type_set().is_empty()) {
                self.hidden.push(Path(self.path.clone()));
            }
            match after {
                Some(after) => {
                    if is_key && was_required != (after.present >= new_objects) {
                        let change = if was_required { ChangeKind::BecameOptional } else { ChangeKind::BecameRequired };
                        let then = before.share_of(old_objects);
                        let now = after.share_of(new_objects);
                        self.note(change, Some(then), Some(now)).breaking = was_relied_on;
                    }
                    let is_rare = is_key && before.present.saturating_mul(RARE) <= old_objects;
                    self.compare(before, after, if is_rare { Frequency::Rare } else { frequency });
                }
                None if is_key && self.would_be_listed(self.new) => {
                    self.note(ChangeKind::FieldRemoved, Some(before.types()), None).breaking = was_relied_on;
                }
                None => {}
            }
            self.path.pop();
        }
        for (step, types) in added {
            self.path.push(step);
            if self.would_be_listed(self.old) {
                self.note(ChangeKind::FieldAdded, None, Some(types));
            }
            self.path.pop();
        }
    }

    fn compare(&mut self, old: PathTree, new: PathTree, frequency: Frequency) {
        let before = old.type_set();
        let after = new.type_set();
        let change = if before.is_empty() || after.is_empty() {
            (after.is_empty() && !before.is_empty()).then_some(ChangeKind::BecameNull)
        } else if after.iter().any(|kind| !before.contains(kind)) {
            Some(ChangeKind::FieldRetyped)
        } else {
            (after.len() < before.len()).then_some(ChangeKind::TypesNarrowed)
        };
        if let Some(change) = change {
            self.note(change, Some(old.types()), Some(new.types())).breaking = change == ChangeKind::FieldRetyped;
        } else if old.counts.number_count > 0 && old.decimals == 0 && new.decimals > 0 {
            self.note(ChangeKind::IntegersBecameDecimals, Some("integer".into()), Some("decimal".into()));
        }
        // How deep coordinates nest follows from the geometries' types, which are compared by name.
        let is_coordinates = self.path.last().and_then(Step::key) == Some(geojson::COORDINATES);
        if !(is_coordinates && old.counts.object_count == 0 && self.old.geo.is_some() && self.new.geo.is_some()) {
            self.compare_children(old, new, frequency);
        }
    }

    fn compare_geometries(&mut self) {
        let (Some(old), Some(new)) = (&self.old.geo, &self.new.geo) else { return };
        let [before, after] = [old, new].map(|geo| geo.geometry_types.keys().map(String::as_str).collect::<Vec<_>>());
        if !before.is_empty() && after.iter().any(|kind| !before.contains(kind)) {
            let replaced = !after.iter().any(|kind| before.contains(kind));
            self.note(ChangeKind::GeometryChanged, Some(before.join(", ")), Some(after.join(", "))).breaking = replaced;
        }
    }

    /// A path that is missing from a list that was cut short may be there all the same.
    fn would_be_listed(&self, profile: &Profile) -> bool {
        let is_left_out = || {
            let named = &profile.paths_left_out;
            named.len() >= LeftOut::NAMED || named.iter().any(|path| path.steps() == self.path)
        };
        !(profile.max_paths_met || (profile.max_depth_met && is_left_out()))
    }
}
