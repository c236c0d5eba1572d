//! Reading the headers of an answer.

use std::time::SystemTime;

use percent_encoding::{CONTROLS, percent_encode};
use reqwest::{
    Response,
    header::{HeaderName, LOCATION},
};

/// A header as text.
pub(super) fn text_of(response: &Response, name: HeaderName) -> Option<String> {
    Some(String::from_utf8_lossy(response.headers().get(name)?.as_bytes()).into_owned())
}

pub(super) fn date_of(response: &Response, name: HeaderName) -> Option<SystemTime> {
    httpdate::parse_http_date(text_of(response, name)?.trim()).ok()
}

/// Where a redirect leads. Servers put raw UTF-8 or Latin-1 there, and want the same bytes back.
pub(super) fn location_of(response: &Response) -> Option<String> {
    Some(percent_encode(response.headers().get(LOCATION)?.as_bytes(), CONTROLS).to_string())
}
