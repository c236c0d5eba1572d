//! What is known of each origin's robots.txt.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use jhound_model::Fault;
use tokio::time::Instant;
use url::Origin;

use super::robots_txt::RobotsTxt;

#[derive(Default)]
pub(super) struct RobotsCache(Mutex<HashMap<Origin, Arc<tokio::sync::Mutex<Rules>>>>);

#[derive(Default)]
pub(super) enum Rules {
    #[default]
    NotAsked,
    Unreachable {
        fault: Fault,
        /// The fault stands for the requests made until then. A later one asks again.
        until: Instant,
        /// How many tries in a row have timed out.
        timeouts: usize,
    },
    Known(RobotsTxt),
}

impl RobotsCache {
    /// Whoever locks them first fetches them, and the others wait for that.
    pub(super) fn of(&self, origin: Origin) -> Arc<tokio::sync::Mutex<Rules>> {
        self.0.lock().expect("nothing panics while it is held").entry(origin).or_default().clone()
    }
}
