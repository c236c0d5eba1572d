//! Reading and matching a robots.txt, as RFC 9309 has it.

use std::time::Duration;

use memchr::memmem;
use percent_encoding::percent_decode;
use url::{Position, Url};

/// The name by which a robots.txt addresses jhound, whatever its user agent.
const PRODUCT: &[u8] = b"jhound";

/// What one robots.txt asks of jhound.
#[derive(Default)]
pub(super) struct RobotsTxt {
    rules: Vec<Rule>,
    /// Not of the RFC, but widely used.
    pub(super) crawl_delay: Duration,
}

struct Rule {
    allows: bool,
    /// The bytes between its stars, decoded.
    pieces: Vec<Vec<u8>>,
    /// It ends in `$`.
    is_anchored: bool,
}

/// The groups for one name, merged.
#[derive(Default)]
struct Groups {
    found: Option<RobotsTxt>,
    /// The group that is being read has this name.
    is_current: bool,
}

impl RobotsTxt {
    /// Any text is a robots.txt: lines that mean nothing are passed over.
    pub(super) fn parse(text: &[u8]) -> Self {
        let mut ours = Groups::default();
        let mut anyones = Groups::default();
        let mut group_has_rules = false;
        for (key, value) in records(text) {
            if key == b"user-agent" {
                if std::mem::take(&mut group_has_rules) {
                    ours.is_current = false;
                    anyones.is_current = false;
                }
                let product = value.split(|byte| !byte.is_ascii_alphabetic() && !b"-_*".contains(byte)).next();
                ours.is_current |= product.is_some_and(|product| product.eq_ignore_ascii_case(PRODUCT));
                anyones.is_current |= product == Some(b"*");
            }
            group_has_rules |= key == b"allow" || key == b"disallow";
            for groups in [&mut ours, &mut anyones].into_iter().filter(|groups| groups.is_current) {
                groups.found.get_or_insert_default().add(&key, value);
            }
        }
        ours.found.or(anyones.found).unwrap_or_default()
    }

    fn add(&mut self, key: &[u8], value: &[u8]) {
        match key {
            // An empty path matches nothing.
            b"allow" | b"disallow" if !value.is_empty() => {
                let pattern = value.strip_suffix(b"$").unwrap_or(value);
                let mut is_in_query = false;
                let pieces = pattern.split(|&byte| byte == b'*').map(|piece| decode(piece, &mut is_in_query)).collect();
                self.rules.push(Rule { allows: key == b"allow", pieces, is_anchored: value.ends_with(b"$") });
            }
            b"crawl-delay" => {
                let seconds = str::from_utf8(value).ok().and_then(|text| text.parse().ok());
                let delay = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                self.crawl_delay = self.crawl_delay.max(delay.unwrap_or_default());
            }
            _ => {}
        }
    }

    /// The longest rule that matches decides, and of two as long, the one that allows.
    pub(super) fn allows(&self, url: &Url) -> bool {
        let mut is_in_query = false;
        let path = decode(url[Position::BeforePath..Position::AfterQuery].as_bytes(), &mut is_in_query);
        let matching = self.rules.iter().filter(|rule| rule.matches(&path));
        path == b"/robots.txt" || matching.max_by_key(|rule| (rule.len(), rule.allows)).is_none_or(|rule| rule.allows)
    }
}

impl Rule {
    fn len(&self) -> usize {
        self.pieces.iter().map(Vec::len).sum::<usize>() + self.pieces.len() + usize::from(self.is_anchored)
    }

    /// Each piece is taken where it first fits, which leaves the most for the rest, so there is no going back.
    fn matches(&self, path: &[u8]) -> bool {
        let [first, others @ ..] = &self.pieces[..] else { return false };
        let Some(mut rest) = path.strip_prefix(&first[..]) else { return false };
        let Some((last, middles)) = others.split_last() else { return rest.is_empty() || !self.is_anchored };
        for piece in middles {
            let Some(at) = memmem::find(rest, piece) else { return false };
            rest = &rest[at + piece.len()..];
        }
        if self.is_anchored { rest.ends_with(last) } else { memmem::find(rest, last).is_some() }
    }
}

/// The key, in lower case, and the value of each line that has both.
fn records(text: &[u8]) -> impl Iterator<Item = (Vec<u8>, &[u8])> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    text.split(|byte| matches!(byte, b'\n' | b'\r')).filter_map(|line| {
        let line = line.split(|&byte| byte == b'#').next()?;
        let colon = memchr::memchr(b':', line)?;
        Some((line[..colon].trim_ascii().to_ascii_lowercase(), line[colon + 1..].trim_ascii()))
    })
}

/// One spelling for all that mean the same. Before the query, an encoded `/` or `?` is not the character itself.
fn decode(mut text: &[u8], is_in_query: &mut bool) -> Vec<u8> {
    let mut decoded = Vec::with_capacity(text.len());
    while let [first, after @ ..] = text {
        *is_in_query |= *first == b'?';
        let escape = text.get(..3).filter(|escape| *first == b'%' && escape[1..].iter().all(u8::is_ascii_hexdigit));
        let Some(escape) = escape else {
            decoded.push(*first);
            text = after;
            continue;
        };
        match percent_decode(escape).next() {
            Some(b'/' | b'?') if !*is_in_query => decoded.extend(escape.to_ascii_uppercase()),
            byte => decoded.extend(byte),
        }
        text = &text[escape.len()..];
    }
    decoded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_matched_as_the_rfc_says() {
        // The file, with `;` for a line end; what it allows; what it forbids.
        let cases = [
            ("User-agent: *;Disallow: /;Disallow:", "/robots.txt", "/ /a"),
            ("User-agent: *;Disallow:;User-agent: other;Disallow: /", "/a", ""),
            ("Disallow: /;User-agent: jhound-bot;Disallow: /", "/a", ""),
            ("User-agent: *;Disallow: /;User-agent: JHound/1.0", "/a", ""),
            (
                "user-agent : jhound;Disallow: /a;User-agent: x;Disallow: /b;User-agent: jhound;Disallow: /c",
                "/b",
                "/a /c",
            ),
            ("User-agent: jhound;Sitemap: /map;;User-agent: x;Disallow: /a # /b", "/b /A", "/a /ab"),
            ("User-agent: *;Allow: /a;Disallow: /a;Disallow: /a/b;Allow: /a/b/c", "/a /a/b/c", "/a/b"),
            (
                "User-agent: *;Disallow: /*.json$;Disallow: /x$;Disallow: /p*q*r",
                "/a.json?b /xy /prq",
                "/a.json.json /x /p/q/rs",
            ),
            ("User-agent: *;Disallow: /%62%c3%a4r;Disallow: /é;Disallow: /~", "/bar", "/bär /b%C3%A4r /%c3%a9 /%7E"),
            ("User-agent: *;Disallow: /a%2fb;Disallow: /c/d", "/a/b /c%2Fd", "/a%2Fb"),
            ("User-agent: *;Disallow: /a%2A;Disallow: /b%24;Disallow: /q?u=x:/", "/ab /b", "/a* /b$ /q?u=x%3A%2F"),
        ];
        for (text, allowed, forbidden) in cases {
            for line_end in ["\n", "\r", "\r\n"] {
                let robots = RobotsTxt::parse(text.replace(';', line_end).as_bytes());
                let allows = |path| robots.allows(&format!("http://a.example{path}").parse().unwrap());
                assert!(allowed.split_whitespace().all(allows), "{text}");
                assert!(!forbidden.split_whitespace().any(allows), "{text}");
            }
        }
    }

    #[test]
    fn a_delay_is_for_the_agents_named_before_it() {
        let delay = |text: &str| RobotsTxt::parse(text.replace(';', "\n").as_bytes()).crawl_delay.as_millis();
        assert_eq!(delay("User-agent: *;Crawl-delay: 0.5"), 500);
        assert_eq!(delay("User-agent: other;Crawl-delay: 9;User-agent: *;Disallow: /a"), 0);
        assert_eq!(delay("User-agent: *;Crawl-delay: 9;Allow: /;User-agent: jhound;Crawl-delay: 2"), 2000);
        assert_eq!(delay("User-agent: *;Crawl-delay: -1;Crawl-delay: NaN;Crawl-delay: soon"), 0);
    }
}
