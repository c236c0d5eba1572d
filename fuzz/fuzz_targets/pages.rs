//! Whatever pages a server on loopback gives, following them ends without a panic, and joined pages are JSON.

#![no_main]

use std::{sync::LazyLock, time::Duration};

use jhound_analyzer::{Input, Options};
use jhound_crawler::{Access, Client, HostPool, Settings};
use jhound_pipeline::{Fetching, Pages};
use jhound_testkit::{Reply, Server};
use tokio::runtime::{Builder, Runtime};

/// An address of each protocol, by its letter in an input.
const ADDRESSES: [(char, &str); 7] = [
    ('a', "/rest/services/a/FeatureServer/0/query?f=json"),
    ('b', "/v2/country?format=json"),
    ('c', "/api/3/action/datastore_search?resource_id=a"),
    ('l', "/rows?page=1"),
    ('o', "/api/explore/v2.1/catalog/datasets/a/records"),
    ('s', "/resource/abcd-1234.json?$limit=2"),
    ('w', "/wfs?service=WFS&request=GetFeature"),
];

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Builder::new_current_thread().enable_all().build().unwrap());
static SERVER: LazyLock<Server> = LazyLock::new(Server::start);
static CLIENT: LazyLock<Client> = LazyLock::new(|| {
    let settings = Settings { rate: 0.0, retries: 0, ..Settings::default() };
    Client::new(&HostPool::default(), SERVER.url("").parse().unwrap(), settings, Access::default()).unwrap()
});

/// Without a slash, an escape or a scheme, a link cannot leave the server.
fn may_name_a_host(text: &str) -> bool {
    text.contains(['/', '\\'])
        || text.contains(|c: char| c.is_control() && c != '\n')
        || text.to_lowercase().contains("ttp")
}

/// A line is a body, which a `Link` header and a bar may stand before.
fn page(line: &str) -> Reply {
    line.split_once('|').map_or_else(|| Reply::json(line), |(link, body)| Reply::json(body).header("Link", link))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let address = ADDRESSES.iter().find_map(|(letter, address)| Some((address, text.strip_prefix(*letter)?)));
    let Some((address, pages)) = address.filter(|_| !may_name_a_host(text)) else { return };
    // The last page is given for ever, whatever is asked for.
    let pages: Vec<_> = pages.split('\n').map(page).collect();
    SERVER.forget_requests();
    SERVER.otherwise(move |_| pages[SERVER.requests().len().clamp(1, pages.len()) - 1].clone());

    let options = Options::default();
    let fetching = Fetching { headers: Default::default(), max_time: Duration::MAX, pages: Pages::All };
    let fetched = RUNTIME.block_on(fetching.download(&CLIENT, &SERVER.url(address), &options));
    if let Ok((body, completeness)) = fetched
        && completeness.pages() > Some(1)
    {
        let mut joined = Vec::new();
        body.take().copy_to(&mut joined).unwrap();
        Input::bytes("joined.json", joined).profile(&options).remove(0).result.unwrap();
    }
});
