//! Pending resources, gathered by address and by host.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use jhound_model::{ResourceKey, RunId, Visibility, host_of};
use jhound_store::{Pending, Previous, Store};

use crate::Result;

/// Pending resources that are loaded at a time.
const PAGE: usize = 5000;

/// One address, which is fetched once however many resources are listed with it.
pub(crate) struct Job {
    pub(crate) keys: Vec<ResourceKey>,
    pub(crate) url: String,
    pub(super) fallback_url: Option<String>,
    pub(crate) visibility: Visibility,
    pub(super) dataset: String,
    pub(super) name: Option<String>,
    pub(super) previous: Option<Box<Previous>>,
    /// How often a worker has begun it.
    pub(super) tries: u64,
    /// The run's leader has a token or a password for it. A refusal is then no outcome, and is left to the leader.
    pub(super) leader_may_open: bool,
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

    /// Addresses that have no host go together, under an empty name.
    pub(crate) fn by_host(self) -> BTreeMap<String, Vec<Job>> {
        let mut hosts = BTreeMap::<_, Vec<_>>::new();
        for job in self.jobs {
            hosts.entry(job.url.parse().ok().as_ref().and_then(host_of).unwrap_or_default()).or_default().push(job);
        }
        hosts
    }
}

impl Extend<Pending> for Work {
    fn extend<I: IntoIterator<Item = Pending>>(&mut self, resources: I) {
        for Pending { key, url, fallback_url, visibility, dataset, name, previous, tries, .. } in resources {
            let mut address = blake3::Hasher::new();
            address.update(url.as_bytes()).update(b"\0").update(fallback_url.as_deref().unwrap_or_default().as_bytes());
            address.update(&[visibility.is_private().into()]);
            match self.by_address.entry(address.finalize()) {
                Entry::Occupied(index) => {
                    let job = &mut self.jobs[*index.get()];
                    job.keys.push(key);
                    job.tries = job.tries.max(tries);
                    job.previous = job.previous.take().or(previous);
                }
                Entry::Vacant(index) => {
                    index.insert(self.jobs.len());
                    self.jobs.push(Job {
                        keys: vec![key],
                        url,
                        fallback_url,
                        visibility,
                        dataset,
                        name,
                        previous,
                        tries,
                        leader_may_open: false,
                    });
                }
            }
        }
    }
}
