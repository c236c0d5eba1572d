//! What strings and numbers hold.

use jhound_analyzer::{Distinct, Options, Rule, StringFigures, Type};

use crate::{column, finding, joined, profile, profile_with};

fn strings(values: &[&str]) -> (jhound_analyzer::Counts, StringFigures) {
    let field = column(&joined(values.len(), |index| format!("\"{}\"", values[index])));
    (field.counts, field.strings.unwrap())
}

fn range(values: &str) -> [String; 2] {
    let numbers = column(values).numbers.unwrap();
    [numbers.min, numbers.max].map(|extreme| extreme.unwrap().to_string())
}

#[test]
fn strings_that_spell_numbers_and_booleans() {
    let numeric =
        ["1", "-1.5", "007", ".5", "5.", "+3", " 12 ", "1e-3", r"\u0031", "123456789012345678901234567890123456"];
    assert_eq!(strings(&numeric).0.numeric_strings, numeric.len() as u64);
    assert_eq!(
        strings(&["NaN", "1,5", "-", ".", "1e", "1.2.3", "1 2", "٣", "0x1", r"1\t", "--1", "1-"]).0.numeric_strings,
        0
    );
    assert_eq!(strings(&["true", "FALSE", " True         ", "truer", "false.", "yes"]).0.boolean_strings, 3);
    assert_eq!(strings(&["", " "]).0.empty_strings, 1);
}

#[test]
fn codes_are_counted_but_never_advised_to_become_numbers() {
    for codes in [r#""00501","10001","94110""#, r#""12345678901234567","22345678901234567""#] {
        let found = profile(format!("[{codes}]"));
        assert_eq!(found.counts.numeric_strings, found.record_count);
        assert!(!found.breaks(Rule::NumbersAsText));
    }
    assert!(!profile(r#"[{"zip":"10001"},{"zip":"94110"}]"#).breaks(Rule::NumbersAsText));
    assert_eq!(finding(&profile(r#"[{"fee":"12.5"},{"fee":"7"},{"fee":"N/A"}]"#), Rule::NumbersAsText).count, 2);
}

#[test]
fn formatted_numbers_placeholders_and_embedded_json() {
    let (_, found) = strings(&["1,5", "1.234,56", "0,125", "1,234,567", "1 234", "1,234.5", "1,234", "1,2,3"]);
    assert_eq!((found.decimal_commas, found.grouped_digits, found.ambiguous_commas), (3, 3, 1));
    assert_eq!(strings(&["3", "N/A", "-", "NA", " "]).1.placeholders, 4);
    assert_eq!(strings(&["MI", "NA", "n/a"]).1.placeholders, 1);
    assert_eq!(strings(&[r#"{\"a\":1}"#, "[1, 2]", "[sic]", "{"]).1.embedded_json, 2);
}

#[test]
fn dates_are_named_by_their_spelling_and_the_order_is_never_guessed() {
    let spelled = |values: &[&str]| {
        strings(values).1.dates.iter().map(|date| (date.spelling.clone(), date.count)).collect::<Vec<_>>()
    };
    for (values, spelling) in [
        (&["2021-03-04", "2021-3-4"][..], "YYYY-MM-DD"),
        (&["2021-03-04T05:06:07.123456789+01:00"], "YYYY-MM-DDThh:mm:ss.s±hh:mm"),
        (&["03/04/2021", "25/04/2021"], "DD/MM/YYYY"),
        (&["03/04/2021 5:06 PM", "04/25/2021 11:00 am"], "MM/DD/YYYY hh:mm AM"),
        (&["03.04.2021", "05.06.2021"], "??.??.YYYY"),
        (&["25/04/2021", "04/25/2021"], "??/??/YYYY"),
        (&["Tue, 02 Mar 2021 10:00:00 GMT"], "Day, DD Mon YYYY hh:mm:ss GMT"),
        (&["March 2, 2021"], "Mon DD, YYYY"),
        (&["09:30"], "hh:mm"),
    ] {
        assert_eq!(spelled(values), [(spelling.to_owned(), values.len() as u64)]);
    }
    assert_eq!(
        spelled(&["20210304", "2021", "1.2.10", "2021-13-01", "2021-02-30", "25:00", "Martin", "2021-03-04x"]),
        []
    );
    assert!(profile(r#"["03/04/2021","05/06/2021"]"#).breaks(Rule::AmbiguousDates));
    assert_eq!(finding(&profile(r#"["2021-03-04","2021-03-05","31.12.2020"]"#), Rule::MixedDateSpellings).count, 1);
}

#[test]
fn a_run_of_dates_counts_only_those_that_exist() {
    let days = joined(200, |n| format!(r#""2021-{:02}-{:02}""#, n % 14, 25 + n % 9));
    let exists = |n: &usize| 25 + n % 9 <= [0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 0][n % 14];
    assert_eq!(column(&days).strings.unwrap().dates[0].count, (0..200).filter(exists).count() as u64);
}

fn period(values: &[&str]) -> [String; 2] {
    let (_, found) = strings(values);
    [found.earliest, found.latest].map(|end| end.unwrap_or_default().into())
}

#[test]
fn dates_of_any_spelling_give_their_moment_in_utc() {
    for (date, moment) in [
        ("2021-3-4", "2021-03-04T00:00:00Z"),
        ("2021-03-01T00:06:07.999999999+01:30", "2021-02-28T22:36:07Z"),
        ("2021-12-31 23:00 -0200", "2022-01-01T01:00:00Z"),
        ("2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z"),
        ("25.04.2021 7:05", "2021-04-25T07:05:00Z"),
        ("04/25/2021 12:10:09 AM", "2021-04-25T00:10:09Z"),
        ("04/25/2021 1:10 pm", "2021-04-25T13:10:00Z"),
        ("Tue, 02 Nov 2021 10:00:00 GMT", "2021-11-02T10:00:00Z"),
        ("March 2, 1821", "1821-03-02T00:00:00Z"),
        ("9999-12-31T23:59:59Z", "9999-12-31T23:59:59Z"),
    ] {
        assert_eq!(period(&[date; 3]), [moment; 2], "{date}");
    }
}

#[test]
fn the_earliest_and_the_latest_are_found_across_spellings_and_never_guessed() {
    let days = |values: &[&str]| period(values).map(|end| end.replace("T00:00:00Z", ""));
    assert_eq!(days(&["2021-03-04", "31.12.2020", "1 Apr 2021", "", "N/A"]), ["2020-12-31", "2021-04-01"]);
    assert_eq!(days(&["01/12/2021", "02/25/2021", "03/01/2021"]), ["2021-01-12", "2021-03-01"]);
    assert_eq!(days(&["2021-02-02", "2021-02-01", "2021-02-29", "2021-02-27"]), ["2021-02-01", "2021-02-27"]);
    assert_eq!(days(&["01/01/2020", "03/04/2021"]), ["2020-01-01", ""]);
    for unsure in [&["25/04/21", "2021-01-01"][..], &["09:30"], &["2021-03-04", "soon", "later"]] {
        assert_eq!(days(unsure), ["", ""], "{unsure:?}");
    }
    let zones =
        ["2021-10-31T02:20+02:00", "2021-10-31T02:50+02:00", "2021-10-31T02:10+01:00", "2021-10-31T02:05+02:00"];
    assert_eq!(period(&zones), ["2021-10-31T00:05:00Z", "2021-10-31T01:10:00Z"]);

    let mut without_values = Options::default();
    without_values.read.values = false;
    assert!(!profile_with(r#"[{"on":"1987-03-04"}]"#, &without_values).to_json().contains("1987"));
}

#[test]
fn extremes_are_exact() {
    assert_eq!(
        range("18446744073709551617,18446744073709551616,18446744073709551618"),
        ["18446744073709551616", "18446744073709551618"]
    );
    assert_eq!(range("-1.00000001,-1.00000002,0.5,1e-7,10,9.99"), ["-1.00000002", "10"]);
    assert_eq!(range("1e2,99.5,100.5,-1E400,NaN"), ["-1E400", "100.5"]);
    let found = profile("[9007199254740992,9007199254740993,-9223372036854775808,9223372036854775808,2.0]");
    let numbers = found.fields[0].numbers.as_ref().unwrap();
    assert_eq!((numbers.past_53_bits, numbers.past_64_bits, numbers.integers, numbers.decimals), (3, 1, 4, 1));
    assert_eq!(finding(&found, Rule::UnsafeIntegers).count, 3);
}

#[test]
fn extremes_and_quartiles_are_those_of_a_sort() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let (count, centre, scale) = (rng.usize(1..40), f64::from(rng.i32(-2..3)) * 49.5, 10f64.powi(rng.i32(-9..4)));
        let mut numbers: Vec<f64> = (0..count).map(|_| centre + f64::from(rng.i32(-50..50)) * scale).collect();
        let text =
            joined(
                count,
                |index| if rng.u8(..4) == 0 { format!("{:e}", numbers[index]) } else { numbers[index].to_string() },
            );
        numbers.sort_by(f64::total_cmp);
        let found = column(&text).numbers.unwrap();
        assert_eq!(
            [found.min, found.max].map(|extreme| extreme.unwrap().to_f64()),
            [numbers[0], numbers[count - 1]],
            "{text}"
        );
        for (quarters, quartile) in (1..).zip(found.spread.unwrap().quartiles) {
            let at = (count - 1) as f64 * f64::from(quarters) / 4.0;
            let expected = numbers[at as usize] + (numbers[at.ceil() as usize] - numbers[at as usize]) * at.fract();
            assert!(
                (quartile - expected).abs() <= 1e-12 * expected.abs().max(scale),
                "{quartile} for {expected}: {text}"
            );
        }
    }
}

#[test]
fn lengths_are_in_characters() {
    let lengths =
        strings(&["é", r"\u00e9\ud83d\ude00", "a string that is longer than two blocks of the hash, with an é"])
            .1
            .lengths;
    assert_eq!((lengths.min, lengths.max, lengths.total), (1, 62, 65));
}

#[test]
fn distinct_values_are_exact_while_few_and_then_close() {
    assert_eq!(column(r#""é","\u00e9","e",1,"1",-1"#).distinct, Some(Distinct { count: 5, exact: true }));
    let options = Options { sample: 50, ..Options::default() };
    let distinct = |count, value: &dyn Fn(usize) -> String| {
        profile_with(format!("[{}]", joined(count, value)), &options).fields[0].distinct.unwrap()
    };
    assert_eq!(distinct(3000, &|n| (n % 256).to_string()), Distinct { count: 256, exact: true });
    for count in [257, 300, 384] {
        let just_over = distinct(3000, &|n| (n % count).to_string());
        assert!(!just_over.exact && just_over.count.abs_diff(count as u64) < 25, "{just_over} for {count}");
    }
    for value in [&(|n: usize| (n / 2).to_string()) as &dyn Fn(usize) -> String, &|n| {
        format!("\"a long prefix that all of them share {}\"", n / 2)
    }] {
        let many = distinct(60_000, value);
        assert!(!many.exact && many.count.abs_diff(30_000) < 2100, "{many}");
    }
}

#[test]
fn a_sample_is_bounded_and_fair() {
    let found = profile_with(
        format!("[{}]", joined(20_000, |n| n.to_string())),
        &Options { sample: 1000, ..Options::default() },
    );
    let spread = found.fields[0].numbers.as_ref().unwrap().spread.as_ref().unwrap();
    assert!((500..=1000).contains(&found.fields[0].sampled));
    assert_eq!(spread.histogram.unwrap().counts.map(u64::from).iter().sum::<u64>(), found.fields[0].sampled);
    assert!((spread.mean - 10_000.0).abs() < 600.0 && (spread.quartiles[0] - 5000.0).abs() < 800.0, "{spread:?}");
}

#[test]
fn a_histogram_spans_the_sample_in_ten_equal_bins() {
    let histogram = |values: &str| column(values).numbers.unwrap().spread.unwrap().histogram;
    let squares = histogram(&joined(11, |n| (n * n + 50).to_string())).unwrap();
    assert_eq!((squares.from, squares.to, squares.counts), (50.0, 150.0, [4, 1, 1, 1, 1, 0, 1, 0, 1, 1]));
    assert_eq!(squares.bins().nth(3), Some((80.0, 1)));
    assert_eq!(histogram(&joined(10, |n| n.to_string())), None);
    let across_zero = histogram(&joined(11, |n| ((n as f64 - 3.0) / 10.0).to_string())).unwrap();
    assert_eq!(across_zero.bins().nth(3).map(|(edge, _)| edge.to_string()), Some("0".into()));
    let widest = histogram(&joined(20, |n| format!("{}e306", n as i32 * 16 - 152))).unwrap();
    assert_eq!(widest.counts, [2; 10]);
    assert!(widest.bins().all(|(edge, _)| edge < widest.to));
}

#[test]
fn examples_of_several_types_keep_their_types_and_the_order_of_the_text() {
    let values = joined(30, |n| if n % 2 == 0 { n.to_string() } else { format!("\"{n}\"") });
    let shown: Vec<_> = column(&values).commonest.into_iter().map(|common| (common.kind, common.value)).collect();
    assert_eq!(shown, [(Type::Number, "0".into()), (Type::String, "1".into()), (Type::Number, "2".into())]);
}

#[test]
fn a_value_is_shown_as_it_reads_wherever_its_escapes_and_its_end_lie() {
    for (len, last) in (0..90).flat_map(|len| ["x", "é", "\"", "\n", "🙂"].map(|last| (len, last))) {
        let value = "y".repeat(len) + last;
        let shown = if len < 80 { value.clone() } else { "y".repeat(80) + "…" };
        let found = column(&format!("{},{}", serde_json::Value::from(value), joined(40, |_| r#""é""#.into())));
        assert!(found.commonest.iter().any(|common| common.value == shown), "{shown}: {:?}", found.commonest);
    }
}

#[test]
fn the_commonest_come_first() {
    let shown = column(r#""b","a","a","c\n",2,2,2"#).commonest.into_iter().map(|common| (common.value, common.count));
    assert_eq!(shown.collect::<Vec<_>>(), [("2".into(), 3), ("a".into(), 2), ("b".into(), 1), ("c\n".into(), 1)]);
    assert_eq!(column(&format!("\"{}\"", r"\ud83d\ude00".repeat(99))).commonest[0].value, "😀".repeat(80) + "…");
}

#[test]
fn no_values_leaves_no_value_in_any_result() {
    let mut options = Options::default();
    options.read.values = false;
    let map = joined(30, |n| format!(r#""77{n:02}":"secret""#));
    let texts = [
        format!(
            r#"{{"type":"Point","coordinates":[77.25,77.5],"crs":{{"properties":{{"name":"secret"}}}},"map":{{{map}}}}}"#
        ),
        r#"{"error":{"message":"secret"}}"#.into(),
        r#"{"a":"secret",}"#.into(),
        "<html><title>secret</title>".into(),
        "secret words".into(),
    ];
    for text in texts {
        let shown = serde_json::to_string(&crate::read("", text, &options)).unwrap();
        assert!(!["secret", "77.", "770"].iter().any(|value| shown.contains(value)), "{shown}");
    }
}

#[test]
fn a_sample_does_not_beat_with_records_of_even_size() {
    for padding in (0..40).chain([50, 84, 123, 139, 228]) {
        let options = Options { sample: 600, ..Options::default() };
        let text = joined(6000, |n| format!("{:padding$}\"{}\"", "", ["aa", "bb", "cc"][n % 3]));
        let sampled = profile_with(format!("[{text}]"), &options).fields.remove(0);
        assert_eq!(sampled.commonest.len(), 3);
        for common in &sampled.commonest {
            let share = common.count as f64 / sampled.sampled as f64;
            assert!((0.25..0.42).contains(&share), "{share} of {} with {padding} spaces", common.value);
        }
    }
}

#[test]
fn extremes_that_differ_only_in_late_digits() {
    let numbers = |sign: &str| joined(300, |n| format!("{sign}1700000000{:03}", (n * 37 + 5) % 301));
    assert_eq!(range(&numbers("")), ["1700000000000", "1700000000300"]);
    assert_eq!(range(&numbers("-")), ["-1700000000300", "-1700000000000"]);
}

#[test]
fn a_name_says_that_digits_are_a_code_only_in_whole_words() {
    let is_flagged = |key: &str| profile(format!(r#"[{{"{key}":"12"}},{{"{key}":"7"}}]"#)).breaks(Rule::NumbersAsText);
    for code in ["tel", "Tel2", "workPhone", "ZIP CODE", "postcode", "id", "siteID", "OBJECTID", "house_number"] {
        assert!(!is_flagged(code), "{code}");
    }
    for amount in ["hotel", "telescopes", "coders", "conversion", "PAID", "number_of_beds", "zip_count"] {
        assert!(is_flagged(amount), "{amount}");
    }
}
