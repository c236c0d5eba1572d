//! The report of a large portal against its crawl: `cargo bench --bench report -- [RESOURCES]`.

#![allow(clippy::print_stdout, reason = "a benchmark prints its figures")]

use std::{
    env,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use jhound_testkit::{Dataset, Portal, Reply};
use serde_json::{Map, Value, json};

fn main() {
    let resources = env::args().find_map(|argument| argument.parse().ok()).unwrap_or(10_000);
    let (portal, folder) = (portal(resources), tempfile::tempdir().unwrap());
    let crawl = seconds(folder.path(), &["crawl", &portal.root(), "--rate", "0", "--per-host", "16"]);
    println!("{resources} resources\ncrawl         {crawl:6.2} s");
    for (label, command) in [("report", "report"), ("report again", "report"), ("families", "families")] {
        let took = seconds(folder.path(), &[command]);
        println!("{label:13} {took:6.2} s  {:.2} of the crawl", took / crawl);
    }

    let files = walkdir::WalkDir::new(folder.path().join("report")).into_iter().map(Result::unwrap);
    let sizes: Vec<_> = files.map(|file| (file.metadata().unwrap().len(), file.into_path())).collect();
    let (largest, page) = sizes.iter().filter(|file| file.1.extension().is_some_and(|it| it == "html")).max().unwrap();
    let (all, page) = (sizes.iter().map(|file| file.0).sum::<u64>(), page.strip_prefix(folder.path()).unwrap());
    println!(
        "{} files, {} MB; the largest page is {}, {} kB",
        sizes.len(),
        all / 1_000_000,
        page.display(),
        largest / 1000
    );
}

/// Small documents, which are the crawl's best case and the report's worst. One link in ten is dead.
fn portal(resources: u64) -> Portal {
    let (portal, mut random) = (Portal::start(), fastrand::Rng::with_seed(1));
    for at in 0..resources {
        let reply = if at % 10 == 0 { Reply::status(404) } else { Reply::json(document(&mut random).to_string()) };
        let url = portal.serve(&format!("/files/{at}.json"), reply);
        // Half of all are one publisher's.
        let publisher = format!("Department {}", random.u8(..100).saturating_sub(50));
        portal.publish(Dataset::new(&format!("dataset-{at}")).publisher(&publisher).link(&format!("file-{at}"), url));
    }
    portal
}

/// Fifty rows of a dozen fields, in one of 500 shapes.
fn document(random: &mut fastrand::Rng) -> Value {
    let shape = random.u32(..500);
    let mut row = |id| {
        let mut row =
            Map::from_iter([("id".into(), json!(id)), ("name".into(), json!(format!("Site {}", random.u16(..))))]);
        for column in 0..10 {
            let value = match column % 5 {
                0 => json!(random.f64() * 100.0),
                1 => json!(random.u32(..1000)),
                2 => json!(random.choice(["open", "closed", "planned", ""])),
                3 => json!(random.bool().then(|| format!("2025-01-{:02}", random.u8(1..29)))),
                _ => json!(random.bool()),
            };
            row.insert(format!("field_{shape}_{column}"), value);
        }
        row
    };
    json!({"source": "bench", "rows": (0..50).map(&mut row).collect::<Vec<_>>()})
}

fn seconds(folder: &Path, arguments: &[&str]) -> f64 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jhound"));
    command.args(arguments).current_dir(folder).env_remove("JHOUND_DB").stdout(Stdio::null());
    let start = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?}");
    start.elapsed().as_secs_f64()
}
