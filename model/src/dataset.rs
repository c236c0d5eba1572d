//! A dataset as a catalogue lists it, in the terms that all platforms share.

use jiff::Timestamp;
use serde::Serialize;

use crate::{Resource, Visibility, fingerprint};

/// One dataset of a portal. Every text in it was typed by a publisher.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Dataset {
    /// Unique in its catalogue.
    pub id: String,
    /// The short name, as in its address.
    pub name: String,
    /// What the publisher calls it.
    pub title: Option<String>,
    /// Its page.
    pub url: Option<String>,
    /// Who publishes it.
    pub publisher: Publisher,
    /// The e-mail address to write to.
    pub contact: Option<String>,
    /// Private if it is seen only with a token.
    pub visibility: Visibility,
    /// The title of its licence, or else its id or address.
    pub licence: Option<String>,
    /// How often it is meant to change, as an ISO 8601 duration.
    pub frequency: Option<String>,
    /// When it was first published.
    pub created: Option<Timestamp>,
    /// When it last changed, by the catalogue's account.
    pub modified: Option<Timestamp>,
    /// Its keywords.
    pub tags: Vec<String>,
    /// The catalogue that it was copied from.
    pub harvested_from: Option<String>,
    /// Its resources, of any format.
    pub links: Vec<Link>,
}

/// The organization behind a dataset.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Publisher {
    /// What outlives a change of name.
    pub id: Option<String>,
    /// The short name, as in its address.
    pub name: Option<String>,
    /// Its name in full.
    pub title: Option<String>,
}

/// A resource of any format, without what it shares with the others of its dataset.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Link {
    /// The portal's id for it.
    pub id: String,
    /// What the publisher calls it.
    pub name: Option<String>,
    /// As [`Resource::url`].
    pub url: String,
    /// As [`Resource::fallback_url`].
    pub fallback_url: Option<String>,
    /// The publisher's label for its format.
    pub format: Option<String>,
    /// Why it is taken for JSON, if it is.
    pub claim: Option<Claim>,
    /// When it was added.
    pub created: Option<Timestamp>,
    /// When its data last changed, by the catalogue's account.
    pub modified: Option<Timestamp>,
}

/// Why a resource is taken for JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Claim {
    /// Its format says so.
    Declared,
    /// Its format says nothing of the content, and its media type or address suggests it.
    Guessed,
}

impl Dataset {
    /// One of its links, with all that is said of it.
    pub fn resource(&self, link: &Link) -> Resource {
        Resource {
            id: link.id.clone(),
            name: link.name.clone(),
            url: link.url.clone(),
            fallback_url: link.fallback_url.clone(),
            declared_format: link.format.clone(),
            guessed: link.claim == Some(Claim::Guessed),
            is_other_format: link.claim.is_none(),
            dataset: self.name.clone(),
            dataset_id: Some(self.id.clone()),
            dataset_title: self.title.clone(),
            dataset_url: self.url.clone(),
            publisher: self.publisher.label().cloned(),
            publisher_name: self.publisher.name.clone(),
            publisher_id: self.publisher.id.clone(),
            contact: self.contact.clone(),
            visibility: self.visibility,
            link_key: Some(self.link_key(link)),
        }
    }

    /// Stands for one of its links, within its portal.
    pub fn link_key(&self, link: &Link) -> String {
        fingerprint(&(&self.id, &link.id, &link.url))
    }
}

impl Publisher {
    /// What it is shown as.
    pub fn label(&self) -> Option<&String> {
        self.title.as_ref().or(self.name.as_ref())
    }

    /// Whether this is its id, its name or its title, in any case.
    pub fn is_called(&self, typed: &str) -> bool {
        [&self.id, &self.name, &self.title]
            .into_iter()
            .flatten()
            .any(|name| name.to_lowercase() == typed.to_lowercase())
    }
}
