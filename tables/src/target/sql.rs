//! A load into a database, written once for SQLite and PostgreSQL.

use super::{
    Mode, Receipt,
    catalog::Catalog,
    reconcile::{Changes, Extension, reconcile},
    upsert::Upsert,
};
use crate::{
    Dialect, Plan, Result,
    names::quote,
    rows::{self, Batch, Cell},
    table::{Column, Role, Table, Type},
};

/// A connection in a transaction, which rolls back unless it is committed.
pub trait Database {
    const DIALECT: Dialect;

    /// A table's name as it stands in a statement.
    fn qualified(&self, table: &str) -> String;
    /// Gives the number of rows that it changed.
    fn execute(&mut self, sql: &str) -> Result<u64>;
    /// Rows of text, in which null is empty.
    fn query(&mut self, sql: &str) -> Result<Vec<Vec<String>>>;
    /// The table, the name and the type of every column.
    fn columns(&mut self) -> Result<Vec<(String, String, Type)>>;
    /// Gives a column its new type, and keeps its values.
    fn widen(&mut self, table: &str, column: &Column) -> Result<()>;
    fn insert(&mut self, table: &str, columns: &[Column], batch: &Batch) -> Result<()>;
    fn commit(self) -> Result<()>;
}

pub fn load(mut database: impl Database, plan: &mut Plan, mode: &Mode) -> Result<Receipt> {
    let mut catalog = Catalog::read(&mut database)?;
    let changes = reconcile(plan, &mut catalog, mode)?;
    let receipt = apply(&mut database, plan, &changes, &catalog, mode)?;
    catalog.write(&mut database)?;
    database.commit()?;
    Ok(receipt)
}

/// Makes the changes, and writes the rows.
pub fn apply<D: Database>(
    database: &mut D,
    plan: &Plan,
    changes: &Changes,
    catalog: &Catalog,
    mode: &Mode,
) -> Result<Receipt> {
    for table in &changes.dropped {
        database.execute(&format!("DROP TABLE {}", database.qualified(table)))?;
    }
    let mut last_ids = Vec::new();
    for (table, extension) in plan.tables.iter().zip(&changes.extensions) {
        last_ids.push(match extension {
            Some(extension) => extend(database, table, extension)?,
            None => database.execute(&create(table, &database.qualified(&table.name), D::DIALECT)).map(|_| 0)?,
        });
    }
    let upsert = match mode {
        Mode::Upsert(key) => Upsert::begin(database, plan, key)?,
        _ => Upsert::default(),
    };
    let tally = rows::pump(plan, &last_ids, |mut batch| {
        let (table, stage) = (&plan.tables[batch.table], upsert.stage(batch.table));
        // SQLite numbers the rows of a new table just as the batch does, and then need not search for their places.
        let numbers_itself =
            D::DIALECT == Dialect::Sqlite && stage.is_none() && changes.extensions[batch.table].is_none();
        if let Some(id) = table.position(Role::Id).filter(|_| numbers_itself && !table.mapped) {
            batch.cells.chunks_exact_mut(batch.width).for_each(|row| row[id] = Cell::Null);
        }
        database.insert(stage.unwrap_or(&table.name), &table.columns, &batch)
    })?;
    let replaced = upsert.finish(database, plan, catalog, &last_ids)?;
    Ok(plan.receipt(tally, replaced))
}

/// Gives the last id in the table.
fn extend<D: Database>(database: &mut D, table: &Table, extension: &Extension) -> Result<i64> {
    let name = database.qualified(&table.name);
    for column in &extension.added {
        database.execute(&format!("ALTER TABLE {name} ADD COLUMN {}", definition(column, D::DIALECT)))?;
    }
    for (column, was) in &extension.widened {
        if column.kind.sql(D::DIALECT) != was.sql(D::DIALECT) {
            database.widen(&table.name, column)?;
        }
    }
    let Some(id) = table.column(Role::Id) else { return Ok(0) };
    let last = first(database, &format!("SELECT CAST(max({}) AS text) FROM {name}", quote(&id.name)))?;
    Ok(last.and_then(|last| last.parse().ok()).unwrap_or(0))
}

/// The first value of the first row, if there is a row.
pub fn first(database: &mut impl Database, sql: &str) -> Result<Option<String>> {
    Ok(database.query(sql)?.into_iter().flatten().next())
}

pub fn create(table: &Table, qualified: &str, dialect: Dialect) -> String {
    let columns = table.columns.iter().map(|column| {
        let constraint = match (column.role, &table.parent) {
            (Role::Id, _) => " PRIMARY KEY".into(),
            // SQLite only records this, for tools that follow links. PostgreSQL would look up every row.
            (Role::ParentId, Some(parent)) if dialect == Dialect::Sqlite => format!(" REFERENCES {}", quote(parent)),
            _ => String::new(),
        };
        format!("  {}{constraint}", definition(column, dialect))
    });
    format!("CREATE TABLE {qualified} (\n{}\n)", columns.collect::<Vec<_>>().join(",\n"))
}

fn definition(column: &Column, dialect: Dialect) -> String {
    format!("{} {}", quote(&column.name), column.kind.sql(dialect))
}

pub fn definitions(columns: &[Column], dialect: Dialect) -> String {
    columns.iter().map(|column| definition(column, dialect)).collect::<Vec<_>>().join(", ")
}

pub fn names(columns: &[Column]) -> String {
    columns.iter().map(|column| quote(&column.name)).collect::<Vec<_>>().join(", ")
}
