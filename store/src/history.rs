//! The runs of a database, and the differences between two of them.

use std::collections::{BTreeMap, HashMap};

use jhound_analyzer::{Change, ChangeKind};
use jhound_crawler::{Cause, Verdict};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    DocumentId, Problem, Progress, ResourceKey, Result, RunId, RunKind, RunStatus, Store, Worker,
    db::{Param, Session, params},
    versions::{Comparison, Members},
};

const RUNS: &str = "SELECT run_id, portal, kind, status, started_at, finished_at, narrowed, sees_private, judged, note,
    listed, ok, broken, unknown, bytes FROM run_rows";

/// A run. Its counts are there once it has ended; all but `listed` count each member of a zip.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `runs` with that name")]
pub struct RunRecord {
    pub run_id: RunId,
    pub portal: String,
    pub kind: RunKind,
    pub status: RunStatus,
    pub started_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    pub narrowed: bool,
    #[serde(skip_serializing)]
    sees_private: bool,
    /// Findings and changes were drawn from it. That is not so of a run that is running, or was given up.
    #[serde(skip_serializing)]
    pub judged: bool,
    pub note: Option<String>,
    pub listed: Option<u64>,
    pub ok: Option<u64>,
    pub broken: Option<u64>,
    pub unknown: Option<u64>,
    pub bytes: Option<u64>,
}

impl RunRecord {
    fn would_have_seen(&self, private: bool) -> bool {
        self.status == RunStatus::Complete && !self.narrowed && (self.sees_private || !private)
    }
}

/// What is going on in a run that has not ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Activity {
    /// No live process leads it. The same command would resume it.
    pub interrupted: bool,
    /// How far it has come.
    pub progress: Progress,
    /// The workers that are on it.
    pub workers: Vec<Worker>,
}

/// A change, and the resource that it is of.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `changes` with that name")]
pub struct ResourceChange {
    pub resource_id: String,
    pub member: Option<String>,
    pub dataset: String,
    pub publisher: Option<String>,
    pub name: Option<String>,
    pub url: String,
    pub private: bool,
    #[serde(flatten)]
    pub change: Change,
}

impl ResourceChange {
    pub(crate) fn in_order(mut changes: Vec<Self>) -> Vec<Self> {
        changes.sort_by_cached_key(|of| (!of.change.breaking, of.dataset.clone(), of.resource_id.clone()));
        changes
    }
}

/// A resource as one run found it.
#[derive(Default)]
struct Found {
    private: bool,
    cause: Option<Cause>,
    members: Members,
}

impl Found {
    fn is_total_failure(&self) -> bool {
        self.members == [(None, None)]
    }
}

impl Store {
    /// Every run, the oldest first.
    pub async fn runs(&self) -> Result<Vec<RunRecord>> {
        self.all(&format!("{RUNS} ORDER BY run_id"), &[]).await
    }

    /// One run.
    pub async fn run_record(&self, run: RunId) -> Result<RunRecord> {
        let found = self.first(&format!("{RUNS} WHERE run_id = $1"), &params![run]).await?;
        found.ok_or_else(|| self.error(Problem::NoSuchRun(run)))
    }

    /// What is going on in a run. None once it has ended.
    pub async fn activity(&self, run: &RunRecord) -> Result<Option<Activity>> {
        if run.status != RunStatus::Running {
            return Ok(None);
        }
        let mut workers = self.workers().await?;
        workers.retain(|worker| worker.run_id == Some(run.run_id));
        let (interrupted, progress) = (!self.is_locked(&run.portal).await?, self.progress(run.run_id).await?);
        Ok(Some(Activity { interrupted, progress, workers }))
    }

    /// The changes from one run of a portal to another, the breaking ones first.
    ///
    /// Where the old run could not read a resource, its last good version before that run stands in.
    pub async fn compare_runs(&self, old: &RunRecord, new: &RunRecord) -> Result<Vec<ResourceChange>> {
        let mut session = self.session().await?;
        let (mut before, after) = (found(&mut session, old.run_id).await?, found(&mut session, new.run_id).await?);
        let lacking = after.keys().filter(|key| before.get(key).is_none_or(Found::is_total_failure));
        let last_good = last_good(&mut session, old.run_id, lacking.copied().collect()).await?;

        let mut comparison = Comparison::default();
        for (key, now) in after {
            let then = before.remove(&key);
            if then.is_none() && old.would_have_seen(now.private) {
                comparison.note(key, None, Change::bare(ChangeKind::ResourceAdded));
                continue;
            }
            if let Some(change) = then.as_ref().and_then(|then| change_of_verdict(then.cause, now.cause)) {
                comparison.note(key, None, change);
            }
            let then = then.filter(|then| !then.is_total_failure());
            let members = then.as_ref().map(|then| &then.members).or(last_good.get(&key));
            if let Some(members) = members.filter(|_| !now.is_total_failure()) {
                comparison.add(key, members, &now.members);
            }
        }
        for (key, _) in before.into_iter().filter(|(_, then)| new.would_have_seen(then.private)) {
            comparison.note(key, None, Change::bare(ChangeKind::ResourceRemoved));
        }
        let changes = comparison.run(&mut session).await?;

        let sql = "SELECT s.resource_key, e.resource_id, e.dataset, e.publisher, e.name, e.url, e.private
                   FROM state_rows s JOIN entry_rows e ON e.entry_key = s.entry_key WHERE s.resource_key IN (EACH $1)";
        type Entry = (ResourceKey, String, String, Option<String>, Option<String>, String, bool);
        let entries: Vec<Entry> = session.all(sql, &[Param::ints(changes.iter().map(|change| change.0))]).await?;
        let entries: HashMap<_, _> = entries.iter().map(|entry| (entry.0, entry)).collect();
        let named = changes.into_iter().filter_map(|(key, member, change)| {
            let (_, resource_id, dataset, publisher, name, url, private) = (*entries.get(&key)?).clone();
            Some(ResourceChange { resource_id, member, dataset, publisher, name, url, private, change })
        });
        Ok(ResourceChange::in_order(named.collect()))
    }
}

/// A verdict that is `unknown` on either side shows nothing.
fn change_of_verdict(then: Option<Cause>, now: Option<Cause>) -> Option<Change> {
    let change = match [then, now].map(|cause| cause.map_or(Verdict::Ok, Cause::verdict)) {
        [Verdict::Ok, Verdict::Broken] => ChangeKind::ResourceBroke,
        [Verdict::Broken, Verdict::Ok] => ChangeKind::ResourceMended,
        _ => return None,
    };
    let [old_value, new_value] = [then, now].map(|cause| cause.map(|cause| cause.to_string()));
    Some(Change { old_value, new_value, breaking: change == ChangeKind::ResourceBroke, ..Change::bare(change) })
}

async fn found(session: &mut Session, run: RunId) -> Result<BTreeMap<ResourceKey, Found>> {
    let sql = "SELECT c.resource_key, e.private, c.cause, c.member, c.document_id
               FROM check_rows c JOIN entry_rows e ON e.entry_key = c.entry_key
               WHERE c.run_id = $1 ORDER BY c.resource_key, c.part";
    let mut all: BTreeMap<_, Found> = BTreeMap::new();
    for (key, private, cause, member, document) in session.all(sql, &params![run]).await? {
        let found = all.entry(key).or_default();
        (found.private, found.cause) = (private, found.cause.or(cause));
        found.members.push((member, document));
    }
    Ok(all)
}

async fn last_good(session: &mut Session, run: RunId, keys: Vec<ResourceKey>) -> Result<HashMap<ResourceKey, Members>> {
    let sql = "SELECT c.resource_key, c.member, c.document_id
               FROM (SELECT resource_key, max(run_id) AS run_id FROM check_rows
                   WHERE resource_key IN (EACH $1) AND run_id < $2 AND verdict = 'ok' GROUP BY resource_key) AS good
               CROSS JOIN check_rows c WHERE c.run_id = good.run_id AND c.resource_key = good.resource_key
               ORDER BY c.part";
    let rows: Vec<(ResourceKey, Option<String>, Option<DocumentId>)> =
        session.all(sql, &params![Param::ints(keys), run]).await?;
    let mut all: HashMap<_, Members> = HashMap::new();
    rows.into_iter().for_each(|(key, member, document)| all.entry(key).or_default().push((member, document)));
    Ok(all)
}
