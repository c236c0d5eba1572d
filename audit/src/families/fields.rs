//! The fields by which documents are compared: those of the rows, without what their format wraps them in.

use std::{collections::BTreeSet, ops::Bound};

use jhound_analyzer::{BARE_RECORD, Kind, formats::publisher_fields};

/// The sorted names of the fields that hold a document's data, given the names of all fields in its rows.
pub fn data_fields(kind: Kind, names: &[&str]) -> Vec<String> {
    // A list of values and a single one are the same field to a person.
    let own = publisher_fields(kind, names).into_iter();
    let names: BTreeSet<_> = own.map(|name| name.trim_end_matches("[]")).collect();
    let holds_others = |name: &str| {
        ['.', '['].map(|step| format!("{name}{step}")).iter().any(|start| {
            let mut after = names.range::<str, _>((Bound::Included(start.as_str()), Bound::Unbounded));
            after.next().is_some_and(|next| next.starts_with(start))
        })
    };
    let leaves: Vec<_> = names.iter().filter(|name| !holds_others(name)).map(|&name| name.to_owned()).collect();
    // Rows of bare values, or of nothing but map entries, have no names to go by.
    let is_nameless = |name: &String| name.trim_start_matches(BARE_RECORD).chars().all(|c| "*.[]".contains(c));
    if leaves.iter().all(is_nameless) { Vec::new() } else { leaves }
}
