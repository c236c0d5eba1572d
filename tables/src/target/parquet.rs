//! Parquet files.

use std::{
    fs::File,
    io, mem, panic,
    sync::{Arc, Mutex, PoisonError},
    thread::{self, JoinHandle},
};

use jiff::SignedDuration;
use parquet::{
    basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical},
    errors::Result,
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
        reader::SerializedFileReader,
        writer::SerializedFileWriter,
    },
    record::Field,
    schema::types::Type as Schema,
};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::parquet_column::{EPOCH, HOURS_PER_DAY, WaitingColumn};
use crate::{
    geo::{Crs, WGS_84},
    rows::{Batch, Cell},
    table::{Role, Table, Type},
    tidy::envelope::GEOMETRY,
};

/// A group of rows that are all null takes no room while it waits, and must end all the same.
const MAX_GROUP_ROWS: u32 = 1 << 20;

pub struct ParquetFile {
    file: Arc<Mutex<SerializedFileWriter<File>>>,
    /// The thread that encodes the last row group, while the next one is gathered.
    encoding: Option<JoinHandle<Result<()>>>,
    waiting: Vec<WaitingColumn>,
    waiting_rows: u32,
    waiting_bytes: usize,
}

impl ParquetFile {
    pub fn new(file: File, table: &Table) -> Result<Self> {
        let columns = &table.columns;
        let fields = columns.iter().map(|column| {
            let (physical, logical) = types(column.kind);
            let field = Schema::primitive_type_builder(&column.name, physical);
            field.with_repetition(Repetition::OPTIONAL).with_logical_type(logical).build().map(Arc::new)
        });
        let schema = Schema::group_type_builder("row").with_fields(fields.collect::<Result<_>>()?).build()?;
        // An index of each page would stay in memory until the file is closed.
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .set_key_value_metadata(geo_metadata(table).map(|geo| vec![geo]));
        for column in columns {
            let path = || column.name.as_str().into();
            if matches!(column.role, Role::Id | Role::ParentId) {
                properties = properties.set_column_dictionary_enabled(path(), false);
            } else if types(column.kind).0 == Physical::BYTE_ARRAY {
                // The least and the greatest text take a tenth of the time to find, and keep their group in memory.
                properties = properties.set_column_statistics_enabled(path(), EnabledStatistics::None);
            }
        }
        let file = SerializedFileWriter::new(file, schema.into(), properties.build().into())?;
        let waiting = columns.iter().map(|column| WaitingColumn::new(column.kind)).collect();
        Ok(Self { file: Arc::new(file.into()), encoding: None, waiting, waiting_rows: 0, waiting_bytes: 0 })
    }

    pub fn push(&mut self, batch: &Batch) -> io::Result<()> {
        for row in batch.rows() {
            for (column, &cell) in self.waiting.iter_mut().zip(row) {
                column.push(self.waiting_rows, cell, batch)?;
            }
            self.waiting_rows += 1;
        }
        self.waiting_bytes = self.waiting.iter().map(WaitingColumn::size).sum();
        if self.waiting_rows >= MAX_GROUP_ROWS {
            self.begin_row_group()?;
        }
        Ok(())
    }

    pub fn waiting_bytes(&self) -> usize {
        self.waiting_bytes
    }

    /// Starts to write the rows that wait.
    pub fn begin_row_group(&mut self) -> Result<()> {
        self.end_row_group()?;
        if self.waiting_rows == 0 {
            return Ok(());
        }
        let rows = mem::take(&mut self.waiting_rows);
        let columns: Vec<_> = self.waiting.iter_mut().map(WaitingColumn::take).collect();
        self.waiting_bytes = 0;
        let file = Arc::clone(&self.file);
        let write = move || write_row_group(&mut file.lock().unwrap_or_else(PoisonError::into_inner), rows, columns);
        self.encoding = Some(thread::Builder::new().spawn(write)?);
        Ok(())
    }

    /// Waits until the row group that has begun is written.
    pub fn end_row_group(&mut self) -> Result<()> {
        self.encoding.take().map_or(Ok(()), |thread| thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    }

    pub fn finish(mut self) -> Result<File> {
        self.begin_row_group()?;
        self.end_row_group()?;
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.finish()?;
        Ok(file.inner().try_clone()?)
    }
}

/// Encodes the columns side by side on rayon's pool.
fn write_row_group(file: &mut SerializedFileWriter<File>, rows: u32, columns: Vec<WaitingColumn>) -> Result<()> {
    let properties = file.properties();
    let columns = columns.into_par_iter().zip(file.schema_descr().columns()).with_max_len(1);
    let encoded: Result<Vec<_>> =
        columns.map(|(values, column)| values.encode(rows, column.clone(), properties.clone())).collect();
    let mut group = file.next_row_group()?;
    for (pages, description) in encoded? {
        group.append_column(&pages, description)?;
    }
    group.close().map(drop)
}

/// What makes a file GeoParquet, if it has geometries. An empty list of their types allows any.
fn geo_metadata(table: &Table) -> Option<KeyValue> {
    let primary = table.geometries().find(|column| column.name == GEOMETRY).or(table.geometries().next())?;
    let mut description = json!({"encoding": "WKB", "geometry_types": []});
    // Without a `crs` the coordinates are longitude and latitude, and with null they are unknown.
    if table.crs.as_ref().and_then(Crs::epsg) != Some(WGS_84 as i32) {
        description["crs"] = table.crs.as_ref().and_then(Crs::projjson).into();
    }
    let columns: Value = table.geometries().map(|column| (column.name.clone(), description.clone())).collect();
    let geo = json!({"version": "1.1.0", "primary_column": primary.name, "columns": columns});
    Some(KeyValue::new("geo".into(), geo.to_string()))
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
        Type::Geometry => (Physical::BYTE_ARRAY, None),
        // The JSON type makes some readers show bytes, and others refuse a lone surrogate.
        _ => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    }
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
                Field::Bytes(value) => batch.write_blob(value.data()),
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
