//! The time that one address may take, over all its redirects and tries.

use std::time::Duration;

use jhound_model::{Cause, Fault};

use super::exchange::Purpose;
use crate::Settings;

/// Only the time with a request under way counts, and not the wait for a turn.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    purpose: Purpose,
    whole: Duration,
    spent: Duration,
}

impl Allowance {
    pub(super) fn new(purpose: Purpose, settings: &Settings) -> Self {
        // All of a host's downloads wait for its robots.txt, which is small.
        let whole =
            if purpose == Purpose::Robots { settings.timeout.min(settings.max_time) } else { settings.max_time };
        Self { purpose, whole, spent: Duration::ZERO }
    }

    pub(super) fn left(self) -> Duration {
        self.whole.saturating_sub(self.spent)
    }

    pub(super) fn spend(&mut self, time: Duration) {
        self.spent += time;
    }

    /// The fault of running out.
    pub(super) fn fault(self) -> Fault {
        let detail = match self.purpose {
            Purpose::Robots => format!("its host's robots.txt did not come in {:?}", self.whole),
            _ => format!("the download had not ended after {:?}; raise --max-time to allow longer", self.whole),
        };
        Fault::new(Cause::Timeout, detail)
    }
}
