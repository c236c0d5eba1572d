//! Follows every path of a mapping at once through a stream of tokens.

use std::{collections::HashMap, ops::Range};

use jhound_analyzer::{
    Document, Layout, Step,
    scan::Text,
    walk::{Container, Guide, Scalar, walk_str},
};

use super::{
    Mapping,
    file::Fill,
    filter::{self, Position},
    project::Projection,
    query::{Query, Rest},
};
use crate::{Error, Result, plan::corpus::Surveyed, values::text};

/// The starts of all the paths, as one tree for the record and one for the row of each table.
pub struct Paths<'m> {
    /// First the root of each table's tree, then that of the record's.
    forks: Vec<Fork<'m>>,
    record: usize,
}

#[derive(Default)]
struct Fork<'m> {
    keys: HashMap<&'m str, usize, foldhash::fast::RandomState>,
    indexes: HashMap<u64, usize, foldhash::fast::RandomState>,
    any: Option<usize>,
    /// The paths whose starts end here.
    ends: Vec<(Use, Option<&'m Rest>)>,
}

/// What a selected value is for.
#[derive(Clone, Copy)]
enum Use {
    Row { table: usize },
    Slot { table: usize, slot: usize },
}

impl<'m> Paths<'m> {
    pub fn of(mapping: &'m Mapping) -> Self {
        let record = mapping.tables.len();
        let mut paths = Self { forks: (0..=record).map(|_| Fork::default()).collect(), record };
        for (index, table) in mapping.tables.iter().enumerate() {
            let parent = table.parent.unwrap_or(record);
            paths.add(parent, &table.rows, Use::Row { table: index });
            for (position, slot) in table.slots.iter().enumerate() {
                let usage = Use::Slot { table: index, slot: position };
                match &slot.fill {
                    Fill::Own(_) => {}
                    Fill::Row => paths.forks[index].ends.push((usage, None)),
                    Fill::Column(query) => paths.add(index, query, usage),
                    Fill::Member(query) => paths.add(parent, query, usage),
                }
            }
        }
        paths
    }

    fn add(&mut self, root: usize, query: &'m Query, usage: Use) {
        let end = query.start.iter().fold(root, |fork, step| {
            let new = self.forks.len();
            let fork = &mut self.forks[fork];
            let next = *match step {
                Step::Key(key) => fork.keys.entry(key).or_insert(new),
                Step::Index(index) => fork.indexes.entry((*index).into()).or_insert(new),
                Step::Entry | Step::Item => fork.any.get_or_insert(new),
            };
            if next == new {
                self.forks.push(Fork::default());
            }
            next
        });
        self.forks[end].ends.push((usage, query.rest.as_ref()));
    }

    /// Gives everything that the paths select in a document to the projection.
    pub fn select(&self, document: &Document, surveyed: &Surveyed, projection: &mut Projection<'_>) -> Result<()> {
        // `$[1][*]` names the rows of `[meta, rows]`, which is then one record.
        let into_rows = surveyed.rows_record.and_then(|record| self.forks[self.record].indexes.get(&record.into()));
        let is_one_record = into_rows.is_some_and(|&fork| self.forks[fork].any.is_some());
        let layout = if is_one_record { Layout::Sequence } else { surveyed.layout };
        surveyed.read(document, |text| {
            text.walk(
                layout,
                Open::default(),
                &mut Selector::new(self, self.record, Scanned::Document(text), projection),
            )
        })
    }
}

/// The text that is being scanned.
#[derive(Clone, Copy)]
enum Scanned<'a> {
    Document(&'a Document),
    /// One row that a filter selected.
    Row(&'a str),
}

struct Selector<'a, 'm, 'p> {
    paths: &'a Paths<'m>,
    root: usize,
    scanned: Scanned<'a>,
    projection: &'a mut Projection<'p>,
    /// The forks that each open value has reached, the innermost value's last.
    reached: Vec<usize>,
    key: Key,
    json: String,
}

/// A value that has begun. The default stands above the records.
#[derive(Default)]
struct Open {
    /// Where its forks start in `reached`.
    forks: usize,
    offset: u64,
    container: Option<Container>,
    is_record: bool,
    children: u64,
    position: Position,
}

#[derive(Default)]
struct Key {
    /// None for a key with half a character, which no path can spell.
    name: Option<String>,
    raw: String,
}

impl<'a, 'm, 'p> Selector<'a, 'm, 'p> {
    fn new(paths: &'a Paths<'m>, root: usize, scanned: Scanned<'a>, projection: &'a mut Projection<'p>) -> Self {
        Self { paths, root, scanned, projection, reached: Vec::new(), key: Key::default(), json: String::new() }
    }

    /// Moves along every path, and gives the value if any goes on here.
    fn begin(&mut self, parent: &mut Open, container: Option<Container>, offset: u64) -> Option<Open> {
        let forks = &self.paths.forks;
        self.scanned.tell_offset(offset, self.projection);
        let first = self.reached.len();
        let in_object = parent.container == Some(Container::Object);
        let is_record = parent.container.is_none();
        for from in parent.forks..first {
            let fork = &forks[self.reached[from]];
            let by_key = || fork.keys.get(self.key.name.as_deref()?);
            let named = if in_object { by_key() } else { fork.indexes.get(&parent.children) };
            self.reached.extend(named.into_iter().chain(&fork.any));
        }
        if is_record {
            self.reached.push(self.root);
        }
        let mut position = Position { index: parent.children, key: None };
        parent.children += 1;
        // A row that begins here brings in its own paths, which may end here too.
        let mut next = first;
        while let Some(&fork) = self.reached.get(next) {
            for &(usage, rest) in &forks[fork].ends {
                if in_object && position.key.is_none() && matches!(usage, Use::Row { .. }) {
                    position.key = Some(format!("\"{}\"", self.key.raw));
                }
                if let (Use::Row { table }, None) = (usage, rest) {
                    self.projection.begin_row(table, &position);
                    self.reached.push(table);
                }
            }
            next += 1;
        }
        let goes_on = self.reached.len() > first;
        goes_on.then_some(Open { forks: first, offset, container, is_record, children: 0, position })
    }

    /// Ends the innermost value: a container at `end`, or else the scalar in `self.json`.
    fn end(&mut self, value: Open, mut end: Option<u64>) -> Result<()> {
        // Backwards, so that a row has all its values before it ends.
        for fork in self.reached.drain(value.forks..).rev() {
            for &(usage, rest) in &self.paths.forks[fork].ends {
                if let (Use::Row { table }, None) = (usage, rest) {
                    self.projection.end_row(table)?;
                    continue;
                }
                if let Some(end) = end.take() {
                    self.json = self.scanned.read(value.offset, end)?;
                }
                let Some(rest) = rest else {
                    if let Use::Slot { table, slot } = usage {
                        self.projection.fill(table, slot, &self.json);
                    }
                    continue;
                };
                for (json, position) in filter::select(rest, &self.json)? {
                    match usage {
                        Use::Slot { table, slot } => self.projection.fill(table, slot, json),
                        Use::Row { table } => {
                            self.scanned.tell_offset(value.offset, self.projection);
                            self.projection.begin_row(table, position.as_ref().unwrap_or(&value.position));
                            let mut selector = Selector::new(self.paths, table, Scanned::Row(json), self.projection);
                            walk_str(json, Open::default(), &mut selector)?;
                            self.projection.end_row(table)?;
                        }
                    }
                }
            }
        }
        if value.is_record && self.root == self.paths.record { self.projection.end_parent(None) } else { Ok(()) }
    }
}

impl Scanned<'_> {
    /// What lies inside a filtered row goes by the start of the value that was filtered.
    fn tell_offset(self, offset: u64, projection: &mut Projection<'_>) {
        if let Self::Document(_) = self {
            projection.move_to(offset);
        }
    }

    fn read(self, start: u64, end: u64) -> Result<String> {
        match self {
            Self::Document(document) => String::from_utf8(document.read(start..end)?).map_err(|_| Error::Changed),
            Self::Row(text) => Ok(text[start as usize..end as usize].into()),
        }
    }
}

impl Guide for Selector<'_, '_, '_> {
    type Error = Error;
    type Frame = Open;

    fn key(&mut self, _: &mut Open, key: Text<'_>) -> Result<()> {
        key.decode(&mut self.json).clone_into(self.key.name.get_or_insert_default());
        self.key.name.take_if(|_| text::has_lone_surrogate(key));
        key.raw().clone_into(&mut self.key.raw);
        Ok(())
    }

    fn scalar(&mut self, parent: &mut Open, scalar: Scalar<'_>, span: Range<u64>) -> Result<()> {
        let Some(value) = self.begin(parent, None, span.start) else { return Ok(()) };
        self.json.clear();
        scalar.write_json(&mut self.json);
        self.end(value, None)
    }

    fn enter(&mut self, parent: &mut Open, container: Container, offset: u64) -> Result<Option<Open>> {
        Ok(self.begin(parent, Some(container), offset))
    }

    fn leave(&mut self, value: Open, end: u64) -> Result<()> {
        self.end(value, Some(end))
    }
}
