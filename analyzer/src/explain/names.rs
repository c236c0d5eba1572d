//! What each field is called, from the record and from the row.

use super::outline::{At, Outline};
use crate::{Field, Step, tally::NodeId};

/// The node of a field.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) id: NodeId,
    pub(super) is_row: bool,
}

/// The listed nodes in tree order, and for each a field that has only its `path` and `name`.
///
/// `rows` are sorted, and None where the records are the rows. With `columns`, only what is inside the rows is given.
pub(super) fn named_fields(
    outline: &Outline<'_>,
    is_listed: &[bool],
    rows: Option<&[NodeId]>,
    columns: Option<&[String]>,
) -> (Vec<Entry>, Vec<Field>) {
    let count = outline.tree.listed();
    let (mut entries, mut fields) = (Vec::<Entry>::with_capacity(count), Vec::<Field>::with_capacity(count));
    let mut pending = vec![(outline.root().children(), None::<usize>)];
    while let Some((siblings, parent)) = pending.last_mut() {
        let Some(at) = siblings.find(|at| is_listed[at.id.index()]) else {
            pending.pop();
            continue;
        };
        let above = match parent.map(|index| (&fields[index], entries[index].is_row)) {
            Some((Field { path, name, .. }, is_row)) => Names { path, in_row: name.as_deref(), is_row },
            None => Names { path: "", in_row: rows.is_none().then_some(""), is_row: false },
        };
        let is_row = rows.is_some_and(|rows| rows.binary_search(&at.id).is_ok());
        let (path, name) = above.of_child(at, is_row, columns);
        pending.extend((at.children().len() > 0).then(|| (at.children(), Some(fields.len()))));
        entries.push(Entry { id: at.id, is_row });
        fields.push(Field { path, name, ..Field::default() });
    }
    if columns.is_none() {
        return (entries, fields);
    }
    entries.into_iter().zip(fields).filter(|(entry, field)| field.name.is_some() && !entry.is_row).unzip()
}

/// What a node is called.
struct Names<'a> {
    path: &'a str,
    /// The path from the row, for a row or a node below one.
    in_row: Option<&'a str>,
    is_row: bool,
}

impl Names<'_> {
    /// Its path from the record, and from the row.
    fn of_child(&self, at: At<'_>, is_row: bool, columns: Option<&[String]>) -> (String, Option<String>) {
        let step = &at.place.step;
        let extended = |parent: &str| {
            let mut path = String::with_capacity(parent.len() + at.key().map_or(0, str::len) + 2);
            path.push_str(parent);
            step.write_onto(&mut path);
            path
        };
        let in_row = self.in_row.map(|parent| match (step, columns) {
            (&Step::Index(index), Some(names)) => {
                names.get(index as usize).cloned().unwrap_or_else(|| format!("column {}", index + 1))
            }
            (Step::Item, _) if self.is_row => extended("value"),
            _ => extended(parent),
        });
        (extended(self.path), if is_row { Some(String::new()) } else { in_row })
    }
}
