//! Servers on loopback for jhound's tests and benchmarks.

mod postgres;

pub use postgres::Postgres;
