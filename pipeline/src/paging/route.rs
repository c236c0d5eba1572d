//! The way from one page to the next, and how its end is known.

use jhound_model::Fault;
use serde_json::Value;
use url::Url;

use super::{
    incomplete,
    page::{Page, Place, segment},
    protocols::{next_by_number, next_link, whole_number},
    query::Query,
};

/// A page that is empty and still leads on has had its rows filtered out. So many in a row are the end of a server
/// that always leads on.
const MOST_EMPTY_PAGES: u32 = 20;

pub(super) struct Route {
    pub(super) way: Way,
    /// How many rows there are from where the first address starts, if that is known.
    pub(super) total: Option<u64>,
    /// Where the rows are, if not where the first page has them.
    pub(super) place: Option<Place>,
    start: Start,
    /// Where each page states the total, and what the first one stated.
    stated: Option<(String, u64)>,
    empty_pages: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    FromFirstPage,
    /// The first page is thrown away, since it was not asked for in a fixed order.
    Afresh,
}

pub(super) enum Way {
    /// Each page names the next.
    Links,
    /// A parameter gives the number of the page.
    Numbers,
    /// A parameter says how many rows to pass over.
    Offsets(Offsets),
    /// The addresses are known beforehand.
    Addresses(Box<dyn Iterator<Item = Url> + Send + Sync>),
}

pub(super) struct Offsets {
    pub(super) url: Url,
    pub(super) parameter: &'static str,
    /// The offset of the next page.
    pub(super) next: u64,
    /// How far each page advances, where that is not the number of its rows.
    pub(super) stride: Option<u64>,
    /// Whether an envelope says that more follows. Where there is none, only an empty page ends it.
    pub(super) has_more: Option<fn(&Value) -> bool>,
}

impl Offsets {
    /// From the offset that the address has.
    pub(super) fn new(url: Url, parameter: &'static str) -> Self {
        Self { next: url.number(parameter).unwrap_or(0), url, parameter, stride: None, has_more: None }
    }

    fn address(&self) -> Url {
        self.url.with(self.parameter, self.next)
    }
}

impl Route {
    /// A route that goes on from the first page. `total` counts from the very first row, and `skipped` are before it.
    pub(super) fn new(way: Way, total: Option<u64>, skipped: u64, first: &Page) -> Self {
        let stated = total.and_then(|total| Some((pointer_to_total(&first.envelope, total)?, total)));
        let total = total.map(|total| total.saturating_sub(skipped));
        Self { way, total, place: None, start: Start::FromFirstPage, stated, empty_pages: 0 }
    }

    pub(super) fn by_offsets(offsets: Offsets, total: Option<u64>, first: &Page) -> Self {
        let skipped = offsets.next;
        Self::new(Way::Offsets(offsets), total, skipped, first)
    }

    /// The same route, which asks for the first page again in its own way.
    pub(super) fn afresh(self) -> Self {
        Self { start: Start::Afresh, ..self }
    }

    /// The address to start from, unless the first page serves.
    pub(super) fn restart(&mut self) -> Option<Url> {
        match &mut self.way {
            Way::Offsets(offsets) if self.start == Start::Afresh => Some(offsets.address()),
            Way::Addresses(addresses) if self.start == Start::Afresh => addresses.next(),
            _ => None,
        }
    }

    /// The address after a page, with which `received` rows have come. `None` at the end.
    pub(super) fn after(&mut self, page: &Page, received: u64) -> Result<Option<Url>, Fault> {
        self.check_total(page, received)?;
        let is_empty = page.row_count() == 0;
        self.empty_pages = if is_empty { self.empty_pages + 1 } else { 0 };
        if self.total.is_some_and(|total| received >= total) {
            return Ok(None);
        }
        Ok(match &mut self.way {
            Way::Links if self.empty_pages == MOST_EMPTY_PAGES => None,
            Way::Links => next_link(page),
            Way::Numbers => next_by_number(page)?,
            Way::Addresses(addresses) => addresses.next().filter(|_| !is_empty),
            Way::Offsets(offsets) => {
                let is_flagged = offsets.has_more.map(|has_more| has_more(&page.envelope));
                let goes_on = match offsets.stride {
                    Some(_) => is_flagged == Some(true),
                    // A total outranks a flag, which some servers never set.
                    None => !is_empty && (self.total.is_some() || is_flagged != Some(false)),
                };
                offsets.next = offsets.next.saturating_add(offsets.stride.unwrap_or(page.row_count()));
                goes_on.then(|| offsets.address())
            }
        })
    }

    /// Rows that come or go between two pages shift the others, so that some are skipped or come twice.
    fn check_total(&self, page: &Page, received: u64) -> Result<(), Fault> {
        let Some((pointer, stated)) = &self.stated else { return Ok(()) };
        // Some servers count what is left.
        let left = stated.saturating_sub(received - page.row_count());
        match page.envelope.pointer(pointer).and_then(whole_number) {
            Some(now) if now != *stated && now != left && page.row_count() > 0 => {
                Err(incomplete(format!("its total went from {stated} to {now} rows while it was being read")))
            }
            _ => Ok(()),
        }
    }
}

/// The member of an envelope that has this number, and is not named for a position or a size.
fn pointer_to_total(envelope: &Value, total: u64) -> Option<String> {
    const WORDS: [&str; 5] = ["total", "count", "matched", "found", "hits"];
    let names_total = |key: &str| WORDS.iter().any(|word| key.to_lowercase().contains(word));
    match envelope {
        Value::Array(items) => Some(format!("/0{}", pointer_to_total(items.first()?, total)?)),
        Value::Object(members) => members.iter().find_map(|(key, value)| match whole_number(value) {
            Some(number) => (number == total && names_total(key)).then(|| segment(key)),
            None => Some(segment(key) + &pointer_to_total(value, total)?),
        }),
        _ => None,
    }
}
