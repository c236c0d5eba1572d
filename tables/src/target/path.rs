//! Which target a path means, and which paths mean something that jhound does not write.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf, is_separator},
};

use super::{FileFormat, Target, geopackage::APPLICATION_ID};

/// Each format by its name, and the extensions that promise it.
const OTHER_FORMATS: [(&str, &[&str]); 10] = [
    ("DuckDB", &["duckdb", "ddb"]),
    ("spreadsheets", &["xlsx", "xlsm", "xls", "ods"]),
    ("Access", &["accdb", "mdb"]),
    ("JSON", &["json", "jsonl", "ndjson", "geojson"]),
    ("Arrow", &["arrow", "feather"]),
    ("Avro or ORC", &["avro", "orc"]),
    ("shapefiles or FlatGeobuf", &["shp", "fgb"]),
    ("SQL scripts", &["sql"]),
    ("plain text or markup", &["tsv", "txt", "xml", "html"]),
    ("compressed files", &["gz", "zst", "bz2", "xz", "zip"]),
];
const SQLITE_MAGIC: &[u8; 16] = b"SQLite format 3\0";
/// The start of a SQLite file, which ends with the four bytes that name its application.
const SQLITE_HEADER_BYTES: usize = 72;
const WHAT_WORKS: &str = "--into takes a SQLite file such as data.db, a GeoPackage such as map.gpkg, a postgres:// address, or a folder with --format csv or parquet";

/// A path that promises something else than a load would write there.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadTarget {
    /// `-`.
    #[error("a load makes several tables, so it cannot write to standard output; {WHAT_WORKS}")]
    StandardOutput,
    /// A folder, or the name of a CSV or Parquet file, without a format.
    #[error("for a file of each table, name a folder and add --format csv or --format parquet")]
    NeedsFormat,
    /// The name of a file in a format that jhound does not write.
    #[error("a load does not write {0}; {WHAT_WORKS}")]
    OtherFormat(&'static str),
}

impl Target {
    /// A folder of files if there is a `format`, and otherwise a SQLite file or a GeoPackage.
    pub fn at(path: PathBuf, format: Option<FileFormat>) -> Result<Self, BadTarget> {
        if path.as_os_str() == "-" {
            return Err(BadTarget::StandardOutput);
        }
        if let Some(format) = format {
            return Ok(Self::Folder(path, format));
        }
        if let Some(application) = sqlite_application(&path) {
            return Ok(if application == APPLICATION_ID { Self::GeoPackage(path) } else { Self::Sqlite(path) });
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(is_separator);
        if is_folder || matches!(&*extension, "csv" | "parquet") {
            return Err(BadTarget::NeedsFormat);
        }
        match OTHER_FORMATS.iter().find(|(_, extensions)| extensions.contains(&&*extension)) {
            Some((name, _)) => Err(BadTarget::OtherFormat(name)),
            None if extension == "gpkg" => Ok(Self::GeoPackage(path)),
            None => Ok(Self::Sqlite(path)),
        }
    }
}

/// The application id of the SQLite database that is there already, whatever it is called.
fn sqlite_application(path: &Path) -> Option<u32> {
    let mut header = [0; SQLITE_HEADER_BYTES];
    path.is_file().then(|| File::open(path))?.and_then(|mut file| file.read_exact(&mut header)).ok()?;
    header.strip_prefix(SQLITE_MAGIC)?.last_chunk().copied().map(u32::from_be_bytes)
}
