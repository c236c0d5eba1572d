//! Keeping the query of an address that the user typed out of all that is stored or printed.
//!
//! An API key can go by any name, so a value is shown only if its name is on a list of harmless ones. The others become
//! `***`, and a mark at the end tells apart two addresses that differ only in them:
//! `https://example.org/stops.json?page=2&api_key=***#5d41c02a`.

use std::num::NonZeroU32;

use percent_encoding::percent_decode_str;
use ring::pbkdf2;

use crate::Headers;

const HIDDEN: &str = "***";

/// Parameters that choose a page, a format or a part of the data, in lower case and without `$`, `_` or `-`.
const HARMLESS: &str = "accesstype bbox callback count crs date download epsg f fields first format full indent lang \
    language layer layers limit locale max maxfeatures maxresults month offset order orderby outfields output \
    outputformat outsr page pagenumber pagesize perpage pretty raw request resourceid resultoffset resultrecordcount \
    returngeometry rows select service size skip sort sortby srsname start startindex top typename typenames v \
    version year";

/// A name that holds one of these is of a credential, whatever its value looks like.
const CREDENTIAL_WORDS: [&str; 8] = ["key", "token", "secret", "pass", "pwd", "auth", "sig", "appid"];
/// A shorter value would be met by chance in other text.
const SHORTEST_CREDENTIAL: usize = 4;
/// From this length on, a mix of letters and digits is taken for a key under any name.
const SHORTEST_UNNAMED_KEY: usize = 16;

/// Any mark that is the same on every run lets a guess be checked, so each guess is made to cost as much as a request.
const MARK_ROUNDS: NonZeroU32 = NonZeroU32::new(50_000).unwrap();
/// Enough to keep a thousand addresses apart, and so few that many keys of seven characters or more share each mark.
const MARK_BYTES: usize = 4;

/// The query values of a typed address that may not be shown.
#[derive(Default)]
pub struct Secrets {
    /// Each text that gives one away, with what stands in its place. The longest come first.
    replacements: Vec<(String, String)>,
}

impl Secrets {
    /// Those in the text of an address, sound or not.
    pub fn of(address: &str) -> Self {
        let (_, query) = split_query(address);
        let mut replacements = Vec::new();
        for parameter in parameters(query).filter(Parameter::is_hidden) {
            for separator in ['?', '&'] {
                let [typed, shown] = [parameter.text.to_owned(), parameter.shown()];
                replacements.push((format!("{separator}{typed}"), format!("{separator}{shown}")));
            }
            // Other hidden values, such as the name of a city, are data wherever they stand alone.
            if parameter.is_credential() {
                replacements.push((parameter.value.to_owned(), HIDDEN.into()));
                replacements.push((decoded(parameter.value), HIDDEN.into()));
            }
        }
        replacements.sort_by_key(|(secret, _)| std::cmp::Reverse(secret.len()));
        Self { replacements }
    }

    /// These, and the values of some headers.
    pub fn and(mut self, headers: &Headers) -> Self {
        let values = headers.credentials().filter(|value| value.len() >= SHORTEST_CREDENTIAL);
        self.replacements.extend(values.map(|value| (value.to_owned(), HIDDEN.into())));
        self.replacements.sort_by_key(|(secret, _)| std::cmp::Reverse(secret.len()));
        self
    }

    /// Whether all of the address may be shown.
    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty()
    }

    /// Some text without them, for a server that quotes the request in its answer.
    pub fn scrub(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (secret, shown) in &self.replacements {
            text = without_clipped(text.replace(secret, shown), secret, shown);
        }
        text
    }
}

/// Long quotations are clipped with `…`, which may fall in the middle of a secret.
fn without_clipped(mut text: String, secret: &str, shown: &str) -> String {
    if !text.contains('…') {
        return text;
    }
    for (cut, _) in secret.char_indices().rev() {
        let (head, tail) = secret.split_at(cut);
        if head.len() >= SHORTEST_CREDENTIAL && !shown.starts_with(head) {
            text = text.replace(&format!("{head}…"), &format!("{shown}…"));
        }
        if tail.len() >= SHORTEST_CREDENTIAL {
            text = text.replace(&format!("…{tail}"), &format!("…{HIDDEN}"));
        }
    }
    text
}

/// The text of an address, sound or not, with `***` for each value that may be a secret.
pub(crate) fn hidden(address: &str) -> String {
    let (start, query) = split_query(address);
    if !parameters(query).any(|parameter| parameter.is_hidden()) {
        return address.to_owned();
    }
    let shown: Vec<_> = parameters(query).map(|parameter| parameter.shown()).collect();
    format!("{start}?{}", shown.join("&"))
}

/// What stands for the hidden values of an address, if it has any.
///
/// Only they and the origin go into it, so that a hundred pages with one key say no more about the key than one does.
pub(crate) fn mark(url: &url::Url) -> Option<String> {
    let secrets: Vec<_> = parameters(url.query()?).filter(Parameter::is_hidden).map(|it| it.text).collect();
    if secrets.is_empty() {
        return None;
    }
    let salt = format!("jhound {}", url.origin().ascii_serialization());
    let mut mark = [0; MARK_BYTES];
    pbkdf2::derive(pbkdf2::PBKDF2_HMAC_SHA256, MARK_ROUNDS, salt.as_bytes(), secrets.join("&").as_bytes(), &mut mark);
    Some(format!("{:08x}", u32::from_be_bytes(mark)))
}

fn split_query(address: &str) -> (&str, &str) {
    let address = address.split_once('#').map_or(address, |(before, _)| before);
    address.split_once('?').unwrap_or((address, ""))
}

fn parameters(query: &str) -> impl Iterator<Item = Parameter<'_>> {
    query.split('&').map(Parameter::new)
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// One `name=value` of a query, as it was typed.
struct Parameter<'a> {
    text: &'a str,
    /// None where the whole text is a value.
    name: Option<&'a str>,
    value: &'a str,
}

impl<'a> Parameter<'a> {
    fn new(text: &'a str) -> Self {
        match text.split_once('=') {
            // A bare key in Base64 ends in equals signs.
            Some((name, value)) if !value.trim_matches('=').is_empty() => Self { text, name: Some(name), value },
            _ => Self { text, name: None, value: text },
        }
    }

    /// The name as [`HARMLESS`] spells it. A flag such as `pretty` is its own name.
    fn plain_name(&self) -> String {
        decoded(self.name.unwrap_or(self.text)).to_lowercase().replace(['$', '_', '-', '='], "")
    }

    fn is_hidden(&self) -> bool {
        let name = self.plain_name();
        let has_harmless_name = HARMLESS.split(' ').any(|harmless| harmless == name);
        // As in `page=2;key=…`, or an address inside this one.
        let holds_parameters = self.name.is_some() && decoded(self.value).contains('=');
        !self.text.is_empty() && (!has_harmless_name || holds_parameters)
    }

    fn is_credential(&self) -> bool {
        let name = self.plain_name();
        let is_named_so = self.name.is_some() && CREDENTIAL_WORDS.iter().any(|word| name.contains(word));
        let value = decoded(self.value);
        let looks_so = value.len() >= SHORTEST_UNNAMED_KEY
            && value.contains(|c: char| c.is_ascii_digit())
            && value.contains(|c: char| c.is_ascii_alphabetic())
            && !value.contains(' ');
        (is_named_so && value.len() >= SHORTEST_CREDENTIAL) || looks_so
    }

    fn shown(&self) -> String {
        match self.name {
            _ if !self.is_hidden() => self.text.to_owned(),
            Some(name) => format!("{name}={HIDDEN}"),
            None => HIDDEN.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_harmless_values_are_shown() {
        for (query, shown) in [
            ("page=2&f=json&$limit=50&outFields=*&pretty", "page=2&f=json&$limit=50&outFields=*&pretty"),
            ("%24offset=5&api_key=s3cret&per_page=9", "%24offset=5&api_key=***&per_page=9"),
            ("k=1&pagetoken=2", "k=***&pagetoken=***"),
            ("s3cret", "***"),
            ("czNjcmV0==&page=", "***&page="),
            ("page=2;key=s3cret", "page=***"),
            ("callback=https%3A%2F%2Fb%3Fkey%3Ds3cret", "callback=***"),
        ] {
            assert_eq!(hidden(&format!("https://a.example/x?{query}")), format!("https://a.example/x?{shown}"));
        }
    }

    #[test]
    fn a_mark_depends_on_the_hidden_values_alone() {
        let mark = |rest: &str| mark(&format!("https://a.example/{rest}").parse().unwrap());
        assert_eq!(mark("x?page=1"), None);
        assert_eq!(mark("x?key=a&page=1"), mark("y?page=2&key=a"));
        assert_ne!(mark("x?key=a"), mark("x?key=b"));
    }

    #[test]
    fn a_quoted_request_is_scrubbed_and_data_is_not() {
        let secrets = Secrets::of("https://a.example/x?city=Berlin&api_key=s3cret%2Bkey");
        for (text, scrubbed) in [
            ("the key s3cret+key is wrong", "the key *** is wrong"),
            ("/x?city=Berlin&api_key=s3cret%2Bkey&page=2", "/x?city=***&api_key=***&page=2"),
            ("/x?api_key=s3cre…", "/x?api_key=***…"),
            ("…cret+key is wrong", "…*** is wrong"),
            ("Berlin", "Berlin"),
        ] {
            assert_eq!(secrets.scrub(text), scrubbed);
        }
    }
}
