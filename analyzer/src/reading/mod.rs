//! Rows that a format spreads out or leaves without names: the cells of a cube, lists of columns, lists under a header.
//!
//! A [`Reading`] says how to gather such rows. It has their columns' names, and a *block* for each stretch of the
//! text that holds some. A format makes one from the outline of a document, and gives each block a [`RowSource`].
//!
//! Nothing else knows these formats. A reading writes the rows out again as plain JSON, in a temporary document that
//! is read like any other:
//!
//! - For a profile the rows are written alone, as arrays, and counted by position.
//! - For tables and transforms, [`Reading::rewrite`] gives the whole document with each block as an array of objects.
//!
//! Sources pull their values from the text at known offsets, a row at a time, so memory does not grow with the rows.

mod children;
mod precedent;
mod writer;

use std::{
    collections::HashSet,
    io::{self, BufWriter, Seek, Write},
};

use tempfile::{SpooledData, SpooledTempFile};

pub use self::precedent::{Poll, Precedent, Precedents};
pub(crate) use self::{
    children::{Child, Children},
    writer::{Form, Halt, RowWriter},
};
use crate::{Document, Error, Input, Path, ReadOptions, Step, input::SMALL_STREAM};

/// Bytes gathered for each write to the temporary file.
const WRITE_BYTES: usize = 64 << 10;

/// How to gather the rows of a document whose format does not write each as an object.
///
/// ```
/// use jhound_analyzer::{Input, Options, Precedent};
///
/// let input = Input::bytes("rain.json", r#"{"day": ["Mon", "Tue"], "mm": [0, 2.5]}"#);
/// let options = Options::default();
/// let document = input.open(&options.read).next().unwrap().result?;
/// let reading = document.inspect(&options, &Precedent::default())?.reading.unwrap();
/// let rows = reading.rewrite(&document)?;
/// assert_eq!(rows.read(0..100)?, br#"[{"day":"Mon","mm":0},{"day":"Tue","mm":2.5}]"#);
/// # Ok::<(), jhound_analyzer::Error>(())
/// ```
pub struct Reading {
    /// Empty where the rows are the records.
    pub(crate) rows: Path,
    pub(crate) columns: Columns,
    /// In any order.
    pub(crate) blocks: Vec<Block>,
    /// The paths of the document that the rows are made from.
    pub(crate) covers: Vec<Path>,
    pub(crate) arrangement: Arrangement,
    pub(crate) is_described: bool,
}

/// How the rows lie in the document.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrangement {
    /// Each is an array at the rows' path that lacks only its names, so it can be counted where it lies.
    InPlace,
    /// They must be written out to be counted.
    Scattered,
}

/// A value of the document that a rewriting replaces.
pub(crate) struct Block {
    /// Where the value starts. At the start of the document, it stands for all records.
    pub(crate) offset: u64,
    /// Where its key starts, and the key that takes its place.
    pub(crate) renamed: Option<(u64, &'static str)>,
    /// None for a value that has gone into the rows of another block, and becomes null.
    pub(crate) source: Option<Box<dyn RowSource>>,
}

impl Block {
    pub(crate) fn of(offset: u64, source: impl RowSource + 'static) -> Self {
        Self { offset, renamed: None, source: Some(Box::new(source)) }
    }

    pub(crate) fn spent(offset: u64) -> Self {
        Self { offset, renamed: None, source: None }
    }
}

/// Gathers the rows of one block.
pub(crate) trait RowSource: Send + Sync {
    fn write_rows(&self, document: &Document, out: &mut RowWriter<'_>) -> Result<(), Halt>;
}

/// The names of the columns, all different.
#[derive(Default)]
pub(crate) struct Columns {
    pub(crate) names: Vec<String>,
    taken: HashSet<String>,
    /// The positions of the columns that the format fills with its own codes and labels, in order.
    pub(crate) coded: Vec<usize>,
}

impl Columns {
    /// Adds a column, with its position after its name if that is taken. Gives the position.
    pub(crate) fn add(&mut self, name: impl Into<String>) -> usize {
        let mut name = name.into();
        while !self.taken.insert(name.clone()) {
            name = format!("{name}_{}", self.names.len());
        }
        self.names.push(name);
        self.names.len() - 1
    }

    /// The same for a column of the format's own codes or labels.
    pub(crate) fn add_coded(&mut self, name: impl Into<String>) -> usize {
        self.coded.push(self.names.len());
        self.add(name)
    }
}

impl<S: Into<String>> FromIterator<S> for Columns {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut columns = Self::default();
        for name in names {
            columns.add(name);
        }
        columns
    }
}

/// The name of a column that has none.
pub(crate) fn unnamed_column(position: usize) -> String {
    format!("column {}", position + 1)
}

impl Reading {
    /// Rows that take the place of the value at a path.
    pub(crate) fn replacing(container: Path, columns: Columns, block: Block) -> Self {
        let mut rows = container.clone();
        if !rows.0.is_empty() {
            rows.0.push(Step::Item);
        }
        Self {
            rows,
            columns,
            blocks: vec![block],
            covers: vec![container],
            arrangement: Arrangement::Scattered,
            is_described: false,
        }
    }

    /// Where the rows are in the [rewritten](Self::rewrite) document. It is empty if they are its records.
    pub fn rows(&self) -> &Path {
        &self.rows
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns.names
    }

    /// Whether all that lies round the rows is there to describe them, as the dimensions of a cube are.
    pub fn is_described(&self) -> bool {
        self.is_described
    }

    /// The document that this reading was made from, with an object for each row. Values keep their spelling.
    pub fn rewrite(&self, document: &Document) -> Result<Document, Error> {
        self.write_out(document, Form::Objects)
    }

    pub(crate) fn write_out(&self, document: &Document, form: Form) -> Result<Document, Error> {
        let mut out = BufWriter::with_capacity(WRITE_BYTES, SpooledTempFile::new(SMALL_STREAM));
        self.write(document, &mut RowWriter::new(&self.columns, form, document.options.max_size, &mut out))?;
        let input = match out.into_inner().map_err(io::Error::from)?.into_inner() {
            SpooledData::InMemory(bytes) => Input::bytes("rows", bytes.into_inner()),
            SpooledData::OnDisk(mut file) => {
                file.flush().and_then(|()| file.rewind())?;
                Input::handle("rows", file)
            }
        };
        let options = ReadOptions { encoding: None, lines: false, ..document.options.clone() };
        input.open(&options).next().map_or_else(|| Err(children::changed()), |outcome| outcome.result)
    }

    /// For offsets in the [rewritten](Self::rewrite) document, those in `document` of the values that stand there.
    pub fn origins(&self, document: &Document, offsets: &[u64]) -> Result<Vec<u64>, Error> {
        self.origins_in(document, Form::Objects, offsets)
    }

    /// The rows are gathered again as far as the last offset, since a map of all offsets would grow with them.
    pub(crate) fn origins_in(&self, document: &Document, form: Form, offsets: &[u64]) -> Result<Vec<u64>, Error> {
        if offsets.is_empty() {
            return Ok(Vec::new());
        }
        let mut nowhere = io::sink();
        let mut writer = RowWriter::new(&self.columns, form, u64::MAX, &mut nowhere);
        writer.trace(offsets);
        self.write(document, &mut writer)?;
        Ok(offsets.iter().map(|&offset| writer.origin_of(offset).unwrap_or(document.start)).collect())
    }

    fn write(&self, document: &Document, out: &mut RowWriter<'_>) -> Result<(), Error> {
        let written = match out.form() {
            Form::Objects if !self.rows.0.is_empty() => self.write_in_place(document, out),
            _ => {
                let sources = self.blocks.iter().filter_map(|block| block.source.as_deref());
                out.array(|out| sources.into_iter().try_for_each(|source| source.write_rows(document, out)))
            }
        };
        match written {
            Ok(()) | Err(Halt::Traced) => Ok(()),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    fn write_in_place(&self, document: &Document, out: &mut RowWriter<'_>) -> Result<(), Halt> {
        let mut blocks: Vec<_> = self.blocks.iter().collect();
        blocks.sort_by_key(|block| block.offset);
        let mut copied = document.start;
        for block in blocks {
            out.copy(document, copied..block.renamed.map_or(block.offset, |(key, _)| key))?;
            if let Some((_, key)) = block.renamed {
                out.text(format!("\"{key}\":").as_bytes())?;
            }
            match &block.source {
                Some(source) => out.array(|out| source.write_rows(document, out))?,
                None => out.text(b"null")?,
            }
            copied = children::end_of_value(document, block.offset)?;
        }
        out.copy(document, copied..document.text.len()?)
    }
}
