//! All that the site shows, but for the profiles.

use jhound_analyzer::Severity;
use jhound_model::{Cause, DocumentId, FindingId, ResourceKey, RunId, RunKind, RunStatus, Verdict, Visibility};
use jiff::Timestamp;
use serde::Deserialize;

use super::Family;
use crate::{Category, Resolution, State};

/// The state of some resources, and their recent past.
#[derive(Debug)]
pub struct Snapshot {
    /// The recent runs of each portal, the oldest first.
    pub runs: Vec<PastRun>,
    /// The resources.
    pub checks: Vec<CheckRecord>,
    /// What each of the recent runs saw, the oldest first.
    pub history: Vec<PastCheck>,
    /// The findings that stand, and those that have ended since the run before the last.
    pub findings: Vec<FindingRecord>,
    /// The changes in the recent runs, the latest first.
    pub changes: Vec<PastChange>,
    /// The families, the largest first.
    pub families: Vec<Family>,
}

/// A row of the view `runs`.
#[derive(Debug, Deserialize)]
#[allow(missing_docs, reason = "the view's columns")]
pub struct PastRun {
    pub run_id: RunId,
    pub portal: String,
    pub kind: RunKind,
    pub status: RunStatus,
    pub started_at: Timestamp,
    /// Findings and changes were drawn from it.
    pub judged: bool,
}

/// A row of the view `resources`, or of `checks`.
#[derive(Debug, Deserialize)]
#[allow(missing_docs, reason = "the view's columns")]
pub struct CheckRecord {
    pub resource_key: ResourceKey,
    pub portal: String,
    pub resource_id: String,
    pub member: Option<String>,
    pub name: Option<String>,
    pub url: String,
    pub host: Option<String>,
    pub dataset: String,
    pub dataset_title: Option<String>,
    pub dataset_url: Option<String>,
    pub publisher: Option<String>,
    pub contact: Option<String>,
    #[serde(rename = "private")]
    pub visibility: Visibility,
    pub declared_format: Option<String>,
    pub actual_format: Option<String>,
    pub content_type: Option<String>,
    pub http_status: Option<u16>,
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub detail: Option<String>,
    pub document_id: Option<DocumentId>,
    pub checked_at: Timestamp,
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
    pub waiver: Option<String>,
}

/// A row of the view `changes`.
#[derive(Debug, Deserialize)]
#[allow(missing_docs, reason = "the view's columns")]
pub struct PastChange {
    pub run_id: RunId,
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
