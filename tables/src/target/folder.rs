//! A folder of CSV or Parquet files as a target.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fs::{self, File},
    io::{self, BufReader, Write},
    path::Path,
};

use jhound_support::Staging;
use serde::{Deserialize, Serialize};

use super::{
    Mode, Receipt,
    catalog::Catalog,
    csv::{self, Audience},
    parquet,
    reconcile::{Changes, reconcile},
    sql::{self, Database},
    sqlite::Sqlite,
};
use crate::{
    Dialect, Error, Note, Plan, Result,
    names::{fold, quote},
    rows::{self, Batch},
    table::Table,
};

/// The hidden folder in which new files gather.
const STAGING: &str = ".jhound-staging";
/// The most rows, in bytes, that wait for a row group in all the Parquet files together.
const WAITING_BYTES: usize = 24 << 20;

/// The format of the files in a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum FileFormat {
    /// RFC 4180, in UTF-8, with a guard before text that a spreadsheet would run.
    Csv,
    /// The same without guards, for programs.
    #[strum(serialize = "csv")]
    VerbatimCsv,
    /// Parquet, compressed with Snappy.
    Parquet,
}

impl FileFormat {
    fn audience(self) -> Audience {
        if self == Self::Csv { Audience::Person } else { Audience::Program }
    }
}

/// The catalog of a folder.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    #[serde(flatten)]
    catalog: Catalog,
    /// The hash of each table's file, which shows whether it has been edited or replaced since.
    hashes: BTreeMap<String, String>,
    /// The CSV files that have no guards.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    verbatim: BTreeSet<String>,
}

impl Manifest {
    fn name(format: FileFormat) -> String {
        format!("_jhound_{format}.json")
    }

    fn read(file: &Path) -> io::Result<Self> {
        match fs::read(file) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Ok(Self::default())
            }
            read => Ok(serde_json::from_slice(&read?)?),
        }
    }
}

/// The catalog as the last load left it, whatever has become of the files since.
pub fn recorded_catalog(folder: &Path, format: FileFormat) -> Result<Catalog> {
    let file = folder.join(Manifest::name(format));
    Ok(Manifest::read(&file).map_err(Error::file(&file))?.catalog)
}

struct Folder<'a> {
    path: &'a Path,
    format: FileFormat,
    staging: Staging,
}

pub fn load(path: &Path, format: FileFormat, plan: &mut Plan, mode: &Mode) -> Result<Receipt> {
    let staging = Staging::begin(path, STAGING).map_err(Error::file(path))?.ok_or_else(|| Error::Busy(path.into()))?;
    let folder = Folder { path, format, staging };
    let before = folder.manifest(plan).map_err(Error::file(path.join(folder.manifest_name())))?;
    let mut catalog = before.catalog.clone();
    let changes = reconcile(plan, &mut catalog, mode)?;
    let receipt = if matches!(mode, Mode::Upsert(_)) || changes.extensions.iter().any(Option::is_some) {
        folder.merge(plan, &before, &changes, &catalog, mode)?
    } else {
        let mut files = Files::create(&folder, &plan.tables)?;
        let written = rows::write_all(plan, &vec![0; plan.tables.len()], |batch| files.write(batch))?;
        files.finish(plan.receipt(&written, 0))?
    };
    folder.write_manifest(&catalog, &before).map_err(Error::file(path))?;
    let gone = changes.dropped.iter().filter(|name| catalog.table(name).is_none());
    let obsolete: Vec<_> = gone.map(|name| folder.file_name(name)).collect();
    folder.staging.commit(&obsolete).map_err(Error::file(path))?;
    Ok(receipt)
}

impl Folder<'_> {
    fn file_name(&self, table: &str) -> String {
        format!("{table}.{}", self.format)
    }

    fn manifest_name(&self) -> String {
        Manifest::name(self.format)
    }

    /// The manifest, set right by what the folder holds. Only the files that the plan may touch are read.
    fn manifest(&self, plan: &Plan) -> io::Result<Manifest> {
        let Manifest { catalog: recorded, hashes, verbatim } = Manifest::read(&self.path.join(self.manifest_name()))?;
        let planned: HashSet<_> = plan.tables.iter().map(|table| fold(&table.name)).collect();
        let is_touched = |table: &Table| planned.contains(&fold(&table.name)) || planned.contains(&fold(&table.load));
        let mut catalog = Catalog { sources: recorded.sources.clone(), ..Catalog::default() };
        for file in fs::read_dir(self.path)? {
            let file = file?;
            let extension = self.file_name("");
            let Some(name) = file.file_name().to_string_lossy().strip_suffix(&extension).map(String::from) else {
                continue;
            };
            catalog.tables.push(match recorded.table(&name) {
                Some(table) if !is_touched(table) || hashes.get(&name) == Some(&hash(&file.path())?) => table.clone(),
                _ => Table { name, ..Table::default() },
            });
        }
        catalog.tables.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Manifest { catalog, hashes, verbatim })
    }

    fn write_manifest(&self, catalog: &Catalog, earlier: &Manifest) -> io::Result<()> {
        let hashed = |table: &Table| {
            let staged = self.staging.file(&self.file_name(&table.name));
            let kept = earlier.hashes.get(&table.name).filter(|_| !staged.exists());
            Ok((table.name.clone(), kept.cloned().map_or_else(|| hash(&staged), Ok)?))
        };
        let is_verbatim = |table: &&Table| match self.staging.file(&self.file_name(&table.name)).exists() {
            true => self.format == FileFormat::VerbatimCsv,
            false => earlier.verbatim.contains(&table.name),
        };
        let manifest = Manifest {
            verbatim: catalog.ours().filter(is_verbatim).map(|table| table.name.clone()).collect(),
            catalog: Catalog {
                tables: catalog.ours().cloned().collect(),
                sources: catalog.sources.clone(),
                ..Catalog::default()
            },
            hashes: catalog.ours().map(hashed).collect::<io::Result<_>>()?,
        };
        let mut file = File::create(self.staging.file(&self.manifest_name()))?;
        file.write_all(&serde_json::to_vec_pretty(&manifest)?)?;
        file.sync_all()
    }

    /// Adds to files by way of a SQLite database, which gives them just the behaviour that a database has.
    fn merge(
        &self,
        plan: &Plan,
        before: &Manifest,
        changes: &Changes,
        after: &Catalog,
        mode: &Mode,
    ) -> Result<Receipt> {
        let touched = |table: &&Table| plan.tables.iter().any(|new| new.load == table.load || new.name == table.name);
        let mut database = Sqlite::begin(&self.staging.scratch("merge.db"), Dialect::Sqlite)?;
        for table in before.catalog.tables.iter().filter(touched) {
            let path = self.path.join(self.file_name(&table.name));
            if table.load.is_empty() {
                return Err(Error::ForeignFile(path));
            }
            database.execute(&sql::create(table, &quote(&table.name), Dialect::Sqlite))?;
            let insert = |batch: &Batch| database.insert(&table.name, &table.columns, batch).map_err(io::Error::other);
            let audience = if before.verbatim.contains(&table.name) { Audience::Program } else { Audience::Person };
            let read = File::open(&path).and_then(|file| match self.format {
                FileFormat::Csv | FileFormat::VerbatimCsv => csv::read(BufReader::new(file), table, audience, insert),
                FileFormat::Parquet => parquet::read(file, table, insert),
            });
            read.map_err(Error::file(path))?;
        }
        let (receipt, _) = super::database::apply(&mut database, plan, changes, after, mode)?;
        let tables: Vec<_> = after.tables.iter().filter(touched).cloned().collect();
        let mut files = Files::create(self, &tables)?;
        for (index, table) in tables.iter().enumerate() {
            database.read(table, "TRUE", |batch| files.write(Batch { table: index, ..batch }))?;
        }
        files.finish(receipt)
    }
}

fn hash(file: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(file)?)?.finalize().to_string())
}

/// The new file of each table.
struct Files<'a> {
    folder: &'a Path,
    csv: Vec<File>,
    audience: Audience,
    guards: u64,
    parquet: Vec<parquet::ParquetFile>,
}

impl<'a> Files<'a> {
    fn create(folder: &Folder<'a>, tables: &[Table]) -> Result<Self> {
        let audience = folder.format.audience();
        let mut files = Self { folder: folder.path, audience, guards: 0, csv: Vec::new(), parquet: Vec::new() };
        let created = tables.iter().try_for_each(|table| {
            let mut file = File::create_new(folder.staging.file(&folder.file_name(&table.name)))?;
            match folder.format {
                FileFormat::Csv | FileFormat::VerbatimCsv => {
                    file.write_all(csv::header(&table.columns, audience).as_bytes())?;
                    files.csv.push(file);
                }
                FileFormat::Parquet => files.parquet.push(parquet::ParquetFile::new(file, table)?),
            }
            Ok(())
        });
        created.map(|()| files).map_err(Error::file(folder.path))
    }

    fn write(&mut self, batch: Batch) -> Result<()> {
        let written = match self.csv.get_mut(batch.table) {
            Some(file) => {
                self.guards += csv::guards(&batch, self.audience);
                file.write_all(csv::lines(&batch, self.audience).as_bytes())
            }
            None => self.write_parquet(batch),
        };
        written.map_err(Error::file(self.folder))
    }

    fn write_parquet(&mut self, batch: Batch) -> io::Result<()> {
        self.parquet[batch.table].push(&batch)?;
        if self.parquet.iter().map(parquet::ParquetFile::waiting_bytes).sum::<usize>() > WAITING_BYTES {
            // One group at a time is being encoded, which bounds the memory.
            self.parquet.iter_mut().try_for_each(parquet::ParquetFile::end_row_group)?;
            if let Some(fullest) = self.parquet.iter_mut().max_by_key(|file| file.waiting_bytes()) {
                fullest.begin_row_group()?;
            }
        }
        Ok(())
    }

    /// Gives the receipt, with what there is to say of the files.
    fn finish(self, mut receipt: Receipt) -> Result<Receipt> {
        if self.guards > 0 {
            receipt.notes.push(Note::Guarded { count: self.guards });
        }
        let mut files = self.csv.into_iter().map(Ok).chain(self.parquet.into_iter().map(parquet::ParquetFile::finish));
        files.try_for_each(|file| file?.sync_all()).map_err(Error::file(self.folder))?;
        Ok(receipt)
    }
}
