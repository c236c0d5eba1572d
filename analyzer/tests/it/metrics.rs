//! The counts, on documents small enough to count by eye.

use jhound_analyzer::{Deviation, Layout, Options, Profile, Rule, Type};

use crate::{failure, finding, joined, paths, profile, read};

#[test]
fn json_lines_with_a_bad_line() {
    let found = profile(
        "{\"n\": 1, \"who\": {\"name\": \"kim\"}, \"tags\": [\"p\", \"q\"]}\n{\"n\": \"2\", \"who\": null}\n{\"lost\": [1,\n{\"n\": 3, \"tags\": []}\n",
    );
    assert_eq!(paths(&found), ["n", "who", "who.name", "tags", "tags[]"]);
    assert_eq!((found.layout, found.record_count, found.malformed_lines), (Layout::Lines, 3, 1));
    assert_eq!(found.malformed_line_numbers, [3]);
    let (n, who) = (found.field("n").unwrap(), found.field("who").unwrap());
    assert_eq!((n.counts.mix().as_str(), n.mixed, n.required), ("num 67% · str 33%", true, true));
    assert_eq!(n.first_odd.map(|odd| (odd.kind, odd.place.line, odd.place.column)), Some((Type::String, 2, 7)));
    assert_eq!((who.present, who.absent, who.counts.null_count, who.mixed), (2, 1, 1, false));
    assert_eq!(found.field("tags[]").map(|items| (items.counts.value_count, items.present)), Some((2, 1)));
}

#[test]
fn levels_and_the_two_measures_of_required() {
    let found = profile(r#"[{"a":1,"b":{"c":[{"d":1},{"d":2,"e":3}]}},{"a":null,"f":{"c":0}}]"#);
    assert_eq!((found.tree_level, found.bulk_level), (2, 1));
    assert_eq!(found.values_by_level, [4, 4, 3]);
    assert_eq!((found.required_fields, found.optional_fields), (4, 3));
    assert_eq!((found.required_properties, found.optional_properties), (6, 5));
}

#[test]
fn a_record_has_one_profile_in_every_layout() {
    let fields = |text: &str| profile(text).fields;
    assert_eq!(fields(r#"{"a":1}"#), fields(r#"[{"a":1}]"#));
    assert_eq!(fields(r#"[{"a":1},{"a":2}]"#), fields("{\"a\":1}\r\r{\"a\":2}"));
    assert_eq!(fields(r#"[{"a":1},{"a":2}]"#), fields("\x1e{\"a\":1}\n\x1e{\"\\u0061\":2}\n"));
}

#[test]
fn layouts() {
    let layout = |text: &str| Some(profile(text)).map(|found| (found.layout, found.record_count)).unwrap();
    assert_eq!(layout("[1,2]"), (Layout::Document, 2));
    assert_eq!(layout("[1,2]\r\n\r\n[3]"), (Layout::Lines, 2));
    assert_eq!(layout("{}{}{}"), (Layout::Sequence, 3));
    assert_eq!(layout("1 2 \"x\""), (Layout::Sequence, 3));
    assert_eq!(layout("{}\n{}\n{\n}"), (Layout::Sequence, 3));
    assert_eq!(layout("\x1e{}\n"), (Layout::Sequence, 1));
    assert_eq!(failure("1[2]").place.unwrap().offset, 1);
}

#[test]
fn when_a_bad_line_is_skipped() {
    let skipped = |name, text: &str, lines| {
        let mut options = Options::default();
        options.read.lines = lines;
        read(name, text, &options).ok().map(|found: Profile| (found.record_count, found.malformed_line_numbers))
    };
    assert_eq!(skipped("a.json", "{}\nbad\n{}", false), None);
    assert_eq!(skipped("A.NDJSON", "{}\nbad\n{}", false), Some((2, vec![2])));
    assert_eq!(skipped("a.jsonl", "bad\n{}", false), None);
    assert_eq!(skipped("a.json", "bad\r\n\r\n{} {}\r\n{}\r\n{", true), Some((1, vec![1, 3, 5])));
    assert_eq!(skipped("a.json", "bad\nworse", true), None);
    assert_eq!(skipped("a.json", &format!("1\n2\n{}", "x\n".repeat(30)), false), Some((2, (3..13).collect())));
}

#[test]
fn paths_tell_odd_keys_apart() {
    let found = profile(r#"{"a.b":1,"a":{"b":2,"":3," c":4},"*":5,"t\tu":6}"#);
    assert_eq!(paths(&found), [r#"["a.b"]"#, "a", "a.b", r#"a[""]"#, r#"a[" c"]"#, r#"["*"]"#, r#"["t\tu"]"#]);
    for path in paths(&found) {
        assert_eq!(path.parse::<jhound_analyzer::Path>().unwrap().to_string(), path);
    }
}

#[test]
fn a_bare_record_shares_its_path_with_the_key_value() {
    let found = profile(r#"[{"value":1},{"value":2},"x"]"#);
    let value = found.field("value").unwrap();
    assert_eq!((found.fields.len(), value.present, value.counts.value_count, value.required), (1, 3, 3, true));
}

#[test]
fn a_repeated_key_counts_both_values_and_is_present_once() {
    let found = profile(r#"[{"k":1,"k":2},{"j":0}]"#);
    let k = found.field("k").unwrap();
    assert_eq!((found.duplicate_keys, k.counts.value_count, k.present, k.required), (1, 2, 1, false));
    assert_eq!(finding(&found, Rule::DuplicateKeys).first.unwrap().offset, 8);
    assert_eq!(profile(format!("{{{}}}", joined(60, |n| format!("\"{}\":0", 100 + n % 57)))).duplicate_keys, 3);
}

#[test]
fn deviations_are_read_and_named() {
    let found = profile(r#"[{"x":NaN},{"x":-Infinity},{"x":null},{"x":"NaN"},{"y":"\udc00"},{"y":"\ud83d\ude00"}]"#);
    assert_eq!(found.deviations, [Deviation::NonFinite, Deviation::LoneSurrogate]);
    let x = found.field("x").unwrap();
    assert_eq!((x.numbers.as_ref().unwrap().non_finite, x.counts.null_count, x.counts.string_count), (2, 1, 1));
    assert_eq!(finding(&found, Rule::LoneSurrogate).count, 1);
    assert_eq!(profile(r#"{"\ud800":1}"#).deviations, [Deviation::LoneSurrogate]);
}

#[test]
fn keys_and_text_that_databases_trip_over() {
    let long = "ü".repeat(32);
    let found = profile(format!(r#"[{{"Size":1,"size":2,"k\u0000":"a\u0000","{long}":0,"none":[]}},{{"none":[]}}]"#));
    assert_eq!(finding(&found, Rule::KeysDifferByCase).path.as_deref(), Some("size"));
    assert_eq!(
        found
            .findings
            .iter()
            .filter(|finding| finding.rule == Rule::NulCharacters)
            .map(|f| f.count)
            .collect::<Vec<_>>(),
        [1, 1]
    );
    assert_eq!(finding(&found, Rule::LongKeys).path, Some(long.into()));
    assert_eq!(finding(&found, Rule::AlwaysEmpty).count, 2);
    assert!(found.field("none[]").is_none());
}

#[test]
fn the_missing_value_map_shows_a_column_that_starts_late() {
    let row = |n| if n < 300 { r#"{"a":1,"late":null}"# } else { r#"{"a":1,"late":1234}"# }.to_owned();
    let found = profile(format!(r#"{{"rows":[{}]}}"#, joined(400, row)));
    let missing = &found.field("late").unwrap().missing;
    assert_eq!((found.stretches.iter().sum::<u64>(), missing.iter().sum::<u64>()), (400, 300));
    assert!((16..=32).contains(&missing.len()));
    assert_eq!((missing[0], missing[missing.len() - 1]), (found.stretches[0], 0));
    assert!(found.field("a").unwrap().missing.is_empty());
}

#[test]
fn a_profile_survives_json() {
    let found = profile(r#"[{"a":123456789012345678901234567890,"b":"2020-01-02"},{"a":0.1,"b":3}]"#);
    assert_eq!(serde_json::from_str::<Profile>(&found.to_json()).unwrap(), found);
}

#[test]
fn counts_and_texts_of_every_length_are_written_as_serde_json_writes_them() {
    for len in (0..40).chain([63, 64, 99, 100, 253, 254, 255, 256, 257, 999, 1000, 9999, 10_000]) {
        let (text, digits) = ("x".repeat(len), "7".repeat(len + 1));
        let escaped = joined(len.min(40) + 1, |at| format!(r#""{}\n{}":0"#, &text[..at], &text[at..]));
        let found = profile(format!(r#"[{{"{text}":"{text}","n":{digits},{escaped}}}]"#));
        assert_eq!(found.to_json(), serde_json::to_string(&found).unwrap(), "{len}");
    }
}
