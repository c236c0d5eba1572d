//! A load into a database, written once for SQLite and PostgreSQL.

use super::{
    Mode, Receipt,
    catalog::Catalog,
    reconcile::{Changes, Extension, reconcile},
    references::References,
    reload::Reload,
    sql::{Database, create, definition, first},
    upsert::Upsert,
};
use crate::{
    Dialect, Note, Plan, Result,
    names::quote,
    rows::{self, Cell, Digest},
    table::{Role, Table, Type},
};

pub fn load(mut database: impl Database, plan: &mut Plan, mode: &Mode) -> Result<Receipt> {
    let before = Catalog::read(&mut database)?;
    let mut catalog = before.clone();
    let mut changes = reconcile(plan, &mut catalog, mode)?;
    let dialect = database.dialect();
    let loads: Vec<_> = plan.tables.iter().map(|table| table.load.clone()).collect();
    let is_loaded = |table: &Table| loads.iter().any(|load| dialect.same_name(load, &table.load));
    for old in before.tables.iter().filter(|old| is_loaded(old) || changes.dropped.contains(&old.name)) {
        database.unregister(&old.name)?;
    }
    let reload = Reload::begin(&mut database, plan, &before, &mut catalog, &mut changes, mode)?;
    let losing_rows: Vec<_> = match mode {
        Mode::Upsert(_) => {
            let is_planned = |old: &&Table| plan.tables.iter().any(|new| new.name == old.name || new.load == old.load);
            before.tables.iter().filter(is_planned).collect()
        }
        _ => reload.tables().collect(),
    };
    let references = References::suspend(&mut database, &losing_rows, mode)?;
    reload.empty(&mut database)?;

    let (receipt, digests) = apply(&mut database, plan, &changes, &catalog, mode)?;
    for ((table, extension), digest) in plan.tables.iter().zip(&changes.extensions).zip(digests) {
        let holds_only_these_rows = extension.is_none() || changes.dropped.contains(&table.name);
        if holds_only_these_rows {
            catalog.digests.insert(table.name.clone(), digest);
        }
    }
    database.run_deferred()?;
    references.restore(&mut database)?;
    reload.finish(&mut database, &mut catalog)?;
    catalog.tables.iter().filter(|table| is_loaded(table)).try_for_each(|table| database.register(table))?;
    catalog.write(&mut database)?;
    database.commit()?;
    Ok(receipt)
}

/// Creates and extends tables, and writes the rows. Gives the digest of each table's new rows too.
pub fn apply(
    database: &mut impl Database,
    plan: &Plan,
    changes: &Changes,
    catalog: &Catalog,
    mode: &Mode,
) -> Result<(Receipt, Vec<Digest>)> {
    for (table, extension) in plan.tables.iter().zip(&changes.extensions) {
        match extension {
            Some(extension) => extend(database, table, extension)?,
            None => _ = database.execute(&create(table, &database.qualified(&table.name), database.dialect()))?,
        }
    }
    let last_ids = plan.tables.iter().map(|table| last_id(database, catalog, table)).collect::<Result<Vec<_>>>()?;
    let upsert = match mode {
        Mode::Upsert(key) => Upsert::begin(database, plan, changes, key)?,
        _ => Upsert::default(),
    };
    let written = rows::write_all(plan, &last_ids, |mut batch| {
        let table = &plan.tables[batch.table];
        let stage = upsert.stage(plan, batch.table)?;
        // SQLite numbers the rows of a new table just as the batch does, and then need not search for their places.
        let numbers_itself = database.dialect() != Dialect::Postgres
            && stage.is_none()
            && changes.extensions[batch.table].as_ref().is_none_or(|extension| extension.is_as_created)
            && last_ids[batch.table] == 0;
        if let Some(id) = table.position(Role::Id).filter(|_| numbers_itself && !table.mapped) {
            batch.cells.chunks_exact_mut(batch.width).for_each(|row| row[id] = Cell::Null);
        }
        database.insert(stage.unwrap_or(&table.name), &table.columns, &batch)
    })?;
    let deleted = upsert.finish(database, plan, catalog, &last_ids)?;
    let mut receipt = plan.receipt(&written, deleted.replaced);
    if deleted.superseded > 0 {
        receipt.notes.push(Note::Superseded { count: deleted.superseded });
    }
    Ok((receipt, written.digests))
}

fn extend(database: &mut impl Database, table: &Table, extension: &Extension) -> Result<()> {
    let name = database.qualified(&table.name);
    for column in &extension.added {
        database.execute(&format!("ALTER TABLE {name} ADD COLUMN {}", definition(column, database.dialect())))?;
    }
    for (column, was) in &extension.widened {
        if column.kind.sql(database.dialect()) != was.sql(database.dialect()) || *was == Type::Other {
            database.widen(&table.name, column)?;
        }
    }
    Ok(())
}

/// The greatest id in use. Children whose parent the user has deleted still name one, and no new row may adopt them.
fn last_id(database: &mut impl Database, catalog: &Catalog, table: &Table) -> Result<i64> {
    let children = catalog.children_of(&table.name);
    let mut last = 0;
    for (table, role) in children.map(|child| (child, Role::ParentId)).chain([(table, Role::Id)]) {
        let Some(id) = table.column(role) else { continue };
        let sql = format!("SELECT CAST(max({}) AS text) FROM {}", quote(&id.name), database.qualified(&table.name));
        last = last.max(first(database, &sql)?.and_then(|id| id.parse().ok()).unwrap_or(0));
    }
    Ok(last)
}
