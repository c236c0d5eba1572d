//! robots.txt, as RFC 9309 has it.

use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::{Cause, Fault};
use texting_robots::Robot;
use tokio::time::Instant;
use url::Url;

use super::{
    body,
    classify::status_fault,
    client::Client,
    exchange::{Exchange, Purpose},
    robots_cache::Rules,
};
use crate::error::RequestError;

/// The least that the RFC asks a crawler to read.
const LIMIT: u64 = 500 << 10;

impl Rules {
    /// What holds where the file could not be had.
    fn after(fault: Fault) -> Self {
        match fault.cause {
            // Its redirects lead nowhere that we go, which the RFC counts as no file.
            Cause::RedirectLoop | Cause::BadUrl | Cause::UnsupportedScheme | Cause::PrivateAddress => Self::None,
            _ => Self::Unreachable(Instant::now(), fault),
        }
    }
}

impl Client {
    /// Fails if the address is forbidden, or if nobody can tell.
    pub(super) async fn check_robots(&self, url: &Url) -> Result<(), RequestError> {
        let asked = Instant::now();
        let entry = self.pool.robots().of(url.origin());
        let mut rules = entry.lock().await;
        if matches!(*rules, Rules::NotAsked) || matches!(*rules, Rules::Unreachable(at, _) if at < asked) {
            *rules = match self.fetch_robots(url).await {
                Ok(rules) => rules,
                Err(error) => Rules::after(error.fault()?),
            };
        }
        match &*rules {
            Rules::Unreachable(_, fault) => Err(fault.clone().into()),
            Rules::Some(robot) if !robot.allowed(url.as_str()) => {
                Err(Fault::new(Cause::Robots, "its host's robots.txt forbids it; --ignore-robots fetches it").into())
            }
            _ => Ok(()),
        }
    }

    /// Boxed, since it is a request made in the midst of a request.
    fn fetch_robots<'a>(&'a self, url: &'a Url) -> BoxFuture<'a, Result<Rules, RequestError>> {
        async move {
            let url = url.join("/robots.txt").expect("a web address takes a path");
            let mut exchange = Exchange { purpose: Purpose::Robots, ..Exchange::default() };
            let mut answer = self.open(url, &mut exchange).await?;
            match status_fault(answer.response.status()) {
                Some(Fault { cause: cause @ (Cause::ServerError | Cause::RateLimited), detail }) => {
                    return Err(Fault::new(cause, format!("{detail} for robots.txt")).into());
                }
                Some(_) => return Ok(Rules::None),
                None => {}
            }
            let mut text = Vec::new();
            let read = body::read(&mut answer.response, &mut text, LIMIT, self.settings().timeout).await;
            if !matches!(&read, Err(RequestError::Theirs(fault)) if fault.cause == Cause::TooLarge) {
                read.inspect_err(|error| exchange.blame(&answer.host, error))?;
            }
            Ok(Robot::new("jhound", &text).map_or(Rules::None, Rules::Some))
        }
        .boxed()
    }
}
