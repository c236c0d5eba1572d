//! Calling a portal's API.

use jhound_model::{Cause, Fault};
use url::Url;

use super::answer::{ActionResult, Envelope, IsMember};
use crate::{
    Client, Error,
    error::Miss,
    http::{Page, status_fault},
};

/// A portal whose API has been found.
#[derive(Clone)]
pub struct Portal {
    pub(super) client: Client,
    /// It ends with a slash.
    pub(super) root: Url,
    /// Under the root: `api/3/action/`, or the like.
    pub(super) prefix: &'static str,
    pub(super) searchable: bool,
    /// The portal has said that the token makes its user a member of nothing.
    pub(super) is_stranger: bool,
}

/// Why a call gave no result.
pub(super) struct Refusal {
    pub(super) fault: Fault,
    /// `None` if no answer came.
    pub(super) status: Option<u16>,
    /// The answer was CKAN's own.
    pub(super) from_ckan: bool,
}

/// A result, and the address from which it came in the end.
pub(super) type Called<T> = Result<(T, Url), Refusal>;

impl Portal {
    /// The address that names this portal, whichever of its pages the user pasted.
    pub fn root(&self) -> &str {
        self.root.as_str().trim_end_matches('/')
    }

    /// The client for its resources.
    pub fn client(&self) -> Client {
        self.client.at_root(self.root())
    }

    /// Whether a listing should hold private datasets: only search shows them, and only for a token.
    pub fn shows_private(&self) -> bool {
        self.searchable && self.is_signed() && !self.is_stranger
    }

    /// CKAN answers an expired token as it does none, and its private datasets would then seem to have been deleted.
    pub(super) async fn with_token_tried(self) -> Result<Self, Error> {
        if !self.shows_private() {
            return Ok(self);
        }
        let answer = self.call::<IsMember>(&[("permission", "read")], false).await?;
        Ok(Self { is_stranger: matches!(answer, Ok((IsMember(false), _))), ..self })
    }

    pub(super) fn is_signed(&self) -> bool {
        self.client.signs(self.root())
    }

    pub(super) fn action_url(&self, action: &str) -> Url {
        self.root.join(&format!("{}{action}", self.prefix)).expect("a web address takes a path")
    }

    pub(super) async fn call<T: ActionResult>(
        &self,
        parameters: &[(&str, &str)],
        retry_timeouts: bool,
    ) -> Result<Called<T>, Error> {
        let mut url = self.action_url(T::ACTION);
        if !parameters.is_empty() {
            url.query_pairs_mut().extend_pairs(parameters);
        }
        let Page { url, status, body } = match Miss::split(self.client.page(&url, retry_timeouts).await)? {
            Ok(page) => page,
            Err(fault) => return Ok(Err(Refusal { fault, status: None, from_ckan: false })),
        };
        let envelope = tokio::task::spawn_blocking(move || Envelope::<T>::parse(&body));
        let envelope = envelope.await.map_err(std::io::Error::from)?;

        let fault = status_fault(status);
        let (fault, from_ckan) = match envelope {
            Envelope::Success(result) => return Ok(Ok((result, url))),
            Envelope::Foreign => (fault.unwrap_or_else(|| Fault::new(Cause::Text, "not an answer of CKAN")), false),
            Envelope::Failure(message) => {
                let Fault { cause, detail } = fault.unwrap_or_else(|| Fault::new(Cause::ErrorBody, "an error"));
                let message: String = self.client.scrub(&message).chars().take(200).collect();
                (Fault::new(cause, if message.is_empty() { detail } else { format!("{detail}: {message}") }), true)
            }
        };
        Ok(Err(Refusal { fault, status: Some(status.as_u16()), from_ckan }))
    }
}
