//! How much of a catalogue a listing has seen.

use jhound_model::Visibility;

/// How much of a catalogue a listing has seen.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Coverage {
    /// Datasets so far.
    pub datasets: u64,
    /// How many the portal says that there are.
    pub expected: Option<u64>,
    /// Whether private datasets would have been seen.
    pub clearance: Visibility,
    /// Why the token shows none, and what to do about it.
    pub token_fault: Option<String>,
    /// The chosen publishers of which no dataset has been seen.
    pub unmet_publishers: Vec<String>,
    /// Why some are missing, if any are.
    pub shortfall: Option<String>,
    /// What the user should know, although nothing is missing that could be had.
    pub notes: Vec<String>,
}
