//! Undoing `Content-Encoding`. Only gzip is asked for, but servers send what they have.

use std::{
    io::{self, Cursor},
    pin::Pin,
};

use async_compression::tokio::bufread::{BrotliDecoder, DeflateDecoder, GzipDecoder, ZlibDecoder};
use futures_util::{StreamExt, stream::try_unfold};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio_util::io::StreamReader;

pub(super) type Reader<'a> = Pin<Box<dyn AsyncBufRead + Send + 'a>>;

/// How much is unpacked at a time.
const PIECE: usize = 64 << 10;
/// A proxy may pack what its server has packed. Each further layer would multiply the work that a few bytes can cause.
const MOST_LAYERS: usize = 2;
/// So many bytes of a packed body are never all text.
const HEAD_LEN: u64 = 32;
const GZIP_FIRST_BYTE: u8 = 0x1f;

/// The body with the encodings that a header lists undone. Any other is left for the analyzer, which knows zstd.
pub(super) async fn decoded<'a>(mut body: Reader<'a>, header: &str) -> io::Result<Reader<'a>> {
    let header = header.to_ascii_lowercase();
    let known = header.rsplit(',').map(str::trim).filter(|name| matches!(*name, "gzip" | "x-gzip" | "deflate" | "br"));
    let layers: Vec<_> = known.take(MOST_LAYERS).collect();
    for name in layers {
        let mut head = Vec::new();
        (&mut body).take(HEAD_LEN).read_to_end(&mut head).await?;
        let whole = Box::pin(Cursor::new(head.clone()).chain(body));
        // Servers put these labels on plain bytes, and send `deflate` both with zlib's wrapping and without.
        body = match (name, head.first().copied()) {
            ("gzip" | "x-gzip" | "deflate", Some(GZIP_FIRST_BYTE)) => gzip_members(whole),
            ("deflate", Some(first)) if starts_zlib(first) => buffered(ZlibDecoder::new(whole)),
            ("deflate", Some(_)) if !is_plain(&head) => buffered(DeflateDecoder::new(whole)),
            ("br", Some(_)) if !is_plain(&head) => buffered(BrotliDecoder::new(whole)),
            _ => whole,
        };
    }
    Ok(body)
}

fn buffered<'a>(decoder: impl AsyncRead + Send + 'a) -> Reader<'a> {
    Box::pin(BufReader::with_capacity(PIECE, decoder))
}

/// Reads one member after another, and stops at whatever follows the last: padding, or a line end.
fn gzip_members(body: Reader<'_>) -> Reader<'_> {
    let pieces = try_unfold(GzipDecoder::new(body), |mut member| async {
        let mut piece = Vec::with_capacity(PIECE);
        while member.read_buf(&mut piece).await? == 0 {
            let mut rest = member.into_inner();
            if rest.fill_buf().await?.first() != Some(&GZIP_FIRST_BYTE) {
                return io::Result::Ok(None);
            }
            member = GzipDecoder::new(rest);
        }
        Ok(Some((Cursor::new(piece), member)))
    });
    Box::pin(StreamReader::new(pieces.fuse()))
}

/// By RFC 1950: the method 8 in the low half, and a window of at most 32 kB in the high.
fn starts_zlib(first: u8) -> bool {
    first & 0x8f == 0x08
}

/// Whether the bytes begin as JSON or a web page does, and hold nothing but text.
fn is_plain(head: &[u8]) -> bool {
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start();
    // The head may end in the middle of a character.
    let is_utf8 = str::from_utf8(head).err().is_none_or(|error| error.error_len().is_none());
    let has_controls = head.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    matches!(head.first(), Some(b'{' | b'[' | b'<')) && is_utf8 && !has_controls
}
