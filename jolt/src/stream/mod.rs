//! From a document to results: one thread finds where the rows lie, and the pool transforms them in batches.

mod batch;
mod queue;
mod rows;

use std::io::Write;

use jhound_analyzer::{Document, Layout, Path, Place};

pub use self::batch::Program;
use self::{batch::Job, queue::Queue, rows::RowFinder};
use crate::{error::Error, explain::Dropped, limits::Limits};

/// What a spec is applied to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Scope {
    /// The whole document, as in JOLT; in JSON Lines, each line.
    #[default]
    Whole,
    /// Each row, where the document's profile finds them.
    Rows,
    /// Each value at a path, such as `data.stations[]`; with an empty path, each record.
    RowsAt(Path),
}

/// How a document is transformed.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// What the spec is applied to.
    pub scope: Scope,
    /// Indent the results.
    pub pretty: bool,
    /// Fill in [`Summary::dropped`].
    pub explain: bool,
    /// What any one value may cost.
    pub limits: Limits,
}

/// What happened to a document besides its results.
#[derive(Debug, Clone, Default)]
pub struct Summary {
    /// How many results were written.
    pub results: u64,
    /// Repeats of a key inside one object. As in JOLT, the last value is the one that rules see.
    pub repeated_keys: u64,
    /// The first such key, and where its object starts.
    pub first_repeated_key: Option<(String, Place)>,
    /// Lines of JSON Lines that were skipped.
    pub malformed_lines: u64,
    /// The mistake in the first of them, and its place.
    pub first_malformed_line: Option<(String, Place)>,
    /// What shifts left behind, if [`Options::explain`] is set.
    pub dropped: Dropped,
}

pub fn transform(
    program: &Program,
    document: &Document,
    options: &Options,
    out: &mut dyn Write,
) -> Result<Summary, Error> {
    let (layout, rows) = survey(document, &options.scope)?;
    let job = Job { program, document, options };
    rayon::in_place_scope(|scope| {
        let mut queue = Queue::new(&job, scope, out);
        let mut finder = RowFinder::new(layout, rows, |batch| queue.push(batch));
        document.scan(layout, &mut finder)?;
        let (last, malformed_lines, first_bad_line) = finder.finish();
        let mut summary = Summary { malformed_lines, ..queue.finish(last)? };
        if let Some(line) = first_bad_line {
            summary.first_malformed_line = Some((line.mistake.to_string(), job.locate(line.offset)?));
        }
        Ok(summary)
    })
}

/// Validates the document. Gives the layout to scan it in, and the rows' path unless values are taken whole.
fn survey(document: &Document, scope: &Scope) -> Result<(Layout, Option<Path>), Error> {
    let rows = match scope {
        Scope::Whole => return Ok((document.layout()?, None)),
        Scope::RowsAt(path) if path.0.is_empty() => return Ok((document.layout()?, Some(Path::default()))),
        Scope::RowsAt(path) => Some(path.clone()),
        Scope::Rows => None,
    };
    let profile = document.profile(&jhound_analyzer::Options { sample: 0, rows, ..Default::default() })?;
    let path = profile.rows_path.unwrap_or_default().parse().expect("a profile's paths can be read back");
    // Lines are scanned twice so that bad ones can be skipped, which is wasted when there are none.
    let is_clean = profile.layout == Layout::Lines && profile.malformed_lines == 0;
    Ok((if is_clean { Layout::Sequence } else { profile.layout }, Some(path)))
}
