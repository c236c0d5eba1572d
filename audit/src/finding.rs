//! The life of a finding: new, open, fixed, and perhaps new again.

use jhound_analyzer::Severity;
use jhound_model::{FindingId, ResourceKey, Visibility, stable_names};
use serde::Deserialize;

use crate::rules::Rule;

stable_names! {
    /// What kind of trouble a finding is.
    pub enum Category {
        /// The verdict is `broken`.
        Broken,
        /// The verdict has been `unknown` for several runs in a row.
        Unreachable,
        /// A whole host does not answer.
        Host,
        /// A usable document breaks a rule.
        Quality,
        /// A document changed in a way that breaks its readers.
        Change,
    }
}

stable_names! {
    /// Where a finding stands after its portal's latest run.
    pub enum State {
        /// That run found it, found it again after a fix, or made it an error.
        New,
        /// It was known before that run.
        Open,
        /// It is gone.
        Fixed,
    }
}

/// A problem as one run sees it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `findings` with that name")]
pub struct Sighting {
    pub resource_key: Option<ResourceKey>,
    pub member: Option<String>,
    pub host: Option<String>,
    pub publisher: Option<String>,
    #[serde(rename = "private")]
    pub visibility: Visibility,
    pub category: Category,
    pub rule: String,
    pub severity: Severity,
    pub path: Option<String>,
    pub detail: String,
    pub fix: String,
    pub count: u64,
    /// Runs in a row that found a host down.
    pub runs_down: u64,
}

impl Sighting {
    /// One public sighting of a rule, which is not yet of anything.
    pub(crate) fn of<T>(rule: &Rule<T>, name: &str, detail: String, fix: &str) -> Self {
        Self {
            resource_key: None,
            member: None,
            host: None,
            publisher: None,
            visibility: Visibility::Public,
            category: rule.category,
            rule: name.into(),
            severity: rule.severity,
            path: None,
            detail,
            fix: fix.into(),
            count: 1,
            runs_down: 0,
        }
    }
}

/// A problem that some run has seen.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Finding {
    /// Its number.
    #[serde(rename = "finding_id")]
    pub id: FindingId,
    /// Where it stands.
    pub state: State,
    /// How it was last seen.
    #[serde(flatten)]
    pub last: Sighting,
}

impl Finding {
    /// Whether it is new or open.
    pub fn is_unfixed(&self) -> bool {
        self.state != State::Fixed
    }
}

/// What a run does to one finding.
#[derive(Debug, Clone, PartialEq)]
pub enum Fate {
    /// It is seen for the first time.
    Found(Sighting),
    /// It is seen just as before.
    Unchanged(FindingId),
    /// It is seen with other particulars, which are no news.
    Updated(FindingId, Sighting),
    /// It has become graver, which is news.
    Worsened(FindingId, Sighting),
    /// It has happened again.
    Reopened(FindingId, Sighting),
    /// It is gone.
    Fixed(FindingId),
    /// It was not seen, and its dataset has become private. Only a public sighting makes it public again.
    MadePrivate(FindingId),
}

impl Fate {
    /// The fate of a problem that is there, whether or not it was `known`.
    pub(crate) fn of_sighting(known: Option<&Finding>, now: Sighting) -> Self {
        match known {
            None => Self::Found(now),
            // Each breaking change is an event of its own, even at the same path.
            Some(known) if !known.is_unfixed() || now.category == Category::Change => Self::Reopened(known.id, now),
            Some(known) if known.last == now => Self::Unchanged(known.id),
            Some(known) if now.severity < known.last.severity => Self::Worsened(known.id, now),
            Some(known) => Self::Updated(known.id, now),
        }
    }
}
