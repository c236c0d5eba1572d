//! The one place that knows how SQLite and PostgreSQL differ, so that every query is written once.
//!
//! Parameters are `$1`, `$2` and so on. A list is one parameter: `WHERE id IN (EACH $1)`.
//! Rows become any `Deserialize` type: a struct by column names, a tuple by position, anything else from the first column.

mod bulk;
mod packed;
mod param;
mod row;
mod session;
mod value;

pub(crate) use self::{
    packed::Packed,
    param::{Param, params, to_json},
    session::{Link, Pool, Session},
    value::{postgres_values, sqlite_values},
};
