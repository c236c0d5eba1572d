//! One pass over a document, which takes the text in order, a piece at a time.

use super::{
    Plan, Tree,
    early_map_guess::EarlyMapGuess,
    maps::{self, Evidence},
    stretches::Stretches,
    tree::BareRecords,
    walker::Walker,
};
use crate::{
    Document, Error, Layout,
    input::SMALL_STREAM,
    scan::{Mistake, Pause, Position, ScanError, Scanner, Stop, Visitor},
};

pub(super) type Result<T> = std::result::Result<T, ScanError<Error>>;

/// Below this many paths, maps wait for the end of the text, where the evidence is whole.
const PATHS_WORTH_A_LOOK: usize = 500;
/// Maps are looked for again when the paths have grown by one part in so many, which keeps the looking linear.
const GROWTH_WORTH_A_LOOK: usize = 4;

/// How a pass goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Continue,
    /// The container or the tree that a parallel scan relied on is gone.
    Resplit,
    /// The plan changed so near the start that it is cheapest to begin again, a guess was wrong, or a dry run has
    /// filled its tree.
    Restart,
    Done,
}

/// What a thread made of a piece on its own.
pub(super) struct Piece {
    pub(super) start: u64,
    pub(super) end: Position,
    pub(super) pause: Pause,
    pub(super) walker: Walker,
    /// The nodes that its tree started with.
    pub(super) shared: usize,
}

pub(super) struct Pass<'d> {
    pub(super) document: &'d Document,
    pub(super) layout: Layout,
    pub(super) scanner: Scanner<'d>,
    pub(super) walker: Walker,
    may_start_again: bool,
    paths_at_last_look: usize,
}

impl<'d> Pass<'d> {
    pub(super) fn new(document: &'d Document, layout: Layout, plan: Plan, may_start_again: bool) -> Result<Self> {
        let opening = if layout == Layout::Document { document.first_byte()? } else { None };
        let least_size = document.text.known_len().unwrap_or(u64::MAX).min(SMALL_STREAM as u64);
        let tree = Tree::new(&plan, opening == Some(b'{'));
        let walker = Walker { unwraps: opening == Some(b'['), ..Walker::new(plan, tree, Stretches::new(least_size)) };
        let scanner = Scanner::new(document, layout, Position::start(document.start));
        Ok(Self { document, layout, scanner, walker, may_start_again, paths_at_last_look: 0 })
    }

    /// Scans the first lead-in, unless a guess at a map is made or refuted on the way.
    pub(super) fn take_opening(&mut self, stop: Stop) -> Result<Flow> {
        let walker = &mut self.walker;
        walker.map_guess = walker.plan.map_guess;
        let mut pause = self.scanner.run(stop, walker)?;
        while walker.wants_pause() {
            let object = walker.frames.top().node;
            if walker.map_guess == EarlyMapGuess::Refuted {
                walker.plan.map_guess = EarlyMapGuess::Refuted;
                return Ok(Flow::Restart);
            } else if maps::guess(&walker.tree, &mut walker.plan, object) {
                return Ok(Flow::Restart);
            }
            walker.map_guess = EarlyMapGuess::Awaits(walker.tree.data_keys * 2);
            pause = self.scanner.run(stop, walker)?;
        }
        if let EarlyMapGuess::Guessed(_) = std::mem::replace(&mut walker.map_guess, EarlyMapGuess::Off) {
            // The map hides how many paths there would have been, and maps inside it should not wait for the end.
            return Ok(self.after(pause, 0));
        }
        walker.plan.map_guess = EarlyMapGuess::Off;
        Ok(self.after(pause, PATHS_WORTH_A_LOOK))
    }

    /// Moves on to a stop: by absorbing a piece that was scanned ahead if it fits, else by scanning.
    pub(super) fn take_piece(&mut self, piece: Option<Box<Piece>>, stop: Stop) -> Result<Flow> {
        let pause = match piece.filter(|piece| self.fits(piece)) {
            Some(piece) => {
                self.scanner.move_to(piece.end);
                self.walker.absorb(piece.walker, piece.shared);
                piece.pause
            }
            None if self.scanner.is_at(stop) => Pause::Stopped,
            None if self.layout == Layout::Lines => self.take_lines(stop)?,
            None => self.scanner.run(stop, &mut self.walker)?,
        };
        Ok(self.after(pause, PATHS_WORTH_A_LOOK))
    }

    /// Looks for maps if the paths have grown and are at least `fewest`, and says how to go on.
    fn after(&mut self, pause: Pause, fewest: usize) -> Flow {
        let paths = self.walker.tree.listed();
        let grown = self.paths_at_last_look + self.paths_at_last_look / GROWTH_WORTH_A_LOOK;
        let has_grown = paths >= grown.clamp(fewest, self.walker.plan.max_paths);
        if pause != Pause::End && has_grown && paths != self.paths_at_last_look {
            self.paths_at_last_look = paths;
            self.walker.trim_samples();
            let mut collapsed = false;
            while self.collapse_maps(Evidence::Partial) {
                collapsed = true;
                self.paths_at_last_look = self.walker.tree.listed();
            }
            if collapsed {
                let is_near_start = self.scanner.position().offset < self.document.options.tuning.piece;
                let starts_again =
                    (self.may_start_again && is_near_start) || self.walker.plan.map_guess == EarlyMapGuess::Refuted;
                return if starts_again { Flow::Restart } else { Flow::Resplit };
            }
        }
        // A full tree takes no new paths, so the rest of a dry run would show little. This saves 40% on a large OpenAPI file.
        let is_full = self.paths_at_last_look >= self.walker.plan.max_paths;
        if pause != Pause::End && self.walker.is_dry_run && is_full && self.may_start_again {
            return Flow::Restart;
        }
        match pause {
            Pause::Stopped => Flow::Continue,
            Pause::AtFloor | Pause::Cancelled => Flow::Resplit,
            Pause::End => Flow::Done,
        }
    }

    /// A piece that knew fewer paths than the pass may have left out, or listed, other paths than the pass would.
    fn fits(&self, piece: &Piece) -> bool {
        let tree = &self.walker.tree;
        let added = piece.walker.tree.nodes.len() - piece.shared;
        let is_within_limit = tree.nodes.len() == piece.shared || tree.listed() + added < self.walker.plan.max_paths;
        // A number's axis is its index in the array, which a piece that starts in the middle does not know.
        let is_position =
            tree.nodes.get(self.walker.frames.top().node.index()).is_some_and(|node| node.info.in_coordinates)
                && piece.walker.frames.top().geo.nesting.has_numbers();
        is_within_limit
            && !is_position
            && piece.start == self.scanner.position().offset
            && piece.pause != Pause::Cancelled
    }

    /// Counts lines apart from the rest, so that the counts can be dropped if one of the lines turns out to be bad.
    fn take_lines(&mut self, stop: Stop) -> Result<Pause> {
        let start = self.scanner.position().clone();
        let shared = self.walker.tree.nodes.len();
        let mut apart = self.walker.fork();
        match self.scanner.run(stop, &mut apart) {
            Ok(pause) => {
                self.walker.absorb(apart, shared);
                Ok(pause)
            }
            Err(ScanError::Mistake(mistake, _)) if mistake != Mistake::Empty => {
                self.scanner.move_to(start);
                self.scanner.run_past_bad_lines(stop.offset, &mut self.walker)
            }
            Err(error) => Err(error),
        }
    }

    pub(super) fn collapse_maps(&mut self, evidence: Evidence) -> bool {
        let found = self.walker.plan.finds_maps && maps::find(&self.walker.tree, &mut self.walker.plan, evidence);
        if found {
            // Presence cannot be had from the presence of the parts, so the counts are lost with the old paths.
            self.walker.is_dry_run = true;
            self.walker.tree.nodes.iter_mut().for_each(|node| node.values = None);
            self.walker.rebuild(BareRecords::Apart);
        }
        found
    }
}
