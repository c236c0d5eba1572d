//! A DCAT-US `data.json`, of version 1.1 or 3, which DKAN 2, JKAN, Junar and many others serve.
//!
//! It is one file with no count, so nothing in it shows that it is short. Its resources have no ids.

use std::collections::HashMap;

use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::{Dataset, Link, Publisher, fingerprint};
use serde_json::Value;
use url::Url;

use super::{
    Selection, arcgis,
    entry::{Entry, link},
    feed::{self, FeedPager, Fetch, Start},
    link_address::address_to_fetch,
    platform::{Catalogue, Certainty, Pager, Platform},
    probe::Attempts,
};
use crate::{Client, Error, Spool, address};

const FILE: &str = "data.json";
/// How much of a file is searched for a sign of RDF.
const HEAD_LEN: usize = 4 << 10;

pub(super) struct Dcat;

impl Platform for Dcat {
    fn name(&self) -> &'static str {
        "dcat"
    }

    fn is_shown_by(&self, address: &Url) -> bool {
        let extension = address.path().rsplit_once('.').map(|(_, extension)| extension);
        matches!(extension, Some("json" | "jsonld" | "rdf" | "ttl" | "xml" | "n3"))
    }

    fn find<'a>(&self, client: &'a Client, certainty: Certainty) -> BoxFuture<'a, Result<Box<dyn Catalogue>, Error>> {
        async move {
            let mut feed = Feed::find(client, "DCAT-US feed", |pasted| places(pasted, certainty)).await?;
            feed.is_hub &= certainty == Certainty::Guess;
            Ok(Box::new(feed) as _)
        }
        .boxed()
    }
}

/// Where a feed may be: at the address itself, under it, or at the top of its site.
pub(super) fn places(pasted: &Url, certainty: Certainty) -> Vec<Url> {
    if Dcat.is_shown_by(pasted) {
        return vec![pasted.clone()];
    }
    let paths = [format!("{}/{FILE}", pasted.path().trim_end_matches('/')), format!("/{FILE}")];
    let mut places: Vec<_> = paths.iter().filter_map(|path| pasted.join(path).ok()).collect();
    places.dedup();
    if certainty == Certainty::Known && pasted.path() != "/" {
        places.insert(0, pasted.clone());
    }
    places
}

/// A feed that has been downloaded.
pub(super) struct Feed {
    root: String,
    /// Where it came from, which its relative addresses are read against.
    url: Url,
    spool: Spool,
    pub(super) is_hub: bool,
}

impl Feed {
    /// The first of some `places` that holds a feed.
    pub(super) async fn find(
        client: &Client,
        platform: &'static str,
        places: impl Fn(&Url) -> Vec<Url>,
    ) -> Result<Self, Error> {
        let mut attempts = Attempts::new(client, platform);
        for pasted in client.home().readings() {
            for url in places(&pasted) {
                let spool = match feed::fetch(client, &url).await? {
                    Fetch::Done(spool) => spool,
                    Fetch::Failed(failed) if failed.was_answered => {
                        attempts.refused(&url, Some(failed.fault));
                        continue;
                    }
                    Fetch::Failed(failed) => {
                        attempts.unanswered(failed.fault)?;
                        break;
                    }
                };
                let (mut spool, start) = feed::peek(spool).await?;
                if is_feed(&start) {
                    let is_hub = start.first_entry.as_ref().is_some_and(arcgis::is_entry_of_hub);
                    return Ok(Self { root: root_of(&url), url, spool, is_hub });
                }
                if is_rdf(&String::from_utf8_lossy(&spool.first(HEAD_LEN)?)) {
                    return Err(Error::Rdf(address::without_query(&url)));
                }
                attempts.refused(&url, None);
            }
            if attempts.has_answer() {
                break;
            }
        }
        Err(attempts.into_error())
    }
}

/// Version 1.0 was a bare array.
fn is_feed(start: &Start) -> bool {
    let is_dataset = |entry: &Value| ["title", "identifier", "accessLevel"].iter().all(|key| entry.get(key).is_some());
    start.has_dataset_list || start.first_entry.as_ref().is_some_and(is_dataset)
}

fn is_rdf(head: &str) -> bool {
    let head = head.trim_start_matches('\u{feff}').trim_start();
    let is_json_ld = head.starts_with(['{', '[']) && (head.contains("\"@graph\"") || head.contains("w3.org/ns/dcat#"));
    is_json_ld || head.contains("<rdf:RDF") || head.starts_with("@prefix") || head.starts_with("PREFIX")
}

/// A feed at its usual place is named by its site, and any other by its own address.
fn root_of(url: &Url) -> String {
    let shown =
        url.as_str().parse::<crate::Address>().map_or_else(|_| address::without_query(url), |url| url.to_string());
    let site = shown.strip_suffix(&format!("/{FILE}")).or_else(|| shown.strip_suffix(arcgis::FEED));
    site.unwrap_or(&shown).into()
}

impl Catalogue for Feed {
    fn root(&self) -> &str {
        &self.root
    }

    fn platform(&self) -> &'static str {
        if self.is_hub { arcgis::Hub.name() } else { Dcat.name() }
    }

    fn pager<'a>(&'a self, _: &'a Selection) -> Box<dyn Pager + 'a> {
        let base = self.url.clone();
        let is_hub = self.is_hub;
        let mut titles = Titles::default();
        Box::new(FeedPager::start(self.spool.try_clone(), move |entry| {
            let mut dataset = dataset(entry, &base)?;
            if is_hub {
                arcgis::rename(&mut dataset);
            }
            titles.keep_apart(&mut dataset);
            if is_hub {
                arcgis::number_links(&mut dataset);
            } else {
                number_links(&mut dataset);
            }
            Some(dataset)
        }))
    }
}

/// The first title under each id, both as hashes. A dataset may be listed twice, and two may be given one id.
#[derive(Default)]
struct Titles(HashMap<blake3::Hash, blake3::Hash>);

impl Titles {
    fn keep_apart(&mut self, dataset: &mut Dataset) {
        let title = blake3::hash(dataset.title.as_deref().unwrap_or_default().as_bytes());
        if *self.0.entry(blake3::hash(dataset.id.as_bytes())).or_insert(title) != title {
            dataset.id = format!("{}#{}", dataset.id, &title.to_hex()[..8]);
        }
    }
}

/// A resource is known by its dataset and its address, never by its place in the list.
fn number_links(dataset: &mut Dataset) {
    for link in dataset.links.iter_mut().filter(|link| link.id.is_empty()) {
        link.id = fingerprint(&(&dataset.id, &link.url));
    }
}

fn dataset(entry: &Value, base: &Url) -> Option<Dataset> {
    let url = entry.text(&["landingPage", "landingPage/accessURL", "landingPage/downloadURL"]);
    let title = entry.text(&["title"]);
    let id = entry.text(&["identifier", "identifier/notation", "identifier/@id", "@id"]);
    let id = id.or_else(|| url.clone()).or_else(|| title.clone())?;
    // Most identifiers are addresses, which end in what tells them apart.
    let name = if id.contains("://") { id.trim_end_matches('/').rsplit(['/', '=']).next()? } else { &id };
    let licences = ["license", "license/title", "licence", "distribution/license"];
    Some(Dataset {
        name: name.into(),
        id,
        title,
        url,
        publisher: Publisher { title: entry.text(&["publisher/name", "publisher"]), ..Publisher::default() },
        contact: entry.email(&["contactPoint/hasEmail", "contactPoint/email", "mbox"]),
        licence: entry.text(&licences),
        frequency: entry.frequency(&["accrualPeriodicity"]),
        created: entry.time(&["issued"]),
        modified: entry.time(&["modified"]),
        tags: entry.list(&["keyword"]),
        links: entry
            .all("distribution")
            .into_iter()
            .filter(|it| it.is_object())
            .map(|it| distribution(it, base))
            .collect(),
        ..Dataset::default()
    })
}

fn distribution(entry: &Value, base: &Url) -> Link {
    // Several platforms put the file itself under `accessURL`.
    let url = entry.text(&["downloadURL", "accessURL"]).unwrap_or_default();
    let link = link(&url, entry.text(&["format"]), entry.text(&["mediaType"]));
    Link {
        url: address_to_fetch(link.url, base, link.claim),
        id: entry.text(&["identifier", "@id"]).filter(|id| !id.starts_with("_:")).unwrap_or_default(),
        name: entry.text(&["title"]),
        created: entry.time(&["issued"]),
        modified: entry.time(&["modified"]),
        ..link
    }
}
