//! Where the rows are.

use super::named_rows::{completed, container, from_record};
use crate::{
    Error, Kind, Options, Path, Precedent, Reading, Step,
    formats::plain_tables,
    outline::{Cursor, Outline},
    tally::NodeId,
};

pub(super) struct FoundRows {
    /// None where the records are the rows.
    pub(super) path: Option<Path>,
    /// Whether the pass that found them had taken them for rows.
    pub(super) were_counted: bool,
}

impl FoundRows {
    /// `named` is the path that the pass was given.
    pub(super) fn at(outline: &Outline<'_>, path: Option<Path>, named: Option<&Path>) -> Self {
        let were_counted = match &path {
            Some(path) => {
                named.is_none_or(|named| named == path) && outline.matches(&path.0).iter().all(|at| at.info.is_row)
            }
            None => outline.root().info.is_row || outline.tree.record_count() == 1,
        };
        Self { path, were_counted }
    }

    /// In order of id.
    pub(super) fn nodes(&self, outline: &Outline<'_>) -> Vec<NodeId> {
        match &self.path {
            Some(path) => {
                let mut ids: Vec<_> = outline.matches(&path.0).iter().map(|at| at.id).collect();
                ids.sort_unstable();
                ids
            }
            None => [NodeId::ROOT].into_iter().chain(outline.tree.bare_records).collect(),
        }
    }
}

/// Where a document's rows are, and how to gather them if that takes a reading.
pub(super) enum Choice {
    /// The path is empty where the records are the rows.
    Plain(Path),
    Read(Reading),
}

/// Chooses the rows that the user named, or else those of the precedent, or else those of the format.
pub(super) struct Chooser<'a> {
    pub(super) outline: &'a Outline<'a>,
    pub(super) kind: Kind,
    pub(super) precedent: &'a Precedent,
    pub(super) allows_reading: bool,
}

impl Chooser<'_> {
    pub(super) fn choose(&self, options: &Options) -> Result<Choice, Error> {
        if let Some(named) = &options.rows {
            return self.at(named).ok_or_else(|| Error::NoSuchRows { path: named.to_string() });
        }
        let by_precedent = self.precedent.rows.as_ref().and_then(|rows| self.at(rows).filter(|it| self.fits(it, rows)));
        let inferred = || Choice::Plain(self.kind.format().rows(self.outline.root()).unwrap_or_default());
        Ok(by_precedent.or_else(|| self.reading(None).map(Choice::Read)).unwrap_or_else(inferred))
    }

    fn reading(&self, container: Option<Cursor<'_>>) -> Option<Reading> {
        let read = || self.kind.format().reading(self.outline.root(), container, self.precedent);
        self.allows_reading.then(read)?.filter(|reading| !self.precedent.was_as_written(reading.columns()))
    }

    fn at(&self, named: &Path) -> Option<Choice> {
        let path = from_record(self.outline, named);
        let steps = container(&path);
        let is_by_keys = steps.iter().all(|step| matches!(step, Step::Key(_)));
        let holder = self.outline.matches(steps).pop().filter(|_| is_by_keys);
        let reading = self.reading(holder).filter(|reading| container(reading.rows()) == steps);
        let expects_list = self.allows_reading && steps.len() < path.0.len();
        match reading.or_else(|| plain_tables::lone_row(holder.filter(|_| expects_list)?)) {
            Some(reading) => Some(Choice::Read(reading)),
            None => completed(self.outline, &path).map(Choice::Plain),
        }
    }

    /// Any document has records, so they are the precedent's rows only if they have its keys.
    fn fits(&self, choice: &Choice, rows: &Path) -> bool {
        let root = self.outline.root();
        match choice {
            Choice::Plain(path) if path.0.is_empty() => {
                self.precedent.knows(root.children().filter_map(|at| at.node().key()))
            }
            Choice::Plain(path) => *path == from_record(self.outline, rows) && !self.passes_lost_map(path),
            Choice::Read(_) => true,
        }
    }

    /// Whether a path has a `*` for what was a map, and now has the keys of a record.
    fn passes_lost_map(&self, rows: &Path) -> bool {
        let mut objects = self.precedent.maps.keys().filter(|map| rows.0.starts_with(&map.0));
        let has_fields = |object: &Cursor<'_>| object.children().any(|member| member.key().is_some());
        objects.any(|map| self.outline.matches(&map.0).iter().any(has_fields))
    }
}
