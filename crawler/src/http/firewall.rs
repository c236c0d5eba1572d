//! Telling a firewall's answer from the server's behind it.
//!
//! A challenge for browsers comes as a 200, a 202 or a 405 as often as a 403. Taken at its word it would be a web page
//! or a pending export, and the publisher would be told to mend a file that is sound.

use jhound_model::{Cause, Fault};
use reqwest::Response;

/// A block page is short, and says what it is at its top.
pub(super) const HEAD_LEN: usize = 4 << 10;

/// Headers that a firewall sets only on answers of its own, and its name.
const HEADERS: [(&str, &str); 2] = [("x-amzn-waf-action", "AWS WAF"), ("cf-mitigated", "Cloudflare")];

/// Text that only a block page has, in lower case, and the firewall's name.
const PAGES: [(&str, &str); 4] = [
    ("<title>request rejected</title>", "F5"),
    ("<title>just a moment...</title>", "Cloudflare"),
    ("<title>attention required! | cloudflare</title>", "Cloudflare"),
    ("request unsuccessful. incapsula incident id", "Imperva"),
];

pub(super) fn in_headers(response: &Response) -> Option<Fault> {
    HEADERS.iter().find(|(header, _)| response.headers().contains_key(*header)).map(|(_, name)| fault(name))
}

/// Looks at the start of a body. JSON that quotes such a page is not one.
pub(super) fn in_body(body: &[u8]) -> Option<Fault> {
    let head = body[..body.len().min(HEAD_LEN)].trim_ascii_start();
    if !head.starts_with(b"<") {
        return None;
    }
    let page = String::from_utf8_lossy(head).to_ascii_lowercase();
    PAGES.iter().find(|(text, _)| page.contains(text)).map(|(_, name)| fault(name))
}

fn fault(name: &str) -> Fault {
    Fault::new(Cause::Forbidden, format!("a firewall ({name}) answered with a challenge or a block page"))
}
