//! Posting the news to an address that the user gave.

use std::fmt;

use reqwest::header::CONTENT_TYPE;
use url::Url;

use super::{
    classify::transport_error,
    pool::{Reach, build},
};
use crate::{Error, Settings, error::RequestError};

/// Where news is posted. Whoever knows the address can post there too, so no part of it is ever shown.
#[derive(Clone)]
pub struct Webhook(Url);

/// Why news was not posted.
#[derive(Debug, thiserror::Error)]
pub enum WebhookError {
    /// The text is no address.
    #[error("the webhook is not a web address; give one that starts with https://")]
    BadAddress,
    /// It answered with something other than a success.
    #[error("the webhook answered HTTP {0}")]
    Refused(reqwest::StatusCode),
    /// It did not answer.
    #[error("the webhook gave no answer ({0})")]
    Unreachable(jhound_model::Cause),
    /// This machine could not ask.
    #[error(transparent)]
    Local(#[from] Error),
}

impl Webhook {
    /// Space and a byte-order mark round the address, as in a saved file, are no part of it.
    pub fn new(address: &str) -> Result<Self, WebhookError> {
        let url = Url::parse(address.trim_start_matches('\u{feff}').trim()).ok();
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or(WebhookError::BadAddress)?;
        Ok(Self(url))
    }

    /// Posts some JSON, once. Only a success counts: a redirect would turn the request into one without the news.
    pub async fn post(&self, json: String, settings: &Settings) -> Result<(), WebhookError> {
        tracing::info!("posting the news to the webhook");
        // The user named it, so it may lie in a private network.
        let request = build(Reach::Any, settings)?.post(self.0.clone());
        let request = request.header(CONTENT_TYPE, "application/json").timeout(settings.timeout).body(json);
        match request.send().await.map_err(|error| transport_error(&error, &self.0)) {
            Ok(answer) if answer.status().is_success() => Ok(()),
            Ok(answer) => Err(WebhookError::Refused(answer.status())),
            // The detail of the fault names the host, which for some services is the secret.
            Err(RequestError::Theirs(fault)) => Err(WebhookError::Unreachable(fault.cause)),
            Err(RequestError::Ours(error)) => Err(error.into()),
        }
    }
}

impl fmt::Debug for Webhook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Webhook")
    }
}
