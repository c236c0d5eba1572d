//! Where each row of a mapped table starts in the inputs, so that a message about it can give the line.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    sync::Arc,
};

use crate::{Error, Result, plan::corpus::Corpus};

/// A document by its place among the inputs, and an offset in its text.
#[derive(Clone, Copy, Default)]
pub struct RowStart {
    pub document: usize,
    pub offset: u64,
}

const BYTES_PER_ROW: usize = 2 * size_of::<u64>();

/// The starts so far. They wait on disk, since there may be any number.
pub struct Recorder(BufWriter<File>);

impl Recorder {
    pub fn new() -> io::Result<Self> {
        tempfile::tempfile().map(BufWriter::new).map(Self)
    }

    pub fn add(&mut self, start: RowStart) -> io::Result<()> {
        self.0.write_all([start.document as u64, start.offset].map(u64::to_le_bytes).as_flattened())
    }

    pub fn finish(self, corpus: Arc<Corpus>) -> io::Result<RowStarts> {
        Ok(RowStarts { file: self.0.into_inner()?, corpus })
    }
}

pub struct RowStarts {
    file: File,
    corpus: Arc<Corpus>,
}

impl RowStarts {
    /// Gives a misfit the input and the line of its row. Rows count from 0.
    pub fn locate(&self, error: Error, row: u64) -> Error {
        let (Error::Misfit { value, place, .. }, Ok(start)) = (&error, self.start_of(row)) else { return error };
        let located: Result<()> = self.corpus.sources.each(|position, _, document| {
            if position != start.document {
                return Ok(());
            }
            let line = self.corpus.documents[position].line_of(document, start.offset)?;
            Err(Error::Misfit { value: value.clone(), place: place.clone(), line })
        });
        located.err().unwrap_or(error)
    }

    fn start_of(&self, row: u64) -> io::Result<RowStart> {
        let mut file = &self.file;
        let mut numbers = [[0; size_of::<u64>()]; 2];
        file.seek(SeekFrom::Start(row * BYTES_PER_ROW as u64))?;
        file.read_exact(numbers.as_flattened_mut())?;
        let [document, offset] = numbers.map(u64::from_le_bytes);
        Ok(RowStart { document: document as usize, offset })
    }
}
