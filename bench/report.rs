//! The report of a large portal against its crawl: `cargo bench --bench report -- [RESOURCES] [FOLDER]`.
//!
//! The portal has small documents, or else the files of the folder, each as often as it takes.

#![allow(clippy::print_stdout, reason = "a benchmark prints its figures")]

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use jhound_testkit::{Dataset, Portal, Reply};
use serde_json::{Map, Value, json};

fn main() {
    let resources = env::args().find_map(|argument| argument.parse().ok()).unwrap_or(10_000);
    let files = env::args().skip(1).map(PathBuf::from).find(|argument| argument.is_dir());
    let portal = portal(resources, files.as_deref());
    let folder = tempfile::tempdir().unwrap();
    let (crawl, _) = measure(folder.path(), &["crawl", &portal.root(), "--rate", "0", "--per-host", "16"]);
    println!("{resources} resources\ncrawl         {crawl:6.2} s");
    for (label, command) in [("report", "report"), ("report again", "report"), ("families", "families")] {
        let (took, peak) = measure(folder.path(), &[command]);
        println!("{label:13} {took:6.2} s  {:.2} of the crawl  {} MB of memory", took / crawl, peak / 1_000_000);
    }

    let files = walkdir::WalkDir::new(folder.path().join("report")).into_iter().map(Result::unwrap);
    let sizes: Vec<_> = files.map(|file| (file.metadata().unwrap().len(), file.into_path())).collect();
    let all: u64 = sizes.iter().map(|(size, _)| size).sum();
    println!("{} files, {} MB, {:.1} kB a resource", sizes.len(), all / 1_000_000, all as f64 / resources as f64 / 1e3);
    for kind in ["html", "js"] {
        let (size, file) =
            sizes.iter().filter(|(_, file)| file.extension().is_some_and(|it| it == kind)).max().unwrap();
        println!(
            "the largest {kind} file is {}, {} kB",
            file.strip_prefix(folder.path()).unwrap().display(),
            size / 1000
        );
    }
}

/// Small documents are the crawl's best case and the report's worst. Of those, one link in ten is dead.
fn portal(resources: u64, folder: Option<&Path>) -> Portal {
    let portal = Portal::start();
    let mut random = fastrand::Rng::with_seed(1);
    let files = folder.into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let files: Vec<_> = files.map(|file| Reply::json(fs::read(file.unwrap().path()).unwrap())).collect();
    for at in 0..resources {
        let reply = match &files[..] {
            [] if at % 10 == 0 => Reply::status(404),
            [] => Reply::json(document(&mut random).to_string()),
            files => files[at as usize % files.len()].clone(),
        };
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

/// The seconds that a command takes, and the most bytes of memory that it holds, where Linux says so.
fn measure(folder: &Path, arguments: &[&str]) -> (f64, u64) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jhound"));
    command.args(arguments).current_dir(folder).env_remove("JHOUND_DB").stdout(Stdio::null());
    let start = Instant::now();
    let mut child = command.spawn().unwrap();
    let status_file = format!("/proc/{}/status", child.id());
    let kibibytes = move || {
        let status = fs::read_to_string(&status_file).ok()?;
        thread::sleep(Duration::from_millis(20));
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    let watcher = thread::spawn(move || std::iter::from_fn(kibibytes).max().unwrap_or_default());
    assert!(child.wait().unwrap().success(), "{command:?}");
    (start.elapsed().as_secs_f64(), watcher.join().unwrap() * 1024)
}
