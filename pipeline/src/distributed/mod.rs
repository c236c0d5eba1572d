//! Sharing a run among machines, through a job queue in its PostgreSQL database.

mod batch;
mod lead;
mod queue;
mod worker;

pub(crate) use self::lead::{Leader, lead};
pub use self::worker::{DEFAULT_CONNECTIONS, Worker};
