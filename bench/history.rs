//! How the database holds up as runs pile up: `cargo bench --bench history [-- RUNS RESOURCES]`.
//!
//! It stores a year of weekly runs of 10,000 resources, on SQLite and on a throw-away PostgreSQL, and times each step
//! after the second run and after the last. Each week one resource in twenty has new content, one in twenty is dead,
//! and one in a hundred is withdrawn or comes back. `BENCH_DB` names an empty database to use instead, and to keep.

#![allow(clippy::print_stdout, reason = "a benchmark prints its figures")]

use std::{
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use jhound_analyzer::{Input, Options};
use jhound_model::{Cause, Fault, Resource, ResourceKey, Transfer};
use jhound_reports::{Column, Table, Terminal, human::count};
use jhound_store::*;
use jhound_testkit::Postgres;

type Timings = Vec<(String, Duration)>;

fn main() {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse().ok());
    let (runs, resources) = (numbers.next().unwrap_or(52), numbers.next().unwrap_or(10_000));
    let (folder, server) = (tempfile::tempdir().unwrap(), Postgres::start());
    let mut databases = vec![("SQLite", folder.path().join("jhound.db").display().to_string())];
    databases.extend(server.as_ref().map(|server| ("PostgreSQL", server.database())));
    if let Ok(own) = std::env::var("BENCH_DB") {
        databases = vec![("BENCH_DB", own)];
    }
    for (name, db) in databases {
        let [first, second, last] = tokio::runtime::Runtime::new().unwrap().block_on(history(&db, runs, resources));
        let headings = ["run 1".into(), "run 2".into(), format!("run {runs}"), "growth".into()];
        let mut table = Table::new([Column::whole("ms")].into_iter().chain(headings.map(Column::number)));
        for (at, ((step, early), (_, late))) in second.iter().zip(&last).enumerate() {
            let millis = |time: &Duration| count(time.as_millis() as u64);
            let first = first.get(at).map(|step| millis(&step.1)).unwrap_or_default();
            table.row([
                step.clone(),
                first,
                millis(early),
                millis(late),
                format!("{:.1}x", late.div_duration_f64(*early)),
            ]);
        }
        println!("{name}, {} resources\n{}", count(resources), table.text(Terminal::default()));
    }
}

async fn history(db: &str, runs: u64, resources: u64) -> [Timings; 3] {
    let store = Store::open(&db.parse().unwrap()).await.unwrap();
    let mut kept = [Timings::new(), Timings::new(), Timings::new()];
    for week in 0..runs {
        let mut timings = crawl(&store, week, resources).await;
        if week == 1 || week == runs - 1 {
            timings.extend(commands(db));
        }
        kept[week.min(2) as usize] = timings;
    }
    store.close().await;
    kept
}

async fn timed<T>(timings: &mut Timings, step: &str, work: impl Future<Output = Result<T>>) -> T {
    let start = Instant::now();
    let result = work.await.unwrap();
    timings.push((step.into(), start.elapsed()));
    result
}

async fn crawl(store: &Store, week: u64, resources: u64) -> Timings {
    let (mut timings, portal) = (Timings::new(), "https://data.example.org".into());
    let run = store.begin_run(&NewRun { portal, ..NewRun::default() }).await.unwrap();
    let listing: Vec<_> = (0..resources).filter(|n| !(n + week).is_multiple_of(100)).map(resource).collect();
    timed(&mut timings, "store the listing", store.add_resources(&run, &listing)).await;
    store.mark_listed(run.id, &jhound_audit::Listing::default()).await.unwrap();
    let pending =
        timed(&mut timings, "read what is pending", store.pending(run.id, ResourceKey::default(), listing.len())).await;

    let (id, outcomes) = (run.id, Vec::from_iter(pending.into_iter().map(|pending| outcome(pending, week))));
    let write = async {
        let writer = store.writer(id);
        for outcome in outcomes {
            writer.send(outcome).await?;
        }
        writer.flush().await
    };
    timed(&mut timings, "store the outcomes", write).await;
    timed(&mut timings, "finish the run", store.finish_run(run)).await;
    timed(&mut timings, "sum it up", store.summary(id)).await;
    timings
}

fn resource(n: u64) -> Resource {
    Resource {
        id: n.to_string(),
        name: Some(format!("Readings of station {n}")),
        url: format!("https://host{}.example.org/dataset/readings-{}/resource/{n}/download/data.json", n % 40, n / 3),
        declared_format: Some("JSON".into()),
        dataset: format!("readings-{}", n / 3),
        dataset_url: Some(format!("https://data.example.org/dataset/readings-{}", n / 3)),
        publisher: Some(format!("Department {}", n % 60)),
        ..Resource::default()
    }
}

fn outcome(pending: Pending, week: u64) -> Outcome {
    let (n, options): (u64, _) = (pending.id.parse().unwrap(), Options::default());
    let version = (n + week) / 20 - n / 20;
    let key = ContentKey::new(&format!("{n:032x}{version:032x}"), "data.json", &options);
    let content = if (n % 40 == 1) || (n + week / 2) % 40 == 2 {
        Err(Fault::new(Cause::NotFound, "404 Not Found"))
    } else if pending.previous.is_some_and(|previous| previous.content == key) {
        Ok(Content::stored(key))
    } else {
        let profile = Input::bytes("data.json", document(n, version)).profile(&options).remove(0).result.unwrap();
        Ok(Content::read(key, &options, [(None, Ok(&profile))]))
    };
    let transfer = Transfer { status: Some(200), bytes: Some(2000), ..Transfer::default() };
    Outcome { resources: vec![pending.key], transfer, content, file: None }
}

/// Fifteen fields, two of them with findings. One version in ten renames a field.
fn document(n: u64, version: u64) -> String {
    let renamed = if (n / 20 + version).is_multiple_of(10) { "renamed" } else { "name" };
    let row = |row: u64| {
        let own: String =
            (0..11).map(|field| format!(r#""topic{}_{field}":{},"#, n % 500, row * field + version)).collect();
        format!(r#"{{"id":{n},{own}"{renamed}":"row {row}","amount":"{row}.5","note":""}}"#)
    };
    format!("[{}]", (0..5).map(row).collect::<Vec<_>>().join(","))
}

fn commands(db: &str) -> Timings {
    let named = NAMED_QUERIES
        .iter()
        .map(|query| format!("sql {}", query.usage().replace(" NAME", " topic7_1").replace("[DAYS]", "0")));
    let time = |command: String| {
        let once = || {
            let mut jhound = Command::new(env!("CARGO_BIN_EXE_jhound"));
            jhound.args(command.split(' ')).env("JHOUND_DB", db).stdout(Stdio::null());
            let start = Instant::now();
            assert!(jhound.status().unwrap().success(), "{command}");
            start.elapsed()
        };
        (format!("jhound {command}"), once().min(once()).min(once()))
    };
    ["runs", "diff", "diff --from 1"].map(String::from).into_iter().chain(named).map(time).collect()
}
