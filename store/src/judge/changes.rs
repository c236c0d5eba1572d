//! The changes of a run, against each resource's last good version.

use std::collections::{HashMap, HashSet};

use jhound_analyzer::{Change, ChangeKind};
use serde::Deserialize;

use super::{Check, Judged};
use crate::{
    ResourceKey, Result,
    db::{Param, Session, params},
    versions::{Comparison, Located, Members, last_good},
};

/// What earlier runs saw of all that this one asks for. A resource that is met for the first time was added only if
/// they could not have missed it.
#[derive(Debug, Clone, Copy, Deserialize)]
pub(super) struct Earlier {
    saw_public: bool,
    saw_private: bool,
}

impl Earlier {
    pub async fn of(tx: &mut Session, run: &Judged) -> Result<Self> {
        let sql = "SELECT count(*) > 0 AS saw_public, count(*) FILTER (WHERE sees_private) > 0 AS saw_private
                   FROM run_rows WHERE portal = $1 AND run_id < $2 AND status = 'complete'
                       AND (NOT narrowed OR publishers = $3)";
        tx.one(sql, &params![&run.portal, run.run_id, &run.publishers]).await
    }
}

/// The changes of some resources.
pub(super) struct Drawn {
    pub changes: Vec<Located>,
    /// The resources whose old or new version is private. A change would give away the fields of either.
    pub private: HashSet<ResourceKey>,
}

/// Stores the changes of some resources, and makes their usable documents the last good versions.
pub(super) async fn draw(tx: &mut Session, run: &Judged, earlier: Earlier, page: &[&[Check]]) -> Result<Drawn> {
    let keys = Param::ints(page.iter().map(|checks| checks[0].resource_key));
    let sql = "SELECT resource_key, private, member, document_id FROM baseline_rows
               WHERE resource_key IN (EACH $1) ORDER BY part";
    let mut baselines: HashMap<ResourceKey, (bool, Members)> = HashMap::new();
    for (key, private, member, document) in tx.all(sql, &[keys]).await? {
        baselines.entry(key).or_insert((private, Members::new())).1.push((member, document));
    }

    let (mut comparison, mut replaced, mut rows) = (Comparison::default(), Vec::new(), Vec::new());
    let mut either_private = HashSet::new();
    for checks in page {
        let Check { resource_key: key, known, private, .. } = checks[0];
        if !known && if private { earlier.saw_private } else { earlier.saw_public } {
            comparison.note(key, None, Change::bare(ChangeKind::ResourceAdded));
        }
        let (was_private, old) = baselines.remove(&key).unwrap_or_default();
        either_private.extend((private || was_private).then_some(key));
        let new: Members = checks.iter().map(|check| (check.member.clone(), check.document_id)).collect();
        // What was once public stays so, for as long as it is the same.
        if (old == new && (private || !was_private)) || Check::is_total_failure(checks) {
            continue;
        }
        comparison.add(key, &old, &new);
        let (good, is_private) = last_good((&old, was_private), (&new, private));
        let numbered = good.into_iter().enumerate();
        rows.extend(numbered.map(|(part, (member, document))| params![key, part, member, document, is_private]));
        replaced.push(key);
    }
    tx.execute("DELETE FROM baseline_rows WHERE resource_key IN (EACH $1)", &[Param::ints(replaced)]).await?;
    tx.insert("baseline_rows (resource_key, part, member, document_id, private)", &rows, "").await?;

    let drawn = Drawn { changes: comparison.run(tx).await?, private: either_private };
    store(tx, run, &drawn).await?;
    Ok(drawn)
}

/// Marks the resources that a complete run should have met, and did not, as removed, and gives them. Each keeps its last
/// good version, in case it comes back.
///
/// A run of some publishers should have met what an earlier such run did, if that was of the same publishers or if this
/// one has met others of its publisher. The first alone would miss an edited list, and the second a publisher with
/// nothing left. A resource that has since been seen with another publisher has only moved.
pub(super) async fn remove_unseen(tx: &mut Session, run: &Judged) -> Result<Vec<ResourceKey>> {
    let sql = "SELECT s.resource_key, s.known, e.private FROM state_rows s JOIN entry_rows e ON e.entry_key = s.entry_key
               WHERE s.portal = $1 AND s.listed AND s.run_id <> $2 AND ($3 OR NOT e.private)
                   AND (NOT $4 OR (s.resource_key, coalesce(e.publisher, '')) IN (
                       SELECT c.resource_key, coalesce(c.publisher, '') FROM run_rows r JOIN checks c ON c.run_id = r.run_id
                       WHERE r.portal = $1 AND r.publishers IS NOT NULL
                           AND (r.publishers = $5 OR c.publisher IN (SELECT publisher FROM checks WHERE run_id = $2))))
               ORDER BY s.resource_key";
    let wanted = params![&run.portal, run.run_id, run.sees_private, run.narrowed, &run.publishers];
    let unseen: Vec<(ResourceKey, bool, bool)> = tx.all(sql, &wanted).await?;
    let known = unseen.iter().filter(|(_, known, _)| *known);
    let changes = known.map(|&(key, ..)| (key, None, Change::bare(ChangeKind::ResourceRemoved))).collect();
    let private = unseen.iter().filter_map(|&(key, _, private)| private.then_some(key)).collect();
    store(tx, run, &Drawn { changes, private }).await?;

    let keys: Vec<_> = unseen.into_iter().map(|(key, ..)| key).collect();
    let sql = "UPDATE state_rows SET listed = FALSE, known = FALSE, unknown_runs = 0, failing_since = NULL
               WHERE resource_key IN (EACH $1)";
    tx.execute(sql, &[Param::ints(keys.iter().copied())]).await?;
    Ok(keys)
}

async fn store(tx: &mut Session, run: &Judged, Drawn { changes, private }: &Drawn) -> Result<()> {
    const COLUMNS: &str =
        "change_rows (run_id, resource_key, member, change, path, old_value, new_value, breaking, private)";
    let mut rows = Vec::with_capacity(changes.len());
    for (key, member, Change { change, path, old_value, new_value, breaking }) in changes {
        let (change, private) = (Param::name(change), private.contains(key));
        rows.push(params![run.run_id, *key, member, change, path, old_value, new_value, *breaking, private]);
    }
    tx.insert(COLUMNS, &rows, "").await
}
