//! Leading distributed runs: queueing their work, and taking part in it.

use std::{num::NonZeroUsize, sync::Arc};

use jhound_crawler::{Access, Client};
use jhound_model::RunId;
use jhound_store::Store;
use tokio_util::sync::{CancellationToken, DropGuardRef};

use super::{
    batch::{Terms, leader_label, plan},
    queue::Queue,
    worker::Shift,
};
use crate::{
    Crawl, Error, Event, Mode, Result, Target,
    check::{Capacity, Work},
};

/// The process that began some runs. It is one worker for all of them, so its connections do not grow with their number.
pub(crate) struct Leader {
    queue: Queue,
    shift: Arc<Shift>,
    /// What marks the batches of its own runs, which are the only ones that it takes.
    label: String,
    connections: NonZeroUsize,
    leave: CancellationToken,
}

impl Leader {
    /// `None` if every target is local.
    pub(crate) async fn open(store: &Store, crawl: &Crawl) -> Result<Option<Self>> {
        let connections = crawl.targets.iter().filter_map(|target| match target.mode {
            Mode::Local => None,
            Mode::Distributed(connections) => Some(connections),
        });
        let Some(connections) = connections.max() else { return Ok(None) };
        if store.postgres().is_none() {
            return Err(Error::NeedsPostgres);
        }
        if crawl.targets.iter().any(|target| target.mode != Mode::Local && target.settings.allow_private) {
            let notice = "only workers that have --allow-private themselves take part in this run";
            (crawl.observer)(Event::Notice(notice.into()));
        }
        let queue = Queue::open(store).await?;
        queue.tidy().await;
        let leave = crawl.stop.child_token();
        // Each run brings its own client, so the shift needs no access of its own.
        let shift = Shift::new(store, Access::default(), crawl.observer.clone(), &leave);
        Ok(Some(Self { queue, label: leader_label(shift.id()), shift, connections, leave }))
    }

    pub(crate) fn capacity(&self) -> Arc<Capacity> {
        self.shift.capacity.clone()
    }

    /// Works on its runs until the crawl is stopped, or [it is to leave](Self::leave_on_drop). Other workers carry on.
    pub(crate) async fn take_part(&self) -> Result<()> {
        self.shift.clone().work(&self.queue, self.connections, std::slice::from_ref(&self.label)).await
    }

    pub(crate) fn leave_on_drop(&self) -> DropGuardRef<'_> {
        self.leave.drop_guard_ref()
    }

    /// Queues a run's work, in place of any that an earlier leader has left waiting.
    pub(crate) async fn hand_out(&self, work: Work, run: RunId, target: &Target, client: &Client) -> Result<()> {
        self.shift.join(run, client.clone(), &target.settings).await;
        self.queue.withdraw(run).await?;
        self.queue.add(plan(work, &Terms { run, leader: &self.label, access: target.access(), client })).await
    }
}
