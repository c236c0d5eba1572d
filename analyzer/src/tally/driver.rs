//! Passes over a document, until one has run from start to end under a plan that held.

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
const MOST_FALSE_STARTS: usize = 8;

/// Counts a document, in one pass unless it holds maps that its first part does not show.
pub(crate) fn tally(document: &Document, layout: Layout, mut plan: Plan) -> Result<Tally> {
    let (mut dry_runs, mut false_starts) = (0, 0);
    loop {
        plan.finds_maps &= dry_runs < MOST_DRY_RUNS;
        let mut pass = Pass::new(document, layout, plan, false_starts < MOST_FALSE_STARTS)?;
        let flow = run(&mut pass)?;
        match (flow, pass.walker.is_dry_run) {
            (Flow::Restart, _) => false_starts += 1,
            (_, true) => dry_runs += 1,
            (_, false)
                if pass.walker.plan.data_keys == DataKeys::ToBeHidden && data_keys::are_in(&pass.walker.tree) =>
            {
                pass.walker.plan.data_keys = DataKeys::Hidden;
                pass.walker.plan.map_guess = EarlyMapGuess::Off;
                maps::carry_over(&pass.walker.tree, &mut pass.walker.plan, Vec::new());
            }
            (_, false) => return Ok(pass.walker),
        }
        plan = pass.walker.plan;
        if plan.map_guess == EarlyMapGuess::Refuted {
            plan.maps.clear();
            (plan.map_guess, dry_runs, false_starts) = (EarlyMapGuess::Off, 0, 0);
        }
    }
}

/// Takes stretches one by one, and shares out each container that is worth it.
fn run(pass: &mut Pass<'_>) -> Result<Flow> {
    let piece = pass.document.options.tuning.piece;
    let any_depth = if pass.layout == Layout::Lines { 0 } else { usize::MAX };
    loop {
        // A short stretch first: it shows most maps, and which container is worth sharing out.
        let offset = pass.scanner.position().offset;
        let stretch = if offset < piece / 8 { piece / 8 } else { piece / 4 }.max(1);
        let stop = Stop { offset: offset + stretch, depth: any_depth, floor: 0 };
        let is_opening = offset == pass.document.start && pass.layout != Layout::Lines;
        let mut flow = if is_opening { pass.take_opening(stop) } else { pass.take_piece(None, stop) }?;
        let offset = pass.scanner.position().offset;
        if let (Flow::Continue, Some(splitter)) = (flow, Splitter::choose(&pass.walker, pass.layout, offset, piece)) {
            let start = pass.walker.frames.all()[splitter.depth].start;
            flow = pass.take_piece(None, Stop { offset, depth: splitter.depth, floor: 0 })?;
            if flow == Flow::Continue
                && pass.scanner.position().depth() == splitter.depth
                && pass.walker.frames.top().start == start
            {
                flow = scan_in_parallel(pass, splitter)?;
            }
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
