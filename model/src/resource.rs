//! A resource as a catalogue lists it.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::Visibility;

/// One resource of a portal that a run checks. Every text in it was typed by a publisher.
///
/// Runs share a stored entry for as long as its serialized form stays the same.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resource {
    /// The portal's id for it. Harvesters copy ids, so a crawl makes it unique before it is stored.
    pub id: String,
    /// What the publisher calls it.
    pub name: Option<String>,
    /// Its address as listed, which may be no address at all. It holds no password.
    pub url: String,
    /// Where the portal serves an upload whose listed address has gone stale.
    pub fallback_url: Option<String>,
    /// The publisher's label for its format.
    pub declared_format: Option<String>,
    /// The label does not say JSON: the media type or the address suggested it. If not JSON, it is not mislabelled.
    pub guessed: bool,
    /// It is not taken for JSON, so only its link is checked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_other_format: bool,
    /// The short name of its dataset, as in the dataset's address.
    pub dataset: String,
    /// The id of its dataset, which outlives a change of name.
    pub dataset_id: Option<String>,
    /// The title of its dataset.
    pub dataset_title: Option<String>,
    /// The dataset's page.
    pub dataset_url: Option<String>,
    /// The title of the organization that publishes it.
    pub publisher: Option<String>,
    /// That organization's short name, as in its address.
    pub publisher_name: Option<String>,
    /// That organization's id, which outlives a change of name.
    pub publisher_id: Option<String>,
    /// Whom to write to: the maintainer's e-mail address, or else the author's.
    pub contact: Option<String>,
    /// Private if its dataset is seen only with a token.
    #[serde(rename = "private")]
    pub visibility: Visibility,
    /// The [link](crate::Dataset::link_key) that it was made from.
    #[serde(skip)]
    pub link_key: Option<String>,
}

impl Resource {
    /// The host of its address, with the port where that is not the scheme's own.
    pub fn host(&self) -> Option<String> {
        host_of(&self.url.parse().ok()?)
    }
}

/// The host of an address, with the port where that is not the scheme's own. Requests are paced by it.
pub fn host_of(url: &Url) -> Option<String> {
    let host = url.host_str()?;
    Some(url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}")))
}
