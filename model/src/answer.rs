//! The answer to a query, the same from either database.

use std::fmt;

use serde::{Serialize, Serializer};

/// A piece of a result.
#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    /// The names of the columns. They come first, and once.
    Columns(Vec<String>),
    /// A row.
    Row(Vec<Value>),
}

/// One cell of a result. Times are text, as in RFC 3339. Null displays as nothing.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Bytes(#[serde(serialize_with = "as_text")] Vec<u8>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => fmt::Debug::fmt(value, f),
            Self::Text(value) => value.fmt(f),
            // As PostgreSQL writes `bytea`.
            Self::Bytes(bytes) => {
                f.write_str("\\x").and_then(|()| bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")))
            }
        }
    }
}

fn as_text<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&Value::Bytes(bytes.into()))
}
