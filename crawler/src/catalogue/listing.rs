//! Going through a catalogue so that nothing is lost, or else knowing that something was.
//!
//! There are three ways, and each is used only where the one before it fell short: ranges of ids, which no edit
//! can disturb; offsets; and the plain list of names, which needs no search but costs a request a dataset.

use std::collections::HashSet;

use futures_util::future::try_join_all;
use jhound_model::{Cause, Resource};

use super::{
    answer::{Found, Names},
    dataset::Dataset,
    portal::{Portal, Refusal},
    selection::{Selection, is_of, organization_filter, quoted},
};
use crate::Error;

/// Datasets asked for at a time. CKAN's own cap is 1,000, which can be 15 MB.
const ROWS: usize = 500;
/// Datasets shown at a time, in the slow way.
const SHOWN: usize = 32;
/// So many in a row that cannot be shown end the slow way.
const PATIENCE: usize = 2 * SHOWN;

/// A listing under way.
pub struct Listing<'a> {
    portal: &'a Portal,
    selection: &'a Selection,
    way: Way,
    rows: usize,
    filter: String,
    /// The ids and the names of the datasets so far.
    seen: HashSet<String>,
    /// How many resources it has given.
    resources: usize,
    coverage: Coverage,
}

/// How much of a catalogue a listing has seen.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Coverage {
    /// Datasets so far.
    pub datasets: u64,
    /// How many the portal says that there are.
    pub expected: Option<u64>,
    /// Whether private datasets would have been seen.
    pub sees_private: bool,
    /// Why the token shows none, and what to do about it.
    pub token_fault: Option<String>,
    /// The chosen publishers of which no dataset has been seen.
    pub unmet_publishers: Vec<String>,
    /// Why some are missing, if any are.
    pub shortfall: Option<String>,
    /// What the user should know, although nothing is missing that could be had.
    pub notes: Vec<String>,
}

enum Way {
    Start,
    Search(Pass),
    Show { names: std::vec::IntoIter<String>, failures_in_a_row: usize },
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

impl Portal {
    /// Begins to list the JSON resources. No request is made yet.
    pub fn list<'a>(&'a self, selection: &'a Selection) -> Listing<'a> {
        let token_fault = match self.client.token() {
            Some(token) if !self.is_signed() => {
                let (root, home) = (self.root(), token.origin());
                Some(format!("the token is for {home}, so it was not sent to {root}; name that address to use it"))
            }
            _ => self.is_stranger.then(|| {
                "the token has expired, or its user is in no organization; renew it to see private datasets".into()
            }),
        };
        let coverage = Coverage {
            sees_private: self.is_signed() && !self.is_stranger,
            token_fault,
            unmet_publishers: selection.publishers.clone(),
            ..Coverage::default()
        };
        Listing {
            portal: self,
            selection,
            way: Way::Start,
            rows: selection.limit.map_or(ROWS, |limit| limit.saturating_mul(4).clamp(50, ROWS)),
            filter: String::new(),
            seen: HashSet::new(),
            resources: 0,
            coverage,
        }
    }
}

impl Listing<'_> {
    /// The resources of some more datasets, which may be none; `None` at the end. No dataset comes twice.
    pub async fn next_page(&mut self) -> Result<Option<Vec<Resource>>, Error> {
        let room = self.selection.limit.map_or(usize::MAX, |limit| limit - self.resources);
        let datasets = match std::mem::replace(&mut self.way, Way::Done) {
            _ if room == 0 => return Ok(None),
            Way::Done => return self.end(),
            Way::Start => self.start().await.map(|()| Vec::new())?,
            Way::Search(pass) => self.search(pass).await?,
            Way::Show { names, failures_in_a_row } => self.show(names, failures_in_a_row).await?,
        };
        let mut resources = Vec::new();
        let has_credentials = self.portal.client.has_credentials_for(self.portal.root());
        for mut dataset in datasets {
            if !self.seen.insert(dataset.id.clone()) {
                continue;
            }
            self.seen.insert(dataset.name.clone());
            self.coverage.datasets += 1;
            self.coverage.unmet_publishers.retain(|publisher| !is_of(&dataset, publisher));
            if self.selection.takes(&dataset) {
                // What is listed to anyone is public, whatever it says of itself.
                dataset.private &= has_credentials;
                resources.extend(dataset.into_resources(&self.portal.root).take(room - resources.len()));
            }
        }
        self.resources += resources.len();
        Ok(Some(resources))
    }

    /// What has been seen so far.
    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    fn end(&self) -> Result<Option<Vec<Resource>>, Error> {
        match &self.coverage.shortfall {
            Some(reason) if self.coverage.datasets == 0 => Err(self.error(reason.clone())),
            _ => Ok(None),
        }
    }

    fn error(&self, reason: String) -> Error {
        Error::Listing { portal: self.portal.root().into(), reason }
    }

    async fn start(&mut self) -> Result<(), Error> {
        if !self.selection.datasets.is_empty() {
            self.show_these(self.selection.dataset_names());
        } else if self.portal.searchable {
            self.filter = self.publisher_filter().await?;
            self.way = Way::Search(Pass::default());
        } else {
            self.fall_back("the portal's search does not answer".into()).await?;
        }
        Ok(())
    }

    /// Search knows organizations only by name. Where a title was given, everything is listed and sifted here.
    async fn publisher_filter(&self) -> Result<String, Error> {
        let publishers = &self.selection.publishers;
        for publisher in publishers.chunks(1) {
            let found =
                self.portal.call::<Found>(&[("rows", "0"), ("fq", &organization_filter(publisher))], true).await?;
            if !found.is_ok_and(|(found, _)| found.count > 0) {
                return Ok(String::new());
            }
        }
        Ok(if publishers.is_empty() { String::new() } else { organization_filter(publishers) })
    }

    async fn search(&mut self, mut pass: Pass) -> Result<Vec<Dataset>, Error> {
        let Found { count, datasets } = match self.search_page(&pass).await? {
            Ok(found) => found,
            Err(refusal) => return self.after_refusal(pass, refusal).await.map(|()| Vec::new()),
        };
        let expected = *pass.first_count.get_or_insert(count);
        self.coverage.expected = Some(expected);

        let ids = || datasets.iter().map(|dataset| &dataset.id).filter(|id| !id.is_empty());
        let rising = pass.last_id.iter().chain(ids()).is_sorted_by(|a, b| a < b);
        let known = pass.ids.len();
        pass.ids.extend(ids().cloned());
        pass.last_id = ids().next_back().cloned().or(pass.last_id);
        pass.received += datasets.len() as u64;
        let (distinct, stuck) = (pass.ids.len() as u64, pass.ids.len() == known);
        // Under a range of ids, `count` is what is left. A short page is no sign: rows are capped without one.
        let is_last =
            datasets.is_empty() || count <= if pass.by_offset { pass.received } else { datasets.len() as u64 };

        if is_last && distinct >= expected {
            self.way = Way::Done;
        } else if !pass.by_offset && (is_last || stuck || !rising) {
            self.way = Way::Search(Pass { by_offset: true, ..Pass::default() });
        } else if stuck && !datasets.is_empty() && !is_last {
            self.fall_back("the portal's search gave the same page again".into()).await?;
        } else if is_last {
            self.coverage.shortfall = Some(format!("the portal counts {expected} datasets, but listed {distinct}"));
        } else {
            self.way = Way::Search(pass);
        }
        Ok(datasets.into_iter().filter(|dataset| !dataset.id.is_empty()).collect())
    }

    async fn search_page(&self, pass: &Pass) -> Result<Result<Found, Refusal>, Error> {
        let after = pass.last_id.as_ref().filter(|_| !pass.by_offset);
        let range = after.map(|id| format!("+id:{{{} TO *]", quoted(id))).unwrap_or_default();
        let (filter, rows, start) =
            (format!("{} {range}", self.filter), self.rows.to_string(), pass.received.to_string());
        let parameters = [
            ("rows", Some(rows.as_str())),
            ("sort", Some("id asc")),
            ("start", pass.by_offset.then_some(start.as_str())),
            ("fq", Some(filter.trim()).filter(|filter| !filter.is_empty())),
            ("q", self.selection.query.as_deref()),
            ("include_private", self.portal.is_signed().then_some("true")),
        ];
        let parameters: Vec<_> = parameters.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        Ok(self.portal.call(&parameters, self.rows == 1).await?.map(|(found, _)| found))
    }

    async fn after_refusal(&mut self, pass: Pass, Refusal { fault, status, .. }: Refusal) -> Result<(), Error> {
        let too_much = matches!(fault.cause, Cause::Timeout | Cause::TooLarge | Cause::ConnectionLost);
        if (too_much || matches!(status, Some(413 | 502 | 504))) && self.rows > 1 {
            self.rows = self.rows.div_ceil(5);
            self.way = Way::Search(pass);
        } else if !pass.by_offset && pass.last_id.is_some() {
            self.way = Way::Search(Pass { by_offset: true, ..Pass::default() });
        } else {
            self.fall_back(format!("the portal's search failed: {fault}")).await?;
        }
        Ok(())
    }

    /// Goes on without search, if that can be done.
    async fn fall_back(&mut self, reason: String) -> Result<(), Error> {
        if self.selection.query.is_some() {
            self.coverage.shortfall = Some(format!("{reason}, and --query needs it"));
            return Ok(());
        }
        match self.all_names().await? {
            Ok(names) => {
                let unseen = if std::mem::take(&mut self.coverage.sees_private) { ", and no private one" } else { "" };
                self.coverage.notes.push(format!("{reason}, so datasets were listed one by one{unseen}"));
                self.show_these(names);
            }
            Err(refusal) => {
                self.coverage.shortfall = Some(format!("{reason}, and so did its list of names: {}", refusal.fault))
            }
        }
        Ok(())
    }

    /// Some portals cap this list too, so it is asked for again until nothing new comes.
    async fn all_names(&self) -> Result<Result<Vec<String>, Refusal>, Error> {
        let (mut names, mut known) = (Vec::new(), HashSet::new());
        loop {
            let (before, offset) = (names.len(), names.len().to_string());
            let parameters = (before > 0).then_some(("offset", offset.as_str()));
            match self.portal.call::<Names>(parameters.as_slice(), true).await? {
                Ok((page, _)) => names.extend(page.0.into_iter().filter(|name| known.insert(name.clone()))),
                // It knows no `offset`, and so cannot have held any back.
                Err(Refusal { status: Some(400 | 409), .. }) if before > 0 => {}
                Err(refusal) => return Ok(Err(refusal)),
            }
            if names.len() == before {
                return Ok(Ok(names));
            }
        }
    }

    fn show_these(&mut self, mut names: Vec<String>) {
        names.retain(|name| !self.seen.contains(name));
        self.coverage.expected = Some(self.coverage.datasets + names.len() as u64);
        self.way = Way::Show { names: names.into_iter(), failures_in_a_row: 0 };
    }

    async fn show(
        &mut self,
        mut names: std::vec::IntoIter<String>,
        mut failures_in_a_row: usize,
    ) -> Result<Vec<Dataset>, Error> {
        let (batch, portal): (Vec<_>, _) = (names.by_ref().take(SHOWN).collect(), self.portal);
        let shown =
            try_join_all(batch.iter().map(|name| async move { portal.call::<Dataset>(&[("id", name)], true).await }))
                .await?;
        let mut datasets = Vec::new();
        for (name, shown) in batch.iter().zip(shown) {
            match shown {
                Ok((dataset, _)) => {
                    failures_in_a_row = 0;
                    datasets.push(dataset);
                }
                Err(refusal) if !self.selection.datasets.is_empty() => {
                    let hint = match refusal.status {
                        Some(401 | 403) => "; a private one needs a token (JHOUND_TOKEN)",
                        Some(404) => "; check its name",
                        _ => "",
                    };
                    return Err(self.error(format!("the dataset {name:?} cannot be had: {}{hint}", refusal.fault)));
                }
                // It was deleted or made private since the names were listed.
                Err(Refusal { status: Some(403 | 404), from_ckan: true, .. }) => {}
                Err(Refusal { fault, .. }) => {
                    failures_in_a_row += 1;
                    self.coverage
                        .shortfall
                        .get_or_insert(format!("some datasets could not be read, such as {name}: {fault}"));
                }
            }
        }
        if names.len() > 0 && failures_in_a_row < PATIENCE {
            self.way = Way::Show { names, failures_in_a_row };
        }
        Ok(datasets)
    }
}
