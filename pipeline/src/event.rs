//! What a run tells whoever is watching.

use std::sync::Arc;

use jhound_store::Progress;

/// Called from any thread, at most some times a second.
pub type Observer = Arc<dyn Fn(Event) + Send + Sync>;

/// News of a run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// The turn of the portal with this address has come.
    Began(String),
    /// Its turn is over, however that went.
    Ended,
    /// Something that the user should know. It may quote a server.
    Notice(String),
    /// Something that the user must mend, although the run goes on.
    Warning(String),
    /// How far the listing has come.
    Listed {
        /// Datasets so far.
        datasets: u64,
        /// Datasets in all, once the portal has said.
        expected: Option<u64>,
        /// The JSON resources among them.
        resources: u64,
    },
    /// How far the checks have come.
    Checked {
        /// Over all workers, and over earlier attempts at this run.
        progress: Progress,
        /// How many processes are at work, in a distributed run.
        workers: Option<usize>,
    },
}
