//! What is known of each origin's robots.txt.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use jhound_model::Fault;
use texting_robots::Robot;
use tokio::time::Instant;
use url::Origin;

#[derive(Default)]
pub(super) struct RobotsCache(Mutex<HashMap<Origin, Arc<tokio::sync::Mutex<Rules>>>>);

#[derive(Default)]
pub(super) enum Rules {
    #[default]
    NotAsked,
    /// It stands for the requests that were waiting at that time. A later one asks again.
    Unreachable(Instant, Fault),
    None,
    Some(Robot),
}

impl RobotsCache {
    /// Whoever locks them first fetches them, and the others wait for that.
    pub(super) fn of(&self, origin: Origin) -> Arc<tokio::sync::Mutex<Rules>> {
        self.0.lock().expect("nothing panics while it is held").entry(origin).or_default().clone()
    }
}
