//! An address that the user typed, as an input.

use std::{io, time::Duration};

use jhound_analyzer::{Input, Options};
use jhound_crawler::{Access, Address, Body, Client, Content, Download, Fetched, Headers, HostPool, Settings};
use jhound_model::{Completeness, Fault};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use crate::{
    Error,
    check::input_of,
    paging::{Pager, completeness_of, row_limit, without_position},
};

/// Why an address gave no input.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    /// The server, or the way to it, is at fault.
    #[error(transparent)]
    Unavailable(#[from] Fault),
    /// This machine is.
    #[error(transparent)]
    Local(#[from] Error),
}

impl From<io::Error> for FetchError {
    fn from(error: io::Error) -> Self {
        Self::Local(jhound_crawler::Error::from(error).into())
    }
}

/// How much of an answer that comes in pages is fetched.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pages {
    /// The first page. Its profile says if there are more.
    #[default]
    First,
    /// All of them, as one document, or as many as hold the rows that the address asks for.
    All,
}

/// How addresses that the user typed are fetched.
#[derive(Debug, Clone)]
pub struct Fetching {
    /// For the origin of the address, and no other.
    pub headers: Headers,
    /// For each download, and for all further pages together.
    pub max_time: Duration,
    /// Whether further pages are fetched.
    pub pages: Pages,
}

impl Fetching {
    /// Downloads a document, blocking. The input is named as its address is shown, with no secret.
    ///
    /// The address's own host is trusted and not asked for its robots.txt. Redirects and links to others are guarded as
    /// in a crawl.
    pub fn input(&self, address: &Address, options: &Options) -> Result<Input, FetchError> {
        let runtime = jhound_support::runtime::on_this_thread().map_err(Error::Runtime)?;
        let settings = Settings { max_size: options.read.max_size, max_time: self.max_time, ..Settings::default() };
        let access = Access { headers: self.headers.clone(), ..Access::default() };
        let client = Client::new(&HostPool::default(), address.clone(), settings, access).map_err(Error::from)?;
        let (body, completeness) = runtime.block_on(self.download(&client, address.revealed(), options))?;
        Ok(input_of(body.take(), &address.to_string()).known_to_be(completeness))
    }

    /// The same through a client that the caller has made, with its own manners and headers.
    pub async fn download(
        &self,
        client: &Client,
        url: &str,
        options: &Options,
    ) -> Result<(Body, Completeness), FetchError> {
        let Fetched { mut transfer, content } =
            client.download(Download { url, ..Download::default() }).await.map_err(Error::from)?;
        let Content::Body(body) = content? else { unreachable!("the request was not conditional") };
        if self.pages == Pages::First {
            let completeness = completeness_of(body.answered());
            return Ok((body, completeness));
        }
        let pager = Pager { client, options, readers: &Semaphore::new(1), most_rows: row_limit(url) };
        let body = pager.follow(body, &mut transfer).await?;
        Ok((body, transfer.completeness))
    }
}

/// Whether two addresses differ only in the page at which they start.
pub fn are_pages_of_one(one: &Address, other: &Address) -> bool {
    let [one, other] = [one, other].map(Address::revealed);
    let have_one_path = one.split('?').next() == other.split('?').next();
    one != other && have_one_path && without_position(one) == without_position(other)
}
