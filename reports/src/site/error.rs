//! What stops a report.

use std::{io, path::PathBuf};

/// Why there is no new report. The one before it is still whole.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The scope holds no run.
    #[error("there is no run to report on; `{0}` makes one")]
    NoRun(jhound_model::Command),
    /// A file could not be written.
    #[error("cannot write {}: {cause}{}", path.display(), jhound_analyzer::words::remedy(cause))]
    Write {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// The report needs the name of someone else's file.
    #[error("{} is in the way, and jhound did not write it; move it, or name another folder", .0.display())]
    InTheWay(PathBuf),
    /// Another process is writing a report there.
    #[error("another report is being written to {}; wait for it, or name another folder", .0.display())]
    Busy(PathBuf),
}
