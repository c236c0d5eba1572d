//! Lists, downloads, profiles and stores a portal's JSON.
//!
//! Data goes one way: the catalogue, the store's list of work, a queue for each host, a spool, rayon, the store's
//! writer. Each step is bounded, so a slow database slows profiling, which slows downloads. What is left to do is
//! whatever has no outcome in the store, and that is all that resuming a run, or sharing it among workers, needs.

mod check;
mod crawl;
mod distributed;
mod error;
mod event;
mod fetch;
mod identity;
mod local;
mod scrub;
mod settings;

pub use crate::{
    crawl::{Crawl, Ending, Mode},
    distributed::{DEFAULT_CONNECTIONS, Worker},
    error::{Error, Result},
    event::{Event, Observer},
    fetch::fetch_input,
    local::LocalRun,
    scrub::profile_without,
    settings::Settings,
};
