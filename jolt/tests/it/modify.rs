use jhound_analyzer::Input;
use jhound_jolt::{Limits, Options};

use crate::{check, compile, run};

#[test]
fn the_mode_decides_what_is_written() {
    check("modify-overwrite", r#"{"a|b|c":9} <- {"a":1,"b":null} -> {"a":9,"b":9,"c":9}"#);
    check("modify-default-beta", r#"{"a|b|c":9} <- {"a":1,"b":null} -> {"a":1,"b":9,"c":9}"#);
    check(
        "modify-define",
        r#"
        {"a|b|c":9} <- {"a":1,"b":null} -> {"a":1,"b":null,"c":9}
        {"+a":9,"~b":9} <- {"a":1,"b":null} -> {"a":9,"b":9}
        {"a":{"k":1}} <- {"a":null} -> {"a":null}
        {"l":{"*":0,"[3]":null}} <- {"l":[null,1]} -> {"l":[null,1,0,null]}
    "#,
    );
}

#[test]
fn keys_decide_what_is_made() {
    check(
        "modify-overwrite",
        r#"
        {"a":{"b":{"c":1}}} <- {} -> {"a":{"b":{"c":1}}}
        {"a":{"*":1}} <- {} -> {}
        {"a":{"[2]":1}} <- {} -> {"a":[null,null,1]}
        {"a":{"[0]":1},"b":{"k":1},"c":{"*":1}} <- {"a":{},"b":[],"c":5} -> {"a":{},"b":[],"c":5}
        {"a?":1,"b?":1,"c\\?":1} <- {"a":null} -> {"a":1,"c?":1}
        {"\\_id":1,"\\@type":2} <- {} -> {"_id":1,"@type":2}
        {"n":"=size(@(1,s))","*":"=toString"} <- {"s":"abc"} -> {"s":"abc","n":"3"}
        {"x_*":"@(1,&(0,1))"} <- {"x_a":0,"a":1} -> {"x_a":1,"a":1}
        {"a":{},"b":[],"c":[[1,2]],"d":"plain"} <- {} -> {"a":{},"b":[],"c":[1,2],"d":"plain"}
    "#,
    );
}

#[test]
fn the_first_alternative_with_a_result_wins() {
    check(
        "modify-overwrite",
        r#"
        {"*":["=toInteger","@(1,none)",0]} <- {"a":"5","b":"five"} -> {"a":5,"b":0}
        {"a":["@(1,b)",0]} <- {"b":null} -> {"b":null,"a":null}
        {"a":["=nonesuch",1]} <- {} -> {"a":1}
    "#,
    );
}

#[test]
fn a_value_that_is_read_is_copied() {
    check(
        "modify-overwrite",
        r#"
        {"b":"@(1,a)","a":{"k":2}} <- {"a":{"k":1}} -> {"a":{"k":2},"b":{"k":1}}
        {"self":"@1"} <- {"a":1} -> {"a":1,"self":{"a":1}}
        {"b":"=squashNulls(@(1,a))"} <- {"a":[null]} -> {"a":[null],"b":[]}
    "#,
    );
}

#[test]
fn the_context_is_read_by_paths_with_references() {
    let mut jolt =
        compile("modify-default", r#"{"*":{"name":"^names.@(1,code)","n":"^order[&1]","no":"^none"}}"#).unwrap();
    assert!(jolt.reads_context());
    jolt.set_context(Input::bytes("context", r#"{"names":{"CH":"Schweiz"},"order":[{"at":1}]}"#)).unwrap();
    let (out, _) = run(&jolt, r#"[{"code":"CH"},{"code":"XX"}]"#, &Options::default());
    assert_eq!(out, r#"[{"code":"CH","name":"Schweiz","n":{"at":1}},{"code":"XX"}]"#);
}

#[test]
fn a_lookup_in_the_context_costs_only_what_it_returns() {
    let spec = r#"{"at":"=elementAt(@(1,i),^t)","first":"=firstElement(^t)","last":"=lastElement(^t)","n":"=size(^t)",
        "s":"=size(^s)","none":["=elementAt(5000,^t)","=firstElement(^s)","=lastElement(^e)","=size(^no)"]}"#;
    let list = (0..5_000).map(|n| format!("[{n}]")).collect::<Vec<_>>().join(",");
    let mut jolt = compile("modify-overwrite", &format!(r#"{{"*":{spec}}}"#)).unwrap();
    jolt.set_context(Input::bytes("context", format!(r#"{{"t":[{list}],"s":"ab","e":[]}}"#))).unwrap();
    let options = Options { limits: Limits { memory: 0, steps: 0, padding: 0 }, ..Options::default() };
    let (out, _) = run(&jolt, &format!("[{}]", vec![r#"{"i":7}"#; 100].join(",")), &options);
    assert_eq!(out.matches(r#"{"i":7,"at":[7],"first":[0],"last":[4999],"n":5000,"s":2}"#).count(), 100);
}
