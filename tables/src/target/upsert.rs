//! Replacing rows by key. New rows wait in a table of their own until the ones that they replace are gone.

use super::{
    catalog::Catalog,
    reconcile::Changes,
    sql::{self, Database},
};
use crate::{
    Error, Plan, Result,
    names::{fold, quote},
    table::{Column, Role, Table, Type},
};

/// How many columns a message lists, so that it stays a line or two long.
const COLUMNS_NAMED: usize = 12;

#[derive(Default)]
pub struct Upsert {
    /// None for any other kind of load.
    key: Option<String>,
    stages: Vec<Stage>,
}

struct Stage {
    /// The table of the plan whose rows it holds.
    table: usize,
    name: String,
    key: String,
}

impl Upsert {
    /// The key is that of each main table. The rows of the others follow their parents.
    pub fn begin<D: Database>(database: &mut D, plan: &Plan, changes: &Changes, key: &str) -> Result<Self> {
        let was_real = |table: usize, column: &Column| {
            let mut widened = changes.extensions[table].iter().flat_map(|extension| &extension.widened);
            widened.any(|(now, was)| now.name == column.name && *was == Type::Real)
        };
        let mut stages = Vec::new();
        for (index, table) in plan.tables.iter().enumerate().filter(|(_, table)| table.name == table.load) {
            let column = table.columns.iter().find(|column| fold(&column.name) == fold(key));
            let key = match column {
                // An empty batch has no columns, and is no fault.
                None => continue,
                Some(column) if matches!(column.role, Role::Id | Role::ParentId) => {
                    return Err(no_key(
                        table,
                        key,
                        "jhound numbers it afresh for each load; choose a column of the data",
                    ));
                }
                Some(column) if column.kind == Type::Json => {
                    return Err(no_key(table, key, "it holds JSON, or values of several types"));
                }
                // As text, a stored `1.0` would no longer be the new `1`.
                Some(column)
                    if column.kind == Type::Decimal && !D::DIALECT.has_decimals() && was_real(index, column) =>
                {
                    return Err(no_key(
                        table,
                        key,
                        "no one type holds both its stored and its new numbers; choose another",
                    ));
                }
                Some(column) => column.name.clone(),
            };
            let name = format!("_jhound_new_{index}");
            let columns = sql::definitions(&table.columns, D::DIALECT);
            database.execute(&format!("CREATE TABLE {} ({columns})", database.qualified(&name)))?;
            stages.push(Stage { table: index, name, key });
        }
        Ok(Self { key: Some(key.into()), stages })
    }

    /// Where the new rows of a table go for now.
    pub fn stage(&self, plan: &Plan, index: usize) -> Result<Option<&str>> {
        let table = &plan.tables[index];
        let stage = self.stages.iter().find(|stage| stage.table == index);
        if let Some(key) = self.key.as_ref().filter(|_| stage.is_none() && table.name == table.load) {
            let some: Vec<_> = table.columns.iter().take(COLUMNS_NAMED).map(|column| column.name.as_str()).collect();
            return Err(no_key(table, key, format!("there is no such column; the first are {}", some.join(", "))));
        }
        Ok(stage.map(|stage| stage.name.as_str()))
    }

    /// Moves the new rows in, and counts those that they replaced.
    pub fn finish(self, database: &mut impl Database, plan: &Plan, catalog: &Catalog, last_ids: &[i64]) -> Result<u64> {
        let mut replaced = 0;
        for stage in self.stages {
            let table = &plan.tables[stage.table];
            let main = database.qualified(&table.name);
            let new = database.qualified(&stage.name);
            let key = quote(&stage.key);
            if sql::first(database, &format!("SELECT 'null' FROM {new} WHERE {key} IS NULL LIMIT 1"))?.is_some() {
                return Err(no_key(table, &stage.key, "some rows have no value for it"));
            }
            let repeats = format!("SELECT CAST({key} AS text) FROM {new} GROUP BY {key} HAVING count(*) > 1 LIMIT 1");
            if let Some(value) = sql::first(database, &repeats)? {
                let remedy = match stage.table {
                    0 => "to let later inputs win, upsert them in turn",
                    _ => "to have its rows follow those of another table, give it `parent` and add `_parent_id`",
                };
                return Err(no_key(table, &stage.key, format!("several rows have the value {value}; {remedy}")));
            }
            replaced += delete(database, catalog, table, &format!("{key} IN (SELECT {key} FROM {new})"))?;
            // What lay round the rows of an earlier version of these inputs goes with the last of those rows.
            let is_side = |side: &Table| !side.mapped && side.parent.is_none() && side.name != side.load;
            for (side, last_id) in plan.tables.iter().zip(last_ids).filter(|(side, _)| is_side(side)) {
                let stale = format!(
                    "_id <= {last_id} AND _source IN (SELECT _source FROM {new} EXCEPT SELECT _source FROM {main})"
                );
                delete(database, catalog, side, &stale)?;
            }
            let columns = sql::names(&table.columns);
            database.execute(&format!("INSERT INTO {main} ({columns}) SELECT {columns} FROM {new}"))?;
            database.execute(&format!("DROP TABLE {new}"))?;
        }
        Ok(replaced)
    }
}

/// Deletes rows with all their descendants, and counts the rows.
fn delete(database: &mut impl Database, catalog: &Catalog, table: &Table, condition: &str) -> Result<u64> {
    let name = database.qualified(&table.name);
    for child in catalog.children_of(&table.name) {
        delete(database, catalog, child, &format!("_parent_id IN (SELECT _id FROM {name} WHERE {condition})"))?;
    }
    database.execute(&format!("DELETE FROM {name} WHERE {condition}"))
}

fn no_key(table: &Table, key: &str, reason: impl Into<String>) -> Error {
    Error::Key { table: table.name.clone(), key: key.into(), reason: reason.into() }
}
