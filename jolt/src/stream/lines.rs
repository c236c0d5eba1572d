//! Finds the rows of JSON Lines that has no bad line, which takes no scan.

use jhound_analyzer::Document;

use super::batch::{Batch, Batcher};
use crate::error::Error;

/// The size of a batch, so that what is read is still in the cache when it is transformed.
const READ_BYTES: u64 = 128 << 10;

pub fn cut(document: &Document, rows: &mut Batcher<impl FnMut(Batch) -> Result<(), Error>>) -> Result<(), Error> {
    let mut offset = document.start();
    // Where the line in hand has its first byte that is no space.
    let mut start = None;
    loop {
        let bytes = document.read(offset..offset + READ_BYTES)?;
        let mut from = 0;
        if bytes.is_empty() {
            return start.map_or(Ok(()), |start| rows.add(start..offset, None));
        }
        for end in memchr::memchr2_iter(b'\n', b'\r', &bytes).chain([bytes.len()]) {
            let text = bytes[from..end].trim_ascii_start();
            start = start.or((!text.is_empty()).then(|| offset + (end - text.len()) as u64));
            if let Some(start) = start.take_if(|_| end < bytes.len()) {
                rows.add(start..offset + end as u64, None)?;
            }
            from = end + 1;
        }
        offset += bytes.len() as u64;
    }
}
