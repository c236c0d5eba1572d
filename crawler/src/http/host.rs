//! One host's pace and health.

use std::{
    sync::{Mutex, MutexGuard},
    time::Duration,
};

use tokio::time::Instant;

use super::pace::Pace;
use crate::{Cause, Fault, Settings};

/// The longest `Retry-After` that is waited out.
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
/// How long a host that was given up is left alone.
const GIVEN_UP_FOR: Duration = Duration::from_secs(300);
/// A host is given up after this many addresses' worth of failed tries in a row...
const FAILURES: usize = 20;
/// ...in which no answer at all counts this many times. An error page is quick, and often of one address only.
const SILENCE_WEIGHT: usize = 4;

pub(super) struct Host {
    pub(super) name: String,
    pub(super) pace: Pace,
    patience: usize,
    rest: Duration,
    health: Mutex<Health>,
}

#[derive(Default)]
struct Health {
    failures: usize,
    /// It has delivered a document since it last rested, so a run of failures is more likely a hiccup than an end.
    may_rest: bool,
    given_up: Option<(Instant, Fault)>,
}

impl Host {
    pub(super) fn new(name: String, settings: &Settings) -> Self {
        Self {
            name,
            pace: Pace::new(settings.per_host.get(), settings.spacing()),
            patience: FAILURES.saturating_mul(settings.retries.saturating_add(1)),
            rest: if settings.retries == 0 { Duration::ZERO } else { settings.timeout },
            health: Mutex::default(),
        }
    }

    /// Fails while the host is given up.
    pub(super) fn check(&self) -> Result<(), Fault> {
        match &self.health().given_up {
            Some((until, fault)) if *until > Instant::now() => Err(fault.clone()),
            _ => Ok(()),
        }
    }

    pub(super) fn answered(&self) {
        self.health().failures = 0;
    }

    pub(super) fn delivered(&self) {
        let mut health = self.health();
        (health.failures, health.may_rest) = (0, true);
    }

    pub(super) fn failed(&self, fault: &Fault) {
        let mut health = self.health();
        health.failures += match fault.cause {
            Cause::Dns | Cause::Connect | Cause::Timeout | Cause::ConnectionLost => SILENCE_WEIGHT,
            Cause::ServerError | Cause::RateLimited => 1,
            _ => return,
        };
        if health.failures < self.patience {
            return;
        }
        health.failures = 0;
        if std::mem::take(&mut health.may_rest) {
            self.pace.pause(self.rest);
        } else {
            let fault = Fault::new(Cause::HostDown, format!("{} kept failing: {fault}", self.name));
            health.given_up = Some((Instant::now() + GIVEN_UP_FOR, fault));
        }
    }

    /// Leaves the host alone as it asks: by waiting if that is short, and otherwise by giving it up for so long.
    pub(super) fn asked_for_pause(&self, length: Duration, cause: Cause) {
        if length <= LONGEST_PAUSE {
            return self.pace.pause(length);
        }
        let fault = Fault::new(cause, format!("{} asked to be left alone for {} s", self.name, length.as_secs()));
        self.health().given_up = Some((Instant::now() + length.min(Duration::from_secs(86_400)), fault));
    }

    fn health(&self) -> MutexGuard<'_, Health> {
        self.health.lock().expect("nothing panics while it is held")
    }
}
