//! All that the site shows, but for the profiles.
//!
//! A [`Snapshot`] has one row for each resource. What a resource has many of comes later, as the [`Details`] of a few
//! resources at a time, so that memory does not grow with the findings or the runs.

use jhound_analyzer::Severity;
use jhound_model::{
    Cause, DocumentId, FindingId, Listener, ResourceKey, RunId, RunKind, RunStatus, Verdict, Visibility,
};
use jiff::Timestamp;
use serde::Deserialize;

use crate::{Category, Resolution, State};

/// The state of some resources, and the recent past of their portals.
#[derive(Debug)]
pub struct Snapshot {
    /// The recent runs of each portal, the oldest first.
    pub runs: Vec<PastRun>,
    /// Those of them whose findings and changes are news, in order.
    pub news_runs: Vec<RunId>,
    /// The resources.
    pub checks: Vec<CheckRecord>,
    /// The findings of hosts, of portals and of what is not among the resources. Those that have ended are news.
    pub other_findings: Vec<FindingRecord>,
    /// The changes in the recent runs, the latest first.
    pub changes: Vec<PastChange>,
    /// Every title that a publisher with an id has had, the earliest first.
    pub publishers: Vec<PublisherTitle>,
}

/// More about some resources of a [`Snapshot`].
#[derive(Debug)]
pub struct Details {
    /// Their findings that stand, and those whose end is news.
    pub findings: Vec<FindingRecord>,
    /// What each of the recent runs saw of them, the oldest first.
    pub history: Vec<PastCheck>,
}

/// A row of the view `runs`, with the counts of the checks that are in scope.
#[derive(Debug, Deserialize)]
#[allow(missing_docs, reason = "the view's columns")]
pub struct PastRun {
    pub run_id: RunId,
    pub portal: String,
    pub kind: RunKind,
    pub status: RunStatus,
    pub started_at: Timestamp,
    pub narrowed: bool,
    pub listener: Listener,
    /// Findings and changes were drawn from it.
    pub judged: bool,
    pub ok: u64,
    pub broken: u64,
    pub unknown: u64,
}

/// Those of one portal's runs that show its course: all but the trials and rechecks, unless there are no others.
pub fn regular_runs<'a>(of_portal: &[&'a PastRun]) -> Vec<&'a PastRun> {
    let judged = of_portal.iter().copied().filter(|run| run.judged);
    let regular: Vec<_> = judged.clone().filter(|run| !run.narrowed || run.listener == Listener::Audit).collect();
    if regular.is_empty() { judged.collect() } else { regular }
}

/// Those of one portal's runs whose findings are news: all since the [regular](regular_runs) run before the last.
pub fn news_runs(of_portal: &[&PastRun]) -> Vec<RunId> {
    let since = regular_runs(of_portal).iter().nth_back(1).map(|run| run.run_id);
    of_portal.iter().map(|run| run.run_id).filter(|&run| Some(run) > since).collect()
}

/// A title under which a portal has listed a publisher.
#[derive(Debug, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct PublisherTitle {
    pub portal: String,
    pub publisher_id: String,
    pub title: String,
}

/// A document, with what its family needs to know of it.
#[derive(Debug)]
pub struct DocumentRecord {
    /// Its number.
    pub id: DocumentId,
    /// The hash of its bytes.
    pub hash: String,
    /// The fields by which it was given its family, in order.
    pub family_fields: Vec<String>,
    /// Its profile.
    pub profile: jhound_analyzer::Profile,
}

/// A row of the view `resources`, or of `checks`. A report holds them all, so its texts are boxed, which saves a third.
#[derive(Debug, Deserialize)]
#[allow(missing_docs, reason = "the view's columns")]
pub struct CheckRecord {
    pub resource_key: ResourceKey,
    pub portal: Box<str>,
    pub resource_id: Box<str>,
    pub member: Option<Box<str>>,
    pub name: Option<Box<str>>,
    pub url: Box<str>,
    pub host: Option<Box<str>>,
    pub dataset: Box<str>,
    pub dataset_title: Option<Box<str>>,
    pub dataset_url: Option<Box<str>>,
    pub publisher: Option<Box<str>>,
    pub contact: Option<Box<str>>,
    #[serde(rename = "private")]
    pub visibility: Visibility,
    pub declared_format: Option<Box<str>>,
    pub actual_format: Option<Box<str>>,
    pub content_type: Option<Box<str>>,
    pub http_status: Option<u16>,
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub detail: Option<Box<str>>,
    pub document_id: Option<DocumentId>,
    pub checked_at: Timestamp,
    /// Its bytes are in a local file, or were kept.
    pub is_kept: bool,
    pub family_id: Option<Box<str>>,
}

/// A few columns of the view `checks`.
#[derive(Debug, Deserialize)]
#[allow(missing_docs, reason = "the view's columns")]
pub struct PastCheck {
    pub run_id: RunId,
    pub resource_key: ResourceKey,
    pub member: Option<String>,
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub document_id: Option<DocumentId>,
    pub row_count: Option<u64>,
    pub value_count: Option<u64>,
    pub null_count: Option<u64>,
}

/// A row of the view `findings`.
#[derive(Debug, Deserialize)]
#[allow(missing_docs, reason = "the view's columns")]
pub struct FindingRecord {
    pub finding_id: FindingId,
    pub portal: String,
    pub resource_key: Option<ResourceKey>,
    pub member: Option<String>,
    /// The name of its resource, or else the address.
    pub name: Option<String>,
    pub url: Option<String>,
    pub dataset: Option<String>,
    pub dataset_url: Option<String>,
    pub publisher: Option<String>,
    pub host: Option<String>,
    pub category: Category,
    pub rule: String,
    pub severity: Severity,
    pub path: Option<String>,
    pub detail: String,
    pub fix: String,
    pub state: State,
    pub resolution: Option<Resolution>,
    pub opened_at: Timestamp,
    pub fixed_at: Option<Timestamp>,
    /// The run in which it last became new or ended.
    pub changed_in: RunId,
    pub waiver: Option<String>,
}

/// A row of the view `changes`.
#[derive(Debug, Deserialize)]
#[allow(missing_docs, reason = "the view's columns")]
pub struct PastChange {
    pub run_id: RunId,
    pub portal: String,
    pub resource_key: ResourceKey,
    pub member: Option<String>,
    pub name: Option<String>,
    pub publisher: Option<String>,
    pub change: String,
    pub path: Option<String>,
    pub old_value: Option<String>,
    pub new_value: Option<String>,
    pub breaking: bool,
}
