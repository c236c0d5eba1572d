//! A checksum of a table's rows, which shows whether anyone has changed them since they were loaded.
//!
//! It is taken of the batches on their way in, and later of what the database gives back. So it must not depend on the
//! order of rows or columns, or on how a database spells a value. Nulls add nothing, so an empty column is no change.
//! Digests are stored: a change to this arithmetic would make every loaded table look edited.

use std::{fmt, num::ParseIntError, str::FromStr};

use twox_hash::XxHash64;

use super::{Batch, Cell};
use crate::{
    table::{Column, Type},
    values::number,
};

/// The sum of the hashes of some rows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Digest(u64);

impl Digest {
    pub fn add(&mut self, columns: &[Column], batch: &Batch) {
        let seeds: Vec<_> = columns.iter().map(|column| XxHash64::oneshot(0, column.name.as_bytes())).collect();
        for row in batch.rows() {
            let mut sum = 0_u64;
            for ((&cell, column), &seed) in row.iter().zip(columns).zip(&seeds) {
                sum = sum.wrapping_add(hash_cell(seed, column.kind, cell, batch));
            }
            // Hashed again, or two rows could swap a value unnoticed.
            self.0 = self.0.wrapping_add(XxHash64::oneshot(0, &sum.to_le_bytes()));
        }
    }
}

#[inline]
fn hash_cell(seed: u64, kind: Type, cell: Cell, batch: &Batch) -> u64 {
    match cell {
        Cell::Null => 0,
        Cell::Boolean(value) => XxHash64::oneshot(seed, &i64::from(value).to_le_bytes()),
        Cell::Integer(value) => XxHash64::oneshot(seed, &value.to_le_bytes()),
        Cell::Real(value) if value.is_nan() => XxHash64::oneshot(seed, b"NaN"),
        // Adding zero drops the sign of -0.0, as SQLite does.
        Cell::Real(value) => XxHash64::oneshot(seed, &(value + 0.0).to_le_bytes()),
        Cell::Text { start, end } => hash_text(seed, kind, &batch.text[start..end]),
        Cell::Blob { start, end } => XxHash64::oneshot(seed, &batch.blobs[start..end]),
    }
}

#[inline]
fn hash_text(seed: u64, kind: Type, text: &str) -> u64 {
    match kind {
        // PostgreSQL gives `1e3` back as `1000`.
        Type::Decimal => XxHash64::oneshot(seed, number::canonical(text).as_bytes()),
        // It writes a space for the `T`, and `+00` for the `Z`.
        Type::Timestamp | Type::UtcTimestamp => {
            let local = text.strip_suffix('Z').or_else(|| text.strip_suffix("+00")).unwrap_or(text);
            let (date, time) = local.split_once(['T', ' ']).unwrap_or((local, ""));
            XxHash64::oneshot(XxHash64::oneshot(seed, date.as_bytes()), time.as_bytes())
        }
        _ => XxHash64::oneshot(seed, text.as_bytes()),
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for Digest {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        u64::from_str_radix(text, 16).map(Self)
    }
}
