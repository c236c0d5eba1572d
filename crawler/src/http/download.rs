//! Fetching a document or a page of the API, with retries.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable, RetryableWithContext};
use jhound_model::{Cause, Fault, Transfer, Validators};
use reqwest::StatusCode;
use tokio::{
    sync::OwnedSemaphorePermit,
    time::{Instant, sleep},
};
use tracing::info;
use url::Url;

use super::{
    body,
    classify::{may_pass, partial_fault, status_fault},
    client::{Client, Turn},
    conditional::{conditions, confirms, validators_of},
    exchange::{Exchange, Purpose},
    spool::{Spool, Spooler},
};
use crate::{Error, address, error::RequestError};

/// The most bytes in a page of the API, which is held in memory.
const PAGE_LIMIT: u64 = 64 << 20;
/// The wait before the first retry, to which up to as much again is added at random. Each later one is twice as long.
const FIRST_RETRY: Duration = Duration::from_millis(500);

/// A document to fetch.
#[derive(Debug, Default)]
pub struct Download<'a> {
    /// Its address, as a publisher typed it.
    pub url: &'a str,
    /// Send the token, if this is the token's origin.
    pub with_token: bool,
    /// The version that is known already, and need not be sent again.
    pub known: Validators,
    /// A place in the caller's queue, given up as soon as the first request is under way.
    pub queue_slot: Option<OwnedSemaphorePermit>,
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

/// What to do when a page does not come in time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnTimeout {
    Retry,
    /// The caller has a better remedy, or can do without.
    GiveUp,
}

/// A try at a page that another may improve on.
enum PageError {
    /// It came, with a status that means failure.
    Status(Box<Page>),
    Request(RequestError),
}

impl PageError {
    fn fault(&self) -> Option<Fault> {
        match self {
            Self::Status(page) => status_fault(page.status),
            Self::Request(error) => error.as_fault().cloned(),
        }
    }
}

impl Client {
    /// Fetches a document. It fails only where this machine is at fault.
    pub async fn download(&self, download: Download<'_>) -> Result<Fetched, Error> {
        let Download { url, with_token, known, queue_slot } = download;
        let url = match address::parse_link(url) {
            Ok(url) => url,
            Err(fault) => return Ok(Fetched { transfer: Transfer::default(), content: Err(fault) }),
        };
        let url = &url;
        let attempt = |mut exchange: Exchange| async move {
            let content = Box::pin(self.try_download(url, &mut exchange)).await;
            exchange.queue_slot = None;
            if let Err(RequestError::Theirs(fault)) = &content
                && fault.cause != Cause::HostDown
            {
                exchange.last_failure = Some((exchange.transfer.clone(), fault.clone()));
            }
            (exchange, content)
        };
        let (exchange, content) = RetryableWithContext::retry(attempt, self.delays())
            .sleep(sleep)
            .context(Exchange { with_token, known, queue_slot, ..Exchange::default() })
            .when(|error| error.as_fault().is_some_and(|fault| may_pass(fault.cause)))
            .notify(|error, delay| self.log_retry(url, error.as_fault(), delay))
            .await;

        let fault = match content {
            Ok(content) => return Ok(Fetched { transfer: exchange.transfer, content: Ok(content) }),
            Err(error) => error.fault()?,
        };
        // An address that was tried has a cause of its own, which says more than that its host is down.
        let (transfer, fault) = exchange.last_failure.unwrap_or((exchange.transfer, fault));
        info!("giving up {}: {}", self.loggable(url.as_str()), self.scrub(&fault.detail));
        Ok(Fetched { transfer, content: Err(fault) })
    }

    async fn try_download(&self, url: &Url, exchange: &mut Exchange) -> Result<Content, RequestError> {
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

        let started = Instant::now();
        let mut spooler = Spooler::new(&self.shared.received);
        let read = body::read(response, &mut spooler, settings.max_size, settings.timeout).await;
        exchange.transfer.elapsed += started.elapsed();
        read.inspect_err(|error| exchange.blame(&answer.host, error))?;
        answer.host.delivered();

        let (spool, bytes, hash) = spooler.finish()?;
        let transfer = &mut exchange.transfer;
        transfer.bytes = Some(bytes);
        transfer.hash = Some(hash);
        transfer.validators = validators_of(response);
        Ok(Content::Body(Body { spool, _turn: answer.turn }))
    }

    /// Fetches a page of the portal itself.
    pub(crate) async fn page(&self, url: &Url, on_timeout: OnTimeout) -> Result<Page, RequestError> {
        let attempt = || async {
            let page = self.try_page(url).await.map_err(PageError::Request)?;
            if status_fault(page.status).is_some() { Err(PageError::Status(page.into())) } else { Ok(page) }
        };
        let is_worth_retry = |cause| may_pass(cause) && (cause != Cause::Timeout || on_timeout == OnTimeout::Retry);
        let page = Retryable::retry(attempt, self.delays())
            .sleep(sleep)
            .when(|error| error.fault().is_some_and(|fault| is_worth_retry(fault.cause)))
            .notify(|error, delay| self.log_retry(url, error.fault().as_ref(), delay))
            .await;
        page.or_else(|error| match error {
            PageError::Status(page) => Ok(*page),
            PageError::Request(error) => Err(error),
        })
    }

    async fn try_page(&self, url: &Url) -> Result<Page, RequestError> {
        let mut exchange = Exchange { purpose: Purpose::Catalogue, with_token: true, ..Exchange::default() };
        let mut answer = self.open(url.clone(), &mut exchange).await?;
        let mut body = Vec::new();
        body::read(&mut answer.response, &mut body, PAGE_LIMIT, self.settings().timeout).await?;
        Ok(Page { url: answer.response.url().clone(), status: answer.response.status(), body })
    }

    fn delays(&self) -> ExponentialBuilder {
        ExponentialBuilder::new().with_min_delay(FIRST_RETRY).with_jitter().with_max_times(self.settings().retries)
    }

    fn log_retry(&self, url: &Url, fault: Option<&Fault>, delay: Duration) {
        let reason = fault.map_or("", |fault| &fault.detail);
        info!("retrying {} in {delay:.1?}: {}", self.loggable(url.as_str()), self.scrub(reason));
    }
}
