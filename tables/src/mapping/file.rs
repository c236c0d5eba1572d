//! The mapping file: read and checked, or written from a plan.

use std::{collections::BTreeMap, str::FromStr};

use jhound_analyzer::Step;
use serde::{Deserialize, Serialize};

use super::query::{Query, json_path};
use crate::{
    Error, Note, Plan, Result, TableName,
    names::{self, Names, Wish},
    plan::{columns::column_word, tree::Place},
    shape,
    table::Role,
};

/// Which tables to make of the inputs, and with which columns. It parses from TOML.
///
/// ```
/// let mapping = r#"
///     [[table]]
///     name = "pets"
///     rows = "$.pets[*]"
///     members = { person_id = "$.id" }
/// "#;
/// assert!(mapping.parse::<jhound_tables::Mapping>().is_ok());
/// ```
pub struct Mapping {
    pub(super) tables: Vec<MappedTable>,
}

pub(super) struct MappedTable {
    pub name: String,
    /// The table on whose rows the paths of `rows` and the members start. Without one they start on each record.
    pub parent: Option<usize>,
    pub rows: Query,
    /// What is copied for each row, the members last.
    pub slots: Vec<Slot>,
    pub keep: Option<Vec<String>>,
    pub drop: Vec<String>,
    pub rename: BTreeMap<String, String>,
}

pub(super) struct Slot {
    pub name: String,
    pub fill: Fill,
}

pub(super) enum Fill {
    Own(Role),
    /// The whole row, to be flattened.
    Row,
    Column(Query),
    Member(Query),
}

impl MappedTable {
    pub fn has(&self, role: Role) -> bool {
        self.slots.iter().any(|slot| matches!(slot.fill, Fill::Own(own) if own == role))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    table: Vec<Entry>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    parent: Option<String>,
    rows: Option<String>,
    add: Option<Vec<String>>,
    keep: Option<Vec<String>>,
    drop: Option<Vec<String>>,
    rename: Option<BTreeMap<String, String>>,
    members: Option<toml::Table>,
    columns: Option<toml::Table>,
}

impl FromStr for Mapping {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let file: File = toml::from_str(text).map_err(|error| {
            let line = error.span().map_or(0, |span| text[..span.start].matches('\n').count()) + 1;
            Error::Mapping(format!(
                "line {line}: {}; a mapping is TOML, as `jhound schema --as mapping` prints",
                error.message()
            ))
        })?;
        let (mut tables, mut names) = (Vec::new(), Names::default());
        for entry in file.table {
            let name = entry.name.parse::<TableName>()?.to_string();
            let table = if names.take(&name) { entry.check(&tables) } else { Err("it is named twice".into()) };
            tables.push(table.map_err(|reason| Error::Mapping(format!("table {name}: {reason}")))?);
        }
        if tables.is_empty() { Err(Error::Mapping("the mapping has no [[table]]".into())) } else { Ok(Self { tables }) }
    }
}

impl Entry {
    fn check(self, earlier: &[MappedTable]) -> Result<MappedTable, String> {
        let find = |name| {
            earlier.iter().position(|table| table.name == name).ok_or(format!("no table {name} stands above it"))
        };
        let parent = self.parent.map(find).transpose()?;
        let mut slots = Vec::new();
        for name in self.add.unwrap_or_default() {
            let role = Role::OWN.into_iter().find(|role| *role != Role::Extra && role.own_name() == name);
            let role = role.ok_or(format!("add takes _id, _source, _parent_id, _index and _key, not {name}"))?;
            if role == Role::ParentId && !parent.is_some_and(|parent| earlier[parent].has(Role::Id)) {
                return Err("_parent_id needs a parent table that adds _id".into());
            }
            slots.push(Slot { name, fill: Fill::Own(role) });
        }
        match self.columns {
            None => slots.push(Slot { name: String::new(), fill: Fill::Row }),
            Some(_) if self.keep.is_some() || self.drop.is_some() || self.rename.is_some() => {
                return Err("give either columns, or keep, drop and rename; with columns, edit their lines".into());
            }
            Some(columns) => slots.extend(queries(columns, Fill::Column)?),
        }
        slots.extend(queries(self.members.unwrap_or_default(), Fill::Member)?);
        let rename = self.rename.unwrap_or_default();
        rename.values().try_for_each(|name| names::check(name)).map_err(|error| error.to_string())?;
        let rows = self.rows.as_deref().unwrap_or("$").parse()?;
        Ok(MappedTable {
            name: self.name,
            parent,
            rows,
            slots,
            keep: self.keep,
            drop: self.drop.unwrap_or_default(),
            rename,
        })
    }
}

fn queries(paths: toml::Table, fill: fn(Query) -> Fill) -> Result<Vec<Slot>, String> {
    let slot = |(name, path): (String, toml::Value)| {
        names::check(&name).map_err(|error| error.to_string())?;
        let query = path.as_str().ok_or(format!("{name} must be a JSONPath in quotes, such as \"$.id\""))?.parse()?;
        Ok(Slot { name, fill: fill(query) })
    };
    paths.into_iter().map(slot).collect()
}

const PREAMBLE: &str = "\
# For `jhound load --mapping`. Paths are JSONPath (RFC 9535).
# In `rows`, $ is each record, or each row of the `parent` table. In `columns`, $ is the row.
# Delete a line to leave its column out; change its left side to rename it.
";
const PARTIAL: &str =
    "# Paths past --max-paths or --max-depth have no line here, so this mapping may leave values out.\n";

impl Plan {
    /// An unaided plan as a mapping, for the user to edit.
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
        let (table, draft) = (&self.tables[index], &self.tree.tables[index]);
        let mut names = Names::default();
        table.columns.iter().for_each(|column| _ = names.take(&column.name));
        let columns = self.tree.fields.iter().filter(|field| field.table == index).map(|field| {
            let name = match field.place {
                Place::Column { column, .. } => table.columns[column].name.clone(),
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
