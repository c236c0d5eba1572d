//! The runs of a database, and the differences between two of them.

use std::collections::{BTreeMap, HashMap, HashSet};

use jhound_analyzer::{Change, ChangeKind};
use jhound_model::{Cause, Verdict};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    Problem, Progress, ResourceKey, Result, RunId, RunKind, RunStatus, Store, Worker,
    db::{Param, Session, params},
    versions::{Comparison, Members, last_good},
};

const RUNS: &str = "SELECT run_id, portal, kind, status, started_at, finished_at, narrowed, publishers, sees_private,
    judged, note, listed, ok, broken, unknown, bytes FROM run_rows";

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
    publishers: Option<String>,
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
    /// Whether it was of a search, of some datasets or of the first few resources.
    pub fn is_trial(&self) -> bool {
        self.narrowed && self.publishers.is_none()
    }

    /// Whether it asked for all that another run did.
    pub fn covers(&self, other: &Self) -> bool {
        !self.narrowed || (!self.is_trial() && self.publishers == other.publishers)
    }

    /// Whether it could not have missed a resource that another run met.
    fn would_have_seen(&self, other: &Self, private: bool) -> bool {
        self.status == RunStatus::Complete && self.covers(other) && (self.sees_private || !private)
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
    members: Members,
    /// One for each member.
    causes: Vec<Option<Cause>>,
}

impl Found {
    fn cause(&self) -> Option<Cause> {
        self.causes.iter().find_map(|&cause| cause)
    }

    fn is_total_failure(&self) -> bool {
        self.members == [(None, None)]
    }

    /// What broke or was mended since `then`: member by member where both have several.
    fn changes_of_verdict(&self, then: &Self) -> Vec<(Option<String>, Change)> {
        if self.members.len() == 1 || then.members.len() == 1 {
            return change_of_verdict(then.cause(), self.cause()).map(|change| (None, change)).into_iter().collect();
        }
        let before: HashMap<_, _> = then.members.iter().map(|(member, _)| member).zip(&then.causes).collect();
        let changed = |((member, _), &now): (&(Option<String>, _), _)| {
            Some((member.clone(), change_of_verdict(**before.get(member)?, now)?))
        };
        self.members.iter().zip(&self.causes).filter_map(changed).collect()
    }
}

/// What is known of a resource after some runs.
#[derive(Default)]
struct Known {
    last_good: Members,
    /// The last good version is private.
    private: bool,
    /// The latest check that had a verdict.
    settled: Option<Found>,
}

impl Known {
    fn add(&mut self, found: Found) {
        if !found.is_total_failure() {
            (self.last_good, self.private) =
                last_good((&self.last_good, self.private), (&found.members, found.private));
        }
        if !found.is_total_failure() || found.cause().is_some_and(|cause| cause.verdict() != Verdict::Unknown) {
            self.settled = Some(found);
        }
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
    /// Where the old run could not read a document, its last good version and last verdict before that run stand in.
    pub async fn compare_runs(&self, old: &RunRecord, new: &RunRecord) -> Result<Vec<ResourceChange>> {
        let mut session = self.session().await?;
        let (mut before, after) =
            (found_in(&mut session, old.run_id).await?, found_in(&mut session, new.run_id).await?);
        let either = before.iter().chain(&after);
        let mut was_private: HashSet<_> = either.filter(|(_, found)| found.private).map(|(&key, _)| key).collect();
        let lacks_past = |(key, now): &(&ResourceKey, &Found)| match before.get(key) {
            Some(then) if now.is_total_failure() => then.cause().is_some() && then.cause() != now.cause(),
            then => then.is_none_or(|then| then.cause().is_some()),
        };
        let lacking = after.iter().filter(lacks_past).map(|(&key, _)| key).collect();
        let mut histories = known_before(&mut session, old.run_id, lacking).await?;

        let mut comparison = Comparison::default();
        for (key, now) in after {
            let mut known = histories.remove(&key).unwrap_or_default();
            match before.remove(&key) {
                Some(then) => known.add(then),
                None if old.would_have_seen(new, now.private || known.private) => {
                    comparison.note(key, None, Change::bare(ChangeKind::ResourceAdded));
                    known.settled = None;
                }
                None => {}
            }
            was_private.extend(known.private.then_some(key));
            for (member, change) in known.settled.iter().flat_map(|then| now.changes_of_verdict(then)) {
                comparison.note(key, member, change);
            }
            if !now.is_total_failure() {
                comparison.add(key, &known.last_good, &now.members);
            }
        }
        for (key, _) in before.into_iter().filter(|(_, then)| new.would_have_seen(old, then.private)) {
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
            let private = private || was_private.contains(&key);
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

/// Reads back in doubling steps, and for each resource no further than to a run that found all of it usable.
async fn known_before(
    session: &mut Session,
    run: RunId,
    mut lacking: HashSet<ResourceKey>,
) -> Result<HashMap<ResourceKey, Known>> {
    let (mut checks, mut until, mut step) = (BTreeMap::new(), run.0, 2);
    while until > 0 && !lacking.is_empty() {
        let wanted = params![Param::ints(lacking.iter().copied()), until - step, until];
        let older = found(session, "c.resource_key IN (EACH $1) AND c.run_id >= $2 AND c.run_id < $3", &wanted).await?;
        older.iter().filter(|(_, found)| found.cause().is_none()).for_each(|((key, _), _)| _ = lacking.remove(key));
        checks.extend(older);
        (until, step) = (until - step, step * 2);
    }
    let mut histories: HashMap<_, Known> = HashMap::new();
    checks.into_iter().for_each(|((key, _), found)| histories.entry(key).or_default().add(found));
    Ok(histories)
}

async fn found_in(session: &mut Session, run: RunId) -> Result<BTreeMap<ResourceKey, Found>> {
    let all = found(session, "c.run_id = $1", &params![run]).await?;
    Ok(all.into_iter().map(|((key, _), found)| (key, found)).collect())
}

async fn found(
    session: &mut Session,
    condition: &str,
    params: &[Param<'_>],
) -> Result<BTreeMap<(ResourceKey, RunId), Found>> {
    let sql = format!(
        "SELECT c.resource_key, c.run_id, e.private, c.cause, c.member, c.document_id
         FROM check_rows c JOIN entry_rows e ON e.entry_key = c.entry_key WHERE {condition} ORDER BY c.part"
    );
    let mut all: BTreeMap<_, Found> = BTreeMap::new();
    for (key, run, private, cause, member, document) in session.all(&sql, params).await? {
        let found = all.entry((key, run)).or_default();
        found.private = private;
        found.members.push((member, document));
        found.causes.push(cause);
    }
    Ok(all)
}
