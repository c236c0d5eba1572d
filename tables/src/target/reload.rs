//! Replacing the rows of a database's tables without losing what the user has done to them.
//!
//! A table whose columns are the same is emptied and filled again, so its indexes, triggers, grants and views stay.
//! Where the columns differ it is made anew, unless something of the user's hangs on it: then it is altered to fit, and
//! columns that the inputs no longer have stay, empty. Only [`Mode::Replace`] may drop such a table, or discard rows
//! that differ from the [`Digest`] that the last load left.

use super::{
    Mode,
    catalog::Catalog,
    reconcile::{Changes, Extension},
    sql::{Attachments, Database, digest},
};
use crate::{
    Dialect, Error, Plan, Result,
    names::fold,
    rows::Digest,
    table::{Column, Role, Table, Type},
};

/// The stored tables that a load empties and keeps.
#[derive(Default)]
pub struct Reload {
    kept: Vec<(Table, Attachments)>,
}

impl Reload {
    /// Decides for each table that `changes` would drop, and drops those that are not kept.
    pub fn begin(
        database: &mut impl Database,
        plan: &mut Plan,
        before: &Catalog,
        after: &mut Catalog,
        changes: &mut Changes,
        mode: &Mode,
    ) -> Result<Self> {
        let mut kept = Vec::new();
        for old in before.tables.iter().filter(|old| changes.dropped.contains(&old.name)) {
            database.lock(&old.name)?;
            if *mode == Mode::Refresh {
                refuse_if_edited(database, before, old)?;
            }
            after.digests.remove(&old.name);
            let mut attachments = database.attachments(old)?;
            attachments.any |= old.column(Role::Foreign).is_some();
            let must_stay = *mode == Mode::Refresh && attachments.any;
            let may_stay = !old.load.is_empty() && !before.altered.contains(&old.name);
            match plan.tables.iter().position(|new| new.name == old.name) {
                Some(index)
                    if must_stay || (may_stay && same_columns(old, &plan.tables[index], database.dialect())) =>
                {
                    let (refitted, extension) = refit(&mut plan.tables[index], old, database.dialect());
                    changes.extensions[index] = Some(Extension { is_as_created: !attachments.any, ..extension });
                    after.put(refitted);
                }
                // The name differs by case alone, so the table can neither stay beside the new one nor become it.
                None if must_stay
                    && plan.tables.iter().any(|new| database.dialect().same_name(&new.name, &old.name)) =>
                {
                    return Err(Error::Exists(old.name.clone()));
                }
                None if must_stay => {
                    after.put(old.clone());
                    after.digests.insert(old.name.clone(), Digest::default());
                }
                _ => {
                    database.execute(&format!("DROP TABLE {}", database.qualified(&old.name)))?;
                    continue;
                }
            }
            kept.push((old.clone(), attachments));
        }
        Ok(Self { kept })
    }

    /// The tables as they were.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.kept.iter().map(|(table, _)| table)
    }

    pub fn empty(&self, database: &mut impl Database) -> Result<()> {
        self.kept.iter().try_for_each(|(table, attachments)| database.empty(&table.name, *attachments))
    }

    /// Takes the digests from the database, where a trigger or a column's default may have changed what was written.
    pub fn finish(&self, database: &mut impl Database, catalog: &mut Catalog) -> Result<()> {
        let writes_too =
            |(table, attachments): &(Table, Attachments)| attachments.triggers || table.column(Role::Foreign).is_some();
        if !self.kept.iter().any(writes_too) {
            return Ok(());
        }
        for table in catalog.tables.iter().filter(|table| self.tables().any(|kept| kept.load == table.load)) {
            catalog.digests.insert(table.name.clone(), digest(database, table, "TRUE")?);
        }
        Ok(())
    }
}

fn refuse_if_edited(database: &mut impl Database, catalog: &Catalog, table: &Table) -> Result<()> {
    let is_edited = match catalog.digests.get(&table.name) {
        _ if catalog.altered.contains(&table.name) => true,
        Some(&loaded) => digest(database, table, "TRUE")? != loaded,
        // An earlier version of jhound made it, and kept no record of its rows.
        None => table.column(Role::Foreign).is_some(),
    };
    if is_edited { Err(Error::Edited(table.name.clone())) } else { Ok(()) }
}

fn same_columns(old: &Table, new: &Table, dialect: Dialect) -> bool {
    let declarations = |table: &Table| {
        let mut all: Vec<_> =
            table.columns.iter().map(|column| (column.name.clone(), column.kind.sql(dialect))).collect();
        all.sort();
        all
    };
    declarations(old) == declarations(new)
}

/// What an empty table becomes in order to take the rows of `new`, and the changes that make it so.
fn refit(new: &mut Table, old: &Table, dialect: Dialect) -> (Table, Extension) {
    let mut columns = old.columns.clone();
    let mut extension = Extension::default();
    let names: Vec<_> = columns.iter().map(|column| fold(&column.name)).collect();
    for column in &mut new.columns {
        let name = fold(&column.name);
        let Some(position) = names.iter().position(|stored| *stored == name) else {
            extension.added.push(column.clone());
            continue;
        };
        let stored = &mut columns[position];
        column.name.clone_from(&stored.name);
        if column.kind.sql(dialect) != stored.kind.sql(dialect) || stored.kind == Type::Other {
            if holds(stored, column.kind) {
                column.kind = stored.kind;
            } else {
                extension.widened.push((column.clone(), stored.kind));
            }
        }
        *stored = column.clone();
    }
    columns.extend(extension.added.iter().cloned());
    (Table { columns, ..new.clone() }, extension)
}

/// Whether a column takes values of another type unchanged. A view or an index may depend on the type that it has.
fn holds(stored: &Column, new: Type) -> bool {
    new == Type::Null || (stored.kind.is_number() && stored.kind.widened_for(new) == Some(stored.kind))
}
