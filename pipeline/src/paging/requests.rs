//! The requests that follow a first page. Each is a download like any other, with its manners and its guard.

use std::io::{BufReader, Read};

use jhound_crawler::{Answered, Body, Content, Download, Fetched};
use jhound_model::{Fault, Transfer};
use serde_json::Value;
use url::Url;

use super::{
    Pager, Result, blocking, incomplete,
    page::{Page, Place},
};
use crate::{Error, FetchError, check::input_of};

/// Room for the ids of some millions of rows.
const LARGEST_ANSWER: u64 = 64 << 20;

pub(super) struct Requests<'a> {
    pager: &'a Pager<'a>,
    with_token: bool,
    pages_asked: u32,
    transfer: &'a mut Transfer,
}

impl<'a> Requests<'a> {
    pub(super) fn after(first: &Page, pager: &'a Pager<'a>, transfer: &'a mut Transfer) -> Self {
        let with_token = transfer.with_token && pager.client.sends_token_to(first.url.as_str());
        Self { pager, with_token, pages_asked: 0, transfer }
    }

    pub(super) fn pages_asked(&self) -> u32 {
        self.pages_asked
    }

    pub(super) fn most_rows(&self) -> Option<u64> {
        self.pager.most_rows
    }

    /// A page that has its rows at this place. `number` is for the message if it fails.
    pub(super) async fn page(&mut self, url: &Url, place: &Place, number: u32) -> Result<Page> {
        self.pages_asked += 1;
        self.read_page(url, place.clone()).await.map_err(|error| match error {
            FetchError::Unavailable(Fault { cause, detail }) => {
                Fault::new(cause, format!("page {number} failed: {detail}")).into()
            }
            ours => ours,
        })
    }

    async fn read_page(&mut self, url: &Url, place: Place) -> Result<Page> {
        let (body, answered) = self.download(url).await?;
        let _reader = self.pager.readers.acquire().await;
        let input = input_of(body.take(), answered.url.as_str());
        let options = self.pager.options.read.clone();
        let page = blocking(move || Page::later(input, answered, place, &options)).await?;
        Ok(page
            .ok_or_else(|| incomplete("it has no rows where the first page has them, and may be an error message"))?)
    }

    /// The answer to a question about the pages, such as their total. Null if there is none, which can be borne.
    pub(super) async fn ask(&mut self, url: &Url) -> Result<Value> {
        let mut spool = match self.download(url).await {
            Ok((body, _)) => body.take(),
            Err(FetchError::Unavailable(_)) => return Ok(Value::Null),
            Err(ours) => return Err(ours),
        };
        blocking(move || {
            Ok(serde_json::from_reader(BufReader::new(spool.reader()?.take(LARGEST_ANSWER))).unwrap_or_default())
        })
        .await
    }

    async fn download(&mut self, url: &Url) -> Result<(Body, Answered)> {
        let client = self.pager.client;
        let download = Download { url: url.as_str(), with_token: self.with_token, ..Download::default() };
        let Fetched { transfer, content } = client.download(download).await.map_err(Error::from)?;
        self.transfer.elapsed += transfer.elapsed;
        let Content::Body(body) = content? else { unreachable!("the request was not conditional") };
        let answered = body.answered().clone();
        // Once another site has answered, it is choosing the addresses.
        self.with_token &= client.sends_token_to(answered.url.as_str());
        Ok((body, answered))
    }
}
