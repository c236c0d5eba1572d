//! The ways in which a document does not fit its schema.

use std::{collections::HashMap, fmt};

use jhound_analyzer::{Path, Place, Step};
use jsonschema::{ValidationError, paths::LocationSegment};
use serde_json::{Value, value::RawValue};

/// The characters of a message, which may quote a long string or list every value of an `enum`.
const LONGEST_MESSAGE: usize = 200;

/// Whether a violation may quote the document.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    /// It names the path and the value.
    Values,
    /// It names only the line, and the part of the schema that is not met.
    Nothing,
}

/// All that is wrong with a document.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Violations {
    /// How many violations there are.
    pub count: u64,
    /// The first [`LISTED`](Self::LISTED) of them, in the order of the text.
    pub first: Vec<Violation>,
}

impl Violations {
    /// More than anyone reads, and few enough to hold.
    pub const LISTED: usize = 1000;
}

/// One value that does not fit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// Where it starts.
    pub place: Place,
    /// Its path, such as `stations[3].name`. None for the whole value, and where nothing may be quoted.
    pub path: Option<String>,
    /// What is wrong. It may quote the document, so it is not safe to print as it is.
    pub message: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.iter().try_for_each(|path| write!(f, "{path}: "))?;
        write!(f, "{}, at {}", self.message, self.place)
    }
}

/// A violation whose line is not known yet.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Draft {
    pub offset: u64,
    path: Option<String>,
    message: String,
}

impl Draft {
    /// `pointer` is to the part of the schema that is not met.
    pub fn new(offset: u64, path: Vec<Step>, message: &str, pointer: &str, quoting: Quoting) -> Self {
        if quoting == Quoting::Nothing {
            return Self { offset, path: None, message: format!("a value does not fit {pointer}") };
        }
        let mut clipped: String = message.chars().take(LONGEST_MESSAGE).collect();
        if clipped.len() < message.len() {
            clipped.push('…');
        }
        Self { offset, path: (!path.is_empty()).then(|| Path(path).to_string()), message: clipped }
    }

    /// An error inside the value that starts at `offset`, has this `path`, and is written as `text`.
    pub fn of_error(
        error: &ValidationError,
        text: &str,
        offset: u64,
        mut path: Vec<Step>,
        pointer: &str,
        quoting: Quoting,
    ) -> Self {
        let mut inner = text;
        for segment in error.instance_path() {
            let (step, found) = member(inner, &segment);
            path.push(step);
            inner = found.unwrap_or(inner);
        }
        let message = match &**error.instance() {
            Value::Object(_) => error.masked_with("the object").to_string(),
            Value::Array(_) => error.masked_with("the list").to_string(),
            _ => error.to_string(),
        };
        let inside = inner.as_ptr() as usize - text.as_ptr() as usize;
        let keyword = error.schema_path().as_str();
        let pointer = if format!("#{keyword}").starts_with(pointer) {
            format!("#{keyword}")
        } else {
            format!("{pointer}{keyword}")
        };
        Self::new(offset + inside as u64, path, &message, &pointer, quoting)
    }

    pub fn at(self, place: Place) -> Violation {
        Violation { place, path: self.path, message: self.message }
    }
}

/// One step into the text of a container, and the text that it leads to. A pointer does not say whether `3` is a key.
fn member<'a>(container: &'a str, segment: &LocationSegment) -> (Step, Option<&'a str>) {
    let name = match segment {
        LocationSegment::Property(key) => key.to_string(),
        LocationSegment::Index(index) => index.to_string(),
    };
    if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(container) {
        let index: u32 = name.parse().unwrap_or_default();
        return (Step::Index(index), items.get(index as usize).map(|item| item.get()));
    }
    let members: HashMap<String, &RawValue> = serde_json::from_str(container).unwrap_or_default();
    (Step::Key(name.as_str().into()), members.get(&name).map(|member| member.get()))
}
