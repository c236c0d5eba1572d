//! A profile's list of paths, as a tree.

use indexmap::IndexMap;
use strum::VariantArray;

use crate::{Counts, Field, Kind, Profile, Step, Type, words::percent};

/// The values at one path, and all below it.
#[derive(Debug, Clone, Default)]
pub(super) struct PathTree {
    pub counts: Counts,
    /// For a key: the objects that hold it.
    pub present: u64,
    pub decimals: u64,
    pub children: IndexMap<Step, PathTree>,
}

impl PathTree {
    /// The records. Columns of positional rows become keys, since their names say more than their places.
    pub fn of(profile: &Profile, rows: &[Step]) -> Self {
        let counts =
            Counts { value_count: profile.record_count, object_count: profile.record_count, ..Counts::default() };
        let mut records = Self { counts, ..Self::default() };
        // The columns stand for the fields that they are made from, and a cube's other fields only describe them.
        let is_cube = matches!(profile.kind, Kind::Jsonstat | Kind::Sdmx);
        let is_compared = |field: &&Field| profile.columns.is_empty() || (field.name.is_none() && !is_cube);
        for field in profile.fields.iter().filter(is_compared) {
            records.add(field.path.steps(), field);
        }
        if !profile.columns.is_empty() {
            // Whatever holds the rows in the text, they are a list inside objects.
            for (depth, step) in rows.iter().enumerate().skip(1) {
                let holder = records.at(&rows[..depth]);
                let objects = u64::from(*step != Step::Item);
                holder.counts =
                    Counts { value_count: 1, object_count: objects, array_count: 1 - objects, ..Counts::default() };
                holder.present = 1;
            }
            let row = records.at(rows);
            row.children.clear();
            row.counts =
                Counts { value_count: profile.row_count, object_count: profile.row_count, ..Counts::default() };
            let mut name = "";
            for column in profile.columns.iter().filter(|_| profile.row_count > 0) {
                // What a column holds comes right after the column.
                let mut path = column.path.steps().to_vec();
                let Some(column_step) = path.iter().position(|step| matches!(step, Step::Index(_))) else { continue };
                if column_step + 1 == path.len() {
                    name = column.label();
                }
                path[column_step] = Step::Key(name.into());
                row.add(&path[column_step..], column);
            }
        }
        records
    }

    fn at(&mut self, steps: &[Step]) -> &mut Self {
        steps.iter().fold(self, |tree, step| tree.children.entry(step.clone()).or_default())
    }

    fn add(&mut self, steps: &[Step], field: &Field) {
        self.at(steps).merge(Self {
            counts: field.counts,
            present: field.counts.value_count.saturating_sub(field.duplicate_keys),
            decimals: field.numbers.as_ref().map_or(0, |numbers| numbers.decimals),
            children: IndexMap::new(),
        });
    }

    fn merge(&mut self, other: Self) {
        let is_map = self.is_map() || other.is_map();
        self.counts += other.counts;
        self.present += other.present;
        self.decimals += other.decimals;
        for (step, child) in other.children {
            self.children.entry(step).or_default().merge(child);
        }
        if is_map {
            self.fold_keys();
        }
    }

    pub fn is_map(&self) -> bool {
        self.has_entries() && !self.children.keys().any(|step| matches!(step, Step::Key(_)))
    }

    /// Whether it is a map, or has keys that were hidden beside those that were not.
    pub fn has_entries(&self) -> bool {
        self.children.contains_key(&Step::Entry)
    }

    /// Makes this a map. A small one is not known as such until its other version is seen.
    pub fn fold_keys(&mut self) {
        self.fold_keys_that(|_| true);
    }

    /// Moves some keys to the path `*`.
    pub fn fold_keys_that(&mut self, is_data: impl Fn(&str) -> bool) {
        for (step, child) in std::mem::take(&mut self.children) {
            let step = if step.key().is_some_and(&is_data) { Step::Entry } else { step };
            self.children.entry(step).or_default().merge(child);
        }
    }

    /// The tree at a path, in which a key finds a map's entries, and `*` finds all keys.
    pub fn find(&self, steps: &[Step]) -> Option<Self> {
        let Some((step, rest)) = steps.split_first() else { return Some(self.clone()) };
        match step {
            Step::Key(_) if self.is_map() => self.children[&Step::Entry].find(rest),
            Step::Entry if !self.is_map() => {
                let mut folded = self.clone();
                folded.fold_keys();
                folded.children.get(step)?.find(rest)
            }
            _ => self.children.get(step)?.find(rest),
        }
    }

    /// The types other than null.
    pub fn type_set(&self) -> Vec<Type> {
        Type::VARIANTS.iter().copied().filter(|&kind| kind != Type::Null && self.counts.of(kind) > 0).collect()
    }

    /// Such as `string`, `string or number`, or `null`.
    pub fn types(&self) -> String {
        let names: Vec<&str> = self.type_set().into_iter().map(Into::into).collect();
        if names.is_empty() { "null".into() } else { names.join(" or ") }
    }

    pub fn share_of(&self, objects: u64) -> String {
        percent(self.present.min(objects), objects)
    }
}
