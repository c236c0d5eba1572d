//! Where values are not shown, neither are keys that look like them.

use jhound_analyzer::{Options, Profile, Rule, diff};

use crate::{finding, joined, paths, profile, profile_with};

fn without_values() -> Options {
    let mut options = Options::default();
    options.read.values = false;
    options
}

fn private(text: impl Into<Vec<u8>>) -> Profile {
    profile_with(text, &without_values())
}

const DATA: [&str; 16] = [
    "ann@example.org",
    "+44 20 7946 0958",
    "078-05-1120",
    "1980-03-05",
    "5 March 1980",
    "0b1e5a52-4580-49f2-913a-0ef0c6c43b31",
    "https://example.org/people/ann",
    "/home/ann",
    "192.0.2.77",
    "2001:db8::beef",
    "0a:bc:de:fa:bb:cc",
    "patient_10442",
    "QQ123456C",
    "SW1A 1AA",
    "cus_NffrFeUfNVxHibQz",
    "a_long_enough_address_to_pass_the_limit_on_names_in_postgresql@example.org",
];

#[test]
fn no_route_shows_a_key_that_looks_like_data() {
    let texts = [
        r#"{"KEY":52000}"#,
        r#"{"title":"pay","KEY":1,"KEY":"2"}"#,
        r#"{"KEY":[{"a":1},{"a":"x"}]}"#,
        r#"[{"id":1,"by":{"KEY":{"KEY":[]}}},{"id":2,"KEY":NaN}]"#,
        "{\"KEY\":1}\n{\"KEY\":2}\nbad\n",
        r#"{"type":"FeatureCollection","features":[{"type":"Feature","geometry":null,"properties":{"KEY":1}}]}"#,
        r#"{"KEY":{"type":"Point","coordinates":[500,1]}}"#,
        r#"{"type":"Topology","objects":{"KEY":{"geometries":[{}]}}}"#,
        r#"{"fields":[{"id":"KEY"},{"id":"b"}],"records":[[1,{"KEY":2}],["x",{}]]}"#,
    ];
    let short_lists = [Options { max_paths: 0, ..without_values() }, Options { max_depth: 1, ..without_values() }];
    for options in [without_values(), Options { maps: false, ..without_values() }].iter().chain(&short_lists) {
        for (key, text) in DATA.iter().flat_map(|key| texts.map(|text| (key, text.replace("KEY", key)))) {
            let found = profile_with(text.as_str(), options);
            let changes = serde_json::to_string(&diff(&private(r#"{"title":1}"#), &found).changes).unwrap();
            assert!(!found.to_json().contains(key) && !changes.contains(key), "{text}: {}", found.to_json());
            assert_eq!(found.counts, profile(text.as_str()).counts, "{text}");
        }
    }
}

#[test]
fn nor_does_a_path_past_the_limits() {
    let deep = format!(r#"{}{{"ann@example.org":1}}{}"#, r#"{"a":"#.repeat(32), "}".repeat(32));
    assert!(profile(deep.as_str()).to_json().contains("ann@"));
    assert!(!private(deep).to_json().contains("ann@"));
}

#[test]
fn the_keys_beside_them_keep_their_paths() {
    let names = ["ID", "CO2", "pm2_5", "pop2020", "First Name", "@id", "addressLine2", "dc:title", "SHAPE_Area"];
    let row = format!(r#"{{{},"ann@example.org":1}}"#, joined(names.len(), |n| format!(r#""{}":1"#, names[n])));
    assert_eq!(paths(&private(format!("[{row},{row}]"))), [&names[..], &["*"]].concat());

    let twice = private(r#"{"title":"pay","ann@example.org":1,"ann@example.org":2}"#);
    assert_eq!(finding(&twice, Rule::DuplicateKeys).path.as_deref(), Some("*"));
}

#[test]
fn a_map_stays_one_when_its_keys_or_its_path_are_hidden() {
    let users = format!(r#"{{"ann":1,{}}}"#, joined(20, |n| format!(r#""{}":1"#, 7000 + n)));
    assert_eq!(paths(&private(users.as_str())), ["*"]);
    assert_eq!(
        paths(&private(format!(r#"{{"n":1,"a@example.org":{users},"b@example.org":{users}}}"#))),
        ["n", "*", "*.*"]
    );
}

#[test]
fn names_of_people_are_hidden_and_names_of_columns_are_not() {
    assert_eq!(paths(&private(r#"{"pay":{"Ann Smith":1,"Jan van Dijk":2}}"#)), ["pay", "pay.*"]);
    assert_eq!(paths(&private(r#"[{"First Name":"a","Last Name":"b"}]"#)), ["First Name", "Last Name"]);
}

#[test]
fn rows_can_still_be_named() {
    let options = Options { rows: Some("by.2020[]".parse().unwrap()), ..without_values() };
    let found = profile_with(r#"{"by":{"2020":[1,2],"2021":[3]}}"#, &options);
    assert_eq!((found.row_count, paths(&found)), (2, vec!["by", "by.2020", "by.2020[]", "by.*", "by.*[]"]));
}

#[test]
fn hiding_keys_is_no_change_and_hides_none() {
    let old = r#"[{"town":"a","size":1,"2020":1,"2021":2},{"town":"b","size":1,"2020":1,"2021":2}]"#;
    assert_eq!(diff(&profile(old), &private(old)).changes, []);
    let changes = diff(&private(old), &private(old.replace(r#""size":1,"#, ""))).changes;
    assert_eq!(changes.iter().map(ToString::to_string).collect::<Vec<_>>(), ["size (number) is gone"]);
}
