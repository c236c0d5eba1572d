//! One run over one portal.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use jhound_crawler::{Access, Address, Client, Coverage, Portal, Token};
use jhound_model::Resource;
use jhound_store::{NewRun, Progress, Run, RunId, RunKind, Store};
use tokio::time::{interval, timeout};
use tokio_util::sync::CancellationToken;

use crate::{
    Error, Event, Observer, Result, Settings,
    check::{Checker, Keeper, Work},
    distributed::{Leader, lead},
    identity::{Identities, Seen},
    settings::Stored,
};

/// How long an interrupted run waits for its last outcomes to be committed.
const LAST_COMMIT: Duration = Duration::from_secs(1);

/// A crawl that is about to begin.
pub struct Crawl {
    /// What the user named.
    pub address: Address,
    /// What to do there.
    pub settings: Settings,
    /// The portal's API token.
    pub token: Option<Token>,
    /// Who does the work.
    pub mode: Mode,
    /// Begin anew even if an interrupted run could be finished.
    pub restart: bool,
    /// Who is told of progress.
    pub observer: Observer,
    /// Interrupts it.
    pub stop: CancellationToken,
}

/// Who does the work of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// This process.
    Local,
    /// This process, with so many connections, and any [`Worker`](crate::Worker) of the same database.
    Distributed(std::num::NonZeroUsize),
}

/// How a crawl ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The run is closed, as complete or incomplete.
    Finished(RunId),
    /// It was stopped. What was done is kept, and the same crawl will finish the run.
    Interrupted,
}

impl Crawl {
    /// Crawls the portal into the store, or finishes an interrupted crawl with the same settings.
    pub async fn run(&self, store: &Store) -> Result<Ending> {
        if self.mode != Mode::Local && store.postgres().is_none() {
            return Err(Error::NeedsPostgres);
        }
        let began = SystemTime::now();
        let Some(begun) = self.stop.run_until_cancelled(self.begin(store)).await else {
            return Ok(Ending::Interrupted);
        };
        let (portal, run) = begun?;
        match self.mode {
            Mode::Local => self.check_here(store, &portal, run.id).await?,
            Mode::Distributed(connections) => {
                let Self { settings, observer, stop, .. } = self;
                lead(Leader { settings, access: self.access(), connections, observer, stop }, store, &portal, run.id)
                    .await?;
            }
        }
        let id = run.id;
        let finished = self.stop.run_until_cancelled(store.finish_run(run)).await.transpose()?;
        if let Some(folder) = &self.settings.keep {
            Keeper::new(folder.clone()).remove_replaced(store, id, began).await?;
        }
        Ok(finished.map_or(Ending::Interrupted, |()| Ending::Finished(id)))
    }

    /// Lists what [`run`](Self::run) would fetch, a page at a time, and stores nothing.
    pub async fn rehearse<E: From<Error>>(
        &self,
        mut page: impl FnMut(&str, &[Resource]) -> Result<(), E>,
    ) -> Result<(), E> {
        let portal = self.find().await?;
        self.list(&portal, Identities::default(), async |resources: &[Resource]| page(portal.root(), resources))
            .await
            .map(drop)
    }

    fn access(&self) -> Access {
        Access { allow_private: self.settings.allow_private, token: self.token.clone() }
    }

    fn notice(&self, text: String) {
        (self.observer)(Event::Notice(text));
    }

    async fn find(&self) -> Result<Portal> {
        let client = Client::new(self.address.clone(), self.settings.http.clone(), self.access())?;
        Ok(Portal::find(&client).await?)
    }

    /// A run whose list of work is in the store.
    async fn begin(&self, store: &Store) -> Result<(Portal, Run)> {
        if let Some(folder) = &self.settings.keep {
            std::fs::create_dir_all(folder).map_err(|source| Error::Keep { folder: folder.clone(), source })?;
        }
        let portal = self.find().await?;
        let stored = Stored {
            analyzer: jhound_analyzer::VERSION,
            home: self.address.origin(),
            signed: self.token.is_some(),
            settings: self.settings.clone(),
        };
        let unnamable = |error| Error::Keep {
            folder: self.settings.keep.clone().unwrap_or_default(),
            source: std::io::Error::other(error),
        };
        let wanted = NewRun {
            portal: portal.root().into(),
            kind: RunKind::Crawl,
            settings: serde_json::to_string(&stored).map_err(unnamable)?,
            narrowed: self.settings.selection.is_narrowed(),
            publishers: self.settings.selection.whole_publishers(),
            sees_private: portal.shows_private(),
            restart: self.restart,
        };
        let run = store.begin_run(&wanted).await?;
        if run.resumed {
            self.notice(format!(
                "finishing run {} of {}, which was interrupted; --restart begins anew",
                run.id, run.portal
            ));
        }
        if !run.listed {
            let add = async |page: &[Resource]| Ok::<_, Error>(store.add_resources(&run, page).await.map(drop)?);
            let identities = Identities::new(store.holders(&run).await?);
            let coverage = self.list(&portal, identities, add).await?;
            let lost_private = wanted.sees_private && !coverage.sees_private;
            let shortfall = coverage.shortfall.or(lost_private.then(|| "private datasets could not be listed".into()));
            let note = shortfall.as_ref().or(coverage.token_fault.as_ref());
            store.mark_listed(run.id, shortfall.is_none(), note.map(String::as_str)).await?;
        }
        Ok((portal, run))
    }

    async fn list<E: From<Error>>(
        &self,
        portal: &Portal,
        mut identities: Identities,
        mut take: impl AsyncFnMut(&[Resource]) -> Result<(), E>,
    ) -> Result<Coverage, E> {
        let (mut listing, mut resources) = (portal.list(&self.settings.selection), 0);
        let mut next = listing.next_page().await;
        while let Some(page) = next.map_err(Error::from)? {
            resources += page.len() as u64;
            let &Coverage { datasets, expected, .. } = listing.coverage();
            (self.observer)(Event::Listed { datasets, expected, resources });
            let page = identities.assign(page);
            // One page is stored while the next is on its way.
            let taken;
            (taken, next) =
                tokio::join!(async { if page.is_empty() { Ok(()) } else { take(&page).await } }, listing.next_page());
            taken?;
        }
        if resources == 0 && self.settings.selection.is_narrowed() {
            self.notice(format!("no JSON resource of {} is among those chosen", portal.root()));
        }
        let coverage = listing.coverage().clone();
        let seen = match coverage.shortfall.is_some() || self.settings.selection.is_narrowed() {
            true => Seen::Part,
            false if coverage.sees_private => Seen::All,
            false => Seen::AllPublic,
        };
        take(&identities.finish(seen)).await?;
        let shortfall = coverage.shortfall.iter().map(|reason| format!("the listing is incomplete: {reason}"));
        let unmet = coverage.unmet_publishers.iter().filter(|_| self.settings.selection.whole_publishers().is_some());
        let unmet =
            unmet.map(|name| format!("{} lists no dataset of the publisher {name:?}; check its name", portal.root()));
        coverage.token_fault.iter().cloned().chain(unmet).for_each(|text| (self.observer)(Event::Warning(text)));
        coverage.notes.iter().cloned().chain(shortfall).for_each(|note| self.notice(note));
        Ok(coverage)
    }

    async fn check_here(&self, store: &Store, portal: &Portal, run: RunId) -> Result<()> {
        let client = portal.client();
        let checker = Arc::new(Checker::new(store, run, &self.settings, None));
        let work = async {
            let before = store.progress(run).await?;
            let show = || {
                let (done, failed) = checker.tally();
                let (done, failed, bytes) =
                    (before.done + done, before.failed + failed, before.bytes + client.received());
                (self.observer)(Event::Checked { progress: Progress { done, failed, bytes, ..before }, workers: None });
            };
            let keep_showing = async {
                let mut ticks = interval(Duration::from_millis(100));
                loop {
                    ticks.tick().await;
                    show();
                }
            };
            let work = Work::pending(store, run).await?;
            tokio::select! {
                checked = checker.check_all(&client, work) => checked?,
                () = keep_showing => {}
            }
            checker.flush().await
        };
        let worked = self.stop.run_until_cancelled(work).await;
        if !matches!(worked, Some(Ok(()))) {
            // What does not get in is fetched again by the crawl that finishes this run.
            let _ = timeout(LAST_COMMIT, checker.flush()).await;
        }
        worked.unwrap_or(Ok(()))
    }
}
