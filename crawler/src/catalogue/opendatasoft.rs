//! OpenDataSoft, by the export of its catalogue, which has no cap on its length as the pages have.

use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::{Dataset, Fault, Publisher};
use serde_json::Value;
use url::Url;

use super::{
    Coverage, Selection,
    entry::{Entry, export_of},
    feed::{self, FeedPager, Fetch},
    platform::{Catalogue, Certainty, Pager, Platform},
    probe::{Site, under},
};
use crate::{Client, Error};

const CATALOG: &str = "api/explore/v2.1/catalog";

pub(super) struct OpenDataSoft;

impl Platform for OpenDataSoft {
    fn name(&self) -> &'static str {
        "opendatasoft"
    }

    fn find<'a>(&self, client: &'a Client, _: Certainty) -> BoxFuture<'a, Result<Box<dyn Catalogue>, Error>> {
        async move {
            let path = |_: &Url| format!("{CATALOG}/datasets?limit=0");
            let (site, answer) = Site::find(client, "OpenDataSoft API", path, &["total_count"]).await?;
            Ok(Box::new(Domain { site, count: answer.count("total_count") }) as _)
        }
        .boxed()
    }
}

struct Domain {
    site: Site,
    count: Option<u64>,
}

impl Catalogue for Domain {
    fn root(&self) -> &str {
        self.site.name()
    }

    fn platform(&self) -> &'static str {
        OpenDataSoft.name()
    }

    fn has_daily_quota(&self) -> bool {
        true
    }

    fn pager<'a>(&'a self, _: &'a Selection) -> Box<dyn Pager + 'a> {
        Box::new(Export { domain: self, feed: None })
    }
}

struct Export<'a> {
    domain: &'a Domain,
    feed: Option<FeedPager>,
}

impl Pager for Export<'_> {
    fn next_page<'a>(&'a mut self, coverage: &'a mut Coverage) -> BoxFuture<'a, Result<Option<Vec<Dataset>>, Error>> {
        async move {
            let Domain { site, count } = self.domain;
            coverage.expected = *count;
            let feed = match &mut self.feed {
                Some(feed) => feed,
                none => {
                    let root = site.root.clone();
                    let export = root.join(&format!("{CATALOG}/exports/json")).expect("a web address takes a path");
                    match feed::fetch(&site.client, &export).await? {
                        Fetch::Done(spool) => {
                            none.insert(FeedPager::start(Ok(spool), move |entry| dataset(entry, &root)))
                        }
                        Fetch::Failed(failed) => {
                            let detail = format!("the export of its catalogue failed: {}", failed.fault);
                            coverage.shortfall = Some(Fault::new(failed.fault.cause, detail));
                            return Ok(None);
                        }
                    }
                }
            };
            let page = feed.next_page(coverage).await?;
            if page.is_none() {
                coverage.expect_all(coverage.datasets);
            }
            Ok(page)
        }
        .boxed()
    }
}

fn dataset(entry: &Value, root: &Url) -> Option<Dataset> {
    // Version 2.0 wraps each entry.
    let entry = entry.get("dataset").unwrap_or(entry);
    let id = entry.text(&["dataset_id"])?;
    let metas = &entry["metas"];
    let mut dataset = Dataset {
        url: Some(under(root, &["explore", "dataset", &id, ""])),
        name: id.clone(),
        id,
        title: metas.text(&["default/title"]),
        publisher: Publisher { title: metas.text(&["default/publisher"]), ..Publisher::default() },
        contact: metas.email(&["dcat/contact_email"]),
        licence: metas.text(&["default/license", "default/license_url"]),
        frequency: metas.frequency(&["default/update_frequency", "dcat/accrualperiodicity"]),
        created: metas.time(&["dcat/created", "dcat/issued"]),
        // `modified` need not follow the data.
        modified: metas.time(&["default/data_processed", "default/modified"]),
        tags: metas.list(&["default/keyword"]),
        harvested_from: metas.text(&["default/source_domain_title", "default/source_domain"]),
        ..Dataset::default()
    };
    let is_closed = entry.texts(&["has_records", "data_visible"]).any(|flag| flag == "false");
    let has_records = entry.text(&["has_records"]).is_some() || metas.count("default/records_count") != Some(0);
    if has_records && !is_closed {
        let path: Vec<_> = CATALOG.split('/').chain(["datasets", &dataset.id, "exports", "json"]).collect();
        dataset.links.push(export_of(&dataset, under(root, &path)));
    }
    Some(dataset)
}
