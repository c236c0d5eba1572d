//! Passes over a document, until one has run from start to end under a plan that held.

use super::{
    Plan, Tree,
    anchor::Anchor,
    maps::{self, Sight},
    stretches::Stretches,
    sweep::{Piece, sweep},
    walker::Walker,
};
use crate::{
    Document, Error, Layout,
    input::SMALL_STREAM,
    scan::{Broken, Mistake, Pause, Position, Scanner, Stop},
};

pub(super) type Result<T> = std::result::Result<T, Broken<Error>>;

/// A finished pass.
pub(crate) type Tally = Walker;

/// Passes that may end by finding maps. A map in each new layer of a deep document could otherwise cost a pass each.
const MOST_SURVEYS: usize = 4;
const MOST_FALSE_STARTS: usize = 8;
/// Below this many paths, maps wait for the end of the text, where the evidence is whole.
const PATHS_WORTH_A_LOOK: usize = 500;

/// Counts a document, in one pass unless it holds maps that its first part does not show.
pub(crate) fn tally(document: &Document, layout: Layout, mut plan: Plan) -> Result<Tally> {
    let (mut surveys, mut false_starts) = (0, 0);
    loop {
        plan.finds_maps &= surveys < MOST_SURVEYS;
        let mut pass = Pass::new(document, layout, plan, false_starts < MOST_FALSE_STARTS)?;
        let flow = pass.run()?;
        match (flow, pass.walker.surveys) {
            (Flow::Again, _) => false_starts += 1,
            (_, true) => surveys += 1,
            (_, false) => return Ok(pass.walker),
        }
        plan = pass.walker.plan;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Onward,
    /// The container or the tree that a sweep relied on is gone.
    Regroup,
    /// The plan changed so near the start that it is cheapest to begin again.
    Again,
    Done,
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
    fn new(document: &'d Document, layout: Layout, plan: Plan, may_start_again: bool) -> Result<Self> {
        let opening = if layout == Layout::Document { document.first_byte()? } else { None };
        let least_size = document.text.known_len().unwrap_or(u64::MAX).min(SMALL_STREAM as u64);
        let tree = Tree::new(&plan, opening == Some(b'{'));
        let walker = Walker::new(plan, tree, Stretches::new(least_size), opening == Some(b'['));
        let scanner = Scanner::new(document, layout, Position::start(document.start));
        Ok(Self { document, layout, scanner, walker, may_start_again, paths_at_last_look: 0 })
    }

    fn run(&mut self) -> Result<Flow> {
        let piece = self.document.options.tuning.piece;
        let any_depth = if self.layout == Layout::Lines { 0 } else { usize::MAX };
        loop {
            // A short stretch first: it shows most maps, and which container is worth sharing out.
            let offset = self.scanner.position().offset;
            let stretch = if offset < piece / 8 { piece / 8 } else { piece / 4 }.max(1);
            let mut flow = self.take_piece(None, Stop { offset: offset + stretch, depth: any_depth, floor: 0 })?;
            let offset = self.scanner.position().offset;
            if let (Flow::Onward, Some(anchor)) = (flow, Anchor::choose(&self.walker, self.layout, offset, piece)) {
                let start = self.walker.frames.all()[anchor.depth].start;
                flow = self.take_piece(None, Stop { offset, depth: anchor.depth, floor: 0 })?;
                if flow == Flow::Onward
                    && self.scanner.position().depth() == anchor.depth
                    && self.walker.frames.top().start == start
                {
                    flow = sweep(self, anchor)?;
                }
            }
            match flow {
                Flow::Onward | Flow::Regroup => {}
                Flow::Again => return Ok(flow),
                Flow::Done => {
                    while self.collapse_maps(Sight::Whole) {}
                    return Ok(flow);
                }
            }
        }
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
        let paths = self.walker.tree.listed();
        let has_grown =
            paths >= (self.paths_at_last_look * 5 / 4).clamp(PATHS_WORTH_A_LOOK, self.walker.plan.max_paths);
        if pause != Pause::End && has_grown && paths != self.paths_at_last_look {
            self.paths_at_last_look = paths;
            self.walker.trim_samples();
            let mut collapsed = false;
            while self.collapse_maps(Sight::Part) {
                (collapsed, self.paths_at_last_look) = (true, self.walker.tree.listed());
            }
            if collapsed {
                let is_near_start = self.scanner.position().offset < self.document.options.tuning.piece;
                return Ok(if self.may_start_again && is_near_start { Flow::Again } else { Flow::Regroup });
            }
        }
        Ok(match pause {
            Pause::Stopped => Flow::Onward,
            Pause::AtFloor | Pause::Cancelled => Flow::Regroup,
            Pause::End => Flow::Done,
        })
    }

    /// A piece that knew fewer paths than the pass may have left out, or listed, other paths than the pass would.
    fn fits(&self, piece: &Piece) -> bool {
        let (tree, added) = (&self.walker.tree, piece.walker.tree.nodes.len() - piece.shared);
        let has_room = tree.nodes.len() == piece.shared || tree.listed() + added < self.walker.plan.max_paths;
        // A number's axis is its place in the array, which a piece that starts in the middle does not know.
        let is_position =
            tree.nodes.get(self.walker.frames.top().node.index()).is_some_and(|node| node.place.in_coordinates)
                && piece.walker.frames.top().geo.nesting.has_numbers();
        has_room && !is_position && piece.start == self.scanner.position().offset && piece.pause != Pause::Cancelled
    }

    /// Counts lines apart from the rest, so that the counts can be dropped if one of the lines turns out to be bad.
    fn take_lines(&mut self, stop: Stop) -> Result<Pause> {
        let (start, shared) = (self.scanner.position().clone(), self.walker.tree.nodes.len());
        let mut apart = self.walker.successor();
        match self.scanner.run(stop, &mut apart) {
            Ok(pause) => {
                self.walker.absorb(apart, shared);
                Ok(pause)
            }
            Err(Broken::Mistake(mistake, _)) if mistake != Mistake::Empty => {
                self.scanner.move_to(start);
                self.scanner.run_past_bad_lines(stop.offset, &mut self.walker)
            }
            Err(broken) => Err(broken),
        }
    }

    fn collapse_maps(&mut self, sight: Sight) -> bool {
        let found = self.walker.plan.finds_maps && maps::find(&self.walker.tree, &mut self.walker.plan, sight);
        if found {
            // Presence cannot be had from the presence of the parts, so the counts are lost with the old paths.
            self.walker.surveys = true;
            self.walker.tree.nodes.iter_mut().for_each(|node| node.values = None);
            self.walker.rebuild(false);
        }
        found
    }
}
