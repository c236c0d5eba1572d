//! What a load did.

use crate::{Note, Plan, rows::Written};

/// What a load did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Receipt {
    /// The name of each table, and the rows written to it.
    pub tables: Vec<(String, u64)>,
    /// The strings, numbers and booleans in the inputs.
    pub values_read: u64,
    /// Those in the tables. It differs from `values_read` only with a mapping, or in tidy tables.
    pub values_written: u64,
    /// Earlier rows that an upsert replaced.
    pub rows_replaced: u64,
    /// What the user should hear, now that the plan has met the target.
    pub notes: Vec<Note>,
}

impl Plan {
    pub(super) fn receipt(&self, written: &Written, rows_replaced: u64) -> Receipt {
        let tables = self.tables.iter().map(|table| table.name.clone()).zip(written.rows.iter().copied()).collect();
        Receipt {
            tables,
            values_read: self.origin.values,
            values_written: written.values,
            rows_replaced,
            notes: [self.notes(), written.notes.clone()].concat(),
        }
    }
}
