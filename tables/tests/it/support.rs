//! A database to load into and ask, the same for SQLite and PostgreSQL.

use std::{fs, path::PathBuf};

use jhound_analyzer::{Input, Options};
use jhound_tables::{BadLines, Dialect, Error, Mode, Plan, PlanOptions, Receipt, StandIns, Target};
use jhound_testkit::Postgres;
use rusqlite::types::ValueRef;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub fn options(dialect: Dialect) -> PlanOptions {
    PlanOptions {
        profile: Options::default(),
        dialect,
        cast: false,
        style: Default::default(),
        types: Vec::new(),
        on_drift: Default::default(),
        mixed_crs: Default::default(),
        bad_lines: BadLines::Refuse,
        stand_ins: StandIns::Refuse,
        renamed: Vec::new(),
        stored: Default::default(),
    }
}

/// Texts in memory, named `1.json`, `2.json` and so on.
pub fn texts(texts: &[&str]) -> Vec<Input> {
    let inputs = texts.iter().zip(1..).map(|(text, number)| Input::bytes(format!("{number}.json"), *text));
    inputs.collect::<Vec<_>>()
}

/// Loads as the table `t`.
pub fn load(target: &Target, inputs: Vec<Input>, mode: &Mode, options: &PlanOptions) -> Result<Receipt, Error> {
    let name = "t".parse()?;
    let options = PlanOptions { stored: target.stored_layout(Some(&name), mode)?, ..options.clone() };
    target.load(Plan::inferred(inputs, &name, &options)?, mode)
}

pub struct Database {
    pub target: Target,
    pub options: PlanOptions,
    folder: TempDir,
    postgres: Option<(PgConnection, Runtime)>,
}

/// A new database of each kind that is at hand.
pub fn databases() -> Vec<Database> {
    [Some(Database::sqlite()), Database::postgres()].into_iter().flatten().collect()
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        let target = Target::Sqlite(folder.path().join("test.db"));
        Self { target, options: options(Dialect::Sqlite), folder, postgres: None }
    }

    fn postgres() -> Option<Self> {
        let url = Postgres::shared()?.database();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let postgres = Some((runtime.block_on(PgConnection::connect(&url)).unwrap(), runtime));
        let target = Target::Postgres { options: Box::new(url.parse().unwrap()), schema: None };
        Some(Self { target, options: options(Dialect::Postgres), folder: TempDir::new().unwrap(), postgres })
    }

    pub fn is_postgres(&self) -> bool {
        self.postgres.is_some()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes files, each a name and a text.
    pub fn files(&self, files: &[(&str, &str)]) -> Vec<Input> {
        files.iter().for_each(|(name, text)| fs::write(self.path(name), text).unwrap());
        files.iter().map(|(name, _)| Input::file(self.path(name)).named(*name)).collect::<Vec<_>>()
    }

    pub fn try_load(&self, inputs: Vec<Input>, mode: &Mode) -> Result<Receipt, Error> {
        load(&self.target, inputs, mode, &self.options)
    }

    #[track_caller]
    pub fn load(&self, documents: &[&str]) -> Receipt {
        self.try_load(texts(documents), &Mode::Replace).unwrap()
    }

    /// Every value as text, with booleans as 1 and 0.
    #[track_caller]
    pub fn query(&mut self, sql: &str) -> Vec<Vec<Option<String>>> {
        if let Some((connection, runtime)) = &mut self.postgres {
            let rows = runtime.block_on(sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(connection)).unwrap();
            let cell = |row: &sqlx::postgres::PgRow, i| match row.try_get::<Option<bool>, _>(i) {
                Ok(value) => value.map(|value| u8::from(value).to_string()),
                Err(_) => row.get_unchecked(i),
            };
            return rows.iter().map(|row| (0..row.len()).map(|i| cell(row, i)).collect()).collect();
        }
        let connection = rusqlite::Connection::open(self.path("test.db")).unwrap();
        let mut statement = connection.prepare(sql).unwrap();
        let width = statement.column_count();
        let cell = |value: ValueRef<'_>| match value {
            ValueRef::Null => None,
            ValueRef::Integer(value) => Some(value.to_string()),
            ValueRef::Real(value) => Some(format!("{value:?}").replace("inf", "Infinity")),
            ValueRef::Text(text) | ValueRef::Blob(text) => Some(String::from_utf8(text.into()).unwrap()),
        };
        let rows = statement.query_map([], |row| Ok((0..width).map(|i| cell(row.get_ref_unwrap(i))).collect()));
        rows.unwrap().map(Result::unwrap).collect()
    }

    /// Runs statements as a user would, who has not asked SQLite to check foreign keys.
    #[track_caller]
    pub fn execute(&mut self, sql: &str) {
        if self.is_postgres() {
            self.query(sql);
        } else {
            let connection = rusqlite::Connection::open(self.path("test.db")).unwrap();
            connection.execute_batch(&format!("PRAGMA foreign_keys = OFF; {sql}")).unwrap();
        }
    }

    /// Rows as lines, with `|` between cells and `∅` for null.
    #[track_caller]
    pub fn rows(&mut self, sql: &str) -> Vec<String> {
        let line =
            |row: Vec<Option<String>>| row.into_iter().map(|cell| cell.unwrap_or("∅".into())).collect::<Vec<_>>();
        self.query(sql).into_iter().map(|row| line(row).join("|")).collect()
    }

    /// The names of a table's columns, as the database itself lists them.
    pub fn columns(&mut self, table: &str) -> Vec<String> {
        self.rows(&match self.postgres {
            Some(_) => format!("SELECT column_name FROM information_schema.columns WHERE table_name = '{table}' ORDER BY ordinal_position"),
            None => format!("SELECT name FROM pragma_table_info('{table}')"),
        })
    }

    /// The column that the catalog gives for a path.
    pub fn column_at(&mut self, path: &str) -> String {
        self.rows(&format!("SELECT column_name FROM _jhound_columns WHERE path = '{path}' AND role = 'value'"))
            .remove(0)
    }
}

pub fn tables(receipt: &Receipt) -> Vec<(&str, u64)> {
    receipt.tables.iter().map(|(name, rows)| (name.as_str(), *rows)).collect()
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T, Error>, words: &str) {
    let message = result.err().expect("it should fail").to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
