//! What a load is asked to do, and what it did.

use crate::{Note, Plan, rows::Tally};

/// The format of the files in a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum FileFormat {
    /// RFC 4180, in UTF-8.
    Csv,
    /// Parquet, compressed with Snappy.
    Parquet,
}

/// What to do about tables that are there already.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Mode {
    /// Replace them if all their rows came from these inputs and are unchanged, else refuse.
    #[default]
    Refresh,
    /// Replace them.
    Replace,
    /// Add the rows, and any new columns.
    Append,
    /// Append, and delete the earlier rows that have the same value in this column, with their children.
    Upsert(String),
}

/// What a load did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Receipt {
    /// The name of each table, and the rows written to it.
    pub tables: Vec<(String, u64)>,
    /// The strings, numbers and booleans in the inputs.
    pub values_read: u64,
    /// Those in the tables. It differs from `values_read` only with a mapping.
    pub values_written: u64,
    /// Earlier rows that an upsert replaced.
    pub rows_replaced: u64,
    /// What the user should hear, now that the plan has met the target.
    pub notes: Vec<Note>,
}

impl Plan {
    pub(super) fn receipt(&self, tally: &Tally, rows_replaced: u64) -> Receipt {
        let tables = self.tables.iter().map(|table| table.name.clone()).zip(tally.rows.iter().copied()).collect();
        Receipt {
            tables,
            values_read: self.origin.values,
            values_written: tally.values,
            rows_replaced,
            notes: self.notes(),
        }
    }
}
