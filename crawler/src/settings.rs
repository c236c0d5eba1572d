//! What a caller may choose about requests.

use std::{fmt, num::NonZeroUsize, time::Duration};

use reqwest::header::{AUTHORIZATION, HeaderName, HeaderValue};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Address, Error, Headers};

/// Manners and limits. They hold no secret, and are the same for every worker of a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Connections to one host.
    pub per_host: NonZeroUsize,
    /// Requests a second to one host. 0 is no limit.
    pub rate: f64,
    /// How long a request may make no progress.
    pub timeout: Duration,
    /// How long a download may take over all its tries, and how much waiting one host may ask for.
    pub max_time: Duration,
    /// Tries after the first, for failures that may pass.
    pub retries: usize,
    /// The most bytes in a download.
    pub max_size: u64,
    /// The `User-Agent` header.
    pub user_agent: String,
    /// Authorities to trust besides the system's.
    pub certificates: Certificates,
    /// Fetch what a robots.txt forbids.
    pub ignore_robots: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            per_host: NonZeroUsize::new(4).expect("4 is not 0"),
            rate: 10.0,
            timeout: Duration::from_secs(30),
            max_time: Duration::from_secs(1800),
            retries: 2,
            max_size: 4 << 30,
            user_agent: concat!("jhound/", env!("CARGO_PKG_VERSION"), " (open-data profiler)").into(),
            certificates: Certificates::default(),
            ignore_robots: false,
        }
    }
}

impl Settings {
    /// The least time from one request to the next.
    pub(crate) fn spacing(&self) -> Duration {
        Duration::try_from_secs_f64(self.rate.recip()).unwrap_or_default()
    }
}

/// What this process alone is trusted with. It cannot be serialized, so it never reaches a database.
#[derive(Debug, Clone, Default)]
pub struct Access {
    /// Follow links into private networks.
    pub allow_private: bool,
    /// The portal's API token.
    pub token: Option<Token>,
    /// What to send to the origin of the address that the user named.
    pub headers: Headers,
}

/// An API token, and the one origin that may see it.
#[derive(Clone)]
pub struct Token {
    name: HeaderName,
    header: HeaderValue,
    portal: Address,
}

impl Token {
    /// The token of this portal. Space and a byte-order mark round it, as in a saved file, are no part of it.
    pub fn new(secret: &str, portal: &Address) -> Result<Self, Error> {
        let secret = secret.trim_start_matches('\u{feff}').trim();
        let header = HeaderValue::from_str(secret).ok().filter(|_| !secret.is_empty() && secret.is_ascii());
        let mut header = header.ok_or(Error::BadToken)?;
        header.set_sensitive(true);
        Ok(Self { name: AUTHORIZATION, header, portal: portal.clone() })
    }

    /// The same token, sent in a header of this name in place of `Authorization`.
    pub fn in_header(self, name: &str) -> Result<Self, Error> {
        Ok(Self { name: name.trim().parse().map_err(|_| Error::BadTokenHeader(name.into()))?, ..self })
    }

    /// The scheme, host and port that it is for.
    pub fn origin(&self) -> String {
        self.portal.origin()
    }

    /// Whether it is for the portal with this root. Several portals can share an origin, under different paths.
    pub fn belongs_to(&self, root: &Address) -> bool {
        root.origin() == self.origin() && (self.portal.covers(root) || root.covers(&self.portal))
    }

    pub(crate) fn header_for(&self, url: &Url) -> Option<(&HeaderName, &HeaderValue)> {
        (url.origin() == self.portal.url().origin()).then_some((&self.name, &self.header))
    }

    /// The text without the token, for servers that quote a request back.
    pub(crate) fn scrub(&self, text: &str) -> String {
        text.replace(self.header.to_str().expect("it was checked to be ASCII"), "[token]")
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Token for {}", self.origin())
    }
}

/// Certificates of authorities, or of servers that have signed their own.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Certificates(Vec<String>);

impl Certificates {
    /// The certificates of a PEM file and nothing else: such files often hold a private key as well.
    pub fn from_pem(pem: &[u8]) -> Result<Self, Error> {
        const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
        const END: &str = "-----END CERTIFICATE-----";
        let text = String::from_utf8_lossy(pem);
        let bodies = text.split(BEGIN).skip(1).filter_map(|rest| Some(rest.split_once(END)?.0));
        let found = Self(bodies.map(|body| format!("{BEGIN}{body}{END}\n")).collect());
        if !found.0.is_empty() && found.parse().len() == found.0.len() { Ok(found) } else { Err(Error::NoCertificates) }
    }

    pub(crate) fn parse(&self) -> Vec<CertificateDer<'static>> {
        self.0.iter().flat_map(|pem| CertificateDer::from_pem_slice(pem.as_bytes())).collect()
    }
}
