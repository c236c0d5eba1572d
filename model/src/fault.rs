//! What was wrong with one resource.

use serde::{Deserialize, Serialize};

use crate::Cause;

/// A cause, and the particulars in words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{detail}")]
pub struct Fault {
    /// The stable code.
    pub cause: Cause,
    /// It may quote a server, so it is not safe to print as it is.
    pub detail: String,
}

impl Fault {
    /// A fault of this cause.
    pub fn new(cause: Cause, detail: impl Into<String>) -> Self {
        Self { cause, detail: detail.into() }
    }
}
