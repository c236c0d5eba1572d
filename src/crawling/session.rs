//! A runtime that Ctrl-C and SIGTERM bring to a quick, clean stop.

use std::{io, time::Duration};

use jhound_model::Resource;
use jhound_pipeline::{Crawl, Ending, Error, Observer};
use jhound_store::{Location, Store};
use tokio_util::sync::CancellationToken;

use super::{
    Target,
    progress::{Bars, notices},
};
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
        let runtime = tokio::runtime::Runtime::new()?;
        let result = runtime.block_on(async {
            let (session, signal) = (Self { stop: CancellationToken::new() }, stop_signal()?);
            let (mut work, mut signal) = (std::pin::pin!(work(&session)), std::pin::pin!(signal));
            tokio::select! {
                result = &mut work => return result,
                () = &mut signal => session.stop.cancel(),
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

    /// Crawls one portal, with progress bars unless it is `quiet`.
    pub async fn crawl(&self, store: &Store, target: &Target, quiet: bool) -> Result<Ending, Error> {
        let bars = Bars::new(&target.address.to_string(), quiet);
        self.plan(target, bars.observer()).run(store).await
    }

    /// Gives `page` the portal's root and what a crawl would fetch, some resources at a time.
    pub async fn rehearse(
        &self,
        target: &Target,
        mut page: impl FnMut(&str, &[Resource]) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let crawl = self.plan(target, notices());
        let listed =
            self.stop.run_until_cancelled(crawl.rehearse(|portal, resources| anyhow::Ok(page(portal, resources)?)));
        listed.await.unwrap_or_else(|| Err(anyhow::anyhow!("interrupted")))
    }

    fn plan(&self, target: &Target, observer: Observer) -> Crawl {
        let Target { address, settings, token, mode, restart } = target.clone();
        Crawl { address, settings, token, mode, restart, observer, stop: self.stop.clone() }
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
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
