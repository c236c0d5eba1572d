//! Storing outcomes. An outcome and its metrics commit together, and only the first for a resource in a run counts.

use std::collections::{BTreeMap, HashMap};

use jhound_model::{Cause, DocumentId, Fault, ResourceKey, RunId, RunKind, Transfer, Verdict};
use jiff::Timestamp;
use serde::Deserialize;

use crate::{
    Content, ContentKey, Outcome, Problem, Result, Store,
    db::{Param, Session, params, to_json},
    documents, listing,
    outcome::{MOST_BYTES_HELD, Waiting},
    store::retry,
};

const CHECKS: &str = "check_rows (run_id, resource_key, part, entry_key, member, verdict, cause, detail, document_id, \
     checked_at, http_status, content_type, redirect_count, redirects, download_bytes, elapsed_ms, file, pages)";

const STATES: &str = "state_rows (resource_key, portal, run_id, entry_key, listed, failing_since, last_ok, asked_in)";
const UPDATE_STATES: &str = "ON CONFLICT (resource_key) DO UPDATE SET
    run_id = excluded.run_id, entry_key = excluded.entry_key, listed = TRUE,
    asked_in = coalesce(excluded.asked_in, state_rows.asked_in),
    last_ok = coalesce(excluded.last_ok, state_rows.last_ok),
    failing_since = CASE WHEN excluded.failing_since IS NOT NULL
        THEN coalesce(state_rows.failing_since, excluded.failing_since) END";

const VALIDATORS: &str = "validator_rows (resource_key, entry_key, etag, last_modified, source, content_type, download_bytes, hash, content)";
const UPDATE_VALIDATORS: &str = "ON CONFLICT (resource_key) DO UPDATE SET
    entry_key = excluded.entry_key, etag = excluded.etag, last_modified = excluded.last_modified,
    content_type = excluded.content_type, download_bytes = excluded.download_bytes, hash = excluded.hash,
    content = excluded.content, source = excluded.source";

/// A document of some stored content, or the fault in its place.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct StoredPart {
    /// Its name in a zip.
    pub member: Option<String>,
    /// Why it is of no use.
    pub cause: Option<Cause>,
    /// The particulars of that.
    pub detail: Option<String>,
    /// Its metrics, where there is no cause.
    pub document_id: Option<DocumentId>,
}

impl StoredPart {
    fn failed(member: Option<String>, fault: &Fault) -> Self {
        Self { member, cause: Some(fault.cause), detail: Some(fault.detail.clone()), document_id: None }
    }
}

impl Store {
    /// What some content held, if it has been read before.
    pub async fn known(&self, key: &ContentKey) -> Result<Option<Vec<StoredPart>>> {
        let sql = "SELECT member, cause, detail, document_id FROM part_rows WHERE content = $1 ORDER BY part";
        Ok(Some(self.all(sql, &params![&key.fingerprint]).await?).filter(|parts| !parts.is_empty()))
    }

    /// Stores outcomes in one transaction. A [`Writer`](crate::Writer) gathers them into batches for this.
    ///
    /// A resource whose content is said to be stored, and is not, stays pending.
    pub async fn record(&self, run: RunId, outcomes: &[Outcome]) -> Result<()> {
        retry(|| async {
            let mut tx = self.transaction().await?;
            let contents = store_contents(&mut tx, outcomes).await?;
            store_checks(&mut tx, run, outcomes, &contents).await?;
            tx.commit().await
        })
        .await
    }
}

/// Stores what is new, and gives the parts of every content by its fingerprint.
async fn store_contents(tx: &mut Session, outcomes: &[Outcome]) -> Result<HashMap<String, Vec<StoredPart>>> {
    let contents: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.content.as_ref().ok()).collect();
    let read: BTreeMap<_, _> =
        contents.iter().filter(|content| !content.parts.is_empty()).map(|&c| (&c.key.fingerprint, c)).collect();
    let in_memory: Vec<_> = read.values().flat_map(|content| content.in_memory()).collect();
    let ids = documents::store(tx, &in_memory).await?;

    let mut stored = HashMap::<_, Vec<_>>::new();
    let mut rows = Vec::new();
    for (&content, &whole) in &read {
        let spilled_ids = store_spilled(tx, whole).await?;
        let parts = &whole.parts;
        for (index, part) in parts.iter().enumerate() {
            let fault = part.result.as_ref().err();
            let cause = fault.map(|fault| fault.cause);
            let detail = fault.map(|fault| &fault.detail);
            let document_id = part.result.as_ref().ok().map(|document| match document {
                Waiting::InMemory(prepared) => ids[&prepared.fingerprint],
                Waiting::Spilled(_) => spilled_ids[&index],
            });
            rows.push(params![content, index, &part.member, cause.map(<&str>::from), detail, document_id]);
            let part = StoredPart { member: part.member.clone(), cause, detail: detail.cloned(), document_id };
            stored.entry(content.clone()).or_default().push(part);
        }
    }
    tx.insert("part_rows (content, part, member, cause, detail, document_id)", &rows, "ON CONFLICT DO NOTHING").await?;

    if !read.is_empty() {
        let survived = Param::texts(read.keys().map(|content| content.as_str()));
        tx.execute("DELETE FROM suspect_rows WHERE content IN (EACH $1)", &[survived]).await?;
    }

    let earlier: Vec<_> = contents.iter().map(|c| &*c.key.fingerprint).filter(|&c| !stored.contains_key(c)).collect();
    if !earlier.is_empty() {
        let sql = "SELECT content, member, cause, detail, document_id FROM part_rows
                   WHERE content IN (EACH $1) ORDER BY content, part";
        for (content, member, cause, detail, document_id) in tx.all(sql, &[Param::Texts(earlier)]).await? {
            stored.entry(content).or_default().push(StoredPart { member, cause, detail, document_id });
        }
    }
    Ok(stored)
}

/// Stores the documents that waited on disk, a batch at a time, and gives the id of each by its index among the parts.
async fn store_spilled(tx: &mut Session, content: &Content) -> Result<HashMap<usize, DocumentId>> {
    let mut all_ids = HashMap::new();
    let mut spilled = content.spilled();
    loop {
        let mut batch = Vec::new();
        let mut bytes = 0;
        while bytes < MOST_BYTES_HELD
            && let Some(next) = spilled.next()
        {
            let (index, prepared) = next.map_err(|error| tx.error(Problem::Spill(error.to_string())))?;
            bytes += prepared.weight();
            batch.push((index, prepared));
        }
        if batch.is_empty() {
            return Ok(all_ids);
        }
        let documents: Vec<_> = batch.iter().map(|(_, prepared)| prepared).collect();
        let ids = documents::store(tx, &documents).await?;
        all_ids.extend(batch.iter().map(|(index, prepared)| (*index, ids[&prepared.fingerprint])));
    }
}

async fn store_checks(
    tx: &mut Session,
    run: RunId,
    outcomes: &[Outcome],
    contents: &HashMap<String, Vec<StoredPart>>,
) -> Result<()> {
    let mut offered = HashMap::new();
    for outcome in outcomes {
        let parts = match &outcome.content {
            Ok(content) if content.key == ContentKey::unread() => Some(vec![StoredPart::default()]),
            Ok(content) => contents.get(&content.key.fingerprint).cloned(),
            Err(fault) => Some(vec![StoredPart::failed(None, fault)]),
        };
        let Some(parts) = parts else { continue };
        for &key in &outcome.resources {
            offered.entry(key).or_insert_with(|| (outcome, parts.clone()));
        }
    }
    // Marking the work as done is what claims it, so a job that is done twice stores once.
    let claim = "UPDATE listed_rows SET done = TRUE WHERE run_id = $1 AND resource_key IN (EACH $2) AND NOT done
                 RETURNING resource_key, entry_key";
    let claimed: Vec<(ResourceKey, i64)> = tx.all(claim, &params![run, Param::ints(offered.keys().copied())]).await?;
    if claimed.is_empty() {
        return Ok(());
    }
    let (portal, kind): (String, RunKind) =
        tx.one("SELECT portal, kind FROM run_rows WHERE run_id = $1", &params![run]).await?;
    // What only the token opens is private, whatever the catalogue says.
    let opened = |(key, _): &&(ResourceKey, i64)| offered[key].0.transfer.with_token && offered[key].0.content.is_ok();
    let private = listing::private_copies(tx, claimed.iter().filter(opened).map(|&(_, entry)| entry).collect()).await?;

    let now = Timestamp::now();
    let mut checks = Vec::new();
    let mut states = Vec::new();
    let mut validators = Vec::new();
    let mut kept = Vec::new();
    for (key, entry) in claimed {
        let (outcome, parts) = &offered[&key];
        let entry = *private.get(&entry).unwrap_or(&entry);
        let Transfer { status, redirects, content_type, bytes, elapsed, .. } = &outcome.transfer;
        for (index, part) in parts.iter().enumerate() {
            checks.push(params![
                run,
                key,
                index,
                entry,
                &part.member,
                Param::name(Verdict::of(part.cause)),
                part.cause.map(<&str>::from),
                &part.detail,
                part.document_id,
                now,
                *status,
                content_type,
                redirects.len(),
                (!redirects.is_empty()).then(|| to_json(redirects)),
                *bytes,
                elapsed.as_millis() as u64,
                &outcome.file,
                outcome.transfer.completeness.pages(),
            ]);
        }
        let is_ok = parts.iter().all(|part| part.cause.is_none());
        let asked_in = (parts[0].cause != Some(Cause::Robots)).then_some(run.0);
        states.push(params![key, &portal, run, entry, true, (!is_ok).then_some(now), is_ok.then_some(now), asked_in]);
        // The files of other runs are the user's own.
        if let (RunKind::Crawl, Some(file)) = (kind, &outcome.file) {
            kept.push(params![key, file]);
        }
        if let Ok(content) = &outcome.content
            && content.key != ContentKey::unread()
        {
            let given = &outcome.transfer.validators;
            let ContentKey { hash, fingerprint } = &content.key;
            validators.push(params![
                key,
                entry,
                &given.etag,
                &given.last_modified,
                &given.source,
                content_type,
                *bytes,
                hash,
                fingerprint
            ]);
        }
    }
    tx.insert(CHECKS, &checks, "").await?;
    tx.insert("kept_rows (resource_key, file)", &kept, "ON CONFLICT DO NOTHING").await?;
    tx.insert(STATES, &states, UPDATE_STATES).await?;
    tx.insert(VALIDATORS, &validators, UPDATE_VALIDATORS).await
}
