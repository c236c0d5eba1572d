//! One try at an address: a request, and one more for each redirect.

use std::{collections::BTreeMap, sync::Arc};

use jhound_model::{Cause, Fault, Redirect, Transfer, Validators};
use reqwest::{RequestBuilder, Response, StatusCode, header};
use tokio::{
    sync::OwnedSemaphorePermit,
    time::{Instant, timeout},
};
use tracing::info;
use url::Url;

use super::{
    classify::{retry_after, status_fault, transport_error},
    client::{Client, Turn},
    conditional::conditions,
    headers::text_of,
    host::Host,
};
use crate::{Token, address, error::RequestError};

/// Browsers follow twenty. No sound link to a file needs half of that.
const MAX_REDIRECTS: usize = 10;

/// What an address is asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    #[default]
    Document,
    Robots,
    /// The portal's API or home page. Its failures say nothing of the portal's files: search may be all that is down.
    Catalogue,
}

/// A request, and what its last try showed.
#[derive(Default)]
pub(super) struct Exchange {
    pub(super) purpose: Purpose,
    /// Send the token, while the address is the token's own.
    pub(super) with_token: bool,
    pub(super) known: Validators,
    /// Dropped when the first request is under way.
    pub(super) queue_slot: Option<OwnedSemaphorePermit>,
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

/// Cookies by origin and name. Some sites set one and redirect to themselves, which without it looks like a loop.
type Cookies = BTreeMap<(String, String), String>;

impl Client {
    /// Follows redirects to an answer of any other status.
    pub(super) async fn open(&self, mut url: Url, exchange: &mut Exchange) -> Result<Answer, RequestError> {
        let mut cookies = Cookies::new();
        let mut with_token = exchange.with_token;
        exchange.transfer = Transfer::default();
        loop {
            let http_client = self.http_client(&url).await?;
            if exchange.purpose == Purpose::Document && self.obeys_robots_of(&url) {
                self.check_robots(&url).await?;
            }
            // Once a redirect has left the token's origin, another site is choosing the address.
            with_token &= self.sends_token_to(url.as_str());
            let token = self.token().filter(|_| with_token);
            let request = self.request(http_client, &url, token, &exchange.known, &cookies);
            let answer = self.send(request, &url, exchange).await?;

            let status = answer.response.status().as_u16();
            let is_redirect = matches!(status, 301..=303 | 307 | 308);
            let Some(location) = text_of(&answer.response, header::LOCATION).filter(|_| is_redirect) else {
                return Ok(answer);
            };
            if exchange.transfer.redirects.len() == MAX_REDIRECTS {
                return Err(Fault::new(Cause::RedirectLoop, format!("more than {MAX_REDIRECTS} redirects")).into());
            }
            remember_cookies(&mut cookies, &answer.response);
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
        known: &Validators,
        cookies: &Cookies,
    ) -> RequestBuilder {
        let mut request = http_client.get(url.clone()).header(header::ACCEPT_ENCODING, "gzip");
        let token = token.and_then(|token| token.header_for(url));
        if let Some((name, value)) = token {
            request = request.header(name, value);
        }
        if let Some((user, password)) = self.home().login_for(url)
            && token.is_none_or(|(name, _)| name != header::AUTHORIZATION)
        {
            request = request.basic_auth(user, Some(password));
        }

        let origin = url.origin().ascii_serialization();
        let own = cookies.iter().filter(|((from, _), _)| *from == origin);
        let cookies = own.map(|((_, name), value)| format!("{name}={value}")).reduce(|all, one| all + "; " + &one);
        for (name, value) in conditions(known, url).into_iter().chain(cookies.map(|all| (header::COOKIE, all))) {
            if let Ok(value) = header::HeaderValue::try_from(value) {
                request = request.header(name, value);
            }
        }
        request
    }

    /// Sends one request when its turn comes, and tells the host's record how that went.
    async fn send(&self, request: RequestBuilder, url: &Url, exchange: &mut Exchange) -> Result<Answer, RequestError> {
        let host = self.host(url);
        let turn = self.turn(&host, exchange.purpose).await?;
        exchange.queue_slot = None;

        info!("fetching {}", self.loggable(url.as_str()));
        let started = Instant::now();
        let limit = self.settings().timeout;
        let sent = match timeout(limit, request.send()).await {
            Ok(sent) => sent.map_err(|error| transport_error(&error, url)),
            Err(_) => Err(Fault::new(Cause::Timeout, format!("{} did not answer in {limit:?}", host.name)).into()),
        };
        exchange.transfer.elapsed += started.elapsed();
        let response = sent.inspect_err(|error| exchange.blame(&host, error))?;

        let status = response.status();
        info!("{status} after {:.0?} from {}", started.elapsed(), self.loggable(url.as_str()));
        exchange.transfer.status = Some(status.as_u16());
        exchange.transfer.content_type = text_of(&response, header::CONTENT_TYPE);
        match status_fault(status) {
            Some(fault) if matches!(fault.cause, Cause::RateLimited | Cause::ServerError) => {
                let asked = retry_after(&response);
                if status == StatusCode::TOO_MANY_REQUESTS
                    || status == StatusCode::SERVICE_UNAVAILABLE && asked.is_some()
                {
                    host.refused(asked, fault.cause);
                }
                exchange.blame(&host, &fault.into());
            }
            Some(_) => host.answered(),
            // A success counts once its body has come.
            None => {}
        }
        Ok(Answer { response, host, turn })
    }
}

impl Exchange {
    pub(super) fn blame(&self, host: &Host, error: &RequestError) {
        if let RequestError::Theirs(fault) = error
            && self.purpose != Purpose::Catalogue
        {
            host.failed(fault);
        }
    }
}

fn remember_cookies(cookies: &mut Cookies, response: &Response) {
    let origin = response.url().origin().ascii_serialization();
    let lines = response.headers().get_all(header::SET_COOKIE).into_iter().filter_map(|line| line.to_str().ok());
    for (name, value) in lines.filter_map(|line| line.split(';').next()?.split_once('=')) {
        cookies.insert((origin.clone(), name.trim().into()), value.trim().into());
    }
}
