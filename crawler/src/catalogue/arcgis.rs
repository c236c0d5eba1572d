//! ArcGIS Hub, by its DCAT-US feed, which has an entry for each layer.
//!
//! Hub has changed the form of its identifiers and download addresses several times. The address of a layer's own
//! service has stayed, so that is its id. The service is labelled JSON and is no file: the JSON is the GeoJSON download.

use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::Dataset;
use serde_json::Value;
use url::Url;

use super::{
    dcat::{self, Feed},
    entry::Entry,
    platform::{Catalogue, Certainty, Platform},
};
use crate::{Client, Error};

pub(super) const FEED: &str = "/api/feed/dcat-us/1.1.json";

pub(super) struct Hub;

impl Platform for Hub {
    fn name(&self) -> &'static str {
        "arcgis"
    }

    fn find<'a>(&self, client: &'a Client, certainty: Certainty) -> BoxFuture<'a, Result<Box<dyn Catalogue>, Error>> {
        // Older sites have only a `data.json`. In a guess, that is left for DCAT to download and recognise.
        let places = move |pasted: &Url| {
            let mut places = Vec::from_iter(pasted.join(FEED).ok());
            if certainty == Certainty::Known {
                let at = if dcat::Dcat.is_shown_by(pasted) { 0 } else { places.len() };
                places.splice(at..at, dcat::places(pasted, Certainty::Guess));
            }
            places
        };
        async move {
            let mut feed = Feed::find(client, "ArcGIS Hub feed", places).await?;
            feed.is_hub = true;
            Ok(Box::new(feed) as _)
        }
        .boxed()
    }
}

/// Whether a Hub wrote an entry about an item of its own. Other catalogues copy such entries, under their own ids.
pub(super) fn is_entry_of_hub(entry: &Value) -> bool {
    let page = entry.text(&["landingPage"]);
    let is_own_page = |it: &&Value| {
        it.text(&["title"]).is_some_and(|title| title == "ArcGIS Hub Dataset") && it.text(&["accessURL"]) == page
    };
    entry.all("distribution").iter().any(is_own_page)
}

/// Gives a dataset the id that outlives Hub's changes, and the name in the address of its page.
pub(super) fn rename(dataset: &mut Dataset) {
    let is_service = |format: &String| format.starts_with("ArcGIS GeoService") || format == "Esri REST";
    let services = dataset.links.iter().filter(|link| link.format.as_ref().is_some_and(is_service));
    // For a document or an application, the "service" is any link at all.
    if let Some(service) = services.map(|link| &link.url).find(|url| url.contains("/rest/services/")) {
        let without_scheme = service.split_once("://").map_or(service.as_str(), |(_, rest)| rest);
        dataset.id = without_scheme.split('?').next().unwrap_or_default().trim_end_matches('/').into();
    } else if let Some((_, item)) = dataset.id.split_once("item.html?id=") {
        dataset.id = item.replace("&sublayer=", "_");
    } else {
        dataset.id = dataset.name.clone();
    }
    if let Some(page) = &dataset.url {
        dataset.name = super::Selection::dataset_name(page);
    }
}

/// The GeoJSON download has its layer's id, and any other link that id with its format.
pub(super) fn number_links(dataset: &mut Dataset) {
    for link in &mut dataset.links {
        let format = link.format.as_deref().unwrap_or_default();
        if format.eq_ignore_ascii_case("geojson") {
            link.id.clone_from(&dataset.id);
        } else {
            link.id = format!("{}#{format}", dataset.id);
            link.claim = None;
        }
    }
}
