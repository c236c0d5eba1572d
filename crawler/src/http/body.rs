//! Reading a body within limits of size and time.

use std::{io::Write, time::Duration};

use flate2::write::MultiGzDecoder;
use jhound_model::{Cause, Fault};
use reqwest::{Response, header::CONTENT_ENCODING};
use tokio::time::{Instant, timeout_at};

use super::{classify::transport_error, headers::text_of};
use crate::error::RequestError;

/// Bytes a second. Without it a server could hold a connection for ever by sending a byte now and then.
const MINIMUM_RATE: f64 = 256.0;

/// How much is unpacked at a time. Deflate grows at most a thousandfold, so this bounds what is held.
const PIECE: usize = 4 << 10;

/// Copies a body into `sink`, undoing gzip. Past `limit` bytes it stops, with the first `limit` in the sink.
pub(super) async fn read(
    response: &mut Response,
    sink: &mut impl Write,
    limit: u64,
    timeout: Duration,
) -> Result<(), RequestError> {
    let mut sink = Limited { sink, limit, written: 0 };
    let encoding = text_of(response, CONTENT_ENCODING).unwrap_or_default();
    let mut says_gzip = encoding.to_ascii_lowercase().contains("gzip");
    let mut decoder = None;
    let quota = (MINIMUM_RATE * timeout.as_secs_f64()) as usize;
    let mut deadline = Instant::now() + timeout;
    let mut received = 0;

    loop {
        let next = timeout_at(deadline, response.chunk()).await;
        let next = next.map_err(|_| Fault::new(Cause::Timeout, format!("next to nothing came for {timeout:?}")))?;
        let Some(chunk) = next.map_err(|error| transport_error(&error, response.url()))? else { break };
        let Some(&first) = chunk.first() else { continue };

        // Servers label plain bytes as gzip, and no JSON text begins with this byte.
        if std::mem::take(&mut says_gzip) && first == 0x1f {
            decoder = Some(MultiGzDecoder::new(Vec::new()));
        }
        match &mut decoder {
            Some(decoder) => chunk.chunks(PIECE).try_for_each(|piece| {
                decoder.write_all(piece).map_err(damaged)?;
                sink.drain(decoder.get_mut())
            })?,
            None => sink.put(&chunk)?,
        }
        received += chunk.len();
        if received >= quota {
            deadline = Instant::now() + timeout;
            received = 0;
        }
    }
    match decoder {
        Some(decoder) => sink.put(&decoder.finish().map_err(damaged)?),
        None => Ok(()),
    }
}

pub(super) fn too_large(limit: u64) -> Fault {
    Fault::new(Cause::TooLarge, format!("larger than {limit} bytes; --max-size raises the limit"))
}

fn damaged(error: std::io::Error) -> Fault {
    Fault::new(Cause::Truncated, format!("its gzip encoding is cut short or damaged: {error}"))
}

struct Limited<'a, W> {
    sink: &'a mut W,
    limit: u64,
    written: u64,
}

impl<W: Write> Limited<'_, W> {
    fn put(&mut self, bytes: &[u8]) -> Result<(), RequestError> {
        let fitting = usize::try_from(self.limit - self.written).unwrap_or(usize::MAX).min(bytes.len());
        self.sink.write_all(&bytes[..fitting])?;
        self.written += fitting as u64;
        if fitting < bytes.len() { Err(too_large(self.limit).into()) } else { Ok(()) }
    }

    fn drain(&mut self, bytes: &mut Vec<u8>) -> Result<(), RequestError> {
        self.put(bytes)?;
        bytes.clear();
        Ok(())
    }
}
