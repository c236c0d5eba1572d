//! What a run saw of its resources, and what was known of them before.

use std::collections::HashMap;

use jhound_analyzer::VERSION;
use jhound_audit::{
    Baseline, Before, Check, Member, Seen, Unseen, Usable,
    stale::{Dates, Freshness},
};
use jhound_model::{Cause, DocumentId, ResourceKey, RunId, RunRecord, Visibility};
use jiff::{Timestamp, fmt::rfc2822};
use serde::Deserialize;

use super::findings;
use crate::{
    Result,
    db::{Param, Session, params},
};

#[derive(Deserialize)]
struct CheckRow {
    resource_key: ResourceKey,
    member: Option<String>,
    cause: Option<Cause>,
    detail: Option<String>,
    document_id: Option<DocumentId>,
    row_count: Option<u64>,
    host: Option<String>,
    publisher: Option<String>,
    private: Visibility,
    is_other_format: bool,
    is_only_guessed: bool,
    is_reread: bool,
    is_labelled_geojson: bool,
    is_named_json: bool,
    is_geojson: bool,
    is_lines: bool,
    violations: Option<String>,
    checked_at: Timestamp,
    last_modified: Option<String>,
    catalogued: Option<Timestamp>,
}

/// Every resource that a run checked, by key.
pub(super) async fn seen(tx: &mut Session, run: RunId) -> Result<Vec<Seen>> {
    let sql = "SELECT c.resource_key, c.member, c.cause, c.detail, c.document_id, d.row_count, e.host, e.publisher, e.private,
                   NOT e.is_json AS is_other_format,
                   e.guessed AND s.last_ok IS NULL AND NOT EXISTS (SELECT 1 FROM baseline_rows b
                       WHERE b.resource_key = c.resource_key AND b.document_id IS NOT NULL) AS is_only_guessed,
                   coalesce(c.download_bytes IS NOT NULL AND s.judged_by < $2 AND s.judged_hash = v.hash, FALSE)
                       AS is_reread,
                   coalesce(lower(e.declared_format) LIKE '%geo%json%' AND lower(e.declared_format) NOT LIKE '%topo%', FALSE)
                       AS is_labelled_geojson,
                   lower(e.url) LIKE '%.json' AND lower(coalesce(e.declared_format, 'json')) = 'json' AS is_named_json,
                   coalesce(d.layout <> 'document' AND d.record_count > 1, FALSE) AS is_lines,
                   coalesce(d.geojson = 'root', FALSE) AS is_geojson, c.checked_at, v.last_modified,
                   (SELECT max(x.violations) FROM violation_rows x WHERE x.run_id = $1 AND x.resource_key = c.resource_key
                       AND coalesce(x.member, '') = coalesce(c.member, '')) AS violations,
                   CASE WHEN s.changed_at IS NULL AND c.document_id IS NOT NULL THEN (
                       SELECT max(coalesce(l.modified, ds.modified, l.created)) FROM link_resource_rows r
                       JOIN link_rows l ON l.link_key = r.link_key
                       JOIN dataset_rows ds ON ds.dataset_key = l.dataset_key
                       WHERE r.resource_key = c.resource_key) END AS catalogued
               FROM check_rows c
               JOIN entry_rows e ON e.entry_key = c.entry_key
               JOIN state_rows s ON s.resource_key = c.resource_key
               LEFT JOIN document_rows d ON d.document_id = c.document_id
               LEFT JOIN validator_rows v ON v.resource_key = c.resource_key
               WHERE c.run_id = $1 ORDER BY c.resource_key, c.part";
    let mut all: Vec<Seen> = Vec::new();
    for row in tx.all::<CheckRow>(sql, &params![run, VERSION]).await? {
        let usable = row.document_id.zip(row.row_count).map(|(document, rows)| Usable::new(document, rows));
        let violations = row.violations.map(|json| tx.parse(&json)).transpose()?;
        let check = Check {
            member: row.member,
            cause: row.cause,
            detail: row.detail,
            usable,
            is_geojson: row.is_geojson,
            is_lines: row.is_lines,
            violations,
        };
        match all.last_mut().filter(|last| last.key == row.resource_key) {
            Some(seen) => seen.checks.push(check),
            None => all.push(Seen {
                key: row.resource_key,
                host: row.host,
                publisher: row.publisher,
                visibility: row.private,
                is_other_format: row.is_other_format,
                is_only_guessed: row.is_only_guessed,
                is_reread: row.is_reread,
                is_labelled_geojson: row.is_labelled_geojson,
                is_named_json: row.is_named_json,
                dates: Dates {
                    checked_at: row.checked_at,
                    last_modified: row.last_modified.and_then(|text| Some(rfc2822::parse(&text).ok()?.timestamp())),
                    catalogued: row.catalogued,
                },
                checks: vec![check],
            }),
        }
    }
    Ok(all)
}

/// What earlier runs made of each of some resources, in their order.
pub(super) async fn before(tx: &mut Session, page: &[Seen]) -> Result<Vec<Before>> {
    let keys = || page.iter().map(|seen| seen.key);
    let mut baselines = baselines(tx, keys()).await?;
    let mut all: HashMap<ResourceKey, Before> = HashMap::new();
    let sql =
        "SELECT resource_key, known, unknown_runs, changed_at, changes FROM state_rows WHERE resource_key IN (EACH $1)";
    let states: Vec<(_, _, _, Option<Timestamp>, String)> = tx.all(sql, &[Param::ints(keys())]).await?;
    for (key, is_known, doubtful_runs, changed_at, changes) in states {
        let changes = tx.parse(&changes)?;
        let freshness = changed_at.map(|changed_at| Freshness { changed_at, changes });
        let baseline = baselines.remove(&key).unwrap_or_default();
        all.insert(key, Before { is_known, doubtful_runs, baseline, freshness, ..Before::default() });
    }
    for finding in findings::of_resources(tx, keys()).await? {
        all.entry(finding.last.resource_key.unwrap_or_default()).or_default().findings.push(finding);
    }
    Ok(page.iter().map(|seen| all.remove(&seen.key).unwrap_or_default()).collect())
}

/// The last good version of those of some resources that have one.
pub(super) async fn baselines(
    tx: &mut Session,
    keys: impl Iterator<Item = ResourceKey>,
) -> Result<HashMap<ResourceKey, Baseline>> {
    let sql = "SELECT resource_key, private, member, document_id, with_rows FROM baseline_rows
               WHERE resource_key IN (EACH $1) ORDER BY part";
    let mut all: HashMap<_, Baseline> = HashMap::new();
    for (key, visibility, name, document, with_rows) in tx.all(sql, &[Param::ints(keys)]).await? {
        let baseline = all.entry(key).or_default();
        baseline.visibility = visibility;
        baseline
            .members
            .push(Member { name, document: Option::map(document, |document| Usable { document, with_rows }) });
    }
    Ok(all)
}

/// The listed resources of a run's portal that it did not check, by key.
///
/// One of another format than JSON is left out for as long as the catalogue has its link, since most runs pass it over.
pub(super) async fn unseen(tx: &mut Session, run: &RunRecord) -> Result<Vec<Unseen>> {
    let met_by_publisher_runs = |condition: &str| {
        format!(
            "$3 AND (s.resource_key, coalesce(e.publisher, '')) IN (
                 SELECT k.resource_key, coalesce(c.publisher, '') FROM run_rows r
                 JOIN check_rows k ON k.run_id = r.run_id JOIN entry_rows c ON c.entry_key = k.entry_key
                 WHERE r.portal = $1 AND r.publishers IS NOT NULL AND {condition})"
        )
    };
    let sql = format!(
        "SELECT s.resource_key, e.private, s.known AS is_known,
             {} AS was_met_by_same_run, {} AS has_publisher_in_run
         FROM state_rows s JOIN entry_rows e ON e.entry_key = s.entry_key
         WHERE s.portal = $1 AND s.listed AND s.run_id <> $2
             AND (e.is_json OR NOT EXISTS (SELECT 1 FROM link_resource_rows k JOIN link_rows l ON l.link_key = k.link_key
                 WHERE k.resource_key = s.resource_key))
         ORDER BY s.resource_key",
        met_by_publisher_runs("r.publishers = $4"),
        met_by_publisher_runs("c.publisher IN (SELECT publisher FROM checks WHERE run_id = $2)"),
    );
    tx.all(&sql, &params![&run.portal, run.run_id, run.narrowed, &run.publishers]).await
}
