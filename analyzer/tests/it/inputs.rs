//! Files as people save them.

use std::{fs, io::Cursor};

use jhound_analyzer::{Cause, Deviation, Input, Options, find_files};

use crate::{
    failure, failure_of, joined,
    packed::{gzip, zip},
    profile, profile_with, read,
};

const TOWNS: &str = r#"[{"town":"Győr"},{"town":"Besançon"}]"#;

#[test]
fn packed_or_piped_it_is_the_same_document() {
    let large = format!("[{}]", joined(9000, |n| format!(r#"{{"n":{n},"pad":"{}"}}"#, "x".repeat(n % 300))));
    for text in [TOWNS, &large] {
        let (bytes, plain) = (text.as_bytes(), profile(text));
        let (first, rest) = bytes.split_at(9);
        for packed in [
            [gzip(first), gzip(rest)].concat(),
            zstd::encode_all(bytes, 1).unwrap(),
            zip(&[("a.json", bytes)]),
            bytes.into(),
        ] {
            assert_eq!(
                Input::reader("-", Cursor::new(packed)).profile(&Options::default()).remove(0).result.unwrap(),
                plain
            );
        }
        let packed = gzip(bytes);
        assert_eq!(failure(&packed[..packed.len() - 5]).cause, Cause::Truncated);
    }
}

#[test]
fn each_json_member_of_a_zip_is_a_document() {
    let archive = zip(&[
        ("read me.txt", b"hello"),
        ("x/A.JSON", b"[1]"),
        ("__MACOSX/x/._A.JSON", b"\0"),
        ("b.jsonl.gz", &gzip(b"1\nx")),
        ("c.geojson", b"{"),
    ]);
    let outcomes = Input::bytes("all.zip", archive).profile(&Options::default());
    let seen: Vec<_> = outcomes
        .iter()
        .map(|outcome| (outcome.source.as_str(), outcome.result.as_ref().ok().map(|found| found.malformed_lines)))
        .collect();
    assert_eq!(seen, [("all.zip/x/A.JSON", Some(0)), ("all.zip/b.jsonl.gz", Some(1)), ("all.zip/c.geojson", None)]);
    assert_eq!(failure(zip(&[("a.csv", b"1,2")])).cause, Cause::Binary);
}

#[test]
fn unpacking_stops_at_the_size_limit() {
    let mut options = Options::default();
    options.read.max_size = 2 << 20;
    let spaces = vec![b' '; 3 << 20];
    for packed in [gzip(&spaces), zip(&[("a.json", &spaces)])] {
        assert_eq!(failure_of(read("", packed, &options)).cause, Cause::TooLarge);
    }
}

#[test]
fn marks_and_labels_choose_the_encoding() {
    let towns = |found: jhound_analyzer::Profile| (found.fields[0].commonest.clone(), found.deviations, found.encoding);
    let (plain, ..) = towns(profile(TOWNS));
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{TOWNS}").encode_utf16().flat_map(order).collect::<Vec<_>>();
    let marked = vec![Deviation::Bom, Deviation::Utf16];
    assert_eq!(towns(profile(format!("\u{feff}{TOWNS}"))), (plain.clone(), vec![Deviation::Bom], "UTF-8".into()));
    assert_eq!(towns(profile(utf16(u16::to_le_bytes))), (plain.clone(), marked.clone(), "UTF-16LE".into()));
    assert_eq!(towns(profile(gzip(&utf16(u16::to_be_bytes)))), (plain.clone(), marked, "UTF-16BE".into()));

    let mut options = Options::default();
    options.read.encoding = Some("latin2".parse().unwrap());
    assert_eq!(towns(profile_with(encoding_rs::ISO_8859_2.encode(TOWNS).0, &options)).0, plain);
    let half_a_pair = failure(&b"\xff\xfe[\0\"\0\x00\xd8\"\0]\0"[..]);
    assert_eq!((half_a_pair.cause, half_a_pair.place.unwrap().column), (Cause::BadEncoding, 3));
}

#[test]
fn a_file_shows_nothing_of_the_one_before() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.json");
    for text in ["[12345678,9]", "1234", TOWNS, "[1]"] {
        fs::write(&path, text).unwrap();
        assert_eq!(Input::file(&path).profile(&Options::default()).remove(0).result.unwrap(), profile(text));
    }
}

#[test]
fn a_folder_gives_its_json_in_order() {
    let folder = tempfile::Builder::new().prefix(".odd [name] é").tempdir().unwrap();
    let files: [(&str, &[u8]); 9] = [
        ("b.GeoJSON", b"{}"),
        ("a/z.ndjson.gz", b""),
        ("a/dump", b" [1]"),
        ("LICENSE", b"MIT"),
        ("t.csv", b"1"),
        (".git/x.json", b"{}"),
        ("._b.json", b""),
        ("shapes.zip", &zip(&[("a.shp", b"")])),
        ("data.zip", &zip(&[("a.json", b"")])),
    ];
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let found = find_files(folder.path());
    let names: Vec<_> = found.inputs.iter().map(|input| input.path().unwrap().file_name().unwrap()).collect();
    assert_eq!(
        (names, found.skipped),
        (["dump", "z.ndjson.gz", "b.GeoJSON", "data.zip"].map(AsRef::as_ref).to_vec(), 3)
    );
}
