//! How much of a catalogue a listing has seen.

use jhound_model::{Cause, Fault, Visibility};

use super::ChosenPublisher;

/// How much of a catalogue a listing has seen.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Coverage {
    /// Datasets so far.
    pub datasets: u64,
    /// Those of them that are of the chosen publishers.
    pub chosen: u64,
    /// How many the portal says that there are.
    pub expected: Option<u64>,
    /// Whether private datasets would have been seen.
    pub clearance: Visibility,
    /// Why the token shows none, and what to do about it.
    pub token_fault: Option<String>,
    /// The publishers that were chosen. None means all.
    pub publishers: Vec<ChosenPublisher>,
    /// Why some are missing, if any are.
    pub shortfall: Option<Fault>,
    /// What the user should know, although nothing is missing that could be had.
    pub notes: Vec<String>,
}

impl Coverage {
    /// Notes a shortfall if a catalogue has come to its end with fewer datasets than it counts.
    pub(super) fn expect_all(&mut self, listed: u64) {
        if let Some(expected) = self.expected.filter(|&expected| listed < expected) {
            let detail = format!("the portal counts {expected} datasets, but listed {listed}");
            self.shortfall.get_or_insert(Fault::new(Cause::ServerError, detail));
        }
    }
}
