//! Work done side by side, and handed back in order.

use std::{
    collections::VecDeque,
    iter,
    sync::{Arc, mpsc},
};

/// Waking the caller costs about as much as profiling a tiny file, so they go some at a time.
const LARGEST_BATCH: usize = 16;
const BATCHES_AHEAD_PER_THREAD: usize = 4;

/// Maps batches of the items on the thread pool, and yields each result as soon as those before it are in.
///
/// Only a few batches run ahead of the caller, which bounds memory behind a slow item or a slow reader. It is the caller
/// who waits, and never a thread of the pool: those must stay free to help inside a large document.
pub fn map_batches<T: Send + 'static, R: Send + 'static>(
    items: Vec<T>,
    map: impl Fn(Vec<T>) -> R + Send + Sync + 'static,
) -> impl Iterator<Item = R> {
    let ahead = rayon::current_num_threads() * BATCHES_AHEAD_PER_THREAD;
    let batch_size = (items.len() / (ahead * 4)).clamp(1, LARGEST_BATCH);
    let (map, mut items, mut running) = (Arc::new(map), items.into_iter(), VecDeque::new());
    iter::from_fn(move || {
        while running.len() < ahead && items.len() > 0 {
            let (batch, map) = (items.by_ref().take(batch_size).collect(), Arc::clone(&map));
            let (done, result) = mpsc::sync_channel(1);
            // Nobody listens once the output is closed.
            rayon::spawn_fifo(move || drop(done.send(map(batch))));
            running.push_back(result);
        }
        Some(running.pop_front()?.recv().expect("a panic in the pool ends the process"))
    })
}
