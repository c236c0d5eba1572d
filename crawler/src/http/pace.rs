//! Taking turns: so many connections, so far apart.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, sleep_until},
};

/// Hands out turns in order. A token bucket would not do: it lets a burst through after every pause.
pub(super) struct Pace {
    connections: Arc<Semaphore>,
    spacing: Duration,
    clock: Mutex<Clock>,
}

struct Clock {
    next: Instant,
    paused_until: Instant,
    /// Wider than the spacing that was asked for, after a pause. It narrows with each turn.
    caution: Duration,
}

impl Pace {
    pub(super) fn new(connections: usize, spacing: Duration) -> Self {
        let connections = Arc::new(Semaphore::new(connections.min(Semaphore::MAX_PERMITS)));
        Self {
            connections,
            spacing,
            clock: Mutex::new(Clock { next: Instant::now(), paused_until: Instant::now(), caution: Duration::ZERO }),
        }
    }

    /// Waits for a free connection, which is held until the permit is dropped.
    pub(super) async fn connection(&self) -> OwnedSemaphorePermit {
        self.connections.clone().acquire_owned().await.expect("it is never closed")
    }

    /// Takes the present moment for a request, or else says when to ask again.
    pub(super) fn claim(&self) -> Result<(), Instant> {
        let (mut clock, now) = (self.clock(), Instant::now());
        if clock.next > now {
            return Err(clock.next);
        }
        clock.next = now + self.spacing.max(clock.caution);
        clock.caution = if clock.caution > Duration::from_millis(10) { clock.caution * 3 / 4 } else { Duration::ZERO };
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
    ///
    /// Returns how much that adds to any pause under way.
    pub(super) fn pause(&self, length: Duration) -> Duration {
        let (mut clock, now) = (self.clock(), Instant::now());
        let added = (now + length).saturating_duration_since(clock.paused_until.max(now));
        clock.paused_until = clock.paused_until.max(now + length);
        clock.next = clock.next.max(clock.paused_until);
        clock.caution = length.min(Duration::from_secs(1));
        added
    }

    pub(super) fn is_paused(&self) -> bool {
        self.clock().paused_until > Instant::now()
    }

    fn clock(&self) -> MutexGuard<'_, Clock> {
        self.clock.lock().expect("nothing panics while it is held")
    }
}
