//! Work done side by side, and handed on in order.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard},
    vec,
};

use rayon::ScopeFifo;

/// Tiny files go a few at a time: enough to share the cost of a write, and so few that their text stays in the cache.
const LARGEST_BATCH: usize = 4;
const BATCHES_AHEAD_PER_THREAD: usize = 16;

/// Maps batches of the items on the thread pool, and passes each result to `take` as soon as those before it are taken.
///
/// Only some batches run ahead of the oldest, which bounds memory behind a slow item or a slow reader. No thread waits
/// for its turn, since it must stay free to help inside a large document: whichever ends a batch takes all that are due.
pub fn for_batches<T: Send, R: Send, E: Send>(
    items: Vec<T>,
    map: impl Fn(Vec<T>) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let most_ahead = rayon::current_num_threads() * BATCHES_AHEAD_PER_THREAD;
    let batch_size = (items.len() / (most_ahead * 4)).clamp(1, LARGEST_BATCH);
    let line =
        Line { items: items.into_iter(), ahead: VecDeque::new(), taken: 0, queued: 0, take: &mut take, error: None };
    let relay = Relay { map: &map, batch_size, most_ahead, line: Mutex::new(line) };
    rayon::in_place_scope_fifo(|scope| relay.advance(scope, None));
    relay.line.into_inner().ok().and_then(|line| line.error).map_or(Ok(()), Err)
}

struct Relay<'a, T, R, E> {
    map: &'a (dyn Fn(Vec<T>) -> R + Sync),
    batch_size: usize,
    most_ahead: usize,
    line: Mutex<Line<'a, T, R, E>>,
}

struct Line<'a, T, R, E> {
    items: vec::IntoIter<T>,
    /// A place for each batch that has begun and not been taken.
    ahead: VecDeque<Option<R>>,
    taken: usize,
    /// Jobs that have not begun.
    queued: usize,
    take: &'a mut (dyn FnMut(R) -> Result<(), E> + Send),
    error: Option<E>,
}

impl<'a, T: Send, R: Send, E: Send> Relay<'a, T, R, E> {
    /// Puts a batch's result in its place, takes what is due, and queues as many jobs as there is room for.
    fn advance<'s>(&'s self, scope: &ScopeFifo<'s>, ended: Option<(usize, R)>) {
        let Some(mut guard) = self.open_line() else { return };
        let line = &mut *guard;
        if let Some((index, result)) = ended {
            line.ahead[index - line.taken] = Some(result);
        }
        while let Some(result) = line.ahead.pop_front_if(|place| place.is_some()).flatten() {
            line.taken += 1;
            if let Err(error) = (line.take)(result) {
                return line.error = Some(error);
            }
        }
        while line.ahead.len() + line.queued < self.most_ahead && line.items.len() > line.queued * self.batch_size {
            line.queued += 1;
            scope.spawn_fifo(|scope| {
                if let Some((index, batch)) = self.begin() {
                    self.advance(scope, Some((index, (self.map)(batch))));
                }
            });
        }
    }

    /// A job gets its batch only now. Threads prefer their own jobs, and results out of turn would wait outside the cache.
    fn begin(&self) -> Option<(usize, Vec<T>)> {
        let line = &mut *self.open_line()?;
        line.queued -= 1;
        line.ahead.push_back(None);
        Some((line.taken + line.ahead.len() - 1, line.items.by_ref().take(self.batch_size).collect()))
    }

    /// None after an error, or a panic, which the scope passes on.
    fn open_line(&self) -> Option<MutexGuard<'_, Line<'a, T, R, E>>> {
        self.line.lock().ok().filter(|line| line.error.is_none())
    }
}
