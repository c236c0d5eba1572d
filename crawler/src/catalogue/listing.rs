//! From any platform's datasets to the resources that were chosen.

use std::collections::HashSet;

use jhound_model::{Dataset, Resource, Visibility};

use super::{ChosenPublisher, Coverage, Portal, Selection, clip::clip, platform::Pager, selection::is_named};
use crate::Error;

/// Some of the chosen datasets.
#[derive(Debug, Default)]
pub struct Page {
    /// The datasets, with all their links.
    pub datasets: Vec<Dataset>,
    /// Those of their links that are to be checked.
    pub resources: Vec<Resource>,
}

/// A listing under way.
pub struct Listing<'a> {
    portal: &'a Portal,
    selection: &'a Selection,
    pager: Box<dyn Pager + 'a>,
    /// The ids of the datasets so far.
    seen: HashSet<String>,
    /// How many more resources the selection's limit allows.
    allowance: usize,
    /// The datasets that were chosen one by one and have not been met, where it is the listing that looks for them.
    unmet_datasets: Vec<String>,
    coverage: Coverage,
}

impl<'a> Listing<'a> {
    pub(super) fn new(portal: &'a Portal, selection: &'a Selection, known: &[ChosenPublisher]) -> Self {
        let root = portal.root();
        let unsent = portal.client.token().filter(|_| !portal.client.sends_token_to(root));
        let token_fault = unsent.map(|token| {
            format!("the token is for {}, so it was not sent to {root}; name that address to use it", token.origin())
        });
        let chosen = |typed: &String| {
            let earlier = known.iter().filter(|known| known.typed.to_lowercase() == typed.to_lowercase());
            ChosenPublisher {
                typed: typed.clone(),
                ids: earlier.flat_map(|known| known.ids.clone()).collect(),
                is_met: false,
            }
        };
        let coverage = Coverage {
            clearance: portal.clearance(),
            token_fault,
            publishers: selection.publishers.iter().map(chosen).collect(),
            ..Coverage::default()
        };
        Self {
            portal,
            selection,
            pager: portal.catalogue.pager(selection),
            seen: HashSet::new(),
            allowance: selection.limit.unwrap_or(usize::MAX),
            unmet_datasets: if portal.catalogue.can_search() { Vec::new() } else { selection.datasets.clone() },
            coverage,
        }
    }

    /// Some more datasets, which may be none; `None` at the end. No dataset comes twice.
    pub async fn next_page(&mut self) -> Result<Option<Page>, Error> {
        if self.allowance == 0 {
            return Ok(None);
        }
        let Some(datasets) = self.pager.next_page(&mut self.coverage).await? else { return self.end().map(|()| None) };
        let mut page = Page::default();
        datasets.into_iter().for_each(|dataset| self.choose(dataset, &mut page));
        Ok(Some(page))
    }

    /// After the end, goes on with whatever a second source has that the first has lost, and says whether there is one.
    ///
    /// `private` names the private datasets that an earlier run has seen, since no public list has those.
    pub async fn ask_second_source(&mut self, private: Vec<String>) -> Result<bool, Error> {
        self.pager.ask_second_source(private, &mut self.coverage).await
    }

    /// What has been seen so far.
    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    fn choose(&mut self, mut dataset: Dataset, page: &mut Page) {
        clip(&mut dataset);
        if !self.seen.insert(dataset.id.clone()) {
            return;
        }
        self.coverage.datasets += 1;
        self.unmet_datasets.retain(|typed| !is_named(&dataset, typed));
        if !self.portal.catalogue.can_search() && !self.selection.finds(&dataset) {
            return;
        }
        let mut is_chosen = self.coverage.publishers.is_empty();
        for publisher in &mut self.coverage.publishers {
            is_chosen |= publisher.meet(&dataset.publisher);
        }
        if !is_chosen {
            return;
        }
        // What is listed to anyone is public, whatever it says of itself.
        if !self.portal.client.has_credentials_for(self.portal.root()) {
            dataset.visibility = Visibility::Public;
        }
        self.coverage.chosen += 1;
        let to_check = dataset.links.iter().filter(|link| link.claim.is_some() || self.selection.all_links);
        for link in to_check.take(self.allowance) {
            page.resources.push(dataset.resource(link));
            self.allowance -= 1;
        }
        page.datasets.push(dataset);
    }

    /// A listing that fell short of every dataset has failed, and so has one that lacks a dataset that was asked for.
    fn end(&self) -> Result<(), Error> {
        match &self.coverage.shortfall {
            Some(fault) if self.coverage.datasets == 0 => {
                Err(Error::Listing { portal: self.portal.root().into(), fault: fault.clone() })
            }
            None if let Some(name) = self.unmet_datasets.first() => {
                let reason = format!("it has no dataset {name:?}; check its name");
                Err(Error::NotListed { portal: self.portal.root().into(), reason })
            }
            _ => Ok(()),
        }
    }
}
