//! What tells whether some bytes have been profiled already.

use jhound_analyzer::{Options, VERSION, named_as_lines};
use jhound_model::fingerprint;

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

    /// Whether this analyzer, with these options, would read the bytes as they were read then.
    pub fn is_current(&self, options: &Options) -> bool {
        [false, true].into_iter().any(|as_lines| Self::fingerprint(&self.hash, as_lines, options) == self.fingerprint)
    }

    /// The hash of the bytes.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    fn fingerprint(hash: &str, as_lines: bool, options: &Options) -> String {
        fingerprint(&(hash, as_lines, VERSION, options))
    }
}
