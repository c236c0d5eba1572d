//! CKAN's action API, and DKAN 1's imitation of it.
//!
//! [`discover`] finds the [`Api`] behind whatever the user pasted, and [`pager`] goes through its datasets. [`answer`],
//! [`package`] and [`link`] read what comes back, in which any member may have any type.

mod answer;
mod api;
mod discover;
mod facts;
mod link;
mod package;
mod pager;

use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::Visibility;

use self::{answer::Organization, api::Api, pager::CkanPager};
use super::{
    ChosenPublisher, Selection,
    platform::{Catalogue, Certainty, Pager, Platform},
};
use crate::{Client, Error};

pub(super) struct Ckan;

impl Platform for Ckan {
    fn name(&self) -> &'static str {
        "ckan"
    }

    fn find<'a>(&self, client: &'a Client, _: Certainty) -> BoxFuture<'a, Result<Box<dyn Catalogue>, Error>> {
        async move { Ok(Box::new(discover::find(client).await?) as _) }.boxed()
    }
}

impl Catalogue for Api {
    fn root(&self) -> &str {
        self.root.as_str().trim_end_matches('/')
    }

    fn platform(&self) -> &'static str {
        Ckan.name()
    }

    fn can_search(&self) -> bool {
        true
    }

    /// Only search shows private datasets, and only for a token.
    fn clearance(&self) -> Visibility {
        Visibility::private_if(self.searchable && self.has_token() && !self.token_is_unknown)
    }

    fn pager<'a>(&'a self, selection: &'a Selection) -> Box<dyn Pager + 'a> {
        Box::new(CkanPager::new(self, selection))
    }

    fn has_publisher<'a>(&'a self, publisher: &'a ChosenPublisher) -> BoxFuture<'a, Result<bool, Error>> {
        async move {
            for id in publisher.ids.iter().chain([&publisher.typed.to_lowercase()]) {
                let parameters = [("id", id.as_str()), ("include_datasets", "false")];
                if self.try_call::<Organization>(&parameters).await?.is_some_and(|found| found.is_active) {
                    return Ok(true);
                }
            }
            Ok(false)
        }
        .boxed()
    }
}
