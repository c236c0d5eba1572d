//! `split` gives what Java's `String.split` gives, or refuses. The expected parts are those of OpenJDK 17.

use serde_json::{Value, json};

use crate::{apply, compile};

fn spec(pattern: &str) -> String {
    json!({"a": format!("=split('{pattern}',@0)")}).to_string()
}

#[test]
fn the_parts_are_those_of_java() {
    let cases: &[(&str, &str, &[&str])] = &[
        (r"\h", "a b\u{a0}c1", &["a", "b", "c1"]),
        (r"\v", "a\nb\u{2028}c", &["a", "b", "c"]),
        (r"\<|\>", "a<b c>d", &["a", "b c", "d"]),
        (r"\p{Punct}", "a$b+c¿d", &["a", "b", "c¿d"]),
        (r"\d", "a1b٣c", &["a", "b٣c"]),
        (r"\s", "a b\u{a0}c", &["a", "b\u{a0}c"]),
        (r"\W+", "né 1", &["n", "1"]),
        (r"\P{L}", "né 1a", &["né", "", "a"]),
        (",*", "a,b", &["a", "", "b"]),
        (r"\s*", " a b", &["", "", "a", "", "b"]),
        ("|", "ab", &["a", "b"]),
        ("a.", "1a\r2ab3", &["1a\r2", "3"]),
        ("b$", "ab\r\n", &["a", "\r\n"]),
        ("(?m)^", "a\r\nb\rc\n", &["a\r\n", "b\r", "c\n"]),
        (r"\R", "a\r\nb\nc", &["a", "b", "c"]),
        ("(?i)k|é", "1K2\u{212a}3É4", &["1", "2\u{212a}3É4"]),
        ("[[:alpha:]]", "1a2b3:4", &["1", "2b3", "4"]),
        ("[a-z&&[^b]]", "1a2b3", &["1", "2b3"]),
        ("[+--]", "a,b-c", &["a", "b", "c"]),
        ("[]~~]", "a]b~c", &["a", "b", "c"]),
        (r"\Q.*\E", "a.*b", &["a", "b"]),
        (r"(.)\1", "abbc", &["a", "c"]),
        (r"(?<=\d)(?=\D)", "1a22b", &["1", "a22", "b"]),
        (r#",(?=(?:[^"]*"[^"]*")*[^"]*$)"#, r#"a,"b,c",d"#, &["a", r#""b,c""#, "d"]),
    ];
    for (pattern, text, parts) in cases {
        let result = apply("modify-overwrite", &spec(pattern), &json!({"a": text}).to_string());
        assert_eq!(serde_json::from_str::<Value>(&result).unwrap(), json!({"a": parts}), "{pattern} on {text:?}");
    }
}

#[test]
fn what_might_be_split_otherwise_is_refused() {
    for (pattern, named) in [
        (r"(?<=\G..)", r"\G"),
        (r"\b", r"\b"),
        (r"a\Kb", r"\K"),
        (r"\p{javaLowerCase}", "javaLowerCase"),
        ("(?x) a", "flag x"),
        ("(a?)*", "can match no text"),
        ("(?<=a+)", "look-behind"),
    ] {
        let error = compile("modify-overwrite", &spec(pattern)).err().unwrap().to_string();
        assert!(error.contains("cannot split as Java does") && error.contains(named), "{error}");
    }
}
