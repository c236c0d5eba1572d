//! Reading outcomes back, so that a run can use what another has fetched.

use std::time::Duration;

use jhound_model::{Cause, Completeness, DocumentId, Fault, ResourceKey, RunId, Transfer, Validators};
use serde::Deserialize;

use crate::{
    Content, ContentKey, Outcome, Result, Store,
    db::{Param, params},
};

/// The last download's content is the check's own only if both say the same of their first part.
const RECORDED: &str = "
    SELECT c.resource_key, c.cause, c.detail, c.http_status, c.content_type, c.redirects, c.download_bytes,
        c.elapsed_ms, c.file, c.pages, c.document_id, v.etag, v.last_modified, v.source, v.hash, p.content
    FROM check_rows c
    LEFT JOIN validator_rows v ON v.resource_key = c.resource_key
    LEFT JOIN part_rows p ON p.content = v.content AND p.part = 0
        AND (p.document_id = c.document_id OR (p.cause = c.cause AND p.detail = c.detail))
    WHERE c.run_id = $1 AND c.part = 0 AND c.resource_key IN (EACH $2)";

#[derive(Deserialize)]
struct Row {
    resource_key: ResourceKey,
    cause: Option<Cause>,
    detail: Option<String>,
    http_status: Option<u16>,
    content_type: Option<String>,
    redirects: Option<String>,
    download_bytes: Option<u64>,
    elapsed_ms: u64,
    file: Option<String>,
    pages: Option<u32>,
    document_id: Option<DocumentId>,
    etag: Option<String>,
    last_modified: Option<String>,
    source: Option<String>,
    hash: Option<String>,
    content: Option<String>,
}

impl Row {
    fn into_outcome(self) -> Option<Outcome> {
        let key = self.hash.zip(self.content).map(|(hash, fingerprint)| ContentKey { hash, fingerprint });
        let transfer = Transfer {
            status: self.http_status,
            redirects: self.redirects.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default(),
            content_type: self.content_type,
            validators: Validators { etag: self.etag, last_modified: self.last_modified, source: self.source },
            bytes: self.download_bytes,
            hash: key.as_ref().map(|key| key.hash.clone()),
            elapsed: Duration::from_millis(self.elapsed_ms),
            with_token: false,
            completeness: self.pages.map_or(Completeness::Unstated, |pages| Completeness::AllWanted { pages }),
        };
        let content = match key {
            Some(key) => Ok(Content::stored(key)),
            None if self.cause.is_none() && self.document_id.is_none() => Ok(Content::unread()),
            None => Err(Fault::new(self.cause?, self.detail.unwrap_or_default())),
        };
        Some(Outcome { resources: vec![self.resource_key], transfer, content, file: self.file })
    }
}

impl Store {
    /// Those of some resources that have an outcome in a run, each with that outcome unless a later run has replaced
    /// its content. Only resources that were fetched without a token may be asked for.
    pub async fn recorded(&self, run: RunId, keys: &[ResourceKey]) -> Result<Vec<(ResourceKey, Option<Outcome>)>> {
        let rows: Vec<Row> = self.all(RECORDED, &params![run, Param::ints(keys.iter().copied())]).await?;
        Ok(rows.into_iter().map(|row| (row.resource_key, row.into_outcome())).collect())
    }
}
