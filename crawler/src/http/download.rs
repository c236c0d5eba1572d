//! Fetching a document or a page of the API, with retries.

use std::{io, time::Duration};

use backon::{ExponentialBuilder, RetryableWithContext};
use jhound_model::{Cause, Fault, Transfer, Validators};
use reqwest::StatusCode;
use tokio::{sync::OwnedSemaphorePermit, task::spawn_blocking, time::sleep};
use tracing::info;
use url::Url;

use super::{
    body::{self, Ending},
    classify::{head_fault, may_pass, partial_fault},
    client::{Client, Turn},
    conditional::{conditions, confirms, validators_of},
    exchange::{Exchange, Purpose},
    firewall,
    link::next_link,
    spool::{Spool, Spooler},
};
use crate::{Error, address, error::RequestError};

/// The most bytes in a page of the API, which is held in memory.
const PAGE_LIMIT: u64 = 64 << 20;
/// The wait before the first retry, to which up to as much again is added at random. Each later one is twice as long.
const FIRST_RETRY: Duration = Duration::from_millis(500);

/// How much of a document is wanted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Extent {
    /// All of it.
    #[default]
    Whole,
    /// Its first [`START_LEN`](Self::START_LEN) bytes, after which the connection is closed.
    Start,
}

impl Extent {
    /// Enough to tell a web page from a file.
    pub const START_LEN: u64 = 4 << 10;
}

/// A document to fetch.
#[derive(Debug, Default)]
pub struct Download<'a> {
    /// Its address, as a publisher typed it.
    pub url: &'a str,
    /// Send the token, if this is the token's origin.
    pub with_token: bool,
    /// How much of it to read.
    pub extent: Extent,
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
    answered: Box<Answered>,
    _turn: Option<Turn>,
}

/// Where a body came from. Its addresses may hold secrets, and must not be stored.
#[derive(Clone)]
pub struct Answered {
    /// Where the redirects ended.
    pub url: Url,
    /// Where its `Link` header says that the next page is.
    pub next_link: Option<Url>,
}

impl Body {
    /// Bytes that hold no connection.
    pub fn new(spool: Spool, answered: Answered) -> Self {
        Self { spool, answered: answered.into(), _turn: None }
    }

    /// Where it came from.
    pub fn answered(&self) -> &Answered {
        &self.answered
    }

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
    /// What its status or a firewall says against it.
    pub(crate) fault: Option<Fault>,
    pub(crate) body: Vec<u8>,
}

/// What to do when a page does not come in time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnTimeout {
    Retry,
    /// The caller has a better remedy, or can do without.
    GiveUp,
}

/// A try that failed.
struct FailedTry<E> {
    error: E,
    /// The fault, if another try may mend it and has time to.
    passing: Option<Fault>,
}

impl Client {
    /// Fetches a document. It fails only where this machine is at fault.
    pub async fn download(&self, download: Download<'_>) -> Result<Fetched, Error> {
        let Download { url, with_token, extent, known, queue_slot } = download;
        let url = match address::parse_link(self.revealed(url)) {
            Ok(url) => url,
            Err(fault) => return Ok(Fetched { transfer: Transfer::default(), content: Err(fault) }),
        };
        let url = &url;
        let attempt = |mut exchange: Exchange| async move {
            let content = Box::pin(self.try_download(url, extent, &mut exchange)).await;
            exchange.queue_slot = None;
            if let Err(RequestError::Theirs(fault)) = &content
                && !matches!(fault.cause, Cause::HostDown | Cause::Robots)
            {
                exchange.last_failure = Some((exchange.transfer.clone(), fault.clone()));
            }
            let content = content.map_err(|error| FailedTry { passing: exchange.passing(error.as_fault()), error });
            (exchange, content)
        };
        let exchange = Exchange { with_token, known, queue_slot, ..Exchange::new(Purpose::Document, self.settings()) };
        let (exchange, content) = self.retry(url, exchange, attempt).await;

        let fault = match content {
            Ok(content) => return Ok(Fetched { transfer: exchange.transfer, content: Ok(content) }),
            Err(error) => error.fault()?,
        };
        // An address that was tried has a cause of its own, which says more than that its host is down.
        let (transfer, fault) = exchange.last_failure.unwrap_or((exchange.transfer, fault));
        info!("giving up {}: {}", self.loggable(url.as_str()), self.scrub(&fault.detail));
        Ok(Fetched { transfer, content: Err(fault) })
    }

    async fn try_download(&self, url: &Url, extent: Extent, exchange: &mut Exchange) -> Result<Content, RequestError> {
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
        let response = &answer.response;
        if let Some(fault) = head_fault(response).or_else(|| partial_fault(response)) {
            return Err(fault.into());
        }
        let settings = self.settings();
        if extent == Extent::Whole && response.content_length().is_some_and(|length| length > settings.max_size) {
            return Err(body::too_large(settings.max_size).into());
        }

        let mut spooler = Spooler::new(&self.shared.received);
        let limit = if extent == Extent::Whole { settings.max_size } else { Extent::START_LEN };
        let ending = match self.read(&mut answer, &mut spooler, limit, exchange).await {
            Err(RequestError::Theirs(Fault { cause: Cause::TooLarge, .. })) if extent == Extent::Start => {
                Ending::Orderly
            }
            read => read?,
        };
        let (mut spool, bytes, hash) = spooler.finish()?;
        if let Some(fault) = firewall::in_body(&spool.first(firewall::HEAD_LEN)?) {
            return Err(fault.into());
        }
        if ending == Ending::Abrupt {
            let check = move || {
                body::check_whole(spool.reader()?)?;
                spool.rewind()?;
                Ok::<_, RequestError>(spool)
            };
            spool = spawn_blocking(check).await.map_err(io::Error::from)??;
        }
        answer.host.delivered();

        let transfer = &mut exchange.transfer;
        transfer.bytes = Some(bytes);
        transfer.hash = Some(hash);
        transfer.validators = validators_of(&answer.response);
        let answered = Answered { url: answer.response.url().clone(), next_link: next_link(&answer.response) };
        Ok(Content::Body(Body { _turn: Some(answer.turn), ..Body::new(spool, answered) }))
    }

    /// Fetches a page of the portal itself.
    pub(crate) async fn page(&self, url: &Url, on_timeout: OnTimeout) -> Result<Page, RequestError> {
        let attempt = |mut exchange: Exchange| async move {
            let page = Box::pin(self.try_page(url, &mut exchange)).await;
            let fault = page.as_ref().map_or_else(RequestError::as_fault, |page| page.fault.as_ref());
            let is_wanted = |fault: &Fault| fault.cause != Cause::Timeout || on_timeout == OnTimeout::Retry;
            // A page whose status means failure is still the result, if no later try does better.
            match exchange.passing(fault).filter(is_wanted) {
                None => (exchange, Ok(page)),
                passing => (exchange, Err(FailedTry { error: page, passing })),
            }
        };
        let exchange = Exchange { with_token: true, ..Exchange::new(Purpose::Catalogue, self.settings()) };
        let (_, Ok(page) | Err(page)) = self.retry(url, exchange, attempt).await;
        page
    }

    async fn try_page(&self, url: &Url, exchange: &mut Exchange) -> Result<Page, RequestError> {
        let mut answer = self.open(url.clone(), exchange).await?;
        let mut body = Vec::new();
        if self.read(&mut answer, &mut body, PAGE_LIMIT, exchange).await? == Ending::Abrupt
            && answer.response.status().is_success()
        {
            body::check_whole(&body[..])?;
        }
        let response = &answer.response;
        let fault = firewall::in_body(&body).or_else(|| head_fault(response));
        Ok(Page { url: response.url().clone(), status: response.status(), fault, body })
    }

    async fn retry<T, E, F>(
        &self,
        url: &Url,
        exchange: Exchange,
        attempt: impl FnMut(Exchange) -> F,
    ) -> (Exchange, Result<T, E>)
    where
        F: Future<Output = (Exchange, Result<T, FailedTry<E>>)>,
    {
        let delays =
            ExponentialBuilder::new().with_min_delay(FIRST_RETRY).with_jitter().with_max_times(self.settings().retries);
        let (exchange, result) = attempt
            .retry(delays)
            .sleep(sleep)
            .context(exchange)
            .when(|failed| failed.passing.is_some())
            .notify(|failed, delay| {
                let reason = failed.passing.as_ref().map_or("", |fault| &fault.detail);
                info!("retrying {} in {delay:.1?}: {}", self.loggable(url.as_str()), self.scrub(reason));
            })
            .await;
        (exchange, result.map_err(|failed| failed.error))
    }
}

impl Exchange {
    fn passing(&self, fault: Option<&Fault>) -> Option<Fault> {
        fault.filter(|fault| may_pass(fault.cause) && !self.allowance.left().is_zero()).cloned()
    }
}
