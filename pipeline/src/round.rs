//! Which portals a command has dealt with, so that the same command after a stop crawls only the others.

use std::collections::{BTreeSet, HashMap};

use jhound_model::{RunId, fingerprint};
use jhound_store::Store;

use crate::{Result, Target};

/// One pass of a command over its portals, which may take several attempts.
pub(crate) struct Round<'a> {
    store: &'a Store,
    /// `None` for a single portal, whose run is all that there is to resume.
    command: Option<String>,
    ended: HashMap<String, RunId>,
}

impl<'a> Round<'a> {
    pub(crate) async fn open(store: &'a Store, targets: &[Target]) -> Result<Self> {
        let keys: BTreeSet<_> = targets.iter().map(key).collect();
        let command = (keys.len() > 1).then(|| fingerprint(&keys));
        let ended = match &command {
            Some(command) => store.ended_targets(command).await?.into_iter().collect(),
            None => HashMap::new(),
        };
        Ok(Self { store, command, ended })
    }

    /// The run that an earlier attempt made of this target.
    pub(crate) fn earlier_run(&self, target: &Target) -> Option<RunId> {
        self.ended.get(&key(target)).copied().filter(|_| !target.restart)
    }

    pub(crate) async fn note(&self, target: &Target, run: RunId) -> Result<()> {
        let Some(command) = &self.command else { return Ok(()) };
        Ok(self.store.note_ended_target(command, &key(target), run).await?)
    }

    pub(crate) async fn close(&self) -> Result<()> {
        let Some(command) = &self.command else { return Ok(()) };
        Ok(self.store.forget_ended_targets(command).await?)
    }
}

fn key(target: &Target) -> String {
    fingerprint(&(target.source.to_string(), target.options_key(), target.listener))
}
