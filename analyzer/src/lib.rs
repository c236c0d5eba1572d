//! A streaming JSON scanner and profiler.

#[macro_use]
mod macros;
mod diff;
mod error;
mod explain;
mod input;
mod lanes;
mod options;
mod path;
mod place;
mod profile;
pub mod scan;
mod tally;
mod values;

pub use crate::{
    diff::{Change, ChangeKind, diff},
    error::{Cause, Error, Failure},
    input::{Document, Found, Input, Outcome, find_files, named_as_lines},
    options::{Encoding, Options, ReadOptions, Tuning, UnknownEncoding},
    path::{BadPath, Path, Step},
    place::Place,
    profile::*,
};

/// Rises whenever the profile of the same bytes under the same options may differ.
pub const VERSION: u32 = 1;
