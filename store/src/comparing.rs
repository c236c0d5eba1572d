//! Loads what the audit needs to compare any two runs.

use std::collections::{BTreeMap, HashMap, HashSet};

use jhound_audit::{
    Check, Compared, ResourceChange, Seen, Usable,
    history::{Timeline, lacks_past},
};
use jhound_model::{ResourceKey, RunId, RunRecord, Visibility};
use serde::Deserialize;

use crate::{
    Result, Store,
    db::{Param, Session, params},
    evidence,
};

/// What the catalogue last said of a resource.
#[derive(Deserialize)]
struct Entry {
    resource_key: ResourceKey,
    resource_id: String,
    dataset: String,
    publisher: Option<String>,
    name: Option<String>,
    url: String,
    private: Visibility,
}

impl Store {
    /// The changes from one run of a portal to another, the breaking ones first.
    pub async fn compare_runs(&self, old: &RunRecord, new: &RunRecord) -> Result<Compared<ResourceChange>> {
        let mut session = self.session().await?;
        let timelines = timelines(&mut session, old.run_id, new.run_id).await?;
        let evidence = evidence::of_pairs(&mut session, timelines.values().flat_map(Timeline::pairs).collect()).await?;
        let differences = timelines.values().filter_map(|timeline| timeline.difference([old, new], &evidence));
        let mut differences: Vec<_> = differences.collect();
        let compared = differences.iter().map(|difference| difference.found.compared).sum();
        let not_compared = differences.iter().map(|difference| difference.found.not_compared).sum();
        differences.retain(|difference| !difference.found.changes.is_empty());

        let sql = "SELECT s.resource_key, e.resource_id, e.dataset, e.publisher, e.name, e.url, e.private
                   FROM state_rows s JOIN entry_rows e ON e.entry_key = s.entry_key WHERE s.resource_key IN (EACH $1)";
        let entries: Vec<Entry> = session.all(sql, &[Param::ints(differences.iter().map(|it| it.key))]).await?;
        let entries: HashMap<_, _> = entries.into_iter().map(|entry| (entry.resource_key, entry)).collect();
        let mut changes = Vec::new();
        for difference in differences {
            let Some(entry) = entries.get(&difference.key) else { continue };
            changes.extend(difference.found.changes.into_iter().map(|of| ResourceChange {
                resource_id: entry.resource_id.clone(),
                member: of.member,
                dataset: entry.dataset.clone(),
                publisher: entry.publisher.clone(),
                name: entry.name.clone(),
                url: entry.url.clone(),
                visibility: entry.private.and(difference.visibility),
                change: of.change,
            }));
        }
        Ok(Compared { changes: ResourceChange::in_order(changes), compared, not_compared })
    }
}

async fn timelines(session: &mut Session, old: RunId, new: RunId) -> Result<BTreeMap<ResourceKey, Timeline>> {
    let mut timelines: BTreeMap<_, Timeline> = BTreeMap::new();
    for ((key, _), then) in seen(session, "c.run_id = $1", &params![old]).await? {
        timelines.entry(key).or_default().then = Some(then);
    }
    let mut lacking = HashSet::new();
    for ((key, _), now) in seen(session, "c.run_id = $1", &params![new]).await? {
        let timeline = timelines.entry(key).or_default();
        if lacks_past(timeline.then.as_ref(), &now) {
            lacking.insert(key);
        }
        timeline.now = Some(now);
    }
    for ((key, _), earlier) in seen_before(session, old, lacking).await? {
        timelines.entry(key).or_default().earlier.push(earlier);
    }
    Ok(timelines)
}

type SeenByRun = BTreeMap<(ResourceKey, RunId), Seen>;

/// Reads back in doubling steps, and for each resource no further than to a run that found rows in all of it.
async fn seen_before(session: &mut Session, run: RunId, mut lacking: HashSet<ResourceKey>) -> Result<SeenByRun> {
    let mut all = SeenByRun::new();
    let mut until = run.0;
    let mut step = 2;
    while until > 0 && !lacking.is_empty() {
        let wanted = params![Param::ints(lacking.iter().copied()), until - step, until];
        let older = seen(session, "c.resource_key IN (EACH $1) AND c.run_id >= $2 AND c.run_id < $3", &wanted).await?;
        for usable in older.values().filter(|seen| seen.has_all_rows()) {
            lacking.remove(&usable.key);
        }
        all.extend(older);
        until -= step;
        step *= 2;
    }
    Ok(all)
}

async fn seen(session: &mut Session, condition: &str, params: &[Param<'_>]) -> Result<SeenByRun> {
    let sql = format!(
        "SELECT c.resource_key, c.run_id, e.private, c.cause, c.member, c.document_id, coalesce(d.row_count, 0)
         FROM check_rows c JOIN entry_rows e ON e.entry_key = c.entry_key
         LEFT JOIN document_rows d ON d.document_id = c.document_id WHERE {condition} ORDER BY c.part"
    );
    let mut all = SeenByRun::new();
    for (key, run, visibility, cause, member, document, rows) in session.all(&sql, params).await? {
        let seen = all.entry((key, run)).or_insert_with(|| Seen { key, visibility, ..Seen::default() });
        let usable = Option::map(document, |document| Usable::new(document, rows));
        seen.checks.push(Check { member, cause, usable, ..Check::default() });
    }
    Ok(all)
}
