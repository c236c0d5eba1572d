//! Pending resources, gathered by address and by host.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use jhound_model::{ResourceKey, RunId, Visibility, host_of};
use jhound_store::{Pending, Previous, Store};

use super::link::Expected;
use crate::Result;

/// Pending resources that are loaded at a time.
const PAGE: usize = 5000;

/// One address, which is fetched once however many resources are listed with it.
pub(crate) struct Job {
    pub(crate) keys: Vec<ResourceKey>,
    pub(crate) url: String,
    pub(super) fallback_url: Option<String>,
    pub(crate) visibility: Visibility,
    pub(super) expected: Expected,
    pub(super) dataset: String,
    pub(super) name: Option<String>,
    pub(super) previous: Option<Box<Previous>>,
    /// How often a worker has begun it.
    pub(super) tries: u64,
    /// The last run that asked for it.
    pub(super) asked_in: Option<RunId>,
    /// At its last check it was an export that was not ready.
    pub(super) was_pending: bool,
    /// The run's leader has a token or a password for it. A refusal is then no outcome, and is left to the leader.
    pub(super) leader_may_open: bool,
}

impl Job {
    /// Stands for where it is fetched from, with what rights, and what for.
    pub(crate) fn address(&self) -> blake3::Hash {
        let mut address = blake3::Hasher::new();
        address.update(self.url.as_bytes()).update(b"\0");
        address.update(self.fallback_url.as_deref().unwrap_or_default().as_bytes());
        address.update(&[self.visibility.is_private().into(), self.expected as u8]).finalize()
    }

    /// Takes in another job with the same address.
    fn merge(&mut self, other: Self) {
        self.keys.extend(other.keys);
        self.tries = self.tries.max(other.tries);
        self.previous = self.previous.take().or(other.previous);
        self.asked_in = self.asked_in.max(other.asked_in);
        self.was_pending |= other.was_pending;
    }
}

impl From<Pending> for Job {
    fn from(pending: Pending) -> Self {
        Self {
            keys: vec![pending.key],
            url: pending.url,
            fallback_url: pending.fallback_url,
            visibility: pending.visibility,
            expected: if pending.is_other_format { Expected::of(pending.declared_format) } else { Expected::Json },
            dataset: pending.dataset,
            name: pending.name,
            previous: pending.previous,
            tries: pending.tries,
            asked_in: pending.asked_in,
            was_pending: pending.was_pending,
            leader_may_open: false,
        }
    }
}

/// Jobs, in the order of the listing.
#[derive(Default)]
pub(crate) struct Work {
    jobs: Vec<Job>,
    by_address: HashMap<blake3::Hash, usize>,
}

impl Work {
    /// All that a run has left to do.
    pub(crate) async fn pending(store: &Store, run: RunId) -> Result<Self> {
        let mut work = Self::default();
        let mut after = ResourceKey::default();
        loop {
            let page = store.pending(run, after, PAGE).await?;
            let last = page.get(PAGE - 1).map(|pending| pending.key);
            work.extend(page);
            let Some(last) = last else { return Ok(work) };
            after = last;
        }
    }

    /// Leaves without an outcome whatever is refused to this process.
    pub(crate) fn leave_refusals_to_leader(&mut self) {
        self.jobs.iter_mut().for_each(|job| job.leader_may_open = true);
    }

    /// Keeps the jobs that `keep` hands back.
    pub(crate) fn filter(&mut self, keep: impl FnMut(Job) -> Option<Job>) {
        self.jobs = std::mem::take(&mut self.jobs).into_iter().filter_map(keep).collect();
        self.by_address = self.jobs.iter().map(Job::address).zip(0..).collect();
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// Addresses that have no host go together, under an empty name.
    ///
    /// What was asked for longest ago comes first, since a host's `Crawl-delay` may leave no time for the last.
    pub(crate) fn by_host(mut self) -> BTreeMap<String, Vec<Job>> {
        self.jobs.sort_by_key(|job| job.asked_in);
        let mut hosts = BTreeMap::<_, Vec<_>>::new();
        for job in self.jobs {
            hosts.entry(job.url.parse().ok().as_ref().and_then(host_of).unwrap_or_default()).or_default().push(job);
        }
        hosts
    }
}

impl Extend<Pending> for Work {
    fn extend<I: IntoIterator<Item = Pending>>(&mut self, resources: I) {
        for job in resources.into_iter().map(Job::from) {
            match self.by_address.entry(job.address()) {
                Entry::Occupied(index) => self.jobs[*index.get()].merge(job),
                Entry::Vacant(index) => {
                    index.insert(self.jobs.len());
                    self.jobs.push(job);
                }
            }
        }
    }
}
