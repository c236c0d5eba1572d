//! Where tables are written, in one transaction.

mod catalog;
mod csv;
mod database;
mod folder;
mod geopackage;
mod mode;
mod parquet;
mod parquet_column;
mod path;
mod postgres;
mod receipt;
mod reconcile;
mod references;
mod reload;
mod rtree;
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
use crate::{Dialect, Error, Plan, Result, StoredLayout, TableName, names, plan::columns, table::Table};

/// Where a load goes.
pub enum Target {
    /// A SQLite file, which is made if it is not there.
    Sqlite(PathBuf),
    /// A GeoPackage, which is made if it is not there.
    GeoPackage(PathBuf),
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
            Self::GeoPackage(_) => Dialect::GeoPackage,
            Self::Postgres { .. } => Dialect::Postgres,
            Self::Folder(_, FileFormat::Csv | FileFormat::VerbatimCsv) => Dialect::Csv,
            Self::Folder(_, FileFormat::Parquet) => Dialect::Parquet,
        }
    }

    /// How the table of this name was read, as far as that binds a load in this mode. It changes nothing.
    ///
    /// A mapping names its own tables, so for one there is no `name`.
    pub fn stored_layout(&self, name: Option<&TableName>, mode: &Mode) -> Result<StoredLayout> {
        let mut lacks_postgis = false;
        let catalog = match self {
            Self::Postgres { options, schema } => {
                let mut database = postgres::Postgres::begin(options, schema.as_deref())?;
                lacks_postgis = !database.has_postgis()?;
                if *mode == Mode::Replace { Catalog::default() } else { Catalog::read(&mut database)? }
            }
            _ if *mode == Mode::Replace => Catalog::default(),
            Self::Sqlite(path) | Self::GeoPackage(path) if !path.is_file() => Catalog::default(),
            Self::Sqlite(path) | Self::GeoPackage(path) => {
                Catalog::read(&mut sqlite::Sqlite::begin(path, self.dialect())?)?
            }
            Self::Folder(path, format) => folder::recorded_catalog(path, *format)?,
        };
        let is_named =
            |table: &Table| name.is_some_and(|name| self.dialect().same_name(&table.name, &name.to_string()));
        let main = catalog.ours().find(|table| !table.mapped && is_named(table));
        let mut layout = StoredLayout::of(main, &catalog.tables);
        layout.lacks_postgis = lacks_postgis;
        Ok(if *mode == Mode::Refresh { layout.names_only() } else { layout })
    }

    /// Reads the inputs of a plan again and writes its tables: all of them, or on any error nothing.
    ///
    /// It blocks, and must not be called from async code.
    pub fn load(&self, mut plan: Plan, mode: &Mode) -> Result<Receipt> {
        debug_assert_eq!(plan.dialect, self.dialect());
        // Only converting a geometry shows whether it fails. Few do, so a second try costs less than a trial of all.
        loop {
            let tables = plan.tables.clone();
            let notes = plan.notes.clone();
            match self.try_load(&mut plan, mode) {
                Err(Error::NeedsExtra(table)) => {
                    plan.tables = tables;
                    plan.notes = notes;
                    plan.tables[table].columns.push(columns::extra(&plan.origin));
                }
                loaded => return loaded,
            }
        }
    }

    fn try_load(&self, plan: &mut Plan, mode: &Mode) -> Result<Receipt> {
        match self {
            Self::Sqlite(path) | Self::GeoPackage(path) => sqlite::load(path, plan, mode),
            Self::Postgres { options, schema } => {
                database::load(postgres::Postgres::begin(options, schema.as_deref())?, plan, mode)
            }
            Self::Folder(path, format) => folder::load(path, *format, plan, mode),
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
