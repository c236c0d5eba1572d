//! Fetching a host's robots.txt, and what holds where that fails, as RFC 9309 has it.

use std::time::Duration;

use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::{Cause, Fault};
use tokio::time::Instant;
use url::Url;

use super::{
    classify::head_fault,
    client::Client,
    exchange::{Exchange, Purpose},
    host::GIVEN_UP_FOR,
    robots_cache::Rules,
    robots_txt::RobotsTxt,
};
use crate::error::RequestError;

/// The least that the RFC asks a crawler to read.
const LIMIT: u64 = 500 << 10;

impl Client {
    /// Gives the delay that the address's host asks for. Fails if the address is forbidden, or if nobody can tell.
    pub(super) async fn check_robots(&self, url: &Url) -> Result<Duration, RequestError> {
        let asked = Instant::now();
        let entry = self.pool.robots().of(url.origin());
        let mut rules = entry.lock().await;
        loop {
            let timeouts = match &*rules {
                Rules::Known(robots) if robots.allows(url) => return Ok(robots.crawl_delay),
                Rules::Known(_) => {
                    let detail = "its host's robots.txt forbids it; --ignore-robots fetches it";
                    return Err(Fault::new(Cause::Robots, detail).into());
                }
                Rules::Unreachable { fault, until, .. } if asked <= *until => return Err(fault.clone().into()),
                Rules::Unreachable { timeouts, .. } => *timeouts,
                Rules::NotAsked => 0,
            };
            *rules = match self.fetch_robots(url).await {
                Ok(robots) => Rules::Known(robots),
                Err(error) => self.rules_after(error.fault()?, timeouts),
            };
        }
    }

    /// What holds where the file could not be had.
    fn rules_after(&self, fault: Fault, earlier_timeouts: usize) -> Rules {
        let timeouts = match fault.cause {
            // Its redirects lead nowhere that we go, which the RFC counts as no file.
            Cause::RedirectLoop | Cause::BadUrl | Cause::UnsupportedScheme | Cause::PrivateAddress => {
                return Rules::Known(RobotsTxt::default());
            }
            Cause::Timeout => earlier_timeouts + 1,
            _ => 0,
        };
        // It is tried as often as one address is, and not that often for each address of its host.
        let rest = if timeouts > self.settings().retries { GIVEN_UP_FOR } else { Duration::ZERO };
        Rules::Unreachable { fault, until: Instant::now() + rest, timeouts }
    }

    /// Boxed, since it is a request made in the midst of a request.
    fn fetch_robots<'a>(&'a self, url: &'a Url) -> BoxFuture<'a, Result<RobotsTxt, RequestError>> {
        async move {
            let url = url.join("/robots.txt").expect("a web address takes a path");
            let mut exchange = Exchange::new(Purpose::Robots, self.settings());
            let mut answer = self.open(url, &mut exchange).await?;
            match head_fault(&answer.response) {
                Some(Fault { cause: cause @ (Cause::ServerError | Cause::RateLimited), detail }) => {
                    return Err(Fault::new(cause, format!("{detail} for robots.txt")).into());
                }
                Some(_) => return Ok(RobotsTxt::default()),
                None => {}
            }
            let mut text = Vec::new();
            match self.read(&mut answer, &mut text, LIMIT, &mut exchange).await {
                Ok(_) => {}
                // Half a line could forbid far more than the whole.
                Err(RequestError::Theirs(fault)) if fault.cause == Cause::TooLarge => {
                    text.truncate(memchr::memrchr2(b'\n', b'\r', &text).unwrap_or_default());
                }
                Err(error) => return Err(error),
            }
            Ok(RobotsTxt::parse(&text))
        }
        .boxed()
    }
}
