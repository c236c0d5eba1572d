//! Tests that run the `jhound` binary.

mod audit;
#[cfg(unix)]
mod bad_databases;
#[cfg(unix)]
mod browser;
mod crawl;
mod desk;
mod families;
mod profile;
mod report;
#[cfg(unix)]
mod report_in_browser;
mod sql;
mod transform;
