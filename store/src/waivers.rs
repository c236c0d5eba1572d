//! Saving which findings are waived.

use jhound_audit::{Waivable, Waiver, Waiving, waive};
use jhound_model::{FindingId, RunId};
use jiff::Timestamp;

use crate::{
    Result, Store,
    db::{Param, Session, params},
    store::retry,
};

impl Store {
    /// Makes these the waivers of a portal, after a run of it. Findings that lose theirs are new in that run.
    ///
    /// It gives what each waiver names that matches no finding. Later runs honour a finding's waiver until its end, whether or not they call this.
    pub async fn apply_waivers(&self, run: RunId, waivers: &[Waiver]) -> Result<Vec<String>> {
        retry(|| async {
            let mut tx = self.transaction().await?;
            let sql =
                "SELECT finding_id, state, waiver, resource_id, dataset, publisher, host, rule, path,
                       coalesce((SELECT e.publisher_name FROM state_rows s JOIN entry_rows e ON e.entry_key = s.entry_key
                               WHERE s.resource_key = f.resource_key),
                           (SELECT max(e.publisher_name) FROM entry_rows e WHERE f.resource_key IS NULL
                               AND f.publisher IS NOT NULL AND e.portal = f.portal AND e.publisher = f.publisher)) AS publisher_name
                       FROM findings f
                       WHERE portal = (SELECT portal FROM run_rows WHERE run_id = $1)
                           AND (waiver IS NOT NULL OR $2)";
            let findings: Vec<Waivable> = tx.all(sql, &params![run, !waivers.is_empty()]).await?;
            let Waiving { covered, lapsed, unmatched } = waive(waivers, &findings, Timestamp::now());
            for (waiver, ids) in covered {
                let sql = "UPDATE finding_rows SET waiver = $2, waived_until = $3 WHERE finding_id IN (EACH $1)";
                tx.execute(sql, &params![Param::ints(ids), &waiver.reason, waiver.end()]).await?;
            }
            end(&mut tx, run, lapsed).await?;
            tx.commit().await?;
            Ok(unmatched.iter().map(|waiver| waiver.subject.to_string()).collect())
        })
        .await
    }
}

/// Ends the waivers of some findings. Those that are not fixed are new in this run.
pub(crate) async fn end(tx: &mut Session, run: RunId, findings: Vec<FindingId>) -> Result<()> {
    let findings = Param::ints(findings);
    let sql = "UPDATE finding_rows SET waiver = NULL, waived_until = NULL,
                   state = CASE WHEN state = 'fixed' THEN state ELSE 'new' END,
                   revision = CASE WHEN state = 'fixed' THEN revision ELSE revision + 1 END,
                   changed_in = CASE WHEN state = 'fixed' THEN changed_in ELSE $2 END
               WHERE finding_id IN (EACH $1)";
    tx.execute(sql, &params![findings.clone(), run]).await?;
    let events = "INSERT INTO event_rows (run_id, finding_id, event, severity, happened_at)
                  SELECT changed_in, finding_id, state, severity, $2 FROM finding_rows
                  WHERE finding_id IN (EACH $1) AND state = 'new' ON CONFLICT DO NOTHING";
    tx.execute(events, &params![findings, Timestamp::now()]).await
}
