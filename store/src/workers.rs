//! The processes that work for a database.

use jhound_model::RunId;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{Result, Store, db::params};

/// A worker that has not been heard of for this long is taken to be gone.
const GONE_AFTER: SignedDuration = SignedDuration::from_secs(30);

/// A process that takes jobs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Worker {
    /// Unique over all machines.
    pub worker_id: String,
    /// The run that it is working on. None while it waits.
    pub run_id: Option<RunId>,
    /// The name of its machine.
    pub machine: String,
    /// Its process there.
    pub pid: u32,
    /// When it started.
    pub started_at: Timestamp,
}

impl Store {
    /// Notes that a worker is alive. Call it every few seconds.
    pub async fn worker_seen(&self, worker: &Worker) -> Result<()> {
        let Worker { worker_id, run_id, machine, pid, started_at } = worker;
        self.execute(
            "INSERT INTO worker_rows (worker_id, run_id, machine, pid, started_at, seen_at)
             VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (worker_id) DO UPDATE SET run_id = excluded.run_id, seen_at = excluded.seen_at",
            &params![worker_id, *run_id, machine, *pid, *started_at, Timestamp::now()],
        )
        .await
    }

    /// Notes that a worker has left, and forgets those that left without a word.
    pub async fn worker_left(&self, worker_id: &str) -> Result<()> {
        let sql = "DELETE FROM worker_rows WHERE worker_id = $1 OR seen_at < $2";
        self.execute(sql, &params![worker_id, Timestamp::now() - GONE_AFTER]).await
    }

    /// The workers that are alive, the oldest first.
    pub async fn workers(&self) -> Result<Vec<Worker>> {
        let sql = "SELECT * FROM worker_rows WHERE seen_at >= $1 ORDER BY started_at, worker_id";
        self.all(sql, &params![Timestamp::now() - GONE_AFTER]).await
    }
}
