//! The index of a pandas frame, which labels its rows.

use std::io::BufRead;

use crate::{
    Error, Precedent,
    reading::{Child, Children, Columns},
};

/// What pandas calls it, as a key and as a column.
pub(super) const INDEX: &str = "index";

/// Whether the index is worth a column. The default one counts the rows from 0, and says nothing.
pub(super) fn wants_index(
    mut labels: Children<impl BufRead>,
    label_of: impl Fn(Child<'_>) -> &[u8],
    columns: &[String],
    precedent: &Precedent,
) -> Result<bool, Error> {
    if precedent.columns.contains(INDEX) && !columns.iter().any(|name| name == INDEX) {
        return Ok(true);
    }
    let mut position = 0_u64;
    while let Some(label) = labels.next()? {
        if label_of(label) != itoa::Buffer::new().format(position).as_bytes() {
            return Ok(true);
        }
        position += 1;
    }
    Ok(false)
}

/// A column that is itself called `index` keeps that name, and the index gets the one that pandas would give it.
pub(super) fn with_index_first(columns: &[String]) -> Columns {
    let name = if columns.iter().any(|name| name == INDEX) { "level_0" } else { INDEX };
    [name].into_iter().chain(columns.iter().map(String::as_str)).collect()
}
