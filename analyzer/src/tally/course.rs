//! Passes over a document, until one has run from start to end under a plan that held.

use super::{
    Plan,
    anchor::Anchor,
    data_keys,
    glimpse::Glimpse,
    maps::{self, Sight},
    pass::{Flow, Pass, Result},
    plan::DataKeys,
    sweep::sweep,
    walker::Walker,
};
use crate::{Document, Layout, scan::Stop};

/// A finished pass.
pub(crate) type Tally = Walker;

/// Passes that may end by finding maps. A map in each new layer of a deep document could otherwise cost a pass each.
const MOST_SURVEYS: usize = 4;
const MOST_FALSE_STARTS: usize = 8;

/// Counts a document, in one pass unless it holds maps that its first part does not show.
pub(crate) fn tally(document: &Document, layout: Layout, mut plan: Plan) -> Result<Tally> {
    let (mut surveys, mut false_starts) = (0, 0);
    loop {
        plan.finds_maps &= surveys < MOST_SURVEYS;
        let mut pass = Pass::new(document, layout, plan, false_starts < MOST_FALSE_STARTS)?;
        let flow = run(&mut pass)?;
        match (flow, pass.walker.surveys) {
            (Flow::Again, _) => false_starts += 1,
            (_, true) => surveys += 1,
            (_, false)
                if pass.walker.plan.data_keys == DataKeys::ToBeHidden && data_keys::are_in(&pass.walker.tree) =>
            {
                pass.walker.plan.data_keys = DataKeys::Hidden;
                pass.walker.plan.glimpse = Glimpse::Off;
                maps::carry_over(&pass.walker.tree, &mut pass.walker.plan, Vec::new());
            }
            (_, false) => return Ok(pass.walker),
        }
        plan = pass.walker.plan;
        if plan.glimpse == Glimpse::Refuted {
            plan.maps.clear();
            (plan.glimpse, surveys, false_starts) = (Glimpse::Off, 0, 0);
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
        if let (Flow::Onward, Some(anchor)) = (flow, Anchor::choose(&pass.walker, pass.layout, offset, piece)) {
            let start = pass.walker.frames.all()[anchor.depth].start;
            flow = pass.take_piece(None, Stop { offset, depth: anchor.depth, floor: 0 })?;
            if flow == Flow::Onward
                && pass.scanner.position().depth() == anchor.depth
                && pass.walker.frames.top().start == start
            {
                flow = sweep(pass, anchor)?;
            }
        }
        match flow {
            Flow::Onward | Flow::Regroup => {}
            Flow::Again => return Ok(flow),
            Flow::Done => {
                while pass.collapse_maps(Sight::Whole) {}
                return Ok(flow);
            }
        }
    }
}
