//! Following the pages of an address to their end, and joining them into one document.
//!
//! The analyzer looks at the first answer, and says where its rows are and whether it calls itself a part. One of the
//! [`protocols`] then knows the address, or else the answer's links are followed; either gives a [`Route`] to the other
//! pages. Each [`Page`] is cut into its *rows* and the *envelope* round them, and [`Joined`] gathers those.
//!
//! The result is all of the data or a fault, and never a part: the route must come to its end, no page may come twice,
//! and the rows must be as many as any total says.

mod envelope;
mod joined;
mod page;
mod protocols;
mod query;
mod requests;
mod route;

use std::{collections::HashSet, io};

use jhound_analyzer::{Options, Rule};
use jhound_crawler::{Answered, Body, Client, Spool};
use jhound_model::{Cause, Completeness, Fault, Transfer, Validators};
use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout};

use self::{joined::Joined, page::Page, requests::Requests, route::Route};
pub(crate) use self::{
    protocols::without_position,
    query::{publishers_row_limit, row_limit},
};
use crate::{Error, FetchError, check::input_of};

type Result<T> = std::result::Result<T, FetchError>;

/// What the headers and the address of a first page say of more pages, which its text cannot show.
pub(crate) fn completeness_of(answered: &Answered) -> Completeness {
    match (&answered.next_link, protocols::silent_limit(&answered.url)) {
        (Some(_), _) => Completeness::LinksOn,
        (None, Some(rows)) => Completeness::StopsAt(rows),
        (None, None) => Completeness::Unstated,
    }
}

/// Fetches the rest of what an address has begun to give.
pub(crate) struct Pager<'a> {
    pub(crate) client: &'a Client,
    pub(crate) options: &'a Options,
    /// Held while a page is looked at, which takes a thread and memory.
    pub(crate) readers: &'a Semaphore,
    /// No more rows than this are wanted.
    pub(crate) most_rows: Option<u64>,
}

/// The first answer of an address, and what the analyzer made of it.
struct FirstPage {
    page: Page,
    /// How it says that it is only a part, if it does.
    says_more: Option<String>,
    /// The rows of all pages, if it states more than it has.
    total: Option<u64>,
}

impl Pager<'_> {
    /// All the pages as one document. `transfer` is the first page's, and becomes that of the whole.
    pub(crate) async fn follow(&self, body: Body, transfer: &mut Transfer) -> Result<Body> {
        let answered = body.answered().clone();
        let may_gain_pages = answered.url.query().is_some() || completeness_of(&answered) != Completeness::Unstated;
        let reader = self.readers.acquire().await;
        let spool = body.take();
        let first = self.examine(spool.try_clone()?, answered.clone()).await?;
        drop(reader);

        let max_time = self.client.settings().max_time;
        let late = |_| {
            Fault::new(Cause::Timeout, format!("its pages had not ended after {max_time:?}; --max-time allows longer"))
        };
        let joined = match first {
            Some(first) => timeout(max_time, Box::pin(self.gather(first, transfer))).await.map_err(late)??,
            None => None,
        };
        // That the first page has not changed says nothing of the others, nor of whether there are now others.
        if may_gain_pages || joined.is_some() {
            transfer.validators = Validators::default();
        }
        transfer.completeness = Completeness::AllWanted { pages: joined.as_ref().map_or(1, Joined::pages) };
        let Some(joined) = joined else { return Ok(Body::new(spool, answered)) };
        let (spool, hasher) = blocking(move || Ok(joined.finish()?)).await?;
        transfer.bytes = Some(hasher.count());
        transfer.hash = Some(hasher.finalize().to_string());
        Ok(Body::new(spool, answered))
    }

    /// `None` for what cannot be a page: a zip, an error message, bad JSON, or a document with no list of rows.
    async fn examine(&self, spool: Spool, answered: Answered) -> Result<Option<FirstPage>> {
        let may_quote = self.options.read.values;
        let mut options = Options { as_written: true, ..self.options.clone() };
        // This profile is not kept, and only one with values tells the total.
        options.read.values = true;
        blocking(move || {
            let mut input = input_of(spool, answered.url.as_str());
            let outcome = input.share().map_err(io::Error::other)?.profiles(&options).next();
            let profile = outcome.filter(|outcome| outcome.member.is_none()).and_then(|outcome| outcome.result.ok());
            let Some(profile) = profile.filter(|profile| profile.kind.stand_in_cause().is_none()) else {
                return Ok(None);
            };
            let capped = profile.findings.iter().find(|finding| finding.rule == Rule::CappedPage);
            let says_more = capped
                .map(|finding| if may_quote { finding.detail.clone() } else { "It says that there are more".into() });
            let has_more = says_more.is_some() || answered.next_link.is_some();
            match (Page::first(input, answered, &profile, &options.read), says_more) {
                (Ok(Some(page)), says_more) => Ok(Some(FirstPage { page, says_more, total: profile.total_rows })),
                (Ok(None), Some(reason)) => Err(cannot_follow(&reason).into()),
                (Ok(None), None) => Ok(None),
                // Only a page needs to be fit for joining.
                (Err(FetchError::Unavailable(_)), _) if !has_more => Ok(None),
                (Err(error), _) => Err(error),
            }
        })
        .await
    }

    /// `None` if the first page is all that there is, or all that is wanted.
    async fn gather(&self, first: FirstPage, transfer: &mut Transfer) -> Result<Option<Joined>> {
        if self.most_rows.is_some_and(|most| first.page.row_count() >= most) {
            return Ok(None);
        }
        let mut requests = Requests::after(&first.page, self, transfer);
        let Some(route) = protocols::route(&first, &mut requests).await? else { return Ok(None) };
        let is_mere_link =
            matches!(route.way, route::Way::Links) && first.says_more.is_none() && first.page.next_link.is_none();
        match self.walk(route, first.page, &mut requests).await {
            // Servers put a next link, which may lead nowhere, on a page whose own total shows it to be the last.
            Err(FetchError::Unavailable(fault))
                if is_mere_link && requests.pages_asked() <= 1 && leads_nowhere(&fault) =>
            {
                Ok(None)
            }
            walked => walked.map(Some),
        }
    }

    async fn walk(&self, mut route: Route, first: Page, requests: &mut Requests<'_>) -> Result<Joined> {
        let most_rows = self.most_rows.unwrap_or(u64::MAX);
        let mut joined = Joined::new(&first, &self.options.read, self.client.settings().max_size);
        let mut asked = HashSet::from([first.url.clone()]);
        let place = route.place.clone().unwrap_or_else(|| first.place.clone());
        let mut page = match route.restart() {
            Some(url) => requests.page(&url, &place, 1).await?,
            None => first,
        };
        loop {
            let next = route.after(&page, joined.rows() + page.row_count());
            let room = most_rows - joined.rows();
            joined = blocking(move || joined.add(&page, room).map(|()| joined)).await?;
            if joined.rows() == most_rows {
                return Ok(joined);
            }
            let Some(url) = next? else { break };
            if !asked.insert(url.clone()) {
                return Err(incomplete(format!("page {} leads back to an earlier one", joined.pages())).into());
            }
            page = requests.page(&url, &place, joined.pages() + 1).await?;
        }
        match route.total {
            Some(total) if total != joined.rows() => {
                Err(incomplete(format!("its pages hold {} rows, and it says that there are {total}", joined.rows()))
                    .into())
            }
            _ => Ok(joined),
        }
    }
}

fn leads_nowhere(fault: &Fault) -> bool {
    matches!(fault.cause, Cause::NotFound | Cause::HttpError | Cause::Incomplete)
}

fn incomplete(detail: impl Into<String>) -> Fault {
    Fault::new(Cause::Incomplete, detail.into())
}

fn cannot_follow(reason: &str) -> Fault {
    incomplete(format!("jhound knows no way to its other pages. {}", reason.trim_end_matches('.')))
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    spawn_blocking(work).await.map_err(Error::from)?
}
