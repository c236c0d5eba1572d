//! Bytes in memory.

use std::{cell::Cell, io};

use crate::lanes::PADDING;

/// A file up to this size is read in one call.
pub(super) const SMALL_FILE: usize = 256 << 10;

thread_local! {
    /// The room of the last small file. For the next it needs no clearing, and it is still in the processor's cache.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Bytes followed by [`PADDING`] zeros, so that they can be scanned where they are.
pub(crate) struct Held {
    room: Vec<u8>,
    len: usize,
}

impl Held {
    pub(super) fn new(room: Vec<u8>) -> Self {
        Self { len: room.len(), room }.padded()
    }

    pub(super) fn filled(len: usize, fill: impl FnOnce(&mut [u8]) -> io::Result<()>) -> io::Result<Self> {
        let mut held = Self { room: SPARE.take(), len }.padded();
        fill(&mut held.room[..len])?;
        Ok(held)
    }

    fn padded(mut self) -> Self {
        let end = self.len + PADDING;
        self.room.reserve_exact(end.saturating_sub(self.room.len()));
        self.room.resize(end.max(self.room.len()), 0);
        self.room[self.len..end].fill(0);
        self
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Everything from an offset on, and the padding.
    pub(super) fn padded_rest(&self, offset: u64) -> &[u8] {
        &self.room[offset.min(self.len as u64) as usize..self.len + PADDING]
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.room.capacity() <= SMALL_FILE + PADDING {
            // It fails only on a thread that is ending.
            let _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.room)));
        }
    }
}
