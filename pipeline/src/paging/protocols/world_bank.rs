//! The World Bank's API: `[{"page": 1, "pages": 7, "per_page": 50, "total": 320}, […]]`, with no link.

use super::whole_number;
use crate::paging::{
    page::Page,
    query::Query,
    route::{Route, Way},
};

pub(super) fn route(page: &Page) -> Option<Route> {
    let number = |key| whole_number(&page.envelope[0][key]);
    let current = number("page")?;
    let last = number("pages").filter(|&last| current < last)?;
    let skipped = current.checked_sub(1)?.checked_mul(number("per_page")?)?;
    let url = page.url.clone();
    let addresses = (current + 1..=last).map(move |number| url.with("page", number));
    Some(Route::new(Way::Addresses(Box::new(addresses)), number("total"), skipped, page))
}
