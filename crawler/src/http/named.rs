//! Links that the user has typed in a list, and that are fetched as a typed address is.

use std::{collections::HashMap, sync::Arc};

use super::client::Client;
use crate::{Address, Secrets};

/// The typed addresses that a client knows of.
#[derive(Clone, Default)]
pub(super) struct Named {
    /// By the form in which each is shown and stored.
    all: Option<Arc<HashMap<String, Arc<Address>>>>,
    /// The one that is being fetched, which takes the place of the client's home.
    pub(super) current: Option<Arc<Address>>,
}

impl Client {
    /// The same client, with links that the user has typed.
    pub fn with_named(&self, addresses: &[Address]) -> Self {
        let all = addresses.iter().map(|address| (address.to_string(), Arc::new(address.clone()))).collect();
        let mut client = self.clone();
        client.named.all = Some(Arc::new(all));
        client
    }

    /// Whether its links are the user's own.
    pub fn has_named_links(&self) -> bool {
        self.named.all.is_some()
    }

    /// Whether the user typed this link with a password or a key, which only this client knows.
    pub fn keeps_secret_of(&self, url: &str) -> bool {
        self.named.all.as_ref().and_then(|all| all.get(url)).is_some_and(|address| address.has_secrets())
    }

    /// The client for one listed link. If the user typed that, it trusts the link's host and knows its secrets.
    pub fn for_link(&self, url: &str) -> Self {
        let mut client = self.clone();
        client.named.current = self.named.all.as_ref().and_then(|all| all.get(url)).cloned();
        client
    }

    /// The secrets of the typed link that it is for, which an answer may quote.
    pub fn secrets(&self) -> Secrets {
        self.named.current.as_ref().map(|address| address.secrets()).unwrap_or_default()
    }

    /// The whole of the typed link that it is for, in place of the form in which that is stored.
    pub(super) fn revealed<'a>(&'a self, url: &'a str) -> &'a str {
        self.named
            .current
            .as_ref()
            .filter(|address| address.to_string() == url)
            .map_or(url, |address| address.revealed())
    }
}
