//! What each field is called, from the record and from the row.

use crate::{Field, FieldPath, Step, outline::Outline, reading::unnamed_column, tally::NodeId};

/// The node of a field.
#[derive(Clone, Copy)]
pub(super) struct FieldNode {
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
) -> (Vec<FieldNode>, Vec<Field>) {
    let mut entries = Vec::<FieldNode>::with_capacity(outline.tree.listed());
    let mut fields = Vec::<Field>::with_capacity(outline.tree.listed());
    let record = FieldPath::default();
    // The siblings that are left on each open level, with the index of their parent's field.
    let mut pending = vec![(outline.root().children(), None::<usize>)];
    while let Some((siblings, parent)) = pending.last_mut() {
        let Some(at) = siblings.find(|at| is_listed[at.id.index()]) else {
            pending.pop();
            continue;
        };
        let (parent_path, parent_name) = match *parent {
            Some(index) => (&fields[index].path, fields[index].name.as_deref()),
            None => (&record, rows.is_none().then_some("")),
        };
        let parent_is_row = parent.is_some_and(|index| entries[index].is_row);
        let path = parent_path.child(&at.info.step);
        let is_row = rows.is_some_and(|rows| rows.binary_search(&at.id).is_ok());
        let name = match (parent_name, &at.info.step, columns) {
            _ if is_row => Some(String::new()),
            (None, ..) => None,
            (_, &Step::Index(index), Some(names)) => {
                Some(names.get(index as usize).cloned().unwrap_or_else(|| unnamed_column(index as usize)))
            }
            (_, Step::Item, _) if parent_is_row => Some("value[]".into()),
            (Some(parent), ..) => Some(joined(parent, &path[parent_path.len()..])),
        };
        if at.has_children() {
            pending.push((at.children(), Some(fields.len())));
        }
        entries.push(FieldNode { id: at.id, is_row });
        fields.push(Field { path, name, ..Field::default() });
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
