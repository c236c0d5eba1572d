//! Values on their way out of a database, the same from both.

use std::fmt::Write;

use jhound_model::Value;
use jiff::Timestamp;
use sqlx::{
    Column, Decode, Postgres, Row, TypeInfo, ValueRef,
    error::BoxDynError,
    postgres::{PgRow, PgValueFormat, PgValueRef},
};
use sqlx_sqlite::{Sqlite, SqliteRow};

/// PostgreSQL counts time from the year 2000.
pub(super) const POSTGRES_EPOCH_MICROS: i64 = 946_684_800_000_000;

pub(crate) fn sqlite_values(row: &SqliteRow) -> sqlx::Result<Vec<Value>> {
    let cell = |column: &sqlx_sqlite::SqliteColumn| {
        let value = row.try_get_raw(column.ordinal())?;
        if value.is_null() {
            return Ok(Value::Null);
        }
        let stored = value.type_info().into_owned();
        let decoded = match stored.name() {
            "INTEGER" if column.type_info().name() == "BOOLEAN" => Decode::<Sqlite>::decode(value).map(Value::Bool),
            "INTEGER" => Decode::<Sqlite>::decode(value).map(Value::Int),
            "REAL" => Decode::<Sqlite>::decode(value).map(Value::Float),
            "TEXT" => Decode::<Sqlite>::decode(value).map(Value::Text),
            _ => Decode::<Sqlite>::decode(value).map(Value::Bytes),
        };
        decoded.map_err(sqlx::Error::Decode)
    };
    row.columns().iter().map(cell).collect()
}

pub(crate) fn postgres_values(row: &PgRow) -> sqlx::Result<Vec<Value>> {
    (0..row.len()).map(|index| of_postgres(row.try_get_raw(index)?).map_err(sqlx::Error::Decode)).collect()
}

fn of_postgres(value: PgValueRef<'_>) -> Result<Value, BoxDynError> {
    if value.is_null() {
        return Ok(Value::Null);
    }
    let is_binary = value.format() == PgValueFormat::Binary;
    let kind = value.type_info().into_owned();
    Ok(match kind.name() {
        "BOOL" => Value::Bool(Decode::<Postgres>::decode(value)?),
        "INT2" | "INT4" | "INT8" => Value::Int(Decode::<Postgres>::decode(value)?),
        "BYTEA" if is_binary => Value::Bytes(value.as_bytes()?.into()),
        "FLOAT8" => Value::Float(Decode::<Postgres>::decode(value)?),
        "NUMERIC" if is_binary => number(&numeric_as_text(value.as_bytes()?).ok_or("a number is cut short")?),
        "NUMERIC" | "FLOAT4" => number(value.as_str()?),
        "TIMESTAMPTZ" if is_binary => {
            let micros: i64 = Decode::<Postgres>::decode(value)?;
            Value::Text(Timestamp::from_microsecond(micros.saturating_add(POSTGRES_EPOCH_MICROS))?.to_string())
        }
        "TIMESTAMPTZ" => {
            let text = value.as_str()?;
            Value::Text(text.parse::<Timestamp>().map_or_else(|_| text.into(), |time| time.to_string()))
        }
        _ => Value::Text(value.as_str()?.into()),
    })
}

/// An integer too long for 64 bits stays text, so that it keeps every digit.
fn number(text: &str) -> Value {
    let is_whole = !text.contains(['.', 'e']);
    let parsed = if is_whole { text.parse().ok().map(Value::Int) } else { text.parse().ok().map(Value::Float) };
    parsed.unwrap_or_else(|| Value::Text(text.into()))
}

/// Every `sum` on PostgreSQL is a `numeric`: four 16-bit words of header, then digits in base 10,000.
fn numeric_as_text(bytes: &[u8]) -> Option<String> {
    let words: Vec<i16> = bytes.as_chunks().0.iter().map(|&word| i16::from_be_bytes(word)).collect();
    let (&[_, weight, sign, scale], digits) = words.split_first_chunk()?;
    let digit = |power: i16| usize::try_from(weight - power).ok().and_then(|at| digits.get(at)).unwrap_or(&0);
    let mut text = String::from(if sign == 0x4000 { "-" } else { "" });
    for power in (-(scale + 3) / 4..=weight.max(0)).rev() {
        let _ = write!(text, "{}{:04}", if power == -1 { "." } else { "" }, digit(power));
    }
    Some(text)
}
