//! The life of a finding: new, open, ended in one of four ways, and perhaps new again.

use jhound_analyzer::Severity;
use jhound_model::{DocumentId, FindingId, ResourceKey, Visibility, stable_names};
use jiff::Timestamp;
use serde::Deserialize;

use crate::rules::Rule;

stable_names! {
    /// What kind of trouble a finding is.
    pub enum Category {
        /// The verdict is `broken`.
        Broken,
        /// The verdict has been `unknown` for several runs in a row.
        Unreachable,
        /// A whole host does not answer.
        Host,
        /// A usable document breaks a rule.
        Quality,
        /// A document changed in a way that breaks its readers.
        Change,
        /// The portal itself, or its catalogue, has failed.
        Portal,
        /// The data keeps its shape, and has stopped changing or is no longer what it was.
        Drift,
        /// The data does not meet what the operator expects or asks of it.
        Check,
    }
}

stable_names! {
    /// Where a finding stands after its portal's latest run.
    pub enum State {
        /// It was news in that run: found, found again after it had ended, or made an error.
        New,
        /// It had been told before that run.
        Open,
        /// It has ended, in the way that its [`Resolution`] says.
        Fixed,
    }
}

stable_names! {
    /// How a finding ended. Only the first is called "fixed" where people read it.
    pub enum Resolution {
        /// The fault is gone, and the resource is usable.
        Mended,
        /// What was at fault is no longer listed, labelled JSON or found fault with, though nobody mended it.
        Withdrawn,
        /// It is still broken, for another cause.
        Replaced,
        /// Someone accepted it, or it is a change that has stood for long enough.
        Accepted,
    }
}

/// A problem as one run sees it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `findings` with that name")]
pub struct Sighting {
    pub resource_key: Option<ResourceKey>,
    pub member: Option<String>,
    pub host: Option<String>,
    pub dataset: Option<String>,
    pub publisher: Option<String>,
    #[serde(rename = "private")]
    pub visibility: Visibility,
    pub category: Category,
    pub rule: String,
    pub severity: Severity,
    pub path: Option<String>,
    pub detail: String,
    pub fix: String,
    pub count: u64,
    /// For a host: the runs in a row that found it down.
    pub runs_down: u64,
    /// For a breaking change: the version before it, whose shape must return.
    pub old_document: Option<DocumentId>,
    /// For a confirmed loss of datasets: how many there were before it.
    pub old_datasets: Option<u64>,
    /// For a failed listing: the [extent](jhound_model::RunRecord::extent) that was asked for.
    pub extent: Option<String>,
    /// For drift: the level that must return, as JSON. For a check of the operator's own: what the row is known by.
    pub basis: Option<String>,
}

impl Sighting {
    /// One public sighting of a rule, which is not yet of anything.
    pub(crate) fn of<T>(rule: &Rule<T>, detail: String, fix: &str) -> Self {
        Self {
            resource_key: None,
            member: None,
            host: None,
            dataset: None,
            publisher: None,
            visibility: Visibility::Public,
            category: rule.category,
            rule: rule.name.into(),
            severity: rule.severity,
            path: None,
            detail,
            fix: fix.into(),
            count: 1,
            runs_down: 0,
            old_document: None,
            old_datasets: None,
            extent: None,
            basis: None,
        }
    }

    /// Names it after the cause, change or rule that it met.
    pub(crate) fn named(self, name: impl Into<&'static str>) -> Self {
        Self { rule: name.into().into(), ..self }
    }

    /// Whether it is of something that happened once, so that to see it again is to see it happen again.
    fn is_event(&self) -> bool {
        let has_drifted = self.category == Category::Drift && self.basis.is_some();
        self.category == Category::Change || has_drifted || self.old_datasets.is_some()
    }
}

/// A problem that some run has seen.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Finding {
    /// Its number.
    #[serde(rename = "finding_id")]
    pub id: FindingId,
    /// How it ended, if it has.
    pub resolution: Option<Resolution>,
    /// Someone accepted it by hand, and no run has yet seen it gone. Until one does, seeing it is no news.
    pub lingers: bool,
    /// When it was last found after not being there.
    pub opened_at: Timestamp,
    /// How it was last seen.
    #[serde(flatten)]
    pub last: Sighting,
}

impl Finding {
    /// Whether it is new or open.
    pub fn is_open(&self) -> bool {
        self.resolution.is_none()
    }

    /// Whether the problem was there when it was last looked for.
    pub fn persists(&self) -> bool {
        self.is_open() || (self.lingers && !self.last.is_event())
    }

    /// Its fate where the problem is no longer seen. None if that was known.
    pub fn end(&self, resolution: Resolution) -> Option<Fate> {
        if self.is_open() {
            Some(Fate::Ended(self.id, resolution))
        } else {
            self.persists().then_some(Fate::Cleared(self.id))
        }
    }
}

/// What a run does to one finding.
#[derive(Debug, Clone, PartialEq)]
pub enum Fate {
    /// It is seen for the first time.
    Found(Sighting),
    /// It is seen just as before.
    Unchanged(FindingId),
    /// It is seen with other particulars, which are no news.
    Updated(FindingId, Sighting),
    /// It has become graver, which is news.
    Worsened(FindingId, Sighting),
    /// It has happened again.
    Reopened(FindingId, Sighting),
    /// It has ended.
    Ended(FindingId, Resolution),
    /// It was accepted, and now is gone as well. If it comes back, it is new.
    Cleared(FindingId),
    /// Its dataset has become private. Only a public sighting makes it public again.
    MadePrivate(FindingId),
}

impl Fate {
    /// The fate of a problem that is there, whether or not it was `known`.
    pub(crate) fn of_sighting(known: Option<&Finding>, now: Sighting) -> Self {
        let Some(known) = known else { return Self::Found(now) };
        let is_graver = now.severity < known.last.severity;
        if !known.persists() || now.is_event() || known.last.is_event() || (known.lingers && is_graver) {
            Self::Reopened(known.id, now)
        } else if known.lingers || known.last == now {
            Self::Unchanged(known.id)
        } else if is_graver {
            Self::Worsened(known.id, now)
        } else {
            Self::Updated(known.id, now)
        }
    }
}
