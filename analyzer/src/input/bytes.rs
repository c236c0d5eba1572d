//! Bytes that can be read at any offset from any thread, wherever they came from.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use super::{
    Packing,
    in_memory::{InMemory, SMALL_FILE},
};
use crate::{Error, Failure};

/// A stream up to this size never touches the disk.
pub(crate) const SMALL_STREAM: usize = 1 << 20;
/// Bytes unpacked at a time, while other threads may be waiting for them.
const SPOOL_STEP: usize = 256 << 10;

/// Says whose fault a stream's error is.
pub(super) type MapError = fn(io::Error) -> Error;

pub(crate) enum Bytes {
    Memory(InMemory),
    File { file: File, len: u64 },
    Spool(Box<Spool>),
}

impl Bytes {
    pub(super) fn memory(bytes: Vec<u8>) -> Self {
        Self::Memory(InMemory::of(bytes))
    }

    pub(super) fn from_file(file: File) -> Result<Self, Error> {
        let metadata = file.metadata()?;
        match metadata.len() {
            // Pipes and the files of /proc report no size.
            len if len == 0 || !metadata.is_file() => Self::from_stream(Box::new(file)),
            len if len <= SMALL_FILE as u64 => {
                Ok(Self::Memory(InMemory::filled(len as usize, |buffer| read_at(&file, buffer, 0))?))
            }
            len => Ok(Self::File { file, len }),
        }
    }

    pub(super) fn from_stream(stream: Box<dyn Read + Send>) -> Result<Self, Error> {
        Self::spool(stream, Error::Io)
    }

    /// Reads a stream only as far as it is asked for. Whichever thread is ahead does the unpacking while the others
    /// scan, so the two overlap with no thread set aside for it.
    pub(super) fn spool(mut stream: Box<dyn Read + Send>, map_error: MapError) -> Result<Self, Error> {
        let head = read_head(&mut stream, map_error)?;
        if head.len() < SMALL_STREAM {
            return Ok(Self::memory(head));
        }
        let file = temporary_file()?;
        write_at(&file, &head, 0)?;
        let filled = AtomicU64::new(head.len() as u64);
        Ok(Self::Spool(Box::new(Spool {
            file,
            filled,
            map_error,
            tail: Mutex::new(Tail::Open { stream, buffer: head }),
        })))
    }

    /// Reads all of a stream now, for one that cannot be kept.
    pub(super) fn copy(mut stream: impl Read, map_error: MapError) -> Result<Self, Error> {
        let mut chunk = read_head(&mut stream, map_error)?;
        if chunk.len() < SMALL_STREAM {
            return Ok(Self::memory(chunk));
        }
        let file = temporary_file()?;
        let mut len = 0;
        while !chunk.is_empty() {
            write_at(&file, &chunk, len)?;
            len += chunk.len() as u64;
            chunk = read_head(&mut stream, map_error)?;
        }
        Ok(Self::File { file, len })
    }

    /// Fills the buffer, unless the bytes end first. Then [`Self::len`] says whether they ended well.
    pub(crate) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let available = match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { len, .. } => *len,
            Self::Spool(spool) => spool.fill_to(offset + buffer.len() as u64),
        };
        let count = available.saturating_sub(offset).min(buffer.len() as u64) as usize;
        match self {
            _ if count == 0 => {}
            Self::Memory(bytes) => buffer[..count].copy_from_slice(bytes.slice(offset, count)),
            Self::File { file, .. } => read_at(file, &mut buffer[..count], offset)?,
            Self::Spool(spool) => read_at(&spool.file, &mut buffer[..count], offset)?,
        }
        Ok(count)
    }

    /// Everything from an offset on, and the padding, if it is in memory and known to be UTF-8.
    pub(crate) fn padded_text(&self, offset: u64) -> Option<&str> {
        if let Self::Memory(bytes) = self { bytes.padded_text(offset) } else { None }
    }

    /// At most `len` bytes.
    pub(crate) fn slice(&self, offset: u64, len: usize) -> io::Result<Cow<'_, [u8]>> {
        if let Self::Memory(bytes) = self {
            return Ok(Cow::Borrowed(bytes.slice(offset, len)));
        }
        let mut buffer = vec![0; len];
        let count = self.slice_in(&mut buffer, offset, len)?.len();
        buffer.truncate(count);
        Ok(Cow::Owned(buffer))
    }

    /// The packing of what starts at an offset.
    pub(super) fn packing_at(&self, offset: u64) -> io::Result<Option<Packing>> {
        Ok(Packing::of(&self.slice(offset, Packing::MAGIC_LEN)?))
    }

    /// The same as [`Self::slice`], in a buffer that a caller keeps, and that so needs no clearing each time.
    pub(super) fn slice_in<'a>(&'a self, buffer: &'a mut Vec<u8>, offset: u64, len: usize) -> io::Result<&'a [u8]> {
        if let Self::Memory(bytes) = self {
            return Ok(bytes.slice(offset, len));
        }
        buffer.resize(len.max(buffer.len()), 0);
        let count = self.read_at(offset, &mut buffer[..len])?;
        Ok(&buffer[..count])
    }

    /// The length, unless a stream would have to be read to learn it. It then passes [`SMALL_STREAM`].
    pub(crate) fn known_len(&self) -> Option<u64> {
        match self {
            Self::Memory(bytes) => Some(bytes.len() as u64),
            Self::File { len, .. } => Some(*len),
            Self::Spool(_) => None,
        }
    }

    /// The length, or why the stream broke off.
    pub(crate) fn len(&self) -> Result<u64, Error> {
        let Self::Spool(spool) = self else { return Ok(self.known_len().unwrap_or_default()) };
        let len = spool.fill_to(u64::MAX);
        match &*spool.tail.lock().unwrap_or_else(PoisonError::into_inner) {
            Tail::Bad(failure) => Err(failure.clone().into()),
            Tail::Unreadable(kind, reason) => Err(io::Error::new(*kind, reason.clone()).into()),
            Tail::Open { .. } | Tail::Ended => Ok(len),
        }
    }

    pub(crate) fn reader(self: &Arc<Self>, offset: u64) -> BytesReader {
        BytesReader { bytes: Arc::clone(self), offset }
    }
}

fn read_head(stream: &mut impl Read, map_error: MapError) -> Result<Vec<u8>, Error> {
    let mut head = Vec::new();
    stream.take(SMALL_STREAM as u64).read_to_end(&mut head).map_err(|error| attribute(error, map_error))?;
    Ok(head)
}

/// An error that a [`BytesReader`] passed up through a decoder already says whose fault it is.
pub(super) fn attribute(error: io::Error, map_error: MapError) -> Error {
    error.downcast::<Error>().unwrap_or_else(map_error)
}

/// The file has no name, so that nothing is left behind however the process ends.
fn temporary_file() -> io::Result<File> {
    tempfile::tempfile().map_err(in_temporary_folder)
}

fn in_temporary_folder(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::new(error.kind(), format!("cannot spool to {}: {error}; TMPDIR names another folder", folder.display()))
}

pub(crate) struct Spool {
    file: File,
    filled: AtomicU64,
    map_error: MapError,
    tail: Mutex<Tail>,
}

enum Tail {
    Open { stream: Box<dyn Read + Send>, buffer: Vec<u8> },
    Ended,
    Bad(Failure),
    Unreadable(io::ErrorKind, String),
}

impl Spool {
    /// Returns how many bytes there are: at least `wanted`, unless the stream is over.
    fn fill_to(&self, wanted: u64) -> u64 {
        while self.filled.load(Ordering::Acquire) < wanted {
            let mut tail = self.tail.lock().unwrap_or_else(PoisonError::into_inner);
            let Tail::Open { stream, buffer } = &mut *tail else { break };
            if self.filled.load(Ordering::Acquire) < wanted {
                match self.extend(stream, &mut buffer[..SPOOL_STEP]) {
                    Ok(0) => *tail = Tail::Ended,
                    Ok(_) => {}
                    Err(Error::Document(failure)) => *tail = Tail::Bad(*failure),
                    Err(Error::Io(error)) => *tail = Tail::Unreadable(error.kind(), error.to_string()),
                    Err(other) => *tail = Tail::Unreadable(io::ErrorKind::Other, other.to_string()),
                }
            }
        }
        self.filled.load(Ordering::Acquire)
    }

    fn extend(&self, stream: &mut dyn Read, buffer: &mut [u8]) -> Result<usize, Error> {
        let count = stream.read(buffer).map_err(|error| attribute(error, self.map_error))?;
        write_at(&self.file, &buffer[..count], self.filled.load(Ordering::Acquire))?;
        self.filled.fetch_add(count as u64, Ordering::Release);
        Ok(count)
    }
}

/// [`Bytes`] as a stream, for the libraries that want one.
pub(crate) struct BytesReader {
    bytes: Arc<Bytes>,
    offset: u64,
}

impl Read for BytesReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read_at(self.offset, buffer).map_err(|error| io::Error::other(Error::Io(error)))?;
        if count == 0 && !buffer.is_empty() {
            self.bytes.len().map_err(io::Error::other)?;
        }
        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for BytesReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
            SeekFrom::End(step) => self.bytes.len().map_err(io::Error::other)?.checked_add_signed(step),
        };
        self.offset = offset.filter(|&offset| offset <= i64::MAX as u64).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(unix)]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset).map_err(in_temporary_folder)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let count = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
    if count == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

#[cfg(windows)]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let count = std::os::windows::fs::FileExt::seek_write(file, bytes, offset).map_err(in_temporary_folder)?;
    if count == bytes.len() { Ok(()) } else { Err(in_temporary_folder(io::ErrorKind::WriteZero.into())) }
}
