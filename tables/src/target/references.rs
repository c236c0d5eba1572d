//! The user's foreign keys into tables whose rows are deleted and written again.
//!
//! The keys are set aside meanwhile, since `ON DELETE CASCADE` would delete the user's rows although the rows that they
//! refer to come back. Afterwards each row must still find the row that it meant, or the load fails.

use super::{
    Mode,
    sql::{Database, ForeignKey, digest, first},
};
use crate::{
    Error, Result,
    rows::Digest,
    table::{Role, Table},
};

/// The foreign keys that a load has set aside.
#[derive(Default)]
pub struct References {
    suspended: Vec<ForeignKey>,
    watched: Vec<(Reference, Standing)>,
}

/// A key from a table of the user's.
struct Reference {
    key: ForeignKey,
    /// The table that it refers to.
    table: Table,
}

/// How the referring rows stand to the table.
struct Standing {
    /// The values that find no row. SQLite allows them.
    dangling: u64,
    /// The rows that are referred to by `_id`, which another load may give to other rows.
    by_id: Option<Digest>,
}

impl References {
    /// Call it before any row of `tables` is deleted.
    pub fn suspend(database: &mut impl Database, tables: &[&Table], mode: &Mode) -> Result<Self> {
        let mut references = Self::default();
        for &table in tables {
            for key in database.foreign_keys_to(&table.name)? {
                let is_from_outside = tables.iter().all(|table| database.qualified(&table.name) != key.from);
                if is_from_outside && *mode != Mode::Replace {
                    let reference = Reference { key: key.clone(), table: table.clone() };
                    let standing = reference.standing(database)?;
                    references.watched.push((reference, standing));
                }
                if let Some(statements) = &key.enforced {
                    database.execute(&statements.drop)?;
                    references.suspended.push(key);
                }
            }
        }
        Ok(references)
    }

    pub fn restore(self, database: &mut impl Database) -> Result<()> {
        for (reference, before) in self.watched {
            let now = reference.standing(database)?;
            let table = reference.table.name;
            let from = reference.key.from;
            if now.dangling > before.dangling {
                return Err(Error::ReferencedRowsGone { table, from });
            }
            if now.by_id != before.by_id {
                return Err(Error::ReferencedById { table, from });
            }
        }
        for statements in self.suspended.into_iter().filter_map(|key| key.enforced) {
            database.execute(&statements.add)?;
        }
        Ok(())
    }
}

impl Reference {
    fn standing(&self, database: &mut impl Database) -> Result<Standing> {
        let ForeignKey { from, from_columns, to_columns, .. } = &self.key;
        let has_values = from_columns.join(" IS NOT NULL AND ");
        let values = format!("SELECT {} FROM {from} WHERE {has_values} IS NOT NULL", from_columns.join(", "));
        let rows = format!("SELECT {} FROM {}", to_columns.join(", "), database.qualified(&self.table.name));
        let count = format!("SELECT CAST(count(*) AS text) FROM ({values} EXCEPT {rows}) AS dangling");
        let dangling = first(database, &count)?.and_then(|count| count.parse().ok()).unwrap_or(0);

        let mut by_id = None;
        if self.table.column(Role::Id).is_some_and(|id| *to_columns == [crate::names::quote(&id.name)]) {
            by_id = Some(digest(database, &self.table, &format!("{} IN ({values})", to_columns[0]))?);
        }
        Ok(Standing { dangling, by_id })
    }
}
