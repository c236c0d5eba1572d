//! The `Crawl-delay` of a robots.txt: the least time from one request to the next.
//!
//! The waiting is charged to the host's account. Once that is spent, a request that would have to wait is not made.

use std::{collections::BTreeMap, time::Duration};

use jhound_model::{Cause, Fault};
use tokio::{
    sync::Mutex,
    time::{Instant, sleep_until},
};
use tracing::info;

use super::{
    client::{Client, Turn},
    exchange::Purpose,
    host::Host,
};

/// Sites ask for minutes and hours, meaning search engines that would otherwise fetch every page.
const LONGEST_DELAY: Duration = Duration::from_secs(10);

/// When the next request may start. Requests queue for it, and keep their order.
#[derive(Default)]
pub(super) struct DelayGate(Mutex<Option<Instant>>);

impl DelayGate {
    /// Waits until a request would be in order.
    pub(super) async fn rested(&self) {
        if let Some(next) = *self.0.lock().await {
            sleep_until(next).await;
        }
    }
}

/// For each host, its delay and how many downloads were left out because of that.
pub(super) type LeftOut = std::sync::Mutex<BTreeMap<String, (Duration, u64)>>;

impl Client {
    /// As [`turn`](Self::turn), and no sooner than `delay` after the last such request to the host.
    pub(super) async fn turn_after_delay(&self, host: &Host, purpose: Purpose, delay: Duration) -> Result<Turn, Fault> {
        let delay = delay.min(LONGEST_DELAY);
        if delay <= self.settings().spacing() {
            return self.turn(host, purpose).await;
        }
        host.check(purpose)?;
        // Those who share a host each keep a longer delay, side by side.
        let (gate, shares) =
            self.share_of(host).map_or((&host.delay_gate, 1), |share| (&share.delay_gate, share.count));
        let mut next = gate.0.lock().await;
        if let Some(next) = *next
            && let Some(wait) = next.checked_duration_since(Instant::now())
        {
            if !host.try_charge(wait / shares, self.settings().max_time) {
                return Err(self.leave_out(host, delay));
            }
            info!("waiting {wait:.1?} for {}, as its robots.txt asks", host.name);
            sleep_until(next).await;
        }
        let turn = self.turn(host, purpose).await?;
        *next = Some(Instant::now() + delay * shares);
        Ok(turn)
    }

    fn leave_out(&self, host: &Host, delay: Duration) -> Fault {
        let mut left_out = self.shared.left_out.lock().expect("nothing panics while it is held");
        left_out.entry(host.name.clone()).or_insert((delay, 0)).1 += 1;
        let detail = format!(
            "its host's robots.txt asks for {delay:?} between requests, and --max-time ran out before this link's turn came"
        );
        Fault::new(Cause::Robots, detail)
    }

    /// A sentence for each host whose `Crawl-delay` has left downloads out since this was last called.
    pub fn crawl_delay_notices(&self) -> Vec<String> {
        let left_out = std::mem::take(&mut *self.shared.left_out.lock().expect("nothing panics while it is held"));
        let notice = |(host, (delay, count))| {
            let addresses = if count == 1 { "1 address was".to_owned() } else { format!("{count} addresses were") };
            format!(
                "{addresses} not checked, since the robots.txt of {host} asks for {delay:?} between requests; \
                 the next run takes what was checked longest ago first, and a longer --max-time takes more"
            )
        };
        left_out.into_iter().map(notice).collect()
    }
}
