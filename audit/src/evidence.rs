//! What the profiles of documents show.

use std::collections::HashMap;

use jhound_analyzer::{Diff, Finding, Profile, diff};
use jhound_model::DocumentId;

use crate::drift::Measures;

/// As much of some profiles as a judgement needs. A profile may be megabytes, and this is small.
#[derive(Debug, Default)]
pub struct Evidence {
    /// The rules that each document breaks. One that is missing breaks none.
    pub findings: HashMap<DocumentId, Vec<Finding>>,
    /// How a new document stands to an old one. A pair that is missing could not be compared.
    pub comparisons: HashMap<[DocumentId; 2], Comparison>,
    /// The measures of each document in a pair that has [changed](Comparison::Changed).
    pub measures: HashMap<DocumentId, Measures>,
}

/// How one document stands to another.
#[derive(Debug, Clone)]
pub enum Comparison {
    /// They are the same bytes, so whatever differs is the doing of jhound or its options.
    SameBytes,
    /// They were profiled with options that give other paths.
    OtherOptions,
    /// The profile of one of them is not there.
    Unread,
    /// The publisher has changed the bytes, and this is what became of their shape.
    Changed(Diff),
}

impl Evidence {
    pub(crate) fn findings_of(&self, document: Option<DocumentId>) -> &[Finding] {
        document.and_then(|document| self.findings.get(&document)).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn between(&self, old: DocumentId, new: DocumentId) -> &Comparison {
        if old == new {
            &Comparison::SameBytes
        } else {
            self.comparisons.get(&[old, new]).unwrap_or(&Comparison::Unread)
        }
    }
}

impl Comparison {
    /// What became of the shape, if the publisher changed the bytes and they could be compared.
    pub(crate) fn diff(&self) -> Option<&Diff> {
        match self {
            Self::Changed(diff) => Some(diff),
            Self::SameBytes | Self::OtherOptions | Self::Unread => None,
        }
    }
}

/// What a profile was made from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    /// The hash of the bytes.
    pub hash: String,
    /// Stands for the options that decide which paths there are.
    pub shaping: String,
    /// The version of the analyzer.
    pub analyzer: u32,
}

impl Origin {
    /// How a later profile stands to this one, where that can be told without reading either.
    pub fn settles(&self, later: &Self) -> Option<Comparison> {
        if self.hash == later.hash {
            Some(Comparison::SameBytes)
        } else {
            (self.shaping != later.shaping).then_some(Comparison::OtherOptions)
        }
    }

    /// How a later profile stands to this one's where that is not [settled](Self::settles), with the measures of both.
    ///
    /// Another analyzer may find other rows and columns in the same kind of file, and that is no change of the publisher's.
    /// Two such profiles are compared as the files are written, which every analyzer sees alike.
    pub fn compare(&self, later: &Self, mut old: Profile, mut new: Profile) -> (Comparison, [Measures; 2]) {
        let mut measures = [&old, &new].map(Measures::of);
        let is_read_alike = old.rows_path == new.rows_path && old.columns.is_empty() && new.columns.is_empty();
        if self.analyzer != later.analyzer && !is_read_alike {
            measures[0] = measures[1].clone();
            let has_emptied = new.row_count == 0;
            for profile in [&mut old, &mut new] {
                profile.rows_path = None;
                profile.columns.clear();
            }
            if !has_emptied {
                new.row_count = old.row_count;
            }
        }
        (Comparison::Changed(diff(&old, &new)), measures)
    }
}
