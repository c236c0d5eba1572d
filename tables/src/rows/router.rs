//! Follows a document's tokens through the tree of a plan, and tells a sink where each value belongs.

use jhound_analyzer::{
    Document, Step, memory,
    scan::{Text, Visitor},
};

use crate::{
    Error, Result,
    plan::{
        corpus::Surveyed,
        layout::Entrances,
        tree::{Members, Object, Rows, Tree},
    },
    values::{Scalar, text, visit_scalars},
};

/// Takes values for the innermost row that has begun and not ended.
pub trait Sink {
    /// Whether the text of objects and arrays is wanted.
    const TAKES_JSON: bool;

    fn begin_row(&mut self, table: usize, index: u64, key: Option<Text<'_>>);
    /// Gives a field its value, and says whether its cell took it.
    fn scalar(&mut self, field: usize, value: Scalar<'_>) -> bool;
    /// The same for an object or an array, which holds this many `values`.
    fn json(&mut self, field: usize, json: &str, values: u64) -> bool;
    /// Keeps a value that no cell took, though its path may be that of a column.
    fn extra(&mut self, path: &str, has_column: bool, json: &str, values: u64) -> Result<()>;
    fn end_row(&mut self) -> Result<()>;
}

pub struct Router<'a, S> {
    tree: &'a Tree,
    sink: &'a mut S,
    /// The node of each position in a row that is an array.
    positions: Vec<usize>,
    main_row: usize,
    frame: Frame<'a>,
    outer: Vec<Frame<'a>>,
    /// The bracket of a top-level array is yet to come.
    before_records: bool,
    /// The node of the member whose key came last. If the plan has none, `stray` is its path.
    member: Option<usize>,
    stray: String,
    capture: Capture,
    scratch: String,
}

/// A container that is being taken apart.
#[derive(Clone, Copy)]
struct Frame<'a> {
    holds: Holds<'a>,
    /// The index of the next item, or a guess at that of the next key.
    next: usize,
    /// The container is a row, which ends with it.
    is_row: bool,
}

#[derive(Clone, Copy)]
enum Holds<'a> {
    Items(Rows),
    Entries(Rows),
    Members(&'a Members, &'a str),
    Positions,
}

/// Where a value belongs.
#[derive(Clone, Copy, Default)]
struct Arrival {
    node: Option<usize>,
    is_row: bool,
}

/// A container that stays whole, as JSON without white space.
#[derive(Default)]
struct Capture {
    depth: usize,
    json: String,
    needs_comma: bool,
    values: u64,
    arrival: Arrival,
    offset: u64,
    /// The length of `json` up to which the system has been asked for memory.
    granted: usize,
}

impl Capture {
    /// Less is never worth asking for.
    const SMALL: usize = 1 << 20;

    #[inline]
    fn check_memory(&mut self) -> Result<()> {
        if self.json.len() > self.granted.max(Self::SMALL) {
            memory::ask_to_hold(self.offset, self.json.len())?;
            self.granted = 2 * self.json.len();
        }
        Ok(())
    }

    #[inline]
    fn token<S: Sink>(&mut self, is_complete: bool, write: impl FnOnce(&mut String)) {
        if S::TAKES_JSON {
            if std::mem::replace(&mut self.needs_comma, is_complete) {
                self.json.push(',');
            }
            write(&mut self.json);
        }
    }
}

impl<'a, S: Sink> Router<'a, S> {
    pub fn route(
        tree: &'a Tree,
        entrances: Entrances,
        surveyed: &Surveyed,
        document: &Document,
        sink: &'a mut S,
    ) -> Result<()> {
        let records = entrances.outside.filter(|_| surveyed.wraps_rows).unwrap_or(entrances.rows);
        let positions = match &tree.nodes[entrances.rows.node].object {
            Some(Object::Members(members)) => {
                surveyed.positions.iter().flat_map(|name| members.get(name)).copied().collect()
            }
            _ => Vec::new(),
        };
        let mut router = Self {
            tree,
            sink,
            positions,
            main_row: entrances.rows.node,
            frame: Frame { holds: Holds::Items(records), next: 0, is_row: false },
            outer: Vec::new(),
            before_records: surveyed.listed,
            member: None,
            stray: String::new(),
            capture: Capture::default(),
            scratch: String::new(),
        };
        document.scan(surveyed.layout, &mut router)
    }

    #[inline]
    fn arrive(&mut self) -> Arrival {
        match self.frame.holds {
            Holds::Members(..) => Arrival { node: self.member, is_row: false },
            Holds::Entries(rows) => Arrival { node: Some(rows.node), is_row: rows.table.is_some() },
            Holds::Items(rows) => {
                self.begin_row(rows, None);
                Arrival { node: Some(rows.node), is_row: rows.table.is_some() }
            }
            Holds::Positions => {
                let node = self.positions.get(self.frame.next).copied();
                if node.is_none() {
                    self.stray = format!("[{}]", self.frame.next);
                }
                self.frame.next += 1;
                Arrival { node, is_row: false }
            }
        }
    }

    #[inline]
    fn begin_row(&mut self, rows: Rows, key: Option<Text<'_>>) {
        if let Some(table) = rows.table {
            self.sink.begin_row(table, self.frame.next as u64, key);
        }
        self.frame.next += 1;
    }

    #[inline]
    fn leave(&mut self, is_row: bool) -> Result<()> {
        if is_row { self.sink.end_row() } else { Ok(()) }
    }

    #[inline]
    fn field(&self, arrival: Arrival) -> Option<usize> {
        self.tree.nodes[arrival.node?].field
    }

    #[inline]
    fn scalar(&mut self, value: Scalar<'_>) -> Result<()> {
        if self.capture.depth > 0 {
            self.capture.values += value.count();
            self.capture.token::<S>(true, |json| value.write_json(json));
            return self.capture.check_memory();
        }
        let arrival = self.arrive();
        let taken = match self.field(arrival) {
            Some(field) => self.sink.scalar(field, value),
            None => arrival.node.is_some() && matches!(value, Scalar::Null),
        };
        if !taken {
            self.capture.json.clear();
            value.write_json(&mut self.capture.json);
            self.keep_as_extra(arrival, value.count())?;
        }
        self.leave(arrival.is_row)
    }

    #[cold]
    fn keep_as_extra(&mut self, arrival: Arrival, values: u64) -> Result<()> {
        let path = arrival.node.map_or(&self.stray, |node| &self.tree.nodes[node].path);
        let has_column = self.field(arrival).is_some_and(|field| self.tree.fields[field].place.is_column());
        self.sink.extra(path, has_column, &self.capture.json, values)
    }

    /// `holds` says how the container is taken apart at a node, if it is.
    #[inline]
    fn begin(
        &mut self,
        bracket: char,
        offset: u64,
        holds: impl FnOnce(&Self, usize) -> Option<Holds<'a>>,
    ) -> Result<()> {
        if self.capture.depth == 0 {
            let arrival = self.arrive();
            if let Some(holds) = arrival.node.and_then(|node| holds(self, node)) {
                self.outer.push(self.frame);
                self.frame = Frame { holds, next: 0, is_row: arrival.is_row };
                return Ok(());
            }
            self.capture.json.clear();
            self.capture.offset = offset;
            (self.capture.needs_comma, self.capture.values, self.capture.arrival) = (false, 0, arrival);
        }
        self.capture.depth += 1;
        self.capture.token::<S>(false, |json| json.push(bracket));
        Ok(())
    }

    #[inline]
    fn end(&mut self, bracket: char) -> Result<()> {
        if self.capture.depth == 0 {
            let is_row = self.frame.is_row;
            self.frame = self.outer.pop().unwrap_or(self.frame);
            return self.leave(is_row);
        }
        self.capture.depth -= 1;
        self.capture.needs_comma = false;
        self.capture.token::<S>(true, |json| json.push(bracket));
        if self.capture.depth > 0 {
            return Ok(());
        }
        let Capture { arrival, values, .. } = self.capture;
        if !self.field(arrival).is_some_and(|field| self.sink.json(field, &self.capture.json, values)) {
            self.keep_as_extra(arrival, values)?;
        }
        self.leave(arrival.is_row)
    }
}

impl<'a, S: Sink> Visitor for Router<'a, S> {
    type Error = Error;

    #[inline]
    fn begin_object(&mut self, offset: u64) -> Result<()> {
        self.begin('{', offset, |router, node| {
            let node = &router.tree.nodes[node];
            Some(match node.object.as_ref()? {
                Object::Members(members) => Holds::Members(members, &node.path),
                Object::Map(rows) => Holds::Entries(*rows),
            })
        })
    }

    #[inline]
    fn begin_array(&mut self, offset: u64) -> Result<()> {
        if std::mem::take(&mut self.before_records) {
            return Ok(());
        }
        self.begin('[', offset, |router, node| {
            let by_position = node == router.main_row && !router.positions.is_empty();
            if by_position { Some(Holds::Positions) } else { router.tree.nodes[node].array.map(Holds::Items) }
        })
    }

    #[inline]
    fn end_object(&mut self, _: u64) -> Result<()> {
        self.end('}')
    }

    #[inline]
    fn end_array(&mut self, _: u64) -> Result<()> {
        self.end(']')
    }

    #[inline]
    fn key(&mut self, key: Text<'_>) -> Result<()> {
        match self.frame.holds {
            _ if self.capture.depth > 0 => self.capture.token::<S>(false, |json| json.extend(["\"", key.raw(), "\":"])),
            Holds::Entries(rows) => self.begin_row(rows, Some(key)),
            Holds::Members(members, path) => {
                let name = key.decode(&mut self.scratch);
                // Keys mostly come in one order, and a comparison costs less than a hash.
                let found = match members.get_index(self.frame.next) {
                    _ if text::has_lone_surrogate(key) => None,
                    Some((guess, node)) if guess == name => Some((self.frame.next, *node)),
                    _ => members.get_full(name).map(|(index, _, node)| (index, *node)),
                };
                self.member = found.map(|(_, node)| node);
                if let Some((index, _)) = found {
                    self.frame.next = index + 1;
                } else if text::has_lone_surrogate(key) {
                    self.stray = format!("{path}[\"{}\"]", key.raw());
                } else {
                    path.clone_into(&mut self.stray);
                    Step::Key(name.into()).write_onto(&mut self.stray);
                }
            }
            Holds::Items(_) | Holds::Positions => {}
        }
        Ok(())
    }

    visit_scalars!();
}
