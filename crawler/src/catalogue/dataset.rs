//! A dataset, in the terms that all platforms share.
//!
//! Every resource carries a copy of what is said of its dataset, and so does every row and page that shows it. Long
//! texts are therefore clipped here, before they are multiplied.

use jhound_model::{Resource, Visibility};

use super::format::Claim;

/// The most characters in a title, a name or a contact. CKAN's own names have 100 at most, and e-mail addresses 254.
const TEXT_CHARS: usize = 300;
/// The most characters in an id, or in the address of a page. Neither is of use if it is cut.
const ID_CHARS: usize = 1000;

#[derive(Default)]
pub(super) struct Dataset {
    /// Unique in its catalogue.
    pub(super) id: String,
    /// The short name, as in its address.
    pub(super) name: String,
    pub(super) title: Option<String>,
    /// Its page.
    pub(super) url: Option<String>,
    pub(super) contact: Option<String>,
    pub(super) visibility: Visibility,
    pub(super) publisher: Publisher,
    /// Those of its resources that are taken for JSON.
    pub(super) links: Vec<Link>,
}

/// The organization behind a dataset.
#[derive(Default)]
pub(super) struct Publisher {
    pub(super) id: Option<String>,
    /// The short name, as in its address.
    pub(super) name: Option<String>,
    pub(super) title: Option<String>,
}

/// What is a resource's own. The fields are those of [`Resource`].
pub(super) struct Link {
    pub(super) id: String,
    pub(super) name: Option<String>,
    pub(super) url: String,
    pub(super) fallback_url: Option<String>,
    pub(super) format: Option<String>,
    pub(super) claim: Claim,
}

impl Dataset {
    pub(super) fn into_resources(self) -> impl Iterator<Item = Resource> {
        let Publisher { id, name, title } = self.publisher;
        let shared = Resource {
            dataset: short_id(self.name),
            dataset_id: Some(short_id(self.id)),
            dataset_title: self.title.map(clipped),
            dataset_url: self.url.filter(|url| url.len() <= ID_CHARS),
            publisher: title.or_else(|| name.clone()).map(clipped),
            publisher_name: name.map(clipped),
            publisher_id: id.map(short_id),
            contact: self.contact.map(clipped),
            visibility: self.visibility,
            ..Resource::default()
        };
        self.links.into_iter().map(move |link| Resource {
            id: short_id(link.id),
            name: link.name.map(clipped),
            url: link.url,
            fallback_url: link.fallback_url,
            declared_format: link.format.map(clipped),
            guessed: link.claim == Claim::Guessed,
            ..shared.clone()
        })
    }
}

impl Publisher {
    /// Whether this is its id, its name or its title, in any case.
    pub(super) fn is_called(&self, typed: &str) -> bool {
        [&self.id, &self.name, &self.title]
            .into_iter()
            .flatten()
            .any(|name| name.to_lowercase() == typed.to_lowercase())
    }
}

fn clipped(text: String) -> String {
    match text.char_indices().nth(TEXT_CHARS) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text,
    }
}

/// An id of bounded length. A hash of the whole keeps apart two that begin alike.
pub(super) fn short_id(id: String) -> String {
    if id.chars().nth(ID_CHARS).is_none() {
        return id;
    }
    let hash = blake3::hash(id.as_bytes()).to_hex();
    clipped(id) + &hash[..16]
}
