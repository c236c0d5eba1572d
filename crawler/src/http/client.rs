//! What all the requests of one crawl share.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use hyper_util::client::proxy::matcher::Matcher;
use jhound_model::{Fault, host_of};
use reqwest::header::HeaderValue;
use tokio::{
    sync::{OnceCell, OwnedSemaphorePermit, Semaphore},
    time::sleep_until,
};
use url::Url;

use super::{guard, host::Host, pace::Pace, robots_cache::RobotsCache};
use crate::{Access, Address, Error, Settings, Token, error::Miss};

/// Requests under way and bodies not yet taken, over all hosts. Each holds a socket or a file, or both.
const OPEN_AT_ONCE: usize = 192;

/// Makes the requests for one portal, or for one address that the user named. Clones share their limits.
#[derive(Clone)]
pub struct Client {
    pub(super) shared: Arc<Shared>,
    /// The portal's root, which may be elsewhere than the address that led to it.
    root: Option<Arc<Url>>,
    share: Option<Arc<Share>>,
}

pub(super) struct Shared {
    home: Address,
    settings: Settings,
    access: Access,
    pub(super) robots: RobotsCache,
    pub(super) received: AtomicU64,
    hosts: Mutex<HashMap<String, Arc<Host>>>,
    open: Arc<Semaphore>,
    proxies: Matcher,
    unguarded: reqwest::Client,
    /// Made when first needed, since making one reads every certificate of the system.
    guarded: OnceCell<reqwest::Client>,
}

/// A part of one host's limits, whose other parts are with other workers.
struct Share {
    host: String,
    pace: Pace,
}

/// The right to one connection, until it is dropped.
pub(super) struct Turn {
    _permits: (Option<OwnedSemaphorePermit>, OwnedSemaphorePermit, OwnedSemaphorePermit),
}

impl Client {
    /// A client that may reach `home`, private or not, and public addresses.
    pub fn new(home: Address, settings: Settings, access: Access) -> Result<Self, Error> {
        // It fails only where a provider is installed already, which will do as well.
        #[allow(deprecated, reason = "the database driver uses ring too, and it needs no CMake to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let open = settings.per_host.get().saturating_mul(2).clamp(OPEN_AT_ONCE, Semaphore::MAX_PERMITS);
        let shared = Shared {
            unguarded: builder(&settings)?.build().map_err(Error::Setup)?,
            guarded: OnceCell::new(),
            proxies: Matcher::from_system(),
            open: Arc::new(Semaphore::new(open)),
            received: AtomicU64::new(0),
            hosts: Mutex::default(),
            robots: RobotsCache::default(),
            home,
            settings,
            access,
        };
        Ok(Self { shared: Arc::new(shared), root: None, share: None })
    }

    /// The same client, knowing the portal's root: that origin's robots.txt does not apply either.
    pub fn at_root(&self, root: &str) -> Self {
        Self { root: root.parse().ok().map(Arc::new), ..self.clone() }
    }

    /// The same client, held to one connection to a host and to one in `shares` of its requests.
    pub fn with_share(&self, host: &str, shares: u32) -> Self {
        let pace = Pace::new(1, self.settings().spacing() * shares);
        Self { share: Some(Arc::new(Share { host: host.into(), pace })), ..self.clone() }
    }

    /// Waits until someone who knows nothing of this client's requests may take over its share.
    pub async fn hand_over_share(&self) {
        if let Some(share) = &self.share {
            share.pace.rested().await;
            self.host_named(share.host.clone()).pace.rested().await;
        }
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
    pub fn signs(&self, url: &str) -> bool {
        self.token().zip(url.parse().ok()).is_some_and(|(token, url)| token.header_for(&url).is_some())
    }

    /// Whether this address may be sent the token, or the password that was typed with the portal's address.
    pub fn has_credentials_for(&self, url: &str) -> bool {
        self.signs(url) || url.parse().is_ok_and(|url| self.home().login_for(&url).is_some())
    }

    /// A server's words, without the token if it quoted that.
    pub fn scrub(&self, text: &str) -> String {
        self.token().map_or_else(|| text.to_owned(), |token| token.scrub(text))
    }

    pub(crate) fn home(&self) -> &Address {
        &self.shared.home
    }

    /// The token, wherever it is for.
    pub fn token(&self) -> Option<&Token> {
        self.shared.access.token.as_ref()
    }

    pub(super) fn obeys_robots_of(&self, url: &Url) -> bool {
        let at_root = self.root.as_ref().is_some_and(|root| root.origin() == url.origin());
        !(self.settings().ignore_robots || self.home().is_home_of(url) || at_root)
    }

    pub(super) fn host(&self, url: &Url) -> Arc<Host> {
        self.host_named(host_of(url).unwrap_or_default())
    }

    fn host_named(&self, name: String) -> Arc<Host> {
        let mut hosts = self.shared.hosts.lock().expect("nothing panics while it is held");
        hosts.entry(name).or_insert_with_key(|name| Arc::new(Host::new(name.clone(), self.settings()))).clone()
    }

    /// Waits until a request to this host is in order. It holds nothing that other hosts need while it waits.
    pub(super) async fn turn(&self, host: &Host) -> Result<Turn, Fault> {
        host.check()?;
        let share = self.share.as_ref().filter(|share| share.host == host.name).map(|share| &share.pace);
        let part = match share {
            Some(share) => Some(share.connection().await),
            None => None,
        };
        let connection = host.pace.connection().await;
        if let Some(share) = share {
            share.rested().await;
        }
        loop {
            host.check()?;
            let open = self.shared.open.clone().acquire_owned().await.expect("it is never closed");
            match host.pace.claim().and_then(|()| share.map_or(Ok(()), Pace::claim)) {
                Ok(()) => return Ok(Turn { _permits: (part, connection, open) }),
                Err(next) => {
                    drop(open);
                    sleep_until(next).await;
                }
            }
        }
    }

    /// The HTTP client that may carry a request to this address, if any may.
    pub(super) async fn carrier(&self, url: &Url) -> Result<&reqwest::Client, Miss> {
        let shared = &*self.shared;
        if shared.access.allow_private || shared.home.is_home_of(url) {
            return Ok(&shared.unguarded);
        }
        // Neither an IP address nor a name behind a proxy ever meets our resolver.
        match url.host() {
            Some(url::Host::Ipv4(ip)) => guard::check_ip(ip.into())?,
            Some(url::Host::Ipv6(ip)) => guard::check_ip(ip.into())?,
            Some(url::Host::Domain(name)) if self.is_proxied(url) => guard::check_name(name).await?,
            _ => {
                let build = async || {
                    builder(&shared.settings)?.dns_resolver(guard::PublicResolver).build().map_err(Error::Setup)
                };
                return Ok(shared.guarded.get_or_try_init(build).await?);
            }
        }
        Ok(&shared.unguarded)
    }

    fn is_proxied(&self, url: &Url) -> bool {
        url.as_str().parse().is_ok_and(|uri| self.shared.proxies.intercept(&uri).is_some())
    }
}

fn builder(settings: &Settings) -> Result<reqwest::ClientBuilder, Error> {
    Ok(reqwest::Client::builder()
        .user_agent(HeaderValue::from_str(&settings.user_agent).map_err(|_| Error::BadUserAgent)?)
        // Each step of a redirect must be guarded and wait its turn, which reqwest's callback cannot do.
        .redirect(reqwest::redirect::Policy::none())
        // A crawl meets thousands of hosts once each, and an idle socket counts against the limit on open files.
        .pool_idle_timeout(Duration::from_secs(4))
        .http2_adaptive_window(true)
        .tls_certs_merge(settings.certificates.parse().map_err(Error::Setup)?))
}
