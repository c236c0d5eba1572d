//! What SQLite and PostgreSQL have in common as targets.

use crate::{
    Dialect, Result,
    names::quote,
    rows::Batch,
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

pub fn definition(column: &Column, dialect: Dialect) -> String {
    format!("{} {}", quote(&column.name), column.kind.sql(dialect))
}

pub fn definitions(columns: &[Column], dialect: Dialect) -> String {
    columns.iter().map(|column| definition(column, dialect)).collect::<Vec<_>>().join(", ")
}

pub fn names(columns: &[Column]) -> String {
    columns.iter().map(|column| quote(&column.name)).collect::<Vec<_>>().join(", ")
}
