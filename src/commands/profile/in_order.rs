//! Work done side by side, and handed back in order.

use std::{
    collections::VecDeque,
    sync::{
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
};

/// Waking the caller costs about as much as profiling a tiny file, so they go some at a time.
const LARGEST_BATCH: usize = 16;
const BATCHES_AHEAD_PER_THREAD: usize = 4;

/// Maps batches of the items on the thread pool, and passes each result to `take` as soon as those before it are taken.
///
/// Only a few batches run ahead of the caller, which bounds memory behind a slow item or a slow reader. It is the caller
/// who waits, and never a thread of the pool: those must stay free to help inside a large document.
pub fn for_batches<T: Send, R: Send, E>(
    items: Vec<T>,
    map: impl Fn(Vec<T>) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let ahead = rayon::current_num_threads() * BATCHES_AHEAD_PER_THREAD;
    let batch_size = (items.len() / (ahead * 4)).clamp(1, LARGEST_BATCH);
    let (map, is_wanted) = (&map, &AtomicBool::new(true));
    let (mut items, mut running) = (items.into_iter(), VecDeque::new());
    rayon::in_place_scope_fifo(|scope| {
        loop {
            while running.len() < ahead && items.len() > 0 {
                let (batch, (done, result)) = (items.by_ref().take(batch_size).collect(), mpsc::sync_channel(1));
                scope.spawn_fifo(move |_| drop(is_wanted.load(Relaxed).then(|| done.send(map(batch)))));
                running.push_back(result);
            }
            // A batch that panics sends nothing, and the scope passes the panic on.
            let Some(Ok(result)) = running.pop_front().map(|next| next.recv()) else { return Ok(()) };
            take(result).inspect_err(|_| is_wanted.store(false, Relaxed))?;
        }
    })
}
