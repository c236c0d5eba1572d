//! Pages that name the next: in a `Link` header, or as OGC API Features, OData, JSON:API, HAL, Hydra and others do.

use jhound_model::Fault;
use serde_json::{Map, Value};
use url::Url;

use super::numbered;
use crate::paging::{
    FirstPage, cannot_follow,
    page::Page,
    query::Query,
    route::{Route, Way},
};

/// Keys, in lower case and with only their letters, whose value is always an address, however it begins.
const ADDRESSES: [&str; 7] =
    ["odatanextlink", "nextlink", "nexturl", "nextpageurl", "nextpagelink", "nexthref", "hydranext"];
/// Keys whose value may be an address, or else a cursor or a number.
const MAYBE_ADDRESSES: [&str; 3] = ["next", "nextpage", "hydranextpage"];
/// Keys of objects in which such a key is about the pages. Elsewhere it leads through a relation or a facet.
pub(super) const ABOUT_PAGES: [&str; 12] =
    ["d", "graph", "hydraview", "info", "links", "meta", "metadata", "page", "pagination", "paging", "result", "view"];
/// Parameters that pass over so many rows.
const OFFSETS: [&str; 6] = ["offset", "$offset", "skip", "$skip", "start", "startindex"];
/// Parameters that start at a cursor.
const CURSORS: [&str; 4] = ["cursor", "after", "_next", "$skiptoken"];
/// ArcGIS Hub and Elasticsearch stop counting there.
const COUNT_CEILING: u64 = 10_000;

pub(super) fn route(first: &FirstPage) -> Result<Option<Route>, Fault> {
    let page = &first.page;
    let skipped = OFFSETS.iter().find_map(|name| page.url.number(name)).unwrap_or(0);
    // The first page has the number 0 or 1.
    let mut positions = numbered::PARAMETERS.iter().chain(&CURSORS).filter_map(|name| page.url.get(name));
    let starts_midway = positions.any(|at| at != "0" && at != "1");
    let total = first.total.filter(|&total| total != COUNT_CEILING && !starts_midway);
    if next_link(page).is_some() {
        return Ok(Some(Route::new(Way::Links, total, skipped, page)));
    }
    // A last page has fewer rows than its total too.
    let reaches_total = first.total.is_some_and(|total| skipped.saturating_add(page.row_count()) >= total);
    let is_last = reaches_total || (starts_midway && page.envelope.get("next").is_some_and(Value::is_null));
    match first.says_more.as_ref().filter(|_| !is_last) {
        Some(_) if numbered::fits(page)? => Ok(Some(Route::new(Way::Numbers, total, skipped, page))),
        Some(reason) => Err(cannot_follow(reason)),
        None => Ok(None),
    }
}

/// What the addresses of all pages of one answer have in common.
pub(crate) fn without_position(address: &str) -> Option<Url> {
    let positions = [&OFFSETS[..], &numbered::PARAMETERS, &CURSORS, &["resultOffset"]].concat();
    Some(address.parse::<Url>().ok()?.without(&positions))
}

/// The address of the page after this one.
pub(in crate::paging) fn next_link(page: &Page) -> Option<Url> {
    page.next_link.clone().or_else(|| {
        // OData's links are relative to its context.
        let context = page.envelope["@odata.context"].as_str().and_then(|context| page.url.join(context).ok());
        let mut url = context.as_ref().unwrap_or(&page.url).join(link_in(&page.envelope)?).ok()?;
        url.set_fragment(None);
        Some(url)
    })
}

fn link_in(value: &Value) -> Option<&str> {
    match value {
        Value::Object(members) => link_among(members),
        Value::Array(items) => {
            // Of several, the one to JSON.
            let next = items.iter().filter(|item| item["rel"] == "next" || item["relation"] == "next");
            let next = next.min_by_key(|link| link["type"].as_str().is_some_and(|kind| !kind.contains("json")));
            next.and_then(target_of).or_else(|| items.iter().find_map(|item| link_among(item.as_object()?)))
        }
        _ => None,
    }
}

/// The members that have one of these names, which are in lower case and have only letters.
pub(super) fn named<'a>(members: &'a Map<String, Value>, names: &'static [&str]) -> impl Iterator<Item = &'a Value> {
    let letters = |key: &str| key.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase();
    members.iter().filter(move |(key, _)| names.contains(&letters(key).as_str())).map(|(_, value)| value)
}

fn link_among(members: &Map<String, Value>) -> Option<&str> {
    let is_address = |text: &&str| text.starts_with(['/', '?']) || text.contains("://") || text.contains('?');
    named(members, &ADDRESSES)
        .find_map(target_of)
        .or_else(|| {
            named(members, &MAYBE_ADDRESSES)
                .find_map(|value| target_of(value).filter(|text| !value.is_string() || is_address(text)))
        })
        .or_else(|| named(members, &ABOUT_PAGES).find_map(link_in))
}

/// A link is an address, an object that has one, or a list of those.
fn target_of(link: &Value) -> Option<&str> {
    let target = match link {
        Value::Array(links) => return target_of(links.first()?),
        Value::Object(_) if link["templated"] == true || link["method"] == "POST" => return None,
        Value::Object(members) => ["href", "url", "@id"].iter().find_map(|key| members.get(*key))?,
        text => text,
    };
    target.as_str().filter(|text| !text.is_empty())
}
