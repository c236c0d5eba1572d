//! An inferred plan, written as a mapping.

use jhound_analyzer::Step;

use super::{
    file::{Entry, File},
    query::json_path,
};
use crate::{
    Error, Note, Plan, Result,
    names::{Names, Wish},
    plan::{columns::column_word, tree::Destination},
    shape,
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
        if self.origin.is_uneven {
            let reason =
                "these inputs keep their rows or columns in different places, and a mapping has one place for each";
            return Err(Error::Mapping(format!("{reason}; write it from inputs of one kind")));
        }
        // A parent stands above its children, and only the main table can come before its parent.
        let mut order: Vec<_> = (0..self.tables.len()).collect();
        order[..=self.tree.tables[0].parent.unwrap_or(0)].rotate_left(1);
        let file = File { table: order.into_iter().map(|index| self.entry(index)).collect() };
        let tables = toml::to_string(&file).map_err(|error| Error::Mapping(error.to_string()))?;
        let is_partial = self.notes().iter().any(|note| matches!(note, Note::PastLimits { .. }));
        Ok(format!("{PREAMBLE}{}\n{tables}", if is_partial { PARTIAL } else { "" }))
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
            (name, self.json_path_in(index, &field.steps).into())
        });
        Entry {
            name: table.name.clone(),
            parent: table.parent.clone(),
            rows: Some(
                draft.parent.map_or_else(|| json_path(&draft.steps), |parent| self.json_path_in(parent, &draft.steps)),
            ),
            add: Some(draft.own.iter().map(|role| role.own_name()).collect()),
            columns: Some(columns.collect()),
            ..Entry::default()
        }
    }

    /// The JSONPath from a row of a table. The first step in a positional row is the position of its column.
    fn json_path_in(&self, table: usize, steps: &[Step]) -> String {
        let mut steps = steps.to_vec();
        if let (0, Some(Step::Key(key))) = (table, steps.first())
            && let Some(position) = self.feeds[0].documents[0].positions.iter().position(|name| name == &**key)
        {
            steps[0] = Step::Index(position as u32);
        }
        json_path(&steps)
    }
}
