//! Cookies, by RFC 6265, for one chain of redirects. Some sites set one on the way, and refuse whoever lacks it.

use std::cmp::Reverse;

use cookie_store::CookieStore;
use reqwest::{
    Response,
    header::{HeaderValue, SET_COOKIE},
};
use url::Url;

/// A cookie is bytes. Each is held as the character of its number, so that it goes back as it came.
#[derive(Default)]
pub(super) struct Cookies(CookieStore);

impl Cookies {
    pub(super) fn remember(&mut self, response: &Response) {
        for line in response.headers().get_all(SET_COOKIE) {
            let line: String = line.as_bytes().iter().copied().map(char::from).collect();
            // The RFC has a client ignore one that is malformed, or is for another site.
            let _ = self.0.parse(&line, response.url());
        }
    }

    /// The `Cookie` header for an address, if any are for it.
    pub(super) fn header_for(&self, url: &Url) -> Option<HeaderValue> {
        let mut cookies = self.0.matches(url);
        cookies.sort_by_key(|cookie| (Reverse(cookie.path.len()), cookie.name()));
        let pairs = cookies.iter().map(|cookie| format!("{}={}", cookie.name(), cookie.value()));
        let line = pairs.reduce(|all, pair| format!("{all}; {pair}"))?;
        HeaderValue::from_bytes(&line.chars().map(|byte| byte as u8).collect::<Vec<_>>()).ok()
    }
}
