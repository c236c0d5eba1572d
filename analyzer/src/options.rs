//! What a caller may choose.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::Path;

/// How bytes become records.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// The encoding of every text that has no byte-order mark. UTF-8 if none is named.
    pub encoding: Option<Encoding>,
    /// Read one value a line and skip bad lines, even the first.
    pub lines: bool,
    /// The most bytes that a compressed input may unpack to.
    pub max_size: u64,
    /// Whether values may appear in results: examples, extremes, excerpts, the keys of maps, and any other key that
    /// looks like data. Without them, maps are collapsed whatever [`Options::maps`] says.
    pub values: bool,
    /// Sizes that change the speed and never the result.
    #[serde(skip)]
    pub tuning: Tuning,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { encoding: None, lines: false, max_size: 4 << 30, values: true, tuning: Tuning::default() }
    }
}

/// How a document is cut up for reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tuning {
    /// Bytes read and scanned at a time.
    pub window: usize,
    /// Bytes that one thread takes at a time, at least.
    pub piece: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { window: 128 << 10, piece: 1 << 20 }
    }
}

/// How a document is profiled. Equal options and an equal [`VERSION`](crate::VERSION) give an equal profile.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// How bytes become records.
    pub read: ReadOptions,
    /// Collapse objects whose keys are data to one step, `*`.
    pub maps: bool,
    /// Paths whose objects are maps, whatever `maps` says.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub maps_at: Vec<Path>,
    /// The most paths listed.
    pub max_paths: usize,
    /// The most steps in a listed path.
    pub max_depth: usize,
    /// The most values sampled at one path.
    pub sample: usize,
    /// Where the rows are. They are inferred if not given.
    pub rows: Option<Path>,
    /// Take cubes, column lists and lists under a header as they are written, without a [`Reading`](crate::Reading).
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub as_written: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            read: ReadOptions::default(),
            maps: true,
            maps_at: Vec::new(),
            max_paths: 10_000,
            max_depth: 32,
            sample: 10_000,
            rows: None,
            as_written: false,
        }
    }
}

/// A text encoding, parsed from its WHATWG label: `latin1`, `shift_jis`, `utf-16le`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

/// A label that names no encoding.
#[derive(Debug, thiserror::Error)]
#[error("no encoding is called {0:?}; try windows-1252, utf-16le or shift_jis")]
pub struct UnknownEncoding(String);

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or_else(|| UnknownEncoding(label.into()))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

serde_as_text!(Encoding);
