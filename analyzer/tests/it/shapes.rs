//! Maps, kinds and rows.

use jhound_analyzer::{Error, Kind, Options, Rule};

use crate::{joined, paths, profile, profile_with, read};

fn object(count: usize, member: impl FnMut(usize) -> String) -> String {
    format!("{{{}}}", joined(count, member))
}

#[test]
fn keys_that_are_data_collapse() {
    let text = format!(r#"{{"wells":{}}}"#, object(900, |n| format!(r#""W{:05}":{{"depth":{n}}}"#, n * 3)));
    let found = profile(text.as_str());
    assert_eq!(
        (paths(&found), &found.map_paths[..]),
        (vec!["wells", "wells.*", "wells.*.depth"], &["wells".to_owned().into()][..])
    );
    assert_eq!((found.rows_path.as_deref(), found.row_count), (Some("wells.*"), 900));
    assert_eq!(found.field("depth").unwrap().present_rows, Some(900));
    assert_eq!(found.field("wells.*").unwrap().example_keys, ["W00000", "W00003", "W00006"]);
    assert_eq!(profile_with(text, &Options { maps: false, ..Options::default() }).fields.len(), 1801);

    let nested = object(20, |day| {
        format!(r#""2024-01-{:02}":{}"#, day + 1, object(12, |n| format!(r#""{}":1"#, 1000 * day + n)))
    });
    assert_eq!(paths(&profile(nested)), ["*", "*.*"]);
    assert_eq!(
        paths(&profile(object(15, |n| format!(r#""Town {}":{{"size":1}}"#, char::from(b'A' + n as u8))))),
        ["*", "*.size"]
    );
}

#[test]
fn all_its_keys_say_whether_an_object_is_a_map_however_it_starts() {
    let (years, words) = (|n| format!(r#""{}":1"#, 1900 + n), |n| format!(r#""word{n}":1"#));
    let found = |year_count, word_count| {
        let members = format!("{},{}", joined(year_count, years), joined(word_count, words));
        profile(format!(r#"{{"ids":{},"both":{{{members}}}}}"#, object(40, years)))
    };
    assert_eq!(found(60, 30).map_paths, ["ids"]);
    assert_eq!(found(60, 30).fields.len(), 93);
    let mostly_years = found(90, 10);
    assert_eq!(paths(&mostly_years), ["ids", "ids.*", "both", "both.*"]);
    assert_eq!((mostly_years.counts.value_count, mostly_years.duplicate_keys), (142, 0));

    let many_maps = profile(object(12, |n| format!(r#""map{n}":{}"#, object(40 + n, years))));
    assert_eq!((many_maps.map_paths.len(), many_maps.fields.len()), (12, 24));
}

#[test]
fn columns_named_by_codes_stay_apart_under_any_map() {
    let columns = object(40, |n| format!(r#""B{:05}":1"#, n * 7));
    for (rows, key) in [(5, (|n| format!("{}", 1000 + n)) as fn(usize) -> String), (120, |n| format!("area{n}x"))] {
        let found = profile(object(rows, |n| format!(r#""{}":{columns}"#, key(n))));
        assert_eq!((&found.map_paths[..], found.fields.len()), (&[Default::default()][..], 41));
    }
}

#[test]
fn a_map_that_comes_late_is_counted_exactly() {
    let row = |n: usize| {
        format!(
            r#"{{"pad":"{}","by":{}}}"#,
            "x".repeat(400),
            object(if n < 3000 { 0 } else { 3 }, |k| format!(r#""{}":1"#, n * 10 + k))
        )
    };
    let found = profile(format!("[{}]", joined(3400, row)));
    assert_eq!(found.field("by.*").map(|entries| (entries.present, entries.counts.value_count)), Some((400, 1200)));
}

#[test]
fn many_fixed_keys_are_not_a_map() {
    let records = |count, record: String| profile(format!("[{}]", joined(count, |_| record.clone())));
    assert!(records(4, object(30, |n| format!(r#""{}":{n}"#, 1990 + n))).map_paths.is_empty());
    let short_names = joined(12, |n| format!(r#""s2_{n}":1"#));
    assert!(records(1, format!(r#"{{"id":1,{short_names}}}"#)).map_paths.is_empty());
    for count in [1, 3] {
        let survey = records(count, object(2100, |n| format!(r#""item{n}":{n}"#)));
        assert_eq!((survey.fields.len(), survey.kind), (2100, Kind::Table));
        assert!(survey.breaks(Rule::TooManyColumns));
    }
}

#[test]
fn kinds_and_their_rows() {
    let cases = [
        (r#"{"error":{"code":498,"message":"Invalid token","details":["x"]}}"#, Kind::ErrorBody, None, 1),
        (r#"{"help":"h","success":false,"error":{"__type":"Not Found"}}"#, Kind::ErrorBody, None, 1),
        (r#"{"error":false,"data":[{"a":1},{"a":2}]}"#, Kind::Other, Some("data[]"), 2),
        (r#"{"error":"late","data":[{"a":1},{"a":2}]}"#, Kind::Other, Some("data[]"), 2),
        (r#"{"status":"Pending","message":"Try later","progressInPercent":0}"#, Kind::Pending, None, 1),
        (r#"{"status":"running","ferries":[{"eta":5},{"eta":9}]}"#, Kind::Other, Some("ferries[]"), 2),
        (r#"{"status":"queued","error_rates":[{"a":5},{"a":9}]}"#, Kind::Other, Some("error_rates[]"), 2),
        (r#"{"status":"running","country":"NZ","doctor":"Wu"}"#, Kind::Table, None, 1),
        (r#"{"status":"ExportingData","jobId":"a","lastUpdated":1,"errors":[]}"#, Kind::Pending, None, 1),
        (r#"{"id":7,"status":"pending","amount":5}"#, Kind::Table, None, 1),
        (r#"{"features":[],"type":"FeatureCollection"}"#, Kind::Geojson, Some("features[]"), 0),
        (
            r#"{"type":"Topology","objects":{"a":{"geometries":[{},{}]},"b":{"geometries":[{}]}}}"#,
            Kind::Topojson,
            Some("objects.*.geometries[]"),
            3,
        ),
        (r#"{"fields":[1,2,3,4],"features":[{"attributes":{}}]}"#, Kind::Esri, Some("features[]"), 1),
        (
            r#"{"success":true,"result":{"fields":[{"id":"a"},{"id":"b"}],"records":[]}}"#,
            Kind::CkanDatastore,
            Some("result.records[]"),
            0,
        ),
        (r#"{"cube":{"dimension":{},"value":[1,2]}}"#, Kind::Jsonstat, None, 1),
        (r#"{"data":{"dataSets":[],"structures":[]}}"#, Kind::Sdmx, None, 1),
        (r#"{"@context":"c","@type":"dcat:Catalog","dataset":[{}]}"#, Kind::Dcat, Some("dataset[]"), 1),
        (r#"{"@context":"c","@graph":[{},{}]}"#, Kind::Jsonld, Some("@graph[]"), 2),
        (r#"[{"a":1},{"b":2}]"#, Kind::Table, None, 2),
        (r#"[{"a":[1,2,3]},{"a":[4,5,6]}]"#, Kind::Other, None, 2),
        (r#"{"ttl":5,"data":{"docks":[{"n":1},{"n":2},{"n":3}]}}"#, Kind::Other, Some("data.docks[]"), 3),
        (r#"[{"page":1},[{"n":1},{"n":2},{"n":3}]]"#, Kind::Other, Some("[1][]"), 3),
        (r#"{"results":[{"series":[{"n":1},{"n":2},{"n":3}]}]}"#, Kind::Other, Some("results[]"), 1),
        (r#"{"x":[1,2,3],"y":[4,5,6]}"#, Kind::Other, None, 3),
        (r#"{"count":0,"results":[]}"#, Kind::Other, Some("results[]"), 0),
    ];
    for (text, kind, rows_path, row_count) in cases {
        let found = profile(text);
        assert_eq!((found.kind, found.rows_path.as_deref(), found.row_count), (kind, rows_path, row_count), "{text}");
    }
}

#[test]
fn presence_is_counted_against_the_rows_wherever_they_are() {
    let found = profile(r#"[{"page":1},[{"n":1,"t":[1,2]},{"n":2},{"t":[3]}]]"#);
    let presence = |name| found.field(name).map(|field| (field.present_rows, field.absent_rows));
    assert_eq!(
        [presence("n"), presence("t[]"), presence("page")],
        [Some((Some(2), Some(1))), Some((Some(2), Some(1))), Some((None, None))]
    );
}

#[test]
fn the_user_may_name_the_rows() {
    let text = r#"{"big":[1,2,3,4,5,6,7,8,9],"small":[{"a":1},{}],"by":{"x":{"a":1},"y":{}}}"#;
    let rows = |path: &str| read("", text, &Options { rows: Some(path.parse().unwrap()), ..Options::default() });
    for (named, completed) in [("small[]", "small[]"), ("small", "small[]"), ("by", "by.*")] {
        let found = rows(named).unwrap();
        assert_eq!((found.rows_path.as_deref(), found.row_count), (Some(completed), 2));
        assert_eq!(found.field("a").unwrap().absent_rows, Some(1));
    }
    assert!(matches!(rows("nowhere[]"), Err(Error::NoSuchRows { .. })));
}

#[test]
fn positional_rows_show_their_column_names() {
    let header = r#"[{"name":"id","fieldName":":id"},{"name":"id","fieldName":"id"},{"name":"Fee","fieldName":"fee"}]"#;
    let found = profile(format!(
        r#"{{"meta":{{"view":{{"columns":{header}}}}},"data":[["r1",1,"2.5"],["r2",2,null],["r3",3,"10"]]}}"#
    ));
    let columns: Vec<_> = found
        .row_fields()
        .map(|field| (field.path.as_str(), field.name.as_deref().unwrap(), field.counts.mix()))
        .collect();
    assert_eq!(
        columns,
        [
            ("data[][0]", ":id", "str".into()),
            ("data[][1]", "id", "num".into()),
            ("data[][2]", "Fee", "str 67% · null 33%".into())
        ]
    );
    assert_eq!(
        (found.kind, found.breaks(Rule::MixedTypes), found.breaks(Rule::NumbersAsText)),
        (Kind::Socrata, false, false)
    );
}

#[test]
fn a_first_page_is_flagged() {
    for (text, is_capped) in [
        (r#"{"features":[{"attributes":{}}],"exceededTransferLimit":true}"#, true),
        (r#"{"features":[{"attributes":{}}],"exceededTransferLimit":false}"#, false),
        (r#"{"type":"FeatureCollection","features":[],"properties":{"exceededTransferLimit":true}}"#, true),
        (r#"{"fields":[],"records":[{"a":1}],"total":90}"#, true),
        (r#"{"fields":[],"records":[{"a":1}],"total":1}"#, false),
        (r#"{"total":900,"items":[{"a":400},{"a":500}]}"#, false),
    ] {
        assert_eq!(profile(text).breaks(Rule::CappedPage), is_capped, "{text}");
    }
}
