//! Reads a file as Trino does: by its name, and a line at a time.

use std::{fs::File, io::Read, path::Path};

use jhound_analyzer::{Document, Packing};

use super::{record::Checker, types::Types};
use crate::{Error, Result, sources::Source};

/// Bytes read at a time, which bounds memory where lines are short.
const CHUNK: u64 = 1 << 20;
/// A line is checked in memory, so a longer one is refused.
const MAX_LINE: usize = 64 << 20;
const TRINO_UNPACKS: [Packing; 3] = [Packing::Gzip, Packing::Zstd, Packing::Bzip2];
const BOM: &[u8] = "\u{feff}".as_bytes();

/// Reports the faults of a file, and the first fault of each line with its number.
pub fn check(
    source: &Source,
    document: &Document,
    types: &mut Types,
    mut report: impl FnMut(Option<u64>, String),
) -> Result<()> {
    if document.encoding() != "UTF-8" {
        report(None, format!("it is {}, and Trino reads only UTF-8", document.encoding()));
    }
    if let Some(path) = &source.path {
        objection_to_file(path, &source.name)?.into_iter().for_each(|reason| report(None, reason.into()));
    }
    let mut checker = Checker::new(types);
    let mut number = 0;
    let mut check = |line: &[u8]| {
        number += 1;
        let line = line.strip_prefix(BOM).filter(|_| number == 1).unwrap_or(line);
        if let Err(reason) = check_line(line, &mut checker) {
            report(Some(number), reason);
        }
    };
    let mut line = Vec::new();
    let mut offset = 0;
    loop {
        let chunk = document.read(offset..offset + CHUNK)?;
        offset += chunk.len() as u64;
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &chunk) {
            line.extend(&chunk[start..end]);
            check(&line);
            line.clear();
            start = end + 1;
        }
        if line.len() <= MAX_LINE {
            line.extend(&chunk[start..]);
        }
        if chunk.is_empty() {
            if !line.is_empty() && line != BOM {
                check(&line);
            }
            return Ok(());
        }
    }
}

fn check_line(line: &[u8], checker: &mut Checker<'_>) -> Result<(), String> {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    if line.len() > MAX_LINE || !line.contains(&b'\r') {
        return check_record(line, checker);
    }
    let checked = line.split(|&byte| byte == b'\r').try_for_each(|record| check_record(record, checker));
    checked.map_err(|reason| format!("Trino ends a line at each bare CR, and then finds a fault: {reason}"))
}

fn check_record(line: &[u8], checker: &mut Checker<'_>) -> Result<(), String> {
    Err(match line.trim_ascii_start() {
        [] => "a blank line, which fails the query".into(),
        [b'[', ..] => {
            "a list, not an object, which fails the query; Trino reads JSON Lines, one object to a line".into()
        }
        [first, ..] if *first != b'{' => "not a JSON object, which fails the query".into(),
        _ if line.len() > MAX_LINE => format!("longer than the limit of {} MiB", MAX_LINE >> 20),
        _ => match std::str::from_utf8(line) {
            Ok(line) => return checker.check(line),
            Err(error) => format!("byte {} is not UTF-8, which fails the query", error.valid_up_to() + 1),
        },
    })
}

/// Trino knows compression by a file's name, where jhound knows it by its first bytes.
fn objection_to_file(path: &Path, name: &str) -> Result<Option<&'static str>> {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(Packing::MAGIC_LEN as u64).read_to_end(&mut head));
    read.map_err(Error::file(path))?;
    let packing = Packing::of(&head);
    let is_named_for = |packing: &Packing| name.ends_with(&format!(".{}", packing.extension()));
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    Ok(Some(match packing {
        Some(Packing::Zip) => "it is in a zip archive, which Trino cannot read; unpack it",
        Some(Packing::Xz) => "it is packed with xz, which Trino cannot read; unpack it",
        _ if packing != TRINO_UNPACKS.into_iter().find(is_named_for) => {
            "Trino unpacks a file if and only if its name ends in .gz for gzip, .zst for zstd or .bz2 for bzip2; rename it"
        }
        _ if file_name.starts_with(['_', '.']) => {
            "Trino silently skips a file whose name starts with _ or a dot; rename it"
        }
        _ => return Ok(None),
    }))
}
