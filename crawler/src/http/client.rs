//! What the requests for one portal share.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicU64, Ordering},
};

use jhound_model::{Fault, host_of};
use reqwest::header::HeaderMap;
use tokio::{sync::OwnedSemaphorePermit, time::sleep_until};
use url::Url;

use super::{
    crawl_delay::{DelayGate, LeftOut},
    exchange::Purpose,
    guard,
    host::Host,
    named::Named,
    pace::Pace,
    pool::{HostPool, Reach},
};
use crate::{Access, Address, Error, Secrets, Settings, Token, error::RequestError, secrets};

/// Makes the requests for one portal, or for one address that the user named. It is cheap to clone.
#[derive(Clone)]
pub struct Client {
    pub(super) pool: HostPool,
    pub(super) shared: Arc<Shared>,
    /// The portal's root, which may be elsewhere than the address that led to it.
    root: Option<Arc<Url>>,
    share: Option<Arc<Share>>,
    pub(super) named: Named,
}

pub(super) struct Shared {
    home: Address,
    settings: Settings,
    access: Access,
    pub(super) received: AtomicU64,
    pub(super) left_out: LeftOut,
    unguarded: reqwest::Client,
    guarded: OnceLock<reqwest::Client>,
}

/// A part of one host's limits, whose other parts are with other workers.
pub(super) struct Share {
    host: String,
    /// How many parts there are.
    pub(super) count: u32,
    pace: Pace,
    pub(super) delay_gate: DelayGate,
}

/// The right to one connection, until it is dropped.
pub(super) struct Turn {
    _share: Option<OwnedSemaphorePermit>,
    _connection: OwnedSemaphorePermit,
    _open: OwnedSemaphorePermit,
}

impl Client {
    /// A client that may reach `home`, private or not, and public addresses.
    pub fn new(pool: &HostPool, home: Address, settings: Settings, access: Access) -> Result<Self, Error> {
        pool.admit(&settings);
        let unguarded = pool.http_client(Reach::Any, &settings)?;
        let shared = Shared {
            home,
            settings,
            access,
            received: AtomicU64::new(0),
            left_out: LeftOut::default(),
            unguarded,
            guarded: OnceLock::new(),
        };
        Ok(Self { pool: pool.clone(), shared: Arc::new(shared), root: None, share: None, named: Named::default() })
    }

    /// The same client, knowing the portal's root: that origin's robots.txt does not apply either.
    pub fn at_root(&self, root: &str) -> Self {
        Self { root: root.parse().ok().map(Arc::new), ..self.clone() }
    }

    /// The same client, held to one connection to a host and to one in `shares` of its requests.
    pub fn with_share(&self, host: &str, shares: u32) -> Self {
        let pace = Pace::new(1, self.settings().spacing() * shares);
        let share = Share { host: host.into(), count: shares.max(1), pace, delay_gate: DelayGate::default() };
        Self { share: Some(Arc::new(share)), ..self.clone() }
    }

    /// Waits until someone who knows nothing of this client's requests may take over its share.
    pub async fn hand_over_share(&self) {
        if let Some(share) = &self.share {
            share.pace.rested().await;
            share.delay_gate.rested().await;
            self.pool.host(share.host.clone(), self.settings()).pace.rested().await;
        }
    }

    /// The table of hosts that it shares.
    pub fn pool(&self) -> &HostPool {
        &self.pool
    }

    /// The manners and limits.
    pub fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    /// The bytes of documents so far, unfinished ones included.
    pub fn received(&self) -> u64 {
        self.shared.received.load(Ordering::Relaxed)
    }

    /// Whether the token, if there is one, is sent to this address.
    pub fn sends_token_to(&self, url: &str) -> bool {
        self.token().zip(url.parse().ok()).is_some_and(|(token, url)| token.header_for(&url).is_some())
    }

    /// Whether this address may be sent the token, or the password that was typed with the portal's address.
    pub fn has_credentials_for(&self, url: &str) -> bool {
        self.sends_token_to(url) || url.parse().is_ok_and(|url| self.home().login_for(&url).is_some())
    }

    /// A server's words, without the token, the user's headers or the secrets of a typed link, if it quoted those.
    pub fn scrub(&self, text: &str) -> String {
        let text = self.secrets().scrub(text);
        let text = Secrets::default().and(&self.shared.access.headers).scrub(&text);
        self.token().map(|token| token.scrub(&text)).unwrap_or(text)
    }

    /// An address as the log may show it: with no token, and only the values of its query that are harmless.
    pub fn loggable(&self, url: &str) -> String {
        self.scrub(&secrets::hidden(url))
    }

    pub(crate) fn home(&self) -> &Address {
        self.named.current.as_deref().unwrap_or(&self.shared.home)
    }

    /// The token, wherever it is for.
    pub fn token(&self) -> Option<&Token> {
        self.shared.access.token.as_ref()
    }

    /// The user's own headers, if they are for this address.
    pub(super) fn headers_for(&self, url: &Url) -> HeaderMap {
        if url.origin() == self.home().url().origin() { self.shared.access.headers.0.clone() } else { HeaderMap::new() }
    }

    pub(super) fn obeys_robots_of(&self, url: &Url) -> bool {
        !(self.settings().ignore_robots || self.home().is_home_of(url) || self.is_at_root(url))
    }

    pub(super) fn is_at_root(&self, url: &Url) -> bool {
        self.root.as_ref().is_some_and(|root| root.origin() == url.origin())
    }

    pub(super) fn is_guarded_from(&self, url: &Url) -> bool {
        !(self.shared.access.allow_private || self.home().is_home_of(url))
    }

    pub(super) fn host(&self, url: &Url) -> Arc<Host> {
        self.pool.host(host_of(url).unwrap_or_default(), self.settings())
    }

    pub(super) fn share_of(&self, host: &Host) -> Option<&Share> {
        self.share.as_deref().filter(|share| share.host == host.name)
    }

    /// Waits until a request to this host is in order. It holds nothing that other hosts need while it waits.
    pub(super) async fn turn(&self, host: &Host, purpose: Purpose) -> Result<Turn, Fault> {
        host.check(purpose)?;
        let share = self.share_of(host).map(|share| &share.pace);
        let part = match share {
            Some(share) => Some(share.connection().await),
            None => None,
        };
        let connection = host.pace.connection().await;
        if let Some(share) = share {
            share.rested().await;
        }
        loop {
            host.check(purpose)?;
            let open = self.pool.open_one().await;
            match host.pace.claim().and_then(|()| share.map_or(Ok(()), Pace::claim)) {
                Ok(()) => return Ok(Turn { _share: part, _connection: connection, _open: open }),
                Err(next) => {
                    drop(open);
                    sleep_until(next).await;
                }
            }
        }
    }

    /// The HTTP client that may carry a request to this address, if any may.
    pub(super) async fn http_client(&self, url: &Url) -> Result<&reqwest::Client, RequestError> {
        let shared = &*self.shared;
        if !self.is_guarded_from(url) {
            return Ok(&shared.unguarded);
        }
        // Neither an IP address nor a name behind a proxy ever meets our resolver.
        match url.host() {
            Some(url::Host::Ipv4(ip)) => guard::check_ip(ip.into())?,
            Some(url::Host::Ipv6(ip)) => guard::check_ip(ip.into())?,
            Some(url::Host::Domain(name)) if self.pool.is_proxied(url) => guard::check_name(name).await?,
            _ => return Ok(self.guarded()?),
        }
        Ok(&shared.unguarded)
    }

    fn guarded(&self) -> Result<&reqwest::Client, Error> {
        if let Some(guarded) = self.shared.guarded.get() {
            return Ok(guarded);
        }
        let guarded = self.pool.http_client(Reach::PublicOnly, self.settings())?;
        Ok(self.shared.guarded.get_or_init(|| guarded))
    }
}
