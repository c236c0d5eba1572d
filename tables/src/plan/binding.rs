//! Fields whose type is given beforehand, by a stored column, by their format or by the user.

use std::{collections::HashMap, str::FromStr};

use jhound_analyzer::Step;

use super::{
    PlanOptions,
    columns::{column_word, table_names},
    tree::{Destination, Tree},
};
use crate::{
    Error, Result,
    names::{Names, Wish, fold},
    shape,
    table::{Column, Role, Type},
    values::cast::Cast,
};

/// The words of `--type`.
const TYPES: [(&str, Type, Cast); 8] = [
    ("text", Type::Text, Cast::Text),
    ("integer", Type::BigInteger, Cast::Integer),
    ("number", Type::Real, Cast::Number),
    ("boolean", Type::Boolean, Cast::Flag),
    ("date", Type::Date, Cast::YearFirst),
    ("timestamp", Type::UtcTimestamp, Cast::Instant),
    ("epoch_s", Type::UtcTimestamp, Cast::EpochSeconds),
    ("epoch_ms", Type::UtcTimestamp, Cast::EpochMilliseconds),
];
/// How many columns a message lists, so that it stays a line or two long.
const COLUMNS_NAMED: usize = 12;

/// The type that a field must have. Values that it cannot take are misfits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Binding {
    pub kind: Type,
    pub cast: Option<Cast>,
    pub by: Authority,
}

/// Who gave a field its type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Authority {
    Stored,
    /// A value that belies it goes to `_extra`, since the user did not ask for it.
    Format,
    User,
}

impl Binding {
    pub fn of_stored(column: &Column) -> Option<Self> {
        (column.kind != Type::Null).then_some(Self { kind: column.kind, cast: column.cast, by: Authority::Stored })
    }

    /// The ways in which its values may be read.
    pub fn casts(self, options: &PlanOptions) -> Vec<Cast> {
        match (self.kind, self.cast) {
            (_, None) if !options.cast => Vec::new(),
            (Type::Date, _) => vec![Cast::YearFirst, Cast::DayFirst, Cast::MonthFirst],
            (_, Some(cast)) => vec![cast],
            (Type::Boolean, None) => vec![Cast::Boolean],
            (kind, None) if kind.is_number() => vec![Cast::Number],
            (_, None) => Vec::new(),
        }
    }
}

/// The type that the user wants for a column. It parses from `COLUMN=TYPE` or `TABLE.COLUMN=TYPE`.
#[derive(Debug, Clone)]
pub struct ColumnType {
    column: String,
    binding: Binding,
}

impl FromStr for ColumnType {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text.rsplit_once('=').and_then(|(column, word)| {
            let (_, kind, cast) = TYPES.into_iter().find(|(name, ..)| *name == word)?;
            Some(Self { column: column.into(), binding: Binding { kind, cast: Some(cast), by: Authority::User } })
        });
        parsed.ok_or_else(|| format!("write COLUMN=TYPE, with one of {}", TYPES.map(|(name, ..)| name).join(", ")))
    }
}

/// Binds the main table's fields to the types that their format declares.
pub fn bind_declared(tree: &mut Tree, declared: &HashMap<String, Binding>) {
    for field in tree.fields.iter_mut().filter(|field| field.table == 0 && !field.nested) {
        let [Step::Key(key)] = &field.steps[..] else { continue };
        let Some(&binding) = declared.get(&**key) else { continue };
        // Some servers write dates out, though they declare them as counts.
        let is_belied =
            matches!(binding.cast, Some(Cast::EpochSeconds | Cast::EpochMilliseconds)) && field.scalars.strings;
        match &mut field.binding {
            Some(stored) if stored.cast == binding.cast => stored.by = Authority::Format,
            None if !is_belied => field.binding = Some(binding),
            _ => {}
        }
    }
}

/// A field, under the names that it and its table will have.
struct Named {
    field: usize,
    table: String,
    column: String,
}

/// Binds the fields that are known by name: those of a mapping that are stored already, and those of `--type`.
pub fn bind_by_name(tree: &mut Tree, options: &PlanOptions) -> Result<()> {
    let named = names(tree);
    for Named { field, table, column } in &named {
        let field = &mut tree.fields[*field];
        if field.mapped.is_some() {
            field.binding = options.stored.column(table, column).and_then(Binding::of_stored);
        }
    }
    let has_no_rows = named.iter().all(|it| tree.fields[it.field].table != 0);
    for ColumnType { column, binding } in &options.types {
        let wanted = fold(column);
        let is_meant =
            |it: &&Named| wanted == fold(&it.column) || wanted == fold(&format!("{}.{}", it.table, it.column));
        // The main table's columns come first.
        match named.iter().find(is_meant) {
            Some(found) => {
                let bound = &mut tree.fields[found.field].binding;
                // A stored column of dates knows whether the day comes first.
                if !bound.is_some_and(|stored| stored.kind == Type::Date && binding.kind == Type::Date) {
                    *bound = Some(*binding);
                }
            }
            // A day without that field, or without any rows, is no fault.
            None if has_no_rows || options.stored.has_column(column) => {}
            None => {
                let some: Vec<_> = named.iter().take(COLUMNS_NAMED).map(|it| it.column.as_str()).collect();
                let reason = format!("there is no such column; the first are {}", some.join(", "));
                return Err(Error::Type { column: column.clone(), reason });
            }
        }
    }
    Ok(())
}

fn names(tree: &Tree) -> Vec<Named> {
    let mut named = Vec::new();
    for (index, table) in table_names(&tree.tables).into_iter().enumerate() {
        let fields = tree.fields.iter().enumerate().filter(|(_, field)| {
            field.table == index && field.role == Role::Value && field.destination != Destination::Dropped
        });
        let wishes: Vec<_> =
            fields.clone().map(|(_, field)| Wish::column(column_word(field), shape::path(&field.steps))).collect();
        for ((position, field), inferred) in fields.zip(Names::default().grant(&wishes)) {
            let column = field.mapped.as_ref().map_or(inferred, |mapped| mapped.name.clone());
            named.push(Named { field: position, table: table.clone(), column });
        }
    }
    named
}
