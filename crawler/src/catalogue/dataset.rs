//! A dataset, in the terms that all platforms share.

use jhound_model::Resource;

pub(super) struct Dataset {
    /// Unique in its catalogue.
    pub(super) id: String,
    pub(super) publisher: Publisher,
    /// Those of its resources that are JSON.
    pub(super) resources: Vec<Resource>,
}

/// The organization behind a dataset.
#[derive(Default)]
pub(super) struct Publisher {
    /// The short name, as in its address.
    pub(super) name: Option<String>,
    pub(super) title: Option<String>,
}

impl Publisher {
    /// Whether this is its name or its title, in any case.
    pub(super) fn is_called(&self, typed: &str) -> bool {
        self.name.iter().chain(&self.title).any(|name| name.to_lowercase() == typed.to_lowercase())
    }
}
