use jhound_jolt::Options;
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::Value;

use crate::{check, compile, run};

#[test]
fn untouched_values_keep_their_order_and_spelling() {
    check(
        "shift",
        r#"
        {"*":"&"} <- {"z":1.10,"a":[1E+2,-0,123456789012345678901234567890,NaN]} -> {"z":1.10,"a":[1E+2,-0,123456789012345678901234567890,NaN]}
        {"é":"&"} <- {"\u00e9":"\"\\\/\n\u0001\ud83d\ude00"} -> {"é":"\"\\/\n\u0001😀"}
        {"*":"&"} <- {"\ud800":["\n","half \udc00"]} -> {"\ud800":["\n","half \udc00"]}
    "#,
    );
}

#[test]
fn repeated_keys_are_counted_and_the_first_is_located() {
    let jolt = compile("shift", r#"{"@":""}"#).unwrap();
    let (out, summary) =
        run(&jolt, "{}\n{\"o\":{\"a\":1,\"b\":2,\"\\u0061\":3},\"p\":1,\"p\":2}\n", &Options::default());
    assert_eq!(out, "{}\n{\"o\":{\"a\":3,\"b\":2},\"p\":2}");
    let summary = summary.unwrap();
    let (key, place) = summary.first_repeated_key.unwrap();
    assert_eq!((summary.repeated_keys, key.as_str(), place.line, place.column), (2, "a", 2, 6));
}

fn any_json() -> impl Strategy<Value = Value> {
    let text = || prop::collection::vec(any::<char>(), 0..5).prop_map(String::from_iter);
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    scalar.prop_recursive(3, 120, 40, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..45).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_copy_reads_back_the_same(value in any_json(), pretty: bool) {
        let jolt = compile("shift", r#"{"@":""}"#).unwrap();
        let (out, _) = run(&jolt, &value.to_string(), &Options { pretty, ..Options::default() });
        let read_back: Value = serde_json::from_str(&out).unwrap();
        prop_assert_eq!(read_back.to_string(), value.to_string());
    }

    #[test]
    fn stars_take_what_a_lazy_regular_expression_takes(pattern in "[ab]{0,2}(\\*[ab]{0,2}){1,3}b", key in "[abé]{2,9}b") {
        let regex = fancy_regex::Regex::new(&format!("^{}$", pattern.replace('*', "(.+?)"))).unwrap();
        let stars = 1..=pattern.matches('*').count();
        let path = stars.clone().map(|star| format!("&(0,{star})")).collect::<Vec<_>>().join("/");
        let expected = regex.captures(key.as_str()).unwrap().map_or("null".into(), |found| {
            format!(r#"{{"{}":0}}"#, stars.map(|star| &found[star]).collect::<Vec<_>>().join("/"))
        });
        prop_assert_eq!(crate::apply("shift", &format!(r#"{{"{pattern}":"{path}"}}"#), &format!(r#"{{"{key}":0}}"#)), expected);
    }
}
