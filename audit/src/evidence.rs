//! What the profiles of documents show.

use std::collections::HashMap;

use jhound_analyzer::{Change, Finding};
use jhound_model::DocumentId;

/// As much of some profiles as a judgement needs. A profile may be megabytes, and this is small.
#[derive(Debug, Default)]
pub struct Evidence {
    /// The rules that each document breaks. One that is missing breaks none.
    pub findings: HashMap<DocumentId, Vec<Finding>>,
    /// The differences from an old document to a new one. A pair that is missing has none.
    pub differences: HashMap<[DocumentId; 2], Vec<Change>>,
}

impl Evidence {
    pub(crate) fn findings_of(&self, document: Option<DocumentId>) -> &[Finding] {
        document.and_then(|document| self.findings.get(&document)).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn between(&self, old: DocumentId, new: DocumentId) -> &[Change] {
        self.differences.get(&[old, new]).map_or(&[], Vec::as_slice)
    }
}

/// What a profile was made from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    /// The hash of the bytes.
    pub hash: String,
    /// Stands for the options that decide which paths there are.
    pub shaping: String,
}

impl Origin {
    /// Whether what differs between two profiles is the publisher's doing, and not that of jhound or its options.
    pub fn is_comparable_with(&self, other: &Self) -> bool {
        self.hash != other.hash && self.shaping == other.shaping
    }
}
