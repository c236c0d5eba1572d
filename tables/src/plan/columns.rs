//! Gives each field its type, its name and its destination, within the target's limits.

use super::{
    Note, Origin,
    binding::Authority,
    evidence::Evidence,
    tree::{Destination, Draft, Field, Tree},
};
use crate::{
    Error, Result, Style,
    names::{self, Names, Wish},
    shape,
    table::{Column, Dialect, Role, Strings, Table, Type},
    tidy,
    values::{cast::Cast, number::Precision},
};

/// A PostgreSQL row must fit a page: 8,160 bytes, less its header, its null bitmap and jhound's own columns.
const POSTGRES_ROW_BYTES: u64 = 7_750;
/// The most that one value keeps in the row when PostgreSQL moves what it can out of it, with padding.
const POSTGRES_VALUE_BYTES: u64 = 28;
/// The most bytes that one character takes: seven, where it is spelled out as `␛0000`.
const CHARACTER_BYTES: u64 = 7;

/// The tables of a tree. Each field learns its destination.
pub fn settle(
    tree: &mut Tree,
    evidence_by_field: &[Evidence],
    dialect: Dialect,
    origin: &Origin,
    notes: &mut Vec<Note>,
) -> Result<Vec<Table>> {
    let mut fields: Vec<Vec<_>> = tree.tables.iter().map(|_| Vec::new()).collect();
    for (field, evidence) in
        tree.fields.iter_mut().zip(evidence_by_field).filter(|(field, _)| field.destination != Destination::Dropped)
    {
        fields[field.table].push((field, evidence));
    }
    let names = table_names(&tree.tables);
    let tables = tree.tables.iter().zip(&names).zip(fields).map(|((draft, name), mut fields)| {
        let mut table = Table {
            name: name.clone(),
            load: names[draft.load].clone(),
            parent: draft.parent.map(|parent| names[parent].clone()),
            path: draft.mapped.clone().unwrap_or_else(|| shape::path(&draft.steps)),
            mapped: draft.mapped.is_some(),
            crs: None,
            style: tree.style,
            columns: draft.own.iter().copied().map(Column::own).collect(),
        };
        let left_over = add_columns(&mut table, &mut fields, dialect);
        if table.name == table.load || table.geometries().next().is_some() {
            table.crs = origin.crs.clone();
        }
        if draft.extra || left_over > 0 {
            table.columns.push(extra(origin));
        }
        name_columns(&mut table, &fields)?;
        refuse_ambiguous_dates(&table, &fields)?;
        notes.extend(fields.iter().flat_map(|(field, _)| remarks(&table, field)));
        if left_over > 0 {
            notes.push(Note::TooManyColumns { table: name.clone(), left_over });
        }
        Ok(table)
    });
    tables.collect()
}

/// The column `_extra`.
pub fn extra(origin: &Origin) -> Column {
    Column { kind: if origin.non_finite { Type::LooseJson } else { Type::Json }, ..Column::own(Role::Extra) }
}

pub fn table_names(drafts: &[Draft]) -> Vec<String> {
    let mut names = Names::default();
    drafts.iter().filter(|draft| draft.named).for_each(|draft| _ = names.take(&draft.name));
    let wishes: Vec<_> = drafts.iter().filter(|draft| !draft.named).map(|draft| wish(drafts, draft)).collect();
    let mut granted = names.grant(&wishes).into_iter();
    drafts.iter().flat_map(|draft| if draft.named { Some(draft.name.clone()) } else { granted.next() }).collect()
}

fn wish(drafts: &[Draft], draft: &Draft) -> Wish {
    // The path stops at the main table, so that a name does not depend on what wraps the rows.
    let line = std::iter::successors(Some(draft), |draft| draft.parent.map(|parent| &drafts[parent]));
    let paths: Vec<_> = line.take_while(|draft| !draft.named).map(|draft| shape::path(&draft.steps)).collect();
    Wish { name: draft.name.clone(), path: paths.join("<") }
}

/// Adds a column for each field while there is room, and counts the others.
fn add_columns(table: &mut Table, fields: &mut [(&mut Field, &Evidence)], dialect: Dialect) -> usize {
    let mut bytes = 0;
    let mut left_over = 0;
    for (field, evidence) in fields {
        let kind = type_of(field, evidence, dialect);
        let has_digits = kind == Type::Real && evidence.precision > Precision::Double;
        let grown = postgres_bytes(bytes, kind, field);
        // One column is kept free for `_extra`.
        let room = table.columns.len() + 1 + usize::from(has_digits) < dialect.max_columns();
        if !room || (dialect == Dialect::Postgres && grown > POSTGRES_ROW_BYTES) {
            left_over += 1;
            continue;
        }
        bytes = grown;
        let column = table.columns.len();
        let role = field.role;
        let path = field.mapped.as_ref().map_or_else(|| shape::path(&field.steps), |mapped| mapped.path.clone());
        let are_all = field.binding.is_none() && field.scalars.strings && field.scalars.types() == 1 && !field.nested;
        let casts = evidence.casts.clone();
        let refusals = evidence.refusals.clone();
        // Only a stored column of numbers takes codes, and it has no column for spare digits.
        let codes = evidence.holds_codes().then(|| number_type(field, evidence, Dialect::Postgres));
        let twins = evidence.twins.clone();
        let strings = Strings {
            are_any: field.scalars.strings,
            are_all,
            casts,
            refusals,
            empty: evidence.empty_strings,
            codes,
            twins,
        };
        let plain = Column::new(String::new(), kind, role, path.clone());
        table.columns.push(Column { cast: evidence.cast(), strings, ..plain });
        if has_digits {
            table.columns.push(Column::new(String::new(), Type::Text, Role::Digits, path));
        }
        field.destination = Destination::Column { column, digits: has_digits.then_some(column + 1) };
    }
    left_over
}

fn type_of(field: &Field, evidence: &Evidence, dialect: Dialect) -> Type {
    let scalars = field.scalars;
    let json = if field.non_finite { Type::LooseJson } else { Type::Json };
    match field.binding {
        // The stored column says whether it can take these.
        Some(binding) if binding.kind.is_json() => {}
        Some(_) if evidence.twins.is_some() => return Type::Text,
        Some(binding) if binding.kind == Type::Date && evidence.casts.len() == 2 => return Type::Text,
        Some(binding) if binding.cast == Some(Cast::Integer) || !binding.kind.is_number() => return binding.kind,
        Some(_) => return number_type(field, evidence, dialect),
        None => {}
    }
    match evidence.cast() {
        Some(Cast::Number) => {}
        Some(cast) => return cast.kind(),
        // As text, 1 and "1" would be one value.
        None if field.nested || scalars.types() > 1 => return json,
        None if scalars.strings => return Type::Text,
        None if scalars.booleans => return Type::Boolean,
        None if !scalars.numbers() && field.role == Role::Value => return Type::Null,
        None if !scalars.numbers() => return Column::own(field.role).kind,
        None => {}
    }
    number_type(field, evidence, dialect)
}

fn number_type(field: &Field, evidence: &Evidence, dialect: Dialect) -> Type {
    let scalars = field.scalars;
    let whole = !(scalars.decimals || scalars.non_finite || evidence.has_fraction);
    match evidence.precision {
        Precision::Text => Type::LooseJson,
        _ if whole && !scalars.past_53_bits => Type::Integer,
        _ if whole && !scalars.past_64_bits => Type::BigInteger,
        _ if scalars.past_53_bits => Type::Decimal,
        Precision::Double => Type::Real,
        // As text these would sort and compare wrongly, and they are doubles: only their spelling needs a column.
        Precision::PaddedDouble if !dialect.has_decimals() => Type::Real,
        Precision::PaddedDouble | Precision::Decimal => Type::Decimal,
    }
}

/// The most bytes in a PostgreSQL row, once a column is added to `so_far`.
fn postgres_bytes(so_far: u64, kind: Type, field: &Field) -> u64 {
    match kind {
        Type::Null => so_far,
        Type::Boolean => so_far + 1,
        Type::Text => so_far + POSTGRES_VALUE_BYTES.min(1 + CHARACTER_BYTES * field.scalars.longest_string),
        Type::Decimal | Type::Json | Type::LooseJson | Type::Geometry | Type::Wkt => so_far + POSTGRES_VALUE_BYTES,
        _ => so_far.next_multiple_of(8) + 8,
    }
}

fn name_columns(table: &mut Table, fields: &[(&mut Field, &Evidence)]) -> Result<()> {
    let mut wishes = Vec::new();
    let mut wishers = Vec::new();
    for (field, _) in fields {
        let Destination::Column { column, digits } = field.destination else { continue };
        let path = &table.columns[column].path;
        let name = field.mapped.as_ref().map_or_else(|| column_word(field), |mapped| mapped.name.clone());
        if let Some(digits) = digits {
            wishes.push(Wish::column(format!("{name}__digits"), format!("{path}[digits]")));
            wishers.push(digits);
        }
        if field.mapped.is_some() {
            table.columns[column].name = name;
        } else {
            wishes.push(Wish::column(name, path.clone()));
            wishers.push(column);
        }
    }
    let mut names = Names::default();
    if let Some(twice) = table.columns.iter().find(|column| !column.name.is_empty() && !names.take(&column.name)) {
        return Err(Error::Mapping(format!("table {} has two columns named {}; rename one", table.name, twice.name)));
    }
    for (column, name) in wishers.into_iter().zip(names.grant(&wishes)) {
        table.columns[column].name = name;
    }
    Ok(())
}

fn refuse_ambiguous_dates(table: &Table, fields: &[(&mut Field, &Evidence)]) -> Result<()> {
    for (field, _) in fields.iter().filter(|(field, _)| field.binding.is_some_and(|it| it.by == Authority::User)) {
        if let Destination::Column { column, .. } = field.destination
            && table.columns[column].strings.are_ambiguous_dates()
        {
            let reason = "its dates read both day first and month first; write them as YYYY-MM-DD".into();
            return Err(Error::Type { column: table.columns[column].name.clone(), reason });
        }
    }
    Ok(())
}

/// The name that a field would like.
pub fn column_word(field: &Field) -> String {
    match field.style {
        _ if field.steps.is_empty() => "value".into(),
        Style::Full => names::flatten(&field.steps, field.style),
        Style::Tidy => tidy::names::unquoted(names::flatten(&field.steps, field.style)),
    }
}

fn remarks(table: &Table, field: &Field) -> Vec<Note> {
    let Destination::Column { column, digits } = field.destination else { return Vec::new() };
    let name = |column: usize| format!("{}.{}", table.name, table.columns[column].name);
    let is_mixed = table.columns[column].kind.is_json() && !field.nested && field.scalars.types() > 1;
    let remarks = [
        is_mixed.then(|| Note::MixedTypes { column: name(column) }),
        digits.map(|digits| Note::Digits { column: name(column), digits: table.columns[digits].name.clone() }),
    ];
    remarks.into_iter().flatten().collect()
}
