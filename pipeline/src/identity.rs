//! Giving each resource an id that is unique in its portal, and the same from run to run.
//!
//! Harvesters copy resources together with their ids, so a portal's id may name several. The dataset that was first
//! stored with an id holds it. Any other gets `ID@DATASET_ID`, and further copies in one dataset get `#2`, `#3` and
//! so on after that. A resource is always matched with those that its own dataset has had before, so an id stays with
//! it whatever else a run lists, and in whatever order.

use std::collections::{HashMap, HashSet, VecDeque};

use jhound_model::{Resource, Visibility};
use jhound_store::Holder;

/// The ids of one portal, during one listing.
#[derive(Default)]
pub(crate) struct Identities {
    holders: Vec<Holder>,
    /// Indexes into `holders`, by stored id.
    by_id: HashMap<String, usize>,
    /// Indexes into `holders`, under both the name and the id of their dataset.
    by_dataset: HashMap<String, Vec<usize>>,
    /// The ids that this listing has given out.
    given: HashSet<String>,
    /// The last number that was tried after each `ID@DATASET_ID`.
    numbers: HashMap<String, usize>,
    /// Resources whose id is held by a dataset that has not been met yet. Each is a copy, unless it has moved.
    undecided: Vec<Resource>,
}

impl Identities {
    pub(crate) fn new(holders: Vec<Holder>) -> Self {
        let mut identities = Self::default();
        for (index, holder) in holders.iter().enumerate() {
            identities.by_id.insert(holder.resource_id.clone(), index);
            for dataset in holder.dataset_id.iter().chain([&holder.dataset]) {
                identities.by_dataset.entry(dataset.clone()).or_default().push(index);
            }
        }
        Self { holders, ..identities }
    }

    /// The resources of a page with their lasting ids, but for those that must wait for [`finish`](Self::finish).
    pub(crate) fn assign(&mut self, page: Vec<Resource>) -> Vec<Resource> {
        let datasets = page.chunk_by(|a, b| a.dataset_id == b.dataset_id);
        let known: Vec<_> = datasets.flat_map(|resources| self.recognise(resources)).collect();
        let mut assigned = Vec::with_capacity(page.len());
        for (resource, known) in page.into_iter().zip(known) {
            if let Some(id) = known {
                assigned.push(Resource { id, ..resource });
            } else if self.by_id.contains_key(&resource.id) && !self.given.contains(&resource.id) {
                self.undecided.push(resource);
            } else {
                assigned.push(Resource { id: self.new_id(&resource), ..resource });
            }
        }
        assigned
    }

    /// The resources that waited. One takes over the id of a holder that is gone, if it is that same resource.
    ///
    /// `whole` is the clearance of a listing that was neither narrowed nor fell short. No other shows what is gone.
    pub(crate) fn finish(mut self, whole: Option<Visibility>) -> Vec<Resource> {
        let mut resources = std::mem::take(&mut self.undecided);
        for resource in &mut resources {
            let holder = &self.holders[self.by_id[&resource.id]];
            let could_be_seen = whole.is_some_and(|clearance| holder.visibility.is_within(clearance));
            // Where only the name of the holder's dataset is known, the dataset may have been renamed.
            let is_same = holder.url == resource.url || holder.dataset_id.is_none();
            let has_moved = could_be_seen && is_same && self.given.insert(resource.id.clone());
            if !has_moved {
                resource.id = self.new_id(resource);
            }
        }
        resources
    }

    /// The stored id of each of one dataset's resources. Copies are told apart by address, and then by order.
    fn recognise(&mut self, resources: &[Resource]) -> Vec<Option<String>> {
        let datasets = resources[0].dataset_id.iter().chain([&resources[0].dataset]);
        let indexes = datasets.filter_map(|dataset| self.by_dataset.get(dataset)).flatten();
        let listed: HashSet<&str> = resources.iter().map(|resource| resource.id.as_str()).collect();
        let mut candidates = HashMap::<_, VecDeque<&String>>::new();
        for Holder { resource_id, url, .. } in indexes.map(|&index| &self.holders[index]) {
            let Some(id) = portal_ids(resource_id).find(|id| listed.contains(id)) else { continue };
            candidates.entry((id, Some(url))).or_default().push_back(resource_id);
            candidates.entry((id, None)).or_default().push_back(resource_id);
        }

        let mut take = |key| {
            let queue = candidates.get_mut(&key)?;
            std::iter::from_fn(|| queue.pop_front()).find(|&id| self.given.insert(id.clone())).cloned()
        };
        let by_address: Vec<_> = resources.iter().map(|resource| take((&resource.id, Some(&resource.url)))).collect();
        by_address.into_iter().zip(resources).map(|(id, resource)| id.or_else(|| take((&resource.id, None)))).collect()
    }

    /// The first id for this resource that no other has had.
    fn new_id(&mut self, resource: &Resource) -> String {
        let stem = format!("{}@{}", resource.id, resource.dataset_id.as_ref().unwrap_or(&resource.dataset));
        let mut id = resource.id.clone();
        while self.by_id.contains_key(&id) || !self.given.insert(id.clone()) {
            let number = self.numbers.entry(stem.clone()).or_default();
            *number += 1;
            id = if *number == 1 { stem.clone() } else { format!("{stem}#{number}") };
        }
        id
    }
}

/// The portal's ids that a stored id may have been made from, the longest first.
fn portal_ids(stored: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(stored), |id| Some(id.rsplit_once('@')?.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PART: Option<Visibility> = None;
    const ALL_PUBLIC: Option<Visibility> = Some(Visibility::Public);
    const ALL: Option<Visibility> = Some(Visibility::Private);

    /// Holders and resources are written `id dataset url`. A dataset's id is its name in capitals, and a holder
    /// that ends in `old` has none.
    fn ids(holders: &[&str], listed: &[&str], whole: Option<Visibility>) -> String {
        let holder = |line: &&str| {
            let words: Vec<_> = line.split(' ').collect();
            Holder {
                resource_id: words[0].into(),
                dataset: words[1].into(),
                dataset_id: (!line.ends_with("old")).then(|| words[1].to_uppercase()),
                url: words[2].into(),
                listed: true,
                visibility: line.ends_with("private").into(),
            }
        };
        let resource = |(place, line): (usize, &&str)| {
            let words: Vec<_> = line.split(' ').collect();
            Resource {
                id: words[0].into(),
                name: Some(place.to_string()),
                dataset: words[1].into(),
                dataset_id: Some(words[1].to_uppercase()),
                url: words[2].into(),
                ..Resource::default()
            }
        };
        let mut identities = Identities::new(holders.iter().map(holder).collect());
        let mut resources = identities.assign(listed.iter().enumerate().map(resource).collect());
        resources.extend(identities.finish(whole));
        resources.sort_by(|a, b| a.name.cmp(&b.name));
        resources.iter().map(|resource| resource.id.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn copies_get_their_datasets_id() {
        assert_eq!(ids(&[], &["r a 1", "r b 2", "r b 3", "r b 4"], ALL), "r r@B r@B#2 r@B#3");
        assert_eq!(ids(&["r b 1"], &["r a 1", "r b 1"], ALL), "r@A r");
        assert_eq!(ids(&["r a 1"], &["r b 1"], PART), "r@B");
        assert_eq!(ids(&["r a 1", "r@B b 2"], &["r b 9"], ALL), "r@B");
        assert_eq!(ids(&["r a 1", "r@A a 2"], &["r a 3", "r a 1"], ALL), "r@A r");
        assert_eq!(ids(&["r a 1", "r@x a 2"], &["r@x a 3", "r a 4"], ALL), "r@x r");
    }

    #[test]
    fn a_resource_that_has_moved_keeps_its_id() {
        assert_eq!(ids(&["r a 1"], &["r b 1", "r c 1"], ALL_PUBLIC), "r r@C");
        assert_eq!(ids(&["r a 1"], &["r b 2"], ALL), "r@B");
        assert_eq!(ids(&["r a 1 private"], &["r b 1"], ALL_PUBLIC), "r@B");
    }

    #[test]
    fn the_ids_of_the_first_release_stay() {
        let old = ["r a 1 old", "r@b b 2 old", "r@b#9 b 3 old", "r@b#7 b 3 old"];
        assert_eq!(ids(&old, &["r b 2", "r b 3", "r a 1"], ALL), "r@b r@b#9 r");
        assert_eq!(ids(&old[..1], &["r renamed 2"], ALL), "r");
    }
}
