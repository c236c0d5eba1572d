//! One pass over a portal, or over the user's own files.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Cause, RunId, Visibility, stable_names};

stable_names! {
    /// What a run reads.
    #[derive(Default)]
    pub enum RunKind {
        /// A portal.
        #[default]
        Crawl,
        /// The user's own files.
        Profile,
    }
}

stable_names! {
    /// How far a run has come.
    pub enum RunStatus {
        /// Begun, and not yet ended. It may have been interrupted.
        Running,
        /// Everything that was asked for was listed and checked.
        Complete,
        /// Ended with something left out.
        Incomplete,
        /// The portal could not be crawled at all.
        Failed,
    }
}

stable_names! {
    /// Who waits for the news of a run. None of them uses up another's.
    #[derive(Default)]
    pub enum Listener {
        /// Whoever runs `jhound crawl`.
        #[default]
        Crawl,
        /// The readers of an audit that is run as its file says.
        Audit,
        /// Whoever narrows an audit, or gives it other options, on the command line.
        Recheck,
    }
}

/// A run. Its counts are there once it has ended; all but `listed` count each member of a zip.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `runs` with that name")]
pub struct RunRecord {
    pub run_id: RunId,
    pub portal: String,
    pub kind: RunKind,
    pub status: RunStatus,
    pub started_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    pub narrowed: bool,
    /// Names the publishers, where a narrowed run asked for everything of theirs.
    #[serde(skip_serializing)]
    pub publishers: Option<String>,
    /// What its token, or the lack of one, let it list.
    #[serde(skip_serializing, rename = "sees_private")]
    pub clearance: Visibility,
    /// Findings and changes were drawn from it. That is not so of a run that is running, or was given up.
    #[serde(skip_serializing)]
    pub judged: bool,
    pub note: Option<String>,
    pub listed: Option<u64>,
    pub ok: Option<u64>,
    pub broken: Option<u64>,
    pub unknown: Option<u64>,
    pub bytes: Option<u64>,
    pub cause: Option<Cause>,
    /// Who waits for its news.
    #[serde(skip_serializing)]
    pub listener: Listener,
    /// Stands for the part of the catalogue that it asked for. Empty for all of it.
    #[serde(skip_serializing)]
    pub selection: String,
    /// Stands for the options that it profiled with. Empty for the defaults.
    #[serde(skip_serializing)]
    pub reading: String,
    /// Those are the options by which its portal's shapes are followed.
    #[serde(skip_serializing)]
    pub is_standard: bool,
}

/// What the extent of a run with a token starts with.
const PRIVATE_EXTENT: &str = "private ";

impl RunRecord {
    /// Whether it was of a search, of some datasets or of the first few resources.
    pub fn is_trial(&self) -> bool {
        self.narrowed && self.publishers.is_none()
    }

    /// Stands for all that it would list: its selection, with or without private datasets.
    pub fn extent(&self) -> String {
        if self.clearance.is_private() { format!("{PRIVATE_EXTENT}{}", self.selection) } else { self.selection.clone() }
    }

    /// The clearance that a run needs to list an [extent](Self::extent).
    pub fn clearance_of(extent: &str) -> Visibility {
        Visibility::private_if(extent.starts_with(PRIVATE_EXTENT))
    }

    /// Whether it asked for all that another run did.
    pub fn covers(&self, other: &Self) -> bool {
        !self.narrowed || (!self.is_trial() && self.publishers == other.publishers)
    }
}
