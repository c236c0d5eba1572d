//! Trino's types for a shape, and the keys that it can use as names.

use std::mem;

use indexmap::IndexMap;
use jhound_analyzer::Step;

use crate::{
    names::quote,
    shape::{Scalars, Shape},
};

const HIDDEN_COLUMNS: [&str; 3] = ["$path", "$file_size", "$file_modified_time"];

/// A node for each path, the record's first.
pub struct Types {
    pub nodes: Vec<Node>,
}

#[derive(Default)]
pub struct Node {
    pub path: String,
    /// The fields of a `ROW`, by their keys in lower case.
    pub fields: IndexMap<String, usize, foldhash::fast::RandomState>,
    /// The values of a `MAP`.
    pub entries: Option<usize>,
    pub items: Option<usize>,
    /// It has objects, none of which has a key.
    pub is_keyless: bool,
    pub is_array: bool,
    pub scalars: Scalars,
    /// Why its key cannot be a name.
    pub bad_key: Option<&'static str>,
    /// Found while the lines are checked: a number that a `DOUBLE` would change.
    pub is_inexact: bool,
    /// Found while the lines are checked: whether the first value was an object, a list or a scalar.
    pub first: Option<&'static str>,
    /// The object in which its key last stood.
    pub last_object: u64,
}

/// Whether a record has a map that no `MAP` can read: itself, or one whose values do not agree.
pub fn needs_every_key(record: &Shape) -> bool {
    record.entries.is_some() || record.any(|shape| shape.entries.as_ref().is_some_and(|values| !agree(values)))
}

fn agree(values: &Shape) -> bool {
    !values.any(Shape::conflicts)
}

/// Why a key cannot name a column or, if `nested`, a field.
fn objection(key: &str, nested: bool) -> Option<&'static str> {
    let is_ordinal = key.strip_prefix("_col").is_some_and(|n| !n.is_empty() && n.bytes().all(|b| b.is_ascii_digit()));
    let fits_a_field = |c: char| c.is_ascii_alphanumeric() || "_.$ ".contains(c);
    Some(match key {
        "" => "is empty, which fails the DDL",
        _ if is_ordinal => "is read as a position, so Trino silently returns another column's value",
        _ if !nested && HIDDEN_COLUMNS.contains(&key) => "is the name of a hidden column, which fails the query",
        _ if key.contains(',') => "has a comma, which fails the DDL",
        _ if key.trim() != key => "has white space at an end, which fails the DDL",
        _ if !key.is_ascii() => "is not ASCII, and some versions of Trino leave such a column empty",
        _ if key.contains(char::is_control) => "has a control character, which is not safe to print in a statement",
        _ if nested && !key.chars().all(fits_a_field) => {
            "has a character outside A-Z a-z 0-9 _ . $ and space, which fails the DDL"
        }
        _ => return None,
    })
}

impl Types {
    pub fn of(record: Shape) -> Self {
        let mut types = Self { nodes: Vec::new() };
        types.add(record, String::new());
        types
    }

    fn add(&mut self, mut shape: Shape, path: String) -> usize {
        let index = self.nodes.len();
        let nested = !self.nodes.is_empty();
        self.nodes.push(Node::default());
        if nested && shape.keys.keys().any(|key| objection(&key.to_ascii_lowercase(), true).is_some()) {
            let mut map = shape.clone();
            if agree(map.make_map()) {
                shape = map;
            }
        }
        let mut lowered = IndexMap::<String, Shape>::new();
        for (key, member) in mem::take(&mut shape.keys) {
            lowered.entry(key.to_ascii_lowercase()).or_default().merge(member);
        }
        let mut child = |shape: Shape, step: Step| {
            let mut path = path.clone();
            step.write_onto(&mut path);
            let child = self.add(shape, path);
            self.nodes[child].bad_key = if let Step::Key(key) = step { objection(&key, nested) } else { None };
            child
        };
        let fields: IndexMap<_, _, _> =
            lowered.into_iter().map(|(key, member)| (key.clone(), child(member, Step::Key(key.into())))).collect();
        let entries = shape.entries.map(|values| child(*values, Step::Entry));
        let items = shape.items.map(|items| child(*items, Step::Item));
        let is_keyless = nested && shape.objects > 0 && fields.is_empty() && entries.is_none() && !shape.open;
        let is_array = shape.arrays > 0;
        let scalars = shape.scalars;
        self.nodes[index] = Node { path, fields, entries, items, is_keyless, is_array, scalars, ..Node::default() };
        index
    }

    pub fn has_columns(&self) -> bool {
        !self.nodes[0].fields.is_empty()
    }

    /// With no semicolon, which Trino's clients add and its server refuses.
    pub fn create_table(&self, table: &str, location: Option<&str>) -> String {
        let table = table.split('.').map(quote).collect::<Vec<_>>().join(".");
        let columns = self.fields(&self.nodes[0]).join(",\n  ");
        let location =
            location.map_or(String::new(), |at| format!(",\n  external_location = '{}'", at.replace('\'', "''")));
        format!("CREATE TABLE {table} (\n  {columns}\n)\nWITH (\n  format = 'JSON'{location}\n)\n")
    }

    fn fields(&self, node: &Node) -> Vec<String> {
        node.fields.iter().map(|(name, &field)| format!("{} {}", quote(name), self.declare(Some(field)))).collect()
    }

    fn declare(&self, node: Option<usize>) -> String {
        match node.map(|node| &self.nodes[node]) {
            Some(node) if node.entries.is_some() => format!("MAP(VARCHAR, {})", self.declare(node.entries)),
            Some(node) if !node.fields.is_empty() => format!("ROW({})", self.fields(node).join(", ")),
            Some(node) if node.is_array => format!("ARRAY({})", self.declare(node.items)),
            Some(node) => node.scalar_type().into(),
            None => "VARCHAR".into(),
        }
    }
}

impl Node {
    fn scalar_type(&self) -> &'static str {
        let scalars = self.scalars;
        match scalars {
            _ if scalars.types() != 1 || scalars.strings => "VARCHAR",
            Scalars { booleans: true, .. } => "BOOLEAN",
            Scalars { decimals: false, past_64_bits: false, .. } => "BIGINT",
            Scalars { decimals: true, past_53_bits: false, .. } if !self.is_inexact => "DOUBLE",
            _ => "VARCHAR",
        }
    }
}
