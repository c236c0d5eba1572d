//! Where tables are written, in one transaction.

mod catalog;
mod csv;
mod database;
mod folder;
mod mode;
mod parquet;
mod path;
mod postgres;
mod receipt;
mod reconcile;
mod references;
mod reload;
mod sql;
mod sqlite;
mod upsert;

use std::path::PathBuf;

use jhound_postgres::Address;

use self::catalog::Catalog;
pub use self::{
    folder::FileFormat,
    mode::{Key, Mode, RepeatedKeys},
    path::BadTarget,
    receipt::Receipt,
};
use crate::{Dialect, Plan, Result, StoredLayout, TableName, names, table::Table};

/// Where a load goes.
pub enum Target {
    /// A SQLite file, which is made if it is not there.
    Sqlite(PathBuf),
    /// A PostgreSQL database.
    Postgres {
        /// How to reach it.
        options: Box<Address>,
        /// The schema for the tables, which is made if it is not there. By default, the first on the search path.
        schema: Option<String>,
    },
    /// A folder with a file for each table.
    Folder(PathBuf, FileFormat),
}

impl Target {
    /// The dialect that a plan for this target must have.
    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Sqlite(_) => Dialect::Sqlite,
            Self::Postgres { .. } => Dialect::Postgres,
            Self::Folder(_, FileFormat::Csv | FileFormat::VerbatimCsv) => Dialect::Csv,
            Self::Folder(_, FileFormat::Parquet) => Dialect::Parquet,
        }
    }

    /// How the table of this name was read, as far as that binds a load in this mode. It changes nothing.
    ///
    /// A mapping names its own tables, so for one there is no `name`.
    pub fn stored_layout(&self, name: Option<&TableName>, mode: &Mode) -> Result<StoredLayout> {
        let catalog = match self {
            _ if *mode == Mode::Replace => Catalog::default(),
            Self::Sqlite(path) if !path.is_file() => Catalog::default(),
            Self::Sqlite(path) => Catalog::read(&mut sqlite::Sqlite::begin(path)?)?,
            Self::Postgres { options, schema } => {
                Catalog::read(&mut postgres::Postgres::begin(options, schema.as_deref())?)?
            }
            Self::Folder(path, format) => folder::recorded_catalog(path, *format)?,
        };
        let is_named =
            |table: &Table| name.is_some_and(|name| self.dialect().same_name(&table.name, &name.to_string()));
        let main = catalog.ours().find(|table| !table.mapped && is_named(table));
        let layout = StoredLayout::of(main, &catalog.tables);
        Ok(if *mode == Mode::Refresh { layout.names_only() } else { layout })
    }

    /// Reads the inputs of a plan again and writes its tables: all of them, or on any error nothing.
    ///
    /// It blocks, and must not be called from async code.
    pub fn load(&self, mut plan: Plan, mode: &Mode) -> Result<Receipt> {
        debug_assert_eq!(plan.dialect, self.dialect());
        match self {
            Self::Sqlite(path) => sqlite::load(path, &mut plan, mode),
            Self::Postgres { options, schema } => {
                database::load(postgres::Postgres::begin(options, schema.as_deref())?, &mut plan, mode)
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
}
