//! The plumbing that jhound's crates share and that no library offers. It knows nothing of JSON or portals.
//!
//! - A [`Replacement`] takes the place of one file, and a [`Staging`] of many in a folder, whole or not at all.
//! - A [`LockFile`] keeps two processes from doing one thing at once.
//! - [`map_in_order`] and [`OrderedQueue`] work side by side on rayon's pool, and hand on the results in order.
//! - [`runtime`] starts tokio.

mod lock_file;
mod ordered;
mod replacement;
pub mod runtime;
mod staging;

pub use crate::{
    lock_file::LockFile,
    ordered::{OrderedQueue, map_in_order},
    replacement::{Replacement, replace_without_sync},
    staging::Staging,
};
