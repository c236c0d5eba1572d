//! Where a body waits to be read.

use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    sync::atomic::{AtomicU64, Ordering},
};

use jhound_model::Packing;

/// Most documents are smaller than this, and never touch the disk.
const IN_MEMORY: usize = 256 << 10;

/// The bytes of a download.
#[derive(Debug)]
pub enum Spool {
    /// A small body.
    Memory(Vec<u8>),
    /// A large one, in a temporary file with no name: however the process ends, nothing is left behind.
    File(File),
}

impl Spool {
    /// Another handle on the same bytes.
    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(match self {
            Self::Memory(bytes) => Self::Memory(bytes.clone()),
            Self::File(file) => Self::File(file.try_clone()?),
        })
    }

    /// The first bytes, which tell whether the rest is packed.
    pub fn head(&mut self) -> io::Result<Vec<u8>> {
        self.first(Packing::MAGIC_LEN)
    }

    /// Writes all of it somewhere else.
    pub fn copy_to(&mut self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => out.write_all(bytes),
            Self::File(file) => {
                file.rewind()?;
                io::copy(file, out).map(drop)
            }
        }
    }

    pub(crate) fn first(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut first = Vec::new();
        self.reader()?.take(count as u64).read_to_end(&mut first)?;
        self.rewind()?;
        Ok(first)
    }

    /// Reads it from its start.
    pub fn reader(&mut self) -> io::Result<Box<dyn Read + '_>> {
        self.rewind()?;
        Ok(match self {
            Self::Memory(bytes) => Box::new(&bytes[..]),
            Self::File(file) => Box::new(file),
        })
    }

    /// Leaves a file ready to be read from its start.
    pub fn rewind(&mut self) -> io::Result<()> {
        match self {
            Self::Memory(_) => Ok(()),
            Self::File(file) => file.rewind(),
        }
    }
}

/// Spools and hashes. It writes on the async thread: a write to the page cache is quicker than a hand-over.
pub(super) struct Spooler<'a> {
    received: &'a AtomicU64,
    spool: Spool,
    hasher: blake3::Hasher,
}

impl<'a> Spooler<'a> {
    pub(super) fn new(received: &'a AtomicU64) -> Self {
        Self { received, spool: Spool::Memory(Vec::new()), hasher: blake3::Hasher::new() }
    }

    /// The bytes, their number and their hash.
    pub(super) fn finish(mut self) -> io::Result<(Spool, u64, String)> {
        self.spool.rewind()?;
        Ok((self.spool, self.hasher.count(), self.hasher.finalize().to_string()))
    }
}

impl Write for Spooler<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hasher.update(bytes);
        self.received.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        match &mut self.spool {
            Spool::Memory(held) if held.len() + bytes.len() <= IN_MEMORY => held.extend_from_slice(bytes),
            Spool::Memory(held) => {
                let mut file = tempfile::tempfile()?;
                file.write_all(held)?;
                file.write_all(bytes)?;
                self.spool = Spool::File(file);
            }
            Spool::File(file) => file.write_all(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
