//! Schemas and loads, through real files and databases.

mod appends;
mod casts;
mod folders;
mod inferred;
mod json;
mod json_schema;
mod lossless;
mod mapping;
mod reloads;
mod reruns;
mod support;
mod tidy;
mod trino;
