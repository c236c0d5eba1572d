//! PostgreSQL as a target.

use futures_util::TryStreamExt;
use jhound_postgres::Address;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};
use tokio::runtime::Runtime;

use super::{
    csv,
    sql::{self, Attachments, Database, ForeignKey, KeyStatements},
};
use crate::{
    Dialect, Error, Result,
    names::{self, quote},
    rows::{Batch, Cell},
    table::{Column, Table, Type},
};

/// What the server says of altering a column that a view, a trigger or a policy uses.
const FEATURE_NOT_SUPPORTED: &str = "0A000";

/// Whether anything but its row type, its TOAST table and the key on `_id` hangs on a table, and whether triggers do.
const ATTACHMENTS: &str = "
    SELECT relacl IS NOT NULL OR reloptions IS NOT NULL OR relrowsecurity OR relpersistence <> 'p' OR reltablespace <> 0
        OR relreplident <> 'd' OR pg_get_userbyid(relowner) <> current_user
        OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = t.oid AND attnum > 0
            AND (attacl IS NOT NULL OR attnotnull AND attname <> '_id'))
        OR EXISTS (SELECT FROM pg_description WHERE classoid = 'pg_class'::regclass AND objoid = t.oid)
        OR EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_type'::regclass AND refobjid = reltype AND deptype <> 'i')
        OR EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = t.oid AND deptype <> 'i'
            AND NOT (classid = 'pg_constraint'::regclass AND objid IN (
                SELECT c.oid FROM pg_constraint c JOIN pg_attribute ON attrelid = conrelid AND conkey = ARRAY[attnum]
                WHERE conrelid = t.oid AND contype IN ('p', 'n') AND attname = '_id'))),
        relhasrules OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = t.oid AND NOT tgisinternal)
    FROM pg_class t WHERE oid = $1::regclass";

/// The schema, the table, the columns on either side, the name, the definition and the comment of each key into a table.
const FOREIGN_KEYS: &str = "
    SELECT nspname::text, relname::text,
        ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY k (number, position)
            JOIN pg_attribute ON attrelid = conrelid AND attnum = number ORDER BY position),
        ARRAY(SELECT attname::text FROM unnest(confkey) WITH ORDINALITY k (number, position)
            JOIN pg_attribute ON attrelid = confrelid AND attnum = number ORDER BY position),
        conname::text, pg_get_constraintdef(c.oid), quote_nullable(obj_description(c.oid, 'pg_constraint'))
    FROM pg_constraint c JOIN pg_class t ON t.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace
    WHERE contype = 'f' AND conparentid = 0 AND confrelid = $1::regclass";

pub struct Postgres {
    connection: PgConnection,
    runtime: Runtime,
    /// Quoted.
    schema: String,
}

impl Postgres {
    pub fn begin(address: &Address, schema: Option<&str>) -> Result<Self> {
        schema.map_or(Ok(()), names::check)?;
        let runtime = jhound_support::runtime::on_this_thread().map_err(sqlx::Error::Io)?;
        let connection = runtime.block_on(address.connect())?.connection;
        let mut database = Self { connection, runtime, schema: String::new() };
        database.execute("BEGIN; SET LOCAL extra_float_digits = 1")?;
        // Rows are read back as text.
        database.execute("SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = UTC")?;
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

    pub fn has_postgis(&mut self) -> Result<bool> {
        let query = "SELECT extname::text FROM pg_extension JOIN pg_type ON typnamespace = extnamespace \
                     WHERE extname = 'postgis' AND pg_type.oid = to_regtype('geometry')";
        Ok(sql::first(self, query)?.is_some())
    }
}

impl Database for Postgres {
    fn dialect(&self) -> Dialect {
        Dialect::Postgres
    }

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
                 AND attgenerated = '' \
             ORDER BY relname, attnum",
        );
        let rows: Vec<(String, String, String)> =
            self.runtime.block_on(query.bind(&self.schema).fetch_all(&mut self.connection))?;
        Ok(rows.into_iter().map(|(table, column, declared)| (table, column, kind(&declared))).collect())
    }

    fn widen(&mut self, table: &str, column: &Column) -> Result<()> {
        let in_use = Error::ColumnInUse { table: table.into(), column: column.name.clone() };
        let table = self.qualified(table);
        let name = quote(&column.name);
        let kind = column.kind.sql(Dialect::Postgres);
        // Straight to `numeric`, a double keeps only 15 digits.
        match self.execute(&format!("ALTER TABLE {table} ALTER COLUMN {name} TYPE {kind} USING {name}::text::{kind}")) {
            Err(Error::Postgres(error)) if code(&error).as_deref() == Some(FEATURE_NOT_SUPPORTED) => Err(in_use),
            altered => altered.map(drop),
        }
    }

    fn insert(&mut self, table: &str, columns: &[Column], batch: &Batch) -> Result<()> {
        let statement = format!("COPY {} ({}) FROM STDIN (FORMAT csv)", self.qualified(table), sql::names(columns));
        let rows = csv::lines(batch, csv::Audience::Program);
        self.runtime.block_on(async {
            let mut copy = self.connection.copy_in_raw(&statement).await?;
            copy.send(rows.as_bytes()).await?;
            copy.finish().await?;
            Ok(())
        })
    }

    fn read(&mut self, table: &Table, condition: &str, mut take: impl FnMut(Batch) -> Result<()>) -> Result<()> {
        let select =
            format!("SELECT {} FROM {} WHERE {condition}", sql::names(&table.columns), self.qualified(&table.name));
        self.runtime.block_on(async {
            let mut rows = sqlx::raw_sql(AssertSqlSafe(select)).fetch(&mut self.connection);
            let mut batch = Batch::new(0, table.columns.len());
            while let Some(row) = rows.try_next().await? {
                for (position, column) in table.columns.iter().enumerate() {
                    let cell = match (row.try_get_unchecked(position)?, column.kind) {
                        (None, _) => Cell::Null,
                        (Some(text), Type::Boolean) => Cell::Boolean(text == "t"),
                        (Some(text), kind) => {
                            batch.parse(kind, text).unwrap_or_else(|| batch.write(|out| out.push_str(text)))
                        }
                    };
                    batch.cells.push(cell);
                }
                if batch.bytes() >= Batch::BYTES {
                    take(batch.take())?;
                }
            }
            take(batch)
        })
    }

    fn lock(&mut self, table: &str) -> Result<()> {
        self.execute(&format!("LOCK TABLE {} IN EXCLUSIVE MODE", self.qualified(table))).map(drop)
    }

    fn attachments(&mut self, table: &Table) -> Result<Attachments> {
        let query = sqlx::query_as(ATTACHMENTS).bind(self.qualified(&table.name));
        let (any, triggers) = self.runtime.block_on(query.fetch_one(&mut self.connection))?;
        Ok(Attachments { any, triggers })
    }

    fn foreign_keys_to(&mut self, table: &str) -> Result<Vec<ForeignKey>> {
        let query = sqlx::query(FOREIGN_KEYS).bind(self.qualified(table));
        let rows = self.runtime.block_on(query.fetch_all(&mut self.connection))?;
        let key = |row: &sqlx::postgres::PgRow| {
            let name = |position: usize| row.try_get(position).map(quote);
            let names = |position: usize| {
                row.try_get(position).map(|names: Vec<String>| names.iter().map(|name| quote(name)).collect())
            };
            let from = format!("{}.{}", name(0)?, name(1)?);
            let key = name(4)?;
            let definition: &str = row.try_get(5)?;
            let comment: &str = row.try_get(6)?;
            let statements = KeyStatements {
                drop: format!("ALTER TABLE {from} DROP CONSTRAINT {key}"),
                add: format!(
                    "ALTER TABLE {from} ADD CONSTRAINT {key} {definition}; COMMENT ON CONSTRAINT {key} ON {from} IS {comment}"
                ),
            };
            Ok(ForeignKey { from, from_columns: names(2)?, to_columns: names(3)?, enforced: Some(statements) })
        };
        rows.iter().map(key).collect()
    }

    fn empty(&mut self, table: &str, attachments: Attachments) -> Result<()> {
        // `TRUNCATE` leaves no dead rows, but a trigger on each row would not hear of it.
        let verb = if attachments.triggers { "DELETE FROM" } else { "TRUNCATE" };
        self.execute(&format!("{verb} {}", self.qualified(table)))?;
        // A table with triggers that are still to run cannot be altered.
        self.run_deferred()
    }

    fn run_deferred(&mut self) -> Result<()> {
        self.execute("SET CONSTRAINTS ALL IMMEDIATE").map(drop)
    }

    fn commit(mut self) -> Result<()> {
        self.execute("COMMIT")?;
        // The load is done, whether or not the goodbye arrives.
        let _ = self.runtime.block_on(self.connection.close());
        Ok(())
    }
}

fn code(error: &sqlx::Error) -> Option<std::borrow::Cow<'_, str>> {
    error.as_database_error()?.code()
}

/// The type of a column that takes a value as it is, or refuses it. Types that round are [`Type::Other`].
fn kind(declared: &str) -> Type {
    use Type::{BigInteger, Boolean, Date, Decimal, Geometry, Json, Other, Real, Text, Timestamp, UtcTimestamp};
    match declared {
        "smallint" | "integer" => BigInteger,
        _ if declared.starts_with("character varying") => Text,
        _ => [Boolean, BigInteger, Real, Decimal, Text, Json, Date, Timestamp, UtcTimestamp, Geometry]
            .into_iter()
            .find(|kind| kind.sql(Dialect::Postgres) == declared)
            .unwrap_or(Other),
    }
}
