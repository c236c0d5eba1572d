//! Which part of a catalogue is wanted.

use std::collections::BTreeSet;

use jhound_model::Dataset;
use serde::{Deserialize, Serialize, Serializer};

/// All of a catalogue, unless it is narrowed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Selection {
    /// Words for the portal's own search.
    pub query: Option<String>,
    /// Organizations, each by name, title or id, in any case.
    pub publishers: Vec<String>,
    /// Datasets, each by name, id or the address of its page. They take the place of `query`.
    pub datasets: Vec<String>,
    /// Resources, each by id, by its address or by the address of its page. Whoever gives the ids applies this.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_hashes")]
    pub resources: Vec<String>,
    /// Resources of other formats are checked too, though only as links.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all_links: bool,
    /// The most resources.
    pub limit: Option<usize>,
}

impl Selection {
    /// Whether a resource that is not listed may still be in the catalogue.
    pub fn is_narrowed(&self) -> bool {
        *self != Self { all_links: self.all_links, ..Self::default() }
    }

    /// Whether it is all of the catalogue or all of some publishers, so that what a whole listing lacks is gone.
    pub fn can_remove(&self) -> bool {
        !self.is_narrowed() || self.whole_publishers().is_some()
    }

    /// A name for what is chosen, where that is everything of some publishers.
    pub fn whole_publishers(&self) -> Option<String> {
        let is_whole =
            self.query.is_none() && self.limit.is_none() && self.datasets.is_empty() && self.resources.is_empty();
        let names: BTreeSet<_> = self.publishers.iter().map(|name| quoted(&name.to_lowercase())).collect();
        (is_whole && !names.is_empty()).then(|| names.into_iter().collect())
    }

    /// Whether a dataset is among `datasets`, and has every word of `query` in its title or its tags.
    pub(super) fn finds(&self, dataset: &Dataset) -> bool {
        let has_words = |query: &String| {
            let texts: Vec<_> = dataset.title.iter().chain(&dataset.tags).map(|text| text.to_lowercase()).collect();
            query.to_lowercase().split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
        };
        match &self.datasets[..] {
            [] => self.query.as_ref().is_none_or(has_words),
            datasets => datasets.iter().any(|typed| is_named(dataset, typed)),
        }
    }

    /// The name in the address of a dataset's page, whose query may hold a secret. A name or an id stays as it is.
    pub fn dataset_name(typed: &str) -> String {
        let path = typed.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
        match path.split_once("/dataset/") {
            Some((_, rest)) => rest.split('/').next().unwrap_or_default().into(),
            None if typed.contains("://") => path.rsplit(['/', ':']).next().unwrap_or_default().into(),
            None => typed.trim_end_matches('/').into(),
        }
    }

    pub(super) fn dataset_names(&self) -> Vec<String> {
        self.datasets.iter().map(|typed| Self::dataset_name(typed)).collect()
    }
}

pub(super) fn is_named(dataset: &Dataset, typed: &str) -> bool {
    dataset.name == typed || dataset.id == typed
}

/// A stored selection is only compared, and a typed address may hold a secret.
fn as_hashes<S: Serializer>(typed: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(typed.iter().map(|typed| blake3::hash(typed.as_bytes()).to_hex()[..8].to_owned()))
}

/// A text in double quotes, which stays one phrase whatever it holds. Solr reads it so too.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}
