//! The threads, the memory and the temporary folder, which all the runs of a process share.

use tokio::sync::{RwLock, Semaphore};

pub(crate) struct Capacity {
    /// Documents being profiled, or next in line for a thread.
    pub(super) readers: Semaphore,
    /// Every job holds it from its request to its outcome. One that found too little room tries again holding it alone.
    pub(super) room: RwLock<()>,
    /// Every document holds it while it is profiled. One that is suspected of killing a crawl holds it alone.
    pub(super) profiling: RwLock<()>,
}

impl Default for Capacity {
    fn default() -> Self {
        let readers = Semaphore::new(2 * rayon::current_num_threads());
        Self { readers, room: RwLock::default(), profiling: RwLock::default() }
    }
}
