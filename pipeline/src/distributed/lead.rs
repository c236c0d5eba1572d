//! Leading a distributed run: queueing its work, taking part, and watching until all of it is done.

use std::{num::NonZeroUsize, time::Duration};

use jhound_crawler::{Access, Portal};
use jhound_store::{RunId, Store};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::{
    batch::{Terms, leader_label, plan},
    queue::Queue,
    worker::Shift,
};
use crate::{Error, Event, Observer, Result, Settings, check::Work};

/// The process that began a run.
pub(crate) struct Leader<'a> {
    pub settings: &'a Settings,
    pub access: Access,
    pub connections: NonZeroUsize,
    pub observer: &'a Observer,
    pub stop: &'a CancellationToken,
}

/// Returns when every resource has an outcome, or when the crawl is stopped. Other workers then carry on.
pub(crate) async fn lead(leader: Leader<'_>, store: &Store, portal: &Portal, run: RunId) -> Result<()> {
    let Leader { settings, access, connections, observer, stop } = leader;
    if access.allow_private {
        observer(Event::Notice("only workers that have --allow-private themselves take part in this run".into()));
    }
    let terms = Terms {
        run,
        portal: portal.root(),
        connections: settings.http.per_host.get(),
        access: access.clone(),
        client: portal.client(),
    };
    let fill = async {
        let queue = Queue::open(store).await?;
        queue.drop_idle_lanes().await;
        queue.add(plan(Work::pending(store, run).await?, &terms)).await?;
        Ok::<_, Error>(queue)
    };
    let Some(queue) = stop.run_until_cancelled(fill).await.transpose()? else { return Ok(()) };

    let over = stop.child_token();
    let shift = Shift::new(store, access, observer.clone(), &over);
    shift.join(run, portal.client(), settings).await;
    let take_part = async {
        let _over = over.drop_guard_ref();
        shift.work(&queue, connections, &[leader_label(portal.root())]).await
    };
    let watch = async {
        let _over = over.drop_guard_ref();
        over.run_until_cancelled(watch(observer, store, run)).await.unwrap_or(Ok(()))
    };
    let (worked, watched) = tokio::join!(take_part, watch);
    worked.and(watched)
}

async fn watch(observer: &Observer, store: &Store, run: RunId) -> Result<()> {
    loop {
        let asked = Instant::now();
        let progress = store.progress(run).await?;
        let workers = store.workers().await?.iter().filter(|worker| worker.run_id == Some(run)).count();
        observer(Event::Checked { progress, workers: Some(workers) });
        if progress.done >= progress.listed {
            return Ok(());
        }
        // Counting takes longer as a run grows, and is held to a twentieth of one connection's time.
        sleep((asked.elapsed() * 20).clamp(Duration::from_millis(100), Duration::from_secs(3))).await;
    }
}
