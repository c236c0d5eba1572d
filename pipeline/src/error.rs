//! What stops a run.

use std::{io, path::PathBuf};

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
}

impl Error {
    /// Whether other portals may still be crawled.
    pub(crate) fn is_of_one_portal(&self) -> bool {
        match self {
            Self::Crawler(error) => error.is_of_one_portal(),
            Self::Store(error) => matches!(error.problem, jhound_store::Problem::AlreadyRunning(_)),
            _ => false,
        }
    }
}
