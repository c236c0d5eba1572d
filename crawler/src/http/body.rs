//! Reading a body within limits of size and time.

use std::{
    io::{self, BufRead, BufReader, Cursor, Read, Write},
    time::Duration,
};

use futures_util::{StreamExt, stream::try_unfold};
use jhound_model::{Cause, Fault};
use reqwest::{
    Response, Version,
    header::{CONTENT_ENCODING, CONTENT_LENGTH, TRANSFER_ENCODING},
};
use serde::de::IgnoredAny;
use tokio::{
    io::AsyncBufReadExt,
    time::{Instant, timeout_at},
};
use tokio_util::io::StreamReader;

use super::{
    allowance::Allowance,
    classify::{ends_early, transport_error},
    encoding::decoded,
    headers::text_of,
};
use crate::error::RequestError;

/// Bytes a second. Without it a server could hold a connection until `--max-time` by sending a byte now and then.
const MINIMUM_RATE: f64 = 256.0;

/// What bounds one body.
pub(super) struct Limits {
    /// In bytes, once its encoding is undone.
    pub(super) size: u64,
    /// How long it may come at less than the minimum rate.
    pub(super) stall: Duration,
    pub(super) time: Allowance,
}

/// How a body ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Orderly,
    /// It had no stated length, and TLS ended without a goodbye. Many servers end so, and so does a broken connection.
    Abrupt,
}

/// Copies a body into `sink`, undoing its encoding. Past the size limit it stops, with all up to it in the sink.
pub(super) async fn read(
    response: &mut Response,
    sink: &mut impl Write,
    limits: Limits,
) -> Result<Ending, RequestError> {
    let encoding = text_of(response, CONTENT_ENCODING).unwrap_or_default();
    let mut wire = Wire::new(response, &limits);
    let copied = copy(&mut wire, &encoding, sink, limits.size).await;
    // To a decoder, a failure of the connection is only an early end.
    if let Some(failure) = wire.failure {
        return Err(failure);
    }
    match copied {
        Ok(()) => Ok(wire.ending),
        Err(CopyError::Decoding) if wire.ending == Ending::Abrupt => Err(broken_off().into()),
        Err(CopyError::Decoding) => {
            Err(Fault::new(Cause::Truncated, format!("its {encoding:.40} encoding is cut short or damaged")).into())
        }
        Err(CopyError::TooLarge) => Err(too_large(limits.size).into()),
        Err(CopyError::Writing(error)) => Err(error.into()),
    }
}

enum CopyError {
    Decoding,
    TooLarge,
    Writing(io::Error),
}

async fn copy(wire: &mut Wire<'_>, encoding: &str, sink: &mut impl Write, mut room: u64) -> Result<(), CopyError> {
    let chunks =
        try_unfold(wire, |wire| async { io::Result::Ok(wire.next().await.map(|chunk| (Cursor::new(chunk), wire))) });
    let mut body = decoded(Box::pin(StreamReader::new(chunks.fuse())), encoding).await.or(Err(CopyError::Decoding))?;
    loop {
        let piece = body.fill_buf().await.or(Err(CopyError::Decoding))?;
        if piece.is_empty() {
            return Ok(());
        }
        let fitting = piece.len().min(room.try_into().unwrap_or(usize::MAX));
        sink.write_all(&piece[..fitting]).map_err(CopyError::Writing)?;
        if fitting < piece.len() {
            return Err(CopyError::TooLarge);
        }
        room -= fitting as u64;
        body.consume(fitting);
        // A few bytes can unpack to gigabytes, with no wait for the network in between.
        tokio::task::consume_budget().await;
    }
}

/// The bytes of a body as they arrive, for as long as they arrive in time.
struct Wire<'a> {
    response: &'a mut Response,
    stall: Duration,
    time: Allowance,
    started: Instant,
    /// When the minimum rate was last met, and the bytes since then.
    progressed: Instant,
    received: usize,
    ending: Ending,
    failure: Option<RequestError>,
}

impl<'a> Wire<'a> {
    fn new(response: &'a mut Response, &Limits { stall, time, .. }: &Limits) -> Self {
        let now = Instant::now();
        Self {
            response,
            stall,
            time,
            started: now,
            progressed: now,
            received: 0,
            ending: Ending::Orderly,
            failure: None,
        }
    }

    /// `None` at the end, and on a failure, which is kept.
    async fn next(&mut self) -> Option<impl AsRef<[u8]> + use<>> {
        let stalls_at = self.progressed + self.stall;
        let runs_out_at = self.started + self.time.left();
        let failure = match timeout_at(stalls_at.min(runs_out_at), self.response.chunk()).await {
            // A time-out never fires while there is always a chunk at hand.
            Ok(Ok(Some(_))) | Err(_) if Instant::now() >= runs_out_at => self.time.fault().into(),
            Ok(Ok(chunk)) => return chunk.inspect(|chunk| self.count(chunk.len())),
            Ok(Err(error)) if ends_early(&error) && ends_with_connection(self.response) => {
                self.ending = Ending::Abrupt;
                return None;
            }
            Ok(Err(error)) => transport_error(&error, self.response.url()),
            Err(_) => {
                Fault::new(Cause::Timeout, format!("the download had all but stopped for {:?}", self.stall)).into()
            }
        };
        self.failure = Some(failure);
        None
    }

    fn count(&mut self, bytes: usize) {
        self.received += bytes;
        if self.received as f64 >= MINIMUM_RATE * self.stall.as_secs_f64() {
            self.progressed = Instant::now();
            self.received = 0;
        }
    }
}

fn ends_with_connection(response: &Response) -> bool {
    let is_framed = [CONTENT_LENGTH, TRANSFER_ENCODING].iter().any(|name| response.headers().contains_key(name));
    response.version() <= Version::HTTP_11 && !is_framed
}

/// For a body that ended [abruptly](Ending::Abrupt): fails if it is JSON that stops short. Other faults are its own.
pub(super) fn check_whole(body: impl Read) -> Result<(), RequestError> {
    const MARK: &[u8] = "\u{feff}".as_bytes();
    let mut body = BufReader::new(body);
    match body.fill_buf()? {
        [] => return Err(broken_off().into()),
        head if head.starts_with(MARK) => body.consume(MARK.len()),
        _ => {}
    }
    match serde_json::Deserializer::from_reader(body).into_iter::<IgnoredAny>().find_map(Result::err) {
        Some(error) if error.is_eof() => Err(broken_off().into()),
        _ => Ok(()),
    }
}

fn broken_off() -> Fault {
    Fault::new(Cause::ConnectionLost, "the answer broke off before its end")
}

pub(super) fn too_large(limit: u64) -> Fault {
    Fault::new(Cause::TooLarge, format!("larger than {limit} bytes; --max-size raises the limit"))
}
