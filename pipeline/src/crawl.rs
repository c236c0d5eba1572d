//! The loop over portals.

use std::num::NonZeroUsize;

use jhound_audit::report::Summary;
use jhound_crawler::HostPool;
use jhound_model::{Resource, RunId};
use jhound_store::Store;
use tokio_util::sync::CancellationToken;

use crate::{Error, Event, Observer, Result, Target, identity::Identities, listing::list, run::PortalRun};

/// A crawl or an audit that is about to begin.
pub struct Crawl {
    /// The portals.
    pub targets: Vec<Target>,
    /// Delete all but so many of the latest runs of each portal.
    pub keep_runs: Option<NonZeroUsize>,
    /// Who is told of progress.
    pub observer: Observer,
    /// Interrupts it.
    pub stop: CancellationToken,
}

/// How a crawl ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Every portal has had its turn.
    Finished {
        /// How many of them could not be crawled. The observer has been told why.
        failed: usize,
    },
    /// It was stopped. What was done is kept, and the same crawl will do the rest.
    Interrupted,
}

impl Crawl {
    /// Crawls each portal into the store, and gives `finished` its summary.
    ///
    /// One portal's failure does not stop the others. A fault of this machine or its database does.
    pub async fn run(&self, store: &Store, mut finished: impl FnMut(Summary)) -> Result<Ending> {
        let hosts = HostPool::default();
        let mut failed = 0;
        for target in &self.targets {
            let run = PortalRun { target, store, hosts: &hosts, observer: &self.observer, stop: &self.stop };
            (self.observer)(Event::Began(target.address.to_string()));
            let ended = run.run().await;
            (self.observer)(Event::Ended);
            match ended {
                Ok(Some(run)) => self.conclude(store, target, run, &mut finished).await?,
                Ok(None) => return Ok(Ending::Interrupted),
                Err(error) if self.targets.len() > 1 && error.is_of_one_portal() => {
                    (self.observer)(Event::Warning(error.to_string()));
                    failed += 1;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Ending::Finished { failed })
    }

    /// Gives `page` each portal's root and what [`run`](Self::run) would fetch, some resources at a time.
    pub async fn dry_run<E: From<Error>>(
        &self,
        mut page: impl FnMut(&str, &[Resource]) -> Result<(), E>,
    ) -> Result<(), E> {
        let hosts = HostPool::default();
        for target in &self.targets {
            let portal = target.find(&hosts).await?;
            let take = async |resources: &[Resource]| page(portal.root(), resources);
            list(&portal, &target.settings.selection, Identities::default(), &self.observer, take).await?;
        }
        Ok(())
    }

    async fn conclude(
        &self,
        store: &Store,
        target: &Target,
        run: RunId,
        finished: &mut impl FnMut(Summary),
    ) -> Result<()> {
        if let Some(waivers) = &target.waivers {
            store.apply_waivers(run, waivers).await?;
        }
        finished(store.summary(run).await?);
        if let Some(keep) = self.keep_runs {
            store.prune(run, keep.get()).await?;
        }
        Ok(())
    }
}
