//! A table that is written column by column: an object of equally long lists, or pandas' objects by row number.

use std::ops::RangeInclusive;

use super::pandas;
use crate::{
    Document, Error, Precedent, Reading,
    Type::{self, Array, Object},
    outline::Cursor,
    reading::{Block, Children, Columns, Halt, RowSource, RowWriter},
    tally::looks_like_data,
};

/// One list is a list of values. More members than a table can have columns are the entries of a map.
const COLUMNS: RangeInclusive<usize> = 2..=2000;
/// Keys that are all in this range are years, and no numbers of rows.
const YEARS: RangeInclusive<u64> = 1800..=2200;

struct ColumnLists {
    /// Where each column starts.
    offsets: Vec<u64>,
    /// The keys of the columns' objects are the first column.
    has_index: bool,
}

impl RowSource for ColumnLists {
    fn write_rows(&self, document: &Document, out: &mut RowWriter<'_>) -> Result<(), Halt> {
        let mut columns = open(document, &self.offsets)?;
        let Some((first, others)) = columns.split_first_mut() else { return Ok(()) };
        let first_position = usize::from(self.has_index);
        while let Some(cell) = first.next()? {
            if self.has_index {
                out.made_cell(0, cell.raw_key().as_bytes(), cell.key_offset)?;
            }
            out.cell(first_position, cell)?;
            for (column, position) in others.iter_mut().zip(first_position + 1..) {
                out.cell(position, column.expect_next()?)?;
            }
            out.end_row()?;
        }
        Ok(())
    }
}

fn open(document: &Document, offsets: &[u64]) -> Result<Vec<Children>, Error> {
    offsets.iter().map(|&offset| Children::at(document, offset)).collect()
}

/// The positions in the members of an object, if those are the columns of a table.
pub(super) fn reading(holder: Cursor<'_>, precedent: &Precedent) -> Option<Reading> {
    let container = [Array, Object].into_iter().find(|&container| has_only_columns(holder, container))?;
    let document = holder.outline().document;
    let offset = holder.only_object()?;
    let (names, offsets) = members(document, offset)?;
    let is_known = precedent.knows(names.iter().map(String::as_str));
    if !is_known && (names.iter().all(|name| looks_like_data(name)) || is_map_of_tuples(holder, names.len())) {
        return None;
    }
    let mut has_index = false;
    if container == Object {
        if !share_row_numbers(document, &offsets).ok()? {
            return None;
        }
        let labels = Children::at(document, offsets[0]).ok()?;
        has_index = pandas::wants_index(labels, |cell| cell.raw_key().as_bytes(), &names, precedent).ok()?;
    }
    let columns: Columns = if has_index { pandas::with_index_first(&names) } else { names.into_iter().collect() };
    Some(Reading::replacing(holder.path(), columns, Block::of(offset, ColumnLists { offsets, has_index })))
}

/// Whether all members are containers of one type that hold nothing but scalars, and if they are arrays, equally many.
fn has_only_columns(holder: Cursor<'_>, container: Type) -> bool {
    let Some(first) = holder.children().next() else { return false };
    let is_scalar = |cell: Cursor<'_>| !cell.seen(Array).any() && !cell.seen(Object).any();
    let is_numbered = |cell: Cursor<'_>| cell.key().is_none_or(|key| row_number(key).is_some());
    holder.children().all(|column| {
        let lengths = column.counts.array_lengths.0;
        column.count(container) == column.value_count()
            && !column.counts.repeats.any()
            && (container == Object || (lengths.min == lengths.max && lengths.max == first.counts.array_lengths.0.max))
            && column.children().all(|cell| is_scalar(cell) && is_numbered(cell))
    })
}

/// Whether many keys each hold a few values of one type, as the names of places hold their coordinates.
fn is_map_of_tuples(holder: Cursor<'_>, keys: usize) -> bool {
    let is_few = |entry: Cursor<'_>| entry.item().is_some() && entry.counts.array_lengths.0.max < keys as u64;
    let is_one_type = |entry: Cursor<'_>| entry.children().all(|item| item.types().count() == 1);
    holder.info.is_map && holder.children().all(|entry| is_few(entry) && is_one_type(entry))
}

/// The name and the offset of each member, if there are as many as a table may have.
fn members(document: &Document, offset: u64) -> Option<(Vec<String>, Vec<u64>)> {
    let mut members = Children::at(document, offset).ok()?;
    let mut names = Vec::new();
    let mut offsets = Vec::new();
    while let Some(member) = members.skip().ok()? {
        names.push(member.name().filter(|_| names.len() < *COLUMNS.end())?);
        offsets.push(member.offset);
    }
    COLUMNS.contains(&names.len()).then_some((names, offsets))
}

/// A row's number or its time, as pandas writes it.
fn row_number(key: &str) -> Option<i64> {
    key.parse().ok().filter(|number: &i64| itoa::Buffer::new().format(*number) == key)
}

/// Whether the objects all have the same keys in the same order, and those number the rows.
fn share_row_numbers(document: &Document, offsets: &[u64]) -> Result<bool, Error> {
    let mut columns = open(document, offsets)?;
    let mut only_years = None;
    loop {
        let mut numbers = columns.iter_mut().map(|column| Ok(column.skip()?.map(|cell| row_number(cell.raw_key()))));
        let first: Option<Option<i64>> = numbers.next().unwrap_or(Ok::<_, Error>(None))?;
        for number in numbers {
            if number? != first {
                return Ok(false);
            }
        }
        match first {
            Some(Some(number)) => *only_years.get_or_insert(true) &= YEARS.contains(&number.unsigned_abs()),
            Some(None) => return Ok(false),
            None => return Ok(only_years != Some(true)),
        }
    }
}
