//! Schemas from JSON profiles, and lossless loading into tables.
//!
//! # Concepts
//!
//! - A *shape* says what the values at each path look like. The profiles of all inputs merge into one.
//!   [`json_schema`] and [`trino`] print a shape in another language.
//! - A [`Plan`] lays out tables and columns that hold every value of a shape. It is [inferred](Plan::inferred), or
//!   [follows](Plan::mapped) a [`Mapping`] that the user wrote.
//! - A [tidy](Style::Tidy) plan has only the rows, under plain names, with the types and geometries that their format declares.
//! - A [`Target`] is where the tables go: SQLite, PostgreSQL, or a folder of CSV or Parquet files. Its *catalog* records
//!   what earlier loads made there, and a [`Mode`] says what to do about that.
//!
//! # How a load goes
//!
//! | step | module | does |
//! |---|---|---|
//! | survey | `sources`, `survey`, `plan::corpus` | profiles each document, rewrites it if its rows need a reading, and merges the shapes |
//! | layout | `plan::layout` | turns the shape into a tree that says which table or field each path goes to |
//! | trial | `plan::trial`, `plan::columns` | reads the values where a profile cannot settle a type, and makes the columns |
//! | reconcile | `target::reconcile`, `target::reload` | fits the plan to the tables that are there |
//! | write | `rows`, `target` | routes each value to its cell, while another thread writes the batches of rows |
//!
//! The target changes in one transaction, and a [`Receipt`] accounts for every value.

mod error;
mod geo;
mod header;
mod json_schema;
mod mapping;
mod names;
mod plan;
mod rows;
mod shape;
mod sources;
mod survey;
mod table;
mod target;
mod tidy;
mod trino;
mod values;

pub use crate::{
    error::Error,
    json_schema::{Openness, json_schema},
    mapping::Mapping,
    names::TableName,
    plan::{BadLines, ColumnType, MixedCrs, Note, OnDrift, Plan, PlanOptions, StandIns, StoredLayout, Style},
    table::Dialect,
    target::{BadTarget, FileFormat, Key, Mode, Receipt, RepeatedKeys, Target},
    trino::{Trino, TrinoFault, trino},
};

type Result<T, E = Error> = std::result::Result<T, E>;
