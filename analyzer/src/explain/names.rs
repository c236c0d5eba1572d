//! What each field is called, from the record and from the row.

use super::outline::Outline;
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
    let (mut pending, mut path) = (Vec::with_capacity(8), String::with_capacity(128));
    pending.push((outline.root().children(), None::<usize>));
    while let Some((siblings, parent)) = pending.last_mut() {
        let Some(at) = siblings.find(|at| is_listed[at.id.index()]) else {
            pending.pop();
            continue;
        };
        let (parent_len, parent_name, parent_is_row) = match parent.map(|index| (&fields[index], entries[index].is_row))
        {
            Some((Field { path, name, .. }, is_row)) => (path.len(), name.as_deref(), is_row),
            None => (0, rows.is_none().then_some(""), false),
        };
        path.truncate(parent_len);
        at.place.step.write_onto(&mut path);
        let is_row = rows.is_some_and(|rows| rows.binary_search(&at.id).is_ok());
        let name = match (parent_name, &at.place.step, columns) {
            _ if is_row => Some(String::new()),
            (None, ..) => None,
            (_, &Step::Index(index), Some(names)) => {
                Some(names.get(index as usize).cloned().unwrap_or_else(|| format!("column {}", index + 1)))
            }
            (_, Step::Item, _) if parent_is_row => Some("value[]".into()),
            (Some(parent), ..) => Some(joined(parent, &path[parent_len..])),
        };
        if at.has_children() {
            pending.push((at.children(), Some(fields.len())));
        }
        entries.push(Entry { id: at.id, is_row });
        fields.push(Field { path: path.clone(), name, ..Field::default() });
    }
    if columns.is_none() {
        return (entries, fields);
    }
    entries.into_iter().zip(fields).filter(|(entry, field)| field.name.is_some() && !entry.is_row).unzip()
}

/// A name and a written step. No name starts with a dot.
fn joined(name: &str, step: &str) -> String {
    if name.is_empty() { step.strip_prefix('.').unwrap_or(step).into() } else { [name, step].concat() }
}
