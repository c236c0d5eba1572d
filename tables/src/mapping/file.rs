//! The mapping file, read and checked.

use std::{collections::BTreeMap, str::FromStr};

use serde::{Deserialize, Serialize};

use super::query::Query;
use crate::{
    Error, Result, TableName,
    names::{self, Names},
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
pub(super) struct File {
    pub table: Vec<Entry>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    pub name: String,
    pub parent: Option<String>,
    pub rows: Option<String>,
    pub add: Option<Vec<String>>,
    pub keep: Option<Vec<String>>,
    pub drop: Option<Vec<String>>,
    pub rename: Option<BTreeMap<String, String>>,
    pub members: Option<toml::Table>,
    pub columns: Option<toml::Table>,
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
        let mut tables = Vec::new();
        let mut names = Names::default();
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
        let rows = match self.rows.as_deref().unwrap_or("$") {
            // A profile writes `[]` for the records, which is where the paths of a table without a parent start.
            "[]" if parent.is_none() => "$",
            rows if parent.is_none() && rows.starts_with("[][") => &rows["[]".len()..],
            rows => rows,
        };
        let rows = rows.parse()?;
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
        let query = path.as_str().ok_or(format!("{name} must be a path in quotes, such as \"$.id\""))?.parse()?;
        Ok(Slot { name, fill: fill(query) })
    };
    paths.into_iter().map(slot).collect()
}
