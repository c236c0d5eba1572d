//! The crawler against servers on loopback.

mod discovery;
mod downloads;
mod listing;
mod recorded;

use std::time::Duration;

use jhound_crawler::{Access, Client, Coverage, Error, HostPool, Portal, Selection, Settings};
use jhound_model::Resource;

/// No pacing and no retries, and a time-out that a busy machine will not meet.
fn quick() -> Settings {
    Settings { rate: 0.0, retries: 0, timeout: Duration::from_secs(60), ..Settings::default() }
}

fn client(home: &str, settings: Settings) -> Client {
    Client::new(&HostPool::default(), home.parse().unwrap(), settings, Access { allow_private: true, token: None })
        .unwrap()
}

async fn list_with(client: &Client, selection: &Selection) -> Result<(Vec<Resource>, Coverage), Error> {
    let portal = Portal::find(client).await?;
    let (mut listing, mut resources) = (portal.list(selection, &[]), Vec::new());
    while let Some(page) = listing.next_page().await? {
        resources.extend(page);
    }
    Ok((resources, listing.coverage().clone()))
}

async fn list(home: &str) -> (Vec<Resource>, Coverage) {
    list_with(&client(home, quick()), &Selection::default()).await.unwrap()
}
