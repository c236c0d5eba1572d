//! From a document to results: one thread finds where the rows lie, and the pool transforms them in batches.

mod batch;
mod job;
mod lines;
mod options;
mod queue;
mod summary;

use std::io::Write;

use jhound_analyzer::{Document, Input, Inspection, Layout, Path, Poll, Precedent, ReadOptions, walk::Skipped};

use self::{
    batch::{Batch, Batcher},
    job::Job,
    queue::Queue,
};
pub use self::{
    job::Program,
    options::{Options, Scope},
    summary::Summary,
};
use crate::error::Error;

pub fn transform(
    program: &Program,
    document: &Document,
    options: &Options,
    out: &mut dyn Write,
) -> Result<Summary, Error> {
    let Inspection { profile, reading, .. } = inspect(document, options)?;
    let rewritten = reading.as_ref().map(|reading| reading.rewrite(document)).transpose()?;
    let text = rewritten.as_ref().unwrap_or(document);
    let rows_path = profile.rows_path.as_ref().filter(|_| options.scope != Scope::Whole);
    let steps = rows_path.map_or(&[][..], |path| path.steps());
    let layout = match profile.layout {
        _ if reading.is_some() => Layout::Document,
        // A top-level array is then one value, and not a list of records.
        Layout::Document if options.scope == Scope::Whole => Layout::Sequence,
        layout => layout,
    };
    let job = Job { program, text, document, reading: reading.as_ref(), options };
    rayon::in_place_scope(|scope| {
        let mut queue = Queue::new(&job, scope, out);
        let mut rows = Batcher { unsent: Batch::default(), send: |batch| queue.push(batch) };
        let mut skipped = Skipped::default();
        if layout == Layout::Lines && profile.malformed_lines == 0 && steps.is_empty() {
            lines::cut(document, &mut rows)?;
        } else {
            skipped = text.find_rows(layout, steps, |row| rows.add(row.span, row.key))?;
        }
        let last = rows.unsent;
        let mut summary = queue.finish(last)?;
        summary.malformed_lines = profile.malformed_lines;
        if let Some(line) = skipped.first_bad_line {
            summary.first_malformed_line = Some((line.mistake.to_string(), job.locate(line.offset)?));
        }
        // Among several records, rows are inferred only as in `[meta, rows]`, where the others are meant to hold none.
        let has_metadata_records = options.scope == Scope::Rows && profile.record_count > 1;
        if let (Some(path), Some(offset), false) = (rows_path, skipped.first_misfit, has_metadata_records) {
            summary.misfits = skipped.misfits;
            summary.first_misfit = Some((path.to_string(), job.locate(offset)?));
        }
        Ok(summary)
    })
}

/// Validates the document on all cores, and finds out no more about it than the scope needs.
fn inspect(document: &Document, options: &Options) -> Result<Inspection, jhound_analyzer::Error> {
    let Options { scope, precedent, maps_at, as_written, .. } = options;
    let inferred =
        jhound_analyzer::Options { sample: 0, maps_at: maps_at.clone(), as_written: *as_written, ..Default::default() };
    let wanted = match scope {
        Scope::Whole => {
            jhound_analyzer::Options { maps: false, rows: Some(Path::default()), as_written: true, ..inferred }
        }
        Scope::Rows => inferred,
        Scope::RowsAt(path) => jhound_analyzer::Options { rows: Some(path.clone()), ..inferred },
    };
    document.inspect(&wanted, precedent)
}

/// The rows that inputs which are taken together agree on, for [`Options::precedent`].
///
/// An input that cannot be read has no say. Its own transform will report it.
pub fn agree_on_rows(inputs: Vec<Input>, read: &ReadOptions, options: &Options) -> Precedent {
    if options.scope == Scope::Whole {
        return Precedent::default();
    }
    let mut poll = Poll::default();
    let mut documents =
        inputs.into_iter().flat_map(|input| input.open(read)).flat_map(|outcome| outcome.result).peekable();
    let first = documents.next().filter(|_| documents.peek().is_some());
    for inspection in first.into_iter().chain(documents).flat_map(|document| inspect(&document, options)) {
        poll.add(&inspection.profile, inspection.reading.as_ref());
    }
    poll.finish().map(|(_, precedent)| precedent).unwrap_or_default()
}
