//! Saving what a run has made of its resources, apart from their findings.

use std::collections::BTreeMap;

use jhound_analyzer::{Change, ChangeKind, VERSION};
use jhound_audit::{Before, Judgement, MemberChange, Seen, Unseen, stale::Freshness};
use jhound_model::{ResourceKey, RunId, Visibility};

use crate::{
    Result,
    db::{Param, Session, params, to_json},
};

const CHANGES: &str =
    "change_rows (run_id, resource_key, member, change, path, old_value, new_value, breaking, private)";

/// Saves the changes, baselines and doubts of some resources. The three lists are in one order.
pub(super) async fn resources(
    tx: &mut Session,
    run: RunId,
    page: &[Seen],
    before: &[Before],
    judgements: &[Judgement],
) -> Result<()> {
    let mut changes = Vec::new();
    let mut replaced = Vec::new();
    let mut baselines = Vec::new();
    let mut dated = Vec::new();
    let mut by_doubtful_runs: BTreeMap<u64, Vec<ResourceKey>> = BTreeMap::new();
    for ((seen, before), judgement) in page.iter().zip(before).zip(judgements) {
        let visibility = judgement.visibility_of_changes;
        changes.extend(judgement.changes.iter().map(|change| change_row(run, seen.key, change, visibility)));
        if let Some(baseline) = &judgement.baseline {
            replaced.push(seen.key);
            for (part, member) in baseline.members.iter().enumerate() {
                let document = member.document.map(|usable| usable.document);
                let with_rows = member.document.and_then(|usable| usable.with_rows);
                baselines.push(params![seen.key, part, &member.name, document, with_rows, baseline.visibility]);
            }
        }
        if let Some(Freshness { changed_at, changes }) = &judgement.freshness {
            dated.push(params![seen.key, "", run, 0_i64, true, *changed_at, to_json(changes)]);
        }
        if !before.is_known || before.doubtful_runs != judgement.doubtful_runs {
            by_doubtful_runs.entry(judgement.doubtful_runs).or_default().push(seen.key);
        }
    }
    tx.insert(CHANGES, &changes, "").await?;
    tx.execute("DELETE FROM baseline_rows WHERE resource_key IN (EACH $1)", &[Param::ints(replaced)]).await?;
    tx.insert("baseline_rows (resource_key, part, member, document_id, with_rows, private)", &baselines, "").await?;
    // Each has a row already, so this only updates, in far fewer statements than `UPDATE` would take.
    let update =
        "ON CONFLICT (resource_key) DO UPDATE SET changed_at = excluded.changed_at, changes = excluded.changes";
    tx.insert("state_rows (resource_key, portal, run_id, entry_key, listed, changed_at, changes)", &dated, update)
        .await?;
    for (runs, keys) in by_doubtful_runs {
        let sql = "UPDATE state_rows SET known = TRUE, unknown_runs = $2 WHERE resource_key IN (EACH $1)";
        tx.execute(sql, &params![Param::ints(keys), runs]).await?;
    }
    Ok(())
}

/// Notes which bytes this analyzer was the first to judge.
pub(super) async fn judged_bytes(tx: &mut Session, run: RunId) -> Result<()> {
    let sql = "UPDATE state_rows SET judged_hash = v.hash, judged_by = $2 FROM validator_rows v
               WHERE state_rows.run_id = $1 AND v.resource_key = state_rows.resource_key
                   AND v.hash <> coalesce(state_rows.judged_hash, '')";
    tx.execute(sql, &params![run, VERSION]).await
}

/// Marks some resources as removed. Each keeps its last good version, in case it comes back.
pub(super) async fn removals(tx: &mut Session, run: RunId, gone: &[Unseen]) -> Result<()> {
    let removed = MemberChange { member: None, change: Change::bare(ChangeKind::ResourceRemoved) };
    let known = gone.iter().filter(|unseen| unseen.is_known);
    let changes: Vec<_> = known.map(|unseen| change_row(run, unseen.key, &removed, unseen.visibility)).collect();
    tx.insert(CHANGES, &changes, "").await?;
    let sql = "UPDATE state_rows SET listed = FALSE, known = FALSE, unknown_runs = 0, failing_since = NULL
               WHERE resource_key IN (EACH $1)";
    tx.execute(sql, &[Param::ints(gone.iter().map(|unseen| unseen.key))]).await
}

fn change_row(run: RunId, key: ResourceKey, of: &MemberChange, visibility: Visibility) -> [Param<'_>; 9] {
    let Change { change, path, old_value, new_value, breaking } = &of.change;
    params![run, key, &of.member, Param::name(change), path, old_value, new_value, *breaking, visibility]
}
