//! One try at an address: a request, and one more for each redirect.

use std::{io::Write, sync::Arc, time::Duration};

use jhound_model::{Cause, Fault, Redirect, Transfer, Validators};
use reqwest::{RequestBuilder, Response, StatusCode, header};
use tokio::{
    sync::OwnedSemaphorePermit,
    time::{Instant, timeout},
};
use tracing::info;
use url::Url;

use super::{
    allowance::Allowance,
    body::{self, Ending, Limits},
    classify::{head_fault, retry_after, transport_error},
    client::{Client, Turn},
    conditional::conditions,
    cookies::Cookies,
    headers::{location_of, text_of},
    host::Host,
};
use crate::{Settings, Token, address, error::RequestError};

/// Browsers follow twenty. No sound link to a file needs half of that.
const MAX_REDIRECTS: usize = 10;

/// What an address is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Document,
    Robots,
    /// The portal's API or home page. Its failures say nothing of the portal's files: search may be all that is down.
    Catalogue,
}

impl Purpose {
    /// The `Accept` header. Some servers give a web page unless JSON is preferred, and others refuse unless anything will do.
    fn media_types(self) -> &'static str {
        match self {
            Self::Document => "application/json, application/geo+json;q=0.9, application/ld+json;q=0.8, */*;q=0.1",
            Self::Catalogue => "application/json, */*;q=0.1",
            Self::Robots => "*/*",
        }
    }
}

/// A request, and what its last try showed.
pub(super) struct Exchange {
    pub(super) purpose: Purpose,
    /// Send the token, while the address is the token's own.
    pub(super) with_token: bool,
    pub(super) known: Validators,
    /// Dropped when the first request is under way.
    pub(super) queue_slot: Option<OwnedSemaphorePermit>,
    pub(super) allowance: Allowance,
    pub(super) transfer: Transfer,
    /// The last try that failed for a cause of its own, and not because its host had been given up.
    pub(super) last_failure: Option<(Transfer, Fault)>,
}

/// A final answer whose body has yet to be read.
pub(super) struct Answer {
    pub(super) response: Response,
    pub(super) host: Arc<Host>,
    pub(super) turn: Turn,
}

impl Client {
    /// Follows redirects to an answer of any other status.
    pub(super) async fn open(&self, mut url: Url, exchange: &mut Exchange) -> Result<Answer, RequestError> {
        let mut cookies = Cookies::default();
        let mut with_token = exchange.with_token;
        exchange.transfer = Transfer::default();
        loop {
            let http_client = self.http_client(&url).await?;
            let mut crawl_delay = Duration::ZERO;
            if exchange.purpose == Purpose::Document && self.obeys_robots_of(&url) {
                crawl_delay = self.check_robots(&url).await?;
            }
            // Once a redirect has left the token's origin, another site is choosing the address.
            with_token &= self.sends_token_to(url.as_str());
            let token = self.token().filter(|_| with_token);
            let request = self.request(http_client, &url, token, exchange, &cookies);
            let host = self.host(&url);
            let turn = self.turn_after_delay(&host, exchange.purpose, crawl_delay).await?;
            let response = self.send(request, &url, &host, exchange).await?;
            let answer = Answer { response, host, turn };

            let status = answer.response.status().as_u16();
            let is_redirect = matches!(status, 301..=303 | 307 | 308);
            let Some(location) = location_of(&answer.response).filter(|_| is_redirect) else {
                return Ok(answer);
            };
            if exchange.transfer.redirects.len() == MAX_REDIRECTS {
                return Err(Fault::new(Cause::RedirectLoop, format!("more than {MAX_REDIRECTS} redirects")).into());
            }
            cookies.remember(&answer.response);
            let next = url.join(&location);
            let next = next.map_err(|error| Fault::new(Cause::BadUrl, format!("redirected to no address: {error}")))?;
            exchange.transfer.redirects.push(Redirect { status, to: address::without_query(&next) });
            url = address::checked(next)?;
        }
    }

    fn request(
        &self,
        http_client: &reqwest::Client,
        url: &Url,
        token: Option<&Token>,
        exchange: &Exchange,
        cookies: &Cookies,
    ) -> RequestBuilder {
        let mut request = http_client
            .get(url.clone())
            .header(header::ACCEPT_ENCODING, "gzip")
            .header(header::ACCEPT, exchange.purpose.media_types());
        let token = token.and_then(|token| token.header_for(url));
        if let Some((name, value)) = token {
            request = request.header(name, value);
        }
        if let Some((user, password)) = self.home().login_for(url)
            && token.is_none_or(|(name, _)| name != header::AUTHORIZATION)
        {
            request = request.basic_auth(user, Some(password));
        }

        if let Some(cookies) = cookies.header_for(url) {
            request = request.header(header::COOKIE, cookies);
        }
        for (name, value) in conditions(&exchange.known, url) {
            if let Ok(value) = header::HeaderValue::try_from(value) {
                request = request.header(name, value);
            }
        }
        request.headers(self.headers_for(url))
    }

    /// Sends one request, and tells the host's record how that went.
    async fn send(
        &self,
        request: RequestBuilder,
        url: &Url,
        host: &Host,
        exchange: &mut Exchange,
    ) -> Result<Response, RequestError> {
        exchange.queue_slot = None;

        info!("fetching {}", self.loggable(url.as_str()));
        let started = Instant::now();
        let limit = self.settings().timeout;
        let left = exchange.allowance.left();
        let sent = match timeout(limit.min(left), request.send()).await {
            Ok(sent) => sent.map_err(|error| transport_error(&error, url)),
            Err(_) if left <= limit => Err(exchange.allowance.fault().into()),
            Err(_) => Err(Fault::new(Cause::Timeout, format!("{} did not answer in {limit:?}", host.name)).into()),
        };
        exchange.spend(started.elapsed());
        let response = sent.inspect_err(|error| exchange.blame(host, error))?;

        let status = response.status();
        info!("{status} after {:.0?} from {}", started.elapsed(), self.loggable(url.as_str()));
        exchange.transfer.status = Some(status.as_u16());
        exchange.transfer.content_type = text_of(&response, header::CONTENT_TYPE);
        match head_fault(&response) {
            Some(fault) if matches!(fault.cause, Cause::RateLimited | Cause::ServerError) => {
                let asked = retry_after(&response);
                if status == StatusCode::TOO_MANY_REQUESTS
                    || status == StatusCode::SERVICE_UNAVAILABLE && asked.is_some()
                {
                    host.refused(asked, fault.cause, self.settings().max_time);
                }
                exchange.blame(host, &fault.into());
            }
            Some(_) => host.answered(),
            // A success counts once its body has come.
            None => {}
        }
        Ok(response)
    }

    /// Copies an answer's body into `sink`, up to `size` bytes.
    pub(super) async fn read(
        &self,
        answer: &mut Answer,
        sink: &mut impl Write,
        size: u64,
        exchange: &mut Exchange,
    ) -> Result<Ending, RequestError> {
        let started = Instant::now();
        let limits = Limits { size, stall: self.settings().timeout, time: exchange.allowance };
        let read = body::read(&mut answer.response, sink, limits).await;
        exchange.spend(started.elapsed());
        read.inspect_err(|error| exchange.blame(&answer.host, error))
    }
}

impl Exchange {
    pub(super) fn new(purpose: Purpose, settings: &Settings) -> Self {
        Self {
            purpose,
            with_token: false,
            known: Validators::default(),
            queue_slot: None,
            allowance: Allowance::new(purpose, settings),
            transfer: Transfer::default(),
            last_failure: None,
        }
    }

    fn spend(&mut self, time: Duration) {
        self.transfer.elapsed += time;
        self.allowance.spend(time);
    }

    fn blame(&self, host: &Host, error: &RequestError) {
        if let RequestError::Theirs(fault) = error
            && self.purpose != Purpose::Catalogue
        {
            host.failed(fault);
        }
    }
}
