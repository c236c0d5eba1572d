//! All that a report reads, but for the profiles.

use std::collections::HashMap;

use jhound_analyzer::{Profile, Severity};
use jiff::Timestamp;
use serde::Deserialize;

use crate::{
    Cause, DocumentId, Family, ResourceKey, Result, RunId, RunKind, RunStatus, Scope, State, Store, Verdict,
    db::{Param, params},
};

/// A year of weekly runs.
const RECENT_RUNS: usize = 53;

/// The state of some resources, and their recent past.
#[derive(Debug)]
pub struct Snapshot {
    /// The recent runs of each portal, the oldest first.
    pub runs: Vec<PastRun>,
    /// The resources.
    pub checks: Vec<Check>,
    /// What each of the recent runs saw, the oldest first.
    pub history: Vec<PastCheck>,
    /// The findings that stand, and those that the last run saw fixed.
    pub findings: Vec<Standing>,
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
pub struct Check {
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
    pub private: bool,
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
pub struct Standing {
    pub portal: String,
    pub resource_key: Option<ResourceKey>,
    pub member: Option<String>,
    pub host: Option<String>,
    pub rule: String,
    pub severity: Severity,
    pub path: Option<String>,
    pub detail: String,
    pub fix: String,
    pub state: State,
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

/// A profile as it is stored, so that it can be parsed on another thread.
#[derive(Debug, Deserialize)]
pub struct StoredProfile {
    /// Its document.
    pub document_id: DocumentId,
    profile: String,
}

impl Store {
    /// Reads a scope. It has no runs if there is no such portal or run.
    pub async fn snapshot(&self, scope: &Scope) -> Result<Snapshot> {
        let runs = self.recent_runs(scope).await?;
        let recent = [Param::ints(runs.iter().map(|run| run.run_id))];
        let in_scope: String = scope.conditions().map(|condition| format!(" AND {condition}")).collect();
        let checks = "resource_key, portal, resource_id, member, name, url, host, dataset, dataset_title, dataset_url,
            publisher, contact, private, declared_format, actual_format, content_type, http_status, verdict, cause,
            detail, document_id, checked_at";
        let history = format!(
            "SELECT r.run_id, r.resource_key, r.member, r.verdict, r.cause, r.document_id, d.row_count
             FROM checks r LEFT JOIN documents d ON d.document_id = r.document_id
             WHERE r.run_id IN (EACH $1) {in_scope} ORDER BY r.run_id"
        );
        let changes = format!(
            "SELECT run_id, resource_key, member, coalesce(name, url) AS name, publisher, change, path, old_value,
                 new_value, breaking
             FROM changes r WHERE run_id IN (EACH $1) {in_scope} ORDER BY run_id DESC, breaking DESC, change_id"
        );
        let checks = scope.select(checks, &[], &[]);
        let (checks, history, findings, changes, families) = futures_util::try_join!(
            self.all(&checks, &[]),
            self.all(&history, &recent),
            self.standing(scope, &runs, &in_scope),
            self.all(&changes, &recent),
            self.families(scope),
        )?;
        Ok(Snapshot { runs, checks, history, findings, changes, families })
    }

    /// Some documents' profiles, to [parse](Self::parse_profile) later.
    pub async fn stored_profiles(&self, ids: &[DocumentId]) -> Result<Vec<StoredProfile>> {
        let sql = "SELECT document_id, profile FROM profile_rows WHERE document_id IN (EACH $1)";
        self.all(sql, &[Param::ints(ids.iter().copied())]).await
    }

    /// Parses a stored profile.
    pub fn parse_profile(&self, stored: &StoredProfile) -> Result<Profile> {
        serde_json::from_str(&stored.profile).map_err(|error| self.error(error))
    }

    async fn recent_runs(&self, scope: &Scope) -> Result<Vec<PastRun>> {
        let sql = "SELECT run_id, portal, kind, status, started_at, judged
                   FROM (SELECT *, row_number() OVER (PARTITION BY portal ORDER BY run_id DESC) AS age FROM run_rows
                         WHERE portal = coalesce($1, portal) AND run_id <= coalesce($2, run_id)) runs
                   WHERE age <= $3 AND ($2 IS NULL OR portal = (SELECT portal FROM run_rows WHERE run_id = $2))
                   ORDER BY run_id";
        self.all(sql, &params![&scope.portal, scope.run, RECENT_RUNS]).await
    }

    async fn standing(&self, scope: &Scope, runs: &[PastRun], in_scope: &str) -> Result<Vec<Standing>> {
        const COLUMNS: &str = "portal, resource_key, member, host, rule, path, detail, fix, waiver";
        let (Some(run), Some(PastRun { portal, .. })) = (scope.run, runs.last()) else {
            let judged = runs.iter().filter(|run| run.judged);
            let latest: HashMap<_, _> = judged.map(|run| (&run.portal, run.run_id)).collect();
            let sql = format!(
                "SELECT {COLUMNS}, severity, state, opened_at FROM findings r
                 WHERE (state <> 'fixed' OR finding_id IN (
                     SELECT finding_id FROM finding_events WHERE run_id IN (EACH $1) AND event = 'fixed')) {in_scope}
                 ORDER BY finding_id"
            );
            return self.all(&sql, &[Param::ints(latest.into_values())]).await;
        };
        // What stood after an earlier run follows from each finding's last event up to it.
        let sql = format!(
            "SELECT {COLUMNS}, e.severity, e.happened_at AS opened_at,
                 CASE WHEN e.run_id = $1 THEN e.event ELSE 'open' END AS state
             FROM (SELECT *, row_number() OVER (PARTITION BY finding_id ORDER BY run_id DESC) AS age
                   FROM finding_events WHERE run_id <= $1) e
             JOIN findings r ON r.finding_id = e.finding_id
             WHERE e.age = 1 AND r.portal = $2 AND (e.run_id = $1 OR (e.event = 'new' AND r.category <> 'change'))
                 {in_scope}
             ORDER BY r.finding_id"
        );
        self.all(&sql, &params![run, portal]).await
    }
}
