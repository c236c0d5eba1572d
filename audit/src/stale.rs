//! Data that should have changed by now, and has not.
//!
//! A dataset is judged as a whole, so that last year's file is not stale beside this year's. Its one finding is on its
//! newest resource.

use jhound_analyzer::words::plural;
use jhound_model::{ResourceKey, Visibility};
use jiff::{SignedDuration, Span, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{Context, Fate, Finding, Resolution, Sighting, Subject, rules::STALE};

/// The changes of a resource that are remembered. A few are enough to show its pace.
const REMEMBERED: usize = 8;
/// Changes that come sooner than this after another are one, so that an hour of mending is not taken for a live feed.
const LEAST_GAP: SignedDuration = SignedDuration::from_hours(20);

/// When a resource's data changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Freshness {
    /// When it last did, as far as jhound knows.
    pub changed_at: Timestamp,
    /// The latest changes that runs have seen, the oldest first.
    pub changes: Vec<Timestamp>,
}

/// What a run saw of a resource's age.
#[derive(Debug, Clone, Copy, Default)]
pub struct Dates {
    /// When it was checked.
    pub checked_at: Timestamp,
    /// What its server says.
    pub last_modified: Option<Timestamp>,
    /// What its catalogue says.
    pub catalogued: Option<Timestamp>,
}

/// What a run found to have become of a resource's data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Novelty {
    Same,
    Added,
    Changed,
}

impl Freshness {
    /// What is known of a usable resource after a run, if that is more than before.
    ///
    /// Others' dates are believed only at first sight. After that, many servers give the time of each request, and a
    /// catalogue's date moves with any edit of a title.
    pub(crate) fn after(before: Option<&Self>, novelty: Novelty, dates: Dates) -> Option<Self> {
        let now = dates.checked_at;
        let mut changes = before.map(|before| before.changes.clone()).unwrap_or_default();
        let changed_at = match novelty {
            Novelty::Same if before.is_some() => return None,
            Novelty::Same => dates.last_modified.or(dates.catalogued).map_or(now, |then| then.min(now)),
            Novelty::Added => now,
            Novelty::Changed => {
                if changes.last().is_none_or(|&last| now.duration_since(last) >= LEAST_GAP) {
                    changes.push(now);
                }
                now
            }
        };
        changes.drain(..changes.len().saturating_sub(REMEMBERED));
        Some(Self { changed_at, changes })
    }

    /// The longest gap between its changes, if it has been changing at a steady pace.
    fn pace(&self) -> Option<SignedDuration> {
        let mut gaps: Vec<_> = self.changes.windows(2).map(|pair| pair[1].duration_since(pair[0])).collect();
        gaps.sort_unstable();
        let longest = *gaps.last()?;
        let is_steady = longest <= gaps[(gaps.len() - 1) / 2] * STALE.thresholds.unevenness;
        (self.changes.len() >= STALE.thresholds.changes && is_steady).then_some(longest)
    }
}

/// A dataset that a run has met.
#[derive(Debug, Clone, Default)]
pub struct Dataset {
    /// How often its catalogue says that it changes.
    pub frequency: Option<SignedDuration>,
    /// When, by the catalogue, a resource that is not JSON was last added to it or changed.
    pub others_changed_at: Option<Timestamp>,
    /// Those of its listed JSON resources that have ever been usable.
    pub resources: Vec<Dated>,
    /// The findings of staleness on them, ended ones too.
    pub findings: Vec<Finding>,
}

/// A resource, and its age.
#[derive(Debug, Clone)]
pub struct Dated {
    /// The resource.
    pub key: ResourceKey,
    /// What an expectation may know it by.
    pub subject: Subject,
    /// Who may see it.
    pub visibility: Visibility,
    /// This run checked it, and found it usable.
    pub was_read: bool,
    /// When it changed.
    pub freshness: Freshness,
}

/// Judges whether a dataset is stale.
pub fn judge_dataset(dataset: &Dataset, context: &Context) -> Vec<Fate> {
    let expectation =
        context.policy.max_ages.iter().find(|(of, _)| dataset.resources.iter().any(|it| of.covers(&it.subject)));
    let is_judged = |resource: &&Dated| expectation.is_none_or(|(of, _)| of.covers(&resource.subject));
    let resources: Vec<_> = dataset.resources.iter().filter(is_judged).collect();
    let standing = dataset.findings.iter().find(|known| known.persists());
    let is_told = |resource: &Dated| standing.is_some_and(|known| known.last.resource_key == Some(resource.key));
    let Some(newest) = resources.iter().max_by_key(|it| (it.freshness.changed_at, is_told(it))) else {
        return Vec::new();
    };
    let is_whole = expectation.is_none_or(|(of, _)| of.resource_id.is_none() && of.host.is_none());
    let others = dataset.others_changed_at.filter(|_| is_whole);
    let changed_at = others.map_or(newest.freshness.changed_at, |others| others.max(newest.freshness.changed_at));

    let limit = match (expectation, dataset.frequency) {
        (Some(&(_, max_age)), _) => Some((max_age, format!("it is expected to change within {}", spelled(max_age)))),
        (None, Some(every)) => Some((overdue(every), format!("it is declared to change every {}", every_so(every)))),
        (None, None) => newest
            .freshness
            .pace()
            .map(|gap| (overdue(gap), format!("it used to change at least every {}", every_so(gap)))),
    };
    let Some((_, why)) = limit.filter(|&(limit, _)| context.now.duration_since(changed_at) > limit) else {
        let has_changed = |known: &Finding| changed_at >= known.opened_at;
        let end =
            |known: &Finding| known.end(if has_changed(known) { Resolution::Mended } else { Resolution::Withdrawn });
        return dataset.findings.iter().filter_map(end).collect();
    };
    // What could not be read, or was not looked at, may have changed.
    if !newest.was_read || !context.met_whole_datasets(newest.visibility) {
        return Vec::new();
    }
    let detail = format!("nothing has changed since {}, although {why}", changed_at.strftime("%F"));
    let fix = "Check the job that publishes it, or correct how often the dataset is said to change.";
    let known = standing.or_else(|| dataset.findings.iter().find(|known| known.last.resource_key == Some(newest.key)));
    let resource_key = known.map_or(Some(newest.key), |known| known.last.resource_key);
    let sighting = Sighting { resource_key, visibility: newest.visibility, ..Sighting::of(&STALE, detail, fix) };
    Vec::from_iter(context.see(known, sighting))
}

/// How long a span such as `P1M`, `2d` or `36 hours` is. None if the text is no span, or not a positive one.
pub fn length_of(span: &str) -> Option<SignedDuration> {
    // From this day on, a month and a year are as long as they get.
    let start = jiff::civil::date(2023, 7, 1);
    span.parse::<Span>().ok()?.to_duration(start).ok().filter(SignedDuration::is_positive)
}

fn overdue(every: SignedDuration) -> SignedDuration {
    every.saturating_mul(STALE.thresholds.periods).saturating_add(STALE.thresholds.grace)
}

/// In the largest of years, days, hours and minutes that it has a whole one of.
fn spelled(duration: SignedDuration) -> String {
    let minutes = duration.as_mins().unsigned_abs().max(1);
    let units = [(365 * 24 * 60, "year"), (24 * 60, "day"), (60, "hour")];
    let (size, unit) = units.into_iter().find(|&(size, _)| minutes >= size).unwrap_or((1, "minute"));
    plural((minutes + size / 2) / size, unit)
}

/// What follows "every": `day`, or `7 days`.
fn every_so(duration: SignedDuration) -> String {
    let spelled = spelled(duration);
    spelled.strip_prefix("one ").or(spelled.strip_prefix("1 ")).unwrap_or(&spelled).to_owned()
}
