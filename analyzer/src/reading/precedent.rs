//! What is known from elsewhere about how a document is meant to be read.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use crate::{Field, Path, Profile, Reading, Step};

/// How documents of the same kind were read: other inputs of one command, those of a stored table, or a last version.
///
/// It settles only what a document leaves open. A document that does not fit it is read by itself.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Precedent {
    /// Where the rows were. The path is empty if they were the records.
    pub rows: Option<Path>,
    /// The keys or columns of the rows. The empty name stands for a row that was no object.
    pub columns: BTreeSet<String>,
    /// Those of them that were read as lists of rows in their own right.
    pub lists: BTreeSet<String>,
    /// The objects that were maps, each with some of its keys. One stays a map while its keys look like data.
    pub maps: HashMap<Path, Vec<String>>,
}

/// The precedents of one input: one for each member of a zip, or else one under `None`.
pub type Precedents = HashMap<Option<String>, Precedent>;

impl Precedent {
    /// How the document of a profile was read, for its next version.
    pub fn of(profile: &Profile) -> Self {
        let rows = rows_of(profile);
        let columns = match &profile.columns[..] {
            [] => keys_of_rows(profile, &rows).collect(),
            columns => {
                let is_whole = |column: &&Field| matches!(column.path.steps().last(), Some(Step::Index(_)));
                columns.iter().filter(is_whole).map(|column| column.label().to_owned()).collect()
            }
        };
        Self {
            rows: Some(rows).filter(|_| !is_wrapper(profile)),
            columns,
            lists: BTreeSet::new(),
            maps: maps_of(profile),
        }
    }

    /// Whether most of these names were columns, or most columns are among them.
    pub(crate) fn knows<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> bool {
        let (known, unknown): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| self.columns.contains(*name));
        !known.is_empty() && (known.len() > unknown.len() || known.len() * 2 > self.columns.len())
    }

    /// Whether rows that could have these columns were taken as they are written.
    pub(crate) fn was_as_written(&self, columns: &[String]) -> bool {
        let rows_were_bare = self.columns.contains("");
        let was_list = |name: &String| self.lists.contains(name);
        let was_column = |name: &String| self.columns.contains(name) && !was_list(name);
        !columns.iter().any(was_column) && (rows_were_bare || columns.iter().any(was_list))
    }
}

fn rows_of(profile: &Profile) -> Path {
    Path(profile.rows_path.as_ref().map_or_else(Vec::new, |path| path.steps().to_vec()))
}

fn keys_of_rows(profile: &Profile, rows: &Path) -> impl Iterator<Item = String> {
    profile.fields.iter().filter_map(|field| match field.path.steps().strip_prefix(&rows.0[..])? {
        [Step::Key(key)] => Some(key.to_string()),
        _ => None,
    })
}

/// A lone record that has only containers may well be the wrapper of a single row, or of lists that are empty today.
fn is_wrapper(profile: &Profile) -> bool {
    let is_container = |field: &Field| field.counts.object_count + field.counts.array_count > 0;
    profile.rows_path.is_none()
        && profile.record_count == 1
        && profile.fields.iter().filter(|field| field.path.steps().len() == 1).all(is_container)
}

/// An object that has keys beside its `*` is no map: it only had some keys that must not be shown.
fn maps_of(profile: &Profile) -> HashMap<Path, Vec<String>> {
    let members = profile.fields.iter().filter_map(|field| Some((field, field.path.steps().split_last()?)));
    let with_keys: HashSet<_> =
        members.clone().filter(|(_, (last, _))| last.key().is_some()).map(|(_, (_, object))| object).collect();
    let entries = members.filter(|(_, (last, object))| **last == Step::Entry && !with_keys.contains(object));
    entries.map(|(field, (_, object))| (Path(object.to_vec()), field.example_keys.clone())).collect()
}

/// Finds the reading that documents which are taken together agree on.
#[derive(Default)]
pub struct Poll {
    /// By where the rows are, and by whether they have a reading.
    candidates: IndexMap<(Path, bool), Candidate>,
}

#[derive(Default)]
struct Candidate {
    rows: u64,
    columns: BTreeSet<String>,
}

impl Poll {
    /// Counts the vote of one document. Documents that vote alike get the same number.
    pub fn add(&mut self, profile: &Profile, reading: Option<&Reading>) -> usize {
        let path = reading.map_or_else(|| rows_of(profile), |reading| reading.rows.clone());
        let columns: Vec<String> = match reading {
            Some(reading) => reading.columns().to_vec(),
            None => keys_of_rows(profile, &path).collect(),
        };
        let entry = self.candidates.entry((path, reading.is_some()));
        let number = entry.index();
        let candidate = entry.or_default();
        candidate.rows += if is_wrapper(profile) { 0 } else { profile.row_count };
        candidate.columns.extend(columns);
        number
    }

    /// The winning vote and what it means for the other documents, unless all voted alike.
    ///
    /// A reading beats the lack of one, since only a document that shows its format has one. Otherwise most rows win.
    pub fn finish(self) -> Option<(usize, Precedent)> {
        if self.candidates.len() < 2 {
            return None;
        }
        let candidates = self.candidates.into_iter().enumerate().rev();
        let (number, ((rows, _), winner)) =
            candidates.max_by_key(|(_, ((_, has_reading), it))| (*has_reading, it.rows))?;
        Some((number, Precedent { rows: Some(rows), columns: winner.columns, ..Precedent::default() }))
    }
}
