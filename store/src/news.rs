//! What each audience has been told.

use jhound_audit::{
    news::{Untold, has_audience},
    report::Summary,
};
use jhound_model::{RunId, RunRecord};

use crate::{
    Result, Store,
    db::{Session, params},
    store::retry,
};

/// What the audience of a run has not been told.
pub(crate) struct News {
    /// The last run that it was told of.
    pub told_through: RunId,
    /// The findings that are news to it, by their number. None of them is waived.
    pub findings: Vec<Untold>,
}

impl Store {
    /// Notes that a summary has reached all who were to get it. Until then, its news is in the next one too.
    pub async fn mark_told(&self, summary: &Summary) -> Result<()> {
        let run = summary.run.run_id;
        retry(|| async {
            let mut tx = self.transaction().await?;
            let sql = "UPDATE audience_rows SET told_through = CASE WHEN told_through < $1 THEN $1 ELSE told_through END
                       WHERE audience_key = (SELECT audience_key FROM run_rows WHERE run_id = $1) RETURNING audience_key";
            // A later run may have pruned this one. Telling twice is better than never.
            let Some(audience) = tx.first::<i64>(sql, &params![run]).await? else { return Ok(()) };
            let rows: Vec<_> = summary.revisions.iter().map(|&(id, revision)| params![audience, id, revision]).collect();
            let later = "ON CONFLICT (audience_key, finding_id) DO UPDATE SET revision = excluded.revision
                         WHERE excluded.revision > told_rows.revision";
            tx.insert("told_rows (audience_key, finding_id, revision)", &rows, later).await?;
            tx.commit().await
        })
        .await
    }
}

/// The key of an audience of a portal, which is made if it is new.
///
/// A new one is told of nothing that ended before its first run. In a database from before there were audiences, it
/// goes on from the last run of that time, since it may well be the one that was told of that run.
pub(crate) async fn audience_key(tx: &mut Session, portal: &str, first_run: RunId, fingerprint: &str) -> Result<i64> {
    let sql = "INSERT INTO audience_rows (fingerprint, told_through)
               SELECT $2, coalesce(max(run_id) FILTER (WHERE audience_key IS NULL), max(run_id), 0)
               FROM run_rows WHERE portal = $1 AND run_id < $3 ON CONFLICT DO NOTHING";
    tx.execute(sql, &params![portal, fingerprint, first_run]).await?;
    tx.one("SELECT audience_key FROM audience_rows WHERE fingerprint = $1", &params![fingerprint]).await
}

pub(crate) async fn of_run(session: &mut Session, run: &RunRecord) -> Result<News> {
    let sql = "SELECT a.audience_key, a.told_through
               FROM run_rows r JOIN audience_rows a ON a.audience_key = r.audience_key WHERE r.run_id = $1";
    let audience: Option<(i64, RunId)> = session.first(sql, &params![run.run_id]).await?;
    let Some((audience, told_through)) = audience.filter(|_| has_audience(run)) else {
        return Ok(News { told_through: run.run_id, findings: Vec::new() });
    };
    let sql =
        "SELECT f.finding_id, f.resource_key, f.category, f.rule, f.severity, f.resolution, f.private, f.extent, f.revision,
                   coalesce(t.revision, 0) AS told_revision, nullif(f.changed_in, 0) AS changed_in,
                   f.lingers AS is_accepted_by_hand, f.old_datasets IS NOT NULL AS is_confirmed_loss,
                   CASE WHEN f.host IS NOT NULL THEN f.host IN (SELECT coalesce(e.host, '') FROM check_rows c
                           JOIN entry_rows e ON e.entry_key = c.entry_key WHERE c.run_id = $1)
                       ELSE EXISTS (SELECT 1 FROM check_rows c WHERE c.run_id = $1 AND c.resource_key = f.resource_key)
                   END AS was_checked
               FROM finding_rows f LEFT JOIN told_rows t ON t.audience_key = $3 AND t.finding_id = f.finding_id
               WHERE f.portal = $2 AND f.waiver IS NULL AND f.revision > coalesce(t.revision, 0) ORDER BY f.finding_id";
    let mut findings: Vec<Untold> = session.all(sql, &params![run.run_id, &run.portal, audience]).await?;
    findings.retain(|untold| untold.is_news(run, told_through));
    Ok(News { told_through, findings })
}
