//! Parquet files.

use std::{fs::File, io, sync::Arc};

use jiff::{
    SignedDuration,
    civil::{self, DateTime},
};
use parquet::{
    basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical},
    data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type},
    errors::Result,
    file::{
        properties::WriterProperties,
        reader::SerializedFileReader,
        writer::{SerializedColumnWriter, SerializedFileWriter},
    },
    record::Field,
    schema::types::Type as Schema,
};

use crate::{
    rows::{Batch, Cell},
    table::{Column, Table, Type},
};

const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);
const HOURS_PER_DAY: i64 = 24;

pub struct ParquetFile {
    file: SerializedFileWriter<File>,
    kinds: Vec<Type>,
    /// The next row group.
    waiting: Vec<Batch>,
}

impl ParquetFile {
    pub fn new(file: File, columns: &[Column]) -> Result<Self> {
        let fields = columns.iter().map(|column| {
            let (physical, logical) = types(column.kind);
            let field = Schema::primitive_type_builder(&column.name, physical);
            field.with_repetition(Repetition::OPTIONAL).with_logical_type(logical).build().map(Arc::new)
        });
        let schema = Schema::group_type_builder("row").with_fields(fields.collect::<Result<_>>()?).build()?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let file = SerializedFileWriter::new(file, schema.into(), properties.into())?;
        Ok(Self { file, kinds: columns.iter().map(|column| column.kind).collect(), waiting: Vec::new() })
    }

    pub fn push(&mut self, batch: Batch) {
        if !batch.cells.is_empty() {
            self.waiting.push(batch);
        }
    }

    pub fn waiting_bytes(&self) -> usize {
        self.waiting.iter().map(Batch::bytes).sum()
    }

    pub fn write_row_group(&mut self) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let mut group = self.file.next_row_group()?;
        for (position, &kind) in self.kinds.iter().enumerate() {
            let Some(mut column) = group.next_column()? else { break };
            self.waiting.iter().try_for_each(|batch| write_column(&mut column, kind, position, batch))?;
            column.close()?;
        }
        self.waiting.clear();
        group.close().map(drop)
    }

    pub fn finish(mut self) -> Result<File> {
        self.write_row_group()?;
        self.file.into_inner()
    }
}

fn types(kind: Type) -> (Physical, Option<LogicalType>) {
    match kind {
        Type::Boolean => (Physical::BOOLEAN, None),
        Type::Integer | Type::BigInteger => (Physical::INT64, None),
        Type::Real => (Physical::DOUBLE, None),
        Type::Date => (Physical::INT32, Some(LogicalType::Date)),
        Type::Timestamp | Type::UtcTimestamp => {
            (Physical::INT64, Some(LogicalType::timestamp(kind == Type::UtcTimestamp, TimeUnit::MICROS)))
        }
        // The JSON type makes some readers show bytes, and others refuse a lone surrogate.
        _ => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    }
}

fn write_column(column: &mut SerializedColumnWriter<'_>, kind: Type, position: usize, batch: &Batch) -> Result<()> {
    let cells = batch.rows().map(|row| row[position]);
    let text = |cell| if let Cell::Text { start, end } = cell { Some(&batch.text[start..end]) } else { None };
    let since_epoch = |cell| Some(text(cell)?.trim_end_matches('Z').parse::<DateTime>().ok()?.duration_since(EPOCH));
    match kind {
        Type::Boolean => write::<BoolType>(column, cells, |cell| Some(cell == Cell::Boolean(true))),
        Type::Integer | Type::BigInteger => {
            write::<Int64Type>(column, cells, |cell| if let Cell::Integer(value) = cell { Some(value) } else { None })
        }
        Type::Real => {
            write::<DoubleType>(column, cells, |cell| if let Cell::Real(value) = cell { Some(value) } else { None })
        }
        Type::Date => {
            write::<Int32Type>(column, cells, |cell| (since_epoch(cell)?.as_hours() / HOURS_PER_DAY).try_into().ok())
        }
        Type::Timestamp | Type::UtcTimestamp => {
            write::<Int64Type>(column, cells, |cell| since_epoch(cell)?.as_micros().try_into().ok())
        }
        _ => write::<ByteArrayType>(column, cells, |cell| text(cell).map(Into::into)),
    }
}

fn write<T: DataType>(
    column: &mut SerializedColumnWriter<'_>,
    cells: impl Iterator<Item = Cell> + Clone,
    convert: impl Fn(Cell) -> Option<T::T>,
) -> Result<()> {
    let defined: Vec<_> = cells.clone().map(|cell| i16::from(cell != Cell::Null)).collect();
    let values: Option<Vec<_>> = cells.filter(|&cell| cell != Cell::Null).map(convert).collect();
    let values = values.ok_or_else(|| io::Error::other("a value does not fit its column"))?;
    column.typed::<T>().write_batch(&values, Some(&defined), None).map(drop)
}

/// Reads back a file that was written here, and gives its rows to `take`.
pub fn read(file: File, table: &Table, mut take: impl FnMut(&Batch) -> io::Result<()>) -> io::Result<()> {
    let mut batch = Batch::new(0, table.columns.len());
    for row in SerializedFileReader::new(file)? {
        for ((_, field), column) in row?.get_column_iter().zip(&table.columns) {
            let after_epoch = |time| EPOCH.checked_add(time).map_err(io::Error::other);
            let mut text = |text: &str| batch.write(|out| out.push_str(text));
            let cell = match field {
                Field::Null => Cell::Null,
                Field::Bool(value) => Cell::Boolean(*value),
                Field::Long(value) => Cell::Integer(*value),
                Field::Double(value) => Cell::Real(*value),
                Field::Str(value) => text(value),
                Field::Date(days) => {
                    text(&after_epoch(SignedDuration::from_hours(i64::from(*days) * HOURS_PER_DAY))?.date().to_string())
                }
                Field::TimestampMicros(micros) => {
                    let zone = if column.kind == Type::UtcTimestamp { "Z" } else { "" };
                    text(&format!("{}{zone}", after_epoch(SignedDuration::from_micros(*micros))?))
                }
                _ => {
                    return Err(io::Error::new(
                        io::ErrorKind::InvalidData,
                        format!("{} has another type", column.name),
                    ));
                }
            };
            batch.cells.push(cell);
        }
        if batch.bytes() >= Batch::BYTES {
            take(&batch.take())?;
        }
    }
    take(&batch)
}
