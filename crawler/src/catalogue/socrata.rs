//! Socrata, by its Discovery API.
//!
//! Offsets end at 10,000, and so does the count. Scrolling from the last id has no end, and is used where it works.

use std::collections::HashSet;

use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::{Cause, Dataset, Fault, Publisher, host_of};
use serde_json::Value;
use url::{Url, form_urlencoded::byte_serialize};

use super::{
    Coverage, Selection,
    entry::{Entry, export_of},
    platform::{Catalogue, Certainty, Pager, Platform},
    probe::{Site, under},
};
use crate::{Client, Error};

/// An entry describes each of its columns, so a page of this many is a few megabytes.
const PAGE: u64 = 500;
/// The most that an offset and a limit may add up to, and that is ever counted.
const WINDOW: u64 = 10_000;

pub(super) struct Socrata;

impl Platform for Socrata {
    fn name(&self) -> &'static str {
        "socrata"
    }

    fn find<'a>(&self, client: &'a Client, _: Certainty) -> BoxFuture<'a, Result<Box<dyn Catalogue>, Error>> {
        async move {
            let path = |root: &Url| search(root, "limit=1");
            let (site, _) = Site::find(client, "Socrata API", path, &["resultSetSize", "results"]).await?;
            Ok(Box::new(Domain(site)) as _)
        }
        .boxed()
    }
}

/// Without `domains`, it searches the portals of all customers.
fn search(root: &Url, parameters: &str) -> String {
    let host = root.host_str().unwrap_or_default();
    format!("api/catalog/v1?domains={host}&search_context={host}&only=datasets&{parameters}")
}

struct Domain(Site);

impl Catalogue for Domain {
    fn root(&self) -> &str {
        self.0.name()
    }

    fn platform(&self) -> &'static str {
        Socrata.name()
    }

    fn pager<'a>(&'a self, _: &'a Selection) -> Box<dyn Pager + 'a> {
        Box::new(Discovery { site: &self.0, next: Some(Position::After(String::new())), ids: HashSet::new() })
    }
}

struct Discovery<'a> {
    site: &'a Site,
    next: Option<Position>,
    /// Of all results so far, whatever their kind and domain.
    ids: HashSet<String>,
}

enum Position {
    After(String),
    Offset(u64),
}

impl Pager for Discovery<'_> {
    fn next_page<'a>(&'a mut self, coverage: &'a mut Coverage) -> BoxFuture<'a, Result<Option<Vec<Dataset>>, Error>> {
        async move {
            let Some(position) = self.next.take() else { return Ok(None) };
            let parameters = match &position {
                Position::After(id) => {
                    format!("limit={PAGE}&scroll_id={}", String::from_iter(byte_serialize(id.as_bytes())))
                }
                Position::Offset(offset) => {
                    format!("limit={}&offset={offset}&order=dataset_id", PAGE.min(WINDOW - offset))
                }
            };
            let Some(page) = self.site.page(&search(&self.site.root, &parameters), "results", coverage).await? else {
                if matches!(position, Position::After(_)) {
                    coverage.shortfall = None;
                    self.next = Some(Position::Offset(0));
                }
                return Ok(Some(Vec::new()));
            };
            coverage.expected = coverage.expected.or(page.count("resultSetSize"));
            self.next = self.after(position, &page, coverage);
            Ok(Some(page.all("results").into_iter().filter_map(|entry| dataset(entry, &self.site.root)).collect()))
        }
        .boxed()
    }
}

impl Discovery<'_> {
    /// Where to go on from a page, if anywhere.
    fn after(&mut self, position: Position, page: &Value, coverage: &mut Coverage) -> Option<Position> {
        let ids = page.list(&["results/resource/id"]);
        let has_new = ids.iter().any(|id| !self.ids.contains(id));
        self.ids.extend(ids.iter().cloned());
        let listed = self.ids.len() as u64;
        let count = coverage.expected.unwrap_or(WINDOW);
        let is_counted = count < WINDOW;
        match position {
            _ if is_counted && listed >= count => None,
            Position::After(_) if has_new => ids.last().cloned().map(Position::After),
            Position::After(_) if ids.is_empty() && listed >= count => None,
            // It does not know how to scroll, or has skipped some.
            Position::After(_) => Some(Position::Offset(0)),
            Position::Offset(offset) if !ids.is_empty() && offset + (ids.len() as u64) < WINDOW.min(count) => {
                Some(Position::Offset(offset + ids.len() as u64))
            }
            Position::Offset(_) => {
                coverage.expect_all(listed);
                let detail = format!("its search lists no more than {WINDOW} datasets");
                coverage.shortfall.get_or_insert(Fault::new(Cause::ServerError, detail));
                None
            }
        }
    }
}

/// `None` for a chart, a filter or a story, and for a dataset that another portal shares with this one.
fn dataset(entry: &Value, root: &Url) -> Option<Dataset> {
    let bare = |host: &str| host.trim_start_matches("www.").to_lowercase();
    let hosts = [root.host_str().map(bare), host_of(root).as_deref().map(bare)];
    let is_own = entry.text(&["metadata/domain"]).is_none_or(|domain| hosts.contains(&Some(bare(&domain))));
    let resource = &entry["resource"];
    let id = resource.text(&["id"]).filter(|_| is_own && resource.text(&["type"]).as_deref() == Some("dataset"))?;

    // Each portal has its own key for it.
    let is_of_frequency =
        |pair: &&Value| pair.text(&["key"]).is_some_and(|key| key.to_lowercase().contains("frequency"));
    let mut pairs = entry.all("classification/domain_metadata").into_iter().filter(is_of_frequency);
    let mut dataset = Dataset {
        url: Some(under(root, &["d", &id])),
        name: id.clone(),
        id,
        title: resource.text(&["name"]),
        publisher: Publisher {
            title: entry.text(&["resource/attribution", "owner/display_name"]),
            ..Publisher::default()
        },
        contact: resource.email(&["contact_email"]),
        licence: entry.text(&["metadata/license"]),
        frequency: pairs.find_map(|pair| pair.frequency(&["value"])),
        created: resource.time(&["createdAt"]),
        modified: resource.time(&["data_updated_at", "updatedAt"]),
        tags: entry.list(&["classification/domain_tags", "classification/tags"]),
        ..Dataset::default()
    };
    // `/resource/ID.json` would give only the first thousand rows.
    let export = under(root, &["api", "views", &dataset.id, "rows.json"]) + "?accessType=DOWNLOAD";
    dataset.links.push(export_of(&dataset, export));
    Some(dataset)
}
