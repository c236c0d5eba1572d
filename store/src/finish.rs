//! Ending a run, and drawing from it all that follows.

use jiff::Timestamp;

use crate::{
    Result, Run, RunStatus, Store,
    db::{Link, params},
    run,
    store::patiently,
};

impl Store {
    /// Ends a run. It is complete if its listing was whole and everything listed has an outcome.
    pub async fn finish_run(&self, run: Run) -> Result<()> {
        patiently(|| async {
            let mut tx = self.transaction().await?;
            let sql = "SELECT coalesce(listed_whole, FALSE)
                           AND NOT EXISTS (SELECT 1 FROM listed_rows WHERE run_id = $1 AND NOT done)
                       FROM run_rows WHERE run_id = $1";
            let status = if tx.one(sql, &params![run.id]).await? { RunStatus::Complete } else { RunStatus::Incomplete };
            run::close(&mut tx, run.id, status, Timestamp::now()).await?;
            if let Link::Postgres(_) = tx.link() {
                tx.execute("ANALYZE check_rows", &[]).await?;
            }
            tx.commit().await
        })
        .await?;
        patiently(|| self.assign_families()).await
    }
}
