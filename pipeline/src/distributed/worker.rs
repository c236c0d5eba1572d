//! A process that takes batches from the queue.

use std::{
    collections::BTreeMap,
    num::NonZeroUsize,
    sync::{Arc, Mutex},
    time::Duration,
};

use futures_util::FutureExt;
use jhound_crawler::{Access, Client, HostPool, Token};
use jhound_model::RunId;
use jhound_store::Store;
use tokio::time::{interval, timeout};
use tokio_util::sync::CancellationToken;
use tracing::info;

use super::{
    batch::{Batch, worker_labels},
    queue::Queue,
};
use crate::{
    Error, Event, Observer, Result, Settings,
    check::{Capacity, Checker, Tries, Work},
    settings::Stored,
};

/// How many batches a worker takes at a time, unless it is told otherwise.
pub const DEFAULT_CONNECTIONS: NonZeroUsize = NonZeroUsize::new(16).expect("16 is not 0");

/// How long a worker that is leaving waits for the database, at each of its last steps.
const FAREWELL: Duration = Duration::from_millis(400);
/// How often a worker renews its row in the list of workers.
const ATTEND_EVERY: Duration = Duration::from_secs(2);

/// A worker that is about to begin.
pub struct Worker {
    /// How many batches it takes at a time. Each uses one connection.
    pub connections: NonZeroUsize,
    /// It takes only the batches that ask for no more than this.
    pub access: Access,
    /// Who is told of the runs that it joins.
    pub observer: Observer,
    /// Makes it leave.
    pub stop: CancellationToken,
}

/// A worker at work.
pub(super) struct Shift {
    store: Store,
    access: Access,
    observer: Observer,
    /// Its row in the list of workers.
    presence: jhound_store::Worker,
    pub(super) capacity: Arc<Capacity>,
    /// Every download holds it, and a suspect holds it alone.
    solo_lock: Arc<tokio::sync::RwLock<()>>,
    runs: tokio::sync::Mutex<BTreeMap<RunId, Joined>>,
    /// A fault of this machine's. It ends the shift, and other workers take over.
    failure: Mutex<Option<Error>>,
    stop: CancellationToken,
}

/// What a worker keeps of a run from batch to batch.
#[derive(Clone)]
struct Joined {
    client: Client,
    checker: Arc<Checker>,
    tries: Arc<Tries>,
    /// This process began the run, and so has whatever token or password the run has.
    is_leader: bool,
}

impl Worker {
    /// Works on any run of this database, and waits when there is none, until it is stopped.
    pub async fn run(self, store: &Store) -> Result<()> {
        let Some(queue) = self.stop.run_until_cancelled(Queue::open(store)).await.transpose()? else { return Ok(()) };
        let labels = worker_labels(&self.access);
        (self.observer)(Event::Notice("waiting for work".into()));
        Shift::new(store, self.access, self.observer, &self.stop).work(&queue, self.connections, &labels).await
    }
}

impl Shift {
    pub(super) fn new(store: &Store, access: Access, observer: Observer, stop: &CancellationToken) -> Arc<Self> {
        Arc::new(Self {
            store: store.clone(),
            access,
            observer,
            presence: presence(),
            capacity: Arc::default(),
            solo_lock: Arc::default(),
            runs: Default::default(),
            failure: Mutex::default(),
            stop: stop.child_token(),
        })
    }

    pub(super) fn id(&self) -> &str {
        &self.presence.worker_id
    }

    pub(super) async fn join(&self, run: RunId, client: Client, settings: &Settings) {
        let join = || Joined { is_leader: true, ..self.prepare(run, client, settings) };
        self.runs.lock().await.entry(run).or_insert_with(join);
    }

    pub(super) async fn work(
        self: Arc<Self>,
        queue: &Queue,
        connections: NonZeroUsize,
        labels: &[String],
    ) -> Result<()> {
        let shift = self.clone();
        let own_queue = queue.clone();
        let handler = Arc::new(move |batch| shift.clone().take(own_queue.clone(), batch).boxed());
        let overdue = async {
            self.stop.cancelled().await;
            tokio::time::sleep(2 * FAREWELL).await;
        };
        let worked = tokio::select! {
            worked = queue.work(connections.get(), labels, handler, &self.stop) => worked,
            failed = self.attend() => failed,
            () = overdue => Ok(()),
        };
        let leave = async {
            for Joined { checker, tries, .. } in self.runs.lock().await.values() {
                checker.flush().await?;
                tries.refund().await?;
            }
            Ok::<_, Error>(self.store.worker_left(self.id()).await?)
        };
        // If it fails, the others notice in time that this worker has gone.
        let _ = timeout(FAREWELL, leave).await;
        self.failure.lock().expect("nothing panics while it is held").take().map_or(worked, Err)
    }

    /// Shows this worker in the list of workers, and forgets the runs that have ended.
    async fn attend(&self) -> Result<()> {
        let mut presence = self.presence.clone();
        let mut ticks = interval(ATTEND_EVERY);
        loop {
            ticks.tick().await;
            let mut runs = self.runs.lock().await;
            self.forget_ended(&mut runs).await?;
            presence.run_id = runs.keys().next_back().copied();
            drop(runs);
            self.store.worker_seen(&presence).await?;
        }
    }

    async fn forget_ended(&self, runs: &mut BTreeMap<RunId, Joined>) -> Result<()> {
        for run in runs.keys().copied().collect::<Vec<_>>() {
            if self.store.running_settings(run).await?.is_none() {
                runs.remove(&run);
            }
        }
        Ok(())
    }

    async fn take(self: Arc<Self>, queue: Queue, batch: Batch) -> bool {
        self.do_batch(&queue, batch).await.unwrap_or_else(|error| {
            self.failure.lock().expect("nothing panics while it is held").get_or_insert(error);
            self.stop.cancel();
            false
        })
    }

    async fn do_batch(&self, queue: &Queue, batch: Batch) -> Result<bool> {
        let Batch { run, ref host, lanes, needs_token, is_typed, ref keys, .. } = batch;
        let pending = self.store.pending_among(run, keys).await?;
        if pending.is_empty() {
            return Ok(true);
        }
        let Some(Joined { client, checker, tries, is_leader }) = self.joined(run).await? else { return Ok(true) };
        // Labels tell origins apart, but not two portals on one.
        if needs_token && client.token().is_none() {
            return Ok(false);
        }
        info!("taking {} resources on {host} of run {run}", pending.len());
        let mut client = client.with_share(host, lanes);
        if is_typed && !is_leader {
            client = client.with_named(&Vec::from_iter(pending.iter().filter_map(|it| it.url.parse().ok())));
        }
        let mut work = Work::default();
        work.extend(pending);
        let refers = batch.referral.is_some() && !is_leader;
        if refers {
            work.leave_refusals_to_leader();
        }
        checker.check_all(&client, work).await?;
        checker.flush().await?;
        tries.settle(keys);
        client.hand_over_share().await;

        let left: Vec<_> = self.store.pending_among(run, keys).await?.iter().map(|pending| pending.key).collect();
        if left.is_empty() || !refers {
            return Ok(left.is_empty());
        }
        tries.refund_these(&left).await?;
        queue.add(Vec::from_iter(batch.referred(left))).await?;
        Ok(true)
    }

    /// `None` once the run has ended.
    async fn joined(&self, run: RunId) -> Result<Option<Joined>> {
        let mut runs = self.runs.lock().await;
        if let Some(joined) = runs.get(&run) {
            return Ok(Some(joined.clone()));
        }
        let Some((portal, stored)) = self.store.running_settings(run).await? else { return Ok(None) };
        let stored =
            serde_json::from_str(&stored).ok().filter(|stored: &Stored| stored.analyzer == jhound_analyzer::VERSION);
        let Stored { home, with_token, settings, .. } = stored.ok_or(Error::OtherVersion(run))?;
        // Files go where the user of this machine says, never where a database does.
        let settings = Settings { keep: None, ..settings };
        // A list of addresses is named by its file.
        let is_of_portal = |token: &Token| portal.parse().is_ok_and(|root| token.belongs_to(&root));
        let access = Access {
            allow_private: self.access.allow_private && settings.allow_private,
            token: self
                .access
                .token
                .clone()
                .filter(|token| with_token && token.origin() == home && is_of_portal(token)),
            ..Access::default()
        };
        self.forget_ended(&mut runs).await?;
        // Runs that overlap share their hosts. What was learnt of hosts in earlier ones is out of date.
        let hosts = runs.values().next().map_or_else(HostPool::default, |other| other.client.pool().clone());
        let client = Client::new(&hosts, home.parse()?, settings.http.clone(), access)?.at_root(&portal);
        (self.observer)(Event::Notice(format!("joining run {run} of {portal}")));
        Ok(Some(runs.entry(run).or_insert(self.prepare(run, client, &settings)).clone()))
    }

    fn prepare(&self, run: RunId, client: Client, settings: &Settings) -> Joined {
        let tries = Arc::new(Tries::new(&self.store, run, self.solo_lock.clone()));
        Joined {
            client,
            checker: Arc::new(Checker::new(&self.store, run, settings, &self.capacity, Some(tries.clone()))),
            tries,
            is_leader: false,
        }
    }
}

fn presence() -> jhound_store::Worker {
    let machine = whoami::hostname().unwrap_or_default();
    let pid = std::process::id();
    let started_at = jiff::Timestamp::now();
    let worker_id = format!("{machine}:{pid}:{}", started_at.as_microsecond());
    jhound_store::Worker { worker_id, run_id: None, machine, pid, started_at }
}
