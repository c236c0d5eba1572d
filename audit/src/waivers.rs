//! Findings that are known, and put up with for a while.

use jhound_model::FindingId;
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::Deserialize;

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
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `findings` with that name")]
pub struct Subject {
    pub resource_id: Option<String>,
    pub dataset: Option<String>,
    pub publisher: Option<String>,
    pub host: Option<String>,
    pub rule: Option<String>,
    pub path: Option<String>,
}

impl Subject {
    fn parts(&self) -> [&Option<String>; 6] {
        [&self.resource_id, &self.dataset, &self.publisher, &self.host, &self.rule, &self.path]
    }

    fn covers(&self, finding: &Self) -> bool {
        self.parts().into_iter().zip(finding.parts()).all(|(named, actual)| named.is_none() || named == actual)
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
    Waiving { covered, lapsed }
}
