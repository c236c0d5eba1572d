//! An inferred plan, written as a mapping.

use super::{
    file::{Entry, File},
    query::json_path,
};
use crate::{
    Error, Note, Plan, Result,
    names::{Names, Wish},
    plan::{columns::column_word, tree::Destination},
    shape,
    table::Role,
};

const PREAMBLE: &str = "\
# For `jhound load --mapping`. Paths are JSONPath (RFC 9535).
# In `rows`, $ is each record, or each row of the `parent` table. In `columns`, $ is the row.
# Delete a line to leave its column out; change its left side to rename it.
";
const PARTIAL: &str =
    "# Paths past --max-paths or --max-depth have no line here, so this mapping may leave values out.\n";

impl Plan {
    /// An inferred plan as a mapping, for the user to edit.
    pub fn mapping(&self) -> Result<String> {
        if self.tree.style == crate::Style::Tidy {
            return Err(Error::Mapping("a mapping cannot describe tidy tables".into()));
        }
        if self.origin.is_uneven {
            let reason = "these inputs keep their rows in different places, and a mapping has one place for each";
            return Err(Error::Mapping(format!("{reason}; write it from inputs of one kind")));
        }
        // A parent stands above its children, and only the main table can come before its parent.
        let mut order: Vec<_> = (0..self.tables.len()).collect();
        order[..=self.tree.tables[0].parent.unwrap_or(0)].rotate_left(1);
        order.retain(|&index| !self.is_beyond_paths(index));
        let file = File { table: order.into_iter().map(|index| self.entry(index)).collect() };
        let tables = toml::to_string(&file).map_err(|error| Error::Mapping(error.to_string()))?;
        let is_partial = self.notes().iter().any(|note| matches!(note, Note::PastLimits { .. }));
        Ok(format!("{PREAMBLE}{}\n{tables}", if is_partial { PARTIAL } else { "" }))
    }

    /// No JSONPath takes an object for a list of one. A mapping keeps such a field as JSON, in place of its tables.
    fn is_beyond_paths(&self, table: usize) -> bool {
        let draft = &self.tree.tables[table];
        draft.has_lone_objects || draft.parent.is_some_and(|parent| self.is_beyond_paths(parent))
    }

    fn entry(&self, index: usize) -> Entry {
        let table = &self.tables[index];
        let draft = &self.tree.tables[index];
        let mut names = Names::default();
        table.columns.iter().for_each(|column| _ = names.take(&column.name));
        let columns = self.tree.fields.iter().filter(|field| field.table == index).map(|field| {
            let name = match field.destination {
                Destination::Column { column, .. } => table.columns[column].name.clone(),
                _ => names.grant(&[Wish::column(column_word(field), shape::path(&field.steps))]).remove(0),
            };
            (name, json_path(&field.steps).into())
        });
        let mut columns: toml::Table = columns.collect();
        for child in self.tree.tables.iter().filter(|child| child.has_lone_objects && child.parent == Some(index)) {
            let steps = &child.steps[..child.steps.len() - 1];
            let name = names
                .grant(&[Wish::column(crate::names::flatten(steps, crate::Style::Full), shape::path(steps))])
                .remove(0);
            columns.insert(name, json_path(steps).into());
        }
        let mut parent = table.parent.clone();
        let mut rows = json_path(&draft.steps);
        let mut own = draft.own.clone();
        // In `[meta, rows]` no path on each record tells the two apart, so the paths start at the whole document.
        let first = &self.feeds[0].documents[0];
        match first.rows_record {
            Some(record) if index == 0 => {
                parent = None;
                rows = format!("$[{record}][*]");
                own.retain(|role| *role != Role::ParentId);
            }
            Some(record) if draft.parent.is_none() => {
                let others = (0..first.records).filter(|other| *other != u64::from(record));
                rows = format!("$[{}]", others.map(|other| other.to_string()).collect::<Vec<_>>().join(","));
            }
            _ => {}
        }
        Entry {
            name: table.name.clone(),
            parent,
            rows: Some(rows),
            add: Some(own.iter().map(|role| role.own_name()).collect()),
            columns: Some(columns),
            ..Entry::default()
        }
    }
}
