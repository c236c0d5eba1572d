//! WFS 2. GeoServer puts a next link on only some of its pages, so offsets are used.

use crate::paging::{
    FirstPage,
    query::Query,
    route::{Offsets, Route},
};

pub(super) fn route(first: &FirstPage) -> Option<Route> {
    let page = &first.page;
    page.url.get("request").filter(|request| request.eq_ignore_ascii_case("GetFeature"))?;
    let offsets = Offsets::new(page.url.clone(), "startIndex");
    let total = first.total.filter(|&total| offsets.next.saturating_add(page.row_count()) < total)?;
    Some(Route::by_offsets(offsets, Some(total), page))
}
