//! From a document to results: one thread finds where the rows lie, and the pool transforms them in batches.

mod batch;
mod job;
mod lines;
mod options;
mod queue;
mod summary;

use std::io::Write;

use jhound_analyzer::{Document, Layout, Path, Profile, walk::Skipped};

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
    let profile = survey(document, &options.scope)?;
    let rows_path = profile.rows_path.as_ref().filter(|_| options.scope != Scope::Whole);
    let steps = rows_path.map_or(&[][..], |path| path.steps());
    let layout = match profile.layout {
        // A top-level array is then one value, and not a list of records.
        Layout::Document if options.scope == Scope::Whole => Layout::Sequence,
        layout => layout,
    };
    let job = Job { program, document, options };
    rayon::in_place_scope(|scope| {
        let mut queue = Queue::new(&job, scope, out);
        let mut rows = Batcher { unsent: Batch::default(), send: |batch| queue.push(batch) };
        let mut skipped = Skipped::default();
        if layout == Layout::Lines && profile.malformed_lines == 0 && steps.is_empty() {
            lines::cut(document, &mut rows)?;
        } else {
            skipped = document.find_rows(layout, steps, |row| rows.add(row.span, row.key))?;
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
fn survey(document: &Document, scope: &Scope) -> Result<Profile, Error> {
    let no_samples = jhound_analyzer::Options { sample: 0, ..Default::default() };
    Ok(document.profile(&match scope {
        Scope::Whole => jhound_analyzer::Options { maps: false, rows: Some(Path::default()), ..no_samples },
        Scope::Rows => no_samples,
        Scope::RowsAt(path) => jhound_analyzer::Options { rows: Some(path.clone()), ..no_samples },
    })?)
}
