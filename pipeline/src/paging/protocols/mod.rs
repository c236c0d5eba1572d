//! The ways in which servers page their answers, a file for each.
//!
//! A protocol is known by its address or its envelope. A new one is a file with a `route` function, and a line below.

mod arcgis;
mod ckan;
mod links;
mod numbered;
mod opendatasoft;
mod soda;
mod wfs;
mod world_bank;

use serde_json::Value;

pub(crate) use self::links::without_position;
pub(super) use self::{links::next_link, numbered::next_by_number, soda::silent_limit};
use super::{FirstPage, Result, requests::Requests, route::Route};

/// The route to the other pages, if there are any.
pub(super) async fn route(first: &FirstPage, requests: &mut Requests<'_>) -> Result<Option<Route>> {
    let page = &first.page;
    if ckan::fits(page) {
        Ok(ckan::route(first))
    } else if arcgis::fits(page) {
        arcgis::route(page, requests).await
    } else if soda::fits(page) {
        soda::route(page, requests).await
    } else if let Some(route) = opendatasoft::route(first, requests.most_rows())
        .or_else(|| wfs::route(first))
        .or_else(|| world_bank::route(page))
    {
        Ok(Some(route))
    } else {
        Ok(links::route(first)?)
    }
}

/// Counts may be written as text.
pub(super) fn whole_number(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}
