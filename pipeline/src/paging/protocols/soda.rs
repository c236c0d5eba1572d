//! Socrata's SODA 2. It gives 1,000 rows, and nothing in its answer says that there are more.

use url::Url;

use super::whole_number;
use crate::paging::{
    Result, cannot_follow,
    page::Page,
    query::Query,
    requests::Requests,
    route::{Offsets, Route},
};

const DEFAULT_LIMIT: u64 = 1000;
/// Old endpoints refuse more than 50,000, and a page of wide rows should come well within a time-out.
const PAGE_SIZE: u64 = 10_000;

/// The rows at which the answer to this address stops without a word, if it is SODA's.
pub(in crate::paging) fn silent_limit(url: &Url) -> Option<u64> {
    let (folder, file) = url.path().rsplit_once('/')?;
    let id = file.strip_suffix(".json").or(file.strip_suffix(".geojson"))?;
    let is_half = |half: &str| half.len() == 4 && half.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_soda = (folder.ends_with("/resource") || folder.ends_with("/api/id"))
        && id.split_once('-').is_some_and(|(a, b)| is_half(a) && is_half(b));
    let has_own_limit =
        url.get("$query").is_some_and(|query| query.split_whitespace().any(|word| word.eq_ignore_ascii_case("limit")));
    (is_soda && !has_own_limit).then(|| url.number("$limit").unwrap_or(DEFAULT_LIMIT))
}

pub(super) fn fits(page: &Page) -> bool {
    silent_limit(&page.url).is_some()
}

pub(super) async fn route(page: &Page, requests: &mut Requests<'_>) -> Result<Option<Route>> {
    if silent_limit(&page.url) != Some(page.row_count()) {
        return Ok(None);
    }
    if page.url.get("$query").is_some() || page.url.get("$group").is_some() {
        return Err(cannot_follow(
            "It has as many rows as Socrata gives at once, and $query or $group has no fixed order",
        )
        .into());
    }
    let mut question = page.url.without(&["$limit", "$offset", "$order"]).with("$select", "count(*)");
    question.set_path(&page.url.path().replace(".geojson", ".json"));
    // One row of one field, whose name varies.
    let answer = requests.ask(&question).await?;
    let only_row = answer.as_array().filter(|rows| rows.len() == 1).and_then(|rows| rows[0].as_object());
    let total = only_row.filter(|row| row.len() == 1).and_then(|row| whole_number(row.values().next()?));

    let size = requests.most_rows().map_or(PAGE_SIZE, |most| most.min(PAGE_SIZE));
    let url = page.url.ordered_by("$order", ":id").with("$limit", size);
    Ok(Some(Route::by_offsets(Offsets::new(url, "$offset"), total, page).afresh()))
}
