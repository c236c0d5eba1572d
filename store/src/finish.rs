//! Ending a run, and drawing from it all that follows.

use jhound_model::Fault;
use jhound_model::{RunId, RunStatus};
use jiff::Timestamp;

use crate::{
    NewRun, Result, Run, Store,
    db::{Param, Pool, params},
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
        retry(|| self.close_and_judge(run.id, None)).await
    }

    /// Ends a run whose portal could not be crawled. That is a finding, and no other finding changes.
    pub async fn fail_run(&self, run: Run, fault: &Fault) -> Result<()> {
        retry(|| self.close_and_judge(run.id, Some(fault))).await
    }

    /// Stores a [failed](Self::fail_run) run of a portal that did not even let one begin.
    pub async fn record_portal_down(&self, wanted: &NewRun, fault: &Fault) -> Result<RunId> {
        let run = self.begin_run(&NewRun { restart: true, ..wanted.clone() }).await?;
        let id = run.id;
        self.fail_run(run, fault).await.map(|()| id)
    }

    async fn close_and_judge(&self, run: RunId, fault: Option<&Fault>) -> Result<()> {
        let mut tx = self.transaction().await?;
        let sql = "SELECT judged, coalesce(listed_whole, FALSE)
                       AND NOT EXISTS (SELECT 1 FROM listed_rows WHERE run_id = $1 AND NOT done)
                   FROM run_rows WHERE run_id = $1";
        let (is_judged, is_complete): (bool, bool) = tx.one(sql, &params![run]).await?;
        // A commit may have gone through although its answer was lost.
        if !is_judged {
            let status = match fault {
                Some(Fault { cause, detail }) => {
                    let sql = "UPDATE run_rows SET cause = $2, note = $3 WHERE run_id = $1";
                    tx.execute(sql, &params![run, Param::name(cause), detail]).await?;
                    RunStatus::Failed
                }
                None if is_complete => RunStatus::Complete,
                None => RunStatus::Incomplete,
            };
            let now = Timestamp::now();
            run::close(&mut tx, run, status, now).await?;
            judge_run(&mut tx, run, now).await?;
        }
        tx.commit().await
    }
}
