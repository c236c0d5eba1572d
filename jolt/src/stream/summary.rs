//! What a transform has to tell.

use jhound_analyzer::Place;

use crate::explain::Dropped;

/// What happened to a document besides its results.
#[derive(Debug, Clone, Default)]
pub struct Summary {
    /// How many results there were.
    pub results: u64,
    /// How many of them are only `null`, as when a shift matches nothing.
    pub nulls: u64,
    /// Repeats of a key inside one object. As in JOLT, the last value is the one that rules see.
    pub repeated_keys: u64,
    /// The first such key, and where its object starts.
    pub first_repeated_key: Option<(String, Place)>,
    /// Lines of JSON Lines that were skipped.
    pub malformed_lines: u64,
    /// The mistake in the first of them, and its place.
    pub first_malformed_line: Option<(String, Place)>,
    /// Values on the way to the rows that were skipped for their shape, such as an object where the path has `[]`.
    /// Nulls are not counted.
    pub misfits: u64,
    /// The path to the rows, and where the first such value starts.
    pub first_misfit: Option<(String, Place)>,
    /// What shifts left behind, if [`Options::explain`] is set.
    pub dropped: Dropped,
}
