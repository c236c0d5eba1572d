//! Rows that are lists under a header: a list of names beside them, as pandas' `split` and ERDDAP have, or a first row.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    Header,
    pandas::{self, INDEX},
};
use crate::{
    BARE_RECORD, Document, Error, Layout, Path, Precedent, Reading, Step,
    Type::{self, Array},
    outline::Cursor,
    reading::{Arrangement, Block, Child, Children, Columns, Halt, RowSource, RowWriter, unnamed_column},
    values::literal::{self, Content},
};

/// The keys of a header, and of the rows beside it, in formats that have no file of their own here.
const HEADER_KEYS: &[&str] = &["columns", "columnNames", "column_names", "fields", "header", "headers"];
const ROWS_KEYS: &[&str] = &["data", "rows", "values", "records"];
/// The rows below a first row that are looked at to tell whether it is a header.
const SAMPLED_ROWS: usize = 200;

struct Lists {
    /// The array that holds them. None where they stand back to back.
    offset: Option<u64>,
    first_row: FirstRow,
    /// For each column whose cells are lists of named parts, the key of each part: `"latitude":`.
    parts: Vec<Vec<String>>,
    /// A list that has the first column's value for each row.
    index: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FirstRow {
    Header,
    Data,
}

impl Lists {
    fn at(offset: Option<u64>, first_row: FirstRow) -> Self {
        Self { offset, first_row, parts: Vec::new(), index: None }
    }

    fn rows(&self, document: &Document) -> Result<Children, Error> {
        match self.offset {
            Some(offset) => Children::at(document, offset),
            None => Ok(Children::values_from(document, document.start)),
        }
    }
}

impl RowSource for Lists {
    fn write_rows(&self, document: &Document, out: &mut RowWriter<'_>) -> Result<(), Halt> {
        let mut rows = self.rows(document)?;
        if self.first_row == FirstRow::Header {
            rows.skip()?;
        }
        let mut index = self.index.map(|offset| Children::at(document, offset)).transpose()?;
        let first_column = usize::from(index.is_some());
        let mut object = Vec::new();
        while let Some(row) = rows.next()? {
            if !row.is_array() {
                out.odd_row(row)?;
                continue;
            }
            if let Some(index) = &mut index {
                out.cell(0, index.expect_next()?)?;
            }
            let mut cells = row.children()?;
            let mut position = 0;
            while let Some(cell) = cells.next()? {
                match self.parts.get(position).filter(|keys| !keys.is_empty() && cell.is_array()) {
                    Some(keys) => {
                        name_parts(cell, keys, &mut object)?;
                        out.made_cell(first_column + position, &object, cell.offset)?;
                    }
                    None => out.cell(first_column + position, cell)?,
                }
                position += 1;
            }
            out.end_row()?;
        }
        Ok(())
    }
}

/// Replaces `object` with the items of a list, each under its key.
fn name_parts(list: Child<'_>, keys: &[String], object: &mut Vec<u8>) -> Result<(), Error> {
    object.clear();
    object.push(b'{');
    let mut parts = list.children()?;
    let mut position = 0;
    while let Some(part) = parts.next()? {
        if position > 0 {
            object.push(b',');
        }
        match keys.get(position) {
            Some(key) => object.extend(key.as_bytes()),
            None => object.extend(format!("\"{}\":", unnamed_column(position)).as_bytes()),
        }
        object.extend(part.json);
        position += 1;
    }
    object.push(b'}');
    Ok(())
}

/// The lists at `rows`, under the names that a header gives.
pub(super) fn under_header(rows: Cursor<'_>, header: &Header<'_>, precedent: &Precedent) -> Option<Reading> {
    let offset = rows.only_array()?;
    let described: Vec<Value> = rows.outline().document.value_at(header.columns.only_array()?)?;
    let columns = names(&described, header);
    let part_keys = |(column, name): (&Value, &String)| {
        let parts = header.parts_key.and_then(|key| column[key].as_array()).filter(|_| !precedent.lists.contains(name));
        parts.into_iter().flatten().filter(|part| part.is_string()).map(|part| format!("{part}:")).collect()
    };
    let parts: Vec<Vec<String>> = described.iter().zip(&columns.names).map(part_keys).collect();
    let has_parts = parts.iter().any(|keys| !keys.is_empty());
    let block = Block::of(offset, Lists { parts, ..Lists::at(Some(offset), FirstRow::Data) });
    let arrangement = if has_parts { Arrangement::Scattered } else { Arrangement::InPlace };
    Some(Reading { arrangement, ..Reading::replacing(rows.path(), columns, block) })
}

fn names(described: &[Value], header: &Header<'_>) -> Columns {
    let label = |column: &'_ Value, key: &str| column[key].as_str().or(column.as_str()).map(str::to_owned);
    let own: Vec<_> = described.iter().map(|column| label(column, header.name_key)).collect();
    let mut seen = HashSet::new();
    let repeated: HashSet<_> = own.iter().filter(|name| !seen.insert(*name)).collect();
    let name = |(position, (column, own)): (usize, (&Value, &Option<String>))| {
        let unique = own.clone().filter(|_| !repeated.contains(own));
        unique.or(label(column, header.fallback_key)).or(own.clone()).unwrap_or_else(|| unnamed_column(position))
    };
    described.iter().zip(&own).enumerate().map(name).collect()
}

/// The lists at `rows`, if their object also has a header with a name for each of their items.
pub(super) fn beside_names(rows: Cursor<'_>, precedent: &Precedent) -> Option<Reading> {
    rows.key().filter(|key| ROWS_KEYS.contains(key))?;
    let holder = rows.outline().at(rows.info.parent);
    if rows.item().is_some_and(|row| row.count(Array) < row.value_count()) {
        return None;
    }
    let width = rows.item().map(|row| row.counts.array_lengths.0.max);
    let is_header = |names: &Cursor<'_>| {
        let has_names = names.item().is_some_and(|name| {
            let named = ["name", "id"].iter().find_map(|key| name.get(key)).unwrap_or(name);
            named.count(Type::String) == name.value_count()
        });
        has_names && width.is_none_or(|width| names.counts.array_lengths.0.max == width)
    };
    let columns = HEADER_KEYS.iter().filter_map(|key| holder.get(key)).find(is_header)?;
    let reading =
        under_header(rows, &Header { columns, name_key: "name", fallback_key: "id", parts_key: None }, precedent)?;

    let has_one_for_each_row = |index: &Cursor<'_>| {
        index.only_array().is_some() && index.counts.array_lengths.0.max == rows.counts.array_lengths.0.max
    };
    let reading = Reading { is_described: true, ..reading };
    match holder.get(INDEX).filter(has_one_for_each_row) {
        Some(index) => with_index(reading, index, precedent),
        None => Some(reading),
    }
}

/// Makes pandas' `index` the first column, unless it only numbers the rows.
fn with_index(mut reading: Reading, index: Cursor<'_>, precedent: &Precedent) -> Option<Reading> {
    let offset = index.only_array()?;
    let labels = Children::at(index.outline().document, offset).ok()?;
    if pandas::wants_index(labels, |label| label.json, &reading.columns.names, precedent).ok()? {
        let rows = reading.blocks[0].offset;
        reading.blocks[0] = Block::of(rows, Lists { index: Some(offset), ..Lists::at(Some(rows), FirstRow::Data) });
        reading.columns = pandas::with_index_first(&reading.columns.names);
        reading.arrangement = Arrangement::Scattered;
    }
    reading.blocks.push(Block::spent(offset));
    reading.covers.push(index.path());
    Some(reading)
}

/// The lists at `rows`, or the records if that is the root, if the first of them is a header.
pub(super) fn under_first_row(rows: Cursor<'_>, precedent: &Precedent) -> Option<Reading> {
    let outline = rows.outline();
    let document = outline.document;
    let path = rows.path();
    let offset = if path.0.is_empty() {
        let bare = outline.at(outline.tree.bare_records?);
        if bare.count(Array) != outline.tree.record_count() {
            return None;
        }
        (outline.layout == Layout::Document).then_some(document.start)
    } else {
        rows.item().filter(|row| row.count(Array) == row.value_count())?;
        Some(rows.only_array()?)
    };
    let lists = Lists::at(offset, FirstRow::Header);
    let names = header_among(lists.rows(document).ok()?, precedent).ok()??;
    let covered = if path.0.is_empty() { Path(vec![Step::Key(BARE_RECORD.into())]) } else { path.clone() };
    let block = Block::of(offset.unwrap_or(document.start), lists);
    Some(Reading { covers: vec![covered], ..Reading::replacing(path, names.into_iter().collect(), block) })
}

/// The first row, if it is distinct names, and either some column below holds more than words or the names are known.
fn header_among(mut rows: Children, precedent: &Precedent) -> Result<Option<Vec<String>>, Error> {
    let Some(names) = rows.next()?.and_then(Child::parse::<Vec<String>>) else { return Ok(None) };
    if names.iter().collect::<HashSet<_>>().len() < names.len() {
        return Ok(None);
    }
    if precedent.knows(names.iter().map(String::as_str)) {
        return Ok(Some(names));
    }
    if names.iter().any(|name| literal::content(name) != Content::Words) {
        return Ok(None);
    }
    // For each column, how many more of its cells are typed than are words.
    let mut leads = vec![0_i32; names.len()];
    for _ in 0..SAMPLED_ROWS {
        let Some(row) = rows.next()? else { break };
        let mut cells = row.children()?;
        for lead in &mut leads {
            let Some(cell) = cells.next()? else { break };
            match content_of(cell) {
                Content::Typed => *lead += 1,
                Content::Words => *lead -= 1,
                Content::Blank => {}
            }
        }
    }
    Ok(leads.iter().any(|&lead| lead > 0).then_some(names))
}

fn content_of(cell: Child<'_>) -> Content {
    match cell.json.first() {
        Some(b'"') => cell.parse::<String>().map_or(Content::Words, |text| literal::content(&text)),
        Some(b'n' | b'[' | b'{') => Content::Blank,
        _ => Content::Typed,
    }
}
