//! Why a document could not be read, and where.

use std::{fmt, io};

use jhound_model::{Cause, Fault};
use serde::{Deserialize, Serialize};

use crate::{Place, words::remedy};

/// Why reading an input gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The document is at fault.
    #[error(transparent)]
    Document(#[from] Box<Failure>),
    /// The machine is at fault: a missing file, or a full disk under the spool.
    #[error("{}{}", .0, remedy(.0))]
    Io(io::Error),
    /// [`Options::rows`](crate::Options::rows) names nothing in this document.
    #[error("no array or map at {path}; `jhound profile` without --rows shows the paths")]
    NoSuchRows {
        /// The path that was asked for.
        path: String,
    },
    /// A bug in jhound, caught so that it costs one document only.
    #[error("jhound failed on this document, which is a bug: {0}")]
    Panic(String),
}

impl Error {
    /// The stable code of this error.
    pub fn cause(&self) -> Cause {
        match self {
            Self::Document(failure) => failure.cause,
            Self::Io(_) => Cause::Unreadable,
            Self::NoSuchRows { .. } => Cause::NoSuchRows,
            Self::Panic(_) => Cause::Crashed,
        }
    }

    /// What is stored of it and shown to a publisher, which leaves out the [advice](Failure::advice).
    pub fn fault(&self) -> Fault {
        let detail = match self {
            Self::Document(failure) => Failure { advice: None, ..Failure::clone(failure) }.to_string(),
            other => other.to_string(),
        };
        Fault::new(self.cause(), detail)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Document(Box::new(failure))
    }
}

impl Serialize for Error {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shown<'a> {
            cause: Cause,
            detail: &'a str,
            line: Option<u64>,
            column: Option<u64>,
            offset: Option<u64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            excerpt: Option<&'a str>,
        }
        let (detail, place, excerpt) = match self {
            Self::Document(failure) => (failure.detail_and_advice(), failure.place, failure.excerpt.as_deref()),
            _ => (self.to_string(), None, None),
        };
        let line = place.map(|p| p.line);
        let column = place.map(|p| p.column);
        let offset = place.map(|p| p.offset);
        Shown { cause: self.cause(), detail: &detail, line, column, offset, excerpt }.serialize(serializer)
    }
}

/// What is wrong with a document.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub struct Failure {
    /// The class of the fault.
    pub cause: Cause,
    /// The very mistake, in words. It may quote the document, so it is not safe to print as it is.
    pub detail: String,
    /// How to read the document all the same. It is for someone who has it at hand, and so is never stored.
    #[serde(skip)]
    pub advice: Option<String>,
    /// Where the mistake stands, if it stands in one place.
    pub place: Option<Place>,
    /// The text round the place.
    pub excerpt: Option<String>,
}

impl Failure {
    pub(crate) fn new(cause: Cause, detail: impl Into<String>) -> Self {
        Self { cause, detail: detail.into(), advice: None, place: None, excerpt: None }
    }

    /// A failure of text that is in another encoding, which `label` is a guess at.
    pub(crate) fn advising_encoding(self, label: &str) -> Self {
        // The flag decodes every input of a command, and would garble the UTF-8 beside this one.
        Self { advice: Some(format!("read this file alone with its encoding, as in --encoding {label}")), ..self }
    }

    /// The detail, and after it the advice.
    pub fn detail_and_advice(&self) -> String {
        self.advice.as_ref().map_or_else(|| self.detail.clone(), |advice| format!("{}; {advice}", self.detail))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail_and_advice())?;
        if let Some(place) = self.place {
            write!(f, ", at {place}")?;
        }
        match &self.excerpt {
            Some(excerpt) => write!(f, ": {excerpt}"),
            None => Ok(()),
        }
    }
}
