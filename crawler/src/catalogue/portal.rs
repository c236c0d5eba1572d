//! A portal, whatever platform it runs.

use jhound_model::Visibility;

use super::{ChosenPublisher, Listing, PLATFORMS, Selection, platform::Catalogue};
use crate::{Client, Error};

/// A portal whose catalogue has been found.
pub struct Portal {
    pub(super) client: Client,
    pub(super) catalogue: Box<dyn Catalogue>,
}

impl Portal {
    /// Finds the catalogue behind the client's address: a home page, a dataset's page, the API or a bare host name.
    pub async fn find(client: &Client) -> Result<Self, Error> {
        let mut first_error = None;
        for platform in PLATFORMS {
            match platform.find(client).await {
                Ok(catalogue) => return Ok(Self { client: client.at_root(catalogue.root()), catalogue }),
                Err(error @ Error::NoCatalogue { .. }) => first_error.get_or_insert(error),
                Err(error) => return Err(error),
            };
        }
        Err(first_error.expect("there is a platform"))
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
