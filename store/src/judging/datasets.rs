//! The datasets that a run has listed, with the ages of their resources.

use std::collections::{BTreeMap, HashMap};

use jhound_audit::{
    Category, Subject,
    rules::STALE,
    stale::{Dataset, Dated, Freshness, length_of},
};
use jhound_model::{ResourceKey, RunRecord, Visibility};
use jiff::Timestamp;
use serde::Deserialize;

use super::findings;
use crate::{
    Result,
    db::{Session, params},
};

#[derive(Deserialize)]
struct LinkRow {
    dataset_key: String,
    frequency: Option<String>,
    catalogued: Option<Timestamp>,
    resource_key: Option<ResourceKey>,
    changed_at: Option<Timestamp>,
    changes: Option<String>,
    was_read: bool,
    private: Visibility,
    resource_id: Option<String>,
    dataset: Option<String>,
    publisher: Option<String>,
    publisher_name: Option<String>,
    host: Option<String>,
}

pub(super) async fn load(tx: &mut Session, run: &RunRecord) -> Result<Vec<Dataset>> {
    let sql = "SELECT d.dataset_key, d.frequency, coalesce(l.modified, l.created) AS catalogued,
                   s.resource_key, s.changed_at, s.changes, coalesce(e.private, d.private) AS private,
                   EXISTS (SELECT 1 FROM check_rows c
                       WHERE c.run_id = $2 AND c.resource_key = s.resource_key AND c.document_id IS NOT NULL) AS was_read,
                   e.resource_id, e.dataset, e.publisher, e.publisher_name, e.host
               FROM dataset_rows d
               JOIN link_rows l ON l.dataset_key = d.dataset_key
               LEFT JOIN link_resource_rows r ON r.link_key = l.link_key AND l.is_json
               LEFT JOIN state_rows s ON s.resource_key = r.resource_key AND s.listed
               LEFT JOIN entry_rows e ON e.entry_key = s.entry_key
               WHERE d.portal = $1 AND d.run_id = $2 AND d.json_count > 0";
    let links: Vec<LinkRow> = tx.all(sql, &params![&run.portal, run.run_id]).await?;
    let mut known: HashMap<_, Vec<_>> = HashMap::new();
    for finding in findings::of_category(tx, &run.portal, Category::Drift).await? {
        if finding.last.rule == STALE.name {
            known.entry(finding.last.resource_key).or_default().push(finding);
        }
    }

    let mut datasets: BTreeMap<String, Dataset> = BTreeMap::new();
    for link in links {
        let dataset = datasets.entry(link.dataset_key).or_default();
        dataset.frequency = link.frequency.as_deref().and_then(length_of);
        let (Some(key), Some(changed_at), Some(changes)) = (link.resource_key, link.changed_at, link.changes) else {
            dataset.others_changed_at = dataset.others_changed_at.max(link.catalogued);
            continue;
        };
        let LinkRow { resource_id, dataset: name, publisher, publisher_name, host, .. } = link;
        dataset.findings.extend(known.remove(&Some(key)).unwrap_or_default());
        dataset.resources.push(Dated {
            key,
            subject: Subject { resource_id, dataset: name, publisher, publisher_name, host, ..Subject::default() },
            visibility: link.private,
            was_read: link.was_read,
            freshness: Freshness { changed_at, changes: tx.parse(&changes)? },
        });
    }
    Ok(datasets.into_values().collect())
}
