//! Asking the API of a platform that lives at the top of its site.

use jhound_model::{Cause, Fault};
use serde_json::Value;
use url::Url;

use super::{Coverage, entry, lenient};
use crate::{
    Client, Error, address,
    error::RequestError,
    http::{OnTimeout, Page},
};

/// A site whose API has been found.
#[derive(Clone)]
pub(super) struct Site {
    pub(super) client: Client,
    /// It ends with a slash.
    pub(super) root: Url,
}

/// The addresses that were tried in vain, for the error that says so.
pub(super) struct Attempts<'a> {
    client: &'a Client,
    /// What was looked for.
    platform: &'static str,
    refusals: Vec<(String, Fault)>,
    /// Why the last request that got no answer got none.
    silence: Option<Fault>,
}

impl<'a> Attempts<'a> {
    pub(super) fn new(client: &'a Client, platform: &'static str) -> Self {
        Self { client, platform, refusals: Vec::new(), silence: None }
    }

    /// Notes an answer that was not the platform's.
    pub(super) fn refused(&mut self, url: &Url, fault: Option<Fault>) {
        let fault = fault.unwrap_or_else(|| Fault::new(Cause::Text, "some other answer"));
        self.refusals.push((address::without_query(url), fault));
    }

    /// Notes that no answer came. A site that times out is probed no further.
    pub(super) fn unanswered(&mut self, fault: Fault) -> Result<(), Error> {
        if fault.cause == Cause::Timeout {
            return Err(Error::Unreachable { address: self.client.home().to_string(), fault });
        }
        self.silence = Some(fault);
        Ok(())
    }

    /// A site that answers over HTTPS is not asked again in the clear.
    pub(super) fn has_answer(&self) -> bool {
        !self.refusals.is_empty()
    }

    pub(super) fn into_error(self) -> Error {
        let address = self.client.home().to_string();
        let cause = match (self.refusals.first(), self.silence) {
            (None, Some(fault)) if fault.cause != Cause::ConnectionLost => {
                return Error::Unreachable { address, fault };
            }
            (Some((_, fault)), _) => fault.cause,
            (None, _) => Cause::ConnectionLost,
        };
        let tried = self.refusals.iter().map(|(url, fault)| format!("{url} ({fault})")).collect();
        Error::NoCatalogue { platform: self.platform, address, tried, hint: "", cause }
    }
}

impl Site {
    /// The site at the client's address, and what it answers at `path`, if that has all these `keys`.
    ///
    /// A site may answer any path with 200, so only the keys tell.
    pub(super) async fn find(
        client: &Client,
        platform: &'static str,
        path: impl Fn(&Url) -> String,
        keys: &[&str],
    ) -> Result<(Self, Value), Error> {
        let mut attempts = Attempts::new(client, platform);
        for pasted in client.home().readings() {
            let root = pasted.join("/").expect("a web address takes a path");
            let url = root.join(&path(&root)).expect("a web address takes a path");
            let page = match client.page(&url, OnTimeout::GiveUp).await {
                Ok(page) => page,
                Err(error) => {
                    attempts.unanswered(error.fault()?)?;
                    continue;
                }
            };
            // Where redirects have led to the same API on another host, the portal has moved there.
            let root = page.url.join("/").ok().filter(|_| page.url.path() == url.path()).unwrap_or(root);
            match json_of(page).await {
                Ok(answer) if keys.iter().all(|key| answer.get(key).is_some()) => {
                    return Ok((Self { client: client.clone(), root }, answer));
                }
                Ok(_) => attempts.refused(&url, None),
                Err(error) => attempts.refused(&url, Some(error.fault()?)),
            }
            break;
        }
        Err(attempts.into_error())
    }

    pub(super) fn name(&self) -> &str {
        self.root.as_str().trim_end_matches('/')
    }

    /// A page of a listing, which must have the array `key`. Where it has not, the coverage is told of the shortfall.
    pub(super) async fn page(&self, path: &str, key: &str, coverage: &mut Coverage) -> Result<Option<Value>, Error> {
        let url = self.root.join(path).expect("a web address takes a path");
        let answer = async { json_of(self.client.page(&url, OnTimeout::Retry).await?).await }.await;
        let fault = match answer {
            Ok(answer) if answer[key].is_array() => return Ok(Some(answer)),
            Ok(_) => Fault::new(Cause::ErrorBody, "it holds no datasets"),
            Err(error) => error.fault()?,
        };
        coverage.shortfall = Some(Fault::new(fault.cause, format!("a page of the catalogue failed: {fault}")));
        Ok(None)
    }
}

async fn json_of(Page { fault, body, .. }: Page) -> Result<Value, RequestError> {
    if let Some(fault) = fault {
        return Err(fault.into());
    }
    let parsed = tokio::task::spawn_blocking(move || lenient::parse(&body, entry::read));
    Ok(parsed.await.map_err(std::io::Error::from)?.map_err(|_| Fault::new(Cause::Text, "not JSON"))?)
}

/// Each segment is escaped, so that a name cannot lead elsewhere.
pub(super) fn under(root: &Url, segments: &[&str]) -> String {
    let mut url = root.clone();
    url.path_segments_mut().expect("a web address has a path").pop_if_empty().extend(segments);
    url.into()
}
