//! A connection to either database, in a transaction or not.

use std::sync::Arc;

use futures_util::TryStreamExt;
use serde::de::DeserializeOwned;
use sqlx::{
    AssertSqlSafe, PgConnection, PgPool, Postgres, Transaction, pool::PoolConnection, postgres::PgArguments,
    query::Query,
};
use sqlx_sqlite::{Sqlite, SqliteArguments, SqliteConnection, SqlitePool};
use tokio::sync::OwnedMutexGuard;

use super::{Packed, Param, postgres_values, row, sqlite_values};
use crate::{Error, Location, Problem, Result};

#[derive(Debug, Clone)]
pub(crate) enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

/// One connection. A transaction that is dropped is rolled back.
pub(crate) struct Session {
    held: Held,
    location: Arc<Location>,
    _write_turn: Option<OwnedMutexGuard<()>>,
}

enum Held {
    Sqlite(PoolConnection<Sqlite>),
    SqliteTransaction(Transaction<'static, Sqlite>),
    Postgres(PoolConnection<Postgres>),
    PostgresTransaction(Transaction<'static, Postgres>),
}

pub(crate) enum Link<'a> {
    Sqlite(&'a mut SqliteConnection),
    Postgres(&'a mut PgConnection),
}

impl Session {
    /// A connection on which each statement stands alone.
    pub(crate) async fn acquire(pool: &Pool, location: &Arc<Location>) -> Result<Self> {
        let held = match pool {
            Pool::Sqlite(pool) => pool.acquire().await.map(Held::Sqlite),
            Pool::Postgres(pool) => pool.acquire().await.map(Held::Postgres),
        };
        Ok(Self { held: held.map_err(|error| location.error(error))?, location: location.clone(), _write_turn: None })
    }

    /// A transaction that will write. It keeps its `turn` until it ends.
    pub(crate) async fn begin(
        pool: &Pool,
        location: &Arc<Location>,
        turn: Option<OwnedMutexGuard<()>>,
    ) -> Result<Self> {
        let held = match pool {
            // A transaction that reads first and writes later fails at once where another has written meanwhile.
            Pool::Sqlite(pool) => pool.begin_with("BEGIN IMMEDIATE").await.map(Held::SqliteTransaction),
            Pool::Postgres(pool) => pool.begin().await.map(Held::PostgresTransaction),
        };
        Ok(Self { held: held.map_err(|error| location.error(error))?, location: location.clone(), _write_turn: turn })
    }

    pub(crate) async fn commit(self) -> Result<()> {
        let committed = match self.held {
            Held::SqliteTransaction(transaction) => transaction.commit().await,
            Held::PostgresTransaction(transaction) => transaction.commit().await,
            Held::Sqlite(_) | Held::Postgres(_) => Ok(()),
        };
        committed.map_err(|error| self.location.error(error))
    }

    pub(crate) fn link(&mut self) -> Link<'_> {
        match &mut self.held {
            Held::Sqlite(connection) => Link::Sqlite(connection),
            Held::SqliteTransaction(transaction) => Link::Sqlite(transaction),
            Held::Postgres(connection) => Link::Postgres(connection),
            Held::PostgresTransaction(transaction) => Link::Postgres(transaction),
        }
    }

    pub(crate) fn error(&self, problem: impl Into<Problem>) -> Error {
        self.location.error(problem)
    }

    /// Every row of a query.
    pub(crate) async fn all<T: DeserializeOwned + Send>(&mut self, sql: &str, params: &[Param<'_>]) -> Result<Vec<T>> {
        let rows = match self.link() {
            Link::Sqlite(connection) => fetch_sqlite(connection, Link::sqlite_query(sql, params)).await,
            Link::Postgres(connection) => fetch_postgres(connection, Link::postgres_query(sql, params)).await,
        };
        rows.map_err(|error| self.error(error))
    }

    /// The first row of a query, if there is one.
    pub(crate) async fn first<T>(&mut self, sql: &str, params: &[Param<'_>]) -> Result<Option<T>>
    where
        T: DeserializeOwned + Send,
    {
        Ok(self.all(sql, params).await?.into_iter().next())
    }

    /// The row of a query that always has one.
    pub(crate) async fn one<T: DeserializeOwned + Send>(&mut self, sql: &str, params: &[Param<'_>]) -> Result<T> {
        self.first(sql, params).await?.ok_or_else(|| self.error(sqlx::Error::RowNotFound))
    }

    /// Runs a statement for its effect.
    pub(crate) async fn execute(&mut self, sql: &str, params: &[Param<'_>]) -> Result<()> {
        self.all::<serde::de::IgnoredAny>(sql, params).await.map(drop)
    }

    /// Reads JSON that we stored packed.
    pub(crate) fn unpack<T: DeserializeOwned>(&self, packed: &Packed) -> Result<T> {
        packed.parse().map_err(|error| self.error(error))
    }

    /// Reads JSON that we stored.
    pub(crate) fn parse<T: DeserializeOwned>(&self, json: &str) -> Result<T> {
        serde_json::from_str(json).map_err(|error| self.error(error))
    }
}

type SqliteQuery = Query<'static, Sqlite, SqliteArguments>;
type PostgresQuery = Query<'static, Postgres, PgArguments>;

impl Link<'_> {
    pub(crate) fn sqlite_query(sql: &str, params: &[Param<'_>]) -> sqlx::Result<SqliteQuery> {
        let mut arguments = SqliteArguments::default();
        params.iter().try_for_each(|param| param.add_to_sqlite(&mut arguments)).map_err(sqlx::Error::Encode)?;
        Ok(sqlx::query_with(AssertSqlSafe(expand_lists(sql, "SELECT value FROM json_each")), arguments))
    }

    pub(crate) fn postgres_query(sql: &str, params: &[Param<'_>]) -> sqlx::Result<PostgresQuery> {
        let mut arguments = PgArguments::default();
        params.iter().try_for_each(|param| param.add_to_postgres(&mut arguments)).map_err(sqlx::Error::Encode)?;
        Ok(sqlx::query_with(AssertSqlSafe(expand_lists(sql, "SELECT unnest")), arguments))
    }
}

/// Turns `(EACH $1)` into `(SELECT unnest($1))` or the like.
fn expand_lists(sql: &str, select: &str) -> String {
    let mut pieces = sql.split("(EACH $");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        expanded.extend(["(", select, "($", &piece.replacen(')', "))", 1)]);
    }
    expanded
}

pub(super) async fn fetch_sqlite<T: DeserializeOwned + Send>(
    connection: &mut SqliteConnection,
    query: sqlx::Result<SqliteQuery>,
) -> sqlx::Result<Vec<T>> {
    let mut rows = query?.fetch(connection);
    let mut all = Vec::new();
    while let Some(row) = rows.try_next().await? {
        all.push(row::read(&row, sqlite_values(&row)?)?);
    }
    Ok(all)
}

pub(super) async fn fetch_postgres<T: DeserializeOwned + Send>(
    connection: &mut PgConnection,
    query: sqlx::Result<PostgresQuery>,
) -> sqlx::Result<Vec<T>> {
    let mut rows = query?.fetch(connection);
    let mut all = Vec::new();
    while let Some(row) = rows.try_next().await? {
        all.push(row::read(&row, postgres_values(&row)?)?);
    }
    Ok(all)
}
