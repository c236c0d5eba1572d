//! The second pass: from tokens to batches of rows.

mod batch;
mod builder;
mod digest;
mod leftovers;
mod queue;
mod router;

use std::thread;

pub use self::{
    batch::{Batch, Cell},
    builder::Written,
    digest::Digest,
    router::{Leftover, Router, Sink},
};
use crate::{Error, Plan, Result, Style, geo::Reader};

/// Reads the inputs of a plan on another thread, while this one gives each batch to `write`.
///
/// The ids of each table go on from its entry in `last_ids`.
pub fn write_all(plan: &Plan, last_ids: &[i64], write: impl FnMut(Batch) -> Result<()>) -> Result<Written> {
    let (outbox, inbox) = queue::queue();
    thread::scope(|scope| {
        let reading = scope.spawn(move || {
            let mut builder = builder::BatchBuilder::new(plan, last_ids, outbox);
            for feed in &plan.feeds {
                feed.sources.each(|position, source, document| {
                    let surveyed = &feed.documents[position];
                    let reader = match plan.tree.style {
                        Style::Tidy => Reader::of(document, surveyed.kind, surveyed.layout)?,
                        Style::Full => Reader::default(),
                    };
                    let before = builder.begin_source(&source.name, reader);
                    let routed = Router::route(&plan.tree, feed.roots, surveyed, document, &mut builder);
                    routed.map_err(|error| match feed.row_starts.as_ref().zip(builder.open_row()) {
                        Some((starts, row)) => starts.locate(error, row),
                        None => error,
                    })?;
                    if builder.values_seen() - before == surveyed.values { Ok(()) } else { Err(Error::Changed) }
                })?;
            }
            builder.finish()
        });
        let written = inbox.serve(write);
        written.and(reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
