//! The envelope of joined pages: what one page would have round its rows if it held them all.
//!
//! A feed that grows from one page to two must not seem to have changed its shape, so the first page's envelope is
//! changed as little as can be. No list of names is needed for most of that: a member that some page lacks, such as a
//! next link, goes; one that is null on some page is null; and a flag is the last page's. A second list of objects, such
//! as JSON:API's `included`, is data too, and is gathered from all pages.

use std::collections::HashSet;

use jhound_model::Fault;
use serde_json::{Map, Value};

use super::{
    incomplete,
    page::{Page, segment},
};

/// The most text in such lists, which are held in memory.
const MOST_GATHERED_BYTES: usize = 32 << 20;
/// Members that may count the rows of their own page.
const ROW_COUNTS: [&str; 2] = ["numberReturned", "count"];

pub(super) struct Envelope {
    value: Value,
    merger: Merger,
    /// Those of [`ROW_COUNTS`] that have done so on every page.
    row_counts: Vec<&'static str>,
}

struct Merger {
    /// The pointer to the rows.
    rows: String,
    /// The page in hand has no rows, and may therefore lack a description of them, such as their `fields`.
    is_empty_page: bool,
    /// Of each item that has been gathered, with the pointer to its list.
    gathered: HashSet<blake3::Hash>,
    gathered_bytes: usize,
}

impl Envelope {
    pub(super) fn new(first: &Page) -> Self {
        let mut merger =
            Merger { rows: first.place.pointer(), is_empty_page: false, gathered: HashSet::new(), gathered_bytes: 0 };
        // This notes the items that the first page has.
        merger.merge(&mut first.envelope.clone(), &first.envelope, "");
        let row_counts = ROW_COUNTS.into_iter().filter(|key| first.envelope[key] == first.row_count()).collect();
        Self { value: first.envelope.clone(), merger, row_counts }
    }

    pub(super) fn add(&mut self, page: &Page) -> Result<(), Fault> {
        self.row_counts.retain(|key| page.envelope[key] == page.row_count());
        self.merger.is_empty_page = page.row_count() == 0;
        self.merger.merge(&mut self.value, &page.envelope, "");
        if self.merger.gathered_bytes > MOST_GATHERED_BYTES {
            return Err(incomplete("its pages hold too much beside their rows; name the larger list with --rows"));
        }
        Ok(())
    }

    /// The envelope for so many rows in all.
    pub(super) fn take(&mut self, rows: u64) -> Value {
        for key in &self.row_counts {
            self.value[key] = rows.into();
        }
        self.value.take()
    }
}

impl Merger {
    /// Makes `ours` true of both.
    fn merge(&mut self, ours: &mut Value, theirs: &Value, pointer: &str) {
        match (ours, theirs) {
            _ if pointer == self.rows => {}
            (Value::Object(ours), Value::Object(theirs)) => self.merge_members(ours, theirs, pointer),
            // `[{"page": 1, …}, […]]`
            (Value::Array(ours), Value::Array(theirs)) if self.leads_to_rows(pointer) => {
                for (index, (ours, theirs)) in ours.iter_mut().zip(theirs).enumerate() {
                    self.merge(ours, theirs, &format!("{pointer}/{index}"));
                }
            }
            _ if self.leads_to_rows(pointer) => {}
            (Value::Array(ours), Value::Array(theirs)) if pointer.ends_with("links") => {
                ours.retain(|link| theirs.iter().any(|other| other["rel"] == link["rel"]));
            }
            (Value::Array(ours), Value::Array(theirs)) if pointer == "/bbox" => widen(ours, theirs),
            (Value::Array(ours), Value::Array(items)) if is_data(pointer, theirs) => {
                ours.extend(items.iter().filter(|item| self.is_new(pointer, item)).cloned());
            }
            (Value::Array(_), Value::Null) if !pointer.ends_with("/next") => {}
            (ours, Value::Null) | (ours @ Value::Bool(_), Value::Bool(_)) => ours.clone_from(theirs),
            _ => {}
        }
    }

    fn merge_members(&mut self, ours: &mut Map<String, Value>, theirs: &Map<String, Value>, pointer: &str) {
        let pointer_to = |key: &str| pointer.to_owned() + &segment(key);
        for (key, value) in theirs {
            if is_data(key, value) && ours.get(key).is_none_or(Value::is_null) {
                ours.insert(key.clone(), Value::Array(Vec::new()));
            }
        }
        ours.retain(|key, value| {
            let Some(other) = theirs.get(key) else {
                let may_describe_rows = self.is_empty_page && (value.is_array() || value.is_object()) && key != "next";
                return may_describe_rows || is_data(key, value) || self.leads_to_rows(&pointer_to(key));
            };
            self.merge(value, other, &pointer_to(key));
            true
        });
    }

    fn leads_to_rows(&self, pointer: &str) -> bool {
        self.rows.strip_prefix(pointer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    fn is_new(&mut self, pointer: &str, item: &Value) -> bool {
        let text = format!("{pointer} {item}");
        let is_new = self.gathered.insert(blake3::hash(text.as_bytes()));
        self.gathered_bytes += if is_new { text.len() } else { 0 };
        is_new
    }
}

/// Whether a value under this name is a list of objects, and not one of links.
fn is_data(name: &str, value: &Value) -> bool {
    value[0].is_object() && value[0].get("href").is_none() && !name.ends_with("links")
}

/// A bounding box has the least of each axis, and then the greatest.
fn widen(ours: &mut [Value], theirs: &[Value]) {
    let axes = ours.len() / 2;
    for (index, (ours, theirs)) in ours.iter_mut().zip(theirs).enumerate() {
        let Some((old, new)) = ours.as_f64().zip(theirs.as_f64()) else { continue };
        let is_wider = if index < axes { new < old } else { new > old };
        if is_wider {
            ours.clone_from(theirs);
        }
    }
}
