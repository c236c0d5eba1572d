//! A query of an ArcGIS layer. No answer has a total, so that is asked for, and the layer says how it can be paged.

use serde_json::Value;
use url::Url;

use super::whole_number;
use crate::paging::{
    Result, cannot_follow,
    page::Page,
    query::Query,
    requests::Requests,
    route::{Offsets, Route, Way},
};

/// With any of these, an answer's rows are not the layer's, and have no id to be ordered by.
const OTHER_ANSWERS: [&str; 5] =
    ["returnCountOnly", "returnIdsOnly", "returnExtentOnly", "outStatistics", "returnDistinctValues"];
const OFFSET: &str = "resultOffset";
const PAGE_SIZE: &str = "resultRecordCount";
const ORDER: &str = "orderByFields";

pub(super) fn fits(page: &Page) -> bool {
    let path = page.url.path().to_lowercase();
    let segments: Vec<_> = path.trim_end_matches('/').rsplit('/').take(3).collect();
    let is_query = matches!(segments[..], ["query", _, "featureserver" | "mapserver"]);
    is_query && page.place.pointer() == "/features" && !OTHER_ANSWERS.iter().any(|name| page.url.is_set(name))
}

fn has_more(envelope: &Value) -> bool {
    envelope["exceededTransferLimit"] == true || envelope["properties"]["exceededTransferLimit"] == true
}

pub(super) async fn route(page: &Page, requests: &mut Requests<'_>) -> Result<Option<Route>> {
    let question = page.url.without(&[OFFSET, PAGE_SIZE, ORDER]).with("f", "json");
    // Imitations of ArcGIS have the flag always set, or never.
    let total = whole_number(&requests.ask(&question.with("returnCountOnly", true)).await?["count"]);
    let skipped = page.url.number(OFFSET).unwrap_or(0);
    if total.map_or(!has_more(&page.envelope), |total| skipped.saturating_add(page.row_count()) >= total) {
        return Ok(None);
    }
    let layer = requests.ask(&layer_address(&page.url)).await?;
    let takes_offsets =
        layer["advancedQueryCapabilities"]["supportsPagination"] == true || layer["supportsPagination"] == true;
    if !takes_offsets && layer["fields"].is_array() {
        return by_ids(page, requests.ask(&question.with("returnIdsOnly", true)).await?).map(Some);
    }

    let mut url = id_field(&layer).map_or_else(|| page.url.clone(), |id| page.url.ordered_by(ORDER, id));
    let page_size = whole_number(&layer["maxRecordCount"]).filter(|&size| size > 0);
    if let Some(size) = page_size {
        url = url.with(PAGE_SIZE, size);
    }
    // A filter by place is applied after paging, so a page may be short or empty and not the last.
    let stride = page_size.filter(|_| page.url.is_set("geometry"));
    let offsets = Offsets { stride, has_more: Some(has_more), ..Offsets::new(url, OFFSET) };
    Ok(Some(Route::by_offsets(offsets, total, page).afresh()))
}

fn layer_address(query: &Url) -> Url {
    let mut layer = query.clone();
    layer.path_segments_mut().expect("a web address has a path").pop_if_empty().pop();
    layer.set_query(Some("f=json"));
    query.get("token").map_or(layer.clone(), |token| layer.with("token", token))
}

fn id_field(layer: &Value) -> Option<&str> {
    let by_type =
        || layer["fields"].as_array()?.iter().find(|field| field["type"] == "esriFieldTypeOID")?["name"].as_str();
    layer["objectIdField"].as_str().or_else(by_type)
}

/// For a server that takes no offsets: ranges of ids, each with as many rows as the first page had.
fn by_ids(page: &Page, answer: Value) -> Result<Route> {
    let listed = answer["objectIds"].as_array().zip(answer["objectIdFieldName"].as_str());
    let Some((ids, field)) = listed.filter(|_| page.url.number(OFFSET).unwrap_or(0) == 0) else {
        return Err(cannot_follow("Its server takes no offsets, and lists no ids").into());
    };
    let mut ids: Vec<_> = ids.iter().filter_map(Value::as_i64).collect();
    ids.sort_unstable();
    let lots = ids.chunks(page.row_count().max(1) as usize);
    let ranges: Vec<_> = lots.map(|lot| lot[0]..=lot[lot.len() - 1]).collect();

    let filter = page.url.get("where").unwrap_or_else(|| "1=1".into());
    let url = page.url.without(&[OFFSET, PAGE_SIZE]);
    let field = field.to_owned();
    let address = move |ids: std::ops::RangeInclusive<i64>| {
        url.with("where", format!("({filter}) AND {field} >= {} AND {field} <= {}", ids.start(), ids.end()))
    };
    Ok(Route::new(Way::Addresses(Box::new(ranges.into_iter().map(address))), Some(ids.len() as u64), 0, page).afresh())
}
