//! Conditional requests: which validators are kept, where they are sent, and when a 304 is believed.
//!
//! A 304 that is wrongly believed hides a change for good, and one that is wrongly doubted costs one download.

use std::time::{Duration, SystemTime};

use jhound_model::Validators;
use reqwest::{
    Response,
    header::{DATE, ETAG, HeaderName, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED},
};
use url::Url;

use super::headers::{date_of, text_of};

/// A file whose date was lost or zeroed is dated within a year of the epoch, and stays so when it changes.
const YEAR_1970: Duration = Duration::from_secs(365 * 86_400);

/// How the names of the parameters begin that sign a link to an object store. They change with each redirect.
const SIGNATURES: [&str; 5] = ["x-amz-", "x-goog-", "awsaccesskeyid", "signature", "expires"];

/// The validators of an answer, without a date that cannot be true.
pub(super) fn validators_of(response: &Response) -> Validators {
    let now = SystemTime::now();
    let latest = date_of(response, DATE).map_or(now, |theirs| theirs.min(now));
    let credible = SystemTime::UNIX_EPOCH + YEAR_1970..=latest;
    let is_credible = date_of(response, LAST_MODIFIED).is_some_and(|date| credible.contains(&date));
    Validators {
        etag: text_of(response, ETAG),
        last_modified: text_of(response, LAST_MODIFIED).filter(|_| is_credible),
        source: Some(source(response.url())),
    }
}

/// The headers that ask whether the known version still stands. There are none for an address that did not give it.
pub(super) fn conditions(known: &Validators, url: &Url) -> Vec<(HeaderName, String)> {
    let mut headers = Vec::new();
    if known.source.as_ref().is_none_or(|known| *known != source(url)) {
        return headers;
    }
    if let Some(tag) = &known.etag {
        // Apache adds `-gzip` to the tag of what it compresses, and then fails to know that tag.
        let tags = tag.strip_suffix("-gzip\"").map_or_else(|| tag.clone(), |stem| format!("{tag}, {stem}\""));
        headers.push((IF_NONE_MATCH, tags));
    }
    if let Some(date) = &known.last_modified {
        headers.push((IF_MODIFIED_SINCE, date.clone()));
    }
    headers
}

/// Whether a 304 is of the known version. A server that goes by dates alone also sends one for an older file.
pub(super) fn confirms(not_modified: &Response, known: &Validators) -> bool {
    if let Some(tag) = text_of(not_modified, ETAG) {
        return known.etag.as_deref().is_some_and(|known| bare_tag(known) == bare_tag(&tag));
    }
    let dates = text_of(not_modified, LAST_MODIFIED).zip(known.last_modified.as_ref());
    dates.is_none_or(|(named, known)| named == *known)
}

/// A tag without the marks that servers add to it when they compress.
fn bare_tag(tag: &str) -> &str {
    tag.trim_start_matches("W/").trim_matches('"').trim_end_matches("-gzip")
}

/// A hash, because the query of an address may hold a secret.
fn source(url: &Url) -> String {
    let is_signature = |pair: &&str| SIGNATURES.iter().any(|name| pair.to_ascii_lowercase().starts_with(name));
    let query: Vec<_> = url.query().unwrap_or_default().split('&').filter(|pair| !is_signature(pair)).collect();
    let address = format!("{}?{}", &url[..url::Position::AfterPath], query.join("&"));
    blake3::hash(address.as_bytes()).to_hex()[..32].to_owned()
}
