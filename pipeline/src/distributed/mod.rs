//! Sharing a run among machines, through a job queue in its PostgreSQL database.
//!
//! The process that began a run [leads](lead) it: it cuts the work into [batches](batch) of one host each, puts them
//! in the [`queue`], and watches the store until every resource has an outcome. Each [`worker`], the leader among
//! them, takes the batches that it is trusted with and checks them as a local run would.

mod batch;
mod lead;
mod queue;
mod worker;

pub(crate) use self::lead::Leader;
pub use self::worker::{DEFAULT_CONNECTIONS, Worker};
