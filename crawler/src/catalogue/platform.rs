//! The one interface behind which every kind of catalogue stands.

use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::{Dataset, Visibility};

use super::{Coverage, Selection, publishers::ChosenPublisher};
use crate::{Client, Error};

/// A kind of catalogue software.
pub(super) trait Platform: Sync {
    /// The catalogue behind the client's address.
    ///
    /// [`Error::NoCatalogue`] says that the site runs something else, so the next platform is tried. Any other error
    /// ends the search.
    fn find<'a>(&self, client: &'a Client) -> BoxFuture<'a, Result<Box<dyn Catalogue>, Error>>;
}

/// The catalogue of one portal.
pub(super) trait Catalogue: Send + Sync {
    /// The address that names the portal, whichever of its pages the user pasted. It has no slash at the end.
    fn root(&self) -> &str;

    /// Whether a listing should hold private datasets.
    fn clearance(&self) -> Visibility;

    /// Begins a listing, making no request yet.
    ///
    /// The pager must apply the selection's `query` and `datasets`. It may use the rest to ask for less.
    fn pager<'a>(&'a self, selection: &'a Selection) -> Box<dyn Pager + 'a>;

    /// Whether the portal has this publisher, although it lists no dataset of it. Not every platform can tell.
    fn has_publisher<'a>(&'a self, _publisher: &'a ChosenPublisher) -> BoxFuture<'a, Result<bool, Error>> {
        async { Ok(false) }.boxed()
    }
}

/// Goes through a catalogue.
pub(super) trait Pager: Send {
    /// Some more datasets, which may be none, or repeat earlier ones. `None` is the end.
    ///
    /// What the pager learns of the catalogue's size, and of anything that it could not list, goes into `coverage`.
    fn next_page<'a>(&'a mut self, coverage: &'a mut Coverage) -> BoxFuture<'a, Result<Option<Vec<Dataset>>, Error>>;

    /// After the end, turns to a second source for the datasets that the first may have lost, and says whether there
    /// is one. More pages follow if there is. `private` names the private datasets that an earlier run has seen.
    fn ask_second_source<'a>(
        &'a mut self,
        _private: Vec<String>,
        _coverage: &'a mut Coverage,
    ) -> BoxFuture<'a, Result<bool, Error>> {
        async { Ok(false) }.boxed()
    }
}
