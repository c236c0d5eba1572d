//! Turns routed values into cells, and hands full batches to the target.

use jhound_analyzer::{literal, scan::Text, walk::Scalar};

use super::{
    Batch, Cell, Digest, Leftover, Sink,
    leftovers::{Extra, Place, Reason, Tally},
    queue::Outbox,
};
use crate::{
    Error, Note, OnDrift, Plan, Result, Style,
    geo::{Encoding, Fidelity, Reader},
    plan::binding::Authority,
    plan::tree::{Destination, Field, Node},
    table::{Role, Table, Type},
    tidy::envelope::GEOMETRY,
    values::{
        cast::{self, Cast},
        number::{self, Precision},
        text,
    },
};

/// The most that the batches of all tables gather together.
const ALL_BATCHES_BYTES: usize = 16 << 20;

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
    style: Style,
    tally: Tally,
    reader: Reader,
    /// The key of the innermost map entry that is no row.
    outer_key: String,
    /// The members so far of a row that is itself a geometry.
    parts: Option<Parts>,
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
    /// Who gave it its type beforehand.
    bound_by: Option<Authority>,
    encoding: Option<Encoding>,
    /// What to add to an integer: a mapping numbers its rows from 1, whatever the table holds already.
    offset: i64,
}

struct Parts {
    field: usize,
    /// An object that has not been closed.
    json: String,
    values: u64,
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
    extra: Extra,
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
            bound_by: field.binding.map(|binding| binding.by),
            encoding: column(field)
                .and_then(|column| Encoding::of(column.kind, plan.dialect, plan.origin.crs.as_ref())),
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
            extra: Extra::default(),
        });
        // A folder has the hashes of its files instead.
        let digests = if plan.dialect.is_database() { plan.tables.len() } else { 0 };
        Self {
            planned: &plan.tables,
            digests: vec![Digest::default(); digests],
            fields: fields.collect(),
            on_drift: plan.on_drift,
            style: plan.tree.style,
            tally: Tally::default(),
            reader: Reader::default(),
            outer_key: String::new(),
            parts: None,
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
    pub fn begin_source(&mut self, name: &str, reader: Reader) -> u64 {
        self.reader = reader;
        self.outer_key.clear();
        self.source = text::spelled(name);
        self.tables.iter_mut().for_each(|table| table.source = None);
        self.values_seen()
    }

    pub fn values_seen(&self) -> u64 {
        self.written + self.passed + self.tally.outside + self.tally.constant
    }

    /// The place of the row that has begun among the new rows of its table.
    pub fn open_row(&self) -> Option<u64> {
        let table = &self.tables[*self.open.last()?];
        Some(table.id.abs_diff(table.first_id) - 1)
    }

    pub fn finish(mut self) -> Result<Written> {
        let rows = self.tables.iter().map(|table| table.id.abs_diff(table.first_id)).collect();
        self.send_all()?;
        Ok(Written { rows, values: self.written, digests: self.digests, notes: self.tally.notes() })
    }

    /// Gives a value that no cell took to its row's `_extra`, or refuses it if it is a misfit.
    fn keep(&mut self, index: usize, field: Option<FieldRule>, leftover: &Leftover<'_>) -> Result<()> {
        let column = field.and_then(|field| field.destination.column());
        let open = &self.tables[index];
        let has_value = column.is_some_and(|column| open.batch.cells[open.row + column] != Cell::Null);
        let authority = match field {
            Some(field) => field.bound_by.filter(|_| column.is_some() && !has_value),
            None => leftover.node.filter(|node| node.is_stored).map(|_| Authority::Stored),
        };
        let place = self.place(index, column, leftover.path);
        match authority {
            None => {}
            Some(_) if field.is_some_and(|field| field.encoding.is_some()) => {
                self.tally.count(place, Reason::Unconverted)
            }
            Some(by) if by == Authority::Format || self.on_drift == OnDrift::Extra => {
                self.tally.count(place, Reason::Misfit)
            }
            Some(_) => return Err(place.refuse(leftover.json)),
        }
        self.written += leftover.values;
        let in_cells = u64::from(column.is_some() && authority.is_none());
        self.extra_of(index).map(|extra| extra.add(leftover.path, in_cells, leftover.json))
    }

    fn place<'p>(&self, table: usize, column: Option<usize>, path: &'p str) -> Place<'p>
    where
        'a: 'p,
    {
        let table = &self.planned[table];
        Place { table, column: column.map(|column| &table.columns[column]), path }
    }

    fn extra_of(&mut self, index: usize) -> Result<&mut Extra> {
        let table = &mut self.tables[index];
        match (table.extra_column, self.style) {
            (Some(_), _) => Ok(&mut table.extra),
            (None, Style::Tidy) => Err(Error::NeedsExtra(index)),
            (None, Style::Full) => Err(Error::Changed),
        }
    }

    /// Fills a cell with a geometry, and says whether that could be done.
    fn geometry(&mut self, field: FieldRule, encoding: Encoding, json: &str, values: u64) -> Result<bool> {
        let Some((geometry, fidelity)) = self.reader.read(json) else { return Ok(false) };
        let is_taken = self.fill(field, values, |table, _| encoding.cell(geometry, &mut table.batch));
        if is_taken && fidelity == Fidelity::Partial {
            let place = self.place(field.table, field.destination.column(), "");
            self.tally.count(place, Reason::PartlyConverted);
            self.extra_of(field.table)?.add(place.column.map_or("", |column| &column.path), 0, json);
        }
        Ok(is_taken)
    }

    /// Ends a row that is itself a geometry.
    fn join_parts(&mut self, mut parts: Parts) -> Result<()> {
        parts.json.push('}');
        if self.json(parts.field, &parts.json, parts.values)? {
            return Ok(());
        }
        let field = self.fields[parts.field];
        self.keep(
            field.table,
            Some(field),
            &Leftover { path: GEOMETRY, node: None, json: &parts.json, values: parts.values },
        )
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
            (_, Scalar::Boolean(value))
                if field.cast == Some(Cast::Integer) && field.bound_by != Some(Authority::Format) =>
            {
                self.number(field, if value { "1" } else { "0" })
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
            Cast::Number if field.bound_by.is_some() && !Cast::Number.reads(text) => None,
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
                None => {
                    let inherited = self.open.iter().rev().find_map(|&outer| self.tables[outer].key.as_deref());
                    own.push_str(inherited.unwrap_or(&self.outer_key));
                }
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

    fn json(&mut self, field: usize, json: &str, values: u64) -> Result<bool> {
        let field = self.fields[field];
        if let Some(encoding) = field.encoding {
            return self.geometry(field, encoding, json, values);
        }
        Ok(self
            .fill(field, values, |table, _| field.kind.is_json().then(|| table.batch.write(|out| out.push_str(json)))))
    }

    fn extra(&mut self, leftover: Leftover<'_>) -> Result<()> {
        match (self.open.last(), leftover.node) {
            (None, _) if self.style == Style::Tidy => self.tally.outside += leftover.values,
            (None, _) => return Err(Error::Changed),
            (_, Some(Node { is_constant: true, .. })) => self.tally.constant += leftover.values,
            (_, Some(&Node { part_of: Some(field), .. })) => {
                let parts = self.parts.get_or_insert(Parts { field, json: String::new(), values: 0 });
                parts.json.push(if parts.json.is_empty() { '{' } else { ',' });
                parts.json.extend(["\"", leftover.path, "\":", leftover.json]);
                parts.values += leftover.values;
            }
            (Some(&index), node) => {
                let field = node.and_then(|node| node.field).map(|field| self.fields[field]);
                self.keep(index, field, &leftover)?;
            }
        }
        Ok(())
    }

    fn outer_key(&mut self, key: Text<'_>) {
        self.outer_key.clear();
        text::write(key, &mut self.outer_key);
    }

    #[inline]
    fn end_row(&mut self) -> Result<()> {
        if let Some(parts) = self.parts.take_if(|_| self.open.len() == 1) {
            self.join_parts(parts)?;
        }
        let Some(index) = self.open.pop() else { return Ok(()) };
        let table = &mut self.tables[index];
        if let Some(column) = table.extra_column.filter(|_| !table.extra.is_empty()) {
            table.batch.cells[table.row + column] = table.batch.write(|out| table.extra.drain_onto(out));
        }
        let bytes = table.batch.bytes();
        self.gathered += bytes - std::mem::replace(&mut table.gathered, bytes);
        if bytes >= Batch::BYTES {
            self.send(index)?;
        }
        if self.gathered >= ALL_BATCHES_BYTES { self.send_all() } else { Ok(()) }
    }
}
