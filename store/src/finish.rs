//! Ending a run, and drawing from it all that follows.

use jhound_model::{RunId, RunStatus};
use jiff::Timestamp;

use crate::{
    Result, Run, Store,
    db::{Pool, params},
    judging::judge_run,
    run,
    store::retry,
};

impl Store {
    /// Ends a run and draws its findings and changes, all or nothing.
    ///
    /// The run is complete if its listing was whole and everything listed has an outcome.
    pub async fn finish_run(&self, run: Run) -> Result<()> {
        if let Pool::Postgres(_) = self.pool {
            // The planner has not seen this run's rows yet, and would take them to be a handful.
            self.execute("ANALYZE (SKIP_LOCKED) check_rows (run_id, verdict), state_rows, listed_rows", &[]).await?;
        }
        retry(|| self.assign_families()).await?;
        // Last, since a finding is new only once, and a failure after this would keep it from being told.
        retry(|| self.close_and_judge(run.id)).await
    }

    async fn close_and_judge(&self, run: RunId) -> Result<()> {
        let mut tx = self.transaction().await?;
        let sql = "SELECT judged, coalesce(listed_whole, FALSE)
                       AND NOT EXISTS (SELECT 1 FROM listed_rows WHERE run_id = $1 AND NOT done)
                   FROM run_rows WHERE run_id = $1";
        let (is_judged, is_complete): (bool, bool) = tx.one(sql, &params![run]).await?;
        // A commit may have gone through although its answer was lost.
        if !is_judged {
            let status = if is_complete { RunStatus::Complete } else { RunStatus::Incomplete };
            let now = Timestamp::now();
            run::close(&mut tx, run, status, now).await?;
            judge_run(&mut tx, run, now).await?;
        }
        tx.commit().await
    }
}
