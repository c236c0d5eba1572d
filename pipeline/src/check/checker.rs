//! From one address to its outcome.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use jhound_analyzer::Options;
use jhound_crawler::{Body, Client};
use jhound_model::{Cause, Fault, Transfer, Visibility};
use jhound_store::{Content, ContentKey, Outcome, RunId, Store, Writer};
use tokio::{
    sync::{OnceCell, OwnedSemaphorePermit, Semaphore},
    time::sleep,
};

use super::{
    Job, Tries,
    fetch::{Found, Known, fetch},
    keep::Keeper,
    read::{Reading, Worth, read},
    tries::Admission,
};
use crate::{Result, Settings};

const RECENT_CONTENTS: usize = 4096;

/// What the jobs of one run share in one process.
pub(crate) struct Checker {
    store: Store,
    writer: Writer,
    public: Options,
    private: Options,
    keeper: Option<Keeper>,
    tries: Option<Arc<Tries>>,
    /// Documents being profiled, or next in line for a thread.
    readers: Semaphore,
    /// Content met lately. Whoever meets it first profiles it, and the others wait for that.
    contents: Mutex<HashMap<ContentKey, Arc<OnceCell<Worth>>>>,
    done: AtomicU64,
    failed: AtomicU64,
}

/// An export that is not ready: nothing has been stored.
struct NotReady(Transfer, Fault);

impl Checker {
    pub(crate) fn new(store: &Store, run: RunId, settings: &Settings, tries: Option<Arc<Tries>>) -> Self {
        let mut private = settings.profile.clone();
        private.read.values = false;
        Self {
            store: store.clone(),
            writer: store.writer(run),
            public: settings.profile.clone(),
            private,
            keeper: settings.keep.clone().map(Keeper::new),
            tries,
            readers: Semaphore::new(2 * rayon::current_num_threads()),
            contents: Mutex::default(),
            done: AtomicU64::new(0),
            failed: AtomicU64::new(0),
        }
    }

    /// How many resources have been given an outcome, and how many of those are of no use.
    pub(crate) fn tally(&self) -> (u64, u64) {
        (self.done.load(Ordering::Relaxed), self.failed.load(Ordering::Relaxed))
    }

    pub(crate) async fn flush(&self) -> Result<()> {
        Ok(self.writer.flush().await?)
    }

    pub(super) async fn check(&self, client: &Client, job: Job, place: Option<OwnedSemaphorePermit>) -> Result<()> {
        let Some(tries) = &self.tries else { return self.check_until_ready(client, &job, place).await };
        match tries.admit(&job).await? {
            Admission::Refused(fault) => self.fail(&job, Transfer::default(), fault).await,
            Admission::WithOthers { _guard } => self.check_until_ready(client, &job, place).await,
            Admission::Alone { _guard } => {
                self.check_until_ready(client, &job, place).await?;
                self.flush().await
            }
        }
    }

    async fn check_until_ready(
        &self,
        client: &Client,
        job: &Job,
        mut place: Option<OwnedSemaphorePermit>,
    ) -> Result<()> {
        let mut waits = waits_for_export(client.settings());
        while let Some(NotReady(transfer, fault)) = self.check_once(client, job, place.take()).await? {
            match waits.next() {
                Some(wait) => sleep(wait).await,
                None => return self.fail(job, transfer, fault).await,
            }
        }
        Ok(())
    }

    async fn check_once(
        &self,
        client: &Client,
        job: &Job,
        place: Option<OwnedSemaphorePermit>,
    ) -> Result<Option<NotReady>> {
        let (transfer, found) = fetch(client, job, self.known(job).await?, place).await?;
        match found {
            Err(fault) if fault.cause == Cause::Pending => return Ok(Some(NotReady(transfer, fault))),
            Err(fault) if fault.cause == Cause::Forbidden && job.leader_may_open => {}
            Err(fault) => self.fail(job, transfer, fault).await?,
            Ok(Found::Unchanged(Known { previous, file })) => {
                let worth = self.stored_worth(&previous.content).await?.unwrap_or(Worth::Nothing);
                self.send(job, transfer, Ok(Content::stored(previous.content.clone())), file, &worth).await?;
            }
            Ok(Found::Body(body)) => return self.absorb(client, job, transfer, body).await,
        }
        Ok(None)
    }

    /// The last version, if "not modified" would leave nothing to do.
    async fn known<'a>(&self, job: &'a Job) -> Result<Option<Known<'a>>> {
        let is_current = |previous: &&jhound_store::Previous| previous.content.is_current(self.options(job.visibility));
        let Some(previous) = job.previous.as_deref().filter(is_current) else { return Ok(None) };
        let Some(keeper) = &self.keeper else { return Ok(Some(Known { previous, file: None })) };
        let file = keeper.find(job, previous.content.hash()).await?;
        let is_missing = file.is_none() && self.stored_worth(&previous.content).await? != Some(Worth::Nothing);
        Ok((!is_missing).then_some(Known { previous, file }))
    }

    /// Profiles a body, unless its content is known, and keeps it if that is wanted.
    async fn absorb(&self, client: &Client, job: &Job, transfer: Transfer, body: Body) -> Result<Option<NotReady>> {
        let options = self.options(Visibility::private_if(transfer.with_token));
        let key = ContentKey::new(transfer.hash.as_deref().unwrap_or_default(), &job.url, options);
        let _reader = self.readers.acquire().await;
        let spool = body.take();
        let copy = self.keeper.as_ref().map(|keeper| keeper.hold(&spool)).transpose()?;
        let (mut unsent, cell) = (Some((transfer, copy)), self.cell(&key));

        // The first to meet the content must have sent it before the others may refer to it as stored.
        let first = async {
            let Reading { content, worth } = match self.stored_worth(&key).await? {
                Some(worth) => Reading { content: Content::stored(key.clone()), worth },
                None => read(client, spool, &job.url, key.clone(), options).await?,
            };
            if !matches!(worth, Worth::NotReady(_))
                && let Some((transfer, copy)) = unsent.take()
            {
                let file = Keeper::keep(copy, job, &worth).await?;
                self.send(job, transfer, Ok(content), file, &worth).await?;
            }
            Ok::<_, crate::Error>(worth)
        };
        let worth = cell.get_or_try_init(|| first).await?;
        match (unsent, worth) {
            (None, _) => {}
            (Some((transfer, _)), Worth::NotReady(fault)) => return Ok(Some(NotReady(transfer, Fault::clone(fault)))),
            (Some((transfer, copy)), _) => {
                let file = Keeper::keep(copy, job, worth).await?;
                self.send(job, transfer, Ok(Content::stored(key)), file, worth).await?;
            }
        }
        Ok(None)
    }

    fn cell(&self, key: &ContentKey) -> Arc<OnceCell<Worth>> {
        let mut contents = self.contents.lock().expect("nothing panics while it is held");
        // The store knows the older ones by now. At worst, one of the last few is profiled twice and stored once.
        if contents.len() >= RECENT_CONTENTS {
            contents.clear();
        }
        contents.entry(key.clone()).or_default().clone()
    }

    async fn stored_worth(&self, key: &ContentKey) -> Result<Option<Worth>> {
        Ok(self.store.known(key).await?.map(|parts| Worth::of(parts.iter().map(|part| part.cause.is_none()))))
    }

    fn options(&self, visibility: Visibility) -> &Options {
        if visibility.allows_values() { &self.public } else { &self.private }
    }

    async fn fail(&self, job: &Job, transfer: Transfer, fault: Fault) -> Result<()> {
        self.send(job, transfer, Err(fault), None, &Worth::Nothing).await
    }

    async fn send(
        &self,
        job: &Job,
        transfer: Transfer,
        content: Result<Content, Fault>,
        file: Option<String>,
        worth: &Worth,
    ) -> Result<()> {
        self.writer.send(Outcome { resources: job.keys.clone(), transfer, content, file }).await?;
        self.done.fetch_add(job.keys.len() as u64, Ordering::Relaxed);
        if *worth != Worth::All {
            self.failed.fetch_add(job.keys.len() as u64, Ordering::Relaxed);
        }
        Ok(())
    }
}

/// Longer and longer waits that add up to twice the time-out: an export is ready in a minute, or not for days.
fn waits_for_export(settings: &jhound_crawler::Settings) -> impl Iterator<Item = Duration> + use<> {
    let mut left = if settings.retries == 0 { Duration::ZERO } else { settings.timeout.saturating_mul(2) };
    [1, 2, 4, 8].into_iter().chain(std::iter::repeat(15)).map_while(move |seconds| {
        let wait = left.min(Duration::from_secs(seconds));
        left -= wait;
        (!wait.is_zero()).then_some(wait)
    })
}
