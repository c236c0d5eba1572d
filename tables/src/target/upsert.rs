//! Replacing rows by key. New rows wait in a table of their own until the ones that they replace are gone.

use super::{
    Key, RepeatedKeys,
    catalog::Catalog,
    reconcile::Changes,
    sql::{self, Database},
};
use crate::{
    Dialect, Error, Plan, Result,
    names::{fold, quote},
    table::{Column, Role, Table, Type},
};

/// How many columns a message lists, so that it stays a line or two long.
const COLUMNS_NAMED: usize = 12;
/// A column that numbers the new rows as they arrive.
const ARRIVAL: &str = "_jhound_arrival";

#[derive(Default)]
pub struct Upsert {
    /// None for any other kind of load.
    key: Option<Key>,
    stages: Vec<Stage>,
}

struct Stage {
    /// The table of the plan whose rows it holds.
    table: usize,
    name: String,
    /// The names of the key's columns.
    key: Vec<String>,
}

/// The rows that an upsert deleted.
#[derive(Default)]
pub struct Deleted {
    /// Stored rows.
    pub replaced: u64,
    /// New rows whose key a later one has.
    pub superseded: u64,
}

impl Upsert {
    /// The key is that of each main table. The rows of the others follow their parents.
    pub fn begin(database: &mut impl Database, plan: &Plan, changes: &Changes, key: &Key) -> Result<Self> {
        let was_real = |table: usize, column: &Column| {
            let mut widened = changes.extensions[table].iter().flat_map(|extension| &extension.widened);
            widened.any(|(now, was)| now.name == column.name && *was == Type::Real)
        };
        let mut stages = Vec::new();
        for (index, table) in plan.tables.iter().enumerate().filter(|(_, table)| table.name == table.load) {
            // An empty batch has no columns, and is no fault.
            let Some(columns) = key_columns(table, &key.columns) else { continue };
            for column in &columns {
                let reason = match column.kind {
                    _ if matches!(column.role, Role::Id | Role::ParentId) => {
                        "jhound numbers it afresh for each load; choose a column of the data"
                    }
                    Type::Json => "it holds JSON, or values of several types",
                    // As text, a stored `1.0` would no longer be the new `1`.
                    Type::Decimal if !database.dialect().has_decimals() && was_real(index, column) => {
                        "no one type holds both its stored and its new numbers; choose another"
                    }
                    _ => continue,
                };
                return Err(no_key(table, &column.name, reason));
            }
            let name = format!("_jhound_new_{index}");
            let arrival = match (key.repeats, database.dialect()) {
                (RepeatedKeys::Refuse, _) => String::new(),
                (_, Dialect::Postgres) => format!(", {ARRIVAL} bigint GENERATED ALWAYS AS IDENTITY"),
                _ => format!(", {ARRIVAL} INTEGER PRIMARY KEY"),
            };
            let definitions = sql::definitions(&table.columns, database.dialect());
            database.execute(&format!("CREATE TABLE {} ({definitions}{arrival})", database.qualified(&name)))?;
            stages.push(Stage { table: index, name, key: columns.iter().map(|column| column.name.clone()).collect() });
        }
        Ok(Self { key: Some(key.clone()), stages })
    }

    /// Where the new rows of a table go for now.
    pub fn stage(&self, plan: &Plan, index: usize) -> Result<Option<&str>> {
        let table = &plan.tables[index];
        let stage = self.stages.iter().find(|stage| stage.table == index);
        if let Some(key) = self.key.as_ref().filter(|_| stage.is_none() && table.name == table.load) {
            let some: Vec<_> = table.columns.iter().take(COLUMNS_NAMED).map(|column| column.name.as_str()).collect();
            return Err(no_key(
                table,
                &key.columns,
                format!("there is no such column; the first are {}", some.join(", ")),
            ));
        }
        Ok(stage.map(|stage| stage.name.as_str()))
    }

    /// Moves the new rows in, and counts the rows that made way.
    pub fn finish(
        self,
        database: &mut impl Database,
        plan: &Plan,
        catalog: &Catalog,
        last_ids: &[i64],
    ) -> Result<Deleted> {
        let mut deleted = Deleted::default();
        for stage in self.stages {
            let table = &plan.tables[stage.table];
            let main = database.qualified(&table.name);
            let new = database.qualified(&stage.name);
            let names = stage.key.join(",");
            let quoted: Vec<_> = stage.key.iter().map(|name| quote(name)).collect();
            let key = quoted.join(", ");
            let lacks_key = format!("SELECT 'null' FROM {new} WHERE {} IS NULL LIMIT 1", quoted.join(" IS NULL OR "));
            if sql::first(database, &lacks_key)?.is_some() {
                return Err(no_key(table, &names, "some rows have no value for it"));
            }
            if self.key.as_ref().is_some_and(|key| key.repeats == RepeatedKeys::LastWins) {
                let ranks = format!(
                    "SELECT {ARRIVAL}, row_number() OVER (PARTITION BY {key} ORDER BY {ARRIVAL} DESC) AS age FROM {new}"
                );
                let is_superseded = format!("{ARRIVAL} IN (SELECT {ARRIVAL} FROM ({ranks}) AS ranks WHERE age > 1)");
                deleted.superseded += delete_from(database, catalog, table, &new, &is_superseded)?;
            }
            let as_text = quoted.iter().map(|name| format!("CAST({name} AS text)")).collect::<Vec<_>>().join(", ");
            let repeats = format!("SELECT {as_text} FROM {new} GROUP BY {key} HAVING count(*) > 1 LIMIT 1");
            if let Some(value) = database.query(&repeats)?.first().map(|values| values.join(",")) {
                let remedy = match stage.table {
                    0 => "to keep the last of them, add --last-wins",
                    _ => "to have its rows follow those of another table, give it `parent` and add `_parent_id`",
                };
                return Err(no_key(table, &names, format!("several rows have the value {value}; {remedy}")));
            }
            deleted.replaced += delete(database, catalog, table, &format!("({key}) IN (SELECT {key} FROM {new})"))?;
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
        Ok(deleted)
    }
}

/// The columns that a key names, if the table has them all. A mapping may have put a comma in one name.
fn key_columns<'t>(table: &'t Table, key: &str) -> Option<Vec<&'t Column>> {
    let find = |name: &str| table.columns.iter().find(|column| fold(&column.name) == fold(name));
    find(key).map(|column| vec![column]).or_else(|| key.split(',').map(|name| find(name.trim())).collect())
}

/// Deletes rows with all their descendants, and counts the rows.
fn delete(database: &mut impl Database, catalog: &Catalog, table: &Table, condition: &str) -> Result<u64> {
    let name = database.qualified(&table.name);
    delete_from(database, catalog, table, &name, condition)
}

/// The same for rows of `table` that stand in the table `name`.
fn delete_from(
    database: &mut impl Database,
    catalog: &Catalog,
    table: &Table,
    name: &str,
    condition: &str,
) -> Result<u64> {
    for child in catalog.children_of(&table.name) {
        delete(database, catalog, child, &format!("_parent_id IN (SELECT _id FROM {name} WHERE {condition})"))?;
    }
    database.execute(&format!("DELETE FROM {name} WHERE {condition}"))
}

fn no_key(table: &Table, key: &str, reason: impl Into<String>) -> Error {
    Error::Key { table: table.name.clone(), key: key.into(), reason: reason.into() }
}
