//! A resource that is deleted and added again under its name, in its dataset, takes the place of the old one.
//!
//! That is how many publishers upload a new version. The new resource has a new id, but its readers are the same.

use std::collections::{HashMap, HashSet};

use jhound_model::{ResourceKey, RunId, Visibility};
use serde::Deserialize;

use crate::Context;

/// A resource with a name, as the catalogue last described it.
#[derive(Debug, Clone, Default, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `resources` with that name")]
pub struct Named {
    pub resource_key: ResourceKey,
    pub run_id: RunId,
    pub dataset: String,
    pub name: String,
    pub declared_format: Option<String>,
    #[serde(rename = "private")]
    pub visibility: Visibility,
    /// No run has yet shown it to be gone.
    pub is_listed: bool,
}

/// What a resource with no version of its own follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Succession {
    /// This resource, which is gone.
    Of(ResourceKey),
    /// Perhaps one that the run did not look for. A run that can tell must make the first comparison.
    Undecided,
}

/// For each newcomer that has a namesake among the `absent`, which have a last good version and were not met in the run.
pub fn successions(newcomers: &[Named], absent: &[Named], context: &Context) -> HashMap<ResourceKey, Succession> {
    let mut by_name: HashMap<_, Vec<&Named>> = HashMap::new();
    for old in absent {
        by_name.entry((&old.dataset, &old.name)).or_default().push(old);
    }
    let mut successions = HashMap::new();
    for new in newcomers {
        let Some(namesakes) = by_name.get(&(&new.dataset, &new.name)) else { continue };
        if namesakes.iter().any(|old| old.is_listed && !context.met_whole_datasets(old.visibility)) {
            successions.insert(new.resource_key, Succession::Undecided);
        } else if let Some(old) = likeliest(new, namesakes) {
            successions.insert(new.resource_key, Succession::Of(old.resource_key));
        }
    }
    // Of two newcomers with one name, at most one is the old resource, and a wrong guess would be a false alarm.
    let mut claimed = HashSet::new();
    let mut disputed = HashSet::new();
    for succession in successions.values() {
        if let Succession::Of(old) = succession
            && !claimed.insert(*old)
        {
            disputed.insert(*old);
        }
    }
    successions.retain(|_, succession| !matches!(succession, Succession::Of(old) if disputed.contains(old)));
    successions
}

/// The one of the same format that was seen last, unless two are as likely.
fn likeliest<'a>(new: &Named, namesakes: &[&'a Named]) -> Option<&'a Named> {
    let likelihood = |old: &Named| (old.declared_format == new.declared_format, old.run_id);
    let best = namesakes.iter().map(|old| likelihood(old)).max()?;
    let mut likeliest = namesakes.iter().filter(|old| likelihood(old) == best);
    likeliest.next().filter(|_| likeliest.next().is_none()).copied()
}
