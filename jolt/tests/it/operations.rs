use crate::{apply, check};

#[test]
fn default_fills_what_is_missing_or_null() {
    check(
        "default",
        r#"
        {"a":1,"b":2,"c":3.0} <- {"b":null,"a":0} -> {"b":2,"a":0,"c":3.0}
        {"a":{"b":[1]}} <- null -> {"a":{"b":[1]}}
        {"a":{"b":1}} <- {"a":5} -> {"a":5}
        {"a":1} <- "text" -> "text"
        {"*":"any","a|b|c":"three","a|b":"two","a":"one"} <- {"d":null,"c":null,"b":null} -> {"d":"any","c":"three","b":"two","a":"one"}
        {"a|b":1} <- {} -> {}
        {"a\\|b":1,"c\\|d|e":2} <- {"c|d":null} -> {"c|d":2,"a|b":1}
        {"l[]":{"*":0,"2":9}} <- {"l":[1]} -> {"l":[1,0,9]}
        {"l[]":{"0|5":{"k":1}}} <- {"l":[{},{}]} -> {"l":[{"k":1},{}]}
        {"l":{"*":0}} <- {"l":[null]} -> {"l":[null]}
        {"*":{"k":1}} <- [{},null] -> [{"k":1},{"k":1}]
    "#,
    );
}

#[test]
fn remove_applies_every_rule_that_fits() {
    check(
        "remove",
        r#"
        {"a|b":"","x-*":""} <- {"a":1,"c":2,"x-1":3,"x-":4} -> {"c":2,"x-":4}
        {"*":{"s":""},"a":{"t":""}} <- {"a":{"s":1,"t":2},"b":{"s":1,"t":2}} -> {"a":{},"b":{"t":2}}
        {"0":"","2":"","3":{"k":""}} <- [0,1,2,{"k":1}] -> [1,{}]
        {"l":{"*":""}} <- {"l":[1,2]} -> {"l":[]}
        {"@id":""} <- {"@id":1} -> {}
        {"b\\|c|x\\|*":"","d\\e":""} <- {"b|c":1,"b":2,"x|y":3,"d\\e":4} -> {"b":2}
        {} <- 5 -> 5
    "#,
    );
}

#[test]
fn cardinality_wraps_and_unwraps() {
    check(
        "cardinality",
        r#"
        {"*":"MANY"} <- {"a":1,"b":[1],"c":null,"d":{}} -> {"a":[1],"b":[1],"c":[],"d":[{}]}
        {"*":"ONE"} <- {"a":1,"b":[1,2],"c":[]} -> {"a":1,"b":1,"c":null}
        {"a":{"@":"MANY","*":{"k":"ONE"}}} <- {"a":{"k":[1,2]}} -> {"a":[{"k":1}]}
        {"a":{"@":"ONE","k":"MANY"}} <- {"a":{"k":1}} -> {"a":{"k":[1]}}
        {"x*":"ONE","xy":"MANY","z":"MANY"} <- {"xx":[1],"xy":1} -> {"xx":1,"xy":[1]}
        {"@":"MANY","*":"MANY"} <- 1 -> [[1]]
        {"b\\|c":"MANY"} <- {"b|c":1,"b":2} -> {"b|c":[1],"b":2}
    "#,
    );
}

#[test]
fn sort_orders_keys_as_java_does() {
    check(
        "sort",
        r#"
        null <- {"b":[{"z":1,"~y":2}],"B":0,"~":0,"":0} -> {"~":0,"":0,"B":0,"b":[{"~y":2,"z":1}]}
        null <- {"～":1,"😀":2,"é":3} -> {"é":3,"😀":2,"～":1}
    "#,
    );
}

#[test]
fn steps_run_in_turn_and_specs_may_hold_comments() {
    let spec = r#"// Rename, then fill in.
        [{"operation": "shift", "spec": {"a": ["x", "y"], "//": "a//b"}}, /* "é" */
         {"operation": "com.bazaarvoice.jolt.Defaultr", "note": "any other key is ignored", "spec": {"x": {"k": 1}}},
         {"operation": "sort"}] // done"#;
    assert_eq!(apply("chain", spec, r#"{"a":{},"//":2}"#), r#"{"a//b":2,"x":{"k":1},"y":{}}"#);
}

#[test]
fn objects_with_many_keys_stay_searchable_through_every_step() {
    let input = (0..100).map(|n| format!(r#""k{n}":{n}"#)).collect::<Vec<_>>().join(",");
    let spec = r#"[{"operation": "shift", "spec": {"*": "&"}}, {"operation": "remove", "spec": {"k1*": ""}},
        {"operation": "sort"}, {"operation": "default", "spec": {"k50": "unused", "k15": "back"}},
        {"operation": "shift", "spec": {"k99|k15|k12|k50|k1": "[]"}}]"#;
    assert_eq!(apply("chain", spec, &format!("{{{input}}}")), r#"[99,"back",50,1]"#);
}
