//! What a run is asked to do.

use std::path::PathBuf;

use jhound_analyzer::Options;
use jhound_crawler::Selection;
use serde::{Deserialize, Serialize};

/// A run's options. They are stored with it, for its workers and for resuming it, and so hold no secret.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Which resources.
    pub selection: Selection,
    /// How they are fetched.
    pub http: jhound_crawler::Settings,
    /// How they are profiled.
    pub profile: Options,
    /// Where the usable ones are kept: an absolute path.
    pub keep: Option<PathBuf>,
    /// Whether links may lead into private networks. A worker must be told so itself as well.
    pub allow_private: bool,
}

/// Settings as the store holds them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    /// The analyzer's version: all the profiles of a run are made by one.
    pub(crate) analyzer: u32,
    /// The address that the user named, which alone is trusted.
    pub(crate) home: String,
    /// Whether the run has a token. A worker uses its own only then.
    pub(crate) signed: bool,
    #[serde(flatten)]
    pub(crate) settings: Settings,
}
