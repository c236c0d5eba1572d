//! Going through a catalogue so that nothing is lost, or else knowing that something was.
//!
//! There are three ways, and each is used only where the one before it fell short: ranges of ids, which no edit
//! can disturb; offsets; and the plain list of names, which needs no search but costs a request a dataset.

use std::{collections::HashSet, vec};

use futures_util::{
    FutureExt,
    future::{BoxFuture, join_all},
};
use jhound_model::{Cause, Visibility};
use tracing::info;

use super::{
    answer::{Names, SearchPage},
    api::{Api, CallError, Refusal},
    package::Package,
};
use crate::{
    Coverage, Error, Selection,
    catalogue::{
        dataset::Dataset,
        platform::{Catalogue, Pager},
        selection::quoted,
    },
    http::OnTimeout,
};

/// Datasets asked for at a time. CKAN's own cap is 1,000, which can be 15 MB.
const ROWS: usize = 500;
/// Under `--limit`, so many datasets are asked for to each resource that is wanted, since most hold no JSON...
const ROWS_TO_A_RESOURCE: usize = 4;
/// ...but no fewer than this, since a request costs more than a few rows.
const FEWEST_ROWS: usize = 50;
/// A page that was too much is divided by this, which comes down to one row in four steps.
const SHRINK_BY: usize = 5;
/// Datasets shown at a time, when going by name. It keeps every connection busy.
const SHOWN_AT_ONCE: usize = 32;
/// So many in a row that cannot be shown mean that the portal is down, and end the listing.
const MOST_FAILURES_IN_A_ROW: usize = 2 * SHOWN_AT_ONCE;

pub(super) struct CkanPager<'a> {
    api: &'a Api,
    selection: &'a Selection,
    next: Step,
    rows: usize,
    /// The search filter for the chosen publishers, or nothing.
    filter: String,
    /// The ids and the names of the datasets so far.
    seen: HashSet<String>,
}

enum Step {
    Start,
    Search(Pass),
    Show { names: vec::IntoIter<String>, failures_in_a_row: usize },
    Done,
}

/// One pass over the search results.
#[derive(Default)]
struct Pass {
    by_offset: bool,
    last_id: Option<String>,
    received: u64,
    ids: HashSet<String>,
    first_count: Option<u64>,
}

impl Pass {
    fn by_offset() -> Self {
        Self { by_offset: true, ..Self::default() }
    }
}

impl Pager for CkanPager<'_> {
    fn next_page<'a>(&'a mut self, coverage: &'a mut Coverage) -> BoxFuture<'a, Result<Option<Vec<Dataset>>, Error>> {
        async move {
            let packages = match std::mem::replace(&mut self.next, Step::Done) {
                Step::Done => return Ok(None),
                Step::Start => self.start(coverage).await.map(|()| Vec::new())?,
                Step::Search(pass) => self.search(pass, coverage).await?,
                Step::Show { names, failures_in_a_row } => self.show(names, failures_in_a_row, coverage).await?,
            };
            self.seen.extend(packages.iter().flat_map(|package| [package.id.clone(), package.name.clone()]));
            Ok(Some(packages.into_iter().map(|package| package.into_dataset(&self.api.root)).collect()))
        }
        .boxed()
    }
}

impl<'a> CkanPager<'a> {
    pub(super) fn new(api: &'a Api, selection: &'a Selection) -> Self {
        let for_limit = |limit: usize| limit.saturating_mul(ROWS_TO_A_RESOURCE).clamp(FEWEST_ROWS, ROWS);
        let rows = selection.limit.map_or(ROWS, for_limit);
        Self { api, selection, next: Step::Start, rows, filter: String::new(), seen: HashSet::new() }
    }

    async fn start(&mut self, coverage: &mut Coverage) -> Result<(), Error> {
        // Where search is down this is taken back, with a note.
        coverage.clearance = Visibility::private_if(self.api.has_token() && !self.api.token_is_unknown);
        if self.api.token_is_unknown {
            coverage.token_fault = Some(
                "the token has expired, or its user is in no organization; renew it to see private datasets".into(),
            );
        }
        if !self.selection.datasets.is_empty() {
            self.show_these(self.selection.dataset_names(), coverage);
        } else if self.api.searchable {
            self.filter = self.publisher_filter().await?;
            self.next = Step::Search(Pass::default());
        } else {
            self.fall_back("the portal's search does not answer", coverage).await?;
        }
        Ok(())
    }

    /// Search knows organizations only by name. Where a title was given, everything is listed and sifted afterwards.
    async fn publisher_filter(&self) -> Result<String, Error> {
        let publishers = &self.selection.publishers;
        for publisher in publishers.chunks(1) {
            let filter = organization_filter(publisher);
            let found = self.api.try_call::<SearchPage>(&[("rows", "0"), ("fq", &filter)]).await?;
            if found.is_none_or(|page| page.count == 0) {
                return Ok(String::new());
            }
        }
        Ok(if publishers.is_empty() { String::new() } else { organization_filter(publishers) })
    }

    async fn search(&mut self, mut pass: Pass, coverage: &mut Coverage) -> Result<Vec<Package>, Error> {
        let SearchPage { count, mut packages } = match self.search_page(&pass).await {
            Ok(page) => page,
            Err(error) => return self.after_refusal(pass, error.refusal()?, coverage).await.map(|()| Vec::new()),
        };
        let expected = *pass.first_count.get_or_insert(count);
        coverage.expected = Some(expected);
        let received = packages.len() as u64;
        pass.received += received;
        // Under a range of ids, `count` is what is left. A short page is no sign: rows are capped without one.
        let is_last = received == 0 || count <= if pass.by_offset { pass.received } else { received };

        packages.retain(|package| !package.id.is_empty());
        let ids = || packages.iter().map(|package| &package.id);
        let is_rising = pass.last_id.iter().chain(ids()).is_sorted_by(|a, b| a < b);
        let is_stuck = ids().all(|id| pass.ids.contains(id));
        pass.ids.extend(ids().cloned());
        pass.last_id = ids().next_back().cloned().or(pass.last_id);
        let distinct = pass.ids.len() as u64;

        if is_last && distinct >= expected {
            self.next = Step::Done;
        } else if !pass.by_offset && (is_last || is_stuck || !is_rising) {
            info!("{} does not search by ranges of ids, so it is listed again by offsets", self.api.root());
            self.next = Step::Search(Pass::by_offset());
        } else if is_last {
            coverage.shortfall = Some(format!("the portal counts {expected} datasets, but listed {distinct}"));
        } else if is_stuck {
            self.fall_back("the portal's search gave the same page again", coverage).await?;
        } else {
            self.next = Step::Search(pass);
        }
        Ok(packages)
    }

    async fn search_page(&self, pass: &Pass) -> Result<SearchPage, CallError> {
        let after = pass.last_id.as_ref().filter(|_| !pass.by_offset);
        let range = after.map(|id| format!("+id:{{{} TO *]", quoted(id))).unwrap_or_default();
        let filter = format!("{} {range}", self.filter);
        let rows = self.rows.to_string();
        let start = pass.received.to_string();
        let parameters = [
            ("rows", Some(rows.as_str())),
            ("sort", Some("id asc")),
            ("start", pass.by_offset.then_some(start.as_str())),
            ("fq", Some(filter.trim()).filter(|filter| !filter.is_empty())),
            ("q", self.selection.query.as_deref()),
            ("include_private", self.api.has_token().then_some("true")),
        ];
        let parameters: Vec<_> = parameters.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        // A smaller page is a better remedy than the same one again, for as long as there is one.
        let on_timeout = if self.rows == 1 { OnTimeout::Retry } else { OnTimeout::GiveUp };
        Ok(self.api.request(&parameters, on_timeout).await?.result)
    }

    async fn after_refusal(&mut self, pass: Pass, refusal: Refusal, coverage: &mut Coverage) -> Result<(), Error> {
        let Refusal { fault, status, .. } = refusal;
        let was_too_much = matches!(fault.cause, Cause::Timeout | Cause::TooLarge | Cause::ConnectionLost)
            || matches!(status, Some(413 | 502 | 504));
        if was_too_much && self.rows > 1 {
            self.rows = self.rows.div_ceil(SHRINK_BY);
            info!("asking {} for {} datasets at a time: {fault}", self.api.root(), self.rows);
            self.next = Step::Search(pass);
        } else if !pass.by_offset && pass.last_id.is_some() {
            self.next = Step::Search(Pass::by_offset());
        } else {
            self.fall_back(&format!("the portal's search failed: {fault}"), coverage).await?;
        }
        Ok(())
    }

    /// Goes on without search, if that can be done.
    async fn fall_back(&mut self, reason: &str, coverage: &mut Coverage) -> Result<(), Error> {
        if self.selection.query.is_some() {
            coverage.shortfall = Some(format!("{reason}, and --query needs it"));
            return Ok(());
        }
        match self.all_names().await {
            Ok(names) => {
                let unseen = if coverage.clearance.is_private() { ", and no private one" } else { "" };
                coverage.clearance = Visibility::Public;
                coverage.notes.push(format!("{reason}, so datasets were listed one by one{unseen}"));
                self.show_these(names, coverage);
            }
            Err(error) => {
                let fault = error.refusal()?.fault;
                coverage.shortfall = Some(format!("{reason}, and so did its list of names: {fault}"));
            }
        }
        Ok(())
    }

    /// Some portals cap this list too, so it is asked for again until nothing new comes.
    async fn all_names(&self) -> Result<Vec<String>, CallError> {
        let mut names = Vec::new();
        let mut known = HashSet::new();
        loop {
            let before = names.len();
            let offset = before.to_string();
            let parameters = (before > 0).then_some(("offset", offset.as_str()));
            match self.api.call::<Names>(parameters.as_slice()).await {
                Ok(page) => names.extend(page.0.into_iter().filter(|name| known.insert(name.clone()))),
                // It knows no `offset`, and so cannot have held any back.
                Err(CallError::Refused(Refusal { status: Some(400 | 409), .. })) if before > 0 => {}
                Err(error) => return Err(error),
            }
            if names.len() == before {
                return Ok(names);
            }
        }
    }

    fn show_these(&mut self, mut names: Vec<String>, coverage: &mut Coverage) {
        names.retain(|name| !self.seen.contains(name));
        coverage.expected = Some(coverage.datasets + names.len() as u64);
        self.next = Step::Show { names: names.into_iter(), failures_in_a_row: 0 };
    }

    async fn show(
        &mut self,
        mut names: vec::IntoIter<String>,
        mut failures_in_a_row: usize,
        coverage: &mut Coverage,
    ) -> Result<Vec<Package>, Error> {
        let api = self.api;
        let batch: Vec<_> = names.by_ref().take(SHOWN_AT_ONCE).collect();
        let answers =
            join_all(batch.iter().map(|name| async move { api.call::<Package>(&[("id", name)]).await })).await;
        let mut packages = Vec::new();
        for (name, answer) in batch.iter().zip(answers) {
            let refusal = match answer {
                Ok(package) => {
                    failures_in_a_row = 0;
                    packages.push(package);
                    continue;
                }
                Err(error) => error.refusal()?,
            };
            match refusal {
                _ if !self.selection.datasets.is_empty() => return Err(self.missing_dataset(name, &refusal)),
                // It was deleted or made private since the names were listed.
                Refusal { status: Some(403 | 404), from_ckan: true, .. } => {}
                Refusal { fault, .. } => {
                    failures_in_a_row += 1;
                    coverage
                        .shortfall
                        .get_or_insert(format!("some datasets could not be read, such as {name}: {fault}"));
                }
            }
        }
        if names.len() > 0 && failures_in_a_row < MOST_FAILURES_IN_A_ROW {
            self.next = Step::Show { names, failures_in_a_row };
        }
        Ok(packages)
    }

    /// A dataset that the user named cannot be done without.
    fn missing_dataset(&self, name: &str, refusal: &Refusal) -> Error {
        let hint = match refusal.status {
            Some(401 | 403) => "; a private one needs a token (JHOUND_TOKEN)",
            Some(404) => "; check its name",
            _ => "",
        };
        let reason = format!("the dataset {name:?} cannot be had: {}{hint}", refusal.fault);
        Error::Listing { portal: self.api.root().into(), reason }
    }
}

/// The search filter for these organizations' names.
fn organization_filter(names: &[String]) -> String {
    format!("+organization:({})", names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(" OR "))
}
