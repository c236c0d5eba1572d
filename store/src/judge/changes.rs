//! The changes of a run, against each resource's last good version.

use std::collections::HashMap;

use jhound_analyzer::{Change, ChangeKind};
use serde::Deserialize;

use super::{Check, Judged};
use crate::{
    ResourceKey, Result,
    db::{Param, Session, params},
    versions::{Comparison, Located, Members, last_good},
};

/// What earlier runs saw whole. A resource that is met for the first time was added only if they could not have missed it.
#[derive(Debug, Clone, Copy, Deserialize)]
pub(super) struct Earlier {
    saw_public: bool,
    saw_private: bool,
}

impl Earlier {
    pub async fn of(tx: &mut Session, run: &Judged) -> Result<Self> {
        let sql = "SELECT count(*) > 0 AS saw_public, count(*) FILTER (WHERE sees_private) > 0 AS saw_private
                   FROM run_rows WHERE portal = $1 AND run_id < $2 AND status = 'complete' AND NOT narrowed";
        tx.one(sql, &params![&run.portal, run.run_id]).await
    }
}

/// Stores the changes of some resources, and makes their usable documents the last good versions.
pub(super) async fn draw(tx: &mut Session, run: &Judged, earlier: Earlier, page: &[&[Check]]) -> Result<Vec<Located>> {
    let keys = Param::ints(page.iter().map(|checks| checks[0].resource_key));
    let sql = "SELECT resource_key, private, member, document_id FROM baseline_rows
               WHERE resource_key IN (EACH $1) ORDER BY part";
    let mut baselines: HashMap<ResourceKey, (bool, Members)> = HashMap::new();
    for (key, private, member, document) in tx.all(sql, &[keys]).await? {
        baselines.entry(key).or_insert((private, Members::new())).1.push((member, document));
    }

    let (mut comparison, mut replaced, mut rows) = (Comparison::default(), Vec::new(), Vec::new());
    for checks in page {
        let Check { resource_key: key, known, private, .. } = checks[0];
        if !known && if private { earlier.saw_private } else { earlier.saw_public } {
            comparison.note(key, None, Change::bare(ChangeKind::ResourceAdded));
        }
        // A change from a private version to a public one would give away the fields that were held back.
        let old = baselines.remove(&key).filter(|(was_private, _)| private || !was_private).unwrap_or_default().1;
        let new: Members = checks.iter().map(|check| (check.member.clone(), check.document_id)).collect();
        if old == new || Check::is_total_failure(checks) {
            continue;
        }
        comparison.add(key, &old, &new);
        for (part, (member, document)) in last_good(&old, &new).into_iter().enumerate() {
            rows.push(params![key, part, member, document, private]);
        }
        replaced.push(key);
    }
    tx.execute("DELETE FROM baseline_rows WHERE resource_key IN (EACH $1)", &[Param::ints(replaced)]).await?;
    tx.insert("baseline_rows (resource_key, part, member, document_id, private)", &rows, "").await?;

    let changes = comparison.run(tx).await?;
    store(tx, run, &changes).await?;
    Ok(changes)
}

/// Marks the resources that a whole run did not meet as removed, and gives them. Each keeps its last good version, in
/// case it comes back.
pub(super) async fn remove_unseen(tx: &mut Session, run: &Judged) -> Result<Vec<ResourceKey>> {
    let sql = "SELECT s.resource_key, s.known FROM state_rows s JOIN entry_rows e ON e.entry_key = s.entry_key
               WHERE s.portal = $1 AND s.listed AND s.run_id <> $2 AND ($3 OR NOT e.private) ORDER BY s.resource_key";
    let unseen: Vec<(ResourceKey, bool)> = tx.all(sql, &params![&run.portal, run.run_id, run.sees_private]).await?;
    let known = unseen.iter().filter(|(_, known)| *known);
    let changes: Vec<_> = known.map(|&(key, _)| (key, None, Change::bare(ChangeKind::ResourceRemoved))).collect();
    store(tx, run, &changes).await?;

    let keys: Vec<_> = unseen.into_iter().map(|(key, _)| key).collect();
    let sql = "UPDATE state_rows SET listed = FALSE, known = FALSE, unknown_runs = 0, failing_since = NULL
               WHERE resource_key IN (EACH $1)";
    tx.execute(sql, &[Param::ints(keys.iter().copied())]).await?;
    Ok(keys)
}

/// Marks the run's changes of private resources, so that they stay private when a later run sees those as public.
pub(super) async fn mark_private(tx: &mut Session, run: &Judged) -> Result<()> {
    let sql = "UPDATE change_rows SET private = TRUE
               WHERE change_id IN (SELECT change_id FROM changes WHERE run_id = $1 AND private)";
    tx.execute(sql, &params![run.run_id]).await.map(drop)
}

async fn store(tx: &mut Session, run: &Judged, changes: &[Located]) -> Result<()> {
    let mut rows = Vec::with_capacity(changes.len());
    for (key, member, Change { change, path, old_value, new_value, breaking }) in changes {
        rows.push(params![run.run_id, *key, member, Param::name(change), path, old_value, new_value, *breaking]);
    }
    tx.insert("change_rows (run_id, resource_key, member, change, path, old_value, new_value, breaking)", &rows, "")
        .await
}
