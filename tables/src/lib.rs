//! Schemas from JSON profiles, and lossless loading into tables.
//!
//! A load reads its inputs twice. The first pass profiles them and merges the profiles into one shape, from which a
//! [`Plan`] lays out tables and columns. The second routes each value to its cell while another thread writes the rows.

mod error;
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
mod trial;
mod trino;
mod values;

pub use crate::{
    error::Error,
    json_schema::json_schema,
    mapping::Mapping,
    names::TableName,
    plan::{Note, Plan, PlanOptions},
    table::Dialect,
    target::{BadTarget, FileFormat, Mode, Receipt, Target},
    trino::{Fault, Trino, trino},
};

type Result<T, E = Error> = std::result::Result<T, E>;
