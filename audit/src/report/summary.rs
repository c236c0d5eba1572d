//! What a run that has just ended comes to.

use jhound_analyzer::{Counts, Severity};
use jhound_model::{Cause, RunId, RunRecord, Verdict, stable_names};
use serde::{Deserialize, Serialize};

use crate::{Category, ResourceChange};

/// A run, and where it leaves its portal. Private datasets are counted, and never listed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    /// The run.
    #[serde(flatten)]
    pub run: RunRecord,
    /// The run before it, if there was one.
    pub previous_run: Option<RunId>,
    /// Why the unusable resources are so, the commonest cause first.
    pub causes: Vec<CauseCount>,
    /// The structure of the usable ones.
    pub figures: Structure,
    /// The portal's findings that are not fixed or waived.
    pub now: BySeverity,
    /// Those of them that are new in this run.
    pub new: BySeverity,
    /// The findings that this run found fixed.
    pub fixed: BySeverity,
    /// Findings that are not fixed, and are waived.
    pub waived: u64,
    /// Resources that this run found broken, and that are not waived.
    pub broken_now: u64,
    /// Resources and hosts that were of no use, and now are.
    pub mended: u64,
    /// This run's breaking changes that are not waived.
    pub breaking_changes: u64,
    /// Its harmless changes.
    pub harmless_changes: u64,
    /// The first of the new findings, the gravest first.
    pub new_findings: Vec<ListedFinding>,
    /// The first of the fixed ones.
    pub fixed_findings: Vec<ListedFinding>,
    /// The first of the breaking changes, and then of the harmless ones.
    pub changes: Vec<ResourceChange>,
}

impl Summary {
    /// Whether there is a new finding, a mended resource or a new change.
    pub fn has_news(&self) -> bool {
        self.new.total() + self.mended + self.harmless_changes > 0
    }

    /// Whether the run fails by a rule.
    pub fn fails(&self, rule: FailOn) -> bool {
        match rule {
            FailOn::New => self.new.errors > 0,
            FailOn::Broken => self.broken_now > 0,
            FailOn::Breaking => self.breaking_changes > 0,
        }
    }
}

stable_names! {
    /// What makes an audit fail.
    pub enum FailOn {
        /// A new error.
        New,
        /// Any broken resource, new or not.
        Broken,
        /// A breaking change.
        Breaking,
    }
}

/// How many checks had one cause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct CauseCount {
    pub verdict: Verdict,
    pub cause: Cause,
    pub count: u64,
}

/// Findings by severity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct BySeverity {
    pub errors: u64,
    pub warnings: u64,
    pub notes: u64,
}

impl BySeverity {
    /// All of them.
    pub fn total(&self) -> u64 {
        self.errors + self.warnings + self.notes
    }
}

/// The structure of a run's documents. Each counts as often as it is listed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Structure {
    /// How many there are.
    pub documents: u64,
    /// Their values by type.
    #[serde(flatten)]
    pub counts: Counts,
    /// Members that every object on their level holds.
    pub required_properties: u64,
    /// The other members.
    pub optional_properties: u64,
    /// Documents that are GeoJSON, or hold some.
    pub geojson_documents: u64,
    /// Documents with numbers written as strings.
    pub documents_with_numeric_strings: u64,
    /// Documents with booleans written as strings.
    pub documents_with_boolean_strings: u64,
    /// Documents with empty strings.
    pub documents_with_empty_strings: u64,
    /// Documents of tree level 0.
    pub flat_documents: u64,
    /// Documents whose bulk level is their tree level.
    pub documents_with_bulk_deepest: u64,
    /// The greatest tree level.
    pub deepest_tree_level: u64,
}

/// A finding in a summary.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `findings` with that name")]
pub struct ListedFinding {
    pub severity: Severity,
    pub category: Category,
    pub rule: String,
    pub resource_id: Option<String>,
    pub member: Option<String>,
    pub dataset: Option<String>,
    pub publisher: Option<String>,
    pub name: Option<String>,
    pub url: Option<String>,
    pub host: Option<String>,
    pub path: Option<String>,
    pub detail: String,
    pub fix: String,
    /// Why its resource is of no use in this run. A dead link that now leads to a web page is fixed, and no better.
    pub cause_now: Option<Cause>,
}
