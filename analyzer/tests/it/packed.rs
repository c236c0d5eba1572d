//! Compressions and archives, alone and inside one another.

use std::{
    fs,
    io::{Cursor, Write},
    sync::mpsc,
};

use flate2::{Compression, write::GzEncoder};
use jhound_analyzer::{Cause, Input, Options, find_files};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{failure, failure_of, profile, read};

const ROWS: &[u8] = br#"[{"n":1},{"n":2},{"n":3}]"#;
const COMPRESSIONS: [Compress; 4] = [gzip, zstd, bzip2, xz];

type Compress = fn(&[u8]) -> Vec<u8>;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    zip_by(CompressionMethod::Deflated, members)
}

fn zip_by(method: CompressionMethod, members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A zip of [`ROWS`] in Deflate, whose two headers name another method.
fn relabelled(method: u8) -> Vec<u8> {
    let mut archive = zip(&[("a.json", ROWS)]);
    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[8] = method;
    archive[directory + 10] = method;
    archive
}

/// Each document's name, with its rows or the cause of its failure.
fn documents(input: Input, options: &Options) -> Vec<String> {
    let describe = |outcome: jhound_analyzer::Outcome<jhound_analyzer::Profile>| match outcome.result {
        Ok(found) => format!("{} {}", outcome.source, found.row_count),
        Err(error) => format!("{} {}", outcome.source, error.cause()),
    };
    input.profile(options).into_iter().map(describe).collect()
}

#[test]
fn every_compression_is_read_to_its_last_stream_whatever_follows() {
    let plain = profile(ROWS);
    for compress in COMPRESSIONS {
        let (first, rest) = (compress(&ROWS[..9]), compress(&ROWS[9..]));
        for after in [&b""[..], &[0; 512], b"\n", b"\r\n<!-- served in 3 ms -->"] {
            assert_eq!(profile([&compress(ROWS), after].concat()), plain);
            assert_eq!(profile([&first, &[0; 4][..], &rest, after].concat()), plain);
        }
        assert_eq!(profile(gzip(&compress(ROWS))), plain);
        assert_eq!(failure([&first, &rest[..rest.len() - 3]].concat()).cause, Cause::Truncated);
    }
}

#[test]
fn a_wrong_checksum_is_damage() {
    let mut packed = gzip(ROWS);
    let checksum = packed.len() - 8;
    packed[checksum] ^= 1;
    assert_eq!(failure(packed).cause, Cause::Binary);
}

#[test]
fn a_zip_may_use_any_usual_method() {
    for method in [CompressionMethod::Stored, CompressionMethod::Bzip2, CompressionMethod::Xz, CompressionMethod::Zstd]
    {
        assert_eq!(profile(zip_by(method, &[("a.json", ROWS)])).row_count, 3, "{method}");
    }
    // Deflate64 differs from Deflate only in long matches.
    assert_eq!(profile(relabelled(9)).row_count, 3);
    assert!(failure(relabelled(77)).detail.contains("cannot unpack"));
}

#[test]
fn a_zip_in_a_zip_is_read_and_the_other_archives_are_named() {
    let inner = zip(&[("b.json.bz2", &bzip2(ROWS)), ("__MACOSX/._b.json", b"\0"), ("old.7z", b"7z")]);
    let outer = zip(&[
        ("a.json", b"[1]"),
        ("x/more.ZIP", &inner),
        ("shapes.zip", &zip(&[("a.shp", b"")])),
        ("cut.zip", &inner[..60]),
        ("dump.xz", &xz(ROWS)),
        ("table.csv.gz", &gzip(b"a,b")),
    ]);
    let (tell, told) = mpsc::channel();
    let input = Input::bytes("all.zip", outer.clone()).on_passed_over(move |file| tell.send(file.name).unwrap());
    assert_eq!(
        documents(input, &Options::default()),
        ["all.zip/a.json 1", "all.zip/x/more.ZIP/b.json.bz2 3", "all.zip/cut.zip binary", "all.zip/dump.xz 3"]
    );
    assert_eq!(Vec::from_iter(told), ["all.zip/x/more.ZIP/old.7z", "all.zip/shapes.zip"]);

    let one = Input::bytes("all.zip", outer).only(vec!["x/more.ZIP/b.json.bz2".into()]);
    assert_eq!(documents(one, &Options::default()), ["all.zip/x/more.ZIP/b.json.bz2 3"]);
}

#[test]
fn all_that_an_input_holds_has_one_size_limit() {
    let mut options = Options::default();
    options.read.max_size = 25_000;
    let text = format!("[1{}]", " ".repeat(10_000));
    for compress in COMPRESSIONS {
        let packed = compress(text.as_bytes());
        let archive = zip(&[("a.json", &packed), ("b.zip", &zip(&[("b.json", &packed)])), ("c.json", &packed)]);
        assert_eq!(
            documents(Input::bytes("z", archive), &options),
            ["z/a.json 1", "z/b.zip/b.json 1", "z/c.json too_large"]
        );
        assert_eq!(failure_of(read("", packed.repeat(3), &options)).cause, Cause::TooLarge);
    }
}

#[test]
fn the_files_of_all_zips_in_an_input_are_limited() {
    let names: Vec<_> = (0..33_000).map(|n| n.to_string()).collect();
    let mut members: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    members.push(("a.json", ROWS));
    let half = zip_by(CompressionMethod::Stored, &members);
    let both = Input::bytes("z", zip_by(CompressionMethod::Stored, &[("a.zip", &half), ("b.zip", &half)]));
    assert_eq!(documents(both, &Options::default()), ["z/a.zip/a.json 3", "z/b.zip too_large"]);
}

#[test]
fn layers_are_limited() {
    let zipped = |bytes: &[u8]| zip(&[("a.json", bytes)]);
    for pack in [gzip, zipped] {
        let layers = |count| (0..count).fold(ROWS.to_vec(), |bytes, _| pack(&bytes));
        assert_eq!(profile(layers(8)).row_count, 3);
        assert_eq!(failure(layers(9)).cause, Cause::TooDeep);
    }
}

#[test]
fn a_folder_gives_its_packed_json_and_names_the_packed_files_that_it_leaves() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("a.json.bz2", bzip2(ROWS)),
        ("b.JSONL.XZ", xz(ROWS)),
        ("c.zip", zip(&[("inner.zip", &zip(&[("a.json", ROWS)]))])),
        ("dump.2024-05.gz", gzip(ROWS)),
        ("log.gz", gzip(b"started")),
        ("old.tar.gz", gzip(b"tar")),
        ("rows.json.lz4", b"lz4".into()),
        ("shapes.zip", zip(&[("a.shp", b"")])),
        ("table.csv.gz", gzip(b"a,b")),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let found = find_files(folder.path());
    let own = |name: &str| name[folder.path().as_os_str().len() + 1..].to_owned();
    let read: Vec<_> = found.inputs.iter().map(|input| own(input.name())).collect();
    assert_eq!(read, ["a.json.bz2", "b.JSONL.XZ", "c.zip", "dump.2024-05.gz"]);
    let named: Vec<_> = found.passed_over.iter().map(|file| own(&file.name)).collect();
    assert_eq!(named, ["log.gz", "old.tar.gz", "rows.json.lz4", "shapes.zip"]);
    assert_eq!(found.skipped, 5);
}
