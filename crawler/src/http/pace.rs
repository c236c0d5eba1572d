//! Taking turns: so many connections, so far apart.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, sleep_until},
};

/// After a pause, requests start this far apart at most...
const WIDEST_CAUTION: Duration = Duration::from_secs(1);
/// ...and come a quarter closer with each turn, until the gap is too small to matter.
const NARROWEST_CAUTION: Duration = Duration::from_millis(10);

/// Hands out turns in order. A token bucket would not do: it lets a burst through after every pause.
pub(super) struct Pace {
    connections: Arc<Semaphore>,
    clock: Mutex<Clock>,
}

struct Clock {
    most_connections: usize,
    /// Permits beyond `most_connections`, which are dropped as they come back.
    surplus: usize,
    spacing: Duration,
    next: Instant,
    paused_until: Instant,
    /// Wider than the spacing that was asked for, after a pause.
    caution: Duration,
}

impl Pace {
    pub(super) fn new(connections: usize, spacing: Duration) -> Self {
        let most_connections = connections.min(Semaphore::MAX_PERMITS);
        let now = Instant::now();
        let clock =
            Clock { most_connections, surplus: 0, spacing, next: now, paused_until: now, caution: Duration::ZERO };
        Self { connections: Arc::new(Semaphore::new(most_connections)), clock: Mutex::new(clock) }
    }

    /// Takes on whichever of these limits is stricter than its own.
    pub(super) fn tighten(&self, connections: usize, spacing: Duration) {
        let mut clock = self.clock();
        clock.spacing = clock.spacing.max(spacing);
        clock.surplus += clock.most_connections.saturating_sub(connections);
        clock.most_connections = clock.most_connections.min(connections);
        clock.surplus -= self.connections.forget_permits(clock.surplus);
    }

    /// Waits for a free connection, which is held until the permit is dropped.
    pub(super) async fn connection(&self) -> OwnedSemaphorePermit {
        loop {
            let permit = self.connections.clone().acquire_owned().await.expect("it is never closed");
            let mut clock = self.clock();
            if clock.surplus == 0 {
                return permit;
            }
            clock.surplus -= 1;
            permit.forget();
        }
    }

    /// Takes the present moment for a request, or else says when to ask again.
    pub(super) fn claim(&self) -> Result<(), Instant> {
        let mut clock = self.clock();
        let now = Instant::now();
        if clock.next > now {
            return Err(clock.next);
        }
        clock.next = now + clock.spacing.max(clock.caution);
        clock.caution = if clock.caution > NARROWEST_CAUTION { clock.caution * 3 / 4 } else { Duration::ZERO };
        Ok(())
    }

    /// Waits until a request would be in order.
    pub(super) async fn rested(&self) {
        let next = self.clock().next;
        if next > Instant::now() {
            sleep_until(next).await;
        }
    }

    /// Holds every request back, and then starts again gently, or the same limit would be met at once.
    pub(super) fn pause(&self, length: Duration) {
        let mut clock = self.clock();
        clock.paused_until = clock.paused_until.max(Instant::now() + length);
        clock.next = clock.next.max(clock.paused_until);
        clock.caution = length.min(WIDEST_CAUTION);
    }

    /// How much longer the pause lasts that is under way, if any is.
    pub(super) fn pause_left(&self) -> Duration {
        self.clock().paused_until.saturating_duration_since(Instant::now())
    }

    fn clock(&self) -> MutexGuard<'_, Clock> {
        self.clock.lock().expect("nothing panics while it is held")
    }
}
