//! One portal's turn in a crawl: find it, list it, check its resources, and finish the run.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use jhound_audit::report::Summary;
use jhound_crawler::{ChosenPublisher, Client, HostPool, Page, Portal};
use jhound_model::{RunId, RunKind, RunStatus, Visibility};
use jhound_store::{NewRun, Progress, Run, Store};
use tokio::{
    sync::{Mutex as AsyncMutex, OwnedMutexGuard},
    time::{Instant, interval, sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{
    Crawl, Error, Mode, Result, Stage, Target,
    addresses::{Addresses, Borrowed},
    check::{Capacity, Checker, Keeper, Work},
    distributed::Leader,
    event::Reporter,
    listing::{Earlier, Listed, list},
    settings::Stored,
};

/// How long an interrupted run waits for its last outcomes to be committed.
const LAST_COMMIT: Duration = Duration::from_secs(1);
/// Often enough for a progress bar to move smoothly.
const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// Asking the store how far others have come takes longer as a run grows, so each time is followed by a rest that is
/// this many times as long: no shorter than [`PROGRESS_EVERY`], and no longer than [`LONGEST_REST`].
const REST_FACTOR: u32 = 20;
const LONGEST_REST: Duration = Duration::from_secs(3);

/// The [options](Target::options_key) with which a crawl has crawled one portal. It is locked during each such run.
type OptionsUsed = Arc<AsyncMutex<Vec<String>>>;

/// What the portals of one crawl share.
pub(crate) struct Shared<'a> {
    pub(crate) store: &'a Store,
    pub(crate) stop: &'a CancellationToken,
    leader: Option<&'a Leader>,
    hosts: HostPool,
    capacity: Arc<Capacity>,
    /// `None` for a single portal, which has nobody to share an address with.
    addresses: Option<Addresses>,
    /// By root, since two addresses may lead to one portal.
    options_used: Mutex<HashMap<String, OptionsUsed>>,
    /// Held to begin or end a run. Ending a large one can lock SQLite for longer than beginning another would wait.
    bookkeeping: AsyncMutex<()>,
    /// Those of the resources that were chosen one by one that some portal has.
    met_resources: Mutex<BTreeSet<String>>,
}

impl<'a> Shared<'a> {
    pub(crate) fn new(
        store: &'a Store,
        crawl: &Crawl,
        leader: Option<&'a Leader>,
        stop: &'a CancellationToken,
    ) -> Self {
        Self {
            store,
            stop,
            leader,
            hosts: HostPool::default(),
            capacity: leader.map(Leader::capacity).unwrap_or_default(),
            addresses: (crawl.targets.len() > 1).then(Addresses::default),
            options_used: Mutex::default(),
            bookkeeping: AsyncMutex::default(),
            met_resources: Mutex::default(),
        }
    }

    pub(crate) fn met_resources(&self) -> BTreeSet<String> {
        self.met_resources.lock().expect("nothing panics while it is held").clone()
    }

    fn note_met(&self, resources: impl IntoIterator<Item = String>) {
        self.met_resources.lock().expect("nothing panics while it is held").extend(resources);
    }

    fn options_used_at(&self, root: &str) -> OptionsUsed {
        self.options_used.lock().expect("nothing panics while it is held").entry(root.into()).or_default().clone()
    }
}

/// What came of a portal's turn. One that had nothing that was asked for, or was named twice, has neither.
#[derive(Default)]
pub(crate) struct Visit {
    pub(crate) run: Option<RunId>,
    /// Why the portal could not be crawled. It has a run all the same where that is a finding.
    pub(crate) failure: Option<String>,
}

impl Visit {
    fn failed(run: Option<RunId>, error: &Error) -> Self {
        Self { run, failure: Some(error.to_string()) }
    }
}

/// A portal's turn in a [`Crawl`]. No other turn at the same portal begins until it is dropped.
pub(crate) struct PortalRun<'a> {
    target: &'a Target,
    shared: &'a Shared<'a>,
    store: &'a Store,
    reporter: &'a Reporter<'a>,
    portal_lock: Option<OwnedMutexGuard<Vec<String>>>,
}

impl<'a> PortalRun<'a> {
    pub(crate) fn new(target: &'a Target, shared: &'a Shared<'a>, reporter: &'a Reporter<'a>) -> Self {
        Self { target, shared, store: shared.store, reporter, portal_lock: None }
    }

    /// The turn of a portal that an earlier attempt at the same command has dealt with.
    pub(crate) async fn ended_earlier(&self, run: RunId) -> Result<Visit> {
        self.shared.note_met(self.target.settings.selection.resources.clone());
        let record = self.store.run_record(run).await?;
        Ok(Visit { run: Some(run), failure: record.note.filter(|_| record.status == RunStatus::Failed) })
    }

    /// Makes a run, or finishes an interrupted one with the same settings. `None` if it is interrupted itself.
    pub(crate) async fn run(&mut self) -> Result<Option<Visit>> {
        let mut checker = None;
        let visit = self.shared.stop.run_until_cancelled(self.crawl(&mut checker)).await;
        if let Some(checker) = checker {
            // What does not get in is fetched again by the crawl that finishes this run.
            let _ = timeout(LAST_COMMIT, checker.close()).await;
        }
        match visit.transpose() {
            Err(error) if error.is_of_one_portal() => Ok(Some(Visit::failed(None, &error))),
            visit => visit,
        }
    }

    /// The summary of its run, once its waivers are in force.
    pub(crate) async fn summary(&self, run: RunId) -> Result<Summary> {
        let unmatched_waivers = match &self.target.rules {
            Some(rules) => {
                self.store.apply_checks(run, &rules.checks).await?;
                self.store.apply_waivers(run, &rules.waivers).await?
            }
            None => Vec::new(),
        };
        Ok(Summary { unmatched_waivers, ..self.store.summary(run).await? })
    }

    /// `checker` is left for the caller to close, since this is dropped in mid-work when the crawl is stopped.
    async fn crawl(&mut self, checker: &mut Option<Arc<Checker>>) -> Result<Visit> {
        let Self { target, shared, store, .. } = *self;
        let began = SystemTime::now();
        if let Some(folder) = &target.settings.keep {
            std::fs::create_dir_all(folder).map_err(|source| Error::Keep { folder: folder.clone(), source })?;
        }
        let portal = match self.find().await {
            Ok(portal) => portal,
            Err(error) => return self.not_found(error).await,
        };
        if !self.is_first_visit(portal.root()).await {
            self.reporter.notice(format!("{} is named twice, and is crawled once", portal.root()));
            return Ok(Visit::default());
        }
        let run = self.begin(&portal).await?;
        let id = run.id;
        if run.listed {
            shared.note_met(target.settings.selection.resources.clone());
        } else {
            match self.list(&portal, &run).await {
                Ok(listed) if listed.met_resources.is_empty() && !target.settings.selection.resources.is_empty() => {
                    store.discard_run(run).await?;
                    return Ok(Visit::default());
                }
                Ok(listed) => self.note_listed(&run, listed).await?,
                Err(error) => return self.not_listed(run, error).await,
            }
        }

        let checker = checker.insert(Arc::new(Checker::new(store, id, &target.settings, &shared.capacity, None)));
        self.check_all(portal.client(), &run, checker).await?;
        portal.client().crawl_delay_notices().into_iter().for_each(|notice| self.reporter.notice(notice));
        if portal.has_daily_quota() {
            store.mark_short_if_limited(id, "the portal's quota of requests for today is spent").await?;
        }
        let bookkeeping = shared.bookkeeping.lock().await;
        store.finish_run(run).await?;
        drop(bookkeeping);
        if let Some(folder) = &target.settings.keep {
            Keeper::new(folder.clone()).remove_replaced(store, id, began).await?;
        }
        Ok(Visit { run: Some(id), failure: None })
    }

    /// A portal keeps its platform: a CKAN whose API is down is down, and does not turn into its `data.json`.
    async fn find(&self) -> Result<Portal> {
        let Self { target, shared, store, .. } = *self;
        let known = match self.known_root().await? {
            Some(root) => store.platform_of(&root).await?,
            None => None,
        };
        let portal = target.find(&shared.hosts, known.as_deref()).await?;
        // A new address may have led to a portal that is known.
        match store.platform_of(portal.root()).await? {
            Some(known) if known != portal.platform() && target.platform.is_none() => {
                target.find(&shared.hosts, Some(&known)).await
            }
            _ => Ok(portal),
        }
    }

    /// The portal of earlier runs that the address stands for.
    async fn known_root(&self) -> Result<Option<String>> {
        let address = self.target.source.to_string();
        match self.store.portal_at(&address).await? {
            Some(root) => Ok(Some(root)),
            // A feed on a portal's site need not be that portal's catalogue.
            None if address.ends_with(".json") => Ok(None),
            None => Ok(self.store.known_portal(&address).await?),
        }
    }

    /// Waits for any other turn at this portal, and says whether none has had the same options.
    async fn is_first_visit(&mut self, root: &str) -> bool {
        let options = self.target.options_key();
        let used = self.portal_lock.insert(self.shared.options_used_at(root).lock_owned().await);
        let is_first = !used.contains(&options);
        used.push(options);
        is_first
    }

    /// Stores that a portal is down, unless its address may be a slip of the hand.
    async fn not_found(&mut self, error: Error) -> Result<Visit> {
        let Some(fault) = error.outage() else { return Err(error) };
        let named_in_file = self.target.is_from_file.then(|| self.target.source.to_string());
        let Some(root) = self.known_root().await?.or(named_in_file) else { return Err(error) };
        if !self.is_first_visit(&root).await {
            return Err(error);
        }
        let clearance = Visibility::private_if(self.target.token.is_some());
        // The run may outlast all others of its portal, whose platform must not be forgotten.
        let wanted = NewRun { platform: self.store.platform_of(&root).await?, ..self.wanted(&root, clearance)? };
        let _bookkeeping = self.shared.bookkeeping.lock().await;
        Ok(Visit::failed(Some(self.store.record_portal_down(&wanted, &fault).await?), &error))
    }

    /// Ends a run whose listing gave nothing. That is the portal's fault, or else the user chose what is not there.
    async fn not_listed(&self, run: Run, error: Error) -> Result<Visit> {
        if !error.is_of_one_portal() {
            return Err(error);
        }
        let _bookkeeping = self.shared.bookkeeping.lock().await;
        let Some(fault) = error.outage() else {
            self.store.discard_run(run).await?;
            return Err(error);
        };
        let id = run.id;
        self.store.fail_run(run, &fault).await?;
        Ok(Visit::failed(Some(id), &error))
    }

    async fn begin(&self, portal: &Portal) -> Result<Run> {
        let platform = Some(portal.platform().into());
        let wanted = NewRun { platform, ..self.wanted(portal.root(), portal.clearance())? };
        let _bookkeeping = self.shared.bookkeeping.lock().await;
        self.store.note_portal_at(&self.target.source.to_string(), portal.root()).await?;
        let run = self.store.begin_run(&wanted).await?;
        if run.resumed {
            let Run { id, portal, .. } = &run;
            self.reporter
                .notice(format!("finishing run {id} of {portal}, which was interrupted; --restart begins anew"));
        }
        Ok(run)
    }

    fn wanted(&self, root: &str, clearance: Visibility) -> Result<NewRun> {
        let Target { source, settings, token, restart, listener, .. } = self.target;
        let stored = Stored {
            analyzer: jhound_analyzer::VERSION,
            home: source.home().origin(),
            with_token: token.is_some(),
            settings: settings.clone(),
        };
        // Only a folder whose name is not Unicode has no form in JSON.
        let unnamable = |error| Error::Keep {
            folder: settings.keep.clone().unwrap_or_default(),
            source: std::io::Error::other(error),
        };
        Ok(NewRun {
            portal: root.into(),
            kind: RunKind::Crawl,
            settings: serde_json::to_string(&stored).map_err(unnamable)?,
            narrowed: settings.selection.is_narrowed(),
            publishers: settings.selection.whole_publishers(),
            sees_private: clearance.is_private(),
            listener: *listener,
            policy: self.target.rules.as_ref().map(|rules| rules.policy.clone()),
            selection: serde_json::to_string(&settings.selection).map_err(unnamable)?,
            reading: settings.reading(),
            platform: None,
            restart: *restart,
        })
    }

    async fn list(&self, portal: &Portal, run: &Run) -> Result<Listed> {
        let store = self.store;
        let followed = store.followed_publishers(&run.portal).await?;
        let earlier = Earlier {
            holders: store.holders(run).await?,
            publishers: followed
                .into_iter()
                .map(|(typed, id)| ChosenPublisher { typed, ids: [id].into(), is_met: false })
                .collect(),
            // Whoever shortens a list of their own knows that they have.
            datasets: store.datasets_before(run).await?.filter(|_| !portal.client().has_named_links()),
        };
        let add = async |page: &Page| {
            store.add_datasets(run, &page.datasets).await?;
            store.add_resources(run, &page.resources).await?;
            Ok::<_, Error>(())
        };
        list(portal, &self.target.settings.selection, earlier, self.reporter, add).await
    }

    async fn note_listed(&self, run: &Run, listed: Listed) -> Result<()> {
        let Listed { mut listing, has_second_source, publishers, met_resources } = listed;
        // Where no second source can confirm a loss, the word of whoever has accepted it does.
        if let Some(loss) = listing.loss.as_mut().filter(|_| !has_second_source) {
            loss.is_confirmed = self.store.is_loss_accepted(run, loss.before - loss.now).await?;
        }
        self.shared.note_met(met_resources);
        for ChosenPublisher { typed, ids, .. } in &publishers {
            for id in ids {
                self.store.follow_publisher(&run.portal, typed, id).await?;
            }
        }
        if listing.is_whole() && self.target.settings.selection.can_remove() {
            let ids: Vec<_> = publishers.iter().flat_map(|publisher| &publisher.ids).map(String::as_str).collect();
            self.store.remove_unlisted_datasets(run, &ids).await?;
        }
        Ok(self.store.mark_listed(run.id, &listing).await?)
    }

    /// Gives every resource an outcome: first those that this run fetches, and then those that another does.
    async fn check_all(&self, client: &Client, run: &Run, checker: &Arc<Checker>) -> Result<()> {
        let mut work = Work::pending(self.store, run.id).await?;
        let mut borrowed = match &self.shared.addresses {
            Some(addresses) => {
                addresses.claim(&mut work, run.id, client, &self.target.settings, checker.contracts().await?)
            }
            None => Borrowed::default(),
        };
        let borrowed_resources = borrowed.resources();
        self.check(client, run, checker, work, borrowed_resources).await?;
        if borrowed_resources == 0 {
            return Ok(());
        }
        self.watch(run.id, async |_| {
            borrowed.collect(self.store, run.id, client).await?;
            Ok(borrowed.resources() == 0)
        })
        .await?;
        // Some of the outcomes may not have held for this run.
        self.check(client, run, checker, Work::pending(self.store, run.id).await?, 0).await
    }

    /// Does some work, here or through the queue. `set_aside` resources are pending and no part of it.
    async fn check(
        &self,
        client: &Client,
        run: &Run,
        checker: &Arc<Checker>,
        work: Work,
        set_aside: u64,
    ) -> Result<()> {
        if let Some(leader) = self.shared.leader.filter(|_| self.target.mode != Mode::Local && !work.is_empty()) {
            leader.hand_out(work, run.id, self.target, client).await?;
            return self.watch(run.id, async |progress| Ok(progress.done + set_aside >= progress.listed)).await;
        }
        let before = self.store.progress(run.id).await?;
        let show = self.show_progress(before, checker, client);
        let show_for_ever = async {
            let mut ticks = interval(PROGRESS_EVERY);
            loop {
                ticks.tick().await;
                show();
            }
        };
        tokio::select! {
            checked = checker.check_all(client, work) => checked?,
            () = show_for_ever => {}
        }
        show();
        checker.flush().await
    }

    /// What tells the observer how far a checker has come from now on.
    fn show_progress(&self, before: Progress, checker: &Checker, client: &Client) -> impl Fn() {
        let done_at_start = checker.done();
        let failed_at_start = checker.failed();
        let bytes_at_start = client.received();
        move || {
            let progress = Progress {
                listed: before.listed,
                done: before.done + checker.done() - done_at_start,
                failed: before.failed + checker.failed() - failed_at_start,
                bytes: before.bytes + client.received() - bytes_at_start,
            };
            self.reporter.stage(Stage::Checking { progress, workers: None });
        }
    }

    /// Shows the progress that others make with the run, until it `is_done`.
    async fn watch(&self, run: RunId, mut is_done: impl AsyncFnMut(Progress) -> Result<bool>) -> Result<()> {
        loop {
            let asked = Instant::now();
            let progress = self.store.progress(run).await?;
            let workers = match self.target.mode {
                Mode::Local => None,
                Mode::Distributed(_) => {
                    Some(self.store.workers().await?.iter().filter(|it| it.run_id.is_some()).count())
                }
            };
            self.reporter.stage(Stage::Checking { progress, workers });
            if is_done(progress).await? {
                return Ok(());
            }
            sleep((asked.elapsed() * REST_FACTOR).clamp(PROGRESS_EVERY, LONGEST_REST)).await;
        }
    }
}
