//! The one interface behind which every kind of catalogue stands.

use futures_util::{FutureExt, future::BoxFuture};
use jhound_model::{Dataset, Visibility};
use url::Url;

use super::{Coverage, Selection, publishers::ChosenPublisher};
use crate::{Client, Error};

/// Why a platform is looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Certainty {
    /// It is one of several that are tried.
    Guess,
    /// The user has named it, or the portal is known to run it.
    Known,
}

/// A kind of catalogue software.
pub(super) trait Platform: Sync {
    /// What `--platform` and `runs.platform` call it.
    fn name(&self) -> &'static str;

    /// Whether an address shows by its form that it is of this platform, which is then tried first.
    fn is_shown_by(&self, _address: &Url) -> bool {
        false
    }

    /// The catalogue behind the client's address.
    ///
    /// [`Error::NoCatalogue`] says that the site runs something else, so the next platform is tried. Any other error
    /// ends the search.
    fn find<'a>(&self, client: &'a Client, certainty: Certainty) -> BoxFuture<'a, Result<Box<dyn Catalogue>, Error>>;
}

/// The catalogue of one portal.
pub(super) trait Catalogue: Send + Sync {
    /// The address that names the portal, whichever of its pages the user pasted. It has no slash at the end.
    fn root(&self) -> &str;

    /// Whether a listing should hold private datasets.
    fn clearance(&self) -> Visibility {
        Visibility::Public
    }

    /// The [name](Platform::name) of its platform.
    fn platform(&self) -> &'static str;

    /// Whether its pager applies the selection's `query` and `datasets`. If not, the listing sifts all datasets.
    fn can_search(&self) -> bool {
        false
    }

    /// Whether a refusal for too many requests lasts for the rest of the day, and holds for all its files.
    fn has_daily_quota(&self) -> bool {
        false
    }

    /// Begins a listing, making no request yet.
    ///
    /// The pager may use the selection to ask for less.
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
    ///
    /// A catalogue that has counted its datasets, and given as many, is its own second source.
    fn ask_second_source<'a>(
        &'a mut self,
        _private: Vec<String>,
        coverage: &'a mut Coverage,
    ) -> BoxFuture<'a, Result<bool, Error>> {
        async { Ok(coverage.expected.is_some()) }.boxed()
    }
}
