//! Pages as one document: all their rows, in one envelope.

use std::{
    collections::HashSet,
    io::{self, BufWriter, Read, Seek, Write},
};

use jhound_analyzer::ReadOptions;
use jhound_crawler::Spool;
use jhound_model::{Cause, Fault};
use serde_json::Value;
use tempfile::SpooledTempFile;

use super::{
    Result,
    envelope::Envelope,
    incomplete,
    page::{Page, Place},
};

/// Rows up to this size never touch the disk.
const IN_MEMORY: usize = 256 << 10;

pub(super) struct Joined {
    envelope: Envelope,
    place: Place,
    text: SpooledTempFile,
    /// The text is UTF-8, and needs a byte-order mark to be read as that where another encoding is named.
    needs_mark: bool,
    /// Of each page's rows.
    hashes: HashSet<blake3::Hash>,
    rows: u64,
    pages: u32,
    bytes: u64,
    max_size: u64,
}

impl Joined {
    /// With no rows yet, not even those of the first page.
    pub(super) fn new(first: &Page, options: &ReadOptions, max_size: u64) -> Self {
        Self {
            envelope: Envelope::new(first),
            place: first.place.clone(),
            text: SpooledTempFile::new(IN_MEMORY),
            needs_mark: options.encoding.is_some(),
            hashes: HashSet::new(),
            rows: 0,
            pages: 0,
            bytes: 0,
            max_size,
        }
    }

    pub(super) fn rows(&self) -> u64 {
        self.rows
    }

    pub(super) fn pages(&self) -> u32 {
        self.pages
    }

    /// Takes a page's rows, up to `most` of them.
    pub(super) fn add(&mut self, page: &Page, most: u64) -> Result<()> {
        self.pages += 1;
        if page.place == self.place {
            self.envelope.add(page)?;
        }
        if page.row_count() > 0 {
            self.add_rows(page, most)?;
        }
        if self.bytes > self.max_size {
            let detail = format!("its pages are larger than {} bytes; --max-size raises the limit", self.max_size);
            return Err(Fault::new(Cause::TooLarge, detail).into());
        }
        Ok(())
    }

    fn add_rows(&mut self, page: &Page, most: u64) -> Result<()> {
        if self.rows > 0 {
            self.text.write_all(if self.place == Place::Lines { b"\n" } else { b",\n" })?;
        }
        let mut hasher = blake3::Hasher::new();
        self.rows += page.write_rows(u64::MAX, |text| hasher.write_all(text))?.min(most);
        if !self.hashes.insert(hasher.finalize()) {
            return Err(incomplete(format!("page {} has the rows of an earlier one", self.pages)).into());
        }
        page.write_rows(most, |text| {
            self.bytes += text.len() as u64;
            self.text.write_all(text)
        })?;
        Ok(())
    }

    /// The document, and the hasher that has seen it.
    pub(super) fn finish(mut self) -> io::Result<(Spool, blake3::Hasher)> {
        let (before, after) = self.text_round_rows();
        let mark = if self.needs_mark { "\u{feff}" } else { "" };
        self.text.rewind()?;
        let mut whole = mark.as_bytes().chain(before.as_bytes()).chain(self.text).chain(after.as_bytes());
        let mut file = BufWriter::with_capacity(IN_MEMORY, tempfile::tempfile()?);
        io::copy(&mut whole, &mut file)?;
        let mut spool = Spool::File(file.into_inner()?);
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(spool.reader()?)?;
        spool.rewind()?;
        Ok((spool, hasher))
    }

    fn text_round_rows(&mut self) -> (String, String) {
        if self.place == Place::Lines {
            return (String::new(), "\n".into());
        }
        let mut envelope = self.envelope.take(self.rows);
        // No text holds its own hash.
        let stand_in = Value::from(blake3::hash(envelope.to_string().as_bytes()).to_string());
        *envelope.pointer_mut(&self.place.pointer()).expect("the way to the rows is kept") =
            vec![stand_in.clone()].into();
        let text = envelope.to_string();
        let (before, after) = text.split_once(&stand_in.to_string()).expect("it was just put there");
        (before.to_owned(), format!("{after}\n"))
    }
}
