//! CKAN's datastore. Its next link is there even on the last page, and gone since 2.12, so offsets are used.

use super::whole_number;
use crate::paging::{
    FirstPage,
    page::Page,
    query::Query,
    route::{Offsets, Route},
};

/// A site that allows fewer lowers it.
const PAGE_SIZE: u64 = 10_000;
/// What a site gives where the address names no limit. Old sites do not say so in their answer.
const DEFAULT_PAGE_SIZE: u64 = 100;

pub(super) fn fits(page: &Page) -> bool {
    page.url.path().ends_with("/action/datastore_search") && page.place.pointer() == "/result/records"
}

pub(super) fn route(first: &FirstPage) -> Option<Route> {
    let page = &first.page;
    let result = &page.envelope["result"];
    let total = whole_number(&result["total"]).filter(|_| result["total_was_estimated"] != true);
    let offset = page.url.number("offset").unwrap_or(0);
    let limit = whole_number(&result["limit"]).or(page.url.number("limit")).unwrap_or(DEFAULT_PAGE_SIZE);
    let is_whole = total.map_or(page.row_count() < limit, |total| offset.saturating_add(page.row_count()) >= total);
    if is_whole {
        return None;
    }
    // Distinct rows have no `_id`, and are told apart by all their fields.
    let order = if page.url.is_set("distinct") { page.url.get("fields") } else { None };
    let mut url = page.url.with("limit", PAGE_SIZE);
    for field in order.as_deref().unwrap_or("_id").split(',') {
        url = url.ordered_by("sort", field.trim());
    }
    Some(Route::by_offsets(Offsets::new(url, "offset"), total, page).afresh())
}
