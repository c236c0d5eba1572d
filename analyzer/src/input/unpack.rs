//! gzip, zstd and zip, known by their first bytes.

use std::{
    io::{self, BufReader, Read},
    sync::Arc,
};

use flate2::bufread::MultiGzDecoder;
use zip::{ZipArchive, result::ZipError};

use super::{
    bytes::{Bytes, Reader, attribute},
    names::is_json_name,
};
use crate::{Cause, Error, Failure};

/// A document's name inside a zip, and its unpacked bytes.
type Member = (Option<String>, Result<Arc<Bytes>, Error>);
type Archive = ZipArchive<BufReader<Reader>>;

pub(super) fn members(
    stored: Result<Arc<Bytes>, Error>,
    wanted: &[String],
    max_size: u64,
) -> Box<dyn Iterator<Item = Member> + Send> {
    let alone = |result| Box::new(std::iter::once((None, result)));
    let bytes = match stored.and_then(|stored| decompress(stored, max_size)) {
        Ok(bytes) if is_zip(&bytes) => bytes,
        other => return alone(other),
    };
    let (mut archive, mut listed) = match json_members(&bytes) {
        Ok(opened) => opened,
        Err(error) => return alone(Err(error)),
    };
    listed.retain(|(_, name)| wanted.is_empty() || wanted.contains(name));
    // One allowance for the whole archive, or a zip of many members could unpack to any size.
    let mut allowance = max_size;
    Box::new(listed.into_iter().map(move |(index, name)| {
        let member = archive.by_index(index).map_err(bad_zip).and_then(|member| {
            let mut limited = Limited { stream: member, left: allowance, max_size };
            let copied = Bytes::copy(&mut limited, damaged);
            allowance = limited.left;
            decompress(Arc::new(copied?), max_size)
        });
        (Some(name), member)
    }))
}

fn is_zip(bytes: &Bytes) -> bool {
    bytes.slice(0, 4).is_ok_and(|magic| matches!(&*magic, b"PK\x03\x04" | b"PK\x05\x06"))
}

/// Whether a file is a zip that can be read and has nothing for us.
pub(super) fn is_zip_without_json(path: &std::path::Path) -> bool {
    let listed = std::fs::File::open(path)
        .map_err(Error::from)
        .and_then(Bytes::from_file)
        .and_then(|bytes| json_members(&Arc::new(bytes)));
    matches!(listed, Err(Error::Document(failure)) if failure.detail == NO_JSON_MEMBER)
}

const NO_JSON_MEMBER: &str = "a zip archive with no JSON file in it";

fn json_members(bytes: &Arc<Bytes>) -> Result<(Archive, Vec<(usize, String)>), Error> {
    let archive = ZipArchive::new(BufReader::new(bytes.reader(0))).map_err(bad_zip)?;
    let mut listed = Vec::new();
    for (index, name) in archive.file_names().enumerate() {
        let name = name.map_err(bad_zip)?;
        // macOS adds a `._NAME` of metadata for each file.
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        if is_json_name(file_name) && !file_name.starts_with("._") {
            listed.push((index, name.into_owned()));
        }
    }
    if listed.is_empty() {
        return Err(Failure::new(Cause::Binary, NO_JSON_MEMBER).into());
    }
    Ok((archive, listed))
}

fn decompress(bytes: Arc<Bytes>, max_size: u64) -> Result<Arc<Bytes>, Error> {
    let packed = || BufReader::with_capacity(64 << 10, bytes.reader(0));
    let stream: Box<dyn Read + Send> = match *bytes.slice(0, 4)? {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(packed())),
        // The second pattern is a skippable frame, which pzstd writes first.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => Box::new(zstd::Decoder::with_buffer(packed())?),
        _ => return Ok(Arc::clone(&bytes)),
    };
    Ok(Arc::new(Bytes::spool(Box::new(Limited { stream, left: max_size, max_size }), damaged)?))
}

fn damaged(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Failure::new(Cause::Truncated, "the compressed data stops early"),
        _ => Failure::new(Cause::Binary, format!("the compressed data is damaged: {error}")),
    }
    .into()
}

fn bad_zip(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => attribute(error, damaged),
        other => {
            Failure::new(Cause::Binary, format!("a zip archive that is cut short, damaged or locked: {other}")).into()
        }
    }
}

/// Fails, where `Read::take` would end quietly.
struct Limited<R> {
    stream: R,
    left: u64,
    max_size: u64,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        if count as u64 > self.left {
            self.left = 0;
            let detail = format!("it unpacks to over {} bytes; --max-size raises the limit", self.max_size);
            return Err(io::Error::other(Error::from(Failure::new(Cause::TooLarge, detail))));
        }
        self.left -= count as u64;
        Ok(count)
    }
}
