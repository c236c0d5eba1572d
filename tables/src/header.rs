//! What a document says of its rows, in members that lie outside them.

use jhound_analyzer::{Document, Layout, Path};
use serde::de::DeserializeOwned;

use crate::{Result, survey::Survey};

/// Ends a search at its first find. A header mostly comes before the rows, which are then not read.
enum Stop {
    Found(std::ops::Range<u64>),
    Failed(jhound_analyzer::Error),
}

impl From<jhound_analyzer::Error> for Stop {
    fn from(error: jhound_analyzer::Error) -> Self {
        Self::Failed(error)
    }
}

/// The first value at a path from the record, if there is one and it has the expected form.
pub fn member<T: DeserializeOwned>(document: &Document, survey: &Survey, path: &str) -> Result<Option<T>> {
    if survey.record.reaches(&parse(path).0) { search(document, survey.scan_layout(), path) } else { Ok(None) }
}

fn parse(path: &str) -> Path {
    path.parse().expect("the path is valid")
}

/// The same without a survey, which reads the whole document if there is no such value.
pub fn search<T: DeserializeOwned>(document: &Document, layout: Layout, path: &str) -> Result<Option<T>> {
    match document.find_rows(layout, &parse(path).0, |found| Err(Stop::Found(found.span))) {
        Ok(_) => Ok(None),
        Err(Stop::Found(span)) => Ok(serde_json::from_slice(&document.read(span)?).ok()),
        Err(Stop::Failed(error)) => Err(error.into()),
    }
}
