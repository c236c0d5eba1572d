//! Finding the document that kills its worker, without blaming those that were fetched beside it.
//!
//! A worker that dies can report nothing, so a try is counted before it begins and taken back if its worker leaves in
//! good order. What stays counted against a resource with no outcome is deaths.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard},
};

use jhound_model::{Cause, Fault, ResourceKey, RunId};
use jhound_store::Store;
use tokio::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::Job;
use crate::Result;

/// After so many deaths an address is given up. On the last try it has its worker to itself.
pub(super) const MOST_DEATHS: u64 = 3;

/// One worker's tries in one run.
pub(crate) struct Tries {
    store: Store,
    run: RunId,
    /// Every download of a worker holds it, and a suspect holds it alone.
    solo_lock: Arc<RwLock<()>>,
    counted: Mutex<HashSet<ResourceKey>>,
}

pub(super) enum Admission<'a> {
    WithOthers { _guard: RwLockReadGuard<'a, ()> },
    Alone { _guard: RwLockWriteGuard<'a, ()> },
    Refused(Fault),
}

impl Tries {
    pub(crate) fn new(store: &Store, run: RunId, solo_lock: Arc<RwLock<()>>) -> Self {
        Self { store: store.clone(), run, solo_lock, counted: Mutex::default() }
    }

    pub(super) async fn admit(&self, job: &Job) -> Result<Admission<'_>> {
        // A restart of the database can bring a job back to the worker that had it, which has not died.
        let is_counted = job.keys.iter().any(|key| self.counted().contains(key));
        let admission = match job.tries.saturating_sub(is_counted.into()) {
            deaths @ MOST_DEATHS.. => {
                return Ok(Admission::Refused(Fault::new(
                    Cause::Crashed,
                    format!("{deaths} workers died while they were checking this resource"),
                )));
            }
            deaths if deaths == MOST_DEATHS - 1 => Admission::Alone { _guard: self.solo_lock.write().await },
            _ => Admission::WithOthers { _guard: self.solo_lock.read().await },
        };
        if !is_counted {
            self.store.note_try(self.run, &job.keys).await?;
            self.counted().extend(&job.keys);
        }
        Ok(admission)
    }

    /// These have their outcomes.
    pub(crate) fn settle(&self, keys: &[ResourceKey]) {
        self.counted().retain(|key| !keys.contains(key));
    }

    /// Takes back the tries at these, which another process is to finish.
    pub(crate) async fn refund_these(&self, keys: &[ResourceKey]) -> Result<()> {
        Ok(self.store.refund_tries(self.run, keys).await?)
    }

    /// Takes back the tries that are unfinished.
    pub(crate) async fn refund(&self) -> Result<()> {
        let keys: Vec<_> = self.counted().drain().collect();
        Ok(self.store.refund_tries(self.run, &keys).await?)
    }

    fn counted(&self) -> MutexGuard<'_, HashSet<ResourceKey>> {
        self.counted.lock().expect("nothing panics while it is held")
    }
}
