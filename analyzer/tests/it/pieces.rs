//! A document cut up between threads gives the result of one thread, and the same first error.

use jhound_analyzer::{Error, Input, Options, ReadOptions, Tuning};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::generate::{Writer, mutate};

fn shaped(shape: u64, seed: u64) -> Writer {
    let mut writer = Writer::new(seed, shape == 2);
    let rows = |writer: &mut Writer| writer.list("[]", 60, |writer, _| writer.object(2));
    match shape {
        0 => rows(&mut writer),
        1 => writer.list("{}", 3, |writer, index| {
            writer.key(["meta", "data", "data"][index]);
            if index == 0 { writer.value(2) } else { rows(writer) }
        }),
        2 | 3 => (0..80).for_each(|_| {
            writer.object(2);
            let line_end = ["\n", "\r\n", "\n\n"][writer.rng.usize(..3)];
            writer.text.push_str(line_end);
        }),
        4 => writer.list("{}", 90, |writer, index| {
            writer.key(&(1000 + index % 80 * 7).to_string());
            writer.object(1);
        }),
        5 => writer.list("[]", 2, |writer, _| {
            writer.list("{}", 2, |writer, index| {
                writer.key(["coordinates", "type"][index]);
                if index == 0 {
                    writer.list("[]", 3, |writer, _| writer.positions(120))
                } else {
                    writer.text.push_str("\"Polygon\"")
                }
            });
        }),
        _ => writer.list("[]", 200, |writer, _| writer.value(2)),
    }
    writer
}

fn result(bytes: &[u8], tuning: Tuning, pool: &ThreadPool) -> String {
    let options = Options { read: ReadOptions { tuning, ..ReadOptions::default() }, sample: 7, ..Options::default() };
    let outcome = pool.install(|| Input::bytes("data.json", bytes).profile(&options).remove(0));
    assert!(!matches!(outcome.result, Err(Error::Panic(_))), "{outcome:?}");
    let mut line = Vec::new();
    outcome.write_json_line(&mut line);
    assert_eq!(String::from_utf8(line).unwrap(), serde_json::to_string(&outcome).unwrap() + "\n");
    serde_json::to_string_pretty(&outcome).unwrap()
}

#[track_caller]
fn assert_same(expected: &str, found: &str, case: &str) {
    if let Some(line) = expected.lines().zip(found.lines()).position(|(a, b)| a != b) {
        let around = |text: &str| text.lines().skip(line.saturating_sub(25)).take(28).collect::<String>();
        panic!("{case}:\n{}\n{}", around(expected), around(found));
    }
    assert_eq!(expected.len(), found.len(), "{case}");
}

fn pools() -> [ThreadPool; 2] {
    [1, 4].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
}

#[test]
fn threads_and_cuts_change_nothing() {
    let [one, many] = pools();
    for (shape, seed) in (0..7).flat_map(|shape| (0..8).map(move |seed| (shape, seed))) {
        let Writer { mut rng, text, .. } = shaped(shape, seed);
        let mut bytes = text.into_bytes();
        for _ in 0..seed % 3 {
            mutate(&mut bytes, &mut rng);
        }
        let tuning = Tuning { window: rng.usize(50..900), piece: rng.u64(60..1200) };
        let (case, alone) = (format!("shape {shape}, seed {seed}, {tuning:?}"), result(&bytes, tuning, &one));
        assert_same(&alone, &result(&bytes, tuning, &many), &case);
        assert_same(&result(&bytes, Tuning::default(), &one), &alone, &case);
    }
}

#[test]
fn the_paths_listed_at_the_limit_are_the_first_seen_on_any_number_of_threads() {
    let [one, many] = pools();
    let member =
        |row: usize, key: usize| format!(r#""key{key}":{{"always":1,"name{}":[{row}]}}"#, (row * 7 + key) % 400);
    let text = format!("[{}]", crate::joined(420, |row| format!("{{{}}}", crate::joined(20, |key| member(row, key)))));
    let tuning = Tuning { window: 4096, piece: 8192 };
    let alone = result(text.as_bytes(), tuning, &one);
    assert!(alone.contains(r#""max_paths_met": true"#));
    assert_same(&alone, &result(text.as_bytes(), tuning, &many), "at the limit");
}
