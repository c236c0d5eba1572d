//! Many rows in few statements.

use std::collections::{BTreeMap, HashMap};

use serde::de::DeserializeOwned;
use sqlx::{Arguments, AssertSqlSafe, error::BoxDynError, postgres::PgArguments};

use super::{
    Link, Param, Session,
    param::PgTime,
    session::{fetch_postgres, fetch_sqlite},
};
use crate::Result;

/// Rows in one statement. On SQLite each size is a statement to compile and keep, so there are only a few.
const SQLITE_ROWS: [usize; 4] = [256, 32, 4, 1];
const POSTGRES_ROWS: usize = 8192;

/// The number that a table gave to a row.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Interned {
    pub id: i64,
    /// This transaction inserted it.
    pub is_new: bool,
}

impl Session {
    /// Inserts rows. `target` is `table (column, …)`, and `tail` may be an `ON CONFLICT` clause.
    pub(crate) async fn insert<'a, Row: AsRef<[Param<'a>]> + Sync>(
        &mut self,
        target: &str,
        rows: &[Row],
        tail: &str,
    ) -> Result<()> {
        self.insert_returning::<serde::de::IgnoredAny, _>(target, rows, tail).await.map(drop)
    }

    /// Inserts rows, and gives what a `RETURNING` clause in `tail` yields, in no particular order.
    async fn insert_returning<'a, T: DeserializeOwned + Send, Row: AsRef<[Param<'a>]> + Sync>(
        &mut self,
        target: &str,
        mut rows: &[Row],
        tail: &str,
    ) -> Result<Vec<T>> {
        let mut returned = Vec::new();
        while let Some(width) = rows.first().map(|row| row.as_ref().len()) {
            let (count, fetched) = match self.link() {
                Link::Sqlite(connection) => {
                    let count = SQLITE_ROWS.into_iter().find(|&count| count <= rows.len()).unwrap_or(1);
                    (count, fetch_sqlite(connection, as_values(target, &rows[..count], width, tail)).await)
                }
                Link::Postgres(connection) => {
                    let count = rows.len().min(POSTGRES_ROWS);
                    (count, fetch_postgres(connection, as_arrays(target, &rows[..count], width, tail)).await)
                }
            };
            returned.extend(fetched.map_err(|error| self.error(error))?);
            rows = &rows[count..];
        }
        Ok(returned)
    }

    /// Finds or inserts rows by their `fingerprint`, which is the first of `columns`, and gives each one's `id`.
    ///
    /// The rows are in the order of their fingerprints, so that two transactions never wait for each other.
    pub(crate) async fn intern<'a, Row: AsRef<[Param<'a>]> + Send + Sync>(
        &mut self,
        (table, id, columns): (&str, &str, &str),
        mut rows: BTreeMap<&str, Row>,
    ) -> Result<HashMap<String, Interned>> {
        let find = format!("SELECT fingerprint, {id} FROM {table} WHERE fingerprint IN (EACH $1)");
        let target = format!("{table} ({columns})");
        let returning = format!("ON CONFLICT DO NOTHING RETURNING fingerprint, {id}");
        let mut ids = HashMap::with_capacity(rows.len());
        let mut note = |found: Vec<(String, i64)>, is_new| {
            ids.extend(found.into_iter().map(|(fingerprint, id)| (fingerprint, Interned { id, is_new })));
        };

        let wanted = [Param::texts(rows.keys().copied())];
        let found: Vec<(String, i64)> = if rows.is_empty() { Vec::new() } else { self.all(&find, &wanted).await? };
        found.iter().for_each(|(fingerprint, _)| drop(rows.remove(fingerprint.as_str())));
        note(found, false);

        let missing: Vec<Row> = rows.into_values().collect();
        let inserted = self.insert_returning(&target, &missing, &returning).await?;
        if inserted.len() < missing.len() {
            // Another process got there first.
            note(self.all(&find, &wanted).await?, false);
        }
        note(inserted, true);
        Ok(ids)
    }
}

/// With `?`, since binding `$N` takes time that grows with the square of their number.
fn as_values<'a>(
    target: &str,
    rows: &[impl AsRef<[Param<'a>]>],
    width: usize,
    tail: &str,
) -> sqlx::Result<sqlx::query::Query<'static, sqlx_sqlite::Sqlite, sqlx_sqlite::SqliteArguments>> {
    let mut arguments = sqlx_sqlite::SqliteArguments::default();
    arguments.reserve(rows.len() * width, 0);
    for param in rows.iter().flat_map(AsRef::as_ref) {
        param.add_to_sqlite(&mut arguments).map_err(sqlx::Error::Encode)?;
    }
    let row = format!("({}?)", "?,".repeat(width - 1));
    let values = vec![row.as_str(); rows.len()].join(",");
    Ok(sqlx::query_with(AssertSqlSafe(format!("INSERT INTO {target} VALUES {values} {tail}")), arguments))
}

/// With an array for each column, so that one statement serves any number of rows. `COPY` knows no `ON CONFLICT`.
fn as_arrays<'a>(
    target: &str,
    rows: &[impl AsRef<[Param<'a>]>],
    width: usize,
    tail: &str,
) -> sqlx::Result<sqlx::query::Query<'static, sqlx::Postgres, PgArguments>> {
    let mut arguments = PgArguments::default();
    for column in 0..width {
        let cells: Vec<_> = rows.iter().map(|row| &row.as_ref()[column]).collect();
        add_array(&cells, &mut arguments).map_err(sqlx::Error::Encode)?;
    }
    let arrays = (1..=width).map(|number| format!("unnest(${number})")).collect::<Vec<_>>().join(", ");
    Ok(sqlx::query_with(AssertSqlSafe(format!("INSERT INTO {target} SELECT {arrays} {tail}")), arguments))
}

fn add_array(cells: &[&Param<'_>], arguments: &mut PgArguments) -> Result<(), BoxDynError> {
    macro_rules! add {
        ($variant:ident($value:ident) => $item:expr) => {{
            let items = cells.iter().map(|cell| match cell {
                Param::$variant($value) => Ok($item),
                _ => Err("a column holds two types"),
            });
            arguments.add(items.collect::<Result<Vec<_>, _>>()?)
        }};
    }
    match cells[0] {
        Param::Bool(_) => add!(Bool(value) => *value),
        Param::Int(_) => add!(Int(value) => *value),
        Param::Float(_) => add!(Float(value) => *value),
        Param::Text(_) => add!(Text(text) => text.as_deref()),
        Param::Bytes(_) => add!(Bytes(bytes) => &**bytes),
        Param::Time(_) => add!(Time(time) => time.map(PgTime)),
        Param::Ints(_) | Param::Texts(_) => Err("a cell holds a list".into()),
    }
}
