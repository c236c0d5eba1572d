//! A snapshot's rows joined up, and the name of each one's page.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
    hash::Hash,
};

use jhound_analyzer::Severity;
use jhound_audit::{
    Category, Resolution, State,
    report::{CheckRecord, Family, FindingRecord, PastChange, PastCheck, PastRun, Snapshot},
};
use jhound_model::{CommandContext, DocumentId, ResourceKey, RunId, RunKind, Verdict};
use jiff::Timestamp;

use crate::{
    html::{Value, brief},
    human::{count, list, plural},
};

pub struct SiteIndex<'a> {
    pub snapshot: &'a Snapshot,
    pub commands: &'a CommandContext,
    /// By publisher, then by name.
    pub resources: Vec<Resource<'a>>,
    /// Those with most to do come first.
    pub publishers: Vec<Publisher<'a>>,
    /// The gravest first.
    pub findings: Vec<PlacedFinding<'a>>,
    pub by_document: BTreeMap<DocumentId, Vec<usize>>,
    by_key: HashMap<(ResourceKey, Option<&'a str>), usize>,
}

/// A finding, and where its resource is in [`SiteIndex::resources`] if it has one that is still listed.
#[derive(Clone, Copy)]
pub struct PlacedFinding<'a> {
    pub finding: &'a FindingRecord,
    pub resource: Option<usize>,
}

/// A resource, or one file of a zip.
pub struct Resource<'a> {
    pub check: &'a CheckRecord,
    pub title: String,
    pub page: String,
    /// Its own, and those of its host if it could not be reached.
    pub findings: Vec<&'a FindingRecord>,
    pub history: Vec<&'a PastCheck>,
    pub changes: Vec<&'a PastChange>,
    pub family: Option<&'a Family>,
}

pub struct Publisher<'a> {
    pub name: &'a str,
    pub portal: &'a str,
    /// The name of its files, without an extension.
    pub slug: String,
    pub resources: Vec<usize>,
}

impl<'a> SiteIndex<'a> {
    pub fn new(snapshot: &'a Snapshot, commands: &'a CommandContext) -> Self {
        let mut resources: Vec<_> = snapshot.checks.iter().map(Resource::new).collect();
        resources.sort_unstable_by(|a, b| a.order().cmp(&b.order()));
        let mut by_key = HashMap::new();
        let mut by_document = BTreeMap::<_, Vec<_>>::new();
        for (at, &Resource { check, .. }) in resources.iter().enumerate() {
            by_key.insert((check.resource_key, check.member.as_deref()), at);
            by_key.entry((check.resource_key, None)).or_insert(at);
            if let Some(id) = check.document_id {
                by_document.entry(id).or_default().push(at);
            }
        }
        let mut site =
            Self { snapshot, commands, resources, publishers: vec![], findings: vec![], by_document, by_key };
        site.attach_past();
        site.attach_findings();
        site.publishers = site.find_publishers();
        site
    }

    /// A resource by its key and its name in a zip. What is said of a whole zip goes to its first file.
    pub fn find(&self, key: ResourceKey, member: &Option<String>) -> Option<usize> {
        let is_whole = |at: &usize| self.resources[*at].check.member.is_none();
        let own = self.by_key.get(&(key, member.as_deref())).copied();
        own.or_else(|| self.by_key.get(&(key, None)).copied().filter(is_whole))
    }

    /// The findings that are neither fixed nor waived.
    pub fn to_do(&self) -> impl Iterator<Item = PlacedFinding<'a>> {
        self.findings.iter().copied().filter(|placed| is_to_do(placed.finding))
    }

    /// The findings of which the report says this, but for those that are waived.
    pub fn in_state(&self, state: &str) -> impl Iterator<Item = PlacedFinding<'a>> {
        self.findings.iter().copied().filter(move |it| it.finding.waiver.is_none() && state_of(it.finding) == state)
    }

    /// What is wrong with the portals themselves.
    pub fn portal_findings(&self) -> impl Iterator<Item = &'a FindingRecord> {
        self.to_do().map(|placed| placed.finding).filter(|finding| finding.category == Category::Portal)
    }

    pub fn run(&self, id: RunId) -> Option<&'a PastRun> {
        let runs = &self.snapshot.runs;
        runs.binary_search_by_key(&id, |run| run.run_id).ok().map(|at| &runs[at])
    }

    pub fn day_of_run(&self, id: RunId) -> String {
        self.run(id).map(|run| day(run.started_at)).unwrap_or_default()
    }

    /// When the latest run began. Ages count to then, so that a report does not depend on when it is written.
    pub fn now(&self) -> Timestamp {
        self.snapshot.runs.last().map(|run| run.started_at).unwrap_or_default()
    }

    /// Whether the report is of the user's own files alone.
    pub fn is_local(&self) -> bool {
        self.snapshot.runs.iter().all(|run| run.kind == RunKind::Profile)
    }

    fn attach_past(&mut self) {
        for check in &self.snapshot.history {
            if let Some(at) = self.find(check.resource_key, &check.member) {
                self.resources[at].history.push(check);
            }
        }
        for change in &self.snapshot.changes {
            if let Some(at) = self.find(change.resource_key, &change.member) {
                self.resources[at].changes.push(change);
            }
        }
        for family in self.snapshot.families.iter().filter(|family| family.members.len() > 1) {
            for member in &family.members {
                if let Some(at) = self.find(member.resource_key, &member.member) {
                    self.resources[at].family = Some(family);
                }
            }
        }
    }

    fn attach_findings(&mut self) {
        let mut unreached: HashMap<_, Vec<_>> = HashMap::new();
        for (at, &Resource { check, .. }) in self.resources.iter().enumerate() {
            if check.cause.is_some_and(|cause| cause.is_outage()) {
                unreached.entry((&check.portal, &check.host)).or_default().push(at);
            }
        }
        let place = |finding: &'a FindingRecord| match finding.resource_key {
            Some(key) => {
                let resource = self.find(key, &finding.member);
                // A finding that ended when its resource left is still news.
                (resource.is_some() || finding.state == State::Fixed).then_some(PlacedFinding { finding, resource })
            }
            None => Some(PlacedFinding { finding, resource: None }),
        };
        let mut findings: Vec<_> = self.snapshot.findings.iter().filter_map(place).collect();
        findings.sort_by_key(|&PlacedFinding { finding, resource }| {
            (!is_to_do(finding), finding.severity, resource, &finding.rule)
        });
        for PlacedFinding { finding, resource } in &findings {
            let on_host = || unreached.get(&(&finding.portal, &finding.host)).map_or(&[][..], Vec::as_slice);
            let affected = if finding.resource_key.is_some() { resource.as_slice() } else { on_host() };
            affected.iter().for_each(|&at| self.resources[at].findings.push(finding));
        }
        self.findings = findings;
    }

    fn find_publishers(&self) -> Vec<Publisher<'a>> {
        let mut members: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (at, resource) in self.resources.iter().enumerate() {
            members.entry((resource.publisher(), resource.check.portal.as_str())).or_default().push(at);
        }
        let publisher = |((name, portal), resources)| Publisher { name, portal, slug: slug(name, portal), resources };
        let mut publishers: Vec<_> = members.into_iter().map(publisher).collect();
        publishers
            .sort_by_cached_key(|it| Reverse(Totals::of(it.resources.iter().map(|&at| &self.resources[at])).to_do));
        publishers
    }
}

impl<'a> Resource<'a> {
    fn new(check: &'a CheckRecord) -> Self {
        let mut title =
            check.name.as_ref().filter(|name| !name.trim().is_empty()).unwrap_or(&check.resource_id).clone();
        title.extend(check.member.iter().flat_map(|member| ["/", member]));
        let member = check.member.as_deref().unwrap_or_default();
        let page = format!("resources/{}.html", hash(&[&check.portal, &check.resource_id, member], 16));
        Self { check, title, page, findings: vec![], history: vec![], changes: vec![], family: None }
    }

    fn order(&self) -> impl Ord {
        (self.publisher(), self.dataset(), &self.title, &self.page)
    }

    pub fn publisher(&self) -> &'a str {
        self.check.publisher.as_deref().unwrap_or(if self.check.dataset_url.is_some() {
            "No publisher"
        } else {
            "Local files"
        })
    }

    pub fn dataset(&self) -> &'a str {
        self.check.dataset_title.as_deref().unwrap_or(&self.check.dataset)
    }

    /// Its title over its dataset's, linked to its page.
    pub fn link(&self) -> Value<'_> {
        Value { url: &self.check.url, ..Value::from(&*self.title).noted(self.dataset()).opening(&self.page) }
    }

    pub fn to_do(&self) -> impl Iterator<Item = &'a FindingRecord> {
        self.findings.iter().copied().filter(|finding| is_to_do(finding))
    }
}

/// What some resources add up to.
#[derive(Default)]
pub struct Totals {
    pub all: u64,
    pub usable: u64,
    pub broken: u64,
    pub unknown: u64,
    /// Errors, warnings and notes, each counted once for a rule in a resource.
    pub to_do: [u64; 3],
}

impl Totals {
    pub fn of<'a>(resources: impl IntoIterator<Item = &'a Resource<'a>>) -> Self {
        let mut totals = Self::default();
        let mut counted = HashSet::new();
        for resource in resources {
            totals.add(resource.check.verdict);
            // A host's finding stands with each of its resources, and is one thing to do.
            for finding in resource.to_do().filter(|&finding| counted.insert(task_of(finding))) {
                totals.to_do[finding.severity as usize] += 1;
            }
        }
        totals
    }

    pub fn add(&mut self, verdict: Verdict) {
        self.all += 1;
        *match verdict {
            Verdict::Ok => &mut self.usable,
            Verdict::Broken => &mut self.broken,
            Verdict::Unknown => &mut self.unknown,
        } += 1;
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

/// What the findings of one task have in common.
pub fn task_of(finding: &FindingRecord) -> impl Eq + Hash {
    (&finding.portal, finding.resource_key, &finding.host, &finding.rule, finding.severity)
}

/// How many tasks some findings come to. Notes are none.
pub fn count_tasks<'a>(findings: impl IntoIterator<Item = &'a FindingRecord>) -> usize {
    let tasks = findings.into_iter().filter(|finding| finding.severity != Severity::Note).map(task_of);
    tasks.collect::<HashSet<_>>().len()
}

fn is_to_do(finding: &FindingRecord) -> bool {
    finding.state != State::Fixed && finding.waiver.is_none()
}

/// What the report says of a finding. Only one that was mended is called fixed.
pub fn state_of(finding: &FindingRecord) -> &'static str {
    match (finding.state, finding.resolution) {
        (State::Fixed, Some(Resolution::Mended)) => "fixed",
        (State::Fixed, resolution) => resolution.map_or("ended", name),
        _ if finding.waiver.is_some() => "waived",
        (state, _) => name(state),
    }
}

/// A finding of a portal itself, in sentences.
pub fn alarm(finding: &FindingRecord) -> String {
    let FindingRecord { portal, rule, detail, fix, opened_at, .. } = finding;
    let detail = brief(detail.trim_end_matches('.'));
    format!("{rule} at {}, since {}: {detail}. {fix}", brief(portal), day(*opened_at))
}

/// The stable name of an enum's variant.
pub fn name(variant: impl Into<&'static str>) -> &'static str {
    variant.into()
}

pub fn day(time: Timestamp) -> String {
    time.strftime("%F").to_string()
}

/// A file name that recalls some outside text, is safe on any system, and is unique to the text within its group.
pub fn slug(text: &str, group: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut start: String = words.flat_map(|word| word.chars().chain(['-'])).take(40).collect();
    start.make_ascii_lowercase();
    start + &hash(&[text, group], 10)
}

fn hash(parts: &[&str], digits: usize) -> String {
    blake3::hash(parts.join("\0").as_bytes()).to_hex()[..digits].into()
}
