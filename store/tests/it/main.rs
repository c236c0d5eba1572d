//! One suite for both databases.

#[macro_use]
mod support;

mod changes;
mod findings;
mod named;
mod opening;
mod promises;
mod reading;
mod runs;
mod storing;
