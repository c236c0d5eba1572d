//! PostgreSQL as a target.

use std::{io, time::Duration};

use sqlx::{AssertSqlSafe, Connection, PgConnection, Row, postgres::PgConnectOptions};
use tokio::runtime::{Builder, Runtime};

use super::{
    csv,
    sql::{self, Database},
};
use crate::{
    Dialect, Result,
    names::quote,
    rows::Batch,
    table::{Column, Type},
};

const WAIT_TO_CONNECT: Duration = Duration::from_secs(30);

pub struct Postgres {
    connection: PgConnection,
    runtime: Runtime,
    /// Quoted.
    schema: String,
}

impl Postgres {
    pub fn begin(options: &PgConnectOptions, schema: Option<&str>) -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(sqlx::Error::Io)?;
        let connecting = async { tokio::time::timeout(WAIT_TO_CONNECT, PgConnection::connect_with(options)).await };
        let connection = runtime.block_on(connecting).map_err(|late| sqlx::Error::Io(io::Error::from(late)))??;
        let mut database = Self { connection, runtime, schema: String::new() };
        database.execute("BEGIN; SET LOCAL extra_float_digits = 1")?;
        // One load at a time, since each rewrites the catalog.
        database.execute("SELECT pg_advisory_xact_lock(hashtext('jhound load'))")?;
        let schema = match schema {
            Some(schema) => schema.to_owned(),
            None => sql::first(&mut database, "SELECT coalesce(current_schema(), 'public')::text")?.unwrap_or_default(),
        };
        database.schema = quote(&schema);
        // `IF NOT EXISTS` asks for the right to create schemas even where there is nothing to create.
        if !database.query("SELECT nspname::text FROM pg_namespace")?.contains(&vec![schema]) {
            database.execute(&format!("CREATE SCHEMA {}", database.schema))?;
        }
        Ok(database)
    }
}

impl Database for Postgres {
    const DIALECT: Dialect = Dialect::Postgres;

    fn qualified(&self, table: &str) -> String {
        format!("{}.{}", self.schema, quote(table))
    }

    fn execute(&mut self, sql: &str) -> Result<u64> {
        Ok(self.runtime.block_on(sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut self.connection))?.rows_affected())
    }

    fn query(&mut self, sql: &str) -> Result<Vec<Vec<String>>> {
        let rows = self.runtime.block_on(sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut self.connection))?;
        let texts =
            rows.iter().map(|row| (0..row.len()).map(|i| row.try_get(i).map(Option::unwrap_or_default)).collect());
        Ok(texts.collect::<Result<_, _>>()?)
    }

    fn columns(&mut self) -> Result<Vec<(String, String, Type)>> {
        let query = sqlx::query_as(
            "SELECT relname::text, attname::text, format_type(atttypid, atttypmod) \
             FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid \
             WHERE relnamespace = $1::regnamespace AND relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped \
             ORDER BY relname, attnum",
        );
        let rows: Vec<(String, String, String)> =
            self.runtime.block_on(query.bind(&self.schema).fetch_all(&mut self.connection))?;
        Ok(rows.into_iter().map(|(table, column, declared)| (table, column, kind(&declared))).collect())
    }

    fn widen(&mut self, table: &str, column: &Column) -> Result<()> {
        let (table, name, kind) = (self.qualified(table), quote(&column.name), column.kind.sql(Self::DIALECT));
        // Straight to `numeric`, a double keeps only 15 digits.
        self.execute(&format!("ALTER TABLE {table} ALTER COLUMN {name} TYPE {kind} USING {name}::text::{kind}"))
            .map(drop)
    }

    fn insert(&mut self, table: &str, columns: &[Column], batch: &Batch) -> Result<()> {
        let statement = format!("COPY {} ({}) FROM STDIN (FORMAT csv)", self.qualified(table), sql::names(columns));
        let rows = csv::lines(batch, csv::Reader::Database);
        self.runtime.block_on(async {
            let mut copy = self.connection.copy_in_raw(&statement).await?;
            copy.send(rows.as_bytes()).await?;
            copy.finish().await?;
            Ok(())
        })
    }

    fn commit(mut self) -> Result<()> {
        self.execute("COMMIT")?;
        // The load is done, whether or not the goodbye arrives.
        let _ = self.runtime.block_on(self.connection.close());
        Ok(())
    }
}

/// The type of a column that takes a value as it is, or refuses it. Types that round are [`Type::Other`].
fn kind(declared: &str) -> Type {
    use Type::{BigInteger, Boolean, Date, Decimal, Json, Other, Real, Text, Timestamp, UtcTimestamp};
    match declared {
        "smallint" | "integer" => BigInteger,
        _ if declared.starts_with("character varying") => Text,
        _ => [Boolean, BigInteger, Real, Decimal, Text, Json, Date, Timestamp, UtcTimestamp]
            .into_iter()
            .find(|kind| kind.sql(Dialect::Postgres) == declared)
            .unwrap_or(Other),
    }
}
