//! What is known from elsewhere about how a document is meant to be read.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::{Field, Path, Profile, Reading, Step};

/// How documents of the same kind were read: other inputs of one command, or those of a stored table.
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
}

impl Precedent {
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
        let own_path = || Path(profile.rows_path.as_ref().map_or_else(Vec::new, |path| path.steps().to_vec()));
        let path = reading.map_or_else(own_path, |reading| reading.rows.clone());
        let key_of = |field: &Field| match field.path.steps().strip_prefix(&path.0[..])? {
            [Step::Key(key)] => Some(key.to_string()),
            _ => None,
        };
        let columns: Vec<String> = match reading {
            Some(reading) => reading.columns().to_vec(),
            None => profile.fields.iter().filter_map(key_of).collect(),
        };
        // A lone record that has only containers may well be the wrapper of a single row.
        let is_container = |field: &Field| field.counts.object_count + field.counts.array_count > 0;
        let is_wrapper = path.0.is_empty()
            && profile.record_count == 1
            && profile.fields.iter().filter(|field| field.path.steps().len() == 1).all(is_container);

        let entry = self.candidates.entry((path, reading.is_some()));
        let number = entry.index();
        let candidate = entry.or_default();
        candidate.rows += if is_wrapper { 0 } else { profile.row_count };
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
        Some((number, Precedent { rows: Some(rows), columns: winner.columns, lists: BTreeSet::new() }))
    }
}
