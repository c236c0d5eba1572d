//! From a document to results: one thread finds where the rows lie, and the pool transforms them in batches.

mod batch;
mod job;
mod lines;
mod queue;
mod rows;
mod terms;

use std::io::Write;

use jhound_analyzer::{Document, Layout, Path, Profile};

use self::{
    batch::{Batch, Batcher},
    job::Job,
    queue::Queue,
    rows::{Misfits, RowFinder},
};
pub use self::{
    job::Program,
    terms::{Options, Scope, Summary},
};
use crate::error::Error;

pub fn transform(
    program: &Program,
    document: &Document,
    options: &Options,
    out: &mut dyn Write,
) -> Result<Summary, Error> {
    let profile = survey(document, &options.scope)?;
    let path = (options.scope != Scope::Whole)
        .then(|| profile.rows_path.as_deref().unwrap_or_default().parse().expect("a profile's paths can be read back"));
    let rows_are_lines = profile.layout == Layout::Lines
        && profile.malformed_lines == 0
        && path.as_ref().is_none_or(|path: &Path| path.0.is_empty());
    // Among several records, rows are found unaided only as in `[meta, rows]`, where the others are meant to hold none.
    let has_metadata_records = options.scope == Scope::Rows && profile.record_count > 1;
    let job = Job { program, document, options };
    rayon::in_place_scope(|scope| {
        let mut queue = Queue::new(&job, scope, out);
        let mut rows = Batcher { unsent: Batch::default(), send: |batch| queue.push(batch) };
        let (mut first_malformed_line, mut misfits) = (None, Misfits::default());
        if rows_are_lines {
            lines::cut(document, &mut rows)?;
        } else {
            let mut finder = RowFinder::new(profile.layout, path, &mut rows);
            document.scan(profile.layout, &mut finder)?;
            if let Some(line) = finder.first_bad_line {
                first_malformed_line = Some((line.mistake.to_string(), job.locate(line.offset)?));
            }
            if !has_metadata_records {
                misfits = finder.misfits;
            }
        }
        let first_misfit =
            profile.rows_path.map(String::from).zip(misfits.first_offset.map(|offset| job.locate(offset)).transpose()?);
        let last = rows.unsent;
        Ok(Summary {
            malformed_lines: profile.malformed_lines,
            first_malformed_line,
            misfits: misfits.count,
            first_misfit,
            ..queue.finish(last)?
        })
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
