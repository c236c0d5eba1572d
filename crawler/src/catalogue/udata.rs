//! uData, by version 1 of its API, which reads the database and has each dataset's resources in it.

use std::collections::HashSet;

use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::{Cause, Dataset, Fault, Link, Publisher, Visibility, fingerprint};
use serde_json::Value;
use url::Url;

use super::{
    Coverage, Selection,
    entry::{Entry, link},
    platform::{Catalogue, Certainty, Pager, Platform},
    probe::Site,
};
use crate::{Client, Error};

/// Datasets on a page. Some have thousands of resources.
const PAGE: usize = 100;

pub(super) struct UData;

impl Platform for UData {
    fn name(&self) -> &'static str {
        "udata"
    }

    fn find<'a>(&self, client: &'a Client, _: Certainty) -> BoxFuture<'a, Result<Box<dyn Catalogue>, Error>> {
        async move {
            let path = |_: &Url| "api/1/datasets/?page_size=1".into();
            let (site, _) = Site::find(client, "uData API", path, &["data", "total"]).await?;
            Ok(Box::new(Instance(site)) as _)
        }
        .boxed()
    }
}

struct Instance(Site);

impl Catalogue for Instance {
    fn root(&self) -> &str {
        self.0.name()
    }

    fn platform(&self) -> &'static str {
        UData.name()
    }

    fn pager<'a>(&'a self, _: &'a Selection) -> Box<dyn Pager + 'a> {
        Box::new(Pages { site: &self.0, next: Some(1), ids: HashSet::new() })
    }
}

struct Pages<'a> {
    site: &'a Site,
    next: Option<u64>,
    ids: HashSet<String>,
}

impl Pager for Pages<'_> {
    fn next_page<'a>(&'a mut self, coverage: &'a mut Coverage) -> BoxFuture<'a, Result<Option<Vec<Dataset>>, Error>> {
        async move {
            let Some(number) = self.next.take() else { return Ok(None) };
            // With the oldest first, a new dataset shifts no page. `next_page` may name a host behind a proxy.
            let path = format!("api/1/datasets/?page={number}&page_size={PAGE}&sort=created");
            let Some(page) = self.site.page(&path, "data", coverage).await? else { return Ok(None) };
            // A dataset that is deleted meanwhile shifts the pages, so that another is missed. The count shows that.
            coverage.expected = coverage.expected.max(page.count("total"));
            let datasets: Vec<_> = page.all("data").into_iter().filter_map(dataset).collect();
            let known = self.ids.len();
            self.ids.extend(datasets.iter().map(|dataset| dataset.id.clone()));
            if page.text(&["next_page"]).is_none() {
                coverage.expect_all(self.ids.len() as u64);
            } else if self.ids.len() == known {
                coverage.shortfall = Some(Fault::new(Cause::ServerError, format!("page {number} has no new dataset")));
            } else {
                self.next = Some(number + 1);
            }
            Ok(Some(datasets))
        }
        .boxed()
    }
}

fn dataset(entry: &Value) -> Option<Dataset> {
    let id = entry.text(&["id"])?;
    let person = entry.list(&["owner/first_name", "owner/last_name"]).join(" ");
    let publisher = Publisher {
        id: entry.text(&["organization/id", "owner/id"]),
        name: entry.text(&["organization/slug", "owner/slug"]),
        title: entry.text(&["organization/name"]).or(Some(person).filter(|name| !name.is_empty())),
    };
    Some(Dataset {
        name: entry.text(&["slug"]).unwrap_or_else(|| id.clone()),
        title: entry.text(&["title"]),
        url: entry.text(&["page"]),
        publisher,
        contact: entry.email(&["contact_points/email", "contact_point/email"]),
        visibility: Visibility::private_if(entry.text(&["private"]).is_some_and(|flag| flag == "true")),
        licence: entry.text(&["license"]).filter(|licence| licence != "notspecified"),
        frequency: entry.frequency(&["frequency"]),
        created: entry.time(&["created_at"]),
        modified: entry.time(&["last_update", "last_modified"]),
        tags: entry.list(&["tags"]),
        harvested_from: entry.text(&["harvest/domain", "harvest/source_id"]),
        links: entry.all("resources").into_iter().filter(|it| it.is_object()).map(|it| resource(it, &id)).collect(),
        id,
    })
}

fn resource(entry: &Value, dataset: &str) -> Link {
    let url = entry.text(&["url"]).unwrap_or_default();
    Link {
        id: entry.text(&["id"]).unwrap_or_else(|| fingerprint(&(dataset, &url))),
        name: entry.text(&["title"]),
        created: entry.time(&["created_at"]),
        modified: entry.time(&["last_modified"]),
        ..link(&url, entry.text(&["format"]), entry.text(&["mime"]))
    }
}
