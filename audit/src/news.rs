//! What is news, and to whom.
//!
//! Runs of many kinds share a portal's findings, so "new in this run" is not enough: whichever run came first would use
//! up the alarm. Instead each kind of run has an *audience* of its own, such as the readers of the weekly audit, or
//! whoever rechecks one dataset. A finding has a *revision*, which rises whenever it becomes new or ends, and the store
//! notes the revision that each audience was last told, once it really has been. Whatever is later than that is news.

use jhound_analyzer::Severity;
use jhound_model::{FindingId, Listener, ResourceKey, RunId, RunKind, RunRecord, Visibility, fingerprint};
use serde::Deserialize;

use crate::{Category, Resolution};

/// Stands for those who are told of the runs of a portal with this listener, selection and reading.
pub fn audience(portal: &str, listener: Listener, selection: &str, reading: &str) -> String {
    // An audit keeps its readers when the options in its file are edited.
    let reading = if listener == Listener::Audit { "" } else { reading };
    fingerprint(&(portal, listener, selection, reading))
}

/// A finding whose latest revision an audience has not been told.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `findings` with that name")]
pub struct Untold {
    pub finding_id: FindingId,
    pub resource_key: Option<ResourceKey>,
    pub category: Category,
    pub rule: String,
    pub severity: Severity,
    pub resolution: Option<Resolution>,
    #[serde(rename = "private")]
    pub visibility: Visibility,
    /// Its latest revision.
    pub revision: u64,
    /// The run in which that came about. None if it was accepted since the last run.
    pub changed_in: Option<RunId>,
    /// As [`Sighting::extent`](crate::Sighting::extent).
    pub extent: Option<String>,
    /// The revision that the audience was last told, or 0.
    pub told_revision: u64,
    /// Someone ended it with `jhound accept`.
    pub is_accepted_by_hand: bool,
    /// It is of datasets that are known to be gone.
    pub is_confirmed_loss: bool,
    /// The run checked its resource, or a resource on its host.
    pub was_checked: bool,
}

impl Untold {
    /// Whether it is news to the audience of a run, which has been told all up to the run `told_through`.
    pub fn is_news(&self, run: &RunRecord, told_through: RunId) -> bool {
        // What came and went before the audience's time is history.
        let is_recent = self.was_told() || self.changed_in.is_none_or(|changed_in| changed_in > told_through);
        self.concerns(run) && (self.resolution.is_none() || is_recent)
    }

    /// Whether it is told as new, and not as ended.
    ///
    /// A change may have stood for long enough to be accepted before this audience has heard of it. It is still in
    /// force, and nobody has looked at it, so its alarm is still owed.
    pub fn is_new(&self) -> bool {
        let is_change = matches!(self.category, Category::Change | Category::Drift) || self.is_confirmed_loss;
        let has_timed_out = is_change && self.resolution == Some(Resolution::Accepted) && !self.is_accepted_by_hand;
        self.resolution.is_none() || (has_timed_out && self.revision > self.told_revision + 1)
    }

    /// Stands for what it is of: its resource, or the finding itself where it is of a host or a portal.
    pub(crate) fn subject(&self) -> Result<ResourceKey, FindingId> {
        self.resource_key.ok_or(self.finding_id)
    }

    fn was_told(&self) -> bool {
        self.told_revision > 0
    }

    fn concerns(&self, run: &RunRecord) -> bool {
        let is_own = self.was_told() || self.was_checked || self.changed_in == Some(run.run_id);
        match (self.category, &self.extent) {
            (Category::Portal, Some(extent)) => *extent == run.extent(),
            (Category::Portal, None) => true,
            _ => is_own || (!run.narrowed && self.visibility.is_within(run.clearance)),
        }
    }
}

/// Whether what a run has as news is `new` in the view `findings`, even where an earlier run was the first to find it.
pub fn renews(run: &RunRecord) -> bool {
    run.listener == Listener::Audit || (run.listener == Listener::Crawl && !run.narrowed && run.is_standard)
}

/// Whether anyone is told of a run. One of the user's own files prints profiles, and no news.
pub fn has_audience(run: &RunRecord) -> bool {
    run.kind == RunKind::Crawl
}
