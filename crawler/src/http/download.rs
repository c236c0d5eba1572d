//! Fetching a document or a page of the API, with retries.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use jhound_model::{Cause, Fault, Transfer, Validators};
use reqwest::StatusCode;
use tokio::{
    sync::OwnedSemaphorePermit,
    time::{Instant, sleep},
};
use url::Url;

use super::{
    body,
    classify::{may_pass, partial_fault, status_fault},
    client::{Client, Turn},
    conditional::{conditions, confirms, validators_of},
    exchange::{Exchange, Purpose},
    spool::{Spool, Spooler},
};
use crate::{Error, address, error::Miss};

/// The most bytes in a page of the API, which is held in memory.
const PAGE_LIMIT: u64 = 64 << 20;

/// A document to fetch.
#[derive(Debug, Default)]
pub struct Download<'a> {
    /// Its address, as a publisher typed it.
    pub url: &'a str,
    /// Send the token, if this is the token's origin.
    pub signed: bool,
    /// The version that is known already, and need not be sent again.
    pub known: Validators,
    /// A place in the caller's queue, given up as soon as the first request is under way.
    pub place: Option<OwnedSemaphorePermit>,
}

/// What came of a download.
pub struct Fetched {
    /// The facts of its last try.
    pub transfer: Transfer,
    /// The document, or why there is none.
    pub content: Result<Content, Fault>,
}

/// A document that could be had.
pub enum Content {
    /// It is still the known version.
    Unchanged,
    /// Its bytes.
    Body(Body),
}

/// Bytes that keep their host's connection until they are taken, so that downloads never run far ahead of their use.
pub struct Body {
    spool: Spool,
    _turn: Turn,
}

impl Body {
    /// The bytes. The next download can now begin.
    pub fn take(self) -> Spool {
        self.spool
    }
}

/// An answer of the portal's API or web site, of any status.
pub(crate) struct Page {
    /// Where redirects ended.
    pub(crate) url: Url,
    pub(crate) status: StatusCode,
    pub(crate) body: Vec<u8>,
}

impl Client {
    /// Fetches a document. It fails only where this machine is at fault.
    pub async fn download(&self, download: Download<'_>) -> Result<Fetched, Error> {
        let Download { url, signed, known, place } = download;
        let url = match address::parse_link(url) {
            Ok(url) => url,
            Err(fault) => return Ok(Fetched { transfer: Transfer::default(), content: Err(fault) }),
        };
        let mut exchange = Exchange { signed, known, place, ..Exchange::default() };
        let mut delays = self.delays();
        let mut earlier = None;
        loop {
            let content = Miss::split(Box::pin(self.try_download(&url, &mut exchange)).await)?;
            let fetched = Fetched { transfer: std::mem::take(&mut exchange.transfer), content };
            match fetched.content.as_ref().err().map(|fault| fault.cause) {
                // An address that was tried has a cause of its own, which says more.
                Some(Cause::HostDown) => return Ok(earlier.unwrap_or(fetched)),
                Some(cause)
                    if may_pass(cause)
                        && let Some(delay) = delays.next() =>
                {
                    (earlier, exchange.place) = (Some(fetched), None);
                    sleep(delay).await;
                }
                _ => return Ok(fetched),
            }
        }
    }

    async fn try_download(&self, url: &Url, exchange: &mut Exchange) -> Result<Content, Miss> {
        let mut answer = self.open(url.clone(), exchange).await?;
        let was_conditional = !conditions(&exchange.known, answer.response.url()).is_empty();
        if was_conditional && answer.response.status() == StatusCode::NOT_MODIFIED {
            if confirms(&answer.response, &exchange.known) {
                answer.host.delivered();
                exchange.transfer.validators = exchange.known.clone();
                return Ok(Content::Unchanged);
            }
            // It holds a connection, which may be the host's only one.
            drop(answer);
            exchange.known = Validators::default();
            answer = self.open(url.clone(), exchange).await?;
        }
        let response = &mut answer.response;
        if let Some(fault) = status_fault(response.status()).or_else(|| partial_fault(response)) {
            return Err(fault.into());
        }
        let settings = self.settings();
        if response.content_length().is_some_and(|length| length > settings.max_size) {
            return Err(body::too_large(settings.max_size).into());
        }

        let (started, mut spooler) = (Instant::now(), Spooler::new(&self.shared.received));
        let read = body::read(response, &mut spooler, settings.max_size, settings.timeout).await;
        exchange.transfer.elapsed += started.elapsed();
        read.inspect_err(|miss| exchange.blame(&answer.host, miss))?;
        answer.host.delivered();

        let (spool, bytes, hash) = spooler.finish()?;
        let transfer = &mut exchange.transfer;
        (transfer.bytes, transfer.hash) = (Some(bytes), Some(hash));
        transfer.validators = validators_of(response);
        Ok(Content::Body(Body { spool, _turn: answer.turn }))
    }

    /// Fetches a page of the portal itself. A time-out is tried again only where the caller has no better remedy.
    pub(crate) async fn page(&self, url: &Url, retry_timeouts: bool) -> Result<Page, Miss> {
        let mut delays = self.delays();
        loop {
            let page = Miss::split(self.try_page(url).await)?;
            let fault = page.as_ref().map_or_else(|fault| Some(fault.clone()), |page| status_fault(page.status));
            let again =
                fault.is_some_and(|Fault { cause, .. }| may_pass(cause) && (retry_timeouts || cause != Cause::Timeout));
            match delays.next() {
                Some(delay) if again => sleep(delay).await,
                _ => return Ok(page?),
            }
        }
    }

    async fn try_page(&self, url: &Url) -> Result<Page, Miss> {
        let mut exchange = Exchange { purpose: Purpose::Catalogue, signed: true, ..Exchange::default() };
        let mut answer = self.open(url.clone(), &mut exchange).await?;
        let mut body = Vec::new();
        body::read(&mut answer.response, &mut body, PAGE_LIMIT, self.settings().timeout).await?;
        Ok(Page { url: answer.response.url().clone(), status: answer.response.status(), body })
    }

    fn delays(&self) -> ExponentialBackoff {
        let delays = ExponentialBuilder::new().with_min_delay(Duration::from_millis(500)).with_jitter();
        delays.with_max_times(self.settings().retries).build()
    }
}
