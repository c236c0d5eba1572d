//! At and past the limits.

use jhound_analyzer::{Cause, Geojson, Options, Rule};

use crate::{failure, finding, joined, paths, profile, profile_with};

#[test]
fn nesting() {
    let nested = |depth| format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth));
    let found = profile(nested(1000));
    assert_eq!(
        (found.tree_level, found.counts.value_count, found.fields.len(), found.max_depth_met),
        (999, 1000, 32, true)
    );
    assert_eq!(failure(nested(1001)).cause, Cause::TooDeep);
    assert_eq!(failure("[".repeat(100_000)).place.unwrap().offset, 1000);
    let tuples = |depth| format!("{}[1,2],[3,4],[5,6]{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!((profile(tuples(999)).counts.number_count, failure(tuples(1000)).cause), (6, Cause::TooDeep));
}

#[test]
fn a_short_list_leaves_the_counts_exact() {
    let text = r#"[{"a":1,"b":{"c":"2","c":{"type":"Point","coordinates":[1,2]}},"d":true}]"#;
    let whole = profile(text);
    let few = profile_with(text, &Options { max_paths: 2, ..Options::default() });
    assert_eq!((paths(&few), few.max_paths_met, few.max_depth_met), (vec!["a", "b"], true, false));
    assert_eq!(few.paths_left_out, ["b.c", "d"]);
    assert_eq!(
        (few.counts, &few.values_by_level, few.duplicate_keys, few.geojson),
        (whole.counts, &whole.values_by_level, 1, Geojson::Embedded)
    );
    let shallow = profile_with(text, &Options { max_depth: 1, ..Options::default() });
    assert_eq!(
        (paths(&shallow), shallow.max_depth_met, shallow.breaks(Rule::PathsLeftOut)),
        (vec!["a", "b", "d"], true, true)
    );
}

#[test]
fn values_past_ten_thousand_paths_still_count() {
    let keys = joined(10_200, |n| format!(r#""k{n}":"{n}""#));
    let text = format!(r#"{{{keys},"k10100":{{"x":NaN,"x":{{"type":"Point","coordinates":[]}}}}}}"#);
    let found = profile_with(text, &Options { maps: false, ..Options::default() });
    assert_eq!(
        (found.fields.len(), found.paths_left_out.len(), found.paths_left_out[0].as_str()),
        (10_000, 100, "k10000")
    );
    assert_eq!((found.counts.numeric_strings, found.duplicate_keys, found.geojson), (10_200, 2, Geojson::Embedded));
    assert_eq!((found.breaks(Rule::NonFinite), &found.values_by_level[..]), (true, &[10_201, 2, 2][..]));
}

#[test]
fn a_huge_string_is_read_in_parts_to_the_same_result() {
    let (pairs, digits) = (r"é\ud83d\ude00\n".repeat(200_000), "7".repeat(2_500_000));
    let text = format!(r#"[{{"a":"{pairs}"}},{{"a":"{pairs}"}},{{"a":" {digits}.5"}}]"#);
    let found = profile(text.as_str());
    let (a, lengths) = (&found.fields[0], found.fields[0].strings.as_ref().unwrap().lengths);
    assert_eq!(
        (lengths.min, lengths.max, a.counts.numeric_strings, a.distinct.unwrap().count),
        (600_000, 2_500_003, 1, 2)
    );
    assert_eq!(found.deviations, []);
    let mut in_one_window = Options::default();
    in_one_window.read.tuning.window = 16 << 20;
    assert_eq!(profile_with(text.as_str(), &in_one_window), found);
    assert_eq!(failure(&text.as_bytes()[..text.len() - 9]).cause, Cause::Truncated);
}

#[test]
fn a_long_key_over_many_others_is_not_repeated_without_end() {
    let children = joined(3000, |n| format!(r#""k{n}":{{"type":"Point","coordinates":[500,{n}]}}"#));
    for len in [600, 10_000, 1_000_000] {
        let text = format!(r#"{{"{}":{{{children}}},"after":{{"a":1}}}}"#, "x".repeat(len));
        let found = profile_with(text.as_str(), &Options { maps: false, ..Options::default() });
        assert!(found.to_json().len() < 30 * text.len(), "{} bytes for a key of {len}", found.to_json().len());
        assert!(found.max_paths_met && finding(&found, Rule::PathsLeftOut).detail.contains("long keys"));
        assert_eq!(found.counts.value_count, 15_003);
    }
}

#[test]
fn a_long_key_over_a_few_others_is_listed_whole() {
    let question = "How would you rate this? ".repeat(80);
    let found = profile(format!(r#"[{{"{question}":{{"score":1,"reasons":["a"]}}}}]"#));
    assert_eq!((found.fields.len(), found.max_paths_met), (4, false));
}
