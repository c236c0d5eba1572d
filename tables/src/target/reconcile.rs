//! Fits a plan to what the target holds already.

use std::collections::HashSet;

use super::{Mode, catalog::Catalog};
use crate::{
    Dialect, Error, Note, Plan, Result,
    names::{Names, Wish, fold},
    table::{Column, Role, Table, Type},
    values::cast::Cast,
};

/// What must happen to the target before rows go in.
#[derive(Default)]
pub struct Changes {
    pub dropped: Vec<String>,
    /// For each table of the plan; none for one that is to be created.
    pub extensions: Vec<Option<Extension>>,
}

#[derive(Default)]
pub struct Extension {
    pub added: Vec<Column>,
    /// Each column with its new type, and the type that it had.
    pub widened: Vec<(Column, Type)>,
    /// The table is empty, and nothing sets it apart from a new one.
    pub is_as_created: bool,
}

/// Gives the plan the names and types of what it adds to, and makes the catalog what it will be after the load.
pub fn reconcile(plan: &mut Plan, catalog: &mut Catalog, mode: &Mode) -> Result<Changes> {
    catalog.rename_sources(&plan.origin.renamed);
    let changes = match mode {
        Mode::Refresh | Mode::Replace => replace(plan, catalog, mode)?,
        Mode::Append | Mode::Upsert(_) => extend(plan, catalog)?,
    };
    let mut added_to = HashSet::new();
    for (table, extension) in plan.tables.iter().zip(&changes.extensions) {
        match extension {
            Some(_) => _ = added_to.insert(&table.load),
            None => catalog.tables.push(table.clone()),
        }
    }
    for load in plan.tables.iter().map(|table| &table.load).collect::<HashSet<_>>() {
        // What has been added to holds more than its inputs do now, so it is never replaced unasked.
        match plan.origin.identities.as_ref().filter(|_| !added_to.contains(load)) {
            Some(identities) => catalog.sources.insert(load.clone(), identities.clone()),
            None => catalog.sources.remove(load),
        };
    }
    let loads: HashSet<_> = catalog.tables.iter().map(|table| &table.load).collect();
    catalog.sources.retain(|load, _| loads.contains(load));
    Ok(changes)
}

fn replace(plan: &Plan, catalog: &mut Catalog, mode: &Mode) -> Result<Changes> {
    let same = |a: &str, b: &str| plan.dialect.same_name(a, b);
    let in_the_way =
        |old: &mut Table| plan.tables.iter().any(|new| same(&old.name, &new.name) || same(&old.load, &new.load));
    let dropped: Vec<_> = catalog.tables.extract_if(.., in_the_way).collect();
    let comes_again = |old: &Table| match (catalog.sources.get(&old.load), &plan.origin.identities) {
        (Some(earlier), Some(now)) => earlier.is_subset(now),
        _ => false,
    };
    if let Some(old) = dropped.iter().find(|old| *mode == Mode::Refresh && !comes_again(old)) {
        let has_history = !old.load.is_empty() && !catalog.sources.contains_key(&old.load);
        return Err(if has_history { Error::HasHistory(old.name.clone()) } else { Error::Exists(old.name.clone()) });
    }
    let extensions = plan.tables.iter().map(|_| None).collect();
    Ok(Changes { dropped: dropped.into_iter().map(|table| table.name).collect(), extensions })
}

fn extend(plan: &mut Plan, catalog: &mut Catalog) -> Result<Changes> {
    let found = adopt_names(plan, catalog);
    if let Some(old) = found[0].filter(|_| plan.origin.rows_guessed) {
        refuse_other_rows(&plan.tables[0], &catalog.tables[old])?;
    }
    if let Some(other) = catalog.ours().find(|old| found[0].is_none() && old.name == old.load) {
        plan.notes.push(Note::NothingToAddTo { table: plan.tables[0].name.clone(), other: other.name.clone() });
    }
    let extensions = plan.tables.iter_mut().zip(found).map(|(table, found)| {
        found.map(|found| extend_table(table, &mut catalog.tables[found], plan.dialect)).transpose()
    });
    Ok(Changes { dropped: Vec::new(), extensions: extensions.collect::<Result<_>>()? })
}

/// A day's file with one person and three pets has its pets for rows, and they must not replace people.
fn refuse_other_rows(new: &Table, old: &Table) -> Result<()> {
    if new.mapped || old.mapped || old.column(Role::Value).is_none() || old.path == new.path {
        return Ok(());
    }
    let [stored, new] = [&old.path, &new.path].map(|path| if path.is_empty() { "[]".into() } else { path.clone() });
    Err(Error::OtherRows { table: old.name.clone(), stored, new })
}

/// Finds the stored table that each planned one adds to: by name where the user chose that, else by path.
fn adopt_names(plan: &mut Plan, catalog: &Catalog) -> Vec<Option<usize>> {
    let mut names = Names::default();
    catalog.tables.iter().for_each(|table| _ = names.take(&table.name));
    let mut found = Vec::new();
    for (index, draft) in plan.tree.tables.iter().enumerate() {
        let new = &plan.tables[index];
        let load = &plan.tables[draft.load].name;
        let parent = draft.parent.map(|parent| &plan.tables[parent].name);
        let by_name = |old: &Table| plan.dialect.same_name(&old.name, &new.name);
        let by_path = |old: &Table| (&old.load, old.parent.as_ref(), &old.path) == (load, parent, &new.path);
        let stored = catalog.tables.iter().position(|old| match draft.named {
            true => by_name(old),
            false if old.load.is_empty() => by_name(old),
            false => old.name != old.load && by_path(old),
        });
        let wish = [Wish { name: new.name.clone(), path: new.path.clone() }];
        plan.tables[index].name = match stored {
            Some(stored) => catalog.tables[stored].name.clone(),
            None if draft.named => new.name.clone(),
            None => names.grant(&wish).remove(0),
        };
        found.push(stored);
    }
    for (index, draft) in plan.tree.tables.iter().enumerate() {
        plan.tables[index].load = plan.tables[draft.load].name.clone();
        plan.tables[index].parent = draft.parent.map(|parent| plan.tables[parent].name.clone());
    }
    found
}

fn extend_table(new: &mut Table, old: &mut Table, dialect: Dialect) -> Result<Extension> {
    let mapped = new.mapped || old.mapped;
    if old.load.is_empty() || old.column(Role::Value).is_none() {
        old.load = new.load.clone();
        old.style = new.style;
        old.path = new.path.clone();
    }
    old.crs = old.crs.take().or_else(|| new.crs.clone());
    let mut extension = Extension::default();
    let mut names = Names::default();
    let mut unmatched = Vec::new();
    old.columns.iter().for_each(|column| _ = names.take(&column.name));
    let folded: Vec<_> = old.columns.iter().map(|column| fold(&column.name)).collect();
    for column in &mut new.columns {
        let name = fold(&column.name);
        let is_same = |(stored, folded): &(&mut Column, &String)| match mapped || stored.role == Role::Foreign {
            true => **folded == name,
            false => (stored.role, &stored.path) == (column.role, &column.path),
        };
        let Some((stored, _)) = old.columns.iter_mut().zip(&folded).find(is_same) else {
            unmatched.push(column);
            continue;
        };
        agree_on_cast(column, stored);
        let kind = common_type(stored, column.kind, dialect).ok_or_else(|| conflict(&old.name, stored, column))?;
        column.name = stored.name.clone();
        column.kind = kind;
        if stored.role != Role::Foreign && kind != stored.kind {
            extension.widened.push((column.clone(), std::mem::replace(&mut stored.kind, kind)));
        }
    }
    let wishes: Vec<_> = unmatched.iter().map(|new| Wish { name: new.name.clone(), path: new.path.clone() }).collect();
    for (column, name) in unmatched.into_iter().zip(names.grant(&wishes)) {
        column.name = name;
        extension.added.push(column.clone());
    }
    old.columns.extend(extension.added.iter().cloned());
    if old.parent.is_none() && new.parent.is_some() {
        old.parent = new.parent.clone();
        old.path = new.path.clone();
    }
    Ok(extension)
}

/// One day's strings say less than all do: `02/03` shows no order, and `12` no code. So the stored column decides.
fn agree_on_cast(new: &mut Column, stored: &mut Column) {
    if let Some(kind) = new.strings.codes.take().filter(|_| stored.kind.is_number()) {
        new.cast = Some(Cast::Number);
        new.kind = kind;
    }
    match (stored.cast, new.cast, stored.kind) {
        (Some(cast), None, kind) if new.strings.casts.contains(&cast) => (new.cast, new.kind) = (Some(cast), kind),
        (None, Some(_), Type::Text) if new.strings.are_all => (new.cast, new.kind) = (None, Type::Text),
        (_, Some(_), Type::Json | Type::LooseJson) => new.cast = None,
        (None, Some(_), Type::Null) | (Some(Cast::YearFirst), Some(_), _) => stored.cast = new.cast,
        // Dates in both orders leave none to go by.
        (Some(before), Some(now @ (Cast::DayFirst | Cast::MonthFirst)), _) if before != now => stored.cast = None,
        _ => {}
    }
}

fn conflict(table: &str, stored: &Column, new: &Column) -> Error {
    let refused = new.strings.refusals.iter().find(|(cast, _)| Some(*cast) == stored.cast);
    let reason = match refused {
        _ if new.strings.are_ambiguous_dates() && stored.kind == Type::Date => {
            "the new dates read both day first and month first; write them as YYYY-MM-DD".into()
        }
        _ if let Some([one, other]) = &new.strings.twins => {
            format!("the new strings {one:?} and {other:?} would become one number; mend them")
        }
        Some((_, text)) => format!("the new string {text:?} does not convert; mend it"),
        None if stored.cast.is_some() && new.kind == Type::Text => "the new ones are text; add --cast".into(),
        None => format!("the new ones are {}; mend them", new.kind.in_words()),
    };
    Error::TypeConflict { table: table.into(), column: new.name.clone(), stored: stored.kind.in_words(), reason }
}

/// The type in which new values are written to a stored column. Someone else's column is never altered.
fn common_type(stored: &Column, new: Type, dialect: Dialect) -> Option<Type> {
    let widened = stored.kind.widened_for(new);
    match stored.role {
        Role::Foreign if stored.kind == Type::Other => (new == Type::Null).then_some(new),
        Role::Foreign if stored.kind.sql(dialect) == new.sql(dialect) => Some(new),
        Role::Foreign => widened.filter(|&widened| widened == stored.kind),
        _ => widened,
    }
}
