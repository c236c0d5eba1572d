//! Values that have no cell: a row's `_extra`, and what the receipt says of them.

use std::{
    collections::{BTreeMap, HashMap},
    fmt::Write,
};

use crate::{
    Error, Note,
    table::{Column, Table},
};

/// Enough of a value that a message about it lets the user find it.
const QUOTED_CHARS: usize = 60;

/// The `_extra` of one row.
#[derive(Default)]
pub struct Extra {
    members: String,
    /// How often each path has stood in the row.
    paths: HashMap<String, u64>,
}

impl Extra {
    /// `in_cells` is how many earlier values at this path the row has in its cells.
    pub fn add(&mut self, path: &str, in_cells: u64, json: &str) {
        let times = self.paths.entry(path.into()).or_insert(in_cells);
        *times += 1;
        let label = if *times == 1 { path.into() } else { format!("{path}[#{times}]") };
        let comma = if self.members.is_empty() { "" } else { "," };
        let _ = write!(self.members, "{comma}{}:{json}", serde_json::Value::String(label));
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Appends the object, and is then empty.
    pub fn drain_onto(&mut self, out: &mut String) {
        out.extend(["{", &self.members, "}"]);
        self.members.clear();
        self.paths.clear();
    }
}

/// Where a value should have gone.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub table: &'a Table,
    pub column: Option<&'a Column>,
    pub path: &'a str,
}

impl Place<'_> {
    fn name(self) -> String {
        match self.column {
            Some(column) => format!("{}.{}", self.table.name, column.name),
            None => format!("{} in {}", self.path, self.table.name),
        }
    }

    pub fn refuse(self, json: &str) -> Error {
        let mut value: String = json.chars().take(QUOTED_CHARS).collect();
        if value.len() < json.len() {
            value.push('…');
        }
        let place = match self.column {
            Some(column) => format!("{}, which holds {} values", self.name(), column.kind.in_words()),
            None => format!("{}, which is laid out as other columns or a table of its own", self.name()),
        };
        Error::Misfit { value, place, line: None }
    }
}

/// Why a value went to `_extra`, where the user should hear of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Misfit,
    Unconverted,
    PartlyConverted,
}

#[derive(Default)]
pub struct Tally {
    by_place: BTreeMap<(String, Reason), u64>,
    /// The values that a tidy plan leaves out, because they lie outside the rows or are the same in each.
    pub outside: u64,
    pub constant: u64,
}

impl Tally {
    pub fn count(&mut self, place: Place<'_>, reason: Reason) {
        *self.by_place.entry((place.name(), reason)).or_default() += 1;
    }

    pub fn notes(self) -> Vec<Note> {
        let by_place = self.by_place.into_iter().map(|((place, reason), count)| match reason {
            Reason::Misfit => Note::Misfits { place, count },
            Reason::Unconverted => Note::Unconverted { column: place, count },
            Reason::PartlyConverted => Note::PartlyConverted { column: place, count },
        });
        let mut notes: Vec<_> = by_place.collect();
        if self.outside > 0 {
            notes.push(Note::LeftOut { count: self.outside });
        }
        if self.constant > 0 {
            notes.push(Note::ConstantType { count: self.constant });
        }
        notes
    }
}
