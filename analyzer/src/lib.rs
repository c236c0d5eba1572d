//! A streaming JSON scanner and profiler: bytes in, [`Profile`] out, in bounded memory and on all cores.
//!
//! An [`Input`] is a file, a stream or bytes, packed or not. It holds one [`Document`], or one for each JSON member of
//! a zip. The [`Profile`] of a document has a [`Field`] for each path, and a [`Finding`] for each rule that it breaks.
//! Its *records* are its top-level values, or the items of a top-level array. Its *rows* are the collection that a
//! person would call the data, which may lie deep inside one record.
//!
//! ```text
//!  Input ──input──► Document ──scan──► tokens ──tally, values──► tree of paths ──explain, formats──► Profile
//! ```
//!
//! | Module | Does |
//! |---|---|
//! | `input` | unpacks and decodes, so that a document is UTF-8 that can be read at any offset |
//! | [`scan`] | validates the text, and hands each token to a visitor |
//! | `tally` | is the visitor that counts into a tree of paths, with the passes and threads that drive it |
//! | `values` | measures the strings and numbers at one path |
//! | [`formats`] | knows each format: how it is recognised, where its rows are, and which fields are its own |
//! | `explain` | turns the tree into fields and findings |
//! | [`diff`](diff()) | compares two profiles |
//!
//! A comment that gives a saving in per cent compares CPU time on one thread with that of the plain way to do the same,
//! on the kind of input that it names. `docs/speed.md` says how.
//!
//! # Examples
//!
//! ```
//! use jhound_analyzer::{Input, Kind, Options, Rule};
//!
//! let text = r#"{"updated": "2026-05-04", "docks": [{"size": 12}, {"size": "9"}, {"size": 30, "shut": true}]}"#;
//! let profile = Input::bytes("docks.json", text).profile(&Options::default()).remove(0).result?;
//!
//! assert_eq!((profile.kind, profile.rows_path.as_deref(), profile.row_count), (Kind::Other, Some("docks[]"), 3));
//! assert_eq!(profile.field("docks[].size").unwrap().counts.mix(), "num 67% · str 33%");
//! assert_eq!(profile.field("shut").unwrap().absent_rows, Some(2));
//! assert!(profile.breaks(Rule::MixedTypes));
//! # Ok::<(), jhound_analyzer::Error>(())
//! ```
//!
//! A document that cannot be read gives a [`Failure`] that says what it is instead, or what the mistake is and where.
//!
//! ```
//! use jhound_analyzer::{Cause, Error, Input, Options};
//!
//! let outcome = Input::bytes("docks.json", "[1,\n 2,]").profile(&Options::default()).remove(0);
//! let Err(Error::Document(failure)) = outcome.result else { panic!("it has a trailing comma") };
//!
//! assert_eq!((failure.cause, failure.place.unwrap().line), (Cause::Malformed, 2));
//! ```
//!
//! To read the tokens themselves, give [`Document::scan`] a [`scan::Visitor`]. To compare two profiles, see [`diff()`].

#[macro_use]
mod macros;
mod diff;
mod error;
mod explain;
pub mod formats;
mod input;
mod json;
mod key_words;
pub mod memory;
mod options;
mod outline;
mod path;
mod place;
mod profile;
mod reading;
pub mod scan;
mod simd;
mod tally;
mod values;
pub mod walk;
pub mod words;

pub use jhound_model::{Cause, Packing, file_name::named_as_lines};

pub use crate::{
    diff::{Change, ChangeKind, Diff, diff},
    error::{Error, Failure},
    explain::Inspection,
    formats::Kind,
    input::{Document, Found, Input, Outcome, PassedOver, find_files},
    key_words::names_a_code,
    options::{Encoding, Options, ReadOptions, Tuning, UnknownEncoding},
    path::{BARE_RECORD, BadPath, FieldPath, Path, Step},
    place::Place,
    profile::*,
    reading::{Poll, Precedent, Precedents, Reading},
    values::literal,
};

/// Rises whenever the profile of the same bytes under the same options may differ.
pub const VERSION: u32 = 5;
