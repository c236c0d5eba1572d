//! The values of one column that wait for their row group. A null takes no room, so sparse tables get large groups too.

use std::{io, mem};

use bytes::Bytes;
use jiff::{
    SignedDuration,
    civil::{self, DateTime},
};
use parquet::{
    column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer, get_typed_column_writer},
    data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type},
    errors::Result,
    file::{
        properties::WriterPropertiesPtr,
        writer::{SerializedPageWriter, TrackedWrite},
    },
    schema::types::ColumnDescPtr,
};

use crate::{
    rows::{Batch, Cell},
    table::Type,
};

pub const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);
pub const HOURS_PER_DAY: i64 = 24;
/// The rows that are handed to the encoder at once.
const STRETCH: u32 = 4096;

pub struct WaitingColumn {
    kind: Type,
    /// The rows that have a value.
    rows: Vec<u32>,
    /// For each of those, the bits of its number, or where its bytes end.
    values: Vec<i64>,
    bytes: Vec<u8>,
}

impl WaitingColumn {
    pub fn new(kind: Type) -> Self {
        Self { kind, rows: Vec::new(), values: Vec::new(), bytes: Vec::new() }
    }

    /// Empties the column, and gives what it held.
    pub fn take(&mut self) -> Self {
        mem::replace(self, Self::new(self.kind))
    }

    pub fn size(&self) -> usize {
        size_of_val(&self.rows[..]) + size_of_val(&self.values[..]) + self.bytes.len()
    }

    #[inline]
    pub fn push(&mut self, row: u32, cell: Cell, batch: &Batch) -> io::Result<()> {
        let value = match (cell, self.kind) {
            (Cell::Null, _) => return Ok(()),
            (Cell::Boolean(value), Type::Boolean) => Some(value.into()),
            (Cell::Integer(value), Type::Integer | Type::BigInteger) => Some(value),
            (Cell::Real(value), Type::Real) => Some(value.to_bits().cast_signed()),
            (Cell::Text { start, end }, Type::Date) => {
                since_epoch(&batch.text[start..end]).map(|time| time.as_hours() / HOURS_PER_DAY)
            }
            (Cell::Text { start, end }, Type::Timestamp | Type::UtcTimestamp) => {
                since_epoch(&batch.text[start..end]).and_then(|time| time.as_micros().try_into().ok())
            }
            (_, Type::Boolean | Type::Integer | Type::BigInteger | Type::Real) => None,
            (Cell::Text { start, end }, _) => Some(self.push_bytes(&batch.text.as_bytes()[start..end])),
            (Cell::Blob { start, end }, _) => Some(self.push_bytes(&batch.blobs[start..end])),
            _ => None,
        };
        self.values.push(value.ok_or_else(|| io::Error::other("a value does not fit its column"))?);
        self.rows.push(row);
        Ok(())
    }

    fn push_bytes(&mut self, bytes: &[u8]) -> i64 {
        self.bytes.extend(bytes);
        self.bytes.len() as i64
    }

    /// Its pages in a group of this many rows, and what the file must know of them.
    pub fn encode(
        mut self,
        rows: u32,
        column: ColumnDescPtr,
        properties: WriterPropertiesPtr,
    ) -> Result<(Bytes, ColumnCloseResult)> {
        let mut pages = TrackedWrite::new(Vec::new());
        let out = get_column_writer(column, properties, Box::new(SerializedPageWriter::new(&mut pages)));
        let bytes = Bytes::from(mem::take(&mut self.bytes));
        let mut start = 0;
        let description = match self.kind {
            Type::Boolean => self.write::<BoolType>(rows, out, |value| value != 0),
            Type::Real => self.write::<DoubleType>(rows, out, |bits| f64::from_bits(bits.cast_unsigned())),
            Type::Date => self.write::<Int32Type>(rows, out, |days| days as i32),
            Type::Integer | Type::BigInteger | Type::Timestamp | Type::UtcTimestamp => {
                self.write::<Int64Type>(rows, out, |value| value)
            }
            _ => self.write::<ByteArrayType>(rows, out, |end| {
                bytes.slice(mem::replace(&mut start, end as usize)..end as usize).into()
            }),
        }?;
        Ok((pages.into_inner()?.into(), description))
    }

    fn write<T: DataType>(
        &self,
        rows: u32,
        out: ColumnWriter<'_>,
        mut convert: impl FnMut(i64) -> T::T,
    ) -> Result<ColumnCloseResult> {
        let mut out = get_typed_column_writer::<T>(out);
        let mut waiting = self.rows.iter().zip(&self.values).peekable();
        let mut values = Vec::new();
        for first in (0..rows).step_by(STRETCH as usize) {
            let mut defined = vec![0; STRETCH.min(rows - first) as usize];
            values.clear();
            while let Some((row, &value)) = waiting.next_if(|&(row, _)| row - first < STRETCH) {
                defined[(row - first) as usize] = 1;
                values.push(convert(value));
            }
            out.write_batch(&values, Some(&defined), None)?;
        }
        out.close()
    }
}

fn since_epoch(text: &str) -> Option<SignedDuration> {
    Some(text.trim_end_matches('Z').parse::<DateTime>().ok()?.duration_since(EPOCH))
}
