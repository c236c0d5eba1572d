//! One run over one portal: list, check, finish.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use jhound_crawler::{Client, HostPool, Portal};
use jhound_model::{Resource, RunId, RunKind};
use jhound_store::{NewRun, Progress, Run, Store};
use tokio::time::{interval, timeout};
use tokio_util::sync::CancellationToken;

use crate::{
    Error, Event, Mode, Observer, Result, Target,
    check::{Checker, Keeper, Work},
    distributed::lead,
    identity::Identities,
    listing::list,
    settings::Stored,
};

/// How long an interrupted run waits for its last outcomes to be committed.
const LAST_COMMIT: Duration = Duration::from_secs(1);
/// Often enough for a progress bar to move smoothly.
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// A portal's turn in a [`Crawl`](crate::Crawl).
pub(crate) struct PortalRun<'a> {
    pub(crate) target: &'a Target,
    pub(crate) store: &'a Store,
    pub(crate) hosts: &'a HostPool,
    pub(crate) observer: &'a Observer,
    pub(crate) stop: &'a CancellationToken,
}

impl PortalRun<'_> {
    /// Makes a run, or finishes an interrupted one with the same settings. `None` if it is interrupted itself.
    pub(crate) async fn run(&self) -> Result<Option<RunId>> {
        let Self { target, store, stop, .. } = self;
        if target.mode != Mode::Local && store.postgres().is_none() {
            return Err(Error::NeedsPostgres);
        }
        let began = SystemTime::now();
        let Some((portal, run)) = stop.run_until_cancelled(self.begin()).await.transpose()? else { return Ok(None) };
        let id = run.id;
        match target.mode {
            Mode::Local => self.check_here(portal.client(), id).await?,
            Mode::Distributed(connections) => lead(self, &portal, id, connections).await?,
        }
        let finished = stop.run_until_cancelled(store.finish_run(run)).await.transpose()?;
        if let Some(folder) = &target.settings.keep {
            Keeper::new(folder.clone()).remove_replaced(store, id, began).await?;
        }
        Ok(finished.map(|()| id))
    }

    /// A run whose list of work is in the store.
    async fn begin(&self) -> Result<(Portal, Run)> {
        if let Some(folder) = &self.target.settings.keep {
            std::fs::create_dir_all(folder).map_err(|source| Error::Keep { folder: folder.clone(), source })?;
        }
        let portal = self.target.find(self.hosts).await?;
        let run = self.store.begin_run(&self.wanted(&portal)?).await?;
        if run.resumed {
            let Run { id, portal, .. } = &run;
            let notice = format!("finishing run {id} of {portal}, which was interrupted; --restart begins anew");
            (self.observer)(Event::Notice(notice));
        }
        if !run.listed {
            self.list(&portal, &run).await?;
        }
        Ok((portal, run))
    }

    fn wanted(&self, portal: &Portal) -> Result<NewRun> {
        let Target { address, settings, token, restart, .. } = self.target;
        let stored = Stored {
            analyzer: jhound_analyzer::VERSION,
            home: address.origin(),
            with_token: token.is_some(),
            settings: settings.clone(),
        };
        // Only a folder whose name is not Unicode has no form in JSON.
        let unnamable = |error| Error::Keep {
            folder: settings.keep.clone().unwrap_or_default(),
            source: std::io::Error::other(error),
        };
        Ok(NewRun {
            portal: portal.root().into(),
            kind: RunKind::Crawl,
            settings: serde_json::to_string(&stored).map_err(unnamable)?,
            narrowed: settings.selection.is_narrowed(),
            publishers: settings.selection.whole_publishers(),
            sees_private: portal.clearance().is_private(),
            selection: serde_json::to_string(&settings.selection).map_err(unnamable)?,
            reading: jhound_store::reading_of(&settings.profile),
            restart: *restart,
            ..NewRun::default()
        })
    }

    async fn list(&self, portal: &Portal, run: &Run) -> Result<()> {
        let store = self.store;
        let identities = Identities::new(store.holders(run).await?);
        let add = async |page: &[Resource]| Ok::<_, Error>(store.add_resources(run, page).await.map(drop)?);
        let coverage = list(portal, &self.target.settings.selection, identities, self.observer, add).await?;

        let lost_private = !portal.clearance().is_within(coverage.clearance);
        let shortfall = coverage.shortfall.or(lost_private.then(|| "private datasets could not be listed".into()));
        let listing = jhound_audit::Listing { shortfall, note: coverage.token_fault, ..Default::default() };
        Ok(store.mark_listed(run.id, &listing).await?)
    }

    async fn check_here(&self, client: &Client, run: RunId) -> Result<()> {
        let checker = Arc::new(Checker::new(self.store, run, &self.target.settings, None));
        let check = async {
            let before = self.store.progress(run).await?;
            let work = Work::pending(self.store, run).await?;
            tokio::select! {
                checked = checker.check_all(client, work) => checked?,
                () = self.show_progress(before, &checker, client) => {}
            }
            checker.flush().await
        };
        let checked = self.stop.run_until_cancelled(check).await;
        if !matches!(checked, Some(Ok(()))) {
            // What does not get in is fetched again by the crawl that finishes this run.
            let _ = timeout(LAST_COMMIT, checker.flush()).await;
        }
        checked.unwrap_or(Ok(()))
    }

    /// Never ends. It counts on from what earlier attempts at the run had done.
    async fn show_progress(&self, before: Progress, checker: &Checker, client: &Client) {
        let mut ticks = interval(PROGRESS_EVERY);
        loop {
            ticks.tick().await;
            let progress = Progress {
                listed: before.listed,
                done: before.done + checker.done(),
                failed: before.failed + checker.failed(),
                bytes: before.bytes + client.received(),
            };
            (self.observer)(Event::Checked { progress, workers: None });
        }
    }
}
