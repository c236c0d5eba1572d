//! Tests that run the `jhound` binary.

mod audit;
#[cfg(unix)]
mod bad_databases;
#[cfg(target_os = "linux")]
mod bad_machines;
#[cfg(unix)]
mod browser;
mod check;
mod crawl;
mod families;
mod load;
mod manual;
mod packed;
mod paging;
mod pooled;
#[cfg(unix)]
mod postgres_addresses;
#[cfg(unix)]
mod printed_commands;
mod profile;
mod promises;
mod proportion;
mod readings;
mod report;
#[cfg(unix)]
mod report_in_browser;
mod schema;
mod secrets;
mod sql;
mod temp_project;
mod transform;
#[cfg(unix)]
mod unreadable;
#[cfg(unix)]
mod upgrade;
