//! Which deleted resource a new one takes the place of.

use jhound_audit::{Context, Listing, Named, Succession, successions};
use jhound_model::{ResourceKey, RunId};

use crate::portal::Portal;

/// `name/format/run` for each resource, whose key is its place among the others.
fn named(texts: &str) -> Vec<Named> {
    let one = |(key, text): (i64, &str)| {
        let [name, format, run] = text.split('/').collect::<Vec<_>>()[..] else { panic!("{text}") };
        Named {
            resource_key: ResourceKey(key),
            run_id: RunId(run.parse().unwrap()),
            name: name.into(),
            declared_format: Some(format.into()),
            is_listed: true,
            ..Named::default()
        }
    };
    (0..).zip(texts.split_whitespace()).map(one).collect()
}

#[test]
fn a_newcomer_follows_the_one_namesake_that_is_known_to_be_gone() {
    let of = |key| Some(Succession::Of(ResourceKey(key)));
    let cases = [
        // The run, whether it listed whole datasets, its newcomers, the absent, and what the first newcomer follows.
        ("good", false, "ponds/json/9", "trees/json/1 ponds/json/1", of(1)),
        ("good", false, "ponds/json/9", "trees/json/1", None),
        ("good", false, "ponds/json/9", "ponds/json/1 ponds/json/2", of(1)),
        ("good", false, "ponds/json/9", "ponds/json/2 ponds/json/2", None),
        ("good", false, "ponds/json/9 ponds/geojson/9", "ponds/geojson/2 ponds/json/2", of(1)),
        ("good", false, "ponds/json/9 ponds/json/9", "ponds/json/2", None),
        ("trial good", false, "ponds/json/9", "ponds/json/1", Some(Succession::Undecided)),
        ("trial good", true, "ponds/json/9", "ponds/json/1", of(0)),
        ("incomplete good", true, "ponds/json/9", "ponds/json/1", Some(Succession::Undecided)),
    ];
    for case @ (story, has_whole_datasets, newcomers, absent, expected) in cases {
        let run = Portal::after(story).runs.remove(0);
        let listing = Listing { has_whole_datasets, ..Listing::default() };
        let context = Context::new(run, listing, &[], jiff::Timestamp::UNIX_EPOCH);
        let found = successions(&named(newcomers), &named(absent), &context);
        assert_eq!(found.get(&ResourceKey(0)).copied(), expected, "{case:?}");
    }
}
