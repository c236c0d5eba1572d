//! The recent versions of documents, by which drift is judged. Only those of resources that have changed are read.

use std::collections::HashMap;

use jhound_audit::{Before, Judgement, Seen, Succession};
use jhound_model::{DocumentId, ResourceKey};

use crate::{
    Result,
    db::{Packed, Param, Session, params, to_json},
};

pub(super) async fn load(
    tx: &mut Session,
    successions: &HashMap<ResourceKey, Succession>,
    page: &[Seen],
    before: &mut [Before],
) -> Result<()> {
    let mut changed = HashMap::new();
    for (seen, before) in page.iter().zip(before).filter(|(seen, before)| !before.baseline.pairs(seen).is_empty()) {
        let owner = if let Some(&Succession::Of(old)) = successions.get(&seen.key) { old } else { seen.key };
        changed.insert(owner, before);
    }
    let sql = "SELECT resource_key, document_id, versions FROM trend_rows WHERE resource_key IN (EACH $1)";
    let rows: Vec<(ResourceKey, DocumentId, Packed)> = tx.all(sql, &[Param::ints(changed.keys().copied())]).await?;
    for (key, document, versions) in rows {
        if let Some(before) = changed.get_mut(&key) {
            before.trends.insert(document, tx.unpack(&versions)?);
        }
    }
    Ok(())
}

/// The baselines must have been saved, since a trend is kept for as long as its latest version is one.
pub(super) async fn save(tx: &mut Session, page: &[Seen], judgements: &[Judgement]) -> Result<()> {
    let mut rows = Vec::new();
    let mut replaced = Vec::new();
    for (seen, judgement) in page.iter().zip(judgements).filter(|(_, judgement)| judgement.baseline.is_some()) {
        replaced.push(seen.key);
        rows.extend(
            judgement
                .trends
                .iter()
                .map(|trend| params![seen.key, trend.document, Packed::new(to_json(&trend.versions))]),
        );
    }
    let replace = "ON CONFLICT (resource_key, document_id) DO UPDATE SET versions = excluded.versions";
    tx.insert("trend_rows (resource_key, document_id, versions)", &rows, replace).await?;
    let sql = "DELETE FROM trend_rows WHERE resource_key IN (EACH $1) AND NOT EXISTS (SELECT 1 FROM baseline_rows b
                   WHERE b.resource_key = trend_rows.resource_key AND b.with_rows = trend_rows.document_id)";
    tx.execute(sql, &[Param::ints(replaced)]).await
}
