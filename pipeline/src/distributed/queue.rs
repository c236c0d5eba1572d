//! All that jhound knows of graphile_worker.

use std::{fmt, sync::Arc, time::Duration};

use backon::{ConstantBuilder, Retryable};
use futures_util::future::BoxFuture;
use graphile_worker::{
    IntoTaskHandlerResult, JobComplete, JobSpec, TaskHandler, WorkerContext, WorkerOptions, WorkerUtils,
    worker_utils::types::CleanupTask,
};
use jhound_model::RunId;
use jhound_store::Store;
use sqlx::{AssertSqlSafe, PgPool, postgres::PgPoolOptions};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;
use tracing::info;

use super::batch::{Batch, Queued};
use crate::{Error, Result};

const SCHEMA: &str = "jhound_queue";
/// How often a worker shows that it lives, and looks for others that do not.
const HEARTBEAT: Duration = Duration::from_secs(2);
/// The work of a worker that has been silent for this long is taken over.
const PRESUMED_DEAD: Duration = Duration::from_secs(12);
/// How long the database may be away.
const OUTAGE: Duration = Duration::from_secs(120);
const RETRY_AFTER: Duration = Duration::from_millis(500);
/// How long a worker that is told to stop lets its batches go on.
const GRACE: Duration = Duration::from_millis(200);
/// Batches that are added in one statement.
const ADDED_AT_ONCE: usize = 1000;

/// Does a batch. If it says that it has not, the batch is offered again.
pub(super) type Handler = Arc<dyn Fn(Batch) -> BoxFuture<'static, bool> + Send + Sync>;

#[derive(Clone)]
struct Extension(Handler);

impl fmt::Debug for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Handler")
    }
}

impl TaskHandler for Batch {
    const IDENTIFIER: &'static str = "jhound_batch";

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let Extension(handler) = context.get_ext().expect("every worker is given its handler");
        if handler(self).await { Ok(()) } else { Err("unfinished") }
    }
}

#[derive(Clone)]
pub(super) struct Queue {
    pool: PgPool,
    schema: String,
}

impl Queue {
    /// Makes the queue's tables if they are not there.
    pub(super) async fn open(store: &Store) -> Result<Self> {
        // One connection listens and one does all else. Claims made at once would skip each other's locks, and fail.
        let options = store.postgres().ok_or(Error::NeedsPostgres)?.connect_options();
        let pool =
            PgPoolOptions::new().max_connections(2).test_before_acquire(false).connect_lazy_with((*options).clone());
        // Processes that start together would otherwise trip over each other's migrations.
        let mut lock = pool.begin().await.map_err(failure)?;
        let sql = "SELECT current_schema()::text FROM pg_advisory_xact_lock(hashtext($1))";
        let home: String = sqlx::query_scalar(sql).bind(SCHEMA).fetch_one(&mut *lock).await.map_err(failure)?;
        // Stores in different schemas of one database number their runs alike, so each needs a queue of its own.
        let queue = Self { pool, schema: if home == "public" { SCHEMA.into() } else { format!("{SCHEMA}_{home}") } };
        queue.utils().migrate().await.map_err(failure)?;
        lock.commit().await.map_err(failure)?;
        Ok(queue)
    }

    /// Drops the batches of runs that have ended, and the lanes that are idle: each claim looks at all of those.
    ///
    /// If it fails, the next crawl does it.
    pub(super) async fn tidy(&self) {
        let has_ended = "NOT IN (SELECT run_id FROM run_rows WHERE status = 'running')";
        let _ = self.delete_batches(has_ended).await;
        let _ = self.utils().cleanup(&[CleanupTask::GcJobQueues]).await;
    }

    /// Drops the batches of a run that nobody is working on.
    pub(super) async fn withdraw(&self, run: RunId) -> Result<()> {
        let is_this = format!("= {run}");
        through_outage(|| self.delete_batches(&is_this)).await
    }

    /// graphile_worker removes jobs only by a key, so this goes to its table.
    async fn delete_batches(&self, whose_run: &str) -> Result<()> {
        let schema = self.schema.replace('"', "\"\"");
        let sql = format!(
            r#"DELETE FROM "{schema}"._private_jobs WHERE locked_at IS NULL AND (payload ->> 'run')::bigint {whose_run}"#
        );
        sqlx::query(AssertSqlSafe(sql)).execute(&self.pool).await.map(drop).map_err(failure)
    }

    pub(super) async fn add(&self, queued: Vec<Queued>) -> Result<()> {
        let (batches, specs): (Vec<_>, Vec<_>) = (queued.into_iter())
            .map(|Queued { batch, lane, round, labels }| {
                let priority = Some(round.try_into().unwrap_or(i16::MAX));
                (batch, JobSpec { queue_name: Some(lane), priority, flags: Some(labels), ..JobSpec::default() })
            })
            .unzip();
        let jobs: Vec<_> = batches.into_iter().zip(&specs).collect();
        for jobs in jobs.chunks(ADDED_AT_ONCE) {
            // A batch that is added twice finds nothing to do the second time.
            through_outage(|| async { self.utils().add_jobs(jobs).await.map_err(failure) }).await?;
        }
        Ok(())
    }

    /// Takes batches that have any of these labels until `stop`, and then gives back those that are unfinished.
    pub(super) async fn work(
        &self,
        slots: usize,
        labels: &[String],
        handler: Handler,
        stop: &CancellationToken,
    ) -> Result<()> {
        let mut fallen = None::<String>;
        // graphile_worker ends on any error of the database, so each restart of that needs a new worker.
        loop {
            let start = || async {
                let worker = self.options(slots, labels, handler.clone(), stop).init().await.map_err(failure)?;
                if let Some(fallen) = &fallen {
                    self.utils().force_unlock_workers(&[fallen]).await.map_err(failure)?;
                }
                Ok(worker)
            };
            let Some(worker) = stop.run_until_cancelled(through_outage(start)).await.transpose()? else {
                return Ok(());
            };
            fallen = Some(worker.worker_id().clone());
            if let Err(error) = worker.run().await {
                info!("waiting for the job queue, which failed: {error}");
                stop.run_until_cancelled(sleep(RETRY_AFTER)).await;
            }
        }
    }

    fn options(&self, slots: usize, labels: &[String], handler: Handler, stop: &CancellationToken) -> WorkerOptions {
        let pool = self.pool.clone();
        let options = WorkerOptions::default()
            .pg_pool(self.pool.clone())
            .schema(self.schema.as_str())
            .concurrency(slots)
            .define_job::<Batch>()
            .add_extension(Extension(handler))
            .heartbeat_interval(HEARTBEAT)
            .sweep_interval(HEARTBEAT)
            .sweep_threshold(PRESUMED_DEAD)
            .recovery_delay(Duration::ZERO)
            .listen_os_shutdown_signals(false)
            .shutdown_signal(stop.clone().cancelled_owned())
            .shutdown_grace_period(GRACE)
            .shutdown_interrupted_job_retry_delay(Duration::ZERO)
            // A lane that comes free wakes nobody, and would lie idle until the next poll.
            .on(JobComplete, move |_| {
                let pool = pool.clone();
                async move { drop(sqlx::query("SELECT pg_notify('jobs:insert', '')").execute(&pool).await) }
            });
        labels.iter().fold(options, |options, label| options.add_accepted_flag(label))
    }

    fn utils(&self) -> WorkerUtils {
        WorkerUtils::new(self.pool.clone(), self.schema.as_str())
    }
}

/// Does something that may be done twice, and again for as long as the database is away.
async fn through_outage<T, F: Future<Output = Result<T>>>(work: impl FnMut() -> F) -> Result<T> {
    let tries = OUTAGE.div_duration_f32(RETRY_AFTER) as usize;
    let delays = ConstantBuilder::new().with_delay(RETRY_AFTER).with_max_times(tries);
    let deadline = Instant::now() + OUTAGE;
    let retry = work.retry(delays).sleep(sleep).when(|_| Instant::now() < deadline);
    retry.notify(|error, delay| info!("retrying in {delay:?}: {error}")).await
}

fn failure(error: impl fmt::Display) -> Error {
    Error::Queue(error.to_string())
}
