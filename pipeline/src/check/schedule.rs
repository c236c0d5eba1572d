//! A queue for each host, so that a slow one never holds up the others.

use std::sync::Arc;

use jhound_crawler::Client;
use tokio::{sync::Semaphore, task::JoinSet};

use super::{Checker, Job, Work};
use crate::{Pages, Result};

/// One host's jobs that have begun and not ended. Most are asleep, before a retry or on a pending export.
const BEGUN_AT_ONCE: usize = 512;

impl Checker {
    /// Sends an outcome for every job to the writer. Dropping the future ends all its tasks.
    pub(crate) async fn check_all(self: &Arc<Self>, client: &Client, work: Work) -> Result<()> {
        let mut hosts = JoinSet::new();
        for jobs in work.by_host().into_values() {
            hosts.spawn(self.clone().check_host(client.clone(), jobs));
        }
        drain(hosts).await
    }

    /// Starts a job only when the one before it has its request under way, so that those waiting cost nothing.
    async fn check_host(self: Arc<Self>, client: Client, jobs: Vec<Job>) -> Result<()> {
        let next_in_line = Arc::new(Semaphore::new(1));
        // A job that is between two pages holds all the pages before them.
        let most_begun =
            if self.pages == Pages::All { client.settings().per_host.get().saturating_mul(2) } else { BEGUN_AT_ONCE };
        let mut begun = JoinSet::new();
        for job in jobs {
            let queue_slot = loop {
                tokio::select! {
                    biased;
                    Some(ended) = begun.join_next() => ended??,
                    queue_slot = next_in_line.clone().acquire_owned(), if begun.len() < most_begun => break queue_slot.ok(),
                }
            };
            let checker = self.clone();
            let client = client.for_link(&job.url);
            begun.spawn(async move { checker.check(&client, job, queue_slot).await });
        }
        drain(begun).await
    }
}

async fn drain(mut tasks: JoinSet<Result<()>>) -> Result<()> {
    while let Some(ended) = tasks.join_next().await {
        ended??;
    }
    Ok(())
}
