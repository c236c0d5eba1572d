//! From any platform's datasets to the resources that were chosen.

use std::collections::HashSet;

use jhound_model::{Resource, Visibility};

use super::{Coverage, Portal, Selection, dataset::Dataset, platform::Pager};
use crate::Error;

/// A listing under way.
pub struct Listing<'a> {
    portal: &'a Portal,
    selection: &'a Selection,
    pager: Box<dyn Pager + 'a>,
    /// The ids of the datasets so far.
    seen: HashSet<String>,
    /// How many more resources the selection's limit allows.
    allowance: usize,
    coverage: Coverage,
}

impl<'a> Listing<'a> {
    pub(super) fn new(portal: &'a Portal, selection: &'a Selection) -> Self {
        let root = portal.root();
        let unsent = portal.client.token().filter(|_| !portal.client.sends_token_to(root));
        let token_fault = unsent.map(|token| {
            format!("the token is for {}, so it was not sent to {root}; name that address to use it", token.origin())
        });
        let coverage = Coverage {
            clearance: portal.clearance(),
            token_fault,
            unmet_publishers: selection.publishers.clone(),
            ..Coverage::default()
        };
        Self {
            portal,
            selection,
            pager: portal.catalogue.pager(selection),
            seen: HashSet::new(),
            allowance: selection.limit.unwrap_or(usize::MAX),
            coverage,
        }
    }

    /// The resources of some more datasets, which may be none; `None` at the end. No dataset comes twice.
    pub async fn next_page(&mut self) -> Result<Option<Vec<Resource>>, Error> {
        if self.allowance == 0 {
            return Ok(None);
        }
        match self.pager.next_page(&mut self.coverage).await? {
            Some(datasets) => Ok(Some(datasets.into_iter().flat_map(|dataset| self.choose_from(dataset)).collect())),
            None => self.end().map(|()| None),
        }
    }

    /// What has been seen so far.
    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    fn choose_from(&mut self, Dataset { id, publisher, mut resources }: Dataset) -> Vec<Resource> {
        if !self.seen.insert(id) {
            return Vec::new();
        }
        self.coverage.datasets += 1;
        self.coverage.unmet_publishers.retain(|typed| !publisher.is_called(typed));
        if !self.selection.takes(&publisher) {
            return Vec::new();
        }
        resources.truncate(self.allowance);
        self.allowance -= resources.len();
        // What is listed to anyone is public, whatever it says of itself.
        if !self.portal.client.has_credentials_for(self.portal.root()) {
            resources.iter_mut().for_each(|resource| resource.visibility = Visibility::Public);
        }
        resources
    }

    /// A listing that fell short of every dataset has failed.
    fn end(&self) -> Result<(), Error> {
        match &self.coverage.shortfall {
            Some(reason) if self.coverage.datasets == 0 => {
                Err(Error::Listing { portal: self.portal.root().into(), reason: reason.clone() })
            }
            _ => Ok(()),
        }
    }
}
