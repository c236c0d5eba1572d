//! How a command ends: its exit status, and one line for an error.

use std::{
    fmt,
    io::{self, Write},
    sync::{Arc, atomic::AtomicBool},
};

/// The status of a command whose input failed, or that met a `--fail-on` rule.
const FAILED: u8 = 1;
/// The status of a command that was called wrongly, as clap gives it too.
const WRONG_USAGE: u8 = 2;
/// The status of a command that could not finish.
const UNFINISHED: u8 = 3;

/// How a command that ran to its end went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done,
    /// An input failed, or a `--fail-on` rule was met.
    Failed,
}

impl Status {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Done }
    }
}

/// An error with a status of its own. Any other means that the command could not finish.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct StatusError {
    status: u8,
    message: String,
}

/// An input failed, and the command cannot go on without it: status 1.
pub fn failed(message: impl fmt::Display) -> anyhow::Error {
    StatusError { status: FAILED, message: message.to_string() }.into()
}

/// The command was called wrongly: status 2.
pub fn usage(message: impl fmt::Display) -> anyhow::Error {
    StatusError { status: WRONG_USAGE, message: message.to_string() }.into()
}

/// Rust reports a failed allocation and then aborts. That is no bug of ours, and wants a status in place of a core dump.
pub fn end_aborts_as_unfinished() {
    let always = Arc::new(AtomicBool::new(true));
    // Without it, the process only ends less tidily.
    let _ = signal_hook::flag::register_conditional_shutdown(signal_hook::consts::SIGABRT, UNFINISHED.into(), always);
}

/// Ends the process at once. An orderly exit would spend a millisecond on handing the allocator's pages back one by one.
pub fn finish(result: anyhow::Result<Status>) -> ! {
    let flushed = io::stdout().flush();
    let status = match result.and_then(|status| Ok(flushed.map(|()| status)?)) {
        Ok(Status::Done) => 0,
        Ok(Status::Failed) => FAILED,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            let cause = error.chain().find_map(|cause| cause.downcast_ref::<io::Error>());
            let is_of_output =
                error.chain().len() == 1 && cause.is_some_and(|cause| cause.kind() == io::ErrorKind::StorageFull);
            let doing = if is_of_output { "cannot write the output: " } else { "" };
            complain(format_args!("{doing}{error:#}{}", cause.map_or("", jhound_analyzer::words::remedy)));
            error.downcast_ref::<StatusError>().map_or(UNFINISHED, |error| error.status)
        }
    };
    signal_hook::low_level::exit(status.into())
}

/// Prints one line on standard error, with no secret in it, and nothing that a terminal would act on.
pub fn complain(message: impl fmt::Display) {
    let message = crate::secrets::scrub(message.to_string());
    // With standard error gone there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "jhound: {}", jhound_reports::printable(&message));
}

/// Only a bare I/O error counts: one that a library has wrapped came from a socket, not from our output.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
