//! Finding the document that kills its worker, without blaming those that were fetched beside it.

use jhound_crawler::{Cause, Fault};
use jhound_store::{ResourceKey, RunId, Store};
use tokio::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::Result;

/// The try on which an address has its worker to itself. If the worker dies again, the address is given up.
const LAST_TRY: u64 = 3;

/// One for a process.
#[derive(Default)]
pub(crate) struct Tries(RwLock<()>);

pub(super) enum Admission<'a> {
    WithOthers { _guard: RwLockReadGuard<'a, ()> },
    Alone { _guard: RwLockWriteGuard<'a, ()> },
    Refused(Fault),
}

impl Tries {
    /// Counts a try before it begins, since a worker that dies can report nothing.
    pub(super) async fn admit(&self, store: &Store, run: RunId, keys: &[ResourceKey]) -> Result<Admission<'_>> {
        let _guard = self.0.read().await;
        let tries = store.note_try(run, keys).await?;
        if tries < LAST_TRY {
            return Ok(Admission::WithOthers { _guard });
        }
        drop(_guard);
        // A try that was counted may have died waiting behind another suspect, so one made alone is counted apart.
        let _guard = self.0.write().await;
        Ok(match store.note_try(run, keys).await? {
            tries if tries <= LAST_TRY + 2 => Admission::Alone { _guard },
            _ => Admission::Refused(Fault::new(Cause::Crashed, format!("{LAST_TRY} workers died while they had it"))),
        })
    }
}
