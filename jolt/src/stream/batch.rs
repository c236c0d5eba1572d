//! Gathers rows into batches.

use std::{mem, ops::Range};

use crate::error::Error;

/// Small enough to stay in a core's cache with its output, and large enough that handing it over costs nothing.
const BATCH_BYTES: u64 = 128 << 10;

/// Rows that lie near each other.
#[derive(Default)]
pub struct Batch {
    pub rows: Vec<Range<u64>>,
    /// One for each row if rows are the entries of a map. It stands in for the name `root`, or it would be lost.
    pub keys: Vec<String>,
}

/// Gathers rows, and sends each batch on as it fills.
pub struct Batcher<F> {
    pub unsent: Batch,
    pub send: F,
}

impl<F: FnMut(Batch) -> Result<(), Error>> Batcher<F> {
    pub fn add(&mut self, row: Range<u64>, key: Option<String>) -> Result<(), Error> {
        if self.unsent.rows.first().is_some_and(|first| row.end - first.start > BATCH_BYTES) {
            (self.send)(mem::take(&mut self.unsent))?;
        }
        self.unsent.rows.push(row);
        self.unsent.keys.extend(key);
        Ok(())
    }
}
