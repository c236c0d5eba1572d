//! What a run that has just ended comes to.

use std::collections::{HashMap, HashSet};

use jhound_analyzer::{Counts, Severity};
use jhound_model::{Cause, FindingId, RunId, RunRecord, Verdict, stable_names};
use serde::{Deserialize, Serialize};

use crate::{Category, Resolution, ResourceChange, news::Untold};

/// The most findings or changes in one list. The views have them all.
pub const MOST_LISTED: usize = 500;

/// A run, where it leaves its portal, and the [news](crate::news) for its audience.
///
/// It counts *tasks*. A task is one rule in one resource, however many fields break it, and a note is none. The lists
/// have a finding for each field. Private datasets are counted, and never listed.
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
    /// The portal's tasks that are not fixed or waived.
    pub now: BySeverity,
    /// Those of them that are news.
    pub new: BySeverity,
    /// The tasks whose mending is news.
    pub fixed: BySeverity,
    /// Those that have ended in another way.
    pub ended: Ended,
    /// Tasks that are not fixed, and are waived.
    pub waived: u64,
    /// Resources that this run found broken, and that are not waived.
    pub broken_now: u64,
    /// The resources, hosts and portals that had failed or broken their readers, and are mended.
    pub mended: u64,
    /// The breaking changes among the new findings.
    pub breaking_changes: u64,
    /// The harmless changes that are news.
    pub harmless_changes: u64,
    /// The first of the new findings, the gravest first.
    pub new_findings: Vec<ListedFinding>,
    /// The first of the fixed ones.
    pub fixed_findings: Vec<ListedFinding>,
    /// The first of those that ended in another way.
    pub ended_findings: Vec<ListedFinding>,
    /// What is wrong with the portal itself, whether or not that is news.
    pub portal_findings: Vec<ListedFinding>,
    /// The first of the breaking changes, and then of the harmless ones.
    pub changes: Vec<ResourceChange>,
    /// What each waiver names that matches no finding of this portal.
    pub unmatched_waivers: Vec<String>,
    /// The revision of each finding that this tells of, listed or not.
    #[serde(skip)]
    pub revisions: Vec<(FindingId, u64)>,
}

/// Tasks that have ended although nobody mended them, by their [`Resolution`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Ended {
    pub withdrawn: u64,
    pub replaced: u64,
    pub accepted: u64,
}

impl Ended {
    /// All of them.
    pub fn total(&self) -> u64 {
        self.withdrawn + self.replaced + self.accepted
    }
}

/// The findings that are news, under the heading that each is told under.
#[derive(Debug, Default)]
pub struct Headed<'a> {
    /// Told as new.
    pub new: Vec<&'a Untold>,
    /// Told as fixed.
    pub fixed: Vec<&'a Untold>,
    /// Told as withdrawn, replaced or accepted.
    pub ended: Vec<&'a Untold>,
}

impl<'a> Headed<'a> {
    /// Sorts some news, the gravest first under each heading.
    pub fn new(news: &'a [Untold]) -> Self {
        let mut gravest_first = Vec::from_iter(news);
        gravest_first.sort_by_key(|untold| untold.severity);
        let mut headed = Self::default();
        for untold in gravest_first {
            match untold.resolution {
                _ if untold.is_new() => headed.new.push(untold),
                Some(Resolution::Mended) => headed.fixed.push(untold),
                _ => headed.ended.push(untold),
            }
        }
        headed
    }

    /// As [`Summary::ended`].
    pub fn ended(&self) -> Ended {
        let count = |resolution| {
            let so_ended: Vec<_> = self.ended.iter().copied().filter(|it| it.resolution == Some(resolution)).collect();
            BySeverity::of(&so_ended).tasks()
        };
        Ended {
            withdrawn: count(Resolution::Withdrawn),
            replaced: count(Resolution::Replaced),
            accepted: count(Resolution::Accepted),
        }
    }

    /// As [`Summary::mended`].
    pub fn mended(&self) -> u64 {
        let failures = self.fixed.iter().filter(|untold| untold.category != Category::Quality);
        failures.map(|untold| untold.subject()).collect::<HashSet<_>>().len() as u64
    }

    /// As [`Summary::breaking_changes`].
    pub fn breaking_changes(&self) -> u64 {
        self.new.iter().filter(|untold| untold.category == Category::Change).count() as u64
    }
}

impl Summary {
    /// Whether there is a new task, a mended resource or a new change.
    pub fn has_news(&self) -> bool {
        self.new.tasks() + self.mended + self.harmless_changes > 0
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

/// Tasks by severity, and the notes beside them, which are counted in the same way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct BySeverity {
    pub errors: u64,
    pub warnings: u64,
    pub notes: u64,
}

impl BySeverity {
    /// Counts some news.
    pub fn of(news: &[&Untold]) -> Self {
        let count = |severity| {
            let so_grave = news.iter().filter(|untold| untold.severity == severity);
            so_grave.map(|untold| (untold.subject(), &untold.rule)).collect::<HashSet<_>>().len() as u64
        };
        Self { errors: count(Severity::Error), warnings: count(Severity::Warning), notes: count(Severity::Note) }
    }

    /// All but the notes.
    pub fn tasks(&self) -> u64 {
        self.errors + self.warnings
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
    pub finding_id: FindingId,
    pub severity: Severity,
    pub category: Category,
    pub rule: String,
    pub resource_id: Option<String>,
    pub member: Option<String>,
    pub dataset: Option<String>,
    pub dataset_url: Option<String>,
    pub publisher: Option<String>,
    pub contact: Option<String>,
    pub name: Option<String>,
    pub url: Option<String>,
    pub host: Option<String>,
    pub path: Option<String>,
    pub detail: String,
    pub fix: String,
    pub resolution: Option<Resolution>,
    /// Why its resource is of no use in this run, if it is not.
    pub cause_now: Option<Cause>,
}

/// Some listed findings as tasks, in the order of their first findings. Notes are left out.
pub fn tasks(findings: &[ListedFinding]) -> Vec<Vec<&ListedFinding>> {
    let mut places = HashMap::new();
    let mut tasks: Vec<Vec<_>> = Vec::new();
    for found in findings.iter().filter(|found| found.severity != Severity::Note) {
        let subject = found.resource_id.as_ref().ok_or(found.finding_id);
        let place = *places.entry((subject, &found.rule, found.severity, found.resolution)).or_insert(tasks.len());
        match tasks.get_mut(place) {
            Some(task) => task.push(found),
            None => tasks.push(vec![found]),
        }
    }
    tasks
}
