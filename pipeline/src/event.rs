//! What a crawl tells whoever is watching.

use std::sync::Arc;

use jhound_store::Progress;

/// Called from any thread, at most some times a second for each portal.
pub type Observer = Arc<dyn Fn(Event) + Send + Sync>;

/// News of a crawl.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// Something that the user should know. It may quote a server.
    Notice(String),
    /// Something that the user must mend, although the crawl goes on.
    Warning(String),
    /// How far a portal has come. The number is its place among the crawl's targets.
    Portal(usize, Stage),
    /// No more progress will be told, however the crawl went.
    Finished,
}

/// How far a portal has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Its turn has come.
    Began,
    /// Its catalogue is being listed.
    Listing {
        /// Datasets so far.
        datasets: u64,
        /// Datasets in all, once the portal has said.
        expected: Option<u64>,
        /// The JSON resources among them.
        resources: u64,
    },
    /// Its resources are being checked.
    Checking {
        /// Over all workers, and over earlier attempts at this run.
        progress: Progress,
        /// How many processes are at work, in a distributed run.
        workers: Option<usize>,
    },
    /// Its turn is over, however that went.
    Ended,
}

/// Tells the observer of one portal.
pub(crate) struct Reporter<'a> {
    pub(crate) observer: &'a Observer,
    pub(crate) index: usize,
    /// The portal's address, where there are several that a message could be about.
    pub(crate) label: Option<String>,
}

impl Reporter<'_> {
    pub(crate) fn stage(&self, stage: Stage) {
        (self.observer)(Event::Portal(self.index, stage));
    }

    pub(crate) fn notice(&self, text: String) {
        (self.observer)(Event::Notice(self.labelled(text)));
    }

    pub(crate) fn warning(&self, text: String) {
        (self.observer)(Event::Warning(self.labelled(text)));
    }

    fn labelled(&self, text: String) -> String {
        match &self.label {
            Some(label) if !text.contains(label) => format!("{label}: {text}"),
            _ => text,
        }
    }
}
