//! Leading a distributed run: queueing its work, taking part, and watching until all of it is done.

use std::{num::NonZeroUsize, time::Duration};

use jhound_crawler::Portal;
use jhound_model::RunId;
use jhound_store::Store;
use tokio::time::{Instant, sleep};

use super::{
    batch::{Terms, leader_label, plan},
    queue::Queue,
    worker::Shift,
};
use crate::{Error, Event, Observer, Result, check::Work, run::PortalRun};

/// Counting takes longer as a run grows, so the leader rests this many times as long as each count took...
const REST_FACTOR: u32 = 20;
/// ...within these bounds.
const SHORTEST_REST: Duration = Duration::from_millis(100);
const LONGEST_REST: Duration = Duration::from_secs(3);

/// Returns when every resource has an outcome, or when the crawl is stopped. Other workers then carry on.
pub(crate) async fn lead(leader: &PortalRun<'_>, portal: &Portal, run: RunId, connections: NonZeroUsize) -> Result<()> {
    let &PortalRun { target, store, observer, stop, .. } = leader;
    let settings = &target.settings;
    if settings.allow_private {
        observer(Event::Notice("only workers that have --allow-private themselves take part in this run".into()));
    }
    let terms = Terms { run, portal: portal.root(), access: target.access(), client: portal.client() };
    let fill = async {
        let queue = Queue::open(store).await?;
        queue.drop_idle_lanes().await;
        queue.add(plan(Work::pending(store, run).await?, &terms)).await?;
        Ok::<_, Error>(queue)
    };
    let Some(queue) = stop.run_until_cancelled(fill).await.transpose()? else { return Ok(()) };

    let over = stop.child_token();
    let shift = Shift::new(store, target.access(), observer.clone(), &over);
    shift.join(run, portal.client().clone(), settings).await;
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
        sleep((asked.elapsed() * REST_FACTOR).clamp(SHORTEST_REST, LONGEST_REST)).await;
    }
}
