//! The work of a run: what is listed, and what still has no outcome.

use std::collections::{BTreeMap, HashMap};

use jhound_model::{Resource, ResourceKey, RunId, Transfer, Validators, Visibility, fingerprint};
use serde::{Deserialize, Serialize};

use crate::{
    ContentKey, Result, Store,
    datasets::link_key,
    db::{Param, Session, params},
    store::retry,
};

const ENTRIES: (&str, &str, &str) = (
    "entry_rows",
    "entry_key",
    "fingerprint, portal, resource_id, name, url, fallback_url, host, declared_format, guessed, dataset, \
     dataset_title, dataset_url, publisher, contact, private, dataset_id, publisher_name, publisher_id, is_json",
);

/// Validators are offered only for the address that gave them, and only while its content is still stored.
const PENDING: &str = "
    SELECT l.resource_key, l.tries, e.resource_id, e.url, e.fallback_url, e.private, e.dataset, e.name,
        e.declared_format, e.is_json,
        v.etag, v.last_modified, v.source, v.content_type, v.download_bytes, v.hash, p.content, s.asked_in,
        EXISTS (SELECT 1 FROM check_rows c
            WHERE c.run_id = s.run_id AND c.resource_key = s.resource_key AND c.cause = 'pending') AS was_pending
    FROM listed_rows l
    JOIN entry_rows e ON e.entry_key = l.entry_key
    LEFT JOIN state_rows s ON s.resource_key = l.resource_key
    LEFT JOIN validator_rows v ON v.resource_key = l.resource_key
        AND (v.entry_key = l.entry_key OR e.url = (SELECT url FROM entry_rows WHERE entry_key = v.entry_key))
    LEFT JOIN part_rows p ON p.content = v.content AND p.part = 0
    WHERE l.run_id = $1 AND NOT l.done";

/// A listed resource that has no outcome yet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pending {
    /// What its outcome is recorded under.
    pub key: ResourceKey,
    /// As [`Resource::id`].
    pub id: String,
    /// As [`Resource::url`].
    pub url: String,
    /// As [`Resource::fallback_url`].
    pub fallback_url: Option<String>,
    /// As [`Resource::visibility`].
    pub visibility: Visibility,
    /// As [`Resource::dataset`].
    pub dataset: String,
    /// As [`Resource::name`].
    pub name: Option<String>,
    /// As [`Resource::declared_format`].
    pub declared_format: Option<String>,
    /// As [`Resource::is_other_format`].
    pub is_other_format: bool,
    /// How often a worker has begun on it and not left cleanly.
    pub tries: u64,
    /// The last run that asked for it, if any has.
    pub asked_in: Option<RunId>,
    /// At its last check it was an export that was not ready.
    pub was_pending: bool,
    /// Its last download from this address.
    pub previous: Option<Box<Previous>>,
}

/// A download whose content is still stored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Previous {
    /// What makes the next request conditional.
    pub validators: Validators,
    /// Its content. A 304 is of use only if that [is current](ContentKey::is_current).
    pub content: ContentKey,
    /// Its `Content-Type`.
    pub content_type: Option<String>,
    /// Its size as it was sent.
    pub bytes: Option<u64>,
}

impl Previous {
    /// Gives the transfer of a 304 the facts that such an answer leaves out.
    pub fn fill(&self, transfer: &mut Transfer) {
        transfer.content_type.clone_from(&self.content_type);
        transfer.bytes = self.bytes;
        transfer.hash = Some(self.content.hash.clone());
    }
}

/// A resource id that a portal has used, and where it was last seen.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct Holder {
    /// The id as it is stored.
    pub resource_id: String,
    /// As [`Resource::dataset`].
    pub dataset: String,
    /// As [`Resource::dataset_id`]. The first release did not store it.
    pub dataset_id: Option<String>,
    /// As [`Resource::url`].
    pub url: String,
    /// As [`Resource::visibility`].
    #[serde(rename = "private")]
    pub visibility: Visibility,
    /// It has not been found removed.
    pub listed: bool,
}

/// How far a run that has not ended has come, over all its workers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// Resources listed so far.
    pub listed: u64,
    /// Those that have an outcome.
    pub done: u64,
    /// Those that are of no use, wholly or in part.
    pub failed: u64,
    /// The size of all that were downloaded.
    pub bytes: u64,
}

#[derive(Deserialize)]
struct PendingRow {
    resource_key: ResourceKey,
    tries: u64,
    resource_id: String,
    url: String,
    fallback_url: Option<String>,
    private: Visibility,
    dataset: String,
    name: Option<String>,
    declared_format: Option<String>,
    is_json: bool,
    etag: Option<String>,
    last_modified: Option<String>,
    source: Option<String>,
    content_type: Option<String>,
    download_bytes: Option<u64>,
    hash: Option<String>,
    content: Option<String>,
    asked_in: Option<RunId>,
    was_pending: bool,
}

impl From<PendingRow> for Pending {
    fn from(row: PendingRow) -> Self {
        let previous = row.hash.zip(row.content).map(|(hash, fingerprint)| Previous {
            validators: Validators { etag: row.etag, last_modified: row.last_modified, source: row.source },
            content: ContentKey { hash, fingerprint },
            content_type: row.content_type,
            bytes: row.download_bytes,
        });
        Self {
            key: row.resource_key,
            id: row.resource_id,
            url: row.url,
            fallback_url: row.fallback_url,
            visibility: row.private,
            dataset: row.dataset,
            name: row.name,
            declared_format: row.declared_format,
            is_other_format: !row.is_json,
            tries: row.tries,
            asked_in: row.asked_in,
            was_pending: row.was_pending,
            previous: previous.map(Box::new),
        }
    }
}

impl Store {
    /// Adds resources to a run, and gives their keys in the same order. Adding one again changes nothing.
    pub async fn add_resources(&self, run: &crate::Run, resources: &[Resource]) -> Result<Vec<ResourceKey>> {
        if resources.is_empty() {
            return Ok(Vec::new());
        }
        retry(|| async {
            let mut tx = self.transaction().await?;
            let mut keys = Vec::with_capacity(resources.len());
            for page in resources.chunks(2048) {
                keys.extend(add(&mut tx, run.id, &run.portal, page).await?);
            }
            tx.commit().await.map(|()| keys)
        })
        .await
    }

    /// Every resource that the run's portal has had. Those that it still lists come first, the oldest foremost.
    pub async fn holders(&self, run: &crate::Run) -> Result<Vec<Holder>> {
        let sql = "SELECT e.resource_id, e.dataset, e.dataset_id, e.url, e.private, h.listed
                   FROM (SELECT resource_key, entry_key, listed FROM state_rows WHERE portal = $1
                         UNION ALL SELECT resource_key, entry_key, TRUE FROM listed_rows l WHERE run_id = $2
                             AND NOT EXISTS (SELECT 1 FROM state_rows s WHERE s.resource_key = l.resource_key)) AS h
                   JOIN entry_rows e ON e.entry_key = h.entry_key
                   ORDER BY h.listed DESC, h.resource_key";
        self.all(sql, &params![&run.portal, run.id]).await
    }

    /// The next `limit` resources with no outcome, by key. The default key starts at the beginning.
    pub async fn pending(&self, run: RunId, after: ResourceKey, limit: usize) -> Result<Vec<Pending>> {
        let sql = format!("{PENDING} AND l.resource_key > $2 ORDER BY l.resource_key LIMIT $3");
        Ok(self.all::<PendingRow>(&sql, &params![run, after, limit]).await?.into_iter().map(Into::into).collect())
    }

    /// Those of some resources that have no outcome, by key.
    pub async fn pending_among(&self, run: RunId, keys: &[ResourceKey]) -> Result<Vec<Pending>> {
        let sql = format!("{PENDING} AND l.resource_key IN (EACH $2) ORDER BY l.resource_key");
        let rows: Vec<PendingRow> = self.all(&sql, &params![run, Param::ints(keys.iter().copied())]).await?;
        Ok(rows.into_iter().map(Into::into).collect())
    }

    /// Counts one more try at some resources, and gives the most tries that any has had, this one included.
    pub async fn note_try(&self, run: RunId, keys: &[ResourceKey]) -> Result<u64> {
        let sql = "UPDATE listed_rows SET tries = tries + 1
                   WHERE run_id = $1 AND resource_key IN (EACH $2) RETURNING tries";
        let tries: Vec<u64> = self.all(sql, &params![run, Param::ints(keys.iter().copied())]).await?;
        Ok(tries.into_iter().max().unwrap_or_default())
    }

    /// Takes back a try at those of some resources that have no outcome, for a worker that leaves cleanly.
    pub async fn refund_tries(&self, run: RunId, keys: &[ResourceKey]) -> Result<()> {
        let sql = "UPDATE listed_rows SET tries = tries - 1
                   WHERE run_id = $1 AND resource_key IN (EACH $2) AND NOT done AND tries > 0";
        self.execute(sql, &params![run, Param::ints(keys.iter().copied())]).await
    }

    /// How far a run that has not ended has come.
    pub async fn progress(&self, run: RunId) -> Result<Progress> {
        let sql = "SELECT (SELECT count(*) FROM listed_rows WHERE run_id = $1) AS listed,
                       count(*) FILTER (WHERE part = 0) AS done,
                       count(DISTINCT resource_key) FILTER (WHERE verdict <> 'ok') AS failed,
                       coalesce(sum(download_bytes) FILTER (WHERE part = 0), 0) AS bytes
                   FROM check_rows WHERE run_id = $1";
        Ok(self.first(sql, &params![run]).await?.unwrap_or_default())
    }
}

async fn add(tx: &mut Session, run: RunId, portal: &str, resources: &[Resource]) -> Result<Vec<ResourceKey>> {
    let prints: Vec<(String, String)> = resources
        .iter()
        .map(|resource| (fingerprint(&(portal, &resource.id)), fingerprint(&(portal, resource))))
        .collect();
    let mut identities = BTreeMap::new();
    let mut entries = BTreeMap::new();
    for (resource, (identity, entry)) in resources.iter().zip(&prints) {
        identities.insert(identity.as_str(), params![identity]);
        entries.insert(entry.as_str(), entry_row(entry, portal, resource));
    }
    let identities = tx.intern(("resource_rows", "resource_key", "fingerprint"), identities).await?;
    let entries = tx.intern(ENTRIES, entries).await?;

    let keys: Vec<_> = prints.iter().map(|(identity, _)| ResourceKey(identities[identity].id)).collect();
    let listed: Vec<_> =
        keys.iter().zip(&prints).map(|(&key, (_, entry))| params![run, key, entries[entry].id]).collect();
    tx.insert("listed_rows (run_id, resource_key, entry_key)", &listed, "ON CONFLICT DO NOTHING").await?;

    // Two copies of one link in a dataset show the check of the last.
    let links = resources.iter().zip(&keys);
    let links: BTreeMap<_, _> =
        links.filter_map(|(it, &key)| Some((link_key(portal, it.link_key.as_ref()?), key))).collect();
    let links: Vec<_> = links.iter().map(|(link, &key)| params![link, key]).collect();
    let if_changed = "ON CONFLICT (link_key) DO UPDATE SET resource_key = excluded.resource_key
                      WHERE link_resource_rows.resource_key <> excluded.resource_key";
    tx.insert("link_resource_rows (link_key, resource_key)", &links, if_changed).await?;
    Ok(keys)
}

/// For each of some entries that is public, one that differs from it only in being private.
pub(crate) async fn private_copies(tx: &mut Session, entries: Vec<i64>) -> Result<HashMap<i64, i64>> {
    if entries.is_empty() {
        return Ok(HashMap::new());
    }
    let (_, _, columns) = ENTRIES;
    let entries = [Param::Ints(entries)];
    let copied = columns.replace("fingerprint", "fingerprint || '+'").replace("private", "TRUE");
    let copy = format!(
        "INSERT INTO entry_rows ({columns}) SELECT {copied} FROM entry_rows
         WHERE entry_key IN (EACH $1) AND NOT private ORDER BY fingerprint ON CONFLICT DO NOTHING"
    );
    tx.execute(&copy, &entries).await?;
    let sql =
        "SELECT e.entry_key, p.entry_key FROM entry_rows e JOIN entry_rows p ON p.fingerprint = e.fingerprint || '+'
               WHERE e.entry_key IN (EACH $1)";
    Ok(tx.all(sql, &entries).await?.into_iter().collect())
}

fn entry_row<'a>(fingerprint: &'a str, portal: &'a str, resource: &'a Resource) -> [Param<'a>; 19] {
    params![
        fingerprint,
        portal,
        &resource.id,
        &resource.name,
        // The address is read back to be fetched, and this is how NUL would be sent.
        resource.url.replace('\0', "%00"),
        &resource.fallback_url,
        resource.host(),
        &resource.declared_format,
        resource.guessed,
        &resource.dataset,
        &resource.dataset_title,
        &resource.dataset_url,
        &resource.publisher,
        &resource.contact,
        resource.visibility.is_private(),
        &resource.dataset_id,
        &resource.publisher_name,
        &resource.publisher_id,
        !resource.is_other_format,
    ]
}
