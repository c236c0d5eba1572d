//! SQLite as a target.

use std::{fs, path::Path, time::Duration};

use rusqlite::{
    Connection, OpenFlags, Statement,
    functions::FunctionFlags,
    types::{Null, Value, ValueRef},
};

use super::{
    Mode, Receipt, geopackage,
    sql::{self, Attachments, Database, ForeignKey},
};
use crate::{
    Dialect, Error, Plan, Result,
    names::quote,
    rows::{Batch, Cell},
    table::{Column, Table, Type},
};

/// Many rows to a statement spare SQLite opening and closing its cursor for each.
const CELLS_PER_STATEMENT: usize = 1024;
/// Long enough for another program's query, and short enough that a forgotten transaction is reported.
const WAIT_FOR_LOCK: Duration = Duration::from_secs(10);
/// Each table has two inserts, and few loads have more than thirty tables that fill batches.
const CACHED_STATEMENTS: usize = 64;

pub struct Sqlite {
    connection: Connection,
    /// Plain SQLite, or a GeoPackage.
    dialect: Dialect,
}

pub fn load(path: &Path, plan: &mut Plan, mode: &Mode) -> Result<Receipt> {
    let is_new = !path.exists();
    let loaded = Sqlite::begin(path, plan.dialect).and_then(|database| super::database::load(database, plan, mode));
    if loaded.is_err() {
        // Whatever fails here, the first error is the one to report.
        let _ = roll_back(path);
        if is_new && fs::metadata(path).is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(path);
        }
    }
    loaded
}

/// After a failed write, SQLite leaves its journal for the next reader to play back.
fn roll_back(path: &Path) -> rusqlite::Result<()> {
    open(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?.execute_batch("PRAGMA schema_version")
}

fn open(path: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    // After a `.`, neither `:memory:` nor `file:…` is anything but the name of a file.
    Connection::open_with_flags(Path::new(".").join(path), flags)
}

impl Sqlite {
    pub fn begin(path: &Path, dialect: Dialect) -> Result<Self> {
        let connection = open(path, OpenFlags::default())?;
        connection.busy_timeout(WAIT_FOR_LOCK)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        // Children are written before their parents. The page size counts only in a new file.
        connection.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA page_size = 32768; BEGIN IMMEDIATE")?;
        if dialect == Dialect::GeoPackage {
            geopackage::prepare(&connection)?;
        }
        Ok(Self { connection, dialect })
    }

    /// The statement that made each table, index, trigger or view, after the name of its table.
    fn definitions(&self, kind: &str) -> Result<Vec<(String, String)>> {
        let mut select =
            self.connection.prepare_cached("SELECT tbl_name, sql FROM sqlite_schema WHERE type = ? AND sql > ''")?;
        let rows = select.query_map([kind], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Whether an index or a trigger is defined on a table.
    fn has(&self, kind: &str, table: &str) -> Result<bool> {
        Ok(self.definitions(kind)?.iter().any(|(on, _)| on.eq_ignore_ascii_case(table)))
    }

    /// Inserts `cells`, `rows` rows to a statement.
    fn insert_by(&self, rows: usize, head: &str, cells: &[Cell], batch: &Batch) -> Result<()> {
        if cells.is_empty() {
            return Ok(());
        }
        let row = format!("({})", vec!["?"; batch.width].join(","));
        let mut statement = self.connection.prepare_cached(&format!("{head} {}", vec![row; rows].join(",")))?;
        let mut before: &[Cell] = &[];
        for cells in cells.chunks(rows * batch.width) {
            for (position, cell) in cells.iter().enumerate() {
                // A binding stays until it is replaced, which spares copying `_source` and most nulls.
                if before.get(position) != Some(cell) {
                    bind(&mut statement, position + 1, *cell, batch)?;
                }
            }
            statement.raw_execute()?;
            before = cells;
        }
        Ok(())
    }
}

/// Whether a name stands in a statement as a whole word.
fn mentions(sql: &str, name: &str) -> bool {
    let sql = sql.to_ascii_lowercase().replace("\"\"", "\"");
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    sql.match_indices(&name.to_ascii_lowercase())
        .any(|(at, name)| !sql[..at].ends_with(is_in_word) && !sql[at + name.len()..].starts_with(is_in_word))
}

#[inline]
fn bind(statement: &mut Statement<'_>, position: usize, cell: Cell, batch: &Batch) -> rusqlite::Result<()> {
    match cell {
        Cell::Null => statement.raw_bind_parameter(position, Null),
        Cell::Boolean(value) => statement.raw_bind_parameter(position, value),
        Cell::Integer(value) => statement.raw_bind_parameter(position, value),
        // SQLite would store it as null.
        Cell::Real(value) if value.is_nan() => statement.raw_bind_parameter(position, "NaN"),
        Cell::Real(value) => statement.raw_bind_parameter(position, value),
        Cell::Text { start, end } => statement.raw_bind_parameter(position, &batch.text[start..end]),
        Cell::Blob { start, end } => statement.raw_bind_parameter(position, &batch.blobs[start..end]),
    }
}

impl Database for Sqlite {
    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn qualified(&self, table: &str) -> String {
        quote(table)
    }

    fn execute(&mut self, sql: &str) -> Result<u64> {
        Ok(self.connection.execute(sql, [])? as u64)
    }

    fn query(&mut self, sql: &str) -> Result<Vec<Vec<String>>> {
        let mut statement = self.connection.prepare(sql)?;
        let width = statement.column_count();
        let rows =
            statement.query_map([], |row| (0..width).map(|i| row.get(i).map(Option::unwrap_or_default)).collect())?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn columns(&mut self) -> Result<Vec<(String, String, Type)>> {
        // A virtual table has no root page, and cannot be described without its module.
        let rows = self.query(
            "SELECT t.name, c.name, upper(c.type) FROM sqlite_schema t, pragma_table_info(t.name) c \
             WHERE t.type = 'table' AND t.rootpage > 0",
        )?;
        let kind = |declared: &str| {
            let mut own_types = [Type::Geometry, Type::Date, Type::UtcTimestamp].into_iter();
            if let Some(kind) =
                own_types.find(|kind| self.dialect == Dialect::GeoPackage && kind.sql(self.dialect) == declared)
            {
                return kind;
            }
            let affinities =
                [("BOOL", Type::Boolean), ("INT", Type::BigInteger), ("CHAR", Type::Text), ("CLOB", Type::Text)];
            let more = [("TEXT", Type::Text), ("REAL", Type::Real), ("FLOA", Type::Real), ("DOUB", Type::Real)];
            affinities
                .into_iter()
                .chain(more)
                .find(|(word, _)| declared.contains(word))
                .map_or(Type::Other, |(_, kind)| kind)
        };
        Ok(rows.into_iter().map(|row| (row[0].clone(), row[1].clone(), kind(&row[2]))).collect())
    }

    fn widen(&mut self, table: &str, column: &Column) -> Result<()> {
        // SQLite's own text for a double is not always the shortest that is exact.
        self.connection.create_scalar_function("jhound_spell", 1, FunctionFlags::SQLITE_UTF8, |call| {
            Ok(match call.get(0)? {
                Value::Real(value) => Value::Text(super::csv::Real(value).to_string()),
                other => other,
            })
        })?;
        let in_use = || Error::ColumnInUse { table: table.into(), column: column.name.clone() };
        let table = quote(table);
        let name = quote(&column.name);
        let kind = column.kind.sql(self.dialect);
        let widened = self.connection.execute_batch(&format!(
            "ALTER TABLE {table} ADD COLUMN _jhound_wider {kind};
             UPDATE {table} SET _jhound_wider = jhound_spell({name});
             ALTER TABLE {table} DROP COLUMN {name};
             ALTER TABLE {table} RENAME COLUMN _jhound_wider TO {name}"
        ));
        widened.map_err(|error| if error.to_string().contains("after drop column") { in_use() } else { error.into() })
    }

    fn insert(&mut self, table: &str, columns: &[Column], batch: &Batch) -> Result<()> {
        // `OR FAIL` needs no journal of its own for each statement; the transaction is rolled back whole.
        // It would also override the `OR IGNORE` or `OR REPLACE` in a trigger.
        let verb = if self.has("trigger", table)? { "INSERT" } else { "INSERT OR FAIL" };
        let head = format!("{verb} INTO {} ({}) VALUES", quote(table), sql::names(columns));
        let rows = (CELLS_PER_STATEMENT / batch.width).max(1);
        let (most, rest) = batch.cells.split_at(batch.cells.len() - batch.cells.len() % (rows * batch.width));
        self.insert_by(rows, &head, most, batch)?;
        self.insert_by(1, &head, rest, batch)
    }

    fn read(&mut self, table: &Table, condition: &str, mut take: impl FnMut(Batch) -> Result<()>) -> Result<()> {
        let select = format!("SELECT {} FROM {} WHERE {condition}", sql::names(&table.columns), quote(&table.name));
        let mut statement = self.connection.prepare(&select)?;
        let mut rows = statement.raw_query();
        let mut batch = Batch::new(0, table.columns.len());
        while let Some(row) = rows.next()? {
            for (position, column) in table.columns.iter().enumerate() {
                let cell = match (row.get_ref(position)?, column.kind) {
                    (ValueRef::Null, _) => Cell::Null,
                    (ValueRef::Integer(value @ (0 | 1)), Type::Boolean) => Cell::Boolean(value == 1),
                    (ValueRef::Integer(value), _) => Cell::Integer(value),
                    (ValueRef::Real(value), _) => Cell::Real(value),
                    (ValueRef::Blob(bytes), Type::Geometry) => batch.write_blob(bytes),
                    (ValueRef::Text(b"NaN"), Type::Real) => Cell::Real(f64::NAN),
                    (ValueRef::Text(text) | ValueRef::Blob(text), _) => batch.write(|out| match str::from_utf8(text) {
                        Ok(text) => out.push_str(text),
                        Err(_) => out.extend(text.escape_ascii().map(char::from)),
                    }),
                };
                batch.cells.push(cell);
            }
            if batch.bytes() >= Batch::BYTES {
                take(batch.take())?;
            }
        }
        take(batch)
    }

    /// The transaction has locked the whole file.
    fn lock(&mut self, _: &str) -> Result<()> {
        Ok(())
    }

    fn attachments(&mut self, table: &Table) -> Result<Attachments> {
        let triggers = self.has("trigger", &table.name)?;
        let as_created = (table.name.clone(), sql::create(table, &quote(&table.name), self.dialect));
        let tables = self.definitions("table")?;
        // SQLite does not record what a view, a trigger or a virtual table reads.
        let mut readers = [self.definitions("view")?, self.definitions("trigger")?].concat();
        readers.extend(tables.iter().filter(|(_, sql)| sql.starts_with("CREATE VIRTUAL")).cloned());
        let any = triggers
            || self.has("index", &table.name)?
            || !tables.contains(&as_created)
            || readers.iter().any(|(_, sql)| mentions(sql, &table.name))
            || !self.foreign_keys_to(&table.name)?.is_empty();
        Ok(Attachments { any, triggers })
    }

    /// The link from a child table's `_parent_id` is jhound's own, and is left out.
    fn foreign_keys_to(&mut self, table: &str) -> Result<Vec<ForeignKey>> {
        // A key that names no columns refers to the primary key.
        let mut select = self.connection.prepare_cached(
            "SELECT t.name, k.seq, k.\"from\", \
                 coalesce(k.\"to\", (SELECT name FROM pragma_table_info(?1) WHERE pk = k.seq + 1), 'rowid') \
             FROM sqlite_schema t, pragma_foreign_key_list(t.name) k \
             WHERE t.type = 'table' AND t.rootpage > 0 AND k.\"table\" = ?1 COLLATE NOCASE AND k.\"from\" <> '_parent_id' \
             ORDER BY t.name, k.id, k.seq",
        )?;
        let mut rows = select.query([table])?;
        let mut keys = Vec::new();
        while let Some(row) = rows.next()? {
            let name = |position| row.get(position).map(|name: String| quote(&name));
            if row.get::<_, i64>(1)? == 0 {
                keys.push(ForeignKey { from: name(0)?, from_columns: vec![], to_columns: vec![], enforced: None });
            }
            if let Some(key) = keys.last_mut() {
                key.from_columns.push(name(2)?);
                key.to_columns.push(name(3)?);
            }
        }
        Ok(keys)
    }

    fn empty(&mut self, table: &str, _: Attachments) -> Result<()> {
        self.execute(&format!("DELETE FROM {}", quote(table))).map(drop)
    }

    /// Only foreign keys can be deferred, and they are off.
    fn run_deferred(&mut self) -> Result<()> {
        Ok(())
    }

    fn unregister(&mut self, table: &str) -> Result<()> {
        if self.dialect == Dialect::GeoPackage {
            geopackage::unregister(&self.connection, table)?;
        }
        Ok(())
    }

    fn register(&mut self, table: &Table) -> Result<()> {
        if self.dialect == Dialect::GeoPackage {
            geopackage::register(&self.connection, table)?;
        }
        Ok(())
    }

    fn commit(self) -> Result<()> {
        if self.dialect == Dialect::GeoPackage {
            geopackage::hide_catalog(&self.connection)?;
        }
        Ok(self.connection.execute_batch("COMMIT")?)
    }
}
