//! Calling a portal's actions.

use jhound_model::{Cause, Fault};
use url::Url;

use super::answer::{ActionResult, Envelope};
use crate::{
    Client, Error,
    error::RequestError,
    http::{OnTimeout, Page},
};

/// How much of CKAN's own message is quoted. It can be a whole query or a stack trace.
const MESSAGE_CHARS: usize = 200;

/// Where a portal's API is, and what it can do.
#[derive(Clone)]
pub(super) struct Api {
    pub(super) client: Client,
    /// It ends with a slash.
    pub(super) root: Url,
    /// Under the root: `api/3/action/`, or the like.
    pub(super) prefix: &'static str,
    pub(super) searchable: bool,
    /// The portal has said that the token makes its user a member of nothing.
    pub(super) token_is_unknown: bool,
}

/// Why a call gave no result.
pub(super) enum CallError {
    Refused(Refusal),
    Ours(Error),
}

/// What the portal did in place of giving a result.
pub(super) struct Refusal {
    pub(super) fault: Fault,
    /// `None` if no answer came.
    pub(super) status: Option<u16>,
    /// The answer was CKAN's own.
    pub(super) from_ckan: bool,
}

impl CallError {
    /// The portal's refusal. An error of ours is left for `?` to pass on.
    pub(super) fn refusal(self) -> Result<Refusal, Error> {
        match self {
            Self::Refused(refusal) => Ok(refusal),
            Self::Ours(error) => Err(error),
        }
    }
}

impl From<RequestError> for CallError {
    fn from(error: RequestError) -> Self {
        match error {
            RequestError::Theirs(fault) => Self::Refused(Refusal { fault, status: None, from_ckan: false }),
            RequestError::Ours(error) => Self::Ours(error),
        }
    }
}

/// A result, and the address from which it came in the end.
pub(super) struct Answer<T> {
    pub(super) result: T,
    pub(super) url: Url,
}

impl Api {
    pub(super) fn has_token(&self) -> bool {
        self.client.sends_token_to(self.root.as_str())
    }

    pub(super) fn action_url(&self, action: &str) -> Url {
        self.root.join(&format!("{}{action}", self.prefix)).expect("a web address takes a path")
    }

    /// Calls the action that gives a `T`.
    pub(super) async fn call<T: ActionResult>(&self, parameters: &[(&str, &str)]) -> Result<T, CallError> {
        Ok(self.request(parameters, OnTimeout::Retry).await?.result)
    }

    /// As [`call`](Self::call), where it does not matter why the portal gives no result.
    pub(super) async fn try_call<T: ActionResult>(&self, parameters: &[(&str, &str)]) -> Result<Option<T>, Error> {
        self.call(parameters).await.map(Some).or_else(|error| error.refusal().map(|_| None))
    }

    pub(super) async fn request<T: ActionResult>(
        &self,
        parameters: &[(&str, &str)],
        on_timeout: OnTimeout,
    ) -> Result<Answer<T>, CallError> {
        let mut url = self.action_url(T::ACTION);
        if !parameters.is_empty() {
            url.query_pairs_mut().extend_pairs(parameters);
        }
        let Page { url, status, fault, body } = self.client.page(&url, on_timeout).await?;
        let envelope = tokio::task::spawn_blocking(move || Envelope::<T>::parse(&body));
        let envelope = envelope.await.map_err(|panic| CallError::Ours(std::io::Error::from(panic).into()))?;

        let from_ckan = matches!(envelope, Envelope::Failure(_));
        let fault = match envelope {
            Envelope::Success(result) => return Ok(Answer { result, url }),
            Envelope::Foreign => fault.unwrap_or_else(|| Fault::new(Cause::Text, "not an answer of CKAN")),
            Envelope::Failure(message) => {
                let Fault { cause, detail } = fault.unwrap_or_else(|| Fault::new(Cause::ErrorBody, "an error"));
                let message: String = self.client.scrub(&message).chars().take(MESSAGE_CHARS).collect();
                Fault::new(cause, if message.is_empty() { detail } else { format!("{detail}: {message}") })
            }
        };
        Err(CallError::Refused(Refusal { fault, status: Some(status.as_u16()), from_ckan }))
    }
}
