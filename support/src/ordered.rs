//! Work done side by side on rayon's pool, and handed on in order.
//!
//! Only some jobs run ahead of the oldest, which bounds memory behind a slow job or a slow reader. [`map_in_order`] is
//! for items that are all at hand. [`OrderedQueue`] is for a caller that comes upon them one by one, such as a scanner.

use std::{
    collections::VecDeque,
    sync::{
        Mutex, MutexGuard,
        mpsc::{self, Receiver},
    },
    vec,
};

use rayon::{Scope, ScopeFifo};

/// Maps the items, and passes each result to `take` as soon as those before it are taken. An error stops the work.
///
/// No thread waits for its turn, since it must stay free to help inside a large item: whichever ends a job takes all
/// the results that are due.
pub fn map_in_order<T: Send, R: Send, E: Send>(
    items: Vec<T>,
    ahead_per_thread: usize,
    map: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let most_ahead = rayon::current_num_threads() * ahead_per_thread.max(1);
    let progress = Progress {
        items: items.into_iter(),
        begun: VecDeque::new(),
        taken: 0,
        queued: 0,
        take: &mut take,
        error: None,
    };
    let mapping = Mapping { map: &map, most_ahead, progress: Mutex::new(progress) };
    rayon::in_place_scope_fifo(|scope| mapping.advance(scope, None));
    mapping.progress.into_inner().ok().and_then(|progress| progress.error).map_or(Ok(()), Err)
}

struct Mapping<'a, T, R, E> {
    map: &'a (dyn Fn(T) -> R + Sync),
    most_ahead: usize,
    progress: Mutex<Progress<'a, T, R, E>>,
}

struct Progress<'a, T, R, E> {
    items: vec::IntoIter<T>,
    /// A place for the result of each job that has begun and not been taken.
    begun: VecDeque<Option<R>>,
    taken: usize,
    /// Jobs that have not begun.
    queued: usize,
    take: &'a mut (dyn FnMut(R) -> Result<(), E> + Send),
    error: Option<E>,
}

impl<'a, T: Send, R: Send, E: Send> Mapping<'a, T, R, E> {
    /// Puts a job's result in its place, takes what is due, and queues as many jobs as there is room for.
    fn advance<'s>(&'s self, scope: &ScopeFifo<'s>, ended: Option<(usize, R)>) {
        let Some(mut guard) = self.lock() else { return };
        let progress = &mut *guard;
        if let Some((index, result)) = ended {
            progress.begun[index - progress.taken] = Some(result);
        }
        while let Some(result) = progress.begun.pop_front_if(|place| place.is_some()).flatten() {
            progress.taken += 1;
            if let Err(error) = (progress.take)(result) {
                progress.error = Some(error);
                return;
            }
        }
        while progress.begun.len() + progress.queued < self.most_ahead && progress.queued < progress.items.len() {
            progress.queued += 1;
            scope.spawn_fifo(|scope| {
                if let Some((index, item)) = self.begin() {
                    self.advance(scope, Some((index, (self.map)(item))));
                }
            });
        }
    }

    /// A job gets its item only now. Threads prefer their own jobs, and results out of turn would wait outside the cache.
    fn begin(&self) -> Option<(usize, T)> {
        let progress = &mut *self.lock()?;
        let index = progress.taken + progress.begun.len();
        progress.queued -= 1;
        progress.begun.push_back(None);
        Some((index, progress.items.next()?))
    }

    /// None after an error, or a panic, which the scope passes on.
    fn lock(&self) -> Option<MutexGuard<'_, Progress<'a, T, R, E>>> {
        self.progress.lock().ok().filter(|progress| progress.error.is_none())
    }
}

/// Jobs in flight, whose results come back to the thread that pushed them.
pub struct OrderedQueue<'a, 'scope, R> {
    scope: &'a Scope<'scope>,
    in_flight: VecDeque<Receiver<R>>,
    most_ahead: usize,
}

impl<'a, 'scope, R: Send + 'scope> OrderedQueue<'a, 'scope, R> {
    /// An empty queue, whose jobs run in the scope.
    pub fn new(scope: &'a Scope<'scope>, ahead_per_thread: usize) -> Self {
        Self { scope, in_flight: VecDeque::new(), most_ahead: rayon::current_num_threads() * ahead_per_thread }
    }

    /// Starts a job. If that makes too many, it waits for the oldest and gives its result.
    #[must_use]
    pub fn push(&mut self, job: impl FnOnce() -> R + Send + 'scope) -> Option<R> {
        let (sender, receiver) = mpsc::sync_channel(1);
        // Nobody listens any more if the caller has given up.
        self.scope.spawn(move |_| drop(sender.send(job())));
        self.in_flight.push_back(receiver);
        if self.in_flight.len() > self.most_ahead { self.pop() } else { None }
    }

    /// Waits for the oldest job, if there is any.
    pub fn pop(&mut self) -> Option<R> {
        let oldest = self.in_flight.pop_front()?;
        // A thread of the pool helps while it waits. If it only blocked, a pool of one would never finish.
        loop {
            if let Ok(result) = oldest.try_recv() {
                return Some(result);
            }
            if rayon::yield_now() != Some(rayon::Yield::Executed) {
                return Some(oldest.recv().expect("a job sends its result unless it panics"));
            }
        }
    }
}
