//! What a transform is asked to do.

use jhound_analyzer::{Path, Precedent};

use crate::limits::Limits;

/// What a spec is applied to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Scope {
    /// The whole document, as in JOLT; in JSON Lines, each line.
    #[default]
    Whole,
    /// Each row, where the document's profile finds them.
    Rows,
    /// Each value at a path, such as `data.stations[]`; with an empty path, each record.
    RowsAt(Path),
}

/// How a document is transformed.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// What the spec is applied to.
    pub scope: Scope,
    /// How other inputs have their rows, which settles what a document leaves open. See [`agree_on_rows`](crate::agree_on_rows).
    pub precedent: Precedent,
    /// Paths whose objects are maps, so that their entries may be the rows.
    pub maps_at: Vec<Path>,
    /// Take cubes, column lists and lists under a header as plain JSON, without gathering their rows.
    pub as_written: bool,
    /// Indent the results.
    pub pretty: bool,
    /// Leave out the results that are only `null`. They are still counted.
    pub drop_null: bool,
    /// Fill in [`Summary::dropped`].
    pub explain: bool,
    /// What any one value may cost.
    pub limits: Limits,
}
