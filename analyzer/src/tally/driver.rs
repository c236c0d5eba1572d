//! Passes over a document, until one has run from start to end under a plan that held.
//!
//! The [overview](super) draws both loops of this file.

use super::{
    Plan, data_keys,
    early_map_guess::EarlyMapGuess,
    maps::{self, Evidence},
    parallel::scan_in_parallel,
    pass::{Flow, Pass, Result},
    plan::DataKeys,
    split_point::Splitter,
    walker::Walker,
};
use crate::{Document, Layout, scan::Stop};

/// A finished pass.
pub(crate) type Tally = Walker;

/// Passes that may end by finding maps. A map in each new layer of a deep document could otherwise cost a pass each.
const MOST_DRY_RUNS: usize = 4;
/// Passes that may be given up near their start. Each costs a piece at most, so more of them can be afforded.
const MOST_RESTARTS: usize = 8;
/// The first lead-in is this fraction of a piece. It is short, since the other threads wait for it.
const FIRST_LEAD_IN: u64 = 8;
/// Later ones are longer, since the first has shown that the text is slow to settle on one container.
const LATER_LEAD_IN: u64 = 4;

/// Counts a document, in one pass unless it holds maps that its first part does not show.
pub(crate) fn tally(document: &Document, layout: Layout, mut plan: Plan) -> Result<Tally> {
    let mut dry_runs = 0;
    let mut restarts = 0;
    loop {
        plan.finds_maps &= dry_runs < MOST_DRY_RUNS;
        let mut pass = Pass::new(document, layout, plan, restarts < MOST_RESTARTS)?;
        let flow = run(&mut pass)?;
        let mut walker = pass.walker;
        if flow == Flow::Restart {
            restarts += 1;
        } else if walker.is_dry_run {
            dry_runs += 1;
        } else if walker.plan.data_keys == DataKeys::ToBeHidden && data_keys::are_in(&walker.tree) {
            walker.plan.data_keys = DataKeys::Hidden;
            walker.plan.map_guess = EarlyMapGuess::Off;
            maps::carry_over(&walker.tree, &mut walker.plan, Vec::new());
        } else {
            return Ok(walker);
        }
        plan = walker.plan;
        if plan.map_guess == EarlyMapGuess::Refuted {
            // All that was found since rests on the guess.
            plan.maps.clear();
            plan.map_guess = EarlyMapGuess::Off;
            dry_runs = 0;
            restarts = 0;
        }
    }
}

/// Runs one pass, to [`Flow::Done`] or [`Flow::Restart`].
fn run(pass: &mut Pass<'_>) -> Result<Flow> {
    loop {
        let mut flow = take_lead_in(pass)?;
        if flow == Flow::Continue {
            flow = share_out(pass)?;
        }
        match flow {
            Flow::Continue | Flow::Resplit => {}
            Flow::Restart => return Ok(flow),
            Flow::Done => {
                while pass.collapse_maps(Evidence::Whole) {}
                return Ok(flow);
            }
        }
    }
}

/// Scans a little on this thread alone. That shows most maps, and which container is worth sharing out.
fn take_lead_in(pass: &mut Pass<'_>) -> Result<Flow> {
    let piece = pass.document.options.tuning.piece;
    let offset = pass.scanner.position().offset;
    let fraction = if offset < piece / FIRST_LEAD_IN { FIRST_LEAD_IN } else { LATER_LEAD_IN };
    let end = offset + (piece / fraction).max(1);
    if pass.layout == Layout::Lines {
        return pass.take_piece(None, Stop::between_values(end));
    }
    let stop = Stop { offset: end, depth: usize::MAX, floor: 0 };
    if offset == pass.document.start { pass.take_opening(stop) } else { pass.take_piece(None, stop) }
}

/// Scans the rest of an open container on all threads, if one is worth it.
fn share_out(pass: &mut Pass<'_>) -> Result<Flow> {
    let offset = pass.scanner.position().offset;
    let Some(splitter) = Splitter::choose(&pass.walker, pass.layout, offset, pass.document.options.tuning.piece) else {
        return Ok(Flow::Continue);
    };
    let container = pass.walker.frames.all()[splitter.depth].start;
    // Up to its next item, unless it closes first.
    let flow = pass.take_piece(None, Stop { offset, depth: splitter.depth, floor: 0 })?;
    let is_between_items =
        pass.scanner.position().depth() == splitter.depth && pass.walker.frames.top().start == container;
    if flow == Flow::Continue && is_between_items { scan_in_parallel(pass, splitter) } else { Ok(flow) }
}
