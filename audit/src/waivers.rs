//! Findings that are known, and put up with for a while.

use std::fmt;

use jhound_model::FindingId;
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use crate::State;

/// Covers the findings that match all that it names. They are kept, but raise no alarm.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Waiver {
    /// The findings.
    pub subject: Subject,
    /// Why they are put up with.
    pub reason: String,
    /// The last day on which they are, in UTC. After it they are new again.
    pub until: Date,
}

impl Waiver {
    /// The last moment at which it holds.
    pub fn end(&self) -> Timestamp {
        TimeZone::UTC.to_timestamp(self.until.at(23, 59, 59, 0)).unwrap_or(Timestamp::MAX)
    }
}

/// What a finding is about, or what a waiver names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `findings` with that name")]
pub struct Subject {
    pub resource_id: Option<String>,
    pub dataset: Option<String>,
    pub publisher: Option<String>,
    /// The short name of the publisher of what a finding is about. A waiver gives either name as `publisher`.
    pub publisher_name: Option<String>,
    pub host: Option<String>,
    pub rule: Option<String>,
    pub path: Option<String>,
}

impl Subject {
    fn parts(&self) -> [(&'static str, &Option<String>); 6] {
        [
            ("resource_id", &self.resource_id),
            ("dataset", &self.dataset),
            ("publisher", &self.publisher),
            ("host", &self.host),
            ("rule", &self.rule),
            ("path", &self.path),
        ]
    }

    /// Whether all that it names is so of the other. A publisher is named by its title or its short name, in any case.
    pub fn covers(&self, other: &Self) -> bool {
        let is_called =
            |name: &Option<String>| name.iter().zip(&self.publisher).any(|(a, b)| a.to_lowercase() == b.to_lowercase());
        let is_of_publisher =
            self.publisher.is_none() || is_called(&other.publisher) || is_called(&other.publisher_name);
        let mut parts = self.parts().into_iter().zip(other.parts()).filter(|((key, _), _)| *key != "publisher");
        is_of_publisher && parts.all(|((_, named), (_, actual))| named.is_none() || named == actual)
    }
}

/// What it names, as a config file would have it.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = self.parts().into_iter().filter_map(|(key, value)| Some(format!("{key} = {:?}", value.as_ref()?)));
        f.write_str(&named.collect::<Vec<_>>().join(", "))
    }
}

/// A finding, as waivers see it.
#[derive(Debug, Clone, Deserialize)]
pub struct Waivable {
    /// Its number.
    #[serde(rename = "finding_id")]
    pub id: FindingId,
    /// Where it stands.
    pub state: State,
    /// The reason of the waiver that it has.
    pub waiver: Option<String>,
    /// What it is about.
    #[serde(flatten)]
    pub subject: Subject,
}

/// What some waivers do to some findings.
#[derive(Debug, PartialEq, Eq)]
pub struct Waiving<'a> {
    /// Each waiver that has not ended, with the findings that it covers.
    pub covered: Vec<(&'a Waiver, Vec<FindingId>)>,
    /// The findings that had a waiver and have none now. Those that are not fixed are new again.
    pub lapsed: Vec<FindingId>,
    /// The waivers that have not ended and match no finding, not even a fixed one. They may be misspelled.
    pub unmatched: Vec<&'a Waiver>,
}

/// Gives each finding the waiver that covers it for longest. A fixed finding keeps a waiver, and gets none.
pub fn waive<'a>(waivers: &'a [Waiver], findings: &[Waivable], now: Timestamp) -> Waiving<'a> {
    let live = waivers.iter().filter(|waiver| waiver.end() >= now);
    let mut covered: Vec<_> = live.map(|waiver| (waiver, Vec::new())).collect();
    covered.sort_by_key(|(waiver, _)| std::cmp::Reverse(waiver.until));
    let mut lapsed = Vec::new();
    for finding in findings.iter().filter(|finding| finding.waiver.is_some() || finding.state != State::Fixed) {
        match covered.iter_mut().find(|(waiver, _)| waiver.subject.covers(&finding.subject)) {
            Some((_, ids)) => ids.push(finding.id),
            None if finding.waiver.is_some() => lapsed.push(finding.id),
            None => {}
        }
    }
    let matches_nothing = |waiver: &&Waiver| !findings.iter().any(|finding| waiver.subject.covers(&finding.subject));
    let unmatched = covered.iter().map(|&(waiver, _)| waiver).filter(matches_nothing).collect();
    Waiving { covered, lapsed, unmatched }
}
