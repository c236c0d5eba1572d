//! Going through a catalogue so that nothing is lost, or else knowing that something was.
//!
//! There are three ways, and each is used only where the one before it fell short: ranges of ids, which no edit
//! can disturb; offsets; and the plain list of names, which needs no search but costs a request a dataset.

use std::collections::{HashSet, VecDeque};

use futures_util::{
    FutureExt,
    future::{BoxFuture, join_all},
};
use jhound_model::{Cause, Dataset, Fault, Visibility};
use tracing::info;

use super::{
    answer::{Names, SearchPage},
    api::{Api, CallError, Refusal},
    package::Package,
};
use crate::{
    ChosenPublisher, Coverage, Error, Selection,
    catalogue::{
        clip::shorten_id,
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
    /// Datasets to fetch one by one, before the next step is taken.
    to_show: VecDeque<String>,
    failures_in_a_row: usize,
}

enum Step {
    Start,
    Search(Pass),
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
            let packages = if self.to_show.is_empty() {
                match std::mem::replace(&mut self.next, Step::Done) {
                    Step::Done => return Ok(None),
                    Step::Start => self.start(coverage).await.map(|()| Vec::new())?,
                    Step::Search(pass) => self.search(pass, coverage).await?,
                }
            } else {
                self.show_some(coverage).await?
            };
            self.seen.extend(packages.iter().flat_map(|package| [package.id.clone(), package.name.clone()]));
            Ok(Some(packages.into_iter().map(|package| package.into_dataset(&self.api.root)).collect()))
        }
        .boxed()
    }

    /// Search reads an index, which may be empty or half built. The list of names comes from the database itself.
    fn ask_second_source<'a>(
        &'a mut self,
        private: Vec<String>,
        coverage: &'a mut Coverage,
    ) -> BoxFuture<'a, Result<bool, Error>> {
        async move {
            let mut names = match self.all_names().await {
                Ok(names) => names,
                Err(error) => return error.refusal().map(|_| false),
            };
            names.extend(private);
            self.show_these(names, coverage);
            Ok(true)
        }
        .boxed()
    }
}

impl<'a> CkanPager<'a> {
    pub(super) fn new(api: &'a Api, selection: &'a Selection) -> Self {
        let for_limit = |limit: usize| limit.saturating_mul(ROWS_TO_A_RESOURCE).clamp(FEWEST_ROWS, ROWS);
        let rows = selection.limit.map_or(ROWS, for_limit);
        Self {
            api,
            selection,
            next: Step::Start,
            rows,
            filter: String::new(),
            seen: HashSet::new(),
            to_show: VecDeque::new(),
            failures_in_a_row: 0,
        }
    }

    async fn start(&mut self, coverage: &mut Coverage) -> Result<(), Error> {
        // Where search is down this is taken back, with a note.
        coverage.clearance = Visibility::private_if(self.api.has_token() && !self.api.token_is_unknown);
        if self.api.token_is_unknown {
            coverage.token_fault = Some(
                "the token has expired, or its user may see no private dataset; renew it to see private datasets"
                    .into(),
            );
        }
        if !self.selection.datasets.is_empty() {
            self.show_these(self.selection.dataset_names(), coverage);
        } else if self.api.searchable {
            self.filter = self.publisher_filter(&coverage.publishers).await?;
            self.next = Step::Search(Pass::default());
        } else {
            self.fall_back(Fault::new(Cause::ServerError, "the portal's search does not answer"), coverage).await?;
        }
        Ok(())
    }

    /// A filter under which search finds each publisher: by id, which outlives a new name, or else by name.
    ///
    /// Where neither does, as with a title, everything is listed and sifted afterwards.
    async fn publisher_filter(&self, publishers: &[ChosenPublisher]) -> Result<String, Error> {
        if publishers.is_empty() {
            return Ok(String::new());
        }
        let by_id: Vec<Vec<_>> = publishers.iter().map(|publisher| publisher.ids.iter().collect()).collect();
        let by_name = publishers.iter().map(|publisher| vec![&publisher.typed]).collect();
        for (field, values) in [("owner_org", by_id), ("organization", by_name)] {
            if self.finds_each(field, &values).await? {
                return Ok(any_of(field, &values.concat()));
            }
        }
        Ok(String::new())
    }

    async fn finds_each(&self, field: &str, publishers: &[Vec<&String>]) -> Result<bool, Error> {
        for values in publishers {
            if values.is_empty() {
                return Ok(false);
            }
            let found = self.api.try_call::<SearchPage>(&[("rows", "0"), ("fq", &any_of(field, values))]).await?;
            if found.is_none_or(|page| page.count == 0) {
                return Ok(false);
            }
        }
        Ok(true)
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
            coverage.expect_all(distinct);
        } else if is_stuck {
            self.fall_back(Fault::new(Cause::ServerError, "the portal's search gave the same page again"), coverage)
                .await?;
        } else {
            self.next = Step::Search(pass);
        }
        for hollow in packages.extract_if(.., |package| package.is_hollow) {
            // It is marked as seen at once, so that neither another pass nor the list of names asks for it again.
            if self.seen.insert(hollow.id.clone()) {
                self.seen.insert(hollow.name);
                self.to_show.push_back(hollow.id);
            }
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
            self.fall_back(Fault::new(fault.cause, format!("the portal's search failed: {fault}")), coverage).await?;
        }
        Ok(())
    }

    /// Goes on without search, if that can be done.
    async fn fall_back(&mut self, reason: Fault, coverage: &mut Coverage) -> Result<(), Error> {
        if self.selection.query.is_some() {
            coverage.shortfall = Some(Fault::new(reason.cause, format!("{reason}, and --query needs it")));
            return Ok(());
        }
        match self.all_names().await {
            Ok(names) => {
                let unseen = if coverage.clearance.is_private() { ", which leaves out the private ones" } else { "" };
                coverage.clearance = Visibility::Public;
                coverage.notes.push(format!("{reason}, so datasets were listed one by one{unseen}"));
                self.show_these(names, coverage);
            }
            Err(error) => {
                let fault = error.refusal()?.fault;
                coverage.shortfall = Some(Fault::new(
                    fault.cause,
                    format!("{reason}, and its list of dataset names could not be read either: {fault}"),
                ));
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

    fn show_these(&mut self, names: Vec<String>, coverage: &mut Coverage) {
        self.to_show.extend(names.into_iter().filter(|name| !self.seen.contains(name)));
        coverage.expected = Some(coverage.datasets + self.to_show.len() as u64);
    }

    async fn show_some(&mut self, coverage: &mut Coverage) -> Result<Vec<Package>, Error> {
        let api = self.api;
        let batch: Vec<_> = self.to_show.drain(..SHOWN_AT_ONCE.min(self.to_show.len())).collect();
        let answers =
            join_all(batch.iter().map(|name| async move { api.call::<Package>(&[("id", name)]).await })).await;
        let is_chosen_by_name = !self.selection.datasets.is_empty();
        let mut packages = Vec::new();
        for (name, answer) in batch.iter().zip(answers) {
            let refusal = match answer {
                Ok(package) => {
                    self.failures_in_a_row = 0;
                    if is_chosen_by_name || !package.is_withdrawn {
                        packages.push(package);
                    }
                    continue;
                }
                Err(error) => error.refusal()?,
            };
            match refusal {
                _ if is_chosen_by_name => return Err(self.missing_dataset(name, refusal)),
                // It was deleted or made private since it was listed.
                Refusal { status: Some(403 | 404), from_ckan: true, .. } => {}
                Refusal { fault, .. } => {
                    self.failures_in_a_row += 1;
                    let mut name = name.clone();
                    shorten_id(&mut name);
                    let detail = format!("some datasets could not be read, such as {name}: {fault}");
                    coverage.shortfall.get_or_insert(Fault::new(fault.cause, detail));
                }
            }
        }
        if self.failures_in_a_row >= MOST_FAILURES_IN_A_ROW {
            self.to_show.clear();
            self.next = Step::Done;
        }
        Ok(packages)
    }

    /// A dataset that the user named cannot be done without.
    fn missing_dataset(&self, name: &str, Refusal { fault, status, .. }: Refusal) -> Error {
        let portal = self.api.root().into();
        let reason = format!("the dataset {name:?} cannot be had: {fault}");
        match status {
            Some(401 | 403) => {
                Error::NotListed { portal, reason: reason + "; a private one needs a token (JHOUND_TOKEN)" }
            }
            Some(404) => Error::NotListed { portal, reason: reason + "; check its name" },
            // Discovery has just found the portal up, so one dataset that fails does not show it to be down.
            _ => Error::NotListed { portal, reason },
        }
    }
}

/// The search filter for datasets that have any of these values in a field.
fn any_of(field: &str, values: &[&String]) -> String {
    format!("+{field}:({})", values.iter().map(|value| quoted(value)).collect::<Vec<_>>().join(" OR "))
}
