//! OpenDataSoft's records. Its pages end at row 10,000, so the rows are taken from its export, in one request.

use std::iter;

use crate::paging::{
    FirstPage,
    page::Place,
    query::Query,
    route::{Route, Way},
};

pub(super) fn route(first: &FirstPage, most_rows: Option<u64>) -> Option<Route> {
    let page = &first.page;
    let path = page.url.path().trim_end_matches('/');
    let (export, limit, offset) = match path
        .strip_suffix("/records")
        .filter(|dataset| dataset.contains("/catalog/datasets/"))
    {
        Some(dataset) => (format!("{dataset}/exports/json"), "limit", "offset"),
        None => {
            (format!("{}/api/records/1.0/download/", path.strip_suffix("/api/records/1.0/search")?), "rows", "start")
        }
    };
    // An export cannot start in the middle, which is left to the page's own links.
    let total = first.total.filter(|_| page.url.number(offset).unwrap_or(0) == 0)?;
    let mut url = page.url.without(&[limit, offset]);
    url.set_path(&export);
    if limit == "rows" {
        url = url.with("format", "json");
    }
    if let Some(most) = most_rows {
        url = url.with(limit, most);
    }
    let mut route = Route::new(Way::Addresses(Box::new(iter::once(url))), Some(total), 0, page).afresh();
    route.place = Some(Place::Array(Vec::new()));
    Some(route)
}
