//! A streaming JSON scanner and profiler.

#[macro_use]
mod macros;
mod diff;
mod error;
mod options;
mod path;
mod profile;

pub use crate::{
    diff::{Change, ChangeKind, diff},
    error::{Cause, Error, Failure, Place},
    options::{Encoding, Options, ReadOptions, Tuning, UnknownEncoding},
    path::{BadPath, Path, Step},
    profile::*,
};
