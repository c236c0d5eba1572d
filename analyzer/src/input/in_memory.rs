//! Bytes in memory.

use std::{cell::Cell, io};

use super::SMALL_STREAM;
use crate::simd::PADDING;

/// A file up to this size is read in one call.
pub(super) const SMALL_FILE: usize = 256 << 10;

thread_local! {
    /// The buffer of the last small file. For the next it needs no clearing, and it is still in the processor's cache.
    /// That saves 3% on small files.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

self_cell::self_cell! {
    /// Bytes followed by [`PADDING`] zeros, so that they can be scanned where they are.
    pub(crate) struct InMemory {
        owner: Buffer,
        #[covariant]
        dependent: Checked,
    }
}

struct Buffer {
    bytes: Vec<u8>,
    len: usize,
}

/// A small text is checked once for all its passes and for each value that is shown, which saves 4% on small files.
/// Threads share out the checking of a large one.
type Checked<'a> = Option<&'a str>;

impl InMemory {
    pub(super) fn of(bytes: Vec<u8>) -> Self {
        Self::checked(Buffer { len: bytes.len(), bytes }.padded())
    }

    pub(super) fn filled(len: usize, fill: impl FnOnce(&mut [u8]) -> io::Result<()>) -> io::Result<Self> {
        let mut buffer = Buffer { bytes: SPARE.take(), len }.padded();
        fill(&mut buffer.bytes[..len])?;
        Ok(Self::checked(buffer))
    }

    fn checked(buffer: Buffer) -> Self {
        Self::new(buffer, |Buffer { bytes, len }| {
            (*len <= SMALL_STREAM).then(|| simdutf8::compat::from_utf8(&bytes[..len + PADDING]).ok())?
        })
    }

    pub(super) fn len(&self) -> usize {
        self.borrow_owner().len
    }

    /// At most `len` bytes.
    pub(super) fn slice(&self, offset: u64, len: usize) -> &[u8] {
        let rest = &self.borrow_owner().bytes[offset.min(self.len() as u64) as usize..self.len()];
        &rest[..len.min(rest.len())]
    }

    /// Everything from an offset on, and the padding, if all is known to be UTF-8.
    #[inline]
    pub(super) fn padded_text(&self, offset: u64) -> Option<&str> {
        self.borrow_dependent().and_then(|text| text.get(offset as usize..)).filter(|rest| rest.len() >= PADDING)
    }
}

impl Buffer {
    fn padded(mut self) -> Self {
        let end = self.len + PADDING;
        self.bytes.reserve_exact(end.saturating_sub(self.bytes.len()));
        self.bytes.resize(end.max(self.bytes.len()), 0);
        self.bytes[self.len..end].fill(0);
        self
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.bytes.capacity() <= SMALL_FILE + PADDING {
            // It fails only on a thread that is ending.
            let _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.bytes)));
        }
    }
}
