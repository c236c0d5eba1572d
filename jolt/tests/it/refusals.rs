use crate::compile;

#[test]
fn bad_specs_are_refused_with_what_was_expected() {
    let cases = r##"
        chain [] -> a list of steps
        chain {"a":"b"} -> use --operation
        chain [1] -> expected a step
        chain [{"spec":{}}] -> the key "operation"
        chain [{"operation":"shift"}] -> the key "spec"
        chain [{"operation":"shiftr","spec":{}}] -> expected shift, default
        chain [{"operation":"sort"}] [] -> one JSON value
        chain [{"operation":"sort"},] -> comma
        chain [{"operation":"sort"}] /* open -> column 24
        shift {} -> at least one rule
        shift {"a":{}} -> at least one rule
        shift {"a":1} -> a path to write to
        shift {"a":["b",null]} -> found null
        shift {"a":"&9"} -> from 0 to 1
        shift {"@(3,a)":"b"} -> nothing 3 levels up
        shift {"a*":"&(0,2)"} -> no star number 2
        shift {"a":"&(0,1)"} -> not a pattern
        shift {"a":"b.*"} -> * has no meaning
        shift {"a":"$"} -> $ has no meaning
        shift {"a":"b.@"} -> after @
        shift {"a":"b.@(1,c"} -> expected a )
        shift {"a":"b[-1]"} -> expected [], [3]
        shift {"a":"b[0]c"} -> after the ]
        shift {"a":"b[0"} -> expected a ]
        shift {"a@b":"c"} -> write \\@
        shift {"$id":"c"} -> write \\$
        shift {"a*&":"c"} -> not both
        shift {"@":{"a":"b"}} -> cannot have rules
        shift {"@(1,a[])":"b"} -> cannot be read
        shift {"#":"b"} -> text after #
        default [] -> an object of defaults
        default {"a*":1} -> * alone
        default {"a[]":{"b":1}} -> expected an index
        remove {"a":"yes"} -> to remove this key
        remove {"a":null} -> found null
        cardinality {"a":"one"} -> "ONE", "MANY"
        modify-default {"a":"=toupper"} -> no function is called "toupper"
        modify-default {"a":"=concat(a,b"} -> end with )
        modify-default {"a":"=concat(it's,@(1,s))"} -> close the quote
        modify-default {"a":"@(1,b).c"} -> inside the parentheses
        modify-default {"&":1} -> expected a key
        modify-default {"[0]":1,"a":1} -> not both
    "##;
    for case in cases.trim().lines() {
        let (operation, rest) = case.trim().split_once(' ').unwrap();
        let (spec, wanted) = rest.split_once(" -> ").unwrap();
        let error = compile(operation, spec).err().unwrap_or_else(|| panic!("{spec} was accepted")).to_string();
        assert!(error.contains(wanted) && error.contains("line 1"), "{spec}: {error}");
    }
}

#[test]
fn the_place_is_that_of_the_file_with_its_comments() {
    let spec = "\u{feff}// é\r\n[{\"operation\": \"shift\",\r\n /* é */ \"spec\": {\"a\": {\"b.c\": \"&7\"}}}]";
    let error = compile("chain", spec).err().unwrap().to_string();
    assert!(error.starts_with(r#"line 3, column 32 (at [0].spec.a["b.c"]): in "&7": "#), "{error}");
}

#[test]
fn doubtful_specs_are_accepted_with_a_warning() {
    for (operation, spec, wanted) in [
        ("shift", r#"{"a":"x","a":"y"}"#, "is repeated"),
        ("shift", r#"{"[0]":"x"}"#, "matches nothing"),
        ("shift", r##"{"#R&D":"x"}"##, r"put \\ before"),
        ("shift", r##"{"#a*b":"x"}"##, r"put \\ before"),
        ("modify-default", r#"{"a":["=nonesuch",1]}"#, "is skipped"),
        ("modify-default", r#"{"a":"=trim(=toUpper(b))"}"#, "do not nest"),
        ("modify-default", r#"{"a":"=split('[',b)"}"#, "regular expression"),
        (
            "default",
            r#"{"file":"in/${filename}"}"#,
            "NiFi's ${filename} is not evaluated here; give the value with --context",
        ),
        ("default", r#"{"${key}":1}"#, "NiFi's ${key}"),
        ("modify-overwrite", r##"{"a":["=concat('#{site}',1)"]}"##, "NiFi's #{site}"),
    ] {
        let jolt = compile(operation, spec).unwrap();
        assert!(matches!(jolt.warnings(), [only] if only.message.contains(wanted)), "{spec}: {:?}", jolt.warnings());
    }
}

#[test]
fn a_refusal_that_comes_of_a_nifi_expression_says_so() {
    let error = compile("shift", r#"{"${key}":"a"}"#).err().unwrap().to_string();
    assert!(error.contains("NiFi's ${key} is not evaluated"), "{error}");
}
