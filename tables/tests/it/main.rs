//! Schemas and loads, through real files and databases.

mod casts;
mod folders;
mod json;
mod json_schema;
mod lossless;
mod mapping;
mod reloads;
mod reruns;
mod support;
mod trino;
mod unaided;
