//! What stops a crawl. What is wrong with one resource is a [`Fault`], and stops nothing.

use std::io;

use jhound_model::{Cause, Fault};

/// Why a portal cannot be crawled.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What the user typed cannot be asked.
    #[error("{0:?} is not a web address; give one such as https://data.stadt-zuerich.ch")]
    BadAddress(String),
    /// The token cannot go in a header.
    #[error("the token is empty, or holds characters that no API token has")]
    BadToken,
    /// The name for the token's header cannot be one.
    #[error("{0:?} is not the name of a header; give one such as X-CKAN-API-Key")]
    BadTokenHeader(String),
    /// A header that the user gave cannot be sent. It is not quoted, since it may hold a key.
    #[error("a header is not valid; write it as --header 'Name: value'")]
    BadHeader,
    /// The user agent cannot go in a header.
    #[error("the user agent holds characters that a header cannot")]
    BadUserAgent,
    /// A CA file is of no use.
    #[error("it holds no certificate in PEM format")]
    NoCertificates,
    /// The machine's TLS or proxy settings are of no use.
    #[error("cannot set up HTTPS")]
    Setup(#[source] reqwest::Error),
    /// Nothing answered.
    #[error("cannot reach {address}: {fault}")]
    Unreachable {
        /// What the user named.
        address: String,
        /// The last failure.
        fault: Fault,
    },
    /// Something answered, but not as a catalogue does.
    #[error("found no {platform} at {address}; tried {}{hint}", tried.join(", "))]
    NoCatalogue {
        /// The software that was looked for.
        platform: &'static str,
        /// What the user named.
        address: String,
        /// Each address, with what it answered.
        tried: Vec<String>,
        /// What to do next, if the answers suggest anything.
        hint: &'static str,
        /// The cause of the first answer.
        cause: Cause,
    },
    /// No platform was found. It holds the error of the first that was looked for.
    #[error("{0}. Nor is there a data.json, or the API of any other platform that jhound knows")]
    NoPlatform(Box<Self>),
    /// The catalogue is of a kind that is not read.
    #[error("{0} is an RDF catalogue, which jhound does not read; name the portal's data.json if it has one")]
    Rdf(String),
    /// The API was found, but gave no dataset at all.
    #[error("cannot list {portal}: {fault}")]
    Listing {
        /// The portal's root.
        portal: String,
        /// What it answered.
        fault: Fault,
    },
    /// The portal answers, and lacks something that the user chose.
    #[error("cannot list {portal}: {reason}")]
    NotListed {
        /// The portal's root.
        portal: String,
        /// What it lacks, and what to do about that.
        reason: String,
    },
    /// This machine is at fault: a full disk, say.
    #[error("cannot hold a download in {} (TMPDIR names another folder)", std::env::temp_dir().display())]
    Local(#[source] io::Error),
    /// This process has all the files and connections open that it may.
    #[error("cannot open one more connection or file (a lower --per-host needs fewer)")]
    OutOfHandles(#[source] io::Error),
}

impl Error {
    /// Whether the fault is one portal's, so that others may still be crawled.
    pub fn is_of_one_portal(&self) -> bool {
        matches!(self, Self::NotListed { .. }) || self.outage().is_some()
    }

    /// The fault, if the error means that the portal is down.
    pub fn outage(&self) -> Option<Fault> {
        match self {
            Self::Unreachable { fault, .. } | Self::Listing { fault, .. } => {
                Some(Fault::new(fault.cause, self.to_string()))
            }
            Self::NoPlatform(first) => Some(Fault::new(first.outage()?.cause, self.to_string())),
            Self::Rdf(_) => Some(Fault::new(Cause::Xml, self.to_string())),
            Self::NoCatalogue { cause, .. } => Some(Fault::new(*cause, self.to_string())),
            _ => None,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        if error.raw_os_error().is_some_and(is_out_of_handles) { Self::OutOfHandles(error) } else { Self::Local(error) }
    }
}

/// `ENFILE` and `EMFILE`, which have no `ErrorKind`.
pub(crate) fn is_out_of_handles(code: i32) -> bool {
    cfg!(unix) && matches!(code, 23 | 24)
}

/// Why one request came to nothing.
#[derive(Debug)]
pub(crate) enum RequestError {
    /// The address or its server is at fault, and the crawl goes on.
    Theirs(Fault),
    /// This machine is, and the crawl stops.
    Ours(Error),
}

impl RequestError {
    /// The server's fault. An error of ours is left for `?` to pass on.
    pub(crate) fn fault(self) -> Result<Fault, Error> {
        match self {
            Self::Theirs(fault) => Ok(fault),
            Self::Ours(error) => Err(error),
        }
    }

    pub(crate) fn as_fault(&self) -> Option<&Fault> {
        match self {
            Self::Theirs(fault) => Some(fault),
            Self::Ours(_) => None,
        }
    }
}

impl From<Fault> for RequestError {
    fn from(fault: Fault) -> Self {
        Self::Theirs(fault)
    }
}

impl From<Error> for RequestError {
    fn from(error: Error) -> Self {
        Self::Ours(error)
    }
}

impl From<io::Error> for RequestError {
    fn from(error: io::Error) -> Self {
        Self::Ours(error.into())
    }
}
