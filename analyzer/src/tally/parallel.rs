//! One container's items on all cores, with the result of one.
//!
//! The text is cut at even offsets. One thread at a time has the pass and takes the pieces in order: it absorbs a piece
//! that another has scanned from a guessed start, if the guess was right, and otherwise scans the piece itself. So the
//! pass goes through the same states whatever the number of threads, and the first error is the first in the text.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{
    pass::{Flow, Pass, Piece, Result},
    split_point::{SplitPoint, Splitter},
    tree::MANY_PATHS,
    walker::Walker,
};
use crate::{
    Document, Layout,
    scan::{Position, Scanner, Stop},
};

/// A piece is of little use if it holds fewer items than this, since its first is left to the piece before.
const ITEMS_IN_A_PIECE: u64 = 8;
/// A piece is at most so many times its usual size, or the threads would end far apart.
const LARGEST_PIECE: u64 = 3;
/// After so many pieces, each is twice the size. Small ones share out a small document evenly, and large ones cost less.
const SMALL_PIECES: u64 = 24;
/// For each thread, the most scanned pieces that may wait for their turn, and the most paths in all of them.
const PIECES_AHEAD: usize = 8;
const PATHS_AHEAD: usize = 5 * MANY_PATHS;
/// A path with so many values is busy: each piece will have a sample of it to merge.
const BUSY_PATH: u64 = 8;

/// Scans the items of the innermost open container, until it closes or the plan changes.
pub(super) fn scan_in_parallel(pass: &mut Pass<'_>, splitter: Splitter) -> Result<Flow> {
    let document = pass.document;
    let paths = pass.walker.tree.nodes.len();
    let threads = rayon::current_num_threads();
    let unit = document.options.tuning.piece;
    let scan = ParallelScan {
        document,
        layout: pass.layout,
        splitter,
        origin: pass.scanner.position().clone(),
        // A piece pays once for each path, in time and in memory.
        piece_size: (splitter.mean_item * ITEMS_IN_A_PIECE)
            .max(unit * (paths / MANY_PATHS) as u64)
            .clamp(unit, unit * LARGEST_PIECE),
        may_grow: paths < MANY_PATHS,
        most_ahead: (threads * (PATHS_AHEAD / paths).min(PIECES_AHEAD)).max(threads / 2),
        is_over: AtomicBool::new(false),
        changed: Condvar::new(),
        state: Mutex::new(State {
            template: template_from(pass),
            pass: Some(pass),
            next: 0,
            claimed: 0,
            is_exhausted: false,
            scanned: BTreeMap::new(),
            result: None,
        }),
    };
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| scan.work()));
        scan.work();
    });
    scan.lock().result.take().expect("a parallel scan ends with a result or a panic")
}

/// With thousands of busy paths, merging a piece takes as long as scanning it, and it doubles the memory. Even idle
/// ones cost a piece so much that a short container is over before it has paid.
fn template_from(pass: &Pass<'_>) -> Option<Arc<Walker>> {
    const MOST_BUSY_PATHS: usize = 3000;
    let walker = &pass.walker;
    let nodes = &pass.walker.tree.nodes;
    let size = pass.scanner.position().offset - walker.frames.top().start;
    let is_long =
        nodes.len() < MANY_PATHS || size > nodes.len() as u64 * pass.document.options.tuning.piece / MANY_PATHS as u64;
    let busy_paths = || nodes.iter().filter(|node| node.value_count() >= BUSY_PATH).count();
    (rayon::current_num_threads() > 1 && is_long && busy_paths() <= MOST_BUSY_PATHS).then(|| Arc::new(walker.fork()))
}

struct ParallelScan<'p, 'd> {
    document: &'d Document,
    layout: Layout,
    splitter: Splitter,
    origin: Position,
    piece_size: u64,
    may_grow: bool,
    /// Bounds the memory of scanned pieces that wait for their turn.
    most_ahead: usize,
    is_over: AtomicBool,
    changed: Condvar,
    state: Mutex<State<'p, 'd>>,
}

struct State<'p, 'd> {
    /// `None` while a thread has it.
    pass: Option<&'p mut Pass<'d>>,
    /// What pieces start from: the paths and sample cutoffs so far. None where scanning ahead does not pay.
    template: Option<Arc<Walker>>,
    /// The piece that the pass needs next.
    next: u64,
    claimed: u64,
    /// A piece has been found to lie past the end of the text.
    is_exhausted: bool,
    scanned: BTreeMap<u64, Option<Box<Piece>>>,
    result: Option<Result<Flow>>,
}

impl<'p, 'd> ParallelScan<'p, 'd> {
    fn lock(&self) -> MutexGuard<'_, State<'p, 'd>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let _release_the_others = EndOnDrop(self);
        let mut state = self.lock();
        while !self.is_over.load(Ordering::Relaxed) {
            let next = state.next;
            let is_due = next == state.claimed || state.scanned.contains_key(&next);
            if let Some(pass) = state.pass.take_if(|_| is_due) {
                state.claimed = state.claimed.max(next + 1);
                let piece = state.scanned.remove(&next).flatten();
                // The last piece of a run of absorbed ones is the one worth starting from.
                let wants_template = !state.scanned.contains_key(&(next + 1));
                drop(state);
                let flow = pass.take_piece(piece, self.stop(next));
                let template = (wants_template && matches!(flow, Ok(Flow::Continue))).then(|| template_from(pass));
                state = self.lock();
                if !matches!(flow, Ok(Flow::Continue)) {
                    state.result = Some(flow);
                    break;
                }
                state.template = template.unwrap_or_else(|| state.template.take());
                state.pass = Some(pass);
                state.next = next + 1;
                self.changed.notify_all();
            } else if let Some(template) = state.template.clone().filter(|_| self.may_scan_ahead(&state)) {
                let index = state.claimed;
                state.claimed += 1;
                drop(state);
                let guess = self.splitter.guess(self.document, self.cut(index), self.cut(index + 1));
                let piece =
                    if let SplitPoint::At(start) = guess { self.scan_ahead(start, index, &template) } else { None };
                state = self.lock();
                state.is_exhausted |= matches!(guess, SplitPoint::PastTheEnd);
                state.scanned.insert(index, piece);
            } else {
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
        }
    }

    fn may_scan_ahead(&self, state: &State<'_, '_>) -> bool {
        !state.is_exhausted && state.scanned.values().flatten().count() < self.most_ahead
    }

    fn cut(&self, index: u64) -> u64 {
        let doubled = if self.may_grow { index.saturating_sub(SMALL_PIECES) } else { 0 };
        self.origin.offset + (index + doubled) * self.piece_size
    }

    fn stop(&self, index: u64) -> Stop {
        Stop { offset: self.cut(index + 1), depth: self.splitter.depth, floor: self.splitter.depth }
    }

    /// `None` after any fault: if it is real, the pass will meet it too.
    fn scan_ahead(&self, start: u64, index: u64, template: &Walker) -> Option<Box<Piece>> {
        let mut walker = template.fork();
        let mut scanner =
            Scanner::new(self.document, self.layout, self.origin.sibling(start)).cancelled_by(&self.is_over);
        let pause = scanner.run(self.stop(index), &mut walker).ok()?;
        Some(Box::new(Piece {
            start,
            end: scanner.position().clone(),
            pause,
            walker,
            shared: template.tree.nodes.len(),
        }))
    }
}

/// However a thread leaves, by a panic too, the others must not wait for it.
struct EndOnDrop<'s, 'p, 'd>(&'s ParallelScan<'p, 'd>);

impl Drop for EndOnDrop<'_, '_, '_> {
    fn drop(&mut self) {
        let _no_waiter_misses_it = self.0.lock();
        self.0.is_over.store(true, Ordering::Relaxed);
        self.0.changed.notify_all();
    }
}
