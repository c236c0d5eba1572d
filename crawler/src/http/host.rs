//! One host's pace and health.

use std::{
    sync::{Mutex, MutexGuard},
    time::Duration,
};

use jhound_model::{Cause, Fault};
use tokio::time::Instant;
use tracing::info;

use super::{crawl_delay::DelayGate, exchange::Purpose, pace::Pace};
use crate::Settings;

/// The longest `Retry-After` that is waited out, and about the most waiting in vain.
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
/// How long a host that was given up is left alone.
pub(super) const GIVEN_UP_FOR: Duration = Duration::from_secs(300);
/// The longest that a host is left alone, whatever it asks for.
const LONGEST_ABSENCE: Duration = Duration::from_secs(86_400);
/// The first pause for a host that refuses and does not say for how long.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
/// With a short time-out, such a host is still given this long, which is three pauses.
const LEAST_WAITING: Duration = Duration::from_secs(4);
/// A host is given up after this many addresses' worth of failed tries in a row...
const FAILURES: usize = 20;
/// ...in which no answer at all counts this many times. An error page is quick, and often of one address only.
const SILENCE_WEIGHT: usize = 4;

pub(super) struct Host {
    pub(super) name: String,
    pub(super) pace: Pace,
    pub(super) delay_gate: DelayGate,
    /// The weight of failures in a row at which it is given up.
    patience: usize,
    /// How long it is left alone, once, before that.
    rest: Duration,
    health: Mutex<Health>,
}

#[derive(Default)]
struct Health {
    failures: usize,
    /// How long it has been paused since it last did anything but refuse.
    paused: Duration,
    /// All the waiting that it has asked for.
    waited: Duration,
    /// It has delivered a document since it last rested, so a run of failures is more likely a hiccup than an end.
    may_rest: bool,
    /// Its files kept failing.
    down: Option<Absence>,
    /// It asked to be left alone for longer than is waited out.
    closed: Option<Absence>,
}

/// A time during which a host is not asked.
struct Absence {
    until: Instant,
    fault: Fault,
}

impl Absence {
    fn new(length: Duration, fault: Fault) -> Self {
        info!("giving up on a host for {} s: {fault}", length.as_secs());
        Self { until: Instant::now() + length, fault }
    }
}

impl Host {
    pub(super) fn new(name: String, settings: &Settings) -> Self {
        Self {
            name,
            pace: Pace::new(settings.per_host.get(), settings.spacing()),
            delay_gate: DelayGate::default(),
            patience: FAILURES.saturating_mul(settings.retries.saturating_add(1)),
            rest: if settings.retries == 0 { Duration::ZERO } else { settings.timeout },
            health: Mutex::default(),
        }
    }

    /// Fails while the host is given up. A portal's catalogue is asked although other portals' links to it have failed.
    pub(super) fn check(&self, purpose: Purpose) -> Result<(), Fault> {
        let health = self.health();
        let down = health.down.iter().filter(|_| purpose != Purpose::Catalogue);
        let absence = health.closed.iter().chain(down).find(|absence| absence.until > Instant::now());
        absence.map_or(Ok(()), |absence| Err(absence.fault.clone()))
    }

    pub(super) fn answered(&self) {
        let mut health = self.health();
        health.failures = 0;
        health.paused = Duration::ZERO;
    }

    pub(super) fn delivered(&self) {
        self.answered();
        self.health().may_rest = true;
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
            info!("leaving {} alone for {:.1?}, since it keeps failing", self.name, self.rest);
            self.pace.pause(self.rest);
        } else {
            let fault = Fault::new(Cause::HostDown, format!("{} kept failing: {fault}", self.name));
            health.down = Some(Absence::new(GIVEN_UP_FOR, fault));
        }
    }

    /// Leaves the host alone for as long as it asks. If it does not say, each pause is as long as all before it.
    pub(super) fn refused(&self, asked: Option<Duration>, cause: Cause, most_waiting: Duration) {
        let mut health = self.health();
        // Requests that were sent before a pause began say nothing of whether it has helped.
        let waited = if self.pace.pause_left().is_zero() { health.paused } else { Duration::ZERO };
        let length = asked.unwrap_or_else(|| waited.min(self.rest).max(FIRST_PAUSE));
        let is_bearable = match asked {
            Some(asked) => asked <= LONGEST_PAUSE && waited <= LONGEST_PAUSE,
            None => waited <= self.rest * 2 + LEAST_WAITING,
        };
        let added = length.saturating_sub(self.pace.pause_left());
        if is_bearable && health.waited + added > most_waiting {
            let detail =
                format!("{} asks for over {most_waiting:?} of waiting in all; --max-time allows more", self.name);
            health.closed = Some(Absence::new(LONGEST_ABSENCE, Fault::new(cause, detail)));
        } else if is_bearable {
            info!("waiting {length:.1?} for {}, which refuses requests for now", self.name);
            self.pace.pause(length);
            health.paused += added;
            health.waited += added;
        } else {
            let fault = match asked {
                Some(_) => Fault::new(
                    cause,
                    format!("{} asked jhound to wait {} s before its next request", self.name, length.as_secs()),
                ),
                None => Fault::new(Cause::HostDown, format!("{} kept answering 429 Too Many Requests", self.name)),
            };
            health.closed = Some(Absence::new(length.clamp(GIVEN_UP_FOR, LONGEST_ABSENCE), fault));
        }
    }

    /// Adds to the waiting that the host has asked for, unless that would make it more than `most_waiting`.
    pub(super) fn try_charge(&self, wait: Duration, most_waiting: Duration) -> bool {
        let mut health = self.health();
        let is_affordable = health.waited + wait <= most_waiting;
        if is_affordable {
            health.waited += wait;
        }
        is_affordable
    }

    fn health(&self) -> MutexGuard<'_, Health> {
        self.health.lock().expect("nothing panics while it is held")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pauses, in seconds, before a host that only refuses is given up.
    fn pauses(asked: Option<Duration>) -> Vec<u64> {
        let mut host = Host::new("a.example".into(), &Settings::default());
        let mut pauses = Vec::new();
        loop {
            let before = host.health().paused;
            host.refused(asked, Cause::RateLimited, Settings::default().max_time);
            if host.check(Purpose::Document).is_err() {
                return pauses;
            }
            pauses.push((host.health().paused - before).as_secs());
            // As if the pause had ended.
            host.pace = Pace::new(1, Duration::ZERO);
        }
    }

    #[test]
    fn waiting_in_vain_has_an_end() {
        assert_eq!(pauses(None), [1, 1, 2, 4, 8, 16, 30, 30]);
        assert_eq!(pauses(Some(Duration::from_secs(250))), [250; 3]);
    }
}
