//! Why a document could not be read, and where.

use std::{fmt, io};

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
    /// The stable code of this error: a [`Cause`], or `unreadable`, `no_such_rows` or `crashed`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Document(failure) => failure.cause.into(),
            Self::Io(_) => "unreadable",
            Self::NoSuchRows { .. } => "no_such_rows",
            Self::Panic(_) => "crashed",
        }
    }

    /// The message without the [advice](Failure::advice), as it is stored and shown to a publisher.
    pub fn without_advice(&self) -> String {
        match self {
            Self::Document(failure) => Failure { advice: None, ..Failure::clone(failure) }.to_string(),
            other => other.to_string(),
        }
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
            cause: &'a str,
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
        let (line, column, offset) = (place.map(|p| p.line), place.map(|p| p.column), place.map(|p| p.offset));
        Shown { cause: self.code(), detail: &detail, line, column, offset, excerpt }.serialize(serializer)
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

stable_names! {
    /// What the bytes of a failed document are.
    pub enum Cause {
        /// Nothing, or only whitespace.
        Empty,
        /// A web page.
        Html,
        /// XML.
        Xml,
        /// Delimited text.
        Csv,
        /// A script, such as JSONP.
        Javascript,
        /// Other text.
        Text,
        /// Not text.
        Binary,
        /// Not UTF-8, or not the encoding that was named.
        BadEncoding,
        /// JSON that stops early.
        Truncated,
        /// JSON with a mistake.
        Malformed,
        /// Past a limit on size.
        TooLarge,
        /// Nested past [`MAX_NESTING`](crate::scan::MAX_NESTING).
        TooDeep,
    }
}
