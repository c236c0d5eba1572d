//! Where the rows are does not depend on how many there are.

use jhound_analyzer::{Error, Input, Layout, Options, Path, Precedent, Profile, Rule};

use crate::{joined, profile, read};

fn rows_of(text: &str) -> (Option<String>, u64) {
    let found = profile(text);
    (found.rows_path.map(String::from), found.row_count)
}

/// Documents with a `%` for their rows, and the path of those.
const FRAMES: [(&str, Option<&str>); 13] = [
    ("[%]", None),
    (r#"{"count":1,"next":null,"results":[%]}"#, Some("results[]")),
    (r#"{"stations":[%]}"#, Some("stations[]")),
    (r#"{"network":"a","operator":"b","ttl":5,"data":{"docks":[%]}}"#, Some("data.docks[]")),
    (r#"{"schema":{"fields":[{"name":"a"},{"name":"b"},{"name":"c"}],"primaryKey":["a"]},"data":[%]}"#, Some("data[]")),
    (r#"{"links":[{"rel":"self"},{"rel":"up"}],"tags":["a","b"],"permits":[%],"errors":[]}"#, Some("permits[]")),
    (r#"{"request_id":"r1","regions":[{"a":1,"b":2},{"a":3,"b":4}],"items":[%]}"#, Some("items[]")),
    (r#"{"took":1,"hits":{"max_score":1,"hits":[%]}}"#, Some("hits.hits[]")),
    (r#"{"export":{"row":[%]}}"#, Some("export.row[]")),
    (r#"{"jsonrpc":"2.0","id":1,"result":[%]}"#, Some("result[]")),
    (r#"{"id":"budget","name":"Budget","data":[%]}"#, Some("data[]")),
    (r#"{"@context":["a"],"@id":"x","hydra:member":[%]}"#, Some("hydra:member[]")),
    (r#"[{"page":1,"pages":1},[%]]"#, Some("[1][]")),
];

/// A row of up to three scalars, an id or none, and up to two lists that may be far longer than the table.
fn row(rng: &mut fastrand::Rng, shape: u8) -> String {
    let mut members = vec![format!(r#""name":"n{}""#, rng.u8(..))];
    if shape & 1 == 1 {
        members.push(format!(r#""id":{}"#, rng.u16(..)));
    }
    if shape & 2 == 2 {
        members.push(format!(r#""items":[{}]"#, joined(rng.usize(..40), |n| format!(r#"{{"sku":{n},"qty":1}}"#))));
    }
    if shape & 4 == 4 {
        members.push(format!(r#""at":{{"data":[{}]}}"#, joined(rng.usize(..40), |n| n.to_string())));
    }
    format!("{{{}}}", members.join(","))
}

#[test]
fn cutting_a_table_to_any_number_of_rows_never_moves_them() {
    let mut rng = fastrand::Rng::with_seed(22);
    for (frame, path) in FRAMES {
        for shape in 0..8 {
            let rows: Vec<_> = (0..30).map(|_| row(&mut rng, shape)).collect();
            for count in [0, 1, 2, 3, rng.usize(4..20), rng.usize(20..=30)] {
                let text = frame.replace('%', &rows[..count].join(","));
                assert_eq!(rows_of(&text), (path.map(String::from), count as u64), "{text}");
                assert_eq!(profile(text.as_str()).breaks(Rule::NoRows), count == 0, "{text}");
            }
        }
    }
}

#[test]
fn an_object_with_an_id_of_its_own_is_a_row() {
    for count in [0, 1, 50] {
        let lines = joined(count, |n| format!(r#"{{"sku":{n}}}"#));
        for text in [
            format!(r#"{{"id":1,"items":[{lines}],"tags":[]}}"#),
            format!(r#"{{"orderId":"a","lines":[{lines}]}}"#),
            format!(r#"{{"success":true,"result":{{"id":1,"resources":[{lines}]}},"coupons":[]}}"#),
        ] {
            assert_eq!(rows_of(&text), (None, 1), "{text}");
        }
    }
    let one_line = read("a.jsonl", r#"{"name":"a","lines":[{"n":1},{"n":2}]}"#, &Options::default()).unwrap();
    assert_eq!((one_line.rows_path, one_line.row_count), (None, 1));
}

#[test]
fn a_record_with_a_list_of_words_is_no_table() {
    assert_eq!(rows_of(r#"{"name":"Ann","age":3,"town":"x","hobbies":["a","b","c"],"tags":[]}"#), (None, 1));
    assert_eq!(rows_of(r#"{"count":2,"towns":["a","b"]}"#), (Some("towns[]".into()), 2));
    assert_eq!(rows_of(r#"{"count":1,"messages":[{"to":"a"}]}"#), (Some("messages[]".into()), 1));
}

#[test]
fn of_several_tables_only_one_that_holds_most_is_the_rows() {
    let tables = |sizes: [usize; 3]| {
        let [a, b, c] = sizes.map(|size| joined(size, |n| format!(r#"{{"n":{n}}}"#)));
        rows_of(&format!(r#"{{"stops":[{a}],"routes":[{b}],"trips":[{c}]}}"#))
    };
    assert_eq!(tables([30, 40, 50]), (None, 1));
    assert_eq!(tables([3, 400, 50]), (Some("routes[]".into()), 400));
}

#[test]
fn the_widest_of_several_lists_and_a_wide_record_stay_the_rows() {
    for count in [1, 5, 20, 30] {
        let stops = joined(count, |n| format!(r#"{{"n":{n},"name":"a","zone":1}}"#));
        let trips = joined(30, |n| format!(r#"{{"n":{n}}}"#));
        let text = format!(r#"{{"trips":[{trips}],"stops":[{stops}],"days":[{trips}]}}"#);
        assert_eq!(rows_of(&text), (Some("stops[]".into()), count as u64));
        let scores = joined(count * 10, |n| n.to_string());
        assert_eq!(rows_of(&format!(r#"{{"name":"Ann","age":3,"town":"x","scores":[{scores}]}}"#)), (None, 1));
    }
}

fn after(earlier: &str, text: &str) -> Profile {
    let precedents = [(None, Precedent::of(&profile(earlier)))].into();
    Input::bytes("data.json", text).profiles_after(&Options::default(), precedents).next().unwrap().result.unwrap()
}

#[test]
fn the_last_version_settles_what_a_quiet_day_leaves_open() {
    let rows = |earlier, text| {
        let found = after(earlier, text);
        (found.rows_path.map_or_else(String::new, String::from), found.row_count)
    };
    let busy = r#"{"zones":[{"z":1}],"permits":[{"a":1,"b":2}]}"#;
    assert_eq!(rows(busy, r#"{"zones":[{"z":1}],"permits":[]}"#), ("permits[]".into(), 0));
    assert_eq!(rows(busy, r#"{"results":[{"a":1},{"a":2}]}"#), ("results[]".into(), 2));
    assert_eq!(rows(r#"{"zones":[],"permits":[]}"#, busy), ("permits[]".into(), 1));
    assert_eq!(after(r#"[["town","n"],["Ely",1]]"#, r#"[["town","n"]]"#).row_count, 0);
}

#[test]
fn a_map_of_the_last_version_stays_one_only_while_its_keys_look_like_data() {
    let busy = format!(r#"{{"meters":{{{}}}}}"#, joined(8, |n| format!(r#""{}":{{"kwh":1}}"#, 100 + n)));
    let quiet = r#"{"meters":{"731":{"kwh":1}}}"#;
    assert!(profile(quiet).map_paths.is_empty());
    let found = after(&busy, quiet);
    assert_eq!(found.map_paths, ["meters"]);
    assert_eq!((found.rows_path.as_deref(), found.row_count), (Some("meters.*"), 1));

    let reshaped = r#"{"meters":{"day":{"kwh":1},"night":{"kwh":2}}}"#;
    assert_eq!(after(&busy, reshaped), profile(reshaped));
}

#[test]
fn a_label_beside_years_is_no_misfit_on_the_way_to_the_rows() {
    let misfits = |text| {
        let document = Input::bytes("a.json", text).open(&Default::default()).next().unwrap().result.unwrap();
        let path: Path = "m.*[]".parse().unwrap();
        document.find_rows(Layout::Document, &path.0, |_| Ok::<_, Error>(())).unwrap().misfits
    };
    assert_eq!(misfits(r#"{"m":{"title":"a","2020":[1]}}"#), 0);
    assert_eq!(misfits(r#"{"m":{"title":"a","2020":[1],"2021":"none"}}"#), 1);
    assert_eq!(misfits(r#"{"m":{"ann":[1],"bob":"none"}}"#), 1);
}

#[test]
fn years_beside_a_title_are_a_map_that_groups_the_rows() {
    let years = joined(4, |n| format!(r#""{}":[{{"day":1}},{{"day":2}}]"#, 2020 + n));
    let found = profile(format!(r#"{{"lands":{{"north":{{"title":"n",{years}}},"south":{{{years},"title":"s"}}}}}}"#));
    assert_eq!(found.map_paths, ["lands.north", "lands.south"]);
    assert_eq!((found.rows_path.as_deref(), found.row_count), (Some("lands.*.*[]"), 16));
    assert_eq!(found.findings, []);
}

#[test]
fn keys_that_no_field_is_called_are_a_map_however_few() {
    for key in ["0b1e5a52-4580-49f2-913a-0ef0c6c43b3N", "2024-03-0N"] {
        for count in 1..4 {
            let map = joined(count, |n| format!(r#""{}":1"#, key.replace('N', &(n + 1).to_string())));
            assert_eq!(profile(format!(r#"{{"m":{{{map}}}}}"#)).map_paths, ["m"]);
            assert_eq!(profile(format!(r#"[{{"m":{{{map}}}}},{{"m":{{{map}}}}}]"#)).map_paths, ["m"]);
        }
    }
    assert!(profile(r#"{"m":{"2023":1,"2024":2}}"#).map_paths.is_empty());
}
