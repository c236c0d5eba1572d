//! Which series of versions drift, and in which version that is told.

use jhound_analyzer::{Input, Options, Profile, diff};
use jhound_audit::drift::{Caution, Measures, drifts};

fn profile(text: &str) -> Profile {
    Input::bytes("a.json", text.to_owned()).profile(&Options::default()).remove(0).result.unwrap()
}

fn table(rows: usize, row: impl Fn(usize) -> String) -> String {
    format!("[{}]", (0..rows).map(row).collect::<Vec<_>>().join(","))
}

/// What is told of each version after the first, with `.` for nothing.
fn told<T: Copy>(series: &[T], document: impl Fn(T) -> String) -> String {
    let profiles: Vec<_> = series.iter().map(|&it| profile(&document(it))).collect();
    let measures: Vec<_> = profiles.iter().map(Measures::of).collect();
    let of_version = |at: usize| {
        let found = drifts(&measures[..at], &measures[at], &diff(&profiles[at - 1], &profiles[at]), Caution::Unasked);
        let spelled = found.iter().map(|it| format!("{} {} to {}", it.kind, it.old_value, it.new_value));
        if found.is_empty() { ".".into() } else { spelled.collect::<Vec<_>>().join(", ") }
    };
    (1..series.len()).map(of_version).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn holds<T: Copy + std::fmt::Debug>(document: impl Fn(T) -> String, cases: &[(&[T], &str)]) {
    for (series, expected) in cases {
        assert_eq!(told(series, &document), *expected, "{series:?}");
    }
}

#[test]
fn rows_dwindle_in_many_steps_and_a_collapse_is_not_told_twice() {
    holds(
        |rows| table(rows, |_| r#"{"a":true}"#.into()),
        &[
            (&[100, 55, 30, 16], ".; rows_dwindled 100 to 30; ."),
            (&[100, 85, 72, 61, 52, 44], ".; .; .; .; rows_dwindled 100 to 44"),
            (&[100, 70, 50], ".; ."),
            (&[100, 40, 39], ".; ."),
            (&[10, 100, 100, 60, 45], ".; .; .; rows_dwindled 100 to 45"),
            (&[100, 100, 300, 160, 140], ".; .; .; ."),
            (&[100, 60, 100, 55, 40], ".; .; .; ."),
            (&[8, 5, 3], ".; ."),
        ],
    );
}

#[test]
fn a_field_that_was_steadily_filled_empties() {
    let with = |missing: &'static str| {
        move |share: usize| table(100, |at| if at < share { missing.into() } else { r#"{"a":{"b":"x"}}"#.into() })
    };
    holds(
        with(r#"{"a":null}"#),
        &[
            (&[0, 100, 100], "nulls_jumped 0% to 100%; ."),
            (&[0, 10, 20, 35], ".; .; nulls_jumped 0% to 35%"),
            (&[0, 20, 5, 15], ".; .; ."),
            (&[20, 70, 10, 80, 5, 90], ".; .; .; .; ."),
            (&[20, 25, 20, 70], ".; .; nulls_jumped 20% to 70%"),
        ],
    );
    holds(with(r#"{"a":{"b":""}}"#), &[(&[0, 50], "nulls_jumped 0% to 50%")]);
    holds(with("{}"), &[(&[0, 50], "."), (&[2, 50], "nulls_jumped 2% to 50%"), (&[2, 100], "nulls_jumped 2% to 100%")]);
}

#[test]
fn numbers_jump_unless_they_are_ids_or_clocks_or_always_swing() {
    let scaled =
        |name: &'static str| move |by: f64| table(21, |at| format!(r#"{{"{name}":{}}}"#, (at + 10) as f64 * by));
    holds(
        scaled("height"),
        &[
            (&[0.5, 50.0, 50.0], "values_jumped 10 to 1000; ."),
            (&[50.0, 5.0], "values_jumped 1000 to 100"),
            (&[0.5, 2.5], "."),
            (&[0.5, 1.5, 3.0, 6.0], ".; .; values_jumped 10 to 120"),
            (&[0.5, 3.0, 0.5, 6.0], ".; .; ."),
            (&[0.5, 0.0, 0.5], ".; ."),
        ],
    );
    holds(scaled("order_id"), &[(&[2.0, 200.0], ".")]);
    holds(scaled("uptime"), &[(&[2.0, 200.0], ".")]);
    holds(scaled("timestamp"), &[(&[1e8, 1e11], "values_jumped 2000000000 to 2000000000000")]);
    holds(|first: usize| table(20, |at| format!(r#"{{"n":{}}}"#, first + at)), &[(&[0, 5000], ".")]);
}

#[test]
fn dates_are_respelled_and_not_merely_written_as_one_program_may() {
    holds(
        |date: &str| table(3, |_| format!(r#"{{"at":"{date}"}}"#)),
        &[
            (&["2026-03-14", "14.03.2026", "15.03.2026"], "dates_respelled YYYY-MM-DD to DD.MM.YYYY; ."),
            (&["14/03/2026", "01/04/2026", "14/04/2026"], ".; ."),
            (&["14/03/2026", "01/04/2026", "04/14/2026"], ".; dates_respelled DD/MM/YYYY to MM/DD/YYYY"),
            (&["2026-03-14T10:00:00Z", "2026-04-14T10:00:00.25+01:00"], "."),
        ],
    );
}

#[test]
fn positions_move_or_are_swapped() {
    let layer = |rows| {
        move |(x, y): (f64, f64)| {
            let point = |at| format!(r#"{{"type":"Point","coordinates":[{},{y}]}}"#, x + at as f64 / 100.0);
            let feature = |at| format!(r#"{{"type":"Feature","properties":{{}},"geometry":{}}}"#, point(at));
            format!(r#"{{"type":"FeatureCollection","features":{}}}"#, table(rows, feature))
        }
    };
    let moved = "bounds_moved [4.00, 52.00, 4.09, 52.00] to [52.00, 4.00, 52.09, 4.00]";
    holds(layer(10), &[(&[(4.0, 52.0), (52.0, 4.0)], moved), (&[(4.0, 52.0), (4.2, 52.1)], ".")]);
    holds(layer(1), &[(&[(4.0, 52.0), (30.0, 10.0), (90.0, -20.0), (4.0, 0.0)], ".; .; .")]);

    let [old, new] = [(4.0, 52.0), (52.0, 4.0)].map(|corner| profile(&layer(1)(corner)));
    let found = drifts(&[Measures::of(&old)], &Measures::of(&new), &diff(&old, &new), Caution::Unasked);
    assert!(found[0].to_string().ends_with("longitude and latitude seem to be swapped"), "{}", found[0]);
}

#[test]
fn swapped_columns_of_a_table_are_told_once_as_positions_that_moved() {
    let stops = |(lon, lat): (f64, f64)| {
        table(40, |at| format!(r#"{{"lon":{},"lat":{}}}"#, lon + at as f64 / 100.0, lat + at as f64 / 100.0))
    };
    let moved = "bounds_moved [4.00, 52.00, 4.39, 52.39] to [52.00, 4.00, 52.39, 4.39]";
    holds(stops, &[(&[(4.0, 52.0), (52.0, 4.0)], moved)]);
}
