//! The loop over portals, many at a time.

use std::{collections::BTreeSet, num::NonZeroUsize};

use futures_util::{StreamExt, stream};
use jhound_audit::report::Summary;
use jhound_crawler::{HostPool, Page};
use jhound_model::{Resource, RunId};
use jhound_store::Store;
use tokio_util::sync::CancellationToken;

use crate::{
    Error, Event, Observer, Result, Stage, Target,
    distributed::Leader,
    event::Reporter,
    listing::{Earlier, list},
    round::Round,
    run::{PortalRun, Shared, Visit},
    shared_waivers::SharedWaivers,
};

/// How many portals are crawled at a time, unless the user says otherwise.
pub const DEFAULT_PARALLEL: NonZeroUsize = NonZeroUsize::new(64).expect("64 is not 0");

/// A crawl or an audit that is about to begin.
pub struct Crawl {
    /// The portals.
    pub targets: Vec<Target>,
    /// How many of them are crawled at a time.
    pub parallel: NonZeroUsize,
    /// Who is told of progress.
    pub observer: Observer,
    /// Interrupts it.
    pub stop: CancellationToken,
}

/// How a crawl ended.
#[derive(Debug, Default)]
pub struct Ending {
    /// The runs that have ended, the failed among them.
    pub runs: Vec<RunId>,
    /// What kept each of the portals that failed from being crawled. With several portals, the observer has been told.
    pub failures: Vec<String>,
    /// It was stopped. What was done is kept, and the same crawl will do the rest.
    pub is_interrupted: bool,
}

impl Ending {
    /// Deletes all but the latest runs of each portal that has had one. Their news must have been told first.
    pub async fn prune(&self, store: &Store, keep: NonZeroUsize) -> Result<()> {
        for &run in &self.runs {
            store.prune(run, keep.get()).await?;
        }
        Ok(())
    }
}

/// How one portal's turn ended.
enum Turn {
    Ended { summary: Option<Box<Summary>>, failure: Option<String> },
    Interrupted,
}

impl Crawl {
    /// Crawls each portal into the store, and gives `tell` its summary as soon as it has ended.
    ///
    /// One portal's failure does not stop the others. A fault of this machine or its database does.
    pub async fn run(&self, store: &Store, tell: impl FnMut(Summary)) -> Result<Ending> {
        let stop = self.stop.child_token();
        let Some(leader) = stop.run_until_cancelled(Leader::open(store, self)).await.transpose()? else {
            return Ok(Ending { is_interrupted: true, ..Ending::default() });
        };
        let shared = Shared::new(store, self, leader.as_ref(), &stop);
        let crawl = async {
            let _leave = leader.as_ref().map(Leader::leave_on_drop);
            self.crawl_all(&shared, tell).await
        };
        let take_part = async {
            let Some(leader) = &leader else { return Ok(()) };
            leader.take_part().await.inspect_err(|_| stop.cancel())
        };
        let (ending, worked) = tokio::join!(crawl, take_part);
        (self.observer)(Event::Finished);
        worked?;
        ending
    }

    /// Gives `page` each portal's root and what [`run`](Self::run) would fetch, some resources at a time.
    pub async fn dry_run<E: From<Error>>(
        &self,
        mut page: impl FnMut(&str, &[Resource]) -> Result<(), E>,
    ) -> Result<(), E> {
        let hosts = HostPool::default();
        let mut met = BTreeSet::new();
        for (index, target) in self.targets.iter().enumerate() {
            let portal = target.find(&hosts, None).await?;
            let take = async |listed: &Page| page(portal.root(), &listed.resources);
            let selection = &target.settings.selection;
            met.extend(list(&portal, selection, Earlier::default(), &self.reporter(index), take).await?.met_resources);
        }
        Ok(self.require_resources(&met)?)
    }

    async fn crawl_all(&self, shared: &Shared<'_>, mut tell: impl FnMut(Summary)) -> Result<Ending> {
        let round = Round::open(shared.store, &self.targets).await?;
        let turns = stream::iter(0..self.targets.len()).map(|index| self.crawl_one(index, shared, &round));
        let mut turns = turns.buffer_unordered(self.parallel.get());
        let mut ending = Ending::default();
        let mut waivers = SharedWaivers::of(&self.targets);
        let mut first_error = None;
        // Nothing in this loop may wait for the store: the other portals, which may hold it, move only in `next`.
        while let Some(turn) = turns.next().await {
            match turn {
                Ok(Turn::Ended { summary, failure }) => {
                    ending.failures.extend(failure);
                    if let Some(mut summary) = summary {
                        waivers.hold_back(&mut summary.unmatched_waivers);
                        ending.runs.push(summary.run.run_id);
                        tell(*summary);
                    }
                }
                Ok(Turn::Interrupted) => ending.is_interrupted = true,
                // The others are stopped and waited for, so that each keeps what it has done.
                Err(error) => {
                    shared.stop.cancel();
                    first_error.get_or_insert(error);
                }
            }
        }
        first_error.map_or(Ok(()), Err)?;
        for subject in waivers.unmatched() {
            (self.observer)(Event::Warning(format!(
                "warning: the waiver for {subject} matches no finding of any portal"
            )));
        }
        if !ending.is_interrupted {
            round.close().await?;
        }
        if !ending.is_interrupted && ending.failures.is_empty() {
            self.require_resources(&shared.met_resources())?;
        }
        Ok(ending)
    }

    async fn crawl_one(&self, index: usize, shared: &Shared<'_>, round: &Round<'_>) -> Result<Turn> {
        let target = &self.targets[index];
        let reporter = self.reporter(index);
        reporter.stage(Stage::Began);
        let mut portal = PortalRun::new(target, shared, &reporter);
        let visit = match round.earlier_run(target) {
            Some(run) => Some(portal.ended_earlier(run).await?),
            None => portal.run().await?,
        };
        let Some(Visit { run, failure }) = visit else { return Ok(Turn::Interrupted) };
        let mut summary = None;
        if let Some(run) = run {
            round.note(target, run).await?;
            summary = Some(Box::new(portal.summary(run).await?));
        }
        if let Some(failure) = failure.as_ref().filter(|_| self.targets.len() > 1) {
            reporter.warning(failure.clone());
        }
        reporter.stage(Stage::Ended);
        Ok(Turn::Ended { summary, failure })
    }

    /// A resource that was asked for need be in only one of the portals.
    fn require_resources(&self, met: &BTreeSet<String>) -> Result<()> {
        let mut wanted = self.targets.iter().flat_map(|target| &target.settings.selection.resources);
        wanted.find(|&typed| !met.contains(typed)).map_or(Ok(()), |typed| Err(Error::NoSuchResource(typed.clone())))
    }

    fn reporter(&self, index: usize) -> Reporter<'_> {
        let label = (self.targets.len() > 1).then(|| self.targets[index].source.to_string());
        Reporter { observer: &self.observer, index, label }
    }
}
