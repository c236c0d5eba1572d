//! What asking for an address showed, whatever became of the bytes.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The facts of the last try at an address. All are empty where no request was made.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transfer {
    /// The status of the last answer: 304 where the content had not changed.
    pub status: Option<u16>,
    /// The redirects that were followed, in order.
    pub redirects: Vec<Redirect>,
    /// The `Content-Type` of the last answer.
    pub content_type: Option<String>,
    /// What lets the next crawl ask whether the content has changed.
    pub validators: Validators,
    /// The size of the body, if all of it came, with any `Content-Encoding` undone.
    pub bytes: Option<u64>,
    /// The BLAKE3 hash of those bytes, in hexadecimal.
    pub hash: Option<String>,
    /// The time spent on requests and answers, without waiting for a turn.
    pub elapsed: Duration,
    /// It was asked for with the token.
    pub with_token: bool,
    /// How the bytes stand to all the pages of the address.
    pub completeness: Completeness,
}

/// What is known from outside a document of whether it is all of its data.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Completeness {
    /// Nothing: only its own text can tell.
    #[default]
    Unstated,
    /// It came with a `Link` header that leads to a next page.
    LinksOn,
    /// Its server stops at so many rows without a word.
    StopsAt(u64),
    /// It holds all the rows that were asked for, whatever its text says of others.
    AllWanted {
        /// How many pages were joined for that.
        pages: u32,
    },
}

impl Completeness {
    /// How many pages were fetched, if they were followed.
    pub fn pages(self) -> Option<u32> {
        match self {
            Self::AllWanted { pages } => Some(pages),
            _ => None,
        }
    }
}

/// One step from an address to another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Redirect {
    /// 301, 302, 303, 307 or 308.
    pub status: u16,
    /// Where it led, without password or query: that is where signed links carry their secret.
    pub to: String,
}

/// The headers by which a server names a version of a document.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Validators {
    /// `ETag`.
    pub etag: Option<String>,
    /// `Last-Modified`.
    pub last_modified: Option<String>,
    /// Stands for the address that gave them, where the redirects ended. They say nothing of any other address.
    pub source: Option<String>,
}
