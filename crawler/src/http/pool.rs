//! What all the requests of a process share.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use hyper_util::client::proxy::matcher::Matcher;
use jhound_tls::{Trust, Verifier};
use reqwest::header::HeaderValue;
use rustls::ClientConfig;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use url::Url;

use super::{guard::PublicResolver, host::Host, robots_cache::RobotsCache};
use crate::{Certificates, Error, Settings};

/// Requests under way and bodies not yet taken, over all hosts. Each holds a socket, a file or both, and a process
/// may often have no more than 1,024 of those.
const OPEN_AT_ONCE: usize = 192;
/// A crawl meets thousands of hosts once each, and an idle socket counts against the limit on open files.
const IDLE_FOR: Duration = Duration::from_secs(4);
/// Far more than any sound server sends. Room for so many is made for each answer.
const MOST_HEADERS: usize = 1000;
/// As in curl.
const MOST_HEADER_BYTES: u32 = 300 << 10;

/// The table of hosts: one record for each, however many portals link to it. Clones share it.
///
/// It forgets nothing, so a process that lives long takes a new one for each round of work.
#[derive(Clone)]
pub struct HostPool(Arc<Table>);

struct Table {
    hosts: Mutex<HashMap<String, Arc<Host>>>,
    robots: RobotsCache,
    open: Arc<Semaphore>,
    /// How many permits `open` has been given.
    most_open: AtomicUsize,
    proxies: Matcher,
    /// Each is made when first needed, since each may read every certificate of the system.
    http_clients: Mutex<HashMap<(Reach, String, Certificates), reqwest::Client>>,
}

/// The addresses that a name may resolve to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Reach {
    Any,
    PublicOnly,
}

impl Default for HostPool {
    fn default() -> Self {
        Self(Arc::new(Table {
            hosts: Mutex::default(),
            robots: RobotsCache::default(),
            open: Arc::new(Semaphore::new(OPEN_AT_ONCE)),
            most_open: AtomicUsize::new(OPEN_AT_ONCE),
            proxies: Matcher::from_system(),
            http_clients: Mutex::default(),
        }))
    }
}

impl HostPool {
    /// Makes sure that one host with these settings cannot take up more than half of all that may be open.
    pub(super) fn admit(&self, settings: &Settings) {
        let wanted = settings.per_host.get().saturating_mul(2).min(Semaphore::MAX_PERMITS);
        let before = self.0.most_open.fetch_max(wanted, Ordering::Relaxed);
        self.0.open.add_permits(wanted.saturating_sub(before));
    }

    /// The record of a host. Where portals with different settings share it, the strictest limits hold.
    pub(super) fn host(&self, name: String, settings: &Settings) -> Arc<Host> {
        let mut hosts = lock(&self.0.hosts);
        let host = hosts.entry(name).or_insert_with_key(|name| Arc::new(Host::new(name.clone(), settings)));
        host.pace.tighten(settings.per_host.get(), settings.spacing());
        host.clone()
    }

    pub(super) fn robots(&self) -> &RobotsCache {
        &self.0.robots
    }

    /// Waits until one more socket or file may be open.
    pub(super) async fn open_one(&self) -> OwnedSemaphorePermit {
        self.0.open.clone().acquire_owned().await.expect("it is never closed")
    }

    pub(super) fn is_proxied(&self, url: &Url) -> bool {
        url.as_str().parse().is_ok_and(|uri| self.0.proxies.intercept(&uri).is_some())
    }

    pub(super) fn http_client(&self, reach: Reach, settings: &Settings) -> Result<reqwest::Client, Error> {
        let key = (reach, settings.user_agent.clone(), settings.certificates.clone());
        let mut clients = lock(&self.0.http_clients);
        if let Some(client) = clients.get(&key) {
            return Ok(client.clone());
        }
        let client = build(reach, settings)?;
        clients.insert(key, client.clone());
        Ok(client)
    }
}

pub(super) fn build(reach: Reach, settings: &Settings) -> Result<reqwest::Client, Error> {
    let builder = reqwest::Client::builder()
        .user_agent(HeaderValue::from_str(&settings.user_agent).map_err(|_| Error::BadUserAgent)?)
        // Each step of a redirect must be guarded and wait its turn, which reqwest's callback cannot do.
        .redirect(reqwest::redirect::Policy::none())
        .pool_idle_timeout(IDLE_FOR)
        .http2_adaptive_window(true)
        // One odd header is no reason to lose a document.
        .http1_allow_obsolete_multiline_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .http1_ignore_invalid_headers_in_responses(true)
        .http1_max_headers(MOST_HEADERS)
        .http2_max_header_list_size(MOST_HEADER_BYTES)
        .tls_backend_preconfigured(tls_config(&settings.certificates));
    let builder = match reach {
        Reach::Any => builder,
        Reach::PublicOnly => builder.dns_resolver(PublicResolver),
    };
    builder.build().map_err(Error::Setup)
}

fn tls_config(certificates: &Certificates) -> ClientConfig {
    let mut config = ClientConfig::builder_with_provider(jhound_tls::provider())
        .with_safe_default_protocol_versions()
        .expect("the provider has ciphers for them")
        .dangerous()
        .with_custom_certificate_verifier(Verifier::new(Trust::SystemAnd(certificates.parse())))
        .with_no_client_auth();
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    config
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics while it is held")
}
