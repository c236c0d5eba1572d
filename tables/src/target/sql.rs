//! What SQLite and PostgreSQL have in common as targets.

use crate::{
    Dialect, Result,
    names::quote,
    rows::{Batch, Digest},
    table::{Column, Role, Table, Type},
};

/// A connection in a transaction, which rolls back unless it is committed.
pub trait Database {
    fn dialect(&self) -> Dialect;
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
    /// Gives `take` the rows of a table that meet a condition.
    fn read(&mut self, table: &Table, condition: &str, take: impl FnMut(Batch) -> Result<()>) -> Result<()>;
    /// Keeps others from changing a table's rows until the transaction ends.
    fn lock(&mut self, table: &str) -> Result<()>;
    fn attachments(&mut self, table: &Table) -> Result<Attachments>;
    fn foreign_keys_to(&mut self, table: &str) -> Result<Vec<ForeignKey>>;
    /// Deletes every row. The user's triggers hear of each.
    fn empty(&mut self, table: &str, attachments: Attachments) -> Result<()>;
    /// Runs the checks and triggers that would wait for the commit.
    fn run_deferred(&mut self) -> Result<()>;
    /// Removes what the target's format has hung on a table, before the table is changed.
    fn unregister(&mut self, _: &str) -> Result<()> {
        Ok(())
    }
    /// Tells the target's format of a table that has its rows.
    fn register(&mut self, _: &Table) -> Result<()> {
        Ok(())
    }
    fn commit(self) -> Result<()>;
}

/// What would be lost or broken if a table were dropped.
#[derive(Debug, Clone, Copy)]
pub struct Attachments {
    /// An index, a trigger, a view, a constraint, a grant, a comment or the like.
    pub any: bool,
    pub triggers: bool,
}

/// A foreign key. Its names are as they stand in a statement.
#[derive(Debug, Clone)]
pub struct ForeignKey {
    pub from: String,
    pub from_columns: Vec<String>,
    pub to_columns: Vec<String>,
    /// None where the database ignores it during a load.
    pub enforced: Option<KeyStatements>,
}

/// How to take a foreign key away, and to put it back.
#[derive(Debug, Clone)]
pub struct KeyStatements {
    pub drop: String,
    pub add: String,
}

/// The digest of the rows that meet a condition.
pub fn digest(database: &mut impl Database, table: &Table, condition: &str) -> Result<Digest> {
    let mut digest = Digest::default();
    database.read(table, condition, |batch| {
        digest.add(&table.columns, &batch);
        Ok(())
    })?;
    Ok(digest)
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
