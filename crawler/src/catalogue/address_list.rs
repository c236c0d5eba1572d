//! A list of addresses in place of a catalogue: a user's own upstream feeds.
//!
//! The user has typed each one, so its host is trusted, and the secrets in it are never stored. A resource has the
//! address as it is shown, and only the [client](crate::Client::for_link) knows the whole of it.

use std::sync::Arc;

use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::{Dataset, Link, Publisher, host_of};

use super::{
    Coverage, Selection,
    entry::link,
    platform::{Catalogue, Pager},
};
use crate::{Address, Error};

/// Addresses that are crawled as if a portal listed them.
#[derive(Debug, Clone)]
pub struct AddressList {
    name: String,
    addresses: Arc<[Address]>,
}

impl AddressList {
    /// What `--platform` and `runs.platform` call it.
    pub const PLATFORM: &str = "list";

    /// A list that goes by this name as a portal. `None` if there is no address.
    pub fn new(name: String, addresses: Vec<Address>) -> Option<Self> {
        (!addresses.is_empty()).then(|| Self { name, addresses: addresses.into() })
    }

    /// The name that it goes by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its addresses, of which there is at least one.
    pub fn addresses(&self) -> &[Address] {
        &self.addresses
    }
}

impl Catalogue for AddressList {
    fn root(&self) -> &str {
        &self.name
    }

    fn platform(&self) -> &'static str {
        Self::PLATFORM
    }

    fn pager<'a>(&'a self, _: &'a Selection) -> Box<dyn Pager + 'a> {
        Box::new(OnePage(Some(self.addresses.iter().map(dataset).collect())))
    }
}

struct OnePage(Option<Vec<Dataset>>);

impl Pager for OnePage {
    fn next_page<'a>(&'a mut self, _: &'a mut Coverage) -> BoxFuture<'a, Result<Option<Vec<Dataset>>, Error>> {
        async { Ok(self.0.take()) }.boxed()
    }
}

/// Each address is a dataset of its own, which its host publishes.
fn dataset(address: &Address) -> Dataset {
    let shown = address.to_string();
    let name = Selection::dataset_name(&shown);
    Dataset {
        links: vec![Link { id: shown.clone(), name: Some(name.clone()), ..link(&shown, Some("JSON".into()), None) }],
        id: shown,
        title: Some(name.clone()),
        name,
        publisher: Publisher { title: host_of(address.url()), ..Publisher::default() },
        ..Dataset::default()
    }
}
