//! What tells whether some bytes have been profiled already.

use std::collections::BTreeMap;

use jhound_analyzer::{Options, VERSION, named_as_lines};
use jhound_model::{Completeness, fingerprint};
use serde_json::{Value, json};

const ALL_PAGES: &str = " all pages";

/// Bytes, as one version of the analyzer reads them with one set of options.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ContentKey {
    pub(crate) hash: String,
    pub(crate) fingerprint: String,
}

impl ContentKey {
    /// `hash` is the BLAKE3 hash of the bytes in hexadecimal, and `name` is what the analyzer is told they are called.
    pub fn new(hash: &str, name: &str, options: &Options) -> Self {
        Self { hash: hash.into(), fingerprint: Self::fingerprint(hash, named_as_lines(name), options) }
    }

    /// Stands for any bytes of which only the start was read. Nothing is stored under it.
    pub(crate) fn unread() -> Self {
        Self { hash: String::new(), fingerprint: String::new() }
    }

    /// The same bytes, of which the analyzer is told more than they say.
    pub fn known_to_be(mut self, completeness: Completeness) -> Self {
        self.fingerprint += &match completeness {
            Completeness::Unstated => String::new(),
            Completeness::LinksOn => " links on".into(),
            Completeness::StopsAt(rows) => format!(" stops at {rows}"),
            Completeness::AllWanted { .. } => ALL_PAGES.into(),
        };
        self
    }

    /// Whether the bytes are all the pages of their address.
    pub fn is_all_pages(&self) -> bool {
        self.fingerprint.ends_with(ALL_PAGES)
    }

    /// Whether this analyzer, with these options, would read the bytes as they were read then.
    pub fn is_current(&self, options: &Options) -> bool {
        let reads_alike = |as_lines| self.fingerprint.starts_with(&Self::fingerprint(&self.hash, as_lines, options));
        [false, true].into_iter().any(reads_alike)
    }

    /// The hash of the bytes.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    fn fingerprint(hash: &str, as_lines: bool, options: &Options) -> String {
        fingerprint(&(hash, as_lines, VERSION, options))
    }
}

/// Stands for the options that bear on the paths and findings of a profile. Empty for the defaults.
///
/// Only what differs from the defaults counts, so the answer stays the same when jhound gains an option.
pub fn reading_of(options: &Options) -> String {
    let defaults = Options::default();
    let mut options = Options { sample: defaults.sample, ..options.clone() };
    options.read.max_size = defaults.read.max_size;
    let mut set = differences(json!(options.read), &json!(defaults.read));
    options.read = defaults.read.clone();
    set.extend(differences(json!(options), &json!(defaults)));
    if set.is_empty() { String::new() } else { fingerprint(&set) }
}

fn differences(options: Value, defaults: &Value) -> BTreeMap<String, Value> {
    let Value::Object(members) = options else { return BTreeMap::new() };
    members.into_iter().filter(|(name, value)| defaults[name] != *value).collect()
}
