//! What stops a run.

use std::{io, path::PathBuf};

use jhound_model::Fault;

/// The result of a step of a run.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run could not finish. None of these is ever stored against a resource.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The portal cannot be found or listed, or a download cannot be held.
    #[error(transparent)]
    Crawler(#[from] jhound_crawler::Error),
    /// The database failed.
    #[error(transparent)]
    Store(#[from] jhound_store::Error),
    /// This machine failed while it read a document.
    #[error("cannot profile {name}: {reason}")]
    Profile {
        /// The document.
        name: String,
        /// The analyzer's error.
        reason: jhound_analyzer::Error,
    },
    /// A download could not be kept.
    #[error("cannot keep downloads in {}", folder.display())]
    Keep {
        /// Where they go.
        folder: PathBuf,
        /// What went wrong.
        source: io::Error,
    },
    /// No portal has a resource that the user asked for.
    #[error("no JSON resource has the id or the address {0:?}; `jhound crawl --dry-run --format json` lists them")]
    NoSuchResource(String),
    /// Only PostgreSQL can hold the queue.
    #[error("working on several machines needs PostgreSQL; give --db postgres://user@host/name")]
    NeedsPostgres,
    /// The queue failed for longer than a restart of the database takes.
    #[error("the job queue failed: {0}")]
    Queue(String),
    /// A run was begun by a jhound that this one cannot work with.
    #[error("run {0} was begun by another version of jhound; use the same version on every machine")]
    OtherVersion(jhound_model::RunId),
    /// No thread could be started.
    #[error("cannot start a runtime")]
    Runtime(#[source] io::Error),
    /// A task panicked.
    #[error("a task failed, which is a bug in jhound")]
    Panic(#[from] tokio::task::JoinError),
    /// A schema that a run expects of its resources cannot be used.
    #[error("an expected schema cannot be used: {0}")]
    Schema(jhound_contract::BadSchema),
}

impl Error {
    /// What ran out, if a document found too little room to be held or read in.
    pub(crate) fn lack_of_room(&self) -> Option<&'static str> {
        use io::ErrorKind::{FileTooLarge, OutOfMemory, QuotaExceeded, StorageFull};
        let (Self::Crawler(jhound_crawler::Error::Local(error))
        | Self::Profile { reason: jhound_analyzer::Error::Io(error), .. }) = self
        else {
            return None;
        };
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => Some("the temporary folder; TMPDIR names another"),
            OutOfMemory => Some("this machine's memory"),
            _ => None,
        }
    }

    /// The fault, if the error means that the portal is down.
    pub(crate) fn outage(&self) -> Option<Fault> {
        match self {
            Self::Crawler(error) => error.outage(),
            _ => None,
        }
    }

    /// Whether other portals may still be crawled.
    pub(crate) fn is_of_one_portal(&self) -> bool {
        match self {
            Self::Crawler(error) => error.is_of_one_portal(),
            Self::Store(error) => matches!(error.problem, jhound_store::Problem::AlreadyRunning(_)),
            _ => false,
        }
    }
}
