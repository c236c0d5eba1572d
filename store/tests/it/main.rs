//! One suite for both databases.

#[macro_use]
mod support;
mod runs;
