//! When a dataset is stale. Times are in days before the run.

use jhound_audit::{
    Context, Fate, Listing, Subject,
    stale::{Dataset, Dated, Freshness, judge_dataset},
};
use jhound_model::{ResourceKey, Visibility};
use jiff::{SignedDuration, Timestamp};

use crate::portal::Portal;

fn days(count: i64) -> SignedDuration {
    SignedDuration::from_hours(24 * count)
}

fn ago(count: i64) -> Timestamp {
    Timestamp::UNIX_EPOCH + days(1000 - count)
}

/// Each resource is the days on which it changed. The first of those is the day that it was first known to have.
fn dataset(frequency: Option<i64>, resources: &[&[i64]]) -> Dataset {
    let dated = |(key, changes): (i64, &&[i64])| Dated {
        key: ResourceKey(key),
        subject: Subject { resource_id: Some(key.to_string()), dataset: Some("ponds".into()), ..Subject::default() },
        visibility: Visibility::Public,
        was_read: true,
        freshness: Freshness {
            changed_at: ago(changes[changes.len() - 1]),
            changes: changes[1..].iter().map(|&it| ago(it)).collect(),
        },
    };
    Dataset {
        frequency: frequency.map(days),
        resources: (0..).zip(resources).map(dated).collect(),
        ..Dataset::default()
    }
}

/// The resource that is told to be stale.
fn stale(dataset: &Dataset, max_ages: Vec<(Subject, SignedDuration)>) -> Option<i64> {
    let mut context = Context::new(Portal::after("good").runs.remove(0), Listing::default(), &[], ago(0));
    context.policy.max_ages = max_ages;
    match &judge_dataset(dataset, &context)[..] {
        [Fate::Found(sighting)] => sighting.resource_key.map(|key| key.0),
        [] => None,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_dataset_is_stale_when_its_newest_resource_is_overdue() {
    let unread = |mut dataset: Dataset| {
        dataset.resources[0].was_read = false;
        dataset
    };
    let cases = [
        (dataset(Some(1), &[&[4]]), None),
        (dataset(Some(1), &[&[5]]), Some(0)),
        (dataset(Some(7), &[&[16]]), None),
        (dataset(Some(7), &[&[400], &[3]]), None),
        (dataset(Some(7), &[&[400], &[30]]), Some(1)),
        (Dataset { others_changed_at: Some(ago(3)), ..dataset(Some(7), &[&[400]]) }, None),
        (unread(dataset(Some(1), &[&[30]])), None),
        (dataset(None, &[&[900]]), None),
        (dataset(None, &[&[900, 31, 24, 17]]), Some(0)),
        (dataset(None, &[&[900, 30, 23, 16]]), None),
        (dataset(None, &[&[900, 50, 43]]), None),
        (dataset(None, &[&[900, 500, 499, 400]]), None),
    ];
    for (dataset, expected) in cases {
        assert_eq!(stale(&dataset, Vec::new()), expected, "{dataset:?}");
    }
}

#[test]
fn an_expected_age_takes_the_place_of_the_declared_frequency() {
    let of_dataset = Subject { dataset: Some("ponds".into()), ..Subject::default() };
    let of_first = Subject { resource_id: Some("0".into()), ..Subject::default() };
    let dataset = dataset(Some(1), &[&[40], &[10]]);
    for (subject, max_age, expected) in [(&of_dataset, 9, Some(1)), (&of_dataset, 20, None), (&of_first, 20, Some(0))] {
        assert_eq!(
            stale(&dataset, vec![(subject.clone(), days(max_age))]),
            expected,
            "{subject} within {max_age} days"
        );
    }
}
