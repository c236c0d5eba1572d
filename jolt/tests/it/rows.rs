use jhound_jolt::{ApplyError, Error, Options, Scope};

use crate::{compile, run};

fn copy(input: &str, scope: Scope) -> String {
    let (out, result) = run(&compile("shift", r#"{"@":""}"#).unwrap(), input, &Options { scope, ..Options::default() });
    assert_eq!(result.unwrap().results as usize, out.lines().count());
    out.replace('\n', " ")
}

fn at(path: &str) -> Scope {
    Scope::RowsAt(path.parse().unwrap())
}

#[test]
fn whole_values_are_the_document_or_each_of_its_lines() {
    assert_eq!(copy("\u{feff} [1,\n 2] ", Scope::Whole), "[1,2]");
    assert_eq!(copy("[1]\r\n\r\nfalse\r\n{}", Scope::Whole), "[1] false {}");
    assert_eq!(copy("\u{feff}1 \r \t\r\t2\r ", Scope::Whole), "1 2");
    let long = format!("\"{}\"", "x".repeat(300_000));
    assert!(copy(&format!("1\n{}{long}\n2", " ".repeat(300_000)), Scope::Whole) == format!("1 {long} 2"));
    assert_eq!(copy("\x1e{\n}\n\x1e\"a\"\n", Scope::Whole), r#"{} "a""#);
}

#[test]
fn rows_are_found_unaided() {
    assert_eq!(copy(r#"[{"a":1},{"a":2}]"#, Scope::Rows), r#"{"a":1} {"a":2}"#);
    assert_eq!(copy("[]", Scope::Rows), "");
    let wrapped = r#"{"meta":{"n":[3]},"data":{"items":[{"a":1,"b":1},{"a":2,"b":2},{"a":3,"b":3}]}}"#;
    assert_eq!(copy(wrapped, Scope::Rows), r#"{"a":1,"b":1} {"a":2,"b":2} {"a":3,"b":3}"#);
}

#[test]
fn rows_are_found_by_path() {
    assert_eq!(copy(r#"{"a":[{"b":[1,true]},{"c":[2]},{"b":[[null]]}],"b":[3]}"#, at("a[].b[]")), "1 true [null]");
    assert_eq!(copy(r#"[{"page":1},[{"a":1},{"a":2}]]"#, at("value[]")), r#"{"a":1} {"a":2}"#);
    assert_eq!(copy("{\"l\":[1,2]}\n{\"l\":[3]}\n", at("l[]")), "1 2 3");
    assert_eq!(copy(r#"[{"l":[1,2,3,4,5,6]}]"#, at("")), r#"{"l":[1,2,3,4,5,6]}"#);
}

#[test]
fn values_of_the_wrong_type_on_the_way_to_the_rows_are_counted() {
    let misfits = |input, scope| {
        let summary =
            run(&compile("sort", "null").unwrap(), input, &Options { scope, ..Options::default() }).1.unwrap();
        (summary.misfits, summary.first_misfit.map(|(_, place)| place.column))
    };
    assert_eq!(misfits(r#"[{"l":[1]},{"l":{"a":3}},{"l":4},{"l":null},{},null]"#, at("l[]")), (2, Some(17)));
    assert_eq!(misfits(r#"[{"m":{"a":1}},{"m":[2]},[3],"x"]"#, at("m.*")), (3, Some(21)));
    assert_eq!(misfits(r#"{"a":[{"b":[1]},2],"c":3}"#, at("a[].b[]")), (1, Some(17)));
    assert_eq!(misfits(r#"{"a":[{"b":1},{"b":2}],"a":3}"#, Scope::Rows), (1, Some(28)));
    assert_eq!(misfits(r#"{"n":2,"meta":{"l":1},"l":[{"a":1},{"a":2},{"a":3}]}"#, Scope::Rows), (0, None));
    assert_eq!(misfits(r#"[{"value":1},[{"a":1},{"a":2},{"a":3}]]"#, Scope::Rows), (0, None));
    assert_eq!(misfits(r#"[200,"ok",[{"a":1},{"a":2},{"a":3}]]"#, Scope::Rows), (0, None));
}

#[test]
fn a_repeated_key_on_the_way_to_the_rows_keeps_them_all() {
    assert_eq!(copy(r#"{"a":[1,2],"a":[3]}"#, Scope::Rows), "1 2 3");
}

#[test]
fn a_row_of_a_map_is_known_by_its_key() {
    let jolt = compile("shift", r#"{"$":"id","*":"&"}"#).unwrap();
    let (out, _) =
        run(&jolt, r#"{"m":{"x1":{"v":1},"x2":{"v":2}}}"#, &Options { scope: at("m.*"), ..Options::default() });
    assert_eq!(out, "{\"id\":\"x1\",\"v\":1}\n{\"id\":\"x2\",\"v\":2}");
}

#[test]
fn bad_lines_are_skipped_and_counted() {
    for scope in [Scope::Whole, Scope::Rows] {
        let input = "{\"a\":1}\n{\"a\":2}\n{\"a\":,}\n{\"a\":4}\n{\"a\"\n";
        let (out, summary) =
            run(&compile("shift", r#"{"a":""}"#).unwrap(), input, &Options { scope, ..Options::default() });
        let summary = summary.unwrap();
        assert_eq!(
            (out.as_str(), summary.malformed_lines, summary.first_malformed_line.unwrap().1.line),
            ("1\n2\n4", 2, 3)
        );
    }
}

#[test]
fn order_holds_on_any_number_of_threads() {
    let rows: Vec<_> = (0..12_000).map(|n| format!(r#"{{"n":{n},"text":"{}"}}"#, "x".repeat(n % 200))).collect();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| copy(&format!("[{}]", rows.join(",")), Scope::Rows)) == rows.join(" "));
        assert!(pool.install(|| copy(&rows.join("\r\n"), Scope::Rows)) == rows.join(" "));
    }
}

#[test]
fn a_batch_that_writes_a_lot_is_resumed() {
    let jolt = compile("default", &format!(r#"{{"pad":"{}"}}"#, "x".repeat(100_000))).unwrap();
    let input: String = (0..50).map(|n| format!("{{\"n\":{n}}}\n")).collect();
    let (out, _) = run(&jolt, &input, &Options::default());
    let starts: Vec<_> = out.lines().map(|line| line.split(',').next().unwrap().to_owned() + "}\n").collect();
    assert_eq!(starts.concat(), input);
}

#[test]
fn a_fault_names_its_row_and_comes_after_the_rows_before_it() {
    let (out, result) = run(&compile("default", r#"{"a":1}"#).unwrap(), "{}\n{}\n[]\n{}\n", &Options::default());
    assert_eq!(out, "{\"a\":1}\n{\"a\":1}");
    assert!(matches!(result, Err(Error::Apply { fault: ApplyError::DefaultOnList, place }) if place.line == 3));
}
