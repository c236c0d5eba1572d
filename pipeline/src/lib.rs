//! Lists, downloads, profiles and stores portals' JSON.
//!
//! A [`Crawl`] is what one command asks for: some [`Target`]s, each a portal with its [`Settings`]. It works on many at a
//! time, and makes one *run* for each, in three steps.
//! The catalogue is *listed* into the store, every listed address is *checked*, and the run
//! is *finished*, which draws its findings. An [`Observer`] is told of each [`Event`] on the way.
//!
//! ```text
//! catalogue -> the store's list of work -> a queue for each host -> a spool -> rayon -> the store's writer
//! ```
//!
//! Each hand-over is bounded, so a slow database slows profiling, which slows downloads. What is left to do is
//! whatever has no outcome in the store. That is all that resuming a run needs, or sharing it with a [`Worker`].
//! A [`LocalRun`] stores the user's own files in the same way.

mod addresses;
mod check;
mod crawl;
mod distributed;
mod error;
mod event;
mod fetch;
mod identity;
mod listing;
mod local;
mod paging;
mod recheck;
mod round;
mod run;
mod scrub;
mod settings;
mod shared_waivers;

pub use crate::{
    crawl::{Crawl, DEFAULT_PARALLEL, Ending},
    distributed::{DEFAULT_CONNECTIONS, Worker},
    error::{Error, Result},
    event::{Event, Observer, Stage},
    fetch::{FetchError, Fetching, Pages, are_pages_of_one},
    local::LocalRun,
    scrub::profile_without,
    settings::{Mode, OwnRules, Settings, Source, Target},
};
