//! All that a report reads, but for the profiles.

use std::collections::HashMap;

use jhound_analyzer::Profile;
use jhound_audit::report::{FindingRecord, PastRun, Snapshot};
use jhound_model::{DocumentId, Scope};
use serde::Deserialize;

use crate::{
    Result, Store,
    db::{Packed, Param, params},
    scope,
};

/// A year of weekly runs.
const RECENT_RUNS: usize = 53;

/// A profile as it is stored, so that it can be parsed on another thread.
#[derive(Debug, Deserialize)]
pub struct StoredProfile {
    /// Its document.
    pub document_id: DocumentId,
    profile: Packed,
}

impl Store {
    /// Reads a scope. It has no runs if there is no such portal or run.
    pub async fn snapshot(&self, scope: &Scope) -> Result<Snapshot> {
        let runs = self.recent_runs(scope).await?;
        let recent = [Param::ints(runs.iter().map(|run| run.run_id))];
        let in_scope: String = scope::conditions(scope).iter().map(|condition| format!(" AND {condition}")).collect();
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
        let checks = scope::select(scope, checks, &[], &[]);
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
        stored.profile.parse().map_err(|error| self.error(error))
    }

    async fn recent_runs(&self, scope: &Scope) -> Result<Vec<PastRun>> {
        let sql = "SELECT run_id, portal, kind, status, started_at, judged
                   FROM (SELECT *, row_number() OVER (PARTITION BY portal ORDER BY run_id DESC) AS age FROM run_rows
                         WHERE portal = coalesce($1, portal) AND run_id <= coalesce($2, run_id)) runs
                   WHERE age <= $3 AND ($2 IS NULL OR portal = (SELECT portal FROM run_rows WHERE run_id = $2))
                   ORDER BY run_id";
        self.all(sql, &params![&scope.portal, scope.run, RECENT_RUNS]).await
    }

    async fn standing(&self, scope: &Scope, runs: &[PastRun], in_scope: &str) -> Result<Vec<FindingRecord>> {
        const COLUMNS: &str = "r.finding_id, portal, resource_key, member, coalesce(name, url) AS name, publisher, host, category, rule, path, detail, fix, waiver";
        let (Some(run), Some(PastRun { portal, .. })) = (scope.run, runs.last()) else {
            let judged = runs.iter().filter(|run| run.judged);
            let latest: HashMap<_, _> = judged.map(|run| (&run.portal, run.run_id)).collect();
            // What was accepted after the last run belongs to no run yet.
            let sql = format!(
                "SELECT {COLUMNS}, severity, state, resolution, opened_at FROM findings r
                 WHERE (state <> 'fixed' OR finding_id IN (
                     SELECT finding_id FROM finding_events WHERE run_id IN (EACH $1) AND event = 'fixed'
                     UNION ALL SELECT finding_id FROM finding_rows WHERE changed_in = 0)) {in_scope}
                 ORDER BY finding_id"
            );
            return self.all(&sql, &[Param::ints(latest.into_values())]).await;
        };
        // What stood after an earlier run follows from each finding's last event up to it.
        let sql = format!(
            "SELECT {COLUMNS}, e.severity, e.resolution, e.happened_at AS opened_at,
                 CASE WHEN e.run_id = $1 THEN e.event ELSE 'open' END AS state
             FROM (SELECT *, row_number() OVER (PARTITION BY finding_id ORDER BY run_id DESC) AS age
                   FROM finding_events WHERE run_id <= $1) e
             JOIN findings r ON r.finding_id = e.finding_id
             WHERE e.age = 1 AND r.portal = $2 AND (e.run_id = $1 OR e.event = 'new')
                 {in_scope}
             ORDER BY r.finding_id"
        );
        self.all(&sql, &params![run, portal]).await
    }
}
