//! Each failure names its cause, its very mistake and its place.

use jhound_analyzer::Cause;

use crate::failure;

#[test]
fn what_the_bytes_are_instead() {
    let cases: [(&[u8], _, _); 14] = [
        (b" \r\n", Cause::Empty, "nothing"),
        (b"\n<!DOCTYPE html><html><head><title> Sign\n in </title>caf\xe9", Cause::Html, "\"Sign in\""),
        (b"<?xml version=\"1.0\"?><ows:ExceptionReport/>", Cause::Xml, "ows:ExceptionReport"),
        (b"town;size\nK\xf6ln;1\nBonn;2\n", Cause::Csv, "semicolons"),
        (b"\"a\",\"b\"\n\"1\",\"2\"\n", Cause::Csv, "commas"),
        (b"/**/ done({\"a\":1});", Cause::Javascript, "JSONP"),
        (b"const rows = [1];", Cause::Javascript, "JavaScript"),
        (b"404 Not Found", Cause::Text, "404 Not Found"),
        (b"Here it is:\n```json\n{}\n```", Cause::Text, "code fence"),
        (b"%PDF-1.7\n%\xe2\xe3", Cause::Binary, "PDF"),
        (b"\x00\x01\x02\x03\xff", Cause::Binary, "binary"),
        (b"{\"a\":\"caf\xe9\"}", Cause::BadEncoding, "--encoding"),
        (b"[\x001\x00]\x00", Cause::BadEncoding, "utf-16le"),
        (b"{\"a\":[1,tr", Cause::Truncated, "stops"),
    ];
    for (bytes, cause, words) in cases {
        let found = failure(bytes);
        assert!(
            found.cause == cause && found.detail_and_advice().contains(words),
            "{}: {found:?}",
            bytes.escape_ascii()
        );
    }
}

#[test]
fn mistakes_are_named_where_they_stand() {
    for (text, words, line, column) in [
        ("[1,\n 2,]", "trailing comma", 2, 4),
        ("{\"é\":1,}", "trailing comma", 1, 8),
        ("// note\n{}", "comment", 1, 1),
        ("{\r\n'a':1}", "single quotes", 2, 1),
        ("```json\n{}\n```", "code fence", 1, 1),
        ("{\r\"a\":04}", "leading zero", 2, 5),
        ("[\"a\tb\"]", "control character", 1, 4),
        ("[\"a\nb\"]", "not closed", 1, 4),
        ("[\"C:\\data\"]", "backslash", 1, 6),
        ("[True]", "without quotes", 1, 2),
        ("{a:1}", "key in double quotes", 1, 2),
        ("{\"a\":,}", "value is missing", 1, 6),
        ("[1 2]", "comma is missing", 1, 4),
        ("[1}", "does not match", 1, 3),
        ("[.5]", "digit on each side", 1, 2),
        ("[“a”]", "curly quotes", 1, 2),
        ("{}\n}", "follows the end", 2, 1),
    ] {
        let found = failure(text);
        let place = found.place.unwrap();
        assert!(found.cause == Cause::Malformed && found.detail.contains(words), "{text}: {found:?}");
        assert_eq!((place.line, place.column), (line, column), "{text}");
    }
    assert_eq!(failure("{\"a\": [1,\n    2,]}").excerpt.unwrap(), "{\"a\": [1, 2,▶]}");
}

#[test]
fn a_place_far_into_a_text_with_any_line_ends() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = format!("[{}\"{}\" x]", format!("\"é\",{line_end}").repeat(300_001), "é".repeat(200_000));
        let place = failure(text).place.unwrap();
        assert_eq!((place.line, place.column), (300_002, 200_004), "{line_end:?}");
    }
}
