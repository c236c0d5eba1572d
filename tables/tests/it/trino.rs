use jhound_analyzer::{Input, Options};
use jhound_tables::{Trino, trino};

fn verdict(name: &str, text: &[u8], options: &Options) -> Trino {
    trino(vec![Input::bytes(name, text)], options, "t", None).unwrap()
}

#[track_caller]
fn columns(text: &str) -> Vec<String> {
    let verdict = verdict("t.json", text.as_bytes(), &Options::default());
    let Trino::Reads(ddl) = verdict else { panic!("{verdict:?}") };
    ddl.lines().skip(1).take_while(|line| *line != ")").map(|line| line.trim().trim_end_matches(',').into()).collect()
}

#[test]
fn the_statement_names_the_table_and_its_place() {
    let ddl = trino(vec![Input::bytes("a", "{\"a\":1}")], &Options::default(), "hive.x.t", Some("s3://it's"));
    let expected = "CREATE TABLE \"hive\".\"x\".\"t\" (\n  \"a\" BIGINT\n)\nWITH (\n  format = 'JSON',\n  external_location = 's3://it''s'\n)\n";
    assert_eq!(ddl.unwrap(), Trino::Reads(expected.into()));
}

#[test]
fn types_follow_all_the_values() {
    for (first, second, declared) in [
        ("true", "null", "BOOLEAN"),
        ("1", "-9223372036854775808", "BIGINT"),
        ("1", "2.0", "DOUBLE"),
        ("1", "1e3", "DOUBLE"),
        ("1.5", "9007199254740993", "VARCHAR"),
        ("1", "9223372036854775808", "VARCHAR"),
        ("1.5", "1e400", "VARCHAR"),
        ("1", "true", "VARCHAR"),
        ("null", "null", "VARCHAR"),
        ("[]", "[]", "ARRAY(VARCHAR)"),
        ("[[1]]", "[null]", "ARRAY(ARRAY(BIGINT))"),
        (r#"{"X":1}"#, r#"{"x":2,"y z":"s"}"#, r#"ROW("x" BIGINT, "y z" VARCHAR)"#),
        (r#"{"a-b":1}"#, r#"{"é":2,"É":3.5}"#, "MAP(VARCHAR, DOUBLE)"),
    ] {
        assert_eq!(columns(&format!("{{\"v\":{first}}}\n{{\"V\":{second}}}\n")), [format!("\"v\" {declared}")]);
    }
}

#[test]
fn files_as_people_save_them_are_accepted() {
    assert_eq!(columns("\u{feff}{\"b-c\":1}\r\n{}\r{}\n {\"a\":\"x\"} "), [r#""b-c" BIGINT"#, r#""a" VARCHAR"#]);
}

#[test]
fn each_fault_is_given_with_its_line() {
    for (line, words) in [
        (&br#"{"a":1} {"a":2}"#[..], "silently drops"),
        (br#"{"a":1},"#, "silently drops"),
        (br#"{"_col0":1}"#, "another column's value"),
        (br#"{"b":1,"B":2}"#, "twice"),
        (br#"{"m":{"a-b":1,"a-b":2}}"#, "twice"),
        (b"", "blank"),
        (b"{\"a\":\r1}", "bare CR"),
        (b"{\"b\":\"\xff\"}", "not UTF-8"),
        (br#"{"a":NaN}"#, "NaN"),
        (br#"{"a":"#, "not a whole JSON object"),
        (b"[1]", "a list"),
        (b"7", "not a JSON object"),
        (br#"{"$path":1}"#, "hidden column"),
        (br#"{"a":[1]}"#, "a is a list here and a scalar before"),
        (br#"{"":1}"#, "empty"),
        (br#"{"x,y":1}"#, "comma"),
        (br#"{"x ":1}"#, "white space"),
        ("{\"é\":1}".as_bytes(), "not ASCII"),
        (br#"{"o":{"a-b":1,"c":[]}}"#, "character outside"),
        (br#"{"o":{}}"#, "never has a key"),
        (br#"{"s":"\ud800"}"#, "lone surrogate"),
    ] {
        let text = [b"{\"a\":0}\n", line, b"\n{\"a\":3}\n"].concat();
        let Trino::Refused { faults, more: 0 } = verdict("t.json", &text, &Options::default()) else {
            panic!("{words}")
        };
        assert!(matches!(&faults[..], [fault] if fault.line == Some(2) && fault.reason.contains(words)), "{faults:?}");
    }
}

#[test]
fn a_whole_file_can_be_at_fault() {
    let utf16: Vec<u8> = "\u{feff}{\"a\":1}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let narrow = Options { max_paths: 1, ..Options::default() };
    for (text, options, words) in [
        (&b""[..], &Options::default(), "no columns"),
        (b"{}\n", &Options::default(), "no columns"),
        (b"{\"a\":1}\n  ", &Options::default(), "line 2: a blank line"),
        (&utf16, &Options::default(), "only UTF-8"),
        (br#"{"a":1,"b":2}"#, &narrow, "--max-paths"),
    ] {
        let Trino::Refused { faults, .. } = verdict("t.json", text, options) else { panic!("{words}") };
        assert!(faults[0].to_string().contains(words), "{faults:?}");
    }
}

#[test]
fn past_twenty_faults_are_counted() {
    let Trino::Refused { faults, more } = verdict("t.json", "1\n".repeat(25).as_bytes(), &Options::default()) else {
        panic!()
    };
    assert_eq!((faults.len(), more), (20, 5));
}
