//! Crawls of portals on loopback: `cargo bench --bench crawl [-- curl | scale | workers | portals]`. It needs Linux and curl.
//!
//! - `curl`: a whole crawl of 1,000 small files with 20 ms of latency, against curl only downloading them.
//! - `scale`: time and peak memory as a portal grows to 100,000 resources.
//! - `workers`: four workers against one where latency is the limit, and what that costs PostgreSQL.
//! - `portals`: 200 portals at once, against the least time that their limits allow.

#![allow(clippy::print_stdout, reason = "a benchmark prints its figures")]

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use jhound_testkit::{Dataset, Portal, Postgres, Reply, Request, Server};

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, benchmark) in
        [("curl", against_curl as fn()), ("scale", scale), ("workers", workers), ("portals", portals)]
    {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            benchmark();
        }
    }
}

fn against_curl() {
    const FILES: usize = 1000;
    let portal = Portal::start();
    let urls = publish(&portal, &[&portal], FILES, 1);
    portal.set_latency(Duration::from_millis(20));
    let config: String = urls.iter().enumerate().map(|(n, url)| format!("url = {url}\noutput = {n}.json\n")).collect();

    let mut rounds: Vec<_> = (0..7)
        .map(|_| {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("urls"), &config).unwrap();
            let mut curl = Command::new("curl");
            curl.args(
                "--silent --fail --noproxy * --parallel --parallel-immediate --parallel-max 16 --config urls"
                    .split(' '),
            );
            let curl = measure(curl.current_dir(&folder).stderr(Stdio::null())).seconds;
            let ours = measure(&mut jhound(folder.path(), &format!("crawl {} --rate 0 --per-host 16", portal.root())));
            assert_usable(folder.path(), "jhound.db", FILES);
            (ours.seconds / curl, ours.seconds, curl)
        })
        .collect();
    rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (ratio, ours, curl) = rounds[rounds.len() / 2];
    println!("{FILES} files, the median of {} rounds: crawl {ours:.2} s, curl {curl:.2} s: {ratio:.2}x", rounds.len());
}

fn scale() {
    for resources in [25_000, 50_000, 100_000] {
        let (portal, folder) = (Portal::start(), tempfile::tempdir().unwrap());
        publish(&portal, &[&portal], resources, 4);
        for run in ["first", "unchanged"] {
            let arguments = format!("crawl {} --rate 0 --per-host 16", portal.root());
            let Measure { seconds, peak_mb } = measure(&mut jhound(folder.path(), &arguments));
            assert_usable(folder.path(), "jhound.db", resources);
            let each = seconds * 1e6 / resources as f64;
            println!(
                "{resources:>6} resources, {run:>9} crawl: {seconds:5.1} s, {each:4.0} µs each, {peak_mb} MB at most"
            );
            portal.forget_requests();
        }
    }
}

fn workers() {
    const FILES: usize = 2560;
    let Some(server) = Postgres::start() else { return };
    let (portal, hosts) = (Portal::start(), [(); 64].map(|()| Server::start()));
    publish(&portal, &hosts.each_ref(), FILES, 4);
    hosts.iter().for_each(|host| host.set_latency(Duration::from_millis(400)));

    let [one, four] = [1, 4].map(|count| {
        let (folder, db) = (tempfile::tempdir().unwrap(), server.database());
        let cpu_before = postgres_cpu(&server, &db);
        let worker = || jhound(folder.path(), &format!("worker --db {db} --allow-private")).spawn().unwrap();
        let others: Vec<Child> = (1..count).map(|_| worker()).collect();
        let arguments = format!("crawl {} --db {db} --distributed --allow-private --ignore-robots", portal.root());
        let seconds = measure(&mut jhound(folder.path(), &arguments)).seconds;
        for mut other in others {
            other.kill().and_then(|()| other.wait()).unwrap();
        }
        sleep(Duration::from_secs(1));
        let cpu = postgres_cpu(&server, &db) - cpu_before;
        let commits = server.psql(&db, "SELECT xact_commit FROM pg_stat_database WHERE datname = current_database()");
        let (files, commits) = (FILES as f64, commits.trim().parse::<f64>().unwrap());
        assert_usable(folder.path(), &db, FILES);
        println!(
            "{count} at work: {seconds:.1} s, {:.0} resources a second; for each, PostgreSQL took {:.2} ms of CPU and {:.1} transactions",
            files / seconds,
            cpu * 1e3 / files,
            commits / files,
        );
        seconds
    });
    println!("four workers are {:.2}x as fast as one", one / four);
}

fn portals() {
    const PORTALS: usize = 200;
    const RESOURCES: usize = 30;
    /// Of each fifth portal's resources, so many are on the shared host, and one more is the same for all.
    const ON_SHARED_HOST: usize = 5;
    // These three are jhound's defaults.
    const RATE: f64 = 10.0;
    const PER_HOST: f64 = 4.0;
    const PARALLEL: f64 = 64.0;
    const TIMEOUT: f64 = 4.0;

    let shared = Server::start();
    shared.otherwise(document);
    shared.serve("/robots.txt", Reply::status(404));
    shared.set_latency(Duration::from_millis(50));
    // Each portal, with the least time that it would take alone.
    let portal = |n: usize| {
        let portal = Portal::start();
        let foreign = if n.is_multiple_of(5) { ON_SHARED_HOST + 1 } else { 0 };
        publish(&portal, &[&portal], RESOURCES - foreign, 3);
        let paths = (0..foreign).map(|k| if k == 0 { "/common".into() } else { format!("/{n}-{k}") });
        portal.publish(paths.fold(Dataset::new("shared"), |all, path| all.link(&path, shared.url(&path))));
        let latency: f64 = if n % 20 == 7 { 1.0 } else { 0.05 };
        portal.set_latency(Duration::from_secs_f64(latency));
        let files = (RESOURCES - foreign) as f64;
        let mut seconds = 2.0 * latency.max(1.0 / RATE) + (files / RATE).max((files / PER_HOST).ceil() * latency);
        if n % 40 == 13 {
            portal.go_down();
            seconds = 0.0;
        } else if n % 40 == 23 {
            portal.set_latency(Duration::from_secs(3600));
            seconds = 3.0 * TIMEOUT;
        }
        (portal, seconds)
    };
    let portals: Vec<_> = (0..PORTALS).map(portal).collect();

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("portals"), portals.iter().map(|(it, _)| it.root() + "\n").collect::<String>())
        .unwrap();
    // Ten portals are dead, so the status is 3.
    let script = format!(r#"ulimit -n 1024; exec "$0" crawl --portals portals --allow-private --timeout {TIMEOUT}"#);
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_jhound")]).current_dir(&folder).env_clear().stderr(Stdio::null());
    let Measure { seconds, peak_mb } = measure_ending_with(3, &mut command);
    let usable = "SELECT count(*) FROM resources WHERE verdict = 'ok'";
    assert_eq!(ask(folder.path(), "jhound.db", usable), ((PORTALS - 10) * RESOURCES).to_string());

    let requests = shared.requests();
    let alone = || portals.iter().map(|&(_, seconds)| seconds);
    let slowest = alone().fold(0.0, f64::max);
    let busiest = requests.len() as f64 / RATE;
    let crowded = alone().sum::<f64>() / PARALLEL;
    println!(
        "{PORTALS} portals: {seconds:.1} s, {:.2}x the bound, {peak_mb} MB at most",
        seconds / slowest.max(busiest).max(crowded)
    );
    println!("bounds: the slowest portal {slowest:.1} s, the busiest host {busiest:.1} s, --parallel {crowded:.1} s");
    let in_a_second = |first: &Request| {
        requests.iter().filter(|it| (first.at..first.at + Duration::from_secs(1)).contains(&it.at)).count()
    };
    let most = requests.iter().map(in_a_second).max().unwrap();
    println!(
        "the shared host: {} requests, at most {most} in a second and {} at once",
        requests.len(),
        shared.most_at_once()
    );
}

/// About 2 KB, and different for each address.
fn document(request: &Request) -> Reply {
    let name = format!("{}{}", request.header("Host").unwrap_or_default(), request.path());
    let row = |n| format!(r#"{{"id":{n},"file":"{name}","at":{{"x":8.{n},"y":47.{n}}},"open":true,"tags":["a","b"]}}"#);
    Reply::json(format!("[{}]", (0..24).map(row).collect::<Vec<_>>().join(",")))
}

/// Lists so many different files of about 2 KB, spread over the hosts, and returns their addresses.
fn publish(portal: &Portal, hosts: &[&Server], files: usize, to_a_dataset: usize) -> Vec<String> {
    hosts.iter().for_each(|host| host.otherwise(document));
    let urls: Vec<_> = (0..files).map(|n| hosts[n % hosts.len()].url(&format!("/files/{n:06}.json"))).collect();
    for (n, urls) in urls.chunks(to_a_dataset).enumerate() {
        let dataset = Dataset::new(&format!("dataset-{n:06}"));
        portal.publish(urls.iter().enumerate().fold(dataset, |all, (k, url)| all.link(&format!("{n}-{k}"), url)));
    }
    urls
}

fn jhound(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jhound"));
    command.args(arguments.split(' ')).current_dir(folder).env_clear().stderr(Stdio::null());
    command
}

fn assert_usable(folder: &Path, db: &str, count: usize) {
    assert_eq!(ask(folder, db, "SELECT count(DISTINCT document_id) FROM resources"), count.to_string());
}

/// The one value that a query gives.
fn ask(folder: &Path, db: &str, sql: &str) -> String {
    let output = jhound(folder, &format!("sql --format csv --db {db}")).arg(sql).output().unwrap();
    String::from_utf8(output.stdout).unwrap().lines().last().unwrap().into()
}

struct Measure {
    seconds: f64,
    peak_mb: u64,
}

fn measure(command: &mut Command) -> Measure {
    measure_ending_with(0, command)
}

fn measure_ending_with(status: i32, command: &mut Command) -> Measure {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let status_file = format!("/proc/{}/status", child.id());
    let peak = move || {
        let status = fs::read_to_string(&status_file).ok()?;
        sleep(Duration::from_millis(20));
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    let watcher = std::thread::spawn(move || std::iter::from_fn(peak).max().unwrap_or_default());
    assert_eq!(child.wait().unwrap().code(), Some(status));
    Measure { seconds: started.elapsed().as_secs_f64(), peak_mb: watcher.join().unwrap() * 1024 / 1_000_000 }
}

/// Seconds used so far by the server's processes, those that have ended included.
fn postgres_cpu(server: &Postgres, db: &str) -> f64 {
    let postmaster = server.psql(db, r"SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1)");
    let stats =
        fs::read_dir("/proc").unwrap().filter_map(|entry| fs::read_to_string(entry.ok()?.path().join("stat")).ok());
    let ticks = stats.filter_map(|stat| {
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let is_server = [stat.split(' ').next()?, fields[1]].contains(&postmaster.trim());
        is_server.then(|| fields[11..15].iter().map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>())
    });
    ticks.sum::<f64>() / 100.0
}
