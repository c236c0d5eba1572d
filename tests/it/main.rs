//! Tests that run the `jhound` binary.

mod audit;
#[cfg(unix)]
mod bad_databases;
mod crawl;
#[allow(dead_code, reason = "each module of tests uses a part")]
mod desk;
mod profile;
mod sql;
mod transform;
