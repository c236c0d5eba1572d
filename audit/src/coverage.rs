//! What a run could not have missed. Only there does absence mean anything.

use jhound_model::{ResourceKey, RunRecord, RunStatus, Visibility};
use serde::Deserialize;

/// The run that is being judged, and what its portal's earlier runs covered.
#[derive(Debug, Clone)]
pub struct Context {
    /// The run.
    pub run: RunRecord,
    /// The widest clearance of any earlier run that listed all that this one asks for. None if there was no such run.
    pub listed_before: Option<Visibility>,
}

/// A resource that its portal has listed, and that a run did not meet.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
pub struct Unseen {
    /// The resource.
    #[serde(rename = "resource_key")]
    pub key: ResourceKey,
    /// Who may see it.
    #[serde(rename = "private")]
    pub visibility: Visibility,
    /// A judged run has seen it.
    pub is_known: bool,
    /// A run of the same publishers met it, with the publisher that it last had.
    pub was_met_by_same_run: bool,
    /// A run of any publishers did so, and this run has met other resources of that publisher.
    pub has_publisher_in_run: bool,
}

impl Context {
    /// The context of a run, given the earlier runs of its portal.
    pub fn new(run: RunRecord, earlier: &[RunRecord]) -> Self {
        let covering = earlier.iter().filter(|old| old.status == RunStatus::Complete && old.covers(&run));
        Self { listed_before: covering.map(|old| old.clearance).max(), run }
    }

    /// Whether a resource that is met for the first time was added, and not merely missed until now.
    pub(crate) fn is_addition(&self, visibility: Visibility) -> bool {
        self.listed_before.is_some_and(|clearance| visibility.is_within(clearance))
    }

    /// Whether the run can show any resource to be gone.
    pub fn may_remove(&self) -> bool {
        self.run.status == RunStatus::Complete && !self.run.is_trial()
    }

    /// Whether the run would have met a resource if that were still listed.
    ///
    /// For a run of some publishers, the first test alone would miss an edited list of them, and the second a publisher
    /// with nothing left. A resource that has since been seen with another publisher passes neither: it has only moved.
    pub fn is_gone(&self, unseen: &Unseen) -> bool {
        let is_asked_for = !self.run.narrowed || unseen.was_met_by_same_run || unseen.has_publisher_in_run;
        self.may_remove() && is_asked_for && unseen.visibility.is_within(self.run.clearance)
    }

    /// Whether the run met every resource of the portal that has this visibility.
    pub(crate) fn met_all(&self, visibility: Visibility) -> bool {
        self.may_remove() && !self.run.narrowed && visibility.is_within(self.run.clearance)
    }
}
