//! Finding the document that kills a local crawl, so that the same command can get past it.
//!
//! As with [workers](super::tries), a death is counted beforehand and taken back afterwards. Here it is counted only
//! while a document is profiled and stored, since a user who kills a crawl mostly does so during a download. It is
//! counted against the content and not the run, since a weekly audit never resumes one.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard},
};

use jhound_model::{Cause, Fault};
use jhound_store::{ContentKey, Store};
use tokio::sync::RwLock;

use super::tries::{Admission, MOST_DEATHS};
use crate::Result;

/// A smaller document that is not packed cannot exhaust a machine, and is not worth a write to the database.
pub(super) const SMALLEST_SUSPECT: u64 = 1 << 20;

/// One run's counts.
pub(super) struct Suspects {
    store: Store,
    /// The contents that this process has counted a death against, with their deaths before that.
    counted: Mutex<HashMap<ContentKey, u64>>,
}

impl Suspects {
    pub(super) fn new(store: &Store) -> Self {
        Self { store: store.clone(), counted: Mutex::default() }
    }

    /// After one death the content is profiled alone, so that the next cannot be another document's doing.
    pub(super) async fn admit<'a>(&self, key: &ContentKey, profiling: &'a RwLock<()>) -> Result<Admission<'a>> {
        let known = self.counted().get(key).copied();
        let deaths = match known {
            Some(deaths) => deaths,
            None => self.store.deaths(key).await?,
        };
        let admission = match deaths {
            0 => Admission::WithOthers { _guard: profiling.read().await },
            1..MOST_DEATHS => Admission::Alone { _guard: profiling.write().await },
            _ => {
                let fault =
                    Fault::new(Cause::Crashed, format!("{deaths} crawls died while they were profiling this document"));
                return Ok(Admission::Refused(fault));
            }
        };
        self.counted().insert(key.clone(), deaths);
        self.store.set_deaths(key, deaths + 1).await?;
        Ok(admission)
    }

    /// Takes back the deaths that are counted against content that has not been stored.
    pub(super) async fn refund(&self) -> Result<()> {
        let keys: Vec<_> = self.counted().drain().map(|(key, _)| key).collect();
        if !keys.is_empty() {
            self.store.refund_deaths(&keys).await?;
        }
        Ok(())
    }

    fn counted(&self) -> MutexGuard<'_, HashMap<ContentKey, u64>> {
        self.counted.lock().expect("nothing panics while it is held")
    }
}
