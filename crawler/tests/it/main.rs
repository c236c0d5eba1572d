//! The crawler against servers on loopback.

mod discovery;
mod downloads;
mod limits;
mod listing;
mod odd_servers;
mod platforms;
mod recorded;
mod tls;

use std::time::Duration;

use jhound_crawler::{Access, Client, Content, Coverage, Download, Error, HostPool, Portal, Selection, Settings};
use jhound_model::{Cause, Fault, Resource};

/// No pacing and no retries, and a time-out that a busy machine will not meet.
fn quick() -> Settings {
    Settings { rate: 0.0, retries: 0, timeout: Duration::from_secs(60), ..Settings::default() }
}

fn client(home: &str, settings: Settings) -> Client {
    Client::new(
        &HostPool::default(),
        home.parse().unwrap(),
        settings,
        Access { allow_private: true, ..Access::default() },
    )
    .unwrap()
}

/// The bytes at an address, or why there are none.
async fn fetch(client: &Client, url: &str) -> Result<Vec<u8>, Fault> {
    let fetched = client.download(Download { url, ..Download::default() }).await.unwrap();
    let Content::Body(body) = fetched.content? else { panic!("it was not conditional") };
    let mut bytes = Vec::new();
    body.take().copy_to(&mut bytes).unwrap();
    assert_eq!(fetched.transfer.hash.unwrap(), blake3::hash(&bytes).to_string());
    Ok(bytes)
}

async fn get(client: &Client, url: &str) -> Result<Vec<u8>, Cause> {
    fetch(client, url).await.map_err(|fault| fault.cause)
}

async fn list_with(client: &Client, selection: &Selection) -> Result<(Vec<Resource>, Coverage), Error> {
    let portal = Portal::find(client, None).await?;
    let (mut listing, mut resources) = (portal.list(selection, &[]), Vec::new());
    while let Some(page) = listing.next_page().await? {
        resources.extend(page.resources);
    }
    Ok((resources, listing.coverage().clone()))
}

async fn list(home: &str) -> (Vec<Resource>, Coverage) {
    list_with(&client(home, quick()), &Selection::default()).await.unwrap()
}
