//! A runtime that Ctrl-C and SIGTERM bring to a quick, clean stop.

use std::{io, time::Duration};

use jhound_pipeline::Error;
use jhound_store::{Location, Store};
use tokio_util::sync::CancellationToken;

use crate::exit;

/// How long a process that was told to stop waits for its database to close.
const CLOSING: Duration = Duration::from_millis(400);

/// What a long-running command works in.
pub struct Session {
    /// Cancelled by Ctrl-C or SIGTERM.
    pub stop: CancellationToken,
}

impl Session {
    /// Runs the work, which must end soon after [`stop`](Self::stop).
    pub fn run<T>(work: impl AsyncFnOnce(&Self) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let runtime = jhound_support::runtime::on_every_core()?;
        let result = runtime.block_on(async {
            let session = Self { stop: CancellationToken::new() };
            let signal = stop_signal()?;
            let mut work = std::pin::pin!(work(&session));
            tokio::select! {
                result = &mut work => return result,
                () = signal => session.stop.cancel(),
            }
            work.await
        });
        // A look-up of a name cannot be cancelled, and is not worth waiting for.
        runtime.shutdown_background();
        result
    }

    /// Opens a database, creating it if need be, does some work on it, and closes it.
    pub async fn with_store<T>(
        &self,
        location: &Location,
        work: impl AsyncFnOnce(&Store) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let opened = self.stop.run_until_cancelled(Store::open(location)).await;
        let store = opened.ok_or_else(|| anyhow::anyhow!("interrupted"))??;
        let result = work(&store).await;
        tokio::select! {
            () = store.close() => {}
            () = async { self.stop.cancelled().await; tokio::time::sleep(CLOSING).await } => {}
        }
        result.map_err(|error| match error.downcast_ref() {
            Some(Error::NeedsPostgres) => exit::usage(error),
            _ => error,
        })
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
