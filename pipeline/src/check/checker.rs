//! From one address to its outcome.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use jhound_analyzer::{Options, Precedents};
use jhound_crawler::{Body, Client, Spool};
use jhound_model::{Cause, Completeness, Fault, Packing, RunId, Transfer, Visibility};
use jhound_store::{Content, ContentKey, Outcome, Store, Writer};
use tokio::{
    sync::{Mutex as AsyncMutex, OnceCell, OwnedSemaphorePermit},
    time::sleep,
};
use tracing::info;

use super::{
    Capacity, Job, Tries,
    contracts::Contracts,
    fetch::{Attempt, Found, Known, fetch, may_need_credentials},
    keep::Keeper,
    link::Expected,
    read::{Reading, Usable, input_of, read},
    suspects::{SMALLEST_SUSPECT, Suspects},
    tries::Admission,
};
use crate::{
    Error, FetchError, Pages, Result, Settings,
    paging::{Pager, completeness_of, publishers_row_limit},
};

/// How many contents are remembered. The store knows older ones, since its writer is never that far behind.
const RECENT_CONTENTS: usize = 4096;
/// The waits, in seconds, before a pending export is asked for again. The last is repeated.
const EXPORT_WAITS: [u64; 5] = [1, 2, 4, 8, 15];

/// What is known of some content. It is empty until the content has been read.
type ContentSlot = Arc<AsyncMutex<Option<Usable>>>;

/// What the jobs of one run share in one process.
pub(crate) struct Checker {
    store: Store,
    writer: Writer,
    with_values: Options,
    without_values: Options,
    pub(super) pages: Pages,
    keeper: Option<Keeper>,
    run: RunId,
    schemas: Vec<(jhound_audit::Subject, serde_json::Value)>,
    /// Found once the run has been listed.
    contracts: OnceCell<Contracts>,
    /// A worker's. It counts deaths by these, and a local crawl by `suspects`.
    tries: Option<Arc<Tries>>,
    suspects: Suspects,
    capacity: Arc<Capacity>,
    /// Content met lately. Whoever meets it first profiles it, and the others wait for that.
    contents: Mutex<HashMap<ContentKey, ContentSlot>>,
    done: AtomicU64,
    failed: AtomicU64,
}

/// An export that is not ready: nothing has been stored.
struct NotReady(Transfer, Fault);

impl Checker {
    pub(crate) fn new(
        store: &Store,
        run: RunId,
        settings: &Settings,
        capacity: &Arc<Capacity>,
        tries: Option<Arc<Tries>>,
    ) -> Self {
        let mut without_values = settings.profile.clone();
        without_values.read.values = false;
        Self {
            store: store.clone(),
            writer: store.writer(run),
            with_values: settings.profile.clone(),
            without_values,
            pages: settings.pages,
            keeper: settings.keep.clone().map(Keeper::new),
            run,
            schemas: settings.schemas.clone(),
            contracts: OnceCell::new(),
            tries,
            suspects: Suspects::new(store),
            capacity: capacity.clone(),
            contents: Mutex::default(),
            done: AtomicU64::new(0),
            failed: AtomicU64::new(0),
        }
    }

    /// How many resources have been given an outcome.
    pub(crate) fn done(&self) -> u64 {
        self.done.load(Ordering::Relaxed)
    }

    /// How many of those are of no use, wholly or in part.
    pub(crate) fn failed(&self) -> u64 {
        self.failed.load(Ordering::Relaxed)
    }

    pub(crate) async fn contracts(&self) -> Result<&Contracts> {
        self.contracts.get_or_try_init(|| Contracts::load(&self.store, self.run, &self.schemas)).await
    }

    pub(crate) async fn flush(&self) -> Result<()> {
        Ok(self.writer.flush().await?)
    }

    /// Commits what has been sent, and takes back what was counted against the rest.
    pub(crate) async fn close(&self) -> Result<()> {
        let flushed = self.flush().await;
        flushed.and(self.suspects.refund().await)
    }

    pub(super) async fn check(
        &self,
        client: &Client,
        job: Job,
        queue_slot: Option<OwnedSemaphorePermit>,
    ) -> Result<()> {
        let Some(tries) = &self.tries else { return self.check_until_ready(client, &job, queue_slot).await };
        match tries.admit(&job).await? {
            Admission::Refused(fault) => self.fail(&job, Transfer::default(), fault).await,
            Admission::WithOthers { _guard } => self.check_until_ready(client, &job, queue_slot).await,
            Admission::Alone { _guard } => {
                self.check_until_ready(client, &job, queue_slot).await?;
                self.flush().await
            }
        }
    }

    async fn check_until_ready(
        &self,
        client: &Client,
        job: &Job,
        mut queue_slot: Option<OwnedSemaphorePermit>,
    ) -> Result<()> {
        let mut waits = waits_for_export(client.settings());
        while let Some(NotReady(transfer, fault)) = self.check_with_room(client, job, queue_slot.take()).await? {
            // An export that was not ready last time either may never be.
            match waits.next().filter(|_| !job.was_pending) {
                Some(wait) => {
                    info!("waiting {wait:?} for the export {}", client.loggable(&job.url));
                    sleep(wait).await;
                }
                None => return self.fail(job, transfer, fault).await,
            }
        }
        Ok(())
    }

    /// A document that finds too little room waits until it has all there is. If that is too little, it is too large.
    async fn check_with_room(
        &self,
        client: &Client,
        job: &Job,
        queue_slot: Option<OwnedSemaphorePermit>,
    ) -> Result<Option<NotReady>> {
        let shared = self.capacity.room.read().await;
        match self.check_once(client, job, queue_slot).await {
            Err(error) if error.lack_of_room().is_some() => drop(shared),
            checked => return checked,
        }
        info!("waiting for room for {}", client.loggable(&job.url));
        let _alone = self.capacity.room.write().await;
        let checked = self.check_once(client, job, None).await;
        let Some(place) = checked.as_ref().err().and_then(Error::lack_of_room) else { return checked };
        let fault = Fault::new(
            Cause::TooLarge,
            format!("it does not fit in {place}, even when nothing else is being downloaded"),
        );
        self.fail(job, Transfer::default(), fault).await.map(|()| None)
    }

    async fn check_once(
        &self,
        client: &Client,
        job: &Job,
        queue_slot: Option<OwnedSemaphorePermit>,
    ) -> Result<Option<NotReady>> {
        let attempt = fetch(client, job, self.known(job).await?, queue_slot).await?;
        let Attempt { transfer, found } = self.with_pages(client, job, attempt).await?;
        match found {
            Err(fault) if fault.cause == Cause::Pending => return Ok(Some(NotReady(transfer, fault))),
            Err(fault) if job.leader_may_open && may_need_credentials(&job.url, fault.cause) => {}
            Err(fault) => self.fail(job, transfer, fault).await?,
            Ok(Found::Unchanged(Known { previous, file })) => {
                let usable = self.stored_usable(&previous.content).await?.unwrap_or(Usable::Nothing);
                self.send(job, transfer, Ok(Content::stored(previous.content.clone())), file, &usable).await?;
            }
            Ok(Found::Body(body)) if job.expected != Expected::Json => self.store_link(job, transfer, body).await?,
            Ok(Found::Body(body)) => return self.store_body(client, job, transfer, body).await,
        }
        Ok(None)
    }

    /// Fetches the other pages if they are wanted, and else notes whether the answer shows that there are any.
    async fn with_pages<'a>(&self, client: &Client, job: &Job, attempt: Attempt<'a>) -> Result<Attempt<'a>> {
        let Attempt { mut transfer, found } = attempt;
        let found = match found {
            Ok(Found::Body(first)) if self.pages == Pages::All && job.expected == Expected::Json => {
                let options = self.options(Visibility::private_if(transfer.with_token));
                let most_rows = publishers_row_limit(&job.url);
                let pager = Pager { client, options, readers: &self.capacity.readers, most_rows };
                match Box::pin(pager.follow(first, &mut transfer)).await {
                    Ok(whole) => Ok(Found::Body(whole)),
                    Err(FetchError::Unavailable(fault)) => Err(Fault::new(fault.cause, client.scrub(&fault.detail))),
                    Err(FetchError::Local(error)) => return Err(error),
                }
            }
            other => {
                transfer.completeness = match &other {
                    Ok(Found::Body(first)) => completeness_of(first.answered()),
                    Ok(Found::Unchanged(_)) if self.pages == Pages::All => Completeness::AllWanted { pages: 1 },
                    _ => Completeness::Unstated,
                };
                other
            }
        };
        Ok(Attempt { transfer, found })
    }

    /// The last version, if "not modified" would leave nothing to do.
    async fn known<'a>(&self, job: &'a Job) -> Result<Option<Known<'a>>> {
        if self.contracts().await?.wants(job) {
            return Ok(None);
        }
        if job.expected != Expected::Json {
            return Ok(None);
        }
        let is_current = |previous: &&jhound_store::Previous| {
            previous.content.is_current(self.options(job.visibility))
                && previous.content.is_all_pages() == (self.pages == Pages::All)
        };
        let Some(previous) = job.previous.as_deref().filter(is_current) else { return Ok(None) };
        let Some(keeper) = &self.keeper else { return Ok(Some(Known { previous, file: None })) };
        let file = keeper.find(job, previous.content.hash()).await?;
        let is_missing = file.is_none() && self.stored_usable(&previous.content).await? != Some(Usable::Nothing);
        Ok((!is_missing).then_some(Known { previous, file }))
    }

    /// Stores whether a link works, going by the start of what it gave.
    async fn store_link(&self, job: &Job, transfer: Transfer, start: Body) -> Result<()> {
        let transfer = Transfer { bytes: None, hash: None, ..transfer };
        match job.expected.fault_in(start.take()) {
            Some(fault) => self.fail(job, transfer, fault).await,
            None => self.send(job, transfer, Ok(Content::unread()), None, &Usable::All).await,
        }
    }

    /// Profiles a body, unless its content is known, and keeps it if that is wanted.
    async fn store_body(&self, client: &Client, job: &Job, transfer: Transfer, body: Body) -> Result<Option<NotReady>> {
        let options = self.options(Visibility::private_if(transfer.with_token));
        let key = ContentKey::new(transfer.hash.as_deref().unwrap_or_default(), &job.url, options)
            .known_to_be(transfer.completeness);
        let _reader = self.capacity.readers.acquire().await;
        let mut spool = body.take();
        let held = self.keeper.as_ref().map(|keeper| keeper.hold(&spool)).transpose()?;

        // The lock is held until the outcome is sent, since only then may another job refer to the content as stored.
        let mut slot = self.slot(&key).lock_owned().await;
        if slot.is_none() {
            *slot = self.stored_usable(&key).await?;
        }
        let admission = match *slot {
            Some(_) => None,
            None => Some(self.admit(&key, &transfer, &mut spool).await?),
        };
        if let Some(Admission::Refused(fault)) = admission {
            return self.fail(job, transfer, fault).await.map(|()| None);
        }
        let contracts = self.contracts().await?;
        if contracts.wants(job) {
            let input = input_of(spool.try_clone().map_err(jhound_crawler::Error::from)?, &job.url);
            self.store.note_violations(self.run, &contracts.check(client, job, input, &options.read).await?).await?;
        }
        let Reading { content, usable } = match slot.clone() {
            Some(usable) => Reading { content: Content::stored(key), usable },
            None => {
                let precedents = match job.asked_in {
                    Some(_) => self.store.precedents(&job.keys, &key, options).await?,
                    None => Precedents::new(),
                };
                let input = input_of(spool, &job.url).known_to_be(transfer.completeness);
                read(client, input, key, options, precedents).await?
            }
        };
        if let Usable::NotReady(fault) = usable {
            return Ok(Some(NotReady(transfer, *fault)));
        }
        let file = Keeper::keep(held, job, &usable).await?;
        self.send(job, transfer, Ok(content), file, &usable).await?;
        *slot = Some(usable);
        if let Some(Admission::Alone { .. }) = admission {
            self.flush().await?;
        }
        Ok(None)
    }

    /// Leave to profile some content.
    async fn admit(&self, key: &ContentKey, transfer: &Transfer, spool: &mut Spool) -> Result<Admission<'_>> {
        let is_packed = Packing::of(&spool.head().map_err(jhound_crawler::Error::from)?).is_some();
        if self.tries.is_none() && (is_packed || transfer.bytes >= Some(SMALLEST_SUSPECT)) {
            self.suspects.admit(key, &self.capacity.profiling).await
        } else {
            Ok(Admission::WithOthers { _guard: self.capacity.profiling.read().await })
        }
    }

    fn slot(&self, key: &ContentKey) -> ContentSlot {
        let mut contents = self.contents.lock().expect("nothing panics while it is held");
        // At worst, one of the last few is profiled twice and stored once.
        if contents.len() >= RECENT_CONTENTS {
            contents.clear();
        }
        contents.entry(key.clone()).or_default().clone()
    }

    async fn stored_usable(&self, key: &ContentKey) -> Result<Option<Usable>> {
        Ok(self.store.known(key).await?.map(|parts| Usable::of(parts.iter().map(|part| part.cause.is_none()))))
    }

    fn options(&self, visibility: Visibility) -> &Options {
        if visibility.allows_values() { &self.with_values } else { &self.without_values }
    }

    async fn fail(&self, job: &Job, transfer: Transfer, fault: Fault) -> Result<()> {
        self.send(job, transfer, Err(fault), None, &Usable::Nothing).await
    }

    async fn send(
        &self,
        job: &Job,
        transfer: Transfer,
        content: Result<Content, Fault>,
        file: Option<String>,
        usable: &Usable,
    ) -> Result<()> {
        self.writer.send(Outcome { resources: job.keys.clone(), transfer, content, file }).await?;
        self.done.fetch_add(job.keys.len() as u64, Ordering::Relaxed);
        if *usable != Usable::All {
            self.failed.fetch_add(job.keys.len() as u64, Ordering::Relaxed);
        }
        Ok(())
    }
}

/// Longer and longer waits that add up to twice the time-out: an export is ready in a minute, or not for days.
fn waits_for_export(settings: &jhound_crawler::Settings) -> impl Iterator<Item = Duration> + use<> {
    let mut left = if settings.retries == 0 { Duration::ZERO } else { settings.timeout.saturating_mul(2) };
    let [.., longest] = EXPORT_WAITS;
    EXPORT_WAITS.into_iter().chain(std::iter::repeat(longest)).map_while(move |seconds| {
        let wait = left.min(Duration::from_secs(seconds));
        left -= wait;
        (!wait.is_zero()).then_some(wait)
    })
}
