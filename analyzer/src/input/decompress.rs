//! Compressed streams as plain bytes, under one limit on size.

use std::{
    io::{self, BufRead, BufReader, Read, Seek},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;

use super::{
    Packing,
    bytes::{Bytes, BytesReader},
};
use crate::{Cause, Error, Failure};

/// The most packings round one document, and the most zips round one zip. A file can be made that unpacks to itself.
pub(super) const MOST_LAYERS: usize = 8;

/// The bytes that an input may still unpack to. All its members and layers draw on the same.
#[derive(Clone)]
pub(super) struct Allowance {
    used: Arc<AtomicU64>,
    max_size: u64,
}

impl Allowance {
    pub(super) fn new(max_size: u64) -> Self {
        Self { used: Arc::default(), max_size }
    }

    /// A stream that fails once the allowance is used up, where `Read::take` would end quietly.
    pub(super) fn limit<R: Read>(&self, stream: R) -> impl Read + use<R> {
        Limited { stream, allowance: self.clone() }
    }
}

struct Limited<R> {
    stream: R,
    allowance: Allowance,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Allowance { used, max_size } = &self.allowance;
        if used.load(Ordering::Relaxed) <= *max_size {
            let count = self.stream.read(buffer)?;
            if used.fetch_add(count as u64, Ordering::Relaxed) + count as u64 <= *max_size {
                return Ok(count);
            }
        }
        let detail = format!("it unpacks to over {max_size} bytes; --max-size raises the limit");
        Err(io::Error::other(Error::from(Failure::new(Cause::TooLarge, detail))))
    }
}

/// Takes off every compression. What is left is a document or a zip.
pub(super) fn decompress(mut bytes: Arc<Bytes>, allowance: &Allowance) -> Result<Arc<Bytes>, Error> {
    for _ in 0..=MOST_LAYERS {
        let Some(packing) = bytes.packing_at(0)? else { return Ok(bytes) };
        let source = BufReader::with_capacity(64 << 10, bytes.reader(0));
        let Some(decoder) = decoder(packing, source)? else { return Ok(bytes) };
        let streams = Streams { bytes, packing, decoder: Some(decoder) };
        bytes = Arc::new(Bytes::spool(Box::new(allowance.limit(streams)), damaged)?);
    }
    Err(too_many_layers())
}

pub(super) fn too_many_layers() -> Error {
    Failure::new(Cause::TooDeep, format!("it is packed in over {MOST_LAYERS} layers")).into()
}

pub(super) fn damaged(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Failure::new(Cause::Truncated, "the compressed data stops early").into(),
        io::ErrorKind::Unsupported => {
            Failure::new(Cause::Binary, format!("jhound cannot unpack it ({error}); unpack it first")).into()
        }
        io::ErrorKind::OutOfMemory => error.into(),
        _ => Failure::new(Cause::Binary, format!("the compressed data is damaged: {error}")).into(),
    }
}

type Source = BufReader<BytesReader>;

/// Reads one compressed stream, and gives back its source at the byte after it.
trait Decoder: Read + Send {
    fn into_source(self: Box<Self>) -> Source;
}

impl Decoder for GzDecoder<Source> {
    fn into_source(self: Box<Self>) -> Source {
        self.into_inner()
    }
}

impl Decoder for zstd::Decoder<'static, Source> {
    fn into_source(self: Box<Self>) -> Source {
        self.finish()
    }
}

impl Decoder for BzDecoder<Source> {
    fn into_source(self: Box<Self>) -> Source {
        self.into_inner()
    }
}

impl Decoder for XzReader<Source> {
    fn into_source(self: Box<Self>) -> Source {
        self.into_inner()
    }
}

/// None for a zip, which is no stream.
fn decoder(packing: Packing, source: Source) -> io::Result<Option<Box<dyn Decoder>>> {
    Ok(Some(match packing {
        Packing::Gzip => Box::new(GzDecoder::new(source)),
        Packing::Zstd => Box::new(zstd::Decoder::with_buffer(source)?.single_frame()),
        Packing::Bzip2 => Box::new(BzDecoder::new(source)),
        Packing::Xz => {
            let reads_many_streams = false;
            Box::new(XzReader::new(source, reads_many_streams))
        }
        Packing::Zip => return Ok(None),
    }))
}

/// Compressed streams back to back, as one. Run `gzip -d`, it ignores other bytes after the last, such as a tape's
/// padding or a web server's line end, where the libraries' own readers of many streams call them damage.
struct Streams {
    bytes: Arc<Bytes>,
    packing: Packing,
    decoder: Option<Box<dyn Decoder>>,
}

impl Read for Streams {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut current) = self.decoder.take() {
            let count = current.read(buffer);
            if buffer.is_empty() || !matches!(count, Ok(0)) {
                self.decoder = Some(current);
                return count;
            }
            let mut source = current.into_source();
            skip_zeros(&mut source)?;
            if self.bytes.packing_at(source.stream_position()?)? == Some(self.packing) {
                self.decoder = decoder(self.packing, source)?;
            }
        }
        Ok(0)
    }
}

fn skip_zeros(source: &mut Source) -> io::Result<()> {
    loop {
        match source.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(()),
            zeros => source.consume(zeros),
        }
    }
}
