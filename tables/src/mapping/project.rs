//! Writes the rows of each mapped table to a temporary document: an array of objects, with a key for each slot.

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
    sync::Arc,
};

use tempfile::SpooledTempFile;

use super::{
    Mapping,
    file::{Fill, MappedTable},
    filter::Position,
    row_starts::{Recorder, RowStart, RowStarts},
};
use crate::{Error, Result, plan::corpus::Corpus, table::Role};

/// Rows that wait for their parent's members go to disk past this size.
const WAITING_BYTES: usize = 4 << 20;
/// Each table has a buffer of this size, so that a write holds many rows.
const BUFFER_BYTES: usize = 64 << 10;

pub fn slot_key(slot: usize) -> String {
    format!("slot{slot}")
}

fn temporary(error: io::Error) -> Error {
    Error::file(std::env::temp_dir())(error)
}

pub struct Projection<'m> {
    tables: Vec<ProjectedTable<'m>>,
    /// As JSON.
    source: String,
    /// Of the value that the inputs have come to.
    at: RowStart,
}

struct ProjectedTable<'m> {
    table: &'m MappedTable,
    /// What each slot has gathered, as the members of an object or the items of an array.
    slots: Vec<String>,
    keys: Vec<String>,
    first_member: usize,
    count: u64,
    /// The key of the current row or of the nearest parent that has one, as JSON.
    key: Option<String>,
    /// Rows whose members may yet come, each ended by a NUL, which JSON text never holds.
    waiting: SpooledTempFile,
    out: BufWriter<File>,
    separator: &'static [u8],
    /// Of the current row, and of all before it.
    start: RowStart,
    starts: Recorder,
}

impl<'m> Projection<'m> {
    pub fn new(mapping: &'m Mapping) -> Result<Self> {
        let tables = mapping.tables.iter().map(ProjectedTable::new).collect::<io::Result<_>>().map_err(temporary)?;
        Ok(Self { tables, source: String::new(), at: RowStart::default() })
    }

    pub fn begin_source(&mut self, position: usize, name: &str) {
        self.source = serde_json::Value::from(name).to_string();
        self.at.document = position;
    }

    /// The rows that begin next start at this offset of the source.
    pub fn move_to(&mut self, offset: u64) {
        self.at.offset = offset;
    }

    /// One document for each table, and where its rows come from.
    pub fn finish(self, corpus: &Arc<Corpus>) -> Result<Vec<(File, RowStarts)>> {
        self.tables.into_iter().map(|table| table.finish(corpus)).collect::<io::Result<_>>().map_err(temporary)
    }

    pub fn begin_row(&mut self, index: usize, position: &Position) {
        let table = self.tables[index].table;
        let parent = table.parent.map(|parent| &self.tables[parent]);
        let parent_id = parent.map_or(0, |parent| parent.count);
        let key = position.key.clone().or_else(|| parent?.key.clone());
        let rows = &mut self.tables[index];
        rows.count += 1;
        rows.start = self.at;
        for (slot, own) in table.slots.iter().enumerate() {
            match own.fill {
                Fill::Own(Role::Id) => rows.fill(slot, &rows.count.to_string()),
                Fill::Own(Role::ParentId) => rows.fill(slot, &parent_id.to_string()),
                Fill::Own(Role::Index) => rows.fill(slot, &position.index.to_string()),
                Fill::Own(Role::Source) => rows.fill(slot, &self.source),
                Fill::Own(_) => rows.fill(slot, key.as_deref().unwrap_or("null")),
                _ => break,
            }
        }
        rows.key = key;
    }

    pub fn fill(&mut self, table: usize, slot: usize, json: &str) {
        self.tables[table].fill(slot, json);
    }

    pub fn end_row(&mut self, table: usize) -> Result<()> {
        self.tables[table].end_row().map_err(temporary)?;
        self.end_parent(Some(table))
    }

    /// A row of `parent` has ended, or else a record, so its children have all their members.
    pub fn end_parent(&mut self, parent: Option<usize>) -> Result<()> {
        let mut children = self.tables.iter_mut().filter(|rows| rows.table.parent == parent && rows.has_members());
        children.try_for_each(ProjectedTable::release).map_err(temporary)
    }
}

impl<'m> ProjectedTable<'m> {
    fn new(table: &'m MappedTable) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, tempfile::tempfile()?);
        out.write_all(b"[")?;
        Ok(Self {
            table,
            slots: vec![String::new(); table.slots.len()],
            keys: (0..table.slots.len()).map(|slot| format!("\"{}\":", slot_key(slot))).collect(),
            first_member: table.slots.iter().take_while(|slot| !matches!(slot.fill, Fill::Member(_))).count(),
            count: 0,
            key: None,
            waiting: tempfile::spooled_tempfile(WAITING_BYTES),
            out,
            separator: b"",
            start: RowStart::default(),
            starts: Recorder::new()?,
        })
    }

    fn has_members(&self) -> bool {
        self.first_member < self.slots.len()
    }

    /// A path that may select several values gives an array. One that may not, and does, has met a repeated key.
    fn is_list(&self, slot: usize) -> bool {
        matches!(&self.table.slots[slot].fill, Fill::Column(query) | Fill::Member(query) if !query.is_singular)
    }

    fn fill(&mut self, slot: usize, json: &str) {
        let key = if self.is_list(slot) { "" } else { &self.keys[slot] };
        self.slots[slot].extend([",", key, json]);
    }

    /// Empties some slots into members of an object, each after a comma.
    fn members(&mut self, slots: std::ops::Range<usize>) -> String {
        let mut members = String::with_capacity(self.slots[slots.clone()].iter().map(String::len).sum());
        for slot in slots {
            if self.is_list(slot) {
                let _ = write!(members, ",{}[{}]", self.keys[slot], self.slots[slot].get(1..).unwrap_or_default());
            } else {
                members.push_str(&self.slots[slot]);
            }
            self.slots[slot].clear();
        }
        members
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.starts.add(self.start)?;
        let mut row = self.members(0..self.first_member);
        if !self.has_members() {
            return write_row(&mut self.out, &mut self.separator, row.as_bytes());
        }
        row.push('\0');
        self.waiting.write_all(row.as_bytes())
    }

    fn release(&mut self) -> io::Result<()> {
        let members = self.members(self.first_member..self.slots.len());
        self.waiting.rewind()?;
        for row in BufReader::new(&mut self.waiting).split(0) {
            let mut row = row?;
            row.extend(members.as_bytes());
            write_row(&mut self.out, &mut self.separator, &row)?;
        }
        self.waiting.set_len(0)?;
        self.waiting.rewind()
    }

    fn finish(mut self, corpus: &Arc<Corpus>) -> io::Result<(File, RowStarts)> {
        self.out.write_all(b"]")?;
        let mut file = self.out.into_inner()?;
        file.rewind()?;
        Ok((file, self.starts.finish(Arc::clone(corpus))?))
    }
}

fn write_row(out: &mut impl Write, separator: &mut &'static [u8], members: &[u8]) -> io::Result<()> {
    let parts = [std::mem::replace(separator, b","), b"{", members.get(1..).unwrap_or_default(), b"}"];
    parts.into_iter().try_for_each(|part| out.write_all(part))
}
