//! Hands batches from the thread that reads to the thread that writes.
//!
//! It is bounded in bytes, where a bounded channel would let several rows of many megabytes pile up.

use std::sync::mpsc::{Receiver, Sender, channel};

use super::Batch;
use crate::{Error, Result};

/// Enough that neither side idles while the other has a slow moment.
const BACKLOG_BYTES: usize = 6 * Batch::BYTES;

pub struct Outbox {
    batches: Sender<Batch>,
    /// The size of each batch that has been written.
    written: Receiver<usize>,
    backlog: usize,
}

pub struct Inbox {
    batches: Receiver<Batch>,
    written: Sender<usize>,
}

pub fn queue() -> (Outbox, Inbox) {
    let batches = channel();
    let written = channel();
    (Outbox { batches: batches.0, written: written.1, backlog: 0 }, Inbox { batches: batches.1, written: written.0 })
}

impl Outbox {
    pub fn send(&mut self, batch: Batch) -> Result<()> {
        self.backlog += batch.bytes();
        self.batches.send(batch).map_err(|_| Error::Stopped)?;
        while self.backlog > BACKLOG_BYTES {
            self.backlog -= self.written.recv().map_err(|_| Error::Stopped)?;
        }
        Ok(())
    }
}

impl Inbox {
    /// Writes batches until the outbox is dropped. An error stops the sender too.
    pub fn serve(self, mut write: impl FnMut(Batch) -> Result<()>) -> Result<()> {
        for batch in self.batches {
            let bytes = batch.bytes();
            write(batch)?;
            // The sender does not wait to hear of its last batches.
            let _ = self.written.send(bytes);
        }
        Ok(())
    }
}
