//! Where tables are written, in one transaction.

mod catalog;
mod csv;
mod folder;
mod parquet;
mod postgres;
mod reconcile;
mod sql;
mod sqlite;
mod staging;
mod upsert;

use std::path::PathBuf;

use sqlx::postgres::PgConnectOptions;

use crate::{Dialect, Plan, Result, names};

/// Where a load goes. It has no `Debug`, which would show a password.
pub enum Target {
    /// A SQLite file, which is made if it is not there.
    Sqlite(PathBuf),
    /// A PostgreSQL database.
    Postgres {
        /// How to reach it.
        options: Box<PgConnectOptions>,
        /// The schema for the tables, which is made if it is not there. By default, the first on the search path.
        schema: Option<String>,
    },
    /// A folder with a file for each table.
    Folder(PathBuf, FileFormat),
}

/// The format of the files in a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum FileFormat {
    /// RFC 4180, in UTF-8.
    Csv,
    /// Parquet, compressed with Snappy.
    Parquet,
}

/// What to do about tables that are there already.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Mode {
    /// Replace them if all their rows came from these inputs, else refuse.
    #[default]
    Refresh,
    /// Replace them.
    Replace,
    /// Add the rows, and any new columns.
    Append,
    /// Append, and delete the earlier rows that have the same value in this column, with their children.
    Upsert(String),
}

/// What a load did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Receipt {
    /// The name of each table, and the rows written to it.
    pub tables: Vec<(String, u64)>,
    /// The strings, numbers and booleans in the inputs.
    pub values_read: u64,
    /// Those in the tables. It differs from `values_read` only with a mapping.
    pub values_written: u64,
    /// Earlier rows that an upsert replaced.
    pub rows_replaced: u64,
}

impl Target {
    /// The dialect that a plan for this target must have.
    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Sqlite(_) => Dialect::Sqlite,
            Self::Postgres { .. } => Dialect::Postgres,
            Self::Folder(_, FileFormat::Csv) => Dialect::Csv,
            Self::Folder(_, FileFormat::Parquet) => Dialect::Parquet,
        }
    }

    /// Reads the inputs of a plan again and writes its tables: all of them, or on any error nothing.
    ///
    /// It blocks, and must not be called from async code.
    pub fn load(&self, mut plan: Plan, mode: &Mode) -> Result<Receipt> {
        debug_assert_eq!(plan.dialect, self.dialect());
        match self {
            Self::Sqlite(path) => sqlite::load(path, &mut plan, mode),
            Self::Postgres { options, schema } => {
                schema.as_deref().map_or(Ok(()), names::check)?;
                sql::load(postgres::Postgres::begin(options, schema.as_deref())?, &mut plan, mode)
            }
            Self::Folder(path, format) => folder::load(path, *format, &mut plan, mode),
        }
    }
}

impl Plan {
    /// The statements that create this plan's tables.
    pub fn ddl(&self) -> String {
        let statements =
            self.tables.iter().map(|table| sql::create(table, &names::quote(&table.name), self.dialect) + ";\n");
        statements.collect::<Vec<_>>().join("\n")
    }

    fn receipt(&self, tally: crate::rows::Tally, rows_replaced: u64) -> Receipt {
        let tables = self.tables.iter().map(|table| table.name.clone()).zip(tally.rows).collect();
        Receipt { tables, values_read: self.origin.values, values_written: tally.values, rows_replaced }
    }
}
