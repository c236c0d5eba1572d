//! Finds the tables that need a reading in JSON of no known format: column lists, and lists under a header.

use super::{column_lists, lists};
use crate::{
    Document, Path, Precedent, Reading, Step,
    Type::{Array, Object},
    outline::Cursor,
    reading::{Block, Children, Halt, RowSource, RowWriter},
};

/// An answer wraps its table in an object or two, as in `table.rows` and `result.data.hourly`.
const DEEPEST_TABLE: usize = 3;
/// Empty lists under such a key are an answer without rows, and no columns.
const ROWS_KEYS: &[&str] = &["data", "errors", "features", "items", "records", "result", "results", "rows"];

/// `inferred` is where the rows would be without a reading.
pub(super) fn find(root: Cursor<'_>, inferred: Option<&Path>, precedent: &Precedent) -> Option<Reading> {
    if !root.outline().is_one_object {
        return lists::under_first_row(root, precedent);
    }
    let holds_the_data = |holder: &Cursor<'_>| {
        inferred.is_some_and(|rows| rows.0.starts_with(&holder.path().0)) || !has_other_rows(root, *holder)
    };
    let all = reached_by_keys(root, |_| true);
    let under_names = all.iter().find_map(|&rows| {
        lists::beside_names(rows, precedent).filter(|_| holds_the_data(&root.outline().at(rows.info.parent)))
    });
    let under_first_row = || {
        let rows = all.iter().skip(1).find(|rows| rows.seen(Array).any() && Some(&rows.items()) == inferred)?;
        lists::under_first_row(*rows, precedent)
    };
    let by_columns = || {
        // An object with an id of its own is a row, whatever it holds.
        let holders =
            reached_by_keys(root, |object| object.get("id").is_none_or(|id| id.has_children() || id.seen(Array).any()));
        let holders = holders.into_iter().filter(|holder| !is_empty_answer(*holder));
        let tables =
            holders.filter_map(|holder| column_lists::reading(holder, precedent).filter(|_| holds_the_data(&holder)));
        tables.rev().max_by_key(|table| table.columns().len())
    };
    under_names.or_else(under_first_row).or_else(by_columns)
}

/// The reading of a container that is said to hold the rows.
pub(super) fn at(container: Cursor<'_>, precedent: &Precedent) -> Option<Reading> {
    if !container.outline().is_one_object {
        return container.path().0.is_empty().then(|| lists::under_first_row(container, precedent))?;
    }
    lists::beside_names(container, precedent)
        .or_else(|| lists::under_first_row(container, precedent))
        .or_else(|| column_lists::reading(container, precedent))
}

/// The root and what lies near it with only keys between, the outermost first. Only objects that are `open` are entered.
fn reached_by_keys<'a>(root: Cursor<'a>, is_open: impl Fn(Cursor<'_>) -> bool) -> Vec<Cursor<'a>> {
    let mut reached = vec![root];
    let mut next = 0;
    while let Some(&at) = reached.get(next) {
        if usize::from(at.info.depth) < DEEPEST_TABLE && is_open(at) {
            reached.extend(at.children().filter(|child| child.key().is_some()));
        }
        next += 1;
    }
    reached
}

/// Whether a collection of objects or arrays stands outside `table`.
fn has_other_rows(at: Cursor<'_>, table: Cursor<'_>) -> bool {
    let is_row = at.key().is_none() && at.info.depth > 0 && (at.seen(Object).any() || at.seen(Array).any());
    at.id != table.id && (is_row || at.children().any(|child| has_other_rows(child, table)))
}

fn is_empty_answer(holder: Cursor<'_>) -> bool {
    let is_for_rows = |member: Cursor<'_>| member.key().is_some_and(|key| ROWS_KEYS.contains(&key));
    holder.children().all(|member| !member.has_children()) && holder.children().any(is_for_rows)
}

/// One object where a list of them is expected, as JSON that was made from XML has on a day with one row.
pub(crate) fn lone_row(row: Cursor<'_>) -> Option<Reading> {
    let path = row.path();
    let is_plain = !path.0.is_empty() && path.0.iter().all(|step| matches!(step, Step::Key(_)));
    let has_scalar = row.children().any(|member| !member.seen(Object).any() && !member.seen(Array).any());
    let offset = row.only_object().filter(|_| is_plain && has_scalar && !row.info.is_map)?;
    let mut members = Children::at(row.outline().document, offset).ok()?;
    let mut names = Vec::new();
    while let Some(member) = members.skip().ok()? {
        names.push(member.name()?);
    }
    Some(Reading::replacing(path, names.into_iter().collect(), Block::of(offset, LoneRow { offset })))
}

struct LoneRow {
    offset: u64,
}

impl RowSource for LoneRow {
    fn write_rows(&self, document: &Document, out: &mut RowWriter<'_>) -> Result<(), Halt> {
        let mut members = Children::at(document, self.offset)?;
        let mut column = 0;
        while let Some(member) = members.next()? {
            out.cell(column, member)?;
            column += 1;
        }
        out.end_row()
    }
}
