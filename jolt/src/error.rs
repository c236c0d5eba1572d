//! What can go wrong with a spec, and with applying one.

use std::{fmt, io};

use jhound_analyzer::{Place, scan::MAX_NESTING};

/// Why a spec, or its context, was refused.
#[derive(Debug, thiserror::Error)]
pub enum SpecError {
    /// It is not JSON, even without its comments.
    #[error(transparent)]
    Json(#[from] jhound_analyzer::Error),
    /// It is JSON, but not JOLT.
    #[error("{0}")]
    Invalid(Diagnostic),
}

/// Something said of one place in a spec. It quotes the spec, so it is not safe to print as it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong, and what was expected.
    pub message: String,
    /// The line and column.
    pub place: Place,
    /// The keys that lead there, such as `[0].spec.rating`.
    pub path: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => write!(f, "{}: {}", self.place, self.message),
            path => write!(f, "{} (at {path}): {}", self.place, self.message),
        }
    }
}

/// Why a document was not transformed to its end.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The document could not be read.
    #[error(transparent)]
    Read(#[from] jhound_analyzer::Error),
    /// The spec could not be applied to one of its values.
    #[error("the value at {place} cannot be transformed: {fault}")]
    Apply {
        /// What stood in the way.
        fault: ApplyError,
        /// Where the value starts.
        place: Place,
    },
    /// The output could not be written.
    #[error(transparent)]
    Write(io::Error),
}

/// Why a spec cannot be applied to a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ApplyError {
    /// The value is too large to hold whole.
    #[error("it is larger than 1 GiB; use --each to take it a row at a time")]
    InputTooLarge,
    /// The system would not grant the memory to hold the value.
    #[error("it needs {0}; --each holds a few rows at a time")]
    OutOfMemory(jhound_analyzer::memory::Refused),
    /// Past [`Limits::padding`](crate::Limits::padding).
    #[error("the list index {0} would leave a huge gap of nulls; make it a key of an object instead")]
    IndexTooLarge(usize),
    /// Past [`Limits::memory`](crate::Limits::memory).
    #[error("the result is out of all proportion to the input; look for rules that copy the same data again and again")]
    ResultTooLarge,
    /// Past [`Limits::steps`](crate::Limits::steps).
    #[error("the spec takes too many steps; look for nested @ or # keys, or a regular expression that backtracks")]
    TooManySteps,
    /// The data gave `split` a pattern that a spec would have been refused for.
    #[error("it gives split a regular expression that jhound cannot match as Java does; put it in the spec to see why")]
    UnsupportedPattern,
    /// The result could not be read back.
    #[error("the result would nest more than {MAX_NESTING} deep; write to shorter paths, or take out the deepest part")]
    TooDeep,
    /// A `default` step that has names at its top met a list.
    #[error("it is a list, but a default step has names at its top; put them under \"*\", or use --each")]
    DefaultOnList,
}
