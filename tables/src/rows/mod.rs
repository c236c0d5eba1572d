//! The second pass: from tokens to batches of rows.

mod batch;
mod digest;
mod queue;
mod router;
mod writer;

use std::thread;

pub use self::{
    batch::{Batch, Cell},
    digest::Digest,
    router::{Router, Sink},
    writer::Tally,
};
use crate::{Error, Plan, Result};

/// Reads the inputs of a plan on another thread, while this one gives each batch to `write`.
///
/// The ids of each table go on from its entry in `last_ids`.
pub fn pump(plan: &Plan, last_ids: &[i64], write: impl FnMut(Batch) -> Result<()>) -> Result<Tally> {
    let (outbox, inbox) = queue::queue();
    thread::scope(|scope| {
        let reading = scope.spawn(move || {
            let mut writer = writer::Writer::new(plan, last_ids, outbox);
            for feed in &plan.feeds {
                feed.sources.each(|position, source, document| {
                    let surveyed = &feed.documents[position];
                    let before = writer.begin_source(&source.name);
                    Router::route(&plan.tree, feed.entrances, surveyed, document, &mut writer)?;
                    if writer.values_seen() - before == surveyed.values { Ok(()) } else { Err(Error::Changed) }
                })?;
            }
            writer.finish()
        });
        let written = inbox.serve(write);
        written.and(reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
