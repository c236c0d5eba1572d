//! Turns routed values into cells, and hands full batches to the target.

use std::{
    collections::{BTreeMap, HashMap},
    fmt::Write,
};

use jhound_analyzer::{literal, scan::Text, walk::Scalar};

use super::{Batch, Cell, Digest, Leftover, Sink, queue::Outbox};
use crate::{
    Error, Note, OnDrift, Plan, Result,
    plan::tree::{Destination, Field},
    table::{Role, Table, Type},
    values::{
        cast::{self, Cast},
        number::{self, Precision},
        text,
    },
};

/// The most that the batches of all tables gather together.
const ALL_BATCHES_BYTES: usize = 16 << 20;
/// Enough of a value that a message about it lets the user find it.
const QUOTED_CHARS: usize = 60;

/// What the second pass wrote.
#[derive(Debug, Default)]
pub struct Written {
    /// For each table.
    pub rows: Vec<u64>,
    pub values: u64,
    /// For each table, if the target keeps them.
    pub digests: Vec<Digest>,
    /// What became of values that have no cell.
    pub notes: Vec<Note>,
}

pub struct BatchBuilder<'a> {
    planned: &'a [Table],
    digests: Vec<Digest>,
    fields: Vec<FieldRule>,
    on_drift: OnDrift,
    /// How many values did not fit each column or path.
    misfits: BTreeMap<String, u64>,
    tables: Vec<OpenBatch>,
    /// The tables whose rows have begun, the innermost last. A table is never inside itself.
    open: Vec<usize>,
    source: String,
    written: u64,
    /// Values that are not data, or that a mapping drops.
    passed: u64,
    /// The bytes of the rows that have ended and not been sent.
    gathered: usize,
    outbox: Outbox,
    scratch: String,
}

#[derive(Clone, Copy)]
struct FieldRule {
    table: usize,
    destination: Destination,
    kind: Type,
    cast: Option<Cast>,
    is_data: bool,
    /// Its type was given beforehand.
    is_bound: bool,
    /// What to add to an integer: a mapping numbers its rows from 1, whatever the table holds already.
    offset: i64,
}

struct OpenBatch {
    batch: Batch,
    /// The columns that are filled unasked. They come first.
    own: Vec<Role>,
    /// Where the current row starts in the batch.
    row: usize,
    gathered: usize,
    first_id: i64,
    id: i64,
    /// The name of the source, once it is in this batch.
    source: Option<Cell>,
    /// The key of the current row, or of the nearest map entry round it.
    key: Option<String>,
    extra_column: Option<usize>,
    /// The members of the current row's `_extra`, and how often each path has stood in the row.
    extra: String,
    extra_paths: HashMap<String, u64>,
}

impl<'a> BatchBuilder<'a> {
    pub fn new(plan: &'a Plan, last_ids: &[i64], outbox: Outbox) -> Self {
        let column = |field: &Field| match field.destination {
            Destination::Column { column, .. } => Some(&plan.tables[field.table].columns[column]),
            Destination::Extra | Destination::Dropped => None,
        };
        let fields = plan.tree.fields.iter().map(|field| FieldRule {
            table: field.table,
            destination: field.destination,
            kind: column(field).map_or(Type::Json, |column| column.kind),
            cast: column(field).and_then(|column| column.cast),
            is_data: field.role == Role::Value && field.destination != Destination::Dropped,
            is_bound: field.binding.is_some(),
            offset: match field.role {
                Role::Id => last_ids[field.table],
                Role::ParentId => plan.tree.tables[field.table].parent.map_or(0, |parent| last_ids[parent]),
                _ => 0,
            },
        });
        let tables = plan.tables.iter().enumerate().map(|(index, table)| OpenBatch {
            batch: Batch::new(index, table.columns.len()),
            own: plan.tree.tables[index].own.clone(),
            row: 0,
            gathered: 0,
            first_id: last_ids[index],
            id: last_ids[index],
            source: None,
            key: table.position(Role::Key).map(|_| String::new()),
            extra_column: table.position(Role::Extra),
            extra: String::new(),
            extra_paths: HashMap::new(),
        });
        // A folder has the hashes of its files instead.
        let digests = if plan.dialect.is_database() { plan.tables.len() } else { 0 };
        Self {
            planned: &plan.tables,
            digests: vec![Digest::default(); digests],
            fields: fields.collect(),
            on_drift: plan.on_drift,
            misfits: BTreeMap::new(),
            tables: tables.collect(),
            open: Vec::new(),
            source: String::new(),
            written: 0,
            passed: 0,
            gathered: 0,
            outbox,
            scratch: String::new(),
        }
    }

    /// Gives [`Self::values_seen`] so far.
    pub fn begin_source(&mut self, name: &str) -> u64 {
        self.source = text::spelled(name);
        self.tables.iter_mut().for_each(|table| table.source = None);
        self.values_seen()
    }

    pub fn values_seen(&self) -> u64 {
        self.written + self.passed
    }

    pub fn finish(mut self) -> Result<Written> {
        let rows = self.tables.iter().map(|table| table.id.abs_diff(table.first_id)).collect();
        self.send_all()?;
        let notes = self.misfits.into_iter().map(|(place, count)| Note::Misfits { place, count }).collect();
        Ok(Written { rows, values: self.written, digests: self.digests, notes })
    }

    /// Counts or refuses a value that has no cell because its place holds something else.
    fn judge(&mut self, table: usize, leftover: &Leftover<'_>, column: Option<usize>) -> Result<()> {
        let table = &self.planned[table];
        let (place, holds) = match column.map(|column| &table.columns[column]) {
            Some(column) => (format!("{}.{}", table.name, column.name), format!("{} values", column.kind)),
            None => (format!("{} in {}", leftover.path, table.name), "other columns or a table of its own".into()),
        };
        if self.on_drift == OnDrift::Extra {
            *self.misfits.entry(place).or_default() += 1;
            return Ok(());
        }
        let mut value: String = leftover.json.chars().take(QUOTED_CHARS).collect();
        if value.len() < leftover.json.len() {
            value.push('…');
        }
        let verb = if column.is_some() { "holds" } else { "is laid out as" };
        Err(Error::Misfit { value, place: format!("{place}, which {verb} {holds}"), line: None })
    }

    fn send(&mut self, index: usize) -> Result<()> {
        let table = &mut self.tables[index];
        if let Some(digest) = self.digests.get_mut(index) {
            digest.add(&self.planned[index].columns, &table.batch);
        }
        self.gathered -= std::mem::take(&mut table.gathered);
        table.source = None;
        self.outbox.send(table.batch.take())
    }

    /// Sends every batch that has rows, and none that is still being filled.
    fn send_all(&mut self) -> Result<()> {
        for table in 0..self.tables.len() {
            if self.tables[table].gathered > 0 && !self.open.contains(&table) {
                self.send(table)?;
            }
        }
        Ok(())
    }

    /// Fills the cell of a field with what `make` gives, if it is still free.
    #[inline]
    fn fill(
        &mut self,
        field: FieldRule,
        values: u64,
        make: impl FnOnce(&mut OpenBatch, &mut String) -> Option<Cell>,
    ) -> bool {
        match field.destination {
            Destination::Extra => return false,
            Destination::Dropped => {}
            Destination::Column { column, .. } => {
                let table = &mut self.tables[field.table];
                let at = table.row + column;
                let is_free = matches!(table.batch.cells[at], Cell::Null);
                let Some(cell) = is_free.then(|| make(table, &mut self.scratch)).flatten() else { return false };
                table.batch.cells[at] = cell;
            }
        }
        *if field.is_data { &mut self.written } else { &mut self.passed } += values;
        true
    }
}

impl OpenBatch {
    #[inline]
    fn cell(&mut self, field: FieldRule, value: Scalar<'_>, scratch: &mut String) -> Option<Cell> {
        match (field.kind, value) {
            (Type::Text, Scalar::String(string)) => Some(self.batch.write(|out| text::write(string, out))),
            (Type::Boolean, Scalar::Boolean(value)) => Some(Cell::Boolean(value)),
            (Type::Json | Type::LooseJson, _) => Some(self.batch.write(|out| value.write_json(out))),
            (Type::Text, _) => field.cast.map(|_| self.batch.write(|out| value.write_json(out))),
            (kind, Scalar::Number(number)) if kind.is_number() && field.cast != Some(Cast::Integer) => {
                self.number(field, number.raw())
            }
            (_, Scalar::Number(number)) => self.cast(field, number.raw()),
            (_, Scalar::String(string)) => self.cast(field, string.decode(scratch)),
            _ => None,
        }
    }

    fn cast(&mut self, field: FieldRule, text: &str) -> Option<Cell> {
        match field.cast? {
            _ if text.is_empty() => Some(Cell::Null),
            // Rust would parse `007` and `inf` too.
            Cast::Number if field.is_bound && !Cast::Number.reads(text) => None,
            Cast::Number => self.number(field, text),
            Cast::Integer => self.number(field, &cast::integer(text)?.to_string()),
            Cast::Boolean => literal::boolean(text).map(Cell::Boolean),
            Cast::Flag => cast::flag(text).map(Cell::Boolean),
            cast => {
                let mut converted = false;
                Some(self.batch.write(|out| converted = cast.write_iso(text, out))).filter(|_| converted)
            }
        }
    }

    #[inline]
    fn number(&mut self, field: FieldRule, number: &str) -> Option<Cell> {
        if let Destination::Column { digits: Some(digits), .. } = field.destination
            && number::precision(number) > Precision::Double
        {
            self.batch.cells[self.row + digits] = self.batch.write(|out| out.push_str(number));
        }
        match field.kind {
            Type::Integer | Type::BigInteger => {
                number.parse::<i64>().ok()?.checked_add(field.offset).map(Cell::Integer)
            }
            Type::Real | Type::Decimal => self.batch.parse(field.kind, number),
            _ => None,
        }
    }
}

impl Sink for BatchBuilder<'_> {
    const TAKES_JSON: bool = true;

    #[inline]
    fn begin_row(&mut self, index: usize, position: u64, key: Option<Text<'_>>) {
        if let Some(mut own) = self.tables[index].key.take() {
            own.clear();
            match key {
                Some(key) => text::write(key, &mut own),
                None => own.extend(self.open.iter().rev().find_map(|&outer| self.tables[outer].key.as_deref())),
            }
            self.tables[index].key = Some(own);
        }
        let parent = self.open.last().map(|&parent| &self.tables[parent]);
        let parent_id = parent.map_or(Cell::Null, |parent| Cell::Integer(parent.id));
        self.open.push(index);
        let table = &mut self.tables[index];
        table.id += 1;
        table.row = table.batch.cells.len();
        for role in &table.own {
            let cell = match role {
                Role::Id => Cell::Integer(table.id),
                Role::ParentId => parent_id,
                Role::Index => Cell::Integer(position as i64),
                Role::Source => {
                    *table.source.get_or_insert_with(|| table.batch.write(|out| out.push_str(&self.source)))
                }
                _ => table.batch.write(|out| out.extend(table.key.as_deref())),
            };
            table.batch.cells.push(cell);
        }
        table.batch.cells.resize(table.row + table.batch.width, Cell::Null);
    }

    #[inline]
    fn scalar(&mut self, field: usize, value: Scalar<'_>) -> bool {
        let field = self.fields[field];
        value.is_null() || self.fill(field, 1, |table, scratch| table.cell(field, value, scratch))
    }

    fn json(&mut self, field: usize, json: &str, values: u64) -> bool {
        let field = self.fields[field];
        let is_json = field.kind.is_json();
        self.fill(field, values, |table, _| is_json.then(|| table.batch.write(|out| out.push_str(json))))
    }

    fn extra(&mut self, leftover: Leftover<'_>) -> Result<()> {
        let Leftover { path, json, values, .. } = leftover;
        let index = *self.open.last().ok_or(Error::Changed)?;
        let field = leftover.field.map(|field| self.fields[field]);
        let column = field.and_then(|field| field.destination.column());
        let table = &self.tables[index];
        let is_free = column.is_some_and(|column| table.batch.cells[table.row + column] == Cell::Null);
        let is_misfit = field.map_or(leftover.is_stored, |field| field.is_bound && is_free);
        if is_misfit {
            self.judge(index, &leftover, column)?;
        }
        let table = Some(&mut self.tables[index]).filter(|table| table.extra_column.is_some()).ok_or(Error::Changed)?;
        let times = table.extra_paths.entry(path.into()).or_insert(u64::from(column.is_some() && !is_misfit));
        *times += 1;
        let label = if *times == 1 { path.into() } else { format!("{path}[#{times}]") };
        let comma = if table.extra.is_empty() { "" } else { "," };
        let _ = write!(table.extra, "{comma}{}:{json}", serde_json::Value::String(label));
        self.written += values;
        Ok(())
    }

    #[inline]
    fn end_row(&mut self) -> Result<()> {
        let Some(index) = self.open.pop() else { return Ok(()) };
        let table = &mut self.tables[index];
        if let Some(column) = table.extra_column.filter(|_| !table.extra.is_empty()) {
            table.batch.cells[table.row + column] = table.batch.write(|out| out.extend(["{", &table.extra, "}"]));
            table.extra.clear();
            table.extra_paths.clear();
        }
        let bytes = table.batch.bytes();
        self.gathered += bytes - std::mem::replace(&mut table.gathered, bytes);
        if bytes >= Batch::BYTES {
            self.send(index)?;
        }
        if self.gathered >= ALL_BATCHES_BYTES { self.send_all() } else { Ok(()) }
    }
}
