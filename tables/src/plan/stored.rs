//! How an earlier load read its inputs, as far as its tables show. New inputs are read alike where they leave it open.

use jhound_analyzer::{BARE_RECORD, Path, Precedent, Step};

use crate::table::{Role, Table};

/// How the rows in a stored table were read. [`Target::stored_layout`](crate::Target::stored_layout) gives it.
#[derive(Debug, Clone, Default)]
pub struct StoredLayout {
    pub(crate) precedent: Precedent,
    /// The path from a row to each column and each child table's rows.
    paths: Vec<Vec<Step>>,
}

impl StoredLayout {
    /// `tables` are all those of the target.
    pub(crate) fn of(main: &Table, tables: &[Table]) -> Self {
        let mut paths = Vec::new();
        let mut pending = vec![(main, Vec::new())];
        // A catalog that someone has edited may hold a circle.
        for _ in 0..tables.len() {
            let Some((table, from_row)) = pending.pop() else { break };
            let below = |path: &str| [&from_row[..], &steps(path)].concat();
            let values = table.columns.iter().filter(|column| column.role == Role::Value);
            paths.extend(values.map(|column| below(&column.path)));
            for child in tables.iter().filter(|child| child.parent.as_ref() == Some(&table.name)) {
                paths.push(below(&child.path));
                pending.push((child, below(&child.path)));
            }
        }
        // A table that has never held a value has shown nothing.
        if paths.is_empty() {
            return Self::default();
        }
        let first_key = |path: &Vec<Step>| path.first().and_then(Step::key).unwrap_or_default().to_owned();
        let is_list = |path: &&Vec<Step>| matches!(path.get(1), Some(Step::Item | Step::Entry));
        let precedent = Precedent {
            rows: Some(rows_of(main, tables)),
            columns: paths.iter().map(first_key).collect(),
            lists: paths.iter().filter(is_list).map(first_key).collect(),
        };
        Self { precedent, paths }
    }

    /// For a load that replaces the rows. It may lay them out anew, but knows a header when it sees these names.
    pub(crate) fn names_only(self) -> Self {
        let mut columns = self.precedent.columns;
        columns.retain(|name| !name.is_empty() && !self.precedent.lists.contains(name) && name != "index");
        Self { precedent: Precedent { columns, ..Precedent::default() }, paths: Vec::new() }
    }

    /// The paths from a row to the objects that were maps.
    pub(crate) fn maps(&self) -> impl Iterator<Item = &[Step]> {
        self.paths.iter().filter_map(|path| path.strip_suffix(&[Step::Entry]))
    }

    /// Whether the keys of the objects at a path from the row became columns.
    pub(crate) fn has_flattened(&self, object: &[Step]) -> bool {
        self.paths.iter().any(|path| matches!(path.strip_prefix(object), Some([Step::Key(_), ..])))
    }
}

/// The path from a record to the rows of a table.
fn rows_of(main: &Table, tables: &[Table]) -> Path {
    let parent_of = |table: &&Table| tables.iter().find(|parent| table.parent.as_ref() == Some(&parent.name));
    let line: Vec<_> = std::iter::successors(Some(main), parent_of).take(tables.len()).collect();
    let mut rows: Vec<_> = line.iter().rev().flat_map(|table| steps(&table.path)).collect();
    if rows.first() == Some(&Step::Item) {
        rows.insert(0, Step::Key(BARE_RECORD.into()));
    }
    Path(rows)
}

/// The catalog has its paths as text.
fn steps(path: &str) -> Vec<Step> {
    path.parse().map_or_else(|_| vec![Step::Key(path.into())], |Path(steps)| steps)
}
