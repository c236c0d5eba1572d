//! Ending findings by hand.

use jhound_audit::{Resolution, report::ListedFinding, rules::CATALOGUE_SHRANK};
use jhound_model::{FindingId, RunId};
use jiff::Timestamp;

use crate::{
    Problem, Result, Store,
    db::{Param, params},
    summary::listed,
};

impl Store {
    /// Ends some findings as accepted, all or none. Each stays so until its problem has gone and come back.
    pub async fn accept(&self, findings: &[FindingId]) -> Result<Vec<ListedFinding>> {
        let mut tx = self.transaction().await?;
        let ids = || Param::ints(findings.iter().copied());
        let sql = "SELECT finding_id, resolution FROM finding_rows WHERE finding_id IN (EACH $1)";
        let stored: Vec<(FindingId, Option<Resolution>)> = tx.all(sql, &[ids()]).await?;
        for &id in findings {
            match stored.iter().find(|(known, _)| *known == id) {
                None => return Err(tx.error(Problem::NoSuchFinding(id))),
                Some((_, None | Some(Resolution::Accepted))) => {}
                Some(&(_, Some(resolution))) => return Err(tx.error(Problem::FindingEnded(id, resolution))),
            }
        }
        // Whoever accepts a loss of datasets confirms it, so the next listing is taken at its word.
        let sql =
            "UPDATE catalogue_rows SET datasets = 0 WHERE (portal, extent) IN (SELECT portal, extent FROM finding_rows
                       WHERE finding_id IN (EACH $1) AND rule = $2 AND state <> 'fixed' AND old_datasets IS NULL)";
        tx.execute(sql, &params![ids(), CATALOGUE_SHRANK.name]).await?;
        // It belongs to no run yet. The next run of its portal takes it up, and notes its event.
        let sql = "UPDATE finding_rows SET state = 'fixed', resolution = 'accepted', lingers = TRUE, fixed_at = $2,
                       changed_in = 0, revision = revision + 1
                   WHERE finding_id IN (EACH $1) AND state <> 'fixed'";
        tx.execute(sql, &params![ids(), Timestamp::now()]).await?;
        let accepted = listed(&mut tx, RunId::default(), findings.iter().copied()).await?;
        tx.commit().await.map(|()| accepted)
    }
}
