//! The runs of a database.

use jhound_model::{RunId, RunRecord, RunStatus};
use serde::Serialize;

use crate::{Problem, Progress, Result, Store, Worker, db::params};

pub(crate) const RUNS: &str =
    "SELECT run_id, portal, kind, status, started_at, finished_at, narrowed, publishers, sees_private,
    judged, note, listed, ok, broken, unknown, bytes, cause, listener, selection, reading, is_standard FROM run_rows";

/// What is going on in a run that has not ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Activity {
    /// No live process leads it. The same command would resume it.
    pub interrupted: bool,
    /// How far it has come.
    pub progress: Progress,
    /// The workers that are on it.
    pub workers: Vec<Worker>,
}

impl Store {
    /// Every run, the oldest first.
    pub async fn runs(&self) -> Result<Vec<RunRecord>> {
        self.all(&format!("{RUNS} ORDER BY run_id"), &[]).await
    }

    /// One run.
    pub async fn run_record(&self, run: RunId) -> Result<RunRecord> {
        let found = self.first(&format!("{RUNS} WHERE run_id = $1"), &params![run]).await?;
        found.ok_or_else(|| self.error(Problem::NoSuchRun(run)))
    }

    /// What is going on in a run. None once it has ended.
    pub async fn activity(&self, run: &RunRecord) -> Result<Option<Activity>> {
        if run.status != RunStatus::Running {
            return Ok(None);
        }
        let mut workers = self.workers().await?;
        workers.retain(|worker| worker.run_id == Some(run.run_id));
        let (interrupted, progress) = (!self.is_locked(&run.portal).await?, self.progress(run.run_id).await?);
        Ok(Some(Activity { interrupted, progress, workers }))
    }
}
