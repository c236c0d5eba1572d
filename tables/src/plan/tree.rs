//! The map that the second pass follows: for each path, which table or field its values go to.

use std::collections::HashMap;

use indexmap::IndexMap;
use jhound_analyzer::Step;

use super::binding::Binding;
use crate::{Style, shape::Scalars, table::Role, tidy::envelope::Envelope};

/// The tables and fields that a shape turned into, before names and types are settled.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub fields: Vec<Field>,
    pub tables: Vec<Draft>,
    pub style: Style,
    /// The node of the main table's rows in each envelope.
    pub envelopes: HashMap<Envelope, usize>,
}

/// One path inside the rows of a table.
#[derive(Default)]
pub struct Node {
    /// From the row.
    pub path: String,
    /// Takes whatever `object` and `array` do not.
    pub field: Option<usize>,
    pub object: Option<Object>,
    pub array: Option<RowRoute>,
    /// Containers are taken apart here, and an empty one of the other kind is as good as none.
    pub skips_empty: bool,
    /// The stored tables say what stands here, so a value that finds no place is a misfit.
    pub is_stored: bool,
    /// The field of the geometry that its value is a member of.
    pub part_of: Option<usize>,
    /// Its value is the same in every row, and is left out.
    pub is_constant: bool,
}

pub enum Object {
    /// It is flattened.
    Members(Members),
    /// Each entry is a row.
    Map(RowRoute),
    /// It stands among lists, and is a list of one.
    OnlyItem(RowRoute),
}

/// The node of each key.
pub type Members = IndexMap<String, usize, foldhash::fast::RandomState>;

/// Values that each become a row.
#[derive(Debug, Clone, Copy)]
pub struct RowRoute {
    /// None for records that hold nothing but the way to the rows.
    pub table: Option<usize>,
    pub node: usize,
}

/// A path whose values are kept whole, each in one cell.
pub struct Field {
    pub table: usize,
    /// From the row.
    pub steps: Vec<Step>,
    pub role: Role,
    pub scalars: Scalars,
    /// It has objects or arrays, or may have.
    pub nested: bool,
    /// `NaN` or an infinity may stand in it, however deep.
    pub non_finite: bool,
    /// What a mapping says of it.
    pub mapped: Option<Mapped>,
    pub binding: Option<Binding>,
    pub style: Style,
    pub destination: Destination,
}

/// The name and path that a mapping gives to a field.
pub struct Mapped {
    pub name: String,
    pub path: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Column {
        column: usize,
        digits: Option<usize>,
    },
    /// It has no column, so it goes to `_extra`.
    Extra,
    /// A mapping leaves it out.
    Dropped,
}

impl Destination {
    pub fn column(self) -> Option<usize> {
        if let Self::Column { column, .. } = self { Some(column) } else { None }
    }
}

/// A table to be.
#[derive(Default)]
pub struct Draft {
    /// The name that it would like, or must have if `named`.
    pub name: String,
    pub named: bool,
    /// The main table of its load.
    pub load: usize,
    pub parent: Option<usize>,
    /// From a row of the parent, or else from a record.
    pub steps: Vec<Step>,
    /// The JSONPath of a mapped table, in place of `steps`.
    pub mapped: Option<String>,
    /// The columns that the second pass fills unasked.
    pub own: Vec<Role>,
    /// Some values may find no cell.
    pub extra: bool,
    /// Some of its rows are objects that stand where a list would.
    pub has_lone_objects: bool,
}
