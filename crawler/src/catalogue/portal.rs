//! A portal, whatever platform it runs.

use jhound_model::Visibility;

use super::{
    AddressList, ChosenPublisher, Listing, PLATFORMS, Selection,
    platform::{Catalogue, Certainty},
};
use crate::{Client, Error};

/// A portal whose catalogue has been found.
pub struct Portal {
    pub(super) client: Client,
    pub(super) catalogue: Box<dyn Catalogue>,
}

impl Portal {
    /// Finds the catalogue behind the client's address: a home page, a dataset's page, the API or a bare host name.
    ///
    /// With the name of a `platform`, no other is looked for.
    pub async fn find(client: &Client, platform: Option<&str>) -> Result<Self, Error> {
        let catalogue = match PLATFORMS.iter().find(|known| Some(known.name()) == platform) {
            Some(platform) => platform.find(client, Certainty::Known).await?,
            None => guess(client).await?,
        };
        Ok(Self { client: client.at_root(catalogue.root()), catalogue })
    }

    /// The portal that a list of addresses stands for.
    pub fn of_list(client: &Client, list: &AddressList) -> Self {
        Self { client: client.with_named(list.addresses()), catalogue: Box::new(list.clone()) }
    }

    /// The name of its platform.
    pub fn platform(&self) -> &'static str {
        self.catalogue.platform()
    }

    /// Whether a refusal for too many requests means that nothing more of it can be had today.
    pub fn has_daily_quota(&self) -> bool {
        self.catalogue.has_daily_quota()
    }

    /// The address that names this portal, whichever of its pages the user pasted.
    pub fn root(&self) -> &str {
        self.catalogue.root()
    }

    /// The client for its resources.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Whether a listing should hold private datasets.
    pub fn clearance(&self) -> Visibility {
        self.catalogue.clearance()
    }

    /// Begins to list the JSON resources. No request is made yet.
    ///
    /// `known` has the ids that earlier runs found for the selection's publishers.
    pub fn list<'a>(&'a self, selection: &'a Selection, known: &[ChosenPublisher]) -> Listing<'a> {
        Listing::new(self, selection, known)
    }

    /// Whether the portal has this publisher, although it lists no dataset of it.
    pub async fn has_publisher(&self, publisher: &ChosenPublisher) -> Result<bool, Error> {
        self.catalogue.has_publisher(publisher).await
    }
}

/// Where the site runs none, the error is that of the first platform in the list, which has asked the most.
async fn guess(client: &Client) -> Result<Box<dyn Catalogue>, Error> {
    let mut platforms: Vec<_> = PLATFORMS.iter().enumerate().collect();
    platforms.sort_by_key(|(_, platform)| !platform.is_shown_by(client.home().url()));
    let mut first_error = None;
    for (index, platform) in platforms {
        match platform.find(client, Certainty::Guess).await {
            Err(error @ Error::NoCatalogue { .. }) if index == 0 => first_error = Some(error),
            Err(Error::NoCatalogue { .. }) => {}
            found => return found,
        }
    }
    Err(Error::NoPlatform(Box::new(first_error.expect("every platform was tried"))))
}
