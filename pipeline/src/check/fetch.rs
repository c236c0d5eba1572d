//! The ways to get at a resource, each tried where the one before it failed.

use jhound_crawler::{Body, Client, Content, Download, Fetched};
use jhound_model::{Cause, Fault, Transfer};
use jhound_store::Previous;
use tokio::sync::OwnedSemaphorePermit;

use super::Job;
use crate::Result;

/// A version that need not be sent again.
pub(super) struct Known<'a> {
    pub(super) previous: &'a Previous,
    /// Where it is kept.
    pub(super) file: Option<String>,
}

/// What came of the last way that was tried.
pub(super) struct Attempt<'a> {
    pub(super) transfer: Transfer,
    pub(super) found: Result<Found<'a>, Fault>,
}

pub(super) enum Found<'a> {
    Unchanged(Known<'a>),
    Body(Body),
}

pub(super) async fn fetch<'a>(
    client: &Client,
    job: &Job,
    known: Option<Known<'a>>,
    queue_slot: Option<OwnedSemaphorePermit>,
) -> Result<Attempt<'a>> {
    let validators = || known.as_ref().map(|known| known.previous.validators.clone()).unwrap_or_default();
    let extent = job.expected.extent();
    // Anyone who can publish can link to the portal's own API, so a public link does not get the token at once.
    let mut with_token = job.visibility.is_private();
    let mut fetched =
        client.download(Download { url: &job.url, with_token, extent, known: validators(), queue_slot }).await?;

    let is_refused = cause(&fetched).is_some_and(|cause| may_need_credentials(&job.url, cause));
    if !with_token && is_refused && client.sends_token_to(&job.url) {
        with_token = true;
        fetched = client.download(Download { url: &job.url, with_token, extent, ..Download::default() }).await?;
    } else if let Some(url) = &job.fallback_url
        && cause(&fetched).is_some_and(may_be_stale)
        && !(is_refused && job.leader_may_open)
    {
        let other =
            client.download(Download { url, with_token, extent, known: validators(), queue_slot: None }).await?;
        if other.content.is_ok() {
            fetched = other;
        }
    }

    let Fetched { mut transfer, content } = fetched;
    transfer.with_token = with_token;
    let found = content.map(|content| match content {
        Content::Body(body) => Found::Body(body),
        Content::Unchanged => {
            let known = known.expect("only a conditional request finds a document unchanged");
            known.previous.fill(&mut transfer);
            Found::Unchanged(known)
        }
    });
    Ok(Attempt { transfer, found })
}

fn is_in_datastore(url: &str) -> bool {
    url.contains("/datastore/dump/") || url.contains("/action/datastore_search")
}

/// Whether a token or a password might open what failed so.
pub(super) fn may_need_credentials(url: &str, cause: Cause) -> bool {
    // The datastore hides a table that it will not show.
    cause == Cause::Forbidden || (cause == Cause::NotFound && is_in_datastore(url))
}

fn cause(fetched: &Fetched) -> Option<Cause> {
    fetched.content.as_ref().err().map(|fault| fault.cause)
}

/// The other causes would meet the same file at any address.
fn may_be_stale(cause: Cause) -> bool {
    !matches!(cause, Cause::TooLarge | Cause::Pending | Cause::RateLimited)
}
