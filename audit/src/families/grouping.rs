//! Which family a set of fields belongs to.
//!
//! A family is the documents that are kin to its founder. Linking any two members instead would chain unrelated
//! documents together, and a newcomer could merge two families and so change an id.

use std::{cmp::Reverse, collections::HashMap};

/// Kin share this many tenths of all their fields. That lets a table of ten columns gain or lose a few over the years.
const SHARED_TENTHS: usize = 7;
/// Fewer are enough where one has every field of the other, since columns that were only added are good evidence.
const CONTAINED_TENTHS: usize = 6;

/// For each set of fields, the index of its founder among `founders` followed by `field_sets`. It may found a family itself.
///
/// No set may be empty. The result does not depend on the order of `field_sets`.
pub(super) fn group<'a>(founders: &[&'a [String]], field_sets: &[&'a [String]]) -> Vec<usize> {
    let all: Vec<_> = founders.iter().chain(field_sets).copied().collect();
    let sets = rarest_first(&all);
    let mut index = Index::new(&sets);
    (0..founders.len()).for_each(|founder| index.add(founder));

    // The commonest set founds a family, or else the plainest, so that the others are its variants.
    let mut equals: HashMap<&[u32], Vec<usize>> = HashMap::new();
    (founders.len()..all.len()).for_each(|at| equals.entry(&sets[at]).or_default().push(at));
    let mut equals: Vec<_> = equals.into_values().collect();
    equals.sort_unstable_by_key(|equal| (Reverse(equal.len()), all[equal[0]].len(), all[equal[0]]));

    let mut chosen = vec![0; field_sets.len()];
    for equal in equals {
        let founder = index.nearest(equal[0]).unwrap_or_else(|| {
            index.add(equal[0]);
            equal[0]
        });
        equal.iter().for_each(|at| chosen[at - founders.len()] = founder);
    }
    chosen
}

/// Each set as sorted numbers, the rarest name having the lowest.
fn rarest_first(field_sets: &[&[String]]) -> Vec<Vec<u32>> {
    let mut uses: HashMap<&str, u32> = HashMap::new();
    field_sets.iter().copied().flatten().for_each(|name| *uses.entry(name).or_default() += 1);
    let mut names: Vec<_> = uses.into_iter().map(|(name, uses)| (uses, name)).collect();
    names.sort_unstable();
    let rank: HashMap<_, _> = names.into_iter().map(|(_, name)| name).zip(0..).collect();
    let numbered = |field_set: &&[String]| {
        let mut set: Vec<u32> = field_set.iter().map(|name| rank[name.as_str()]).collect();
        set.sort_unstable();
        set
    };
    field_sets.iter().map(numbered).collect()
}

/// Founders by their rarest fields. Kin must share one of those, so that `id` and `name` lead to no comparison.
struct Index<'a> {
    sets: &'a [Vec<u32>],
    by_field: HashMap<u32, Vec<Entry>>,
}

#[derive(Clone, Copy)]
struct Entry {
    founder: usize,
    size: usize,
    /// A bit for each field. Each bit in which two sketches differ is a field that only one of them has.
    sketch: u128,
}

impl<'a> Index<'a> {
    fn new(sets: &'a [Vec<u32>]) -> Self {
        Self { sets, by_field: HashMap::new() }
    }

    fn add(&mut self, founder: usize) {
        let set = &self.sets[founder];
        let entry = Entry { founder, size: set.len(), sketch: sketch(set) };
        rarest(set).iter().for_each(|&field| self.by_field.entry(field).or_default().push(entry));
    }

    /// The founder that shares most; on a tie, the first.
    fn nearest(&self, field_set: usize) -> Option<usize> {
        let set = &self.sets[field_set];
        let sketch = sketch(set);
        let may_be_kin = |entry: &&Entry| {
            let apart = (entry.sketch ^ sketch).count_ones() as usize;
            let both = entry.size + set.len();
            apart * (10 + CONTAINED_TENTHS) <= both * (10 - CONTAINED_TENTHS)
        };
        let candidates = rarest(set).iter().filter_map(|field| self.by_field.get(field)).flatten().filter(may_be_kin);
        let kin = candidates.filter_map(|entry| Some((kinship(set, &self.sets[entry.founder])?, entry.founder)));
        let order = |founder: usize| Reverse(&self.sets[founder]);
        kin.max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| order(a.1).cmp(&order(b.1)))).map(|(_, founder)| founder)
    }
}

/// So many fields that no kin can lack them all.
fn rarest(set: &[u32]) -> &[u32] {
    &set[..=set.len() - (set.len() * CONTAINED_TENTHS).div_ceil(10)]
}

fn sketch(set: &[u32]) -> u128 {
    set.iter().fold(0, |bits, field| bits | 1 << (field % u128::BITS))
}

/// The share of their fields that two sets have in common, if it makes them kin.
fn kinship(a: &[u32], b: &[u32]) -> Option<f64> {
    let shared = a.iter().filter(|field| b.binary_search(field).is_ok()).count();
    let all = a.len() + b.len() - shared;
    let needed = if shared == a.len().min(b.len()) { CONTAINED_TENTHS } else { SHARED_TENTHS };
    (shared * 10 >= all * needed).then(|| shared as f64 / all as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field_sets(texts: &[&str]) -> Vec<Vec<String>> {
        texts.iter().map(|text| text.chars().map(String::from).collect()).collect()
    }

    fn slices(field_sets: &[Vec<String>]) -> Vec<&[String]> {
        field_sets.iter().map(Vec::as_slice).collect()
    }

    #[test]
    fn a_few_extra_fields_are_tolerated_and_do_not_chain() {
        let chain = field_sets(&["abcdef", "abcdefg", "bcdefgh", "defghij", "abcdxy"]);
        assert_eq!(group(&[], &slices(&chain)), [0, 0, 2, 3, 4]);
    }

    #[test]
    fn an_old_family_takes_newcomers_however_many_they_are() {
        let (old, new) = (field_sets(&["abcde"]), field_sets(&["abcdef", "abcdef", "abcd", "z"]));
        assert_eq!(group(&slices(&old), &slices(&new)), [0, 0, 0, 4]);
    }

    #[test]
    fn the_index_misses_no_kin_and_order_does_not_matter() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut draw = || (b'a'..=b'l').filter(|_| random.bool()).chain([b'z']).map(|c| char::from(c).into()).collect();
        let drawn: Vec<Vec<String>> = (0..400).map(|_| draw()).collect();
        let (forward, mut backward) = (slices(&drawn), slices(&drawn));
        backward.reverse();
        let (sets, chosen, again) = (rarest_first(&forward), group(&[], &forward), group(&[], &backward));
        for (field_set, &founder) in chosen.iter().enumerate() {
            assert!(kinship(&sets[field_set], &sets[founder]).is_some());
            assert!(chosen.iter().all(|&other| other == founder || kinship(&sets[other], &sets[founder]).is_none()));
            assert_eq!(forward[founder], backward[again[drawn.len() - 1 - field_set]]);
        }
    }
}
