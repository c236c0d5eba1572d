//! One page, cut into its rows and the envelope round them.

use std::{io, ops::Range};

use jhound_analyzer::{BARE_RECORD, Document, Error, Input, Layout, Profile, ReadOptions, Step};
use jhound_crawler::Answered;
use jhound_store::fault_of;
use serde_json::Value;
use url::Url;

use super::{Result, incomplete};
use crate::FetchError;

/// On each side of the rows. An envelope is held in memory, and most have a few hundred bytes.
const LARGEST_ENVELOPE: u64 = 16 << 20;
/// How far the first token of a document is looked for.
const LEADING_SPACE: u64 = 4 << 10;

/// Where the rows of a page are.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Place {
    /// One value after another, with no envelope.
    Lines,
    /// In the array that these keys and indexes lead to.
    Array(Vec<Step>),
}

impl Place {
    /// The outermost list on the way to the rows that the analyzer has found.
    fn of(profile: &Profile, document: &Document) -> Result<Option<Self>> {
        if profile.layout != Layout::Document {
            return Ok(Some(Self::Lines));
        }
        let steps = profile.rows_path.as_ref().map_or(&[][..], |path| path.steps());
        let head = document.read(document.start()..LEADING_SPACE).map_err(unreadable)?;
        if head.trim_ascii_start().starts_with(b"[") {
            // `[{"page": 1, …}, […]]`, or else the items are the rows.
            let is_in_second =
                steps.first().is_some_and(|step| *step == Step::Index(1) || step.key() == Some(BARE_RECORD));
            let has_heading = is_in_second
                && profile.record_count == 2
                && head.trim_ascii_start()[1..].trim_ascii_start().starts_with(b"{");
            return Ok(Some(Self::Array(if has_heading { vec![Step::Index(1)] } else { Vec::new() })));
        }
        let keys: Vec<_> = steps.iter().take_while(|step| **step != Step::Item).cloned().collect();
        let is_list = keys.len() < steps.len() && keys.iter().all(|step| step.key().is_some());
        Ok(is_list.then_some(Self::Array(keys)))
    }

    /// As a JSON pointer into the envelope.
    pub(super) fn pointer(&self) -> String {
        let Self::Array(steps) = self else { return String::new() };
        let segment = |step: &Step| match step {
            Step::Index(index) => format!("/{index}"),
            step => segment(step.key().unwrap_or_default()),
        };
        steps.iter().map(segment).collect()
    }
}

/// A key as part of a JSON pointer.
pub(super) fn segment(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}

pub(super) struct Page {
    /// Where its redirects ended.
    pub(super) url: Url,
    /// From its `Link` header.
    pub(super) next_link: Option<Url>,
    /// All of it but the rows, in whose place is an empty list.
    pub(super) envelope: Value,
    pub(super) place: Place,
    document: Document,
    layout: Layout,
    rows: Rows,
}

/// The text of some rows, with the commas or the line ends between them.
#[derive(Default)]
struct Rows {
    text: Range<u64>,
    count: u64,
}

impl Page {
    /// `None` if it has no list of rows.
    pub(super) fn first(
        input: Input,
        answered: Answered,
        profile: &Profile,
        options: &ReadOptions,
    ) -> Result<Option<Self>> {
        let document = open(input, options)?;
        let place = Place::of(profile, &document)?;
        place.map(|place| Self::cut(document, profile.layout, answered, place)).transpose()
    }

    /// `None` if it is not of the first page's kind. An empty page may lack the list, as HAL's do, or have null for it.
    pub(super) fn later(input: Input, answered: Answered, place: Place, options: &ReadOptions) -> Result<Option<Self>> {
        let document = open(input, options)?;
        let is_empty = place == Place::Lines && document.size().map_err(unreadable)? == 0;
        let layout = if is_empty { Layout::Sequence } else { document.layout().map_err(unreadable)? };
        if layout != Layout::Document && place != Place::Lines {
            return Ok(None);
        }
        let page = Self::cut(document, layout, answered, place)?;
        let has = |key| page.envelope.get(key).is_some_and(|value| !value.is_null());
        let is_page = match page.envelope.pointer(&page.place.pointer()) {
            Some(Value::Array(_)) => true,
            Some(Value::Null) => !has("error"),
            _ => has("_links") && !has("error"),
        };
        Ok(is_page.then_some(page))
    }

    fn cut(document: Document, layout: Layout, Answered { url, next_link }: Answered, place: Place) -> Result<Self> {
        let rows = find_rows(&document, layout, &place, u64::MAX)?;
        let envelope = if place == Place::Lines { Value::Null } else { envelope(&document, &rows.text)? };
        Ok(Self { url, next_link, envelope, place, document, layout, rows })
    }

    pub(super) fn row_count(&self) -> u64 {
        self.rows.count
    }

    /// Writes the text of the first rows, up to `most` of them, and gives their number.
    pub(super) fn write_rows(&self, most: u64, mut write: impl FnMut(&[u8]) -> io::Result<()>) -> Result<u64> {
        const PIECE: u64 = 1 << 20;
        let Range { start, mut end } = self.rows.text;
        if most < self.rows.count {
            end = find_rows(&self.document, self.layout, &self.place, most)?.text.end;
        }
        for from in (start..end).step_by(PIECE as usize) {
            write(&self.document.read(from..end.min(from + PIECE)).map_err(unreadable)?)?;
        }
        Ok(most.min(self.rows.count))
    }
}

fn open(input: Input, options: &ReadOptions) -> Result<Document> {
    let outcome = input.open(options).next().filter(|outcome| outcome.member.is_none());
    outcome.ok_or_else(|| incomplete("it is a zip"))?.result.map_err(unreadable)
}

fn unreadable(error: Error) -> FetchError {
    fault_of(&error).map_or_else(|| io::Error::other(error).into(), FetchError::from)
}

/// The first `most` rows.
fn find_rows(document: &Document, layout: Layout, place: &Place, most: u64) -> Result<Rows> {
    let path = match place {
        Place::Lines => Vec::new(),
        Place::Array(steps) => [&steps[..], &[Step::Item]].concat(),
    };
    // A top-level array is to be one record, so that a path can lead into it.
    let layout = if layout == Layout::Document { Layout::Sequence } else { layout };
    let mut rows = Rows::default();
    let skipped = document.find_rows(layout, &path, |row| {
        if rows.count == 0 {
            rows.text.start = row.span.start;
        }
        if rows.count < most {
            rows.text.end = row.span.end;
            rows.count += 1;
        }
        Ok(())
    });
    match skipped.map_err(unreadable)?.first_bad_line {
        Some(_) => Err(incomplete("a line of it is not JSON").into()),
        None => Ok(rows),
    }
}

fn envelope(document: &Document, rows: &Range<u64>) -> Result<Value> {
    let start = document.start();
    let after = rows.end.max(start);
    let mut text = document.read(start..rows.start.clamp(start, LARGEST_ENVELOPE)).map_err(unreadable)?;
    text.extend(document.read(after..after + LARGEST_ENVELOPE).map_err(unreadable)?);
    Ok(serde_json::from_slice(&text)
        .map_err(|_| incomplete("what stands round its rows is too large, or is not plain JSON"))?)
}
