//! Reading the headers of an answer.

use std::time::SystemTime;

use reqwest::{Response, header::HeaderName};

/// A header as text. Servers put raw UTF-8 in `Location`, and browsers follow it.
pub(super) fn text_of(response: &Response, name: HeaderName) -> Option<String> {
    Some(String::from_utf8_lossy(response.headers().get(name)?.as_bytes()).into_owned())
}

pub(super) fn date_of(response: &Response, name: HeaderName) -> Option<SystemTime> {
    httpdate::parse_http_date(text_of(response, name)?.trim()).ok()
}
