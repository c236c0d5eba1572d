//! What a catalogue says of its datasets and their links. Only the present state is kept.

use std::collections::HashSet;

use jhound_model::{Dataset, fingerprint, host_of};

use crate::{
    Result, Run, Store,
    db::{Param, Session, params, to_json},
    store::retry,
};

const DATASETS: &str = "dataset_rows (dataset_key, content, portal, run_id, dataset_id, dataset, title, url, publisher, \
    publisher_id, contact, licence, frequency, created, modified, tags, harvested_from, private, resource_count, json_count)";
const LINKS: &str = "link_rows (dataset_key, position, link_key, resource_id, name, url, host, declared_format, is_json, \
    created, modified)";

impl Store {
    /// Notes that a run has listed some datasets, and stores those that are new or have changed.
    pub async fn add_datasets(&self, run: &Run, datasets: &[Dataset]) -> Result<()> {
        if datasets.is_empty() {
            return Ok(());
        }
        let keys: Vec<_> = datasets.iter().map(|dataset| fingerprint(&(&run.portal, &dataset.id))).collect();
        let contents: Vec<_> = datasets.iter().map(fingerprint).collect();
        retry(|| async {
            let mut tx = self.transaction().await?;
            let sql = "UPDATE dataset_rows SET run_id = $1 WHERE dataset_key IN (EACH $2) RETURNING content";
            let stored = tx.all(sql, &params![run.id, Param::texts(keys.iter().map(String::as_str))]).await?;
            let stored: HashSet<String> = stored.into_iter().collect();

            let mut changed = Vec::new();
            let mut dataset_rows = Vec::new();
            let mut link_rows = Vec::new();
            for ((dataset, key), content) in datasets.iter().zip(&keys).zip(&contents) {
                if !stored.contains(content) {
                    changed.push(key.as_str());
                    dataset_rows.push(dataset_row(run, key, content, dataset));
                    link_rows.extend(rows_of_links(run, key, dataset));
                }
            }
            delete(&mut tx, changed).await?;
            tx.insert(DATASETS, &dataset_rows, "").await?;
            tx.insert(LINKS, &link_rows, "").await?;
            tx.commit().await
        })
        .await
    }

    /// Deletes the datasets that a whole listing has not met, of the `publishers` with these ids if it was of only some.
    pub async fn remove_unlisted_datasets(&self, run: &Run, publishers: &[&str]) -> Result<()> {
        retry(|| async {
            let mut tx = self.transaction().await?;
            // Where a platform has no ids for its publishers, they are known by the earlier runs that asked for them.
            let sql = "SELECT d.dataset_key FROM dataset_rows d JOIN run_rows r ON r.run_id = $1
                       WHERE d.portal = r.portal AND d.run_id <> $1 AND (r.sees_private OR NOT d.private)
                           AND (NOT r.narrowed OR d.publisher_id IN (EACH $2)
                               OR d.run_id IN (SELECT run_id FROM run_rows WHERE publishers = r.publishers))";
            let gone: Vec<String> = tx.all(sql, &params![run.id, Param::texts(publishers.iter().copied())]).await?;
            delete(&mut tx, gone.iter().map(String::as_str).collect()).await?;
            tx.commit().await
        })
        .await
    }
}

/// Stands for a link among those of all portals.
pub(crate) fn link_key(portal: &str, key_in_portal: &str) -> String {
    fingerprint(&(portal, key_in_portal))
}

async fn delete(tx: &mut Session, keys: Vec<&str>) -> Result<()> {
    let keys = [Param::Texts(keys)];
    for table in ["link_rows", "dataset_rows"] {
        tx.execute(&format!("DELETE FROM {table} WHERE dataset_key IN (EACH $1)"), &keys).await?;
    }
    Ok(())
}

fn dataset_row<'a>(run: &'a Run, key: &'a str, content: &'a str, dataset: &'a Dataset) -> [Param<'a>; 20] {
    params![
        key,
        content,
        &run.portal,
        run.id,
        &dataset.id,
        &dataset.name,
        &dataset.title,
        &dataset.url,
        dataset.publisher.label(),
        &dataset.publisher.id,
        &dataset.contact,
        &dataset.licence,
        &dataset.frequency,
        dataset.created,
        dataset.modified,
        to_json(&dataset.tags),
        &dataset.harvested_from,
        dataset.visibility,
        dataset.links.len(),
        dataset.links.iter().filter(|link| link.claim.is_some()).count(),
    ]
}

fn rows_of_links<'a>(run: &'a Run, key: &'a str, dataset: &'a Dataset) -> impl Iterator<Item = [Param<'a>; 11]> {
    dataset.links.iter().enumerate().map(move |(position, link)| {
        params![
            key,
            position,
            link_key(&run.portal, &dataset.link_key(link)),
            &link.id,
            &link.name,
            &link.url,
            link.url.parse().ok().as_ref().and_then(host_of),
            &link.format,
            link.claim.is_some(),
            link.created,
            link.modified,
        ]
    })
}
