//! Addresses as users paste them and publishers type them.

use std::{fmt, str::FromStr, sync::LazyLock};

use jhound_model::{Cause, Fault, host_of};
use regex::Regex;
use url::{Host, Url};

use crate::{Error, Secrets, secrets};

/// An address that the user named, whose host and port are therefore trusted.
///
/// It is shown without its password, and without the [`Secrets`] of its query.
#[derive(Clone, PartialEq, Eq)]
pub struct Address {
    url: Url,
    /// No scheme was typed, so HTTP may be tried after HTTPS.
    bare: bool,
    login: Option<(String, String)>,
    /// What is shown for the hidden values of its query.
    mark: Option<String>,
}

impl Address {
    /// Whether both name one host and port, and the other's path begins with this one's.
    pub fn covers(&self, other: &Self) -> bool {
        let path = |address: &Self| format!("{}/", address.url.path().trim_end_matches('/'));
        let same_scheme = self.bare || other.bare || self.url.scheme() == other.url.scheme();
        same_scheme && host_of(&self.url) == host_of(&other.url) && path(other).starts_with(&path(self))
    }

    /// Its scheme, host and port.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The address that is asked for, with all of its query. It must never be stored or printed.
    pub fn revealed(&self) -> &str {
        self.url.as_str()
    }

    /// The values of its query that are not shown.
    pub fn secrets(&self) -> Secrets {
        Secrets::of(self.revealed())
    }

    /// Whether it holds more than is shown of it.
    pub(crate) fn has_secrets(&self) -> bool {
        self.login.is_some() || self.mark.is_some()
    }

    pub(crate) fn url(&self) -> &Url {
        &self.url
    }

    /// The address under each scheme that may be meant.
    pub(crate) fn readings(&self) -> Vec<Url> {
        let mut plain = self.url.clone();
        let mut readings = vec![self.url.clone()];
        if self.bare && plain.set_scheme("http").is_ok() {
            readings.push(plain);
        }
        readings
    }

    /// The same host and port. Moving between the usual ports of HTTP and HTTPS is no change of port.
    pub(crate) fn is_home_of(&self, url: &Url) -> bool {
        let same_port =
            url.port() == self.url.port() || url.port_or_known_default() == self.url.port_or_known_default();
        url.host() == self.url.host() && same_port
    }

    /// The user name and password that were typed into the address, for its own origin only.
    pub(crate) fn login_for(&self, url: &Url) -> Option<&(String, String)> {
        self.login.as_ref().filter(|_| url.origin() == self.url.origin())
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let typed = typed.trim();
        let bare = !typed.contains("://");
        let full = if bare { format!("https://{typed}") } else { typed.to_owned() };
        let is_path = typed.starts_with(['/', '.']);
        let url = Url::parse(&full).ok().filter(|url| is_web(url) && !is_path);
        let shown = || secrets::hidden(&without_login(&full)).replacen("https://", "", bare.into());
        let url = url.ok_or_else(|| Error::BadAddress(shown()))?;
        let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let login =
            (!url.username().is_empty()).then(|| (decoded(url.username()), decoded(url.password().unwrap_or(""))));
        let mark = secrets::mark(&url);
        Ok(Self { url: anonymous(url), bare, login, mark })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.url.as_str();
        match &self.mark {
            Some(mark) => write!(f, "{}#{mark}", secrets::hidden(text)),
            None if self.url.path() == "/" => f.write_str(text.trim_end_matches('/')),
            None => f.write_str(text),
        }
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What a publisher's link leads to, as a browser would read it.
pub(crate) fn parse_link(link: &str) -> Result<Url, Fault> {
    let link = link.trim();
    if link.is_empty() {
        return Err(Fault::new(Cause::BadUrl, "the resource has no address"));
    }
    checked(Url::parse(link).map_err(|error| match error {
        url::ParseError::RelativeUrlWithoutBase => {
            Fault::new(Cause::BadUrl, "the address does not begin with https://")
        }
        other => Fault::new(Cause::BadUrl, format!("not an address: {other}")),
    })?)
}

/// The address, if it is one that can be fetched.
pub(crate) fn checked(url: Url) -> Result<Url, Fault> {
    match url.scheme() {
        "http" | "https" => Ok(anonymous(url)),
        // A path on the publisher's own machine, or `host:8080/path` and `note: text` read as schemes.
        scheme if scheme == "file" || !url.has_host() => Err(Fault::new(Cause::BadUrl, "not a web address")),
        scheme => Err(Fault::new(Cause::UnsupportedScheme, format!("jhound does not fetch {scheme}: addresses"))),
    }
}

/// A name such as the `n` of `http://n/a`, which means nothing outside a local network.
pub(crate) fn has_dotless_name(url: &Url) -> bool {
    matches!(url.host(), Some(Host::Domain(name)) if !name.contains('.'))
}

/// The text of an address, sound or not, without `user:password@`.
pub(crate) fn without_login(text: &str) -> String {
    static LOGIN: LazyLock<Regex> = LazyLock::new(|| Regex::new("^([^/?#]*//)[^/?#]*@").expect("a sound pattern"));
    if text.contains('@') { LOGIN.replace(text, "$1").into_owned() } else { text.to_owned() }
}

/// The address up to its query.
pub(crate) fn without_query(url: &Url) -> String {
    without_login(&url[..url::Position::AfterPath])
}

fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

fn anonymous(mut url: Url) -> Url {
    // These fail only for addresses that have no host, and so no login.
    let _ = (url.set_username(""), url.set_password(None));
    url.set_fragment(None);
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_read_as_a_browser_would() {
        let read = |link| parse_link(link).map(String::from).map_err(|fault| fault.cause);
        assert_eq!(read(" https://a.example/b c.json#top\u{a0}\n"), Ok("https://a.example/b%20c.json".into()));
        assert_eq!(read("ftp://a.example/x"), Err(Cause::UnsupportedScheme));
        for link in [
            "",
            " ",
            "n/a",
            "www.example.org/x",
            "http://",
            "http://a b/",
            r"C:\data.json",
            "file:///x",
            "a.example:80/x",
        ] {
            assert_eq!(read(link), Err(Cause::BadUrl), "{link}");
        }
    }

    #[test]
    fn no_form_of_an_address_shows_its_password() {
        let address: Address = "https://me:s3cret@a.example/data".parse().unwrap();
        assert_eq!(format!("{address} {address:?}"), "https://a.example/data https://a.example/data");
        for typed in [
            "ftp://a.example?key=s3cret",
            "ftp://me:s3cret@a.example",
            "me:s3cret@a example",
            "https://me:s3@cret@a.example:port",
        ] {
            assert!(!typed.parse::<Address>().unwrap_err().to_string().contains("cret"), "{typed}");
        }
    }

    #[test]
    fn home_is_one_host_and_port() {
        let is_home = |home: &str, url: &str| home.parse::<Address>().unwrap().is_home_of(&url.parse().unwrap());
        assert!(is_home("http://a.example", "https://a.example/x"));
        assert!(is_home("a.example:5000", "http://a.example:5000/x"));
        assert!(!is_home("http://a.example", "http://a.example:22/"));
        assert!(!is_home("http://a.example:5000", "http://a.example/"));
        assert!(!is_home("http://a.example", "http://b.a.example/"));
    }
}
