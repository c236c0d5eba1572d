//! Pages that have a number and no link, as in `?page=2` with `{"page": 2, "total_pages": 7, "data": […]}`.

use jhound_analyzer::formats::PAGE_COUNT_KEYS;
use jhound_model::Fault;
use serde_json::Value;
use url::Url;

use super::{
    links::{ABOUT_PAGES, named},
    whole_number,
};
use crate::paging::{incomplete, page::Page, query::Query};

/// Parameters that ask for a page by its number. The first is tried where the address has none.
pub(super) const PARAMETERS: [&str; 5] = ["page", "_page", "pageNumber", "page_number", "page[number]"];
/// Keys, in lower case and with only their letters, of a page's own number.
const OWN_NUMBER: [&str; 3] = ["page", "currentpage", "pagenumber"];
/// Keys that are false or null on the last page.
const GOES_ON: [&str; 5] = ["hasmore", "hasmorepages", "hasnext", "hasnextpage", "nextpage"];

/// Whether a page that calls itself a part is one of a numbered series. It may be its last.
pub(super) fn fits(page: &Page) -> Result<bool, Fault> {
    Ok(number_of(page).is_some_and(|number| number > 1) || next_by_number(page)?.is_some())
}

/// The number of a page, from its address or else from its envelope.
fn number_of(page: &Page) -> Option<u64> {
    asked_for(page).map(|(_, number)| number).or_else(|| stated(&page.envelope, &OWN_NUMBER))
}

/// The address of the page after this one. `None` at the end.
pub(in crate::paging) fn next_by_number(page: &Page) -> Result<Option<Url>, Fault> {
    let Some(number) = number_of(page) else { return Ok(None) };
    // A server that counts from 0 in the one and from 1 in the other would have a page skipped.
    if let Some(own) = stated(&page.envelope, &OWN_NUMBER).filter(|&own| own != number) {
        return Err(incomplete(format!("it was asked for page {number}, and sent page {own}")));
    }
    let count = stated(&page.envelope, &PAGE_COUNT_KEYS);
    let is_empty = page.row_count() == 0;
    if let Some(count) = count.filter(|&count| is_empty && number < count) {
        return Err(incomplete(format!("page {number} of {count} has no rows")));
    }
    let is_last = is_empty
        || count.is_some_and(|count| number >= count)
        || members(&page.envelope, &GOES_ON).any(|value| value.is_null() || *value == false);
    let parameter = asked_for(page).map_or(PARAMETERS[0], |(parameter, _)| parameter);
    Ok(number.checked_add(1).filter(|_| !is_last).map(|next| page.url.with(parameter, next)))
}

fn asked_for(page: &Page) -> Option<(&'static str, u64)> {
    PARAMETERS.into_iter().find_map(|parameter| Some((parameter, page.url.number(parameter)?)))
}

fn stated(envelope: &Value, names: &'static [&str]) -> Option<u64> {
    members(envelope, names).find_map(whole_number)
}

/// The members of these names, at the top of an envelope or in an object that is about the pages.
fn members<'a>(envelope: &'a Value, names: &'static [&str]) -> Box<dyn Iterator<Item = &'a Value> + 'a> {
    Box::new(envelope.as_object().into_iter().flat_map(move |object| {
        named(object, names).chain(named(object, &ABOUT_PAGES).flat_map(move |inner| members(inner, names)))
    }))
}
