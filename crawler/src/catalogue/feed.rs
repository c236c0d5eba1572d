//! A catalogue that is one file of any size.
//!
//! It is downloaded as a resource is, and so waits on disk. A thread then reads it an entry at a time, and hands the
//! datasets over in pages through a bounded channel.

use std::{io, mem};

use encoding_rs_io::DecodeReaderBytesBuilder;
use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::{Cause, Dataset, Fault};
use serde_json::Value;
use struson::reader::{JsonReader, ReaderError, ValueType};
use tokio::{sync::mpsc, task::spawn_blocking};
use url::Url;

use super::{
    Coverage, entry,
    lenient::{self, Reader},
    platform::Pager,
};
use crate::{Client, Content, Download, Error, Spool};

/// Datasets that are handed over at a time.
const PAGE: usize = 500;
/// How deep catalogues may lie in one another.
const DEEPEST: usize = 16;
/// Members that hold entries: those of DCAT-US, and then those of OpenDataSoft.
const ENTRIES: [&str; 5] = ["dataset", "seriesMember", "servesDataset", "results", "datasets"];
/// Members of DCAT-US 3 that hold more catalogues, or the like.
const NESTED: [&str; 3] = ["catalog", "datasetSeries", "service"];

/// Why a feed could not be had.
pub(super) struct Unfetched {
    pub(super) fault: Fault,
    pub(super) was_answered: bool,
}

/// What came of asking for a feed.
pub(super) enum Fetch {
    Done(Spool),
    Failed(Unfetched),
}

pub(super) async fn fetch(client: &Client, url: &Url) -> Result<Fetch, Error> {
    let fetched = client.download(Download { url: url.as_str(), with_token: true, ..Download::default() }).await?;
    Ok(match fetched.content {
        Ok(Content::Body(body)) => Fetch::Done(body.take()),
        Ok(Content::Unchanged) => unreachable!("the request was not conditional"),
        Err(fault) => Fetch::Failed(Unfetched { fault, was_answered: fetched.transfer.status.is_some() }),
    })
}

/// How a file begins.
#[derive(Default)]
pub(super) struct Start {
    /// It has an array called `dataset`.
    pub(super) has_dataset_list: bool,
    pub(super) first_entry: Option<Value>,
}

pub(super) async fn peek(mut spool: Spool) -> Result<(Spool, Start), Error> {
    let peeked = spawn_blocking(move || {
        let mut first_entry = None;
        let mut walk = Walk::new(|entry| {
            first_entry = Some(entry);
            Err(Stop::Enough)
        });
        // A file that cannot be read this far is no catalogue.
        let _ = walk.all_of(&mut spool);
        let has_dataset_list = walk.has_dataset_list;
        (spool, Start { has_dataset_list, first_entry })
    });
    Ok(peeked.await.map_err(io::Error::from)?)
}

enum Stop {
    Unreadable(String),
    /// Nobody wants any more.
    Enough,
}

impl From<ReaderError> for Stop {
    fn from(error: ReaderError) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// Gives each entry of a file to `take`.
struct Walk<F> {
    take: F,
    has_dataset_list: bool,
}

impl<F: FnMut(Value) -> Result<(), Stop>> Walk<F> {
    fn new(take: F) -> Self {
        Self { take, has_dataset_list: false }
    }

    fn all_of(&mut self, spool: &mut Spool) -> Result<(), Stop> {
        let bytes = spool.reader().map_err(|error| Stop::Unreadable(error.to_string()))?;
        // A stray byte in one title must not cost the rest of the catalogue.
        let mut text =
            DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes);
        let mut reader = lenient::reader(&mut text);
        match reader.peek()? {
            ValueType::Array => self.entries(&mut reader),
            _ => self.catalogue(&mut reader, DEEPEST),
        }
    }

    fn catalogue(&mut self, reader: &mut Reader<'_>, levels: usize) -> Result<(), Stop> {
        if reader.peek()? != ValueType::Object {
            return Ok(reader.skip_value()?);
        }
        reader.begin_object()?;
        while reader.has_next()? {
            let name = reader.next_name_owned()?;
            let is_array = reader.peek()? == ValueType::Array;
            if is_array && ENTRIES.contains(&name.as_str()) {
                self.has_dataset_list |= name == "dataset";
                self.entries(reader)?;
            } else if is_array && NESTED.contains(&name.as_str()) {
                let levels = levels.checked_sub(1).ok_or(Stop::Unreadable("it is nested too deeply".into()))?;
                reader.begin_array()?;
                while reader.has_next()? {
                    self.catalogue(reader, levels)?;
                }
                reader.end_array()?;
            } else {
                reader.skip_value()?;
            }
        }
        Ok(reader.end_object()?)
    }

    fn entries(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        reader.begin_array()?;
        while reader.has_next()? {
            (self.take)(entry::read(reader)?)?;
        }
        Ok(reader.end_array()?)
    }
}

/// The datasets of a feed, as a thread reads them.
pub(super) struct FeedPager(mpsc::Receiver<Result<Vec<Dataset>, Fault>>);

impl FeedPager {
    /// `dataset_of` gives `None` for an entry that is no dataset.
    pub(super) fn start(
        spool: io::Result<Spool>,
        mut dataset_of: impl FnMut(&Value) -> Option<Dataset> + Send + 'static,
    ) -> Self {
        let (pages, receiver) = mpsc::channel(1);
        spawn_blocking(move || {
            let mut page = Vec::new();
            let mut walk = Walk::new(|entry| {
                page.extend(dataset_of(&entry));
                if page.len() < PAGE {
                    return Ok(());
                }
                pages.blocking_send(Ok(mem::take(&mut page))).or(Err(Stop::Enough))
            });
            let spool = spool.map_err(|error| Stop::Unreadable(error.to_string()));
            let walked = spool.and_then(|mut spool| walk.all_of(&mut spool));
            // Both fail only where the listing has been given up.
            let _ = pages.blocking_send(Ok(page));
            if let Err(Stop::Unreadable(reason)) = walked {
                let detail = format!("the catalogue cannot be read to its end: {reason}");
                let _ = pages.blocking_send(Err(Fault::new(Cause::Malformed, detail)));
            }
        });
        Self(receiver)
    }
}

impl Pager for FeedPager {
    fn next_page<'a>(&'a mut self, coverage: &'a mut Coverage) -> BoxFuture<'a, Result<Option<Vec<Dataset>>, Error>> {
        async move {
            Ok(self.0.recv().await.transpose().unwrap_or_else(|fault| {
                coverage.shortfall = Some(fault);
                None
            }))
        }
        .boxed()
    }
}
