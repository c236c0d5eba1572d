//! Whatever a catalogue on loopback answers, its listing ends without a panic. No link is fetched.

#![no_main]

use std::sync::LazyLock;

use jhound_crawler::{Access, Client, HostPool, Portal, Selection, Settings};
use jhound_testkit::{Reply, Server};
use tokio::runtime::{Builder, Runtime};

/// Each platform, by its letter in an input, and where its catalogue is.
const PLATFORMS: [(u8, &str, &str); 6] = [
    (b'a', "arcgis", "/api/feed/dcat-us/1.1.json"),
    (b'c', "ckan", "/api/3/action/package_search"),
    (b'd', "dcat", "/data.json"),
    (b'o', "opendatasoft", "/api/explore/v2.1/catalog/exports/json"),
    (b's', "socrata", "/api/catalog/v1"),
    (b'u', "udata", "/api/1/datasets/"),
];
/// An empty catalogue, as every API has it. The search for a portal may follow a link, so it is not given the input.
const EMPTY: &str = r#"{"success": true, "result": {"count": 0, "results": []}, "total_count": 0, "resultSetSize": 0,
    "results": [], "total": 0, "data": []}"#;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Builder::new_current_thread().enable_all().build().unwrap());
static SERVER: LazyLock<Server> = LazyLock::new(Server::start);
static CLIENT: LazyLock<Client> = LazyLock::new(|| {
    let settings = Settings { rate: 0.0, retries: 0, ..Settings::default() };
    Client::new(&HostPool::default(), SERVER.url("").parse().unwrap(), settings, Access::default()).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // After the letter, each line is an answer, and the last is given for ever.
    let Some((letter, answers)) = bytes.split_first() else { return };
    let Some(&(_, platform, path)) = PLATFORMS.iter().find(|(own, ..)| own == letter) else { return };
    let answers: Vec<_> = answers.split(|&byte| byte == b'\n').map(Reply::json).collect();
    let is_feed = matches!(platform, "arcgis" | "dcat");
    SERVER.forget_requests();
    SERVER.otherwise(|_| Reply::json(EMPTY));
    SERVER.serve(path, if is_feed { answers[0].clone() } else { Reply::json(EMPTY) });
    RUNTIME.block_on(async {
        let found = Portal::find(&CLIENT, Some(platform)).await;
        assert!(is_feed || found.is_ok());
        let Ok(portal) = found else { return };
        SERVER.serve_in_turn(path, answers);
        let selection = Selection::default();
        let mut listing = portal.list(&selection, &[]);
        while let Ok(Some(_)) = listing.next_page().await {}
    });
});
