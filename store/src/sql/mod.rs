//! The user's own questions, which can only read.

mod figures;
mod named;
mod paper;
mod statement;
mod views;

use futures_util::TryStreamExt;
use jhound_model::Answer;
use sqlx::{AssertSqlSafe, Column, ConnectOptions, Connection, Executor, SqlSafeStr, SqlStr, Statement as _};

pub(crate) use self::{figures::count_where, statement::query as single_query};
pub use self::{
    figures::figure_sql,
    named::{NAMED_QUERIES, NamedQuery},
    views::{View, views},
};
use crate::{
    Error, Problem, Store,
    db::{Link, Param, Pool, postgres_values, sqlite_values},
    store::connect_postgres,
};

/// A statement to run.
#[derive(Debug)]
pub struct Question<'a>(Asked<'a>);

#[derive(Debug)]
enum Asked<'a> {
    Typed(&'a str),
    Named(&'a str, Vec<Param<'a>>),
}

impl<'a> Question<'a> {
    /// SQL as a user wrote it.
    pub fn typed(sql: &'a str) -> Self {
        Self(Asked::Typed(sql))
    }
}

impl Store {
    /// Hands each piece of the answer to `take` as it comes, and stops at its first error.
    ///
    /// Two things keep this from writing: only one statement is taken, of a kind that reads, and it runs on a
    /// connection of its own that is read-only and never commits.
    pub async fn ask<E: From<Error>>(
        &self,
        question: &Question<'_>,
        mut take: impl FnMut(Answer) -> Result<(), E>,
    ) -> Result<(), E> {
        let is_sqlite = matches!(self.pool, Pool::Sqlite(_));
        let (sql, params) = match &question.0 {
            Asked::Typed(text) => (statement::query(text, is_sqlite).map_err(|problem| self.error(problem))?, &[][..]),
            Asked::Named(sql, params) => (*sql, &params[..]),
        };
        let failed = |error: sqlx::Error| match error.into() {
            Problem::ReadOnly(why) if why.contains("read-only") || why.contains("readonly") => {
                self.error(Problem::NotAQuery)
            }
            problem => self.error(problem),
        };
        match &self.pool {
            Pool::Sqlite(pool) => {
                let options = (*pool.connect_options()).clone().read_only(true);
                let mut connection = options.connect().await.map_err(failed)?;
                take(columns(connection.prepare(owned(sql)).await.map_err(failed)?.columns()))?;
                let mut rows = Link::sqlite_query(sql, params).map_err(failed)?.fetch(&mut connection);
                while let Some(row) = rows.try_next().await.map_err(failed)? {
                    take(Answer::Row(sqlite_values(&row).map_err(failed)?))?;
                }
                drop(rows);
                Ok(connection.close().await.map_err(failed)?)
            }
            Pool::Postgres(pool) => {
                let mut connection =
                    connect_postgres(&pool.connect_options()).await.map_err(|problem| self.error(problem))?;
                connection.execute("SET jit = off; BEGIN READ ONLY").await.map_err(failed)?;
                // The server refuses to prepare more than one statement.
                take(columns(connection.prepare(owned(sql)).await.map_err(failed)?.columns()))?;
                // Without parameters the answer can come as text, in which every type of the server's can be shown.
                let mut rows = match params {
                    [] => connection.fetch(owned(sql)),
                    _ => Link::postgres_query(sql, params).map_err(failed)?.fetch(&mut connection),
                };
                while let Some(row) = rows.try_next().await.map_err(failed)? {
                    take(Answer::Row(postgres_values(&row).map_err(failed)?))?;
                }
                drop(rows);
                Ok(connection.close().await.map_err(failed)?)
            }
        }
    }
}

fn owned(sql: &str) -> SqlStr {
    AssertSqlSafe(sql).into_sql_str()
}

fn names(columns: &[impl Column]) -> Vec<String> {
    columns.iter().map(|column| column.name().into()).collect()
}

fn columns(columns: &[impl Column]) -> Answer {
    Answer::Columns(names(columns))
}
