//! The fields by which documents are compared: those of the rows, without what their format wraps them in.

use std::{collections::BTreeSet, ops::Bound};

use jhound_analyzer::Kind;

/// Rows that have all of these keys keep their data under the last of them.
const ENVELOPES: &[&[&str]] = &[
    &["type", "geometry", "properties"],
    &["geometry", "attributes"],
    &["type", "id", "attributes"],
    &["recordid", "fields"],
    &["_index", "_source"],
];

/// Socrata puts these before the publisher's columns.
const SOCRATA_COLUMNS: &[&str] =
    &["sid", "id", "position", "created_at", "created_meta", "updated_at", "updated_meta", "meta"];

/// The sorted names of the fields that hold a document's data, given the names of all fields in its rows.
pub fn data_fields(kind: Kind, names: &[&str]) -> Vec<String> {
    let envelope = match kind {
        Kind::Geojson | Kind::Topojson => Some(&"properties"),
        Kind::Esri => Some(&"attributes"),
        _ => ENVELOPES.iter().find(|keys| keys.iter().all(|key| names.contains(key))).and_then(|keys| keys.last()),
    };
    let inside = |name| envelope.map_or(Some(name), |envelope| below(name, envelope));
    let own = |name| match kind {
        Kind::Jsonstat => dimension(name),
        Kind::Sdmx | Kind::ErrorBody | Kind::Pending => None,
        Kind::Socrata if name.starts_with(':') || SOCRATA_COLUMNS.contains(&name) => None,
        Kind::CkanDatastore if matches!(name, "_id" | "_full_text") => None,
        _ => inside(name),
    };
    // A list of values and a single one are the same field to a person.
    let own = names.iter().copied().filter_map(own);
    let names: BTreeSet<_> = own.map(|name| name.trim_end_matches("[]")).collect();
    let holds_others = |name: &str| {
        ['.', '['].map(|step| format!("{name}{step}")).iter().any(|start| {
            let mut after = names.range::<str, _>((Bound::Included(start.as_str()), Bound::Unbounded));
            after.next().is_some_and(|next| next.starts_with(start))
        })
    };
    let leaves: Vec<_> = names.iter().filter(|name| !holds_others(name)).map(|&name| name.to_owned()).collect();
    // Rows of bare values, or of nothing but map entries, have no names to go by.
    let is_nameless = |name: &String| name.trim_start_matches("value").chars().all(|c| "*.[]".contains(c));
    if leaves.iter().all(is_nameless) { Vec::new() } else { leaves }
}

fn below<'a>(name: &'a str, parent: &str) -> Option<&'a str> {
    let rest = name.strip_prefix(parent)?;
    rest.strip_prefix('.').or(rest.starts_with('[').then_some(rest))
}

/// Every JSON-stat cube has the same keys, but for the names of its dimensions.
fn dimension(name: &str) -> Option<&str> {
    below(name.split_once("dimension")?.1, "")?.strip_suffix(".category")
}
