//! Fetching an address once, however many portals of a crawl list it.
//!
//! The first run to have an address among its work *claims* it. Any other *borrows* it: that run waits until the
//! claimant's outcome is in the store, and copies it. Going through the store makes it the same for local runs and for
//! workers, and keeps only a few bytes for each address in memory. Every run does its own work before it waits for
//! another's, so no two can wait for each other.
//!
//! Nothing is shared that a token or a password may have opened, nor between runs whose options differ.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Mutex,
};

use jhound_crawler::Client;
use jhound_model::{CauseGroup, ResourceKey, RunId, Verdict};
use jhound_store::{Outcome, Store};

use crate::{
    Result, Settings,
    check::{Contracts, Job, Work},
};

/// Outcomes that are asked for and copied at a time.
const PAGE: usize = 1000;

/// Who fetches each address.
#[derive(Default)]
pub(crate) struct Addresses(Mutex<HashMap<blake3::Hash, Claim>>);

#[derive(Clone, Copy)]
struct Claim {
    run: RunId,
    key: ResourceKey,
    /// The address is on the claimant's own portal.
    is_at_home: bool,
}

/// The jobs of one run that other runs fetch, by the run and the resource under which their outcomes will be.
#[derive(Default)]
pub(crate) struct Borrowed(BTreeMap<RunId, BTreeMap<ResourceKey, Loan>>);

struct Loan {
    job: Job,
    /// Both runs are subject to the same guard and robots.txt there.
    has_same_rights: bool,
}

impl Addresses {
    /// Claims what no other run has, and takes the rest out of the work.
    pub(crate) fn claim(
        &self,
        work: &mut Work,
        run: RunId,
        client: &Client,
        settings: &Settings,
        contracts: &Contracts,
    ) -> Borrowed {
        let options = settings.fetching_key();
        let mut claims = self.0.lock().expect("nothing panics while it is held");
        let mut borrowed = Borrowed::default();
        work.filter(|job| {
            let has_own_rights = client.has_named_links() || client.has_credentials_for(&job.url);
            if job.visibility.is_private() || has_own_rights || contracts.wants(&job) {
                return Some(job);
            }
            let address = blake3::Hasher::new().update(options.as_bytes()).update(job.address().as_bytes()).finalize();
            let is_at_home = client.is_at_home(&job.url);
            let claim = *claims.entry(address).or_insert(Claim { run, key: job.keys[0], is_at_home });
            if claim.run == run {
                return Some(job);
            }
            let has_same_rights = !claim.is_at_home && !is_at_home;
            borrowed.0.entry(claim.run).or_default().insert(claim.key, Loan { job, has_same_rights });
            None
        });
        borrowed
    }
}

impl Borrowed {
    /// How many resources are still waiting.
    pub(crate) fn resources(&self) -> u64 {
        self.0.values().flat_map(BTreeMap::values).map(|loan| loan.job.keys.len() as u64).sum()
    }

    /// Copies the outcomes that have come. A resource for which one does not hold stops waiting, and stays pending.
    pub(crate) async fn collect(&mut self, store: &Store, run: RunId, client: &Client) -> Result<()> {
        for (&lender, loans) in &mut self.0 {
            let keys: Vec<_> = loans.keys().copied().collect();
            for page in keys.chunks(PAGE) {
                let mut outcomes = Vec::new();
                for (key, outcome) in store.recorded(lender, page).await? {
                    let loan = loans.remove(&key).expect("it was asked for");
                    if let Some(outcome) = outcome
                        && loan.accepts(&outcome, client).await?
                    {
                        outcomes.push(Outcome { resources: loan.job.keys, ..outcome });
                    }
                }
                if !outcomes.is_empty() {
                    store.record(run, &outcomes).await?;
                }
            }
        }
        Ok(())
    }
}

impl Loan {
    /// Whether this run would have come to the same outcome by itself.
    async fn accepts(&self, outcome: &Outcome, client: &Client) -> Result<bool> {
        let cause = outcome.content.as_ref().err().map(|fault| fault.cause);
        if self.has_same_rights {
            // A redirect may have led to this run's own portal.
            return Ok(cause.is_none_or(|cause| cause.group() != CauseGroup::NotAsked));
        }
        Ok(Verdict::of(cause) != Verdict::Unknown && client.may_fetch(&self.job.url).await?)
    }
}
