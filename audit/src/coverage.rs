//! What a run can speak for: what it could not have missed, and whether it read documents as the runs before it did.

use jhound_model::{Listener, ResourceKey, RunKind, RunRecord, RunStatus, Visibility};
use jiff::Timestamp;
use serde::Deserialize;

use crate::{Listing, Policy};

/// The run that is being judged, and how it stands to its portal's earlier runs.
#[derive(Debug, Clone)]
pub struct Context {
    /// The run.
    pub run: RunRecord,
    /// How its listing went.
    pub listing: Listing,
    /// The operator's own rules.
    pub policy: Policy,
    /// When it ended.
    pub now: Timestamp,
    /// The widest clearance of any earlier run that listed all that this one asks for. None if there was no such run.
    listed_before: Option<Visibility>,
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
    /// The context of a run, given the earlier runs of its portal, the oldest first. It settles [`RunRecord::is_standard`].
    pub fn new(mut run: RunRecord, listing: Listing, earlier: &[RunRecord], now: Timestamp) -> Self {
        run.is_standard = is_standard(&run, earlier);
        let covering = earlier.iter().filter(|old| old.status == RunStatus::Complete && old.covers(&run));
        Self { listed_before: covering.map(|old| old.clearance).max(), run, listing, policy: Policy::default(), now }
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

    /// Whether the run listed all that lies in an [extent](RunRecord::extent).
    pub(crate) fn lists_all_of(&self, extent: &str) -> bool {
        self.met_all(RunRecord::clearance_of(extent))
    }

    /// Whether the run met every resource with this visibility in the datasets that it met.
    pub(crate) fn met_whole_datasets(&self, visibility: Visibility) -> bool {
        let are_whole = self.listing.has_whole_datasets || !self.run.is_trial();
        are_whole && self.run.status == RunStatus::Complete && visibility.is_within(self.run.clearance)
    }
}

/// Whether a run reads documents in the way by which its portal's shapes are followed.
///
/// Profiles that were made with other options cannot be compared. If every run could replace the last good versions,
/// one try with `--rows` would hide a breaking change from the next audit. So the options of an audit are the standard.
/// Where there is no audit, those of the first whole crawl are, until two whole crawls in a row have used others.
fn is_standard(run: &RunRecord, earlier: &[RunRecord]) -> bool {
    let read = || earlier.iter().filter(|old| old.judged && old.status != RunStatus::Failed);
    let standard = read().rfind(|old| old.is_standard).map_or("", |old| &old.reading);
    let is_audited = earlier.iter().any(|old| old.listener == Listener::Audit);
    let repeats_itself = || read().rfind(|old| !old.narrowed).is_none_or(|old| old.reading == run.reading);
    run.kind == RunKind::Profile
        || run.listener == Listener::Audit
        || run.reading == standard
        || read().next().is_none()
        || (run.listener == Listener::Crawl && !run.narrowed && !is_audited && repeats_itself())
}
