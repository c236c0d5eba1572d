//! Findings, gathered into tasks. A task is one rule in one resource, host or portal, with its fields inside.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use jhound_analyzer::Severity;
use jhound_audit::{Category, Resolution, State, meaning, report::FindingRecord};
use jhound_model::{Cause, FindingId, Verdict};
use jiff::Timestamp;

use super::index::{SiteIndex, name};
use crate::{
    html::Value,
    human::{count, list, plural},
};

/// The fields of one task that are named beside its evidence.
const MOST_FIELDS: usize = 3;

/// Where a task stands. Only one that was mended is called fixed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    New,
    Open,
    Waived,
    Ended(Resolution),
}

impl Standing {
    pub const FIXED: Self = Self::Ended(Resolution::Mended);

    pub fn of(site: &SiteIndex, finding: &FindingRecord) -> Self {
        match finding.state {
            State::Fixed => Self::Ended(finding.resolution.unwrap_or(Resolution::Withdrawn)),
            _ if finding.waiver.is_some() => Self::Waived,
            // A note is no news.
            _ if finding.severity != Severity::Note && site.is_news(finding.changed_in) => Self::New,
            _ => Self::Open,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Open => "open",
            Self::Waived => "waived",
            Self::FIXED => "fixed",
            Self::Ended(resolution) => name(resolution),
        }
    }

    /// Whether it is neither waived nor ended.
    pub fn stands(self) -> bool {
        self <= Self::Open
    }
}

pub struct Task {
    pub portal: usize,
    pub publisher: Option<usize>,
    pub subject: Subject,
    pub category: Category,
    pub rule: Arc<str>,
    pub severity: Severity,
    pub standing: Standing,
    /// When it was found, or when it ended.
    pub since: Timestamp,
    /// What to do, or why it is waived.
    pub advice: Arc<str>,
    /// Of a note, only the first: there may be hundreds, and its resource's page has them.
    pub evidence: Box<[Evidence]>,
    pub finding_count: usize,
}

/// What a task is of.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Portal,
    /// A host, and the resources on it that could not be reached.
    Host(Box<str>, Box<[usize]>),
    /// Where it is among the site's resources.
    Resource(usize),
    /// A resource that has left, or a link that is not JSON.
    Unlisted(Box<Unlisted>),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Unlisted {
    pub name: String,
    pub url: String,
    pub dataset: String,
    pub dataset_url: Option<String>,
}

/// One finding of a task.
pub struct Evidence {
    pub id: FindingId,
    /// The field, or else the file of a zip.
    pub place: Option<Box<str>>,
    pub detail: Box<str>,
}

/// The tasks that some findings come to. Notes that have ended are left out.
pub fn gather<'a>(site: &SiteIndex<'a>, findings: &'a [FindingRecord]) -> Vec<Task> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for finding in findings.iter().filter(|it| it.severity != Severity::Note || it.state != State::Fixed) {
        let subject = finding.resource_key.ok_or(finding.finding_id);
        let standing = Standing::of(site, finding).max(Standing::Open);
        groups.entry((subject, &finding.rule, standing)).or_default().push(finding);
    }
    let unreached = if findings.iter().any(is_of_host) { unreached_by_host(site) } else { HashMap::new() };
    // Many thousands of tasks have the same few rules and fixes.
    let mut texts = HashMap::new();
    let mut shared = |text: &'a str| Arc::clone(texts.entry(text).or_insert_with(|| text.into()));
    let task = |findings: Vec<&'a FindingRecord>| {
        let first = findings[0];
        let portal = site.portal_at(&first.portal);
        let subject = match (first.resource_key, &first.host) {
            (Some(key), _) => {
                site.find(key, first.member.as_deref()).map_or_else(|| unlisted(first), Subject::Resource)
            }
            (None, Some(host)) => {
                let resources = unreached.get(&(portal, &**host)).cloned().unwrap_or_default();
                Subject::Host(host.as_str().into(), resources.into())
            }
            (None, None) => Subject::Portal,
        };
        let severity = findings.iter().map(|it| it.severity).min().unwrap_or(first.severity);
        let kept = if severity == Severity::Note { &findings[..1] } else { &findings };
        let is_of_publisher = first.resource_key.is_some() || first.publisher.is_some();
        Task {
            portal,
            publisher: site.publisher_at(&first.portal, first.publisher.as_deref()).filter(|_| is_of_publisher),
            subject,
            category: first.category,
            rule: shared(&first.rule),
            severity,
            standing: findings.iter().map(|it| Standing::of(site, it)).min().unwrap_or(Standing::Open),
            since: findings.iter().map(|it| since(it)).min().unwrap_or(first.opened_at),
            advice: shared(first.waiver.as_deref().unwrap_or(&first.fix)),
            evidence: kept.iter().map(|it| evidence(it)).collect(),
            finding_count: findings.len(),
        }
    };
    groups.into_values().map(task).collect()
}

fn is_of_host(finding: &FindingRecord) -> bool {
    finding.category == Category::Host
}

fn unreached_by_host<'a>(site: &SiteIndex<'a>) -> HashMap<(usize, &'a str), Vec<usize>> {
    let mut unreached: HashMap<_, Vec<_>> = HashMap::new();
    for (at, resource) in site.resources.iter().enumerate() {
        if let Some(host) = resource.check.host.as_deref()
            && resource.check.cause.is_some_and(Cause::is_outage)
        {
            unreached.entry((resource.portal, host)).or_default().push(at);
        }
    }
    unreached
}

fn unlisted(finding: &FindingRecord) -> Subject {
    let text = |text: &Option<String>| text.clone().unwrap_or_default();
    Subject::Unlisted(Box::new(Unlisted {
        name: text(&finding.name),
        url: text(&finding.url),
        dataset: text(&finding.dataset),
        dataset_url: finding.dataset_url.clone(),
    }))
}

fn evidence(finding: &FindingRecord) -> Evidence {
    let place = finding.path.as_deref().or(finding.member.as_deref()).map(Into::into);
    Evidence { id: finding.finding_id, place, detail: finding.detail.as_str().into() }
}

/// The day that a finding began, or for one that has ended, the day of its end.
pub fn since(finding: &FindingRecord) -> Timestamp {
    finding.fixed_at.filter(|_| finding.state == State::Fixed).unwrap_or(finding.opened_at)
}

impl Task {
    /// Those that stand sort first, and of those the gravest.
    pub fn order(&self) -> impl Ord {
        (self.standing.max(Standing::Open), self.severity, &self.subject, &self.rule, self.evidence[0].id)
    }

    /// Whether someone should act on it.
    pub fn is_to_do(&self) -> bool {
        self.standing.stands() && self.severity != Severity::Note
    }

    /// Whether it is of what a usable document holds, and not of getting one.
    pub fn is_of_content(&self) -> bool {
        matches!(self.subject, Subject::Resource(_))
            && !matches!(self.category, Category::Broken | Category::Unreachable)
    }

    /// Whether it says that data has gone stale, or that its values have drifted.
    pub fn is_drift(&self) -> bool {
        self.category == Category::Drift
    }

    /// The resources that it stands against.
    pub fn resources(&self) -> &[usize] {
        match &self.subject {
            Subject::Resource(at) => std::slice::from_ref(at),
            Subject::Host(_, resources) => resources,
            Subject::Portal | Subject::Unlisted(_) => &[],
        }
    }

    /// Which other fields are like the first, whose evidence is quoted.
    pub fn likewise(&self) -> String {
        let others = list(self.evidence[1..].iter().filter_map(|it| it.place.as_ref()), MOST_FIELDS);
        match self.finding_count as u64 - 1 {
            0 => String::new(),
            more if others.is_empty() => format!("The same goes for {}.", plural(more, "more field")),
            _ => format!("The same goes for {others}."),
        }
    }
}

/// A rule for someone who has never seen its name.
pub fn title(rule: &str) -> String {
    meaning(rule).map_or_else(|| rule.replace('_', " "), |meaning| meaning.trim_end_matches('.').into())
}

/// A rule's title over its name.
pub fn rule_value(rule: &str) -> Value<'_> {
    Value::from(title(rule)).noted(rule).chosen_by(rule, format!("{} ({rule})", title(rule)))
}

/// It sorts by gravity.
pub fn severity_value(severity: Severity) -> Value<'static> {
    Value::from(name(severity)).ranked(severity as u64)
}

/// What some resources and their tasks add up to.
#[derive(Default, Clone, Copy)]
pub struct Totals {
    pub all: u64,
    pub usable: u64,
    pub broken: u64,
    pub unknown: u64,
    pub errors: u64,
    pub warnings: u64,
}

impl Totals {
    pub fn add_resource(&mut self, verdict: Verdict) {
        self.all += 1;
        match verdict {
            Verdict::Ok => self.usable += 1,
            Verdict::Broken => self.broken += 1,
            Verdict::Unknown => self.unknown += 1,
        }
    }

    pub fn add_task(&mut self, task: &Task) {
        match task.severity {
            _ if !task.is_to_do() => {}
            Severity::Error => self.errors += 1,
            _ => self.warnings += 1,
        }
    }

    /// Those who have most to mend sort last. Forty links on a host that is down are one task, and forty resources.
    pub fn burden(&self) -> impl Ord + use<> {
        (self.broken + self.unknown, self.errors, self.warnings)
    }

    /// The state of these resources, in a sentence.
    pub fn sentence(&self, site: &SiteIndex) -> String {
        let all = plural(self.all, if site.is_local() { "file" } else { "JSON link" });
        let are = |number| format!("{} {}", count(number), if number == 1 { "is" } else { "are" });
        let usable = match (self.usable, self.all) {
            (_, 0) => return "No JSON was found.".into(),
            (1, 1) => return format!("{all} is usable."),
            (usable, total) if usable == total => return format!("All {all} are usable."),
            (usable, _) => format!("Of {all}, {} usable", are(usable)),
        };
        let mut parts = vec![usable];
        if self.broken > 0 {
            parts.push(format!("{} broken", are(self.broken)));
        }
        if self.unknown > 0 {
            parts.push(format!("{} could not be checked", count(self.unknown)));
        }
        list(parts, 3) + "."
    }
}
