//! All that a report reads.

use std::collections::BTreeMap;

use jhound_audit::report::{Details, DocumentRecord, FindingRecord, PastRun, Snapshot, news_runs};
use jhound_model::{DocumentId, ResourceKey, RunId, Scope};
use serde::Deserialize;

use crate::{
    Result, Store,
    db::{Packed, Param, params},
    scope,
};

/// A year of weekly runs.
const RECENT_RUNS: usize = 53;

const CHECK_COLUMNS: &str = "resource_key, portal, resource_id, member, name, url, host, dataset, dataset_title,
    dataset_url, publisher, contact, private, declared_format, actual_format, content_type, http_status, verdict, cause,
    detail, document_id, checked_at, file IS NOT NULL AS is_kept,
    (SELECT family_id FROM family_member_rows m WHERE m.document_id = r.document_id) AS family_id";

const FINDING_COLUMNS: &str =
    "r.finding_id, r.portal, r.resource_key, r.member, coalesce(r.name, r.url) AS name, r.url,
    r.dataset, r.dataset_url, r.publisher, r.host, r.category, r.rule, r.path, r.detail, r.fix, r.waiver";

/// A document as it is stored, so that it can be parsed on another thread.
#[derive(Debug, Deserialize)]
pub struct StoredDocument {
    document_id: DocumentId,
    hash: String,
    family_fields: String,
    profile: Packed,
}

impl Store {
    /// Reads a scope. It has no runs if there is no such portal or run.
    pub async fn snapshot(&self, scope: &Scope) -> Result<Snapshot> {
        let runs = self.recent_runs(scope).await?;
        let news_runs = scope.run.map_or_else(|| news_of_each_portal(&runs), |run| vec![run]);
        let checks = self.all(&scope::select(scope, CHECK_COLUMNS, &[], &[]), &[]).await?;

        let is_listed = scope::select(scope, "1", &[], &["r.resource_key = f.resource_key"]);
        // What stands against a resource that an earlier run did not check is no part of what that run saw.
        let may_stand = if scope.run.is_some() { "e.event = 'fixed'" } else { "TRUE" };
        let others = format!("(r.resource_key IS NULL OR ({may_stand} AND NOT EXISTS ({is_listed})))");
        let other_findings = self.findings(scope, &news_runs, &others, None).await?;

        let changes = format!(
            "SELECT run_id, portal, resource_key, member, coalesce(name, url) AS name, publisher, change, path,
                 old_value, new_value, breaking
             FROM changes r WHERE run_id IN (EACH $1) {} ORDER BY run_id DESC, breaking DESC, change_id",
            in_scope(scope)
        );
        let changes = self.all(&changes, &[Param::ints(runs.iter().map(|run| run.run_id))]).await?;
        let publishers = "SELECT portal, publisher_id, publisher AS title FROM entry_rows
                          WHERE publisher_id IS NOT NULL AND publisher IS NOT NULL
                          GROUP BY portal, publisher_id, publisher ORDER BY min(entry_key)";
        let publishers = self.all(publishers, &[]).await?;
        Ok(Snapshot { runs, news_runs, checks, other_findings, changes, publishers })
    }

    /// Reads more about some resources of a snapshot.
    pub async fn details(&self, scope: &Scope, snapshot: &Snapshot, resources: &[ResourceKey]) -> Result<Details> {
        let keys = Param::ints(resources.iter().copied());
        // By the resources first: adding nought keeps a planner from reading every check of the runs for each batch.
        let history = format!(
            "SELECT r.run_id, r.resource_key, r.member, r.verdict, r.cause, r.document_id, d.row_count, d.value_count,
                 d.null_count
             FROM checks r LEFT JOIN documents d ON d.document_id = r.document_id
             WHERE r.resource_key IN (EACH $1) AND r.run_id + 0 IN (EACH $2) {} ORDER BY r.run_id",
            in_scope(scope)
        );
        let recent = Param::ints(snapshot.runs.iter().map(|run| run.run_id));
        let history = self.all(&history, &[keys.clone(), recent]).await?;
        let findings = self.findings(scope, &snapshot.news_runs, "f.resource_key IN (EACH $2)", Some(keys)).await?;
        Ok(Details { findings, history })
    }

    /// Some documents, to [parse](Self::parse_document) later.
    pub async fn stored_documents(&self, ids: &[DocumentId]) -> Result<Vec<StoredDocument>> {
        let sql = "SELECT p.document_id, d.hash, coalesce(m.fields, '[]') AS family_fields, p.profile
                   FROM profile_rows p JOIN document_rows d ON d.document_id = p.document_id
                   LEFT JOIN family_member_rows m ON m.document_id = p.document_id
                   WHERE p.document_id IN (EACH $1)";
        self.all(sql, &[Param::ints(ids.iter().copied())]).await
    }

    /// Parses a stored document.
    pub fn parse_document(&self, stored: StoredDocument) -> Result<DocumentRecord> {
        Ok(DocumentRecord {
            id: stored.document_id,
            hash: stored.hash,
            family_fields: serde_json::from_str(&stored.family_fields).map_err(|error| self.error(error))?,
            profile: stored.profile.parse().map_err(|error| self.error(error))?,
        })
    }

    async fn recent_runs(&self, scope: &Scope) -> Result<Vec<PastRun>> {
        let sql = format!(
            "WITH recent AS (
                 SELECT run_id, portal, kind, status, started_at, narrowed, listener, judged
                 FROM (SELECT *, row_number() OVER (PARTITION BY portal ORDER BY run_id DESC) AS age FROM run_rows
                       WHERE portal = coalesce($1, portal) AND run_id <= coalesce($2, run_id)) runs
                 WHERE age <= $3 AND ($2 IS NULL OR portal = (SELECT portal FROM run_rows WHERE run_id = $2)))
             SELECT recent.*, coalesce(ok, 0) AS ok, coalesce(broken, 0) AS broken, coalesce(unknown, 0) AS unknown
             FROM recent LEFT JOIN (
                 SELECT r.run_id, count(*) FILTER (WHERE verdict = 'ok') AS ok,
                     count(*) FILTER (WHERE verdict = 'broken') AS broken,
                     count(*) FILTER (WHERE verdict = 'unknown') AS unknown
                 FROM checks r WHERE r.run_id IN (SELECT run_id FROM recent) {} GROUP BY r.run_id
             ) counts ON counts.run_id = recent.run_id
             ORDER BY recent.run_id",
            in_scope(scope)
        );
        self.all(&sql, &params![&scope.portal, scope.run, RECENT_RUNS]).await
    }

    /// The findings that stand or ended in one of the `news` runs, and meet a condition that may have a parameter `$2`.
    async fn findings(
        &self,
        scope: &Scope,
        news: &[RunId],
        condition: &str,
        parameter: Option<Param<'_>>,
    ) -> Result<Vec<FindingRecord>> {
        let from = "finding_rows f CROSS JOIN findings r";
        let wanted = format!("r.finding_id = f.finding_id AND {condition} {} ORDER BY r.finding_id", in_scope(scope));
        let sql = match scope.run {
            // What was accepted after the last run belongs to no run yet.
            None => format!(
                "SELECT {FINDING_COLUMNS}, r.severity, r.state, r.resolution, r.opened_at, r.fixed_at, f.changed_in
                 FROM {from} WHERE (f.state <> 'fixed' OR f.changed_in = 0 OR f.changed_in + 0 IN (EACH $1)) AND {wanted}"
            ),
            // What stood after an earlier run follows from each finding's last event up to it.
            Some(run) => format!(
                "SELECT {FINDING_COLUMNS}, e.severity, e.event AS state, e.resolution, e.happened_at AS opened_at,
                     e.happened_at AS fixed_at, e.run_id AS changed_in
                 FROM (SELECT finding_id, max(run_id) AS run_id FROM event_rows WHERE run_id <= {run}
                       GROUP BY finding_id) latest CROSS JOIN event_rows e CROSS JOIN {from}
                 WHERE e.run_id = latest.run_id AND e.finding_id = latest.finding_id AND f.finding_id = e.finding_id
                     AND f.portal = (SELECT portal FROM run_rows WHERE run_id = {run})
                     AND (e.event = 'new' OR e.run_id + 0 IN (EACH $1)) AND {wanted}"
            ),
        };
        let parameters: Vec<_> = [Param::ints(news.iter().copied())].into_iter().chain(parameter).collect();
        self.all(&sql, &parameters).await
    }
}

fn in_scope(scope: &Scope) -> String {
    scope::conditions(scope).iter().map(|condition| format!(" AND {condition}")).collect()
}

fn news_of_each_portal(runs: &[PastRun]) -> Vec<RunId> {
    let mut by_portal: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for run in runs {
        by_portal.entry(&run.portal).or_default().push(run);
    }
    let mut news: Vec<_> = by_portal.values().flat_map(|runs| news_runs(runs)).collect();
    news.sort_unstable();
    news
}
