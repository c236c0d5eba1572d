//! The operator's own rules: how grave each finding is, and what is expected of some resources.
//!
//! An audit takes them from its file, and the store keeps them, so that a crawl in between judges alike.

use std::collections::BTreeMap;

use jhound_analyzer::Severity;
use jhound_model::stable_names;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::{Context, Fate, Finding, Resolution, Sighting, Subject, rules::ACCEPTED_AFTER};

/// What an operator has said of a portal's findings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    /// The rules that have another level than their own, by name.
    pub levels: BTreeMap<String, Level>,
    /// How long some resources may go without a change. The first that covers a resource holds.
    pub max_ages: Vec<(Subject, SignedDuration)>,
}

stable_names! {
    /// How grave an operator holds a rule to be.
    pub enum Level {
        /// It makes no finding.
        Off,
        /// Worth knowing.
        Note,
        /// Worth mending.
        Warning,
        /// An alarm.
        Error,
    }
}

impl Level {
    /// None for a rule that is off.
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Note => Some(Severity::Note),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

impl Policy {
    /// A sighting with the severity that the operator gives it. None if its rule is off.
    pub(crate) fn weigh(&self, sighting: Sighting) -> Option<Sighting> {
        let severity = self.levels.get(&sighting.rule).map_or(Some(sighting.severity), |level| level.severity())?;
        Some(Sighting { severity, ..sighting })
    }

    fn is_off(&self, finding: &Finding) -> bool {
        self.levels.get(&finding.last.rule) == Some(&Level::Off)
    }
}

impl Context {
    /// The fate of a problem that is there, whether or not it was `known`. None if there is nothing to note.
    pub(crate) fn see(&self, known: Option<&Finding>, sighting: Sighting) -> Option<Fate> {
        match self.policy.weigh(sighting) {
            Some(sighting) => Some(Fate::of_sighting(known, sighting)),
            None => known?.end(Resolution::Withdrawn),
        }
    }

    /// The fate of an open finding of a change that is still in force.
    pub(crate) fn stand(&self, known: &Finding) -> Fate {
        if !self.policy.is_off(known) && self.now.duration_since(known.opened_at) >= ACCEPTED_AFTER {
            Fate::Ended(known.id, Resolution::Accepted)
        } else {
            self.hold(known)
        }
    }

    /// The same, where no length of time makes the change the new normal.
    pub(crate) fn hold(&self, known: &Finding) -> Fate {
        match self.policy.weigh(known.last.clone()) {
            None => Fate::Ended(known.id, Resolution::Withdrawn),
            Some(now) if now.severity < known.last.severity => Fate::Worsened(known.id, now),
            Some(now) if now.severity > known.last.severity => Fate::Updated(known.id, now),
            Some(_) => Fate::Unchanged(known.id),
        }
    }
}
