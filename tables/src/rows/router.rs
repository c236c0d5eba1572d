//! Follows a document's tokens through the tree of a plan, and tells a sink where each value belongs.

use std::ops::Range;

use jhound_analyzer::{
    Document, Step, memory,
    scan::Text,
    walk::{Container, Guide, Scalar, Token},
};

use crate::{
    Error, Result,
    plan::{
        corpus::Surveyed,
        layout::Roots,
        tree::{Members, Node, Object, RowRoute, Tree},
    },
    values::text,
};

/// Takes values for the innermost row that has begun and not ended.
pub trait Sink {
    /// Whether the text of objects and arrays is wanted.
    const TAKES_JSON: bool;

    fn begin_row(&mut self, table: usize, index: u64, key: Option<Text<'_>>);
    /// Gives a field its value, and says whether its cell took it.
    fn scalar(&mut self, field: usize, value: Scalar<'_>) -> bool;
    /// The same for an object or an array, which holds this many `values`.
    fn json(&mut self, field: usize, json: &str, values: u64) -> Result<bool>;
    fn extra(&mut self, leftover: Leftover<'_>) -> Result<()>;
    /// The key of a map's entry that is no row, but may hold some.
    fn outer_key(&mut self, _: Text<'_>) {}
    fn end_row(&mut self) -> Result<()>;
}

/// A value that no cell took.
pub struct Leftover<'a> {
    /// From the row.
    pub path: &'a str,
    /// None for a key that the plan does not know.
    pub node: Option<&'a Node>,
    pub json: &'a str,
    pub values: u64,
}

pub struct Router<'a, S> {
    tree: &'a Tree,
    sink: &'a mut S,
    /// The node of the main table's rows, if this document has them in an envelope.
    enveloped: Option<usize>,
    /// The node of the member whose key came last. If the plan has none, `stray` is its path.
    member: Option<usize>,
    stray: String,
    capture: Capture,
    scratch: String,
}

/// A container that is being taken apart.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    holds: Holds<'a>,
    /// The index of the next item, or a guess at that of the next key.
    next: usize,
    /// The container is a row, which ends with it.
    is_row: bool,
}

#[derive(Clone, Copy)]
enum Holds<'a> {
    Items(RowRoute),
    Entries(RowRoute),
    Members(&'a Members, &'a str),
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
    fn write(&mut self, token: Token<'_>) {
        if self.needs_comma && !matches!(token, Token::End(_)) {
            self.json.push(',');
        }
        self.needs_comma = matches!(token, Token::End(_) | Token::Scalar(_));
        match token {
            Token::Begin(Container::Object) => self.json.push('{'),
            Token::Begin(Container::Array) => self.json.push('['),
            Token::End(Container::Object) => self.json.push('}'),
            Token::End(Container::Array) => self.json.push(']'),
            Token::Key(key) => self.json.extend(["\"", key.raw(), "\":"]),
            Token::Scalar(value) => value.write_json(&mut self.json),
        }
    }
}

impl<'a, S: Sink> Router<'a, S> {
    pub fn route(
        tree: &'a Tree,
        roots: Roots,
        surveyed: &Surveyed,
        document: &Document,
        sink: &'a mut S,
    ) -> Result<()> {
        let records = roots.outside.filter(|_| surveyed.wraps_rows).unwrap_or(roots.rows);
        let mut router = Self {
            tree,
            sink,
            enveloped: surveyed.envelope.and_then(|envelope| tree.envelopes.get(&envelope).copied()),
            member: None,
            stray: String::new(),
            capture: Capture::default(),
            scratch: String::new(),
        };
        let frame = Frame { holds: Holds::Items(records), next: 0, is_row: false };
        match surveyed.read(document, |text| text.walk(surveyed.layout, frame, &mut router)) {
            Err(Error::Misfit { value, place, .. }) if tree.tables[0].mapped.is_none() => {
                Err(Error::Misfit { value, place, line: surveyed.line_of(document, router.capture.offset)? })
            }
            routed => routed,
        }
    }

    #[inline]
    fn arrive(&mut self, parent: &mut Frame<'a>) -> Arrival {
        match parent.holds {
            Holds::Members(..) => Arrival { node: self.member, is_row: false },
            Holds::Entries(rows) => self.row_arrival(rows),
            Holds::Items(rows) => {
                self.begin_row(parent, rows, None);
                self.row_arrival(rows)
            }
        }
    }

    #[inline]
    fn row_arrival(&self, rows: RowRoute) -> Arrival {
        let node = self.enveloped.filter(|_| rows.table == Some(0)).unwrap_or(rows.node);
        Arrival { node: Some(node), is_row: rows.table.is_some() }
    }

    #[inline]
    fn begin_row(&mut self, parent: &mut Frame<'a>, rows: RowRoute, key: Option<Text<'_>>) {
        match (rows.table, key) {
            (Some(table), _) => self.sink.begin_row(table, parent.next as u64, key),
            (None, Some(key)) => self.sink.outer_key(key),
            (None, None) => {}
        }
        parent.next += 1;
    }

    #[inline]
    fn depart(&mut self, arrival: Arrival) -> Result<()> {
        if arrival.is_row { self.sink.end_row() } else { Ok(()) }
    }

    #[inline]
    fn field(&self, arrival: Arrival) -> Option<usize> {
        self.tree.nodes[arrival.node?].field
    }

    fn keep_as_extra(&mut self, arrival: Arrival, values: u64) -> Result<()> {
        let node = arrival.node.map(|node| &self.tree.nodes[node]);
        let json = &self.capture.json;
        if node.is_some_and(|node| node.skips_empty) && matches!(json.as_str(), "[]" | "{}") {
            return Ok(());
        }
        let path = node.map_or(&self.stray, |node| &node.path);
        self.sink.extra(Leftover { path, node, json, values })
    }

    /// How a container is taken apart at a node, if it is.
    #[inline]
    fn holds(&self, index: usize, container: Container) -> Option<Holds<'a>> {
        let node = &self.tree.nodes[index];
        match container {
            Container::Array => node.array.map(Holds::Items),
            Container::Object => Some(match node.object.as_ref()? {
                Object::Members(members) => Holds::Members(members, &node.path),
                Object::Map(rows) => Holds::Entries(*rows),
                Object::OnlyItem(_) => return None,
            }),
        }
    }
}

impl<'a, S: Sink> Guide for Router<'a, S> {
    type Error = Error;
    type Frame = Frame<'a>;

    #[inline]
    fn key(&mut self, parent: &mut Frame<'a>, key: Text<'_>) -> Result<()> {
        match parent.holds {
            Holds::Entries(rows) => self.begin_row(parent, rows, Some(key)),
            Holds::Members(members, path) => {
                let name = key.decode(&mut self.scratch);
                // Keys mostly come in one order, and a comparison costs less than a hash.
                let found = match members.get_index(parent.next) {
                    _ if text::has_lone_surrogate(key) => None,
                    Some((guess, node)) if guess == name => Some((parent.next, *node)),
                    _ => members.get_full(name).map(|(index, _, node)| (index, *node)),
                };
                self.member = found.map(|(_, node)| node);
                if let Some((index, _)) = found {
                    parent.next = index + 1;
                } else if text::has_lone_surrogate(key) {
                    self.stray = format!("{path}[\"{}\"]", key.raw());
                } else {
                    path.clone_into(&mut self.stray);
                    Step::Key(name.into()).write_onto(&mut self.stray);
                }
            }
            Holds::Items(_) => {}
        }
        Ok(())
    }

    #[inline]
    fn scalar(&mut self, parent: &mut Frame<'a>, value: Scalar<'_>, span: Range<u64>) -> Result<()> {
        let arrival = self.arrive(parent);
        let taken = match self.field(arrival) {
            Some(field) => self.sink.scalar(field, value),
            None => arrival.node.is_some() && value.is_null(),
        };
        if !taken {
            self.capture.json.clear();
            value.write_json(&mut self.capture.json);
            self.capture.offset = span.start;
            self.keep_as_extra(arrival, u64::from(!value.is_null()))?;
        }
        self.depart(arrival)
    }

    #[inline]
    fn enter(&mut self, parent: &mut Frame<'a>, container: Container, offset: u64) -> Result<Option<Frame<'a>>> {
        let mut arrival = self.arrive(parent);
        if container == Container::Object
            && let Some(Object::OnlyItem(rows)) = arrival.node.and_then(|node| self.tree.nodes[node].object.as_ref())
        {
            arrival = self.arrive(&mut Frame { holds: Holds::Items(*rows), next: 0, is_row: false });
        }
        if let Some(holds) = arrival.node.and_then(|node| self.holds(node, container)) {
            return Ok(Some(Frame { holds, next: 0, is_row: arrival.is_row }));
        }
        self.capture.json.clear();
        self.capture.needs_comma = false;
        self.capture.values = 0;
        self.capture.arrival = arrival;
        self.capture.offset = offset;
        Ok(None)
    }

    #[inline]
    fn leave(&mut self, frame: Frame<'a>, _: u64) -> Result<()> {
        if frame.is_row { self.sink.end_row() } else { Ok(()) }
    }

    #[inline]
    fn token(&mut self, token: Token<'_>) -> Result<()> {
        if S::TAKES_JSON {
            self.capture.write(token);
        }
        let Token::Scalar(value) = token else { return Ok(()) };
        self.capture.values += u64::from(!value.is_null());
        self.capture.check_memory()
    }

    fn passed(&mut self, _: Range<u64>) -> Result<()> {
        let Capture { arrival, values, .. } = self.capture;
        if !self.field(arrival).map_or(Ok(false), |field| self.sink.json(field, &self.capture.json, values))? {
            self.keep_as_extra(arrival, values)?;
        }
        self.depart(arrival)
    }
}
