//! What an operator's expectations are held against, and how they came out.

use jhound_audit::{Documents, Subject, Violations};
use jhound_model::{ResourceKey, RunId};
use serde::Deserialize;

use crate::{
    Result, Store,
    db::{Packed, Param, params, to_json},
    store::retry,
};

#[derive(Deserialize)]
struct SubjectRow {
    resource_key: ResourceKey,
    #[serde(flatten)]
    subject: Subject,
}

impl Store {
    /// What each resource of a run that has not ended may be chosen by.
    pub async fn subjects(&self, run: RunId) -> Result<Vec<(ResourceKey, Subject)>> {
        let sql = "SELECT l.resource_key, e.resource_id, e.dataset, e.publisher, e.publisher_name, e.host
                   FROM listed_rows l JOIN entry_rows e ON e.entry_key = l.entry_key WHERE l.run_id = $1 AND e.is_json";
        let rows: Vec<SubjectRow> = self.all(sql, &params![run]).await?;
        Ok(rows.into_iter().map(|row| (row.resource_key, row.subject)).collect())
    }

    /// Notes how some members of resources stand to their schemas. It must come before their outcomes are stored.
    pub async fn note_violations(&self, run: RunId, found: &[(ResourceKey, Option<String>, Violations)]) -> Result<()> {
        let rows: Vec<_> = found.iter().map(|(key, member, it)| params![run, *key, member, to_json(it)]).collect();
        retry(|| async {
            let mut tx = self.transaction().await?;
            // A job that was interrupted is done again, and may then get other bytes.
            let sql = "DELETE FROM violation_rows WHERE run_id = $1 AND resource_key IN (EACH $2)";
            tx.execute(sql, &params![run, Param::ints(found.iter().map(|(key, ..)| *key))]).await?;
            tx.insert("violation_rows (run_id, resource_key, member, violations)", &rows, "").await?;
            tx.commit().await
        })
        .await
    }

    /// The last good version of the resources with this id, by their portals. After an empty one, it is the last with rows.
    pub async fn last_good_versions(&self, resource_id: &str) -> Result<Vec<(String, Documents)>> {
        let sql = "SELECT e.portal, coalesce(b.member, ''), p.profile FROM entry_rows e
                   JOIN state_rows s ON s.entry_key = e.entry_key
                   JOIN baseline_rows b ON b.resource_key = s.resource_key
                   JOIN profile_rows p ON p.document_id = coalesce(b.with_rows, b.document_id)
                   WHERE e.resource_id = $1 ORDER BY e.portal";
        let mut versions: Vec<(String, Documents)> = Vec::new();
        for (portal, member, profile) in self.all::<(String, String, Packed)>(sql, &params![resource_id]).await? {
            let profile = Some(profile.parse().map_err(|error| self.error(error))?);
            match versions.last_mut().filter(|(last, _)| *last == portal) {
                Some((_, documents)) => _ = documents.insert(member, profile),
                None => versions.push((portal, Documents::from([(member, profile)]))),
            }
        }
        Ok(versions)
    }
}
