//! From statuses and error types to causes. Message text is never read.

use std::{
    error::Error as StdError,
    io, iter,
    time::{Duration, SystemTime},
};

use jhound_model::{Cause, Fault, host_of};
use reqwest::{
    Response, StatusCode,
    header::{CONTENT_RANGE, DATE, HeaderName, RETRY_AFTER},
};
use url::Url;

use super::{
    firewall,
    headers::{date_of, text_of},
};
use crate::{
    address,
    error::{RequestError, is_out_of_handles},
};

/// What a final status means, if it means that there is no document.
fn status_fault(status: StatusCode) -> Option<Fault> {
    let cause = match status.as_u16() {
        202 => Cause::Pending,
        200..=299 => return None,
        401 | 403 => Cause::Forbidden,
        404 | 410 => Cause::NotFound,
        // Our own proxy wants a login, or our request was slow: neither is the publisher's doing.
        407 => Cause::Connect,
        408 => Cause::Timeout,
        429 => Cause::RateLimited,
        500.. => Cause::ServerError,
        _ => Cause::HttpError,
    };
    let reason = status.canonical_reason().unwrap_or_default();
    Some(Fault::new(cause, format!("HTTP {} {reason}", status.as_u16()).trim_end()))
}

/// What an answer's head means, if it means that there is no document. A firewall's challenge may have any status.
pub(super) fn head_fault(response: &Response) -> Option<Fault> {
    firewall::in_headers(response).or_else(|| status_fault(response.status()))
}

/// The fault of a 206 that does not say that it holds the whole file. No range was asked for.
pub(super) fn partial_fault(response: &Response) -> Option<Fault> {
    let is_whole = || {
        let range = text_of(response, CONTENT_RANGE)?;
        let (last, size) = range.trim().strip_prefix("bytes 0-")?.split_once('/')?;
        Some(last.parse::<u64>().ok()?.checked_add(1)? == size.parse::<u64>().ok()?)
    };
    let is_partial = response.status() == StatusCode::PARTIAL_CONTENT && is_whole() != Some(true);
    is_partial
        .then(|| Fault::new(Cause::Truncated, "HTTP 206 Partial Content: the server sent only a part of the file"))
}

pub(super) fn transport_error(error: &reqwest::Error, url: &Url) -> RequestError {
    let chain = || chain_of(error);
    if let Some(refusal) = chain().find_map(|error| error.downcast_ref::<Fault>()) {
        return refusal.clone().into();
    }
    let mut codes = chain().filter_map(|error| error.downcast_ref::<io::Error>()?.raw_os_error());
    if let Some(code) = codes.find(|&code| is_out_of_handles(code)) {
        return io::Error::from_raw_os_error(code).into();
    }

    let host = error.proxy_url().map_or_else(
        || host_of(url).unwrap_or_default(),
        |proxy| format!("the proxy {}", host_of(proxy).unwrap_or_default()),
    );
    // The outermost message quotes the address, whose query may be a secret.
    let reason = chain().skip(1).last().map_or_else(|| "no reason given".into(), ToString::to_string);
    let fault = if error.is_builder() {
        Fault::new(Cause::BadUrl, format!("the address cannot be requested: {reason}"))
    } else if error.is_dns() && error.proxy_url().is_none() && address::has_dotless_name(url) {
        Fault::new(Cause::BadUrl, format!("{host} is no host name"))
    } else if error.is_dns() {
        Fault::new(Cause::Dns, format!("cannot resolve {host}: {reason}"))
    } else if error.is_timeout() {
        Fault::new(Cause::Timeout, format!("{host} did not answer in time"))
    } else if let Some(refusal) = chain().find_map(|error| error.downcast_ref()) {
        let advice = if jhound_tls::lacks_authority(refusal) { "; --ca-file trusts another authority" } else { "" };
        Fault::new(Cause::Tls, format!("no secure connection to {host}: {}{advice}", jhound_tls::explain(refusal)))
    } else if ends_early(error) && error.is_connect() {
        let reason = "it hung up during the TLS handshake, as a server may that has only old ciphers";
        Fault::new(Cause::Connect, format!("cannot connect to {host}: {reason}"))
    } else if ends_early(error) {
        Fault::new(Cause::ConnectionLost, format!("the answer from {host} broke off before its end"))
    } else if error.is_connect() {
        Fault::new(Cause::Connect, format!("cannot connect to {host}: {reason}"))
    } else {
        Fault::new(Cause::ConnectionLost, format!("the answer from {host} broke off: {reason}"))
    };
    fault.into()
}

/// Whether the server closed the connection while more was expected, of HTTP or of TLS.
pub(super) fn ends_early(error: &reqwest::Error) -> bool {
    chain_of(error)
        .filter_map(|error| error.downcast_ref::<io::Error>())
        .any(|error| error.kind() == io::ErrorKind::UnexpectedEof)
}

fn chain_of(error: &reqwest::Error) -> impl Iterator<Item = &(dyn StdError + 'static)> {
    iter::successors(Some(error as &(dyn StdError + 'static)), |&error| beneath(error))
}

/// `io::Error::source` skips the error that it wraps, which is the one that we look for.
fn beneath<'a>(error: &'a (dyn StdError + 'static)) -> Option<&'a (dyn StdError + 'static)> {
    match error.downcast_ref::<io::Error>() {
        Some(error) => error.get_ref().map(|inner| inner as _),
        None => error.source(),
    }
}

/// Whether another try may go better.
pub(super) fn may_pass(cause: Cause) -> bool {
    use Cause::*;
    matches!(cause, RateLimited | ServerError | Dns | Connect | Timeout | ConnectionLost)
}

/// How long a host asks to be left alone. A date is read by the server's own clock where it shows one.
pub(super) fn retry_after(response: &Response) -> Option<Duration> {
    let now = date_of(response, DATE).unwrap_or_else(SystemTime::now);
    let number = |name| text_of(response, name)?.trim().parse::<u64>().ok();
    // A quota that is spent says when it is renewed, in seconds since the epoch.
    let renewal = || {
        let is_spent = number(HeaderName::from_static("x-ratelimit-remaining")) == Some(0);
        let seconds = number(HeaderName::from_static("x-ratelimit-reset")).filter(|_| is_spent)?;
        SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds))?.duration_since(now).ok()
    };
    let by_date = || Some(date_of(response, RETRY_AFTER)?.duration_since(now).unwrap_or_default());
    number(RETRY_AFTER).map(Duration::from_secs).or_else(by_date).or_else(renewal)
}
