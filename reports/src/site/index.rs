//! A snapshot's portals, publishers and resources, and the name of each one's page.

use std::{
    borrow::Cow,
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
};

use jhound_audit::report::{CheckRecord, PastRun, Snapshot, regular_runs};
use jhound_model::{CommandContext, ResourceKey, RunId, RunKind, Verdict};
use jiff::Timestamp;

use crate::html::{Column, Value, brief};

/// The letters of a file's name that recall what it is about.
const LONGEST_SLUG: usize = 40;

pub struct SiteIndex<'a> {
    pub snapshot: &'a Snapshot,
    pub commands: &'a CommandContext,
    /// In the order of their addresses.
    pub portals: Vec<Portal<'a>>,
    pub publishers: Vec<Publisher<'a>>,
    /// By publisher, then by name. The files of a zip stand together.
    pub resources: Vec<Resource<'a>>,
    /// How many of them each family has.
    pub family_sizes: HashMap<&'a str, usize>,
    by_key: HashMap<ResourceKey, Range<usize>>,
    /// By portal and title.
    by_title: HashMap<(&'a str, Option<&'a str>), usize>,
}

pub struct Portal<'a> {
    pub address: &'a str,
    /// No other portal of the report has it.
    pub short_name: String,
    /// Its recent runs, the oldest first.
    pub runs: Vec<&'a PastRun>,
    /// Those of them that are no trials.
    pub regular_runs: Vec<&'a PastRun>,
}

pub struct Publisher<'a> {
    pub name: &'a str,
    pub portal: usize,
    /// The name of its files, without an extension.
    pub slug: String,
    pub resources: Vec<usize>,
}

/// A resource, or one file of a zip.
pub struct Resource<'a> {
    pub check: &'a CheckRecord,
    pub portal: usize,
    pub publisher: usize,
    /// Another resource stands for its address where portals are pooled.
    pub is_repeat: bool,
}

impl<'a> SiteIndex<'a> {
    pub fn new(snapshot: &'a Snapshot, commands: &'a CommandContext) -> Self {
        let mut site = Self {
            snapshot,
            commands,
            portals: portals(snapshot),
            publishers: Vec::new(),
            resources: Vec::with_capacity(snapshot.checks.len()),
            family_sizes: HashMap::new(),
            by_key: HashMap::new(),
            by_title: HashMap::new(),
        };
        site.add_publishers();
        site.add_resources();
        site
    }

    /// The files of a publisher are named after the first title that its id had, so that a new title moves none.
    fn add_publishers(&mut self) {
        let mut slugs = HashMap::new();
        let mut taken = HashSet::new();
        let mut slug_of_title = HashMap::new();
        for known in &self.snapshot.publishers {
            let slug = slugs.entry((&known.portal, &known.publisher_id)).or_insert_with(|| {
                let is_free = taken.insert((&known.portal, &known.title));
                slug(&known.title, if is_free { &known.portal } else { &known.publisher_id })
            });
            slug_of_title.insert((&*known.portal, &*known.title), slug.clone());
        }

        let mut latest_first = Vec::from_iter(&self.snapshot.checks);
        latest_first.sort_by_key(|check| Reverse(check.checked_at));
        let of_resources = latest_first.into_iter().map(|check| (&*check.portal, check.publisher.as_deref()));
        // A link that is not JSON may have a finding too.
        let of_links = self.snapshot.other_findings.iter().filter(|finding| finding.resource_key.is_some());
        let mut by_slug = HashMap::new();
        for (address, title) in of_resources.chain(of_links.map(|it| (&*it.portal, it.publisher.as_deref()))) {
            if self.by_title.contains_key(&(address, title)) {
                continue;
            }
            let portal = self.portal_at(address);
            let name = title.unwrap_or(if self.portals[portal].is_local() { "Local files" } else { "No publisher" });
            let slug = slug_of_title.get(&(address, name)).cloned().unwrap_or_else(|| slug(name, address));
            let at = *by_slug.entry(slug.clone()).or_insert(self.publishers.len());
            if at == self.publishers.len() {
                self.publishers.push(Publisher { name, portal, slug, resources: Vec::new() });
            }
            self.by_title.insert((address, title), at);
        }
    }

    fn add_resources(&mut self) {
        // As `jhound sql NAME --pooled` chooses.
        let preference = |it: &CheckRecord| (Reverse(it.checked_at), it.verdict != Verdict::Ok, it.resource_key);
        let mut for_address: HashMap<&str, &CheckRecord> = HashMap::new();
        for check in &self.snapshot.checks {
            let chosen = for_address.entry(&check.url).or_insert(check);
            *chosen = std::cmp::min_by_key(*chosen, check, |it| preference(it));
        }
        for check in &self.snapshot.checks {
            let publisher = self.by_title[&(&*check.portal, check.publisher.as_deref())];
            let is_repeat = for_address[&*check.url].resource_key != check.resource_key;
            self.resources.push(Resource { check, portal: self.publishers[publisher].portal, publisher, is_repeat });
        }
        let publishers = &self.publishers;
        self.resources.sort_unstable_by_key(|it| {
            let check = it.check;
            (publishers[it.publisher].name, it.portal, it.dataset(), it.name(), &check.resource_id, &check.member)
        });
        for (at, resource) in self.resources.iter().enumerate() {
            self.by_key.entry(resource.check.resource_key).or_insert(at..at).end = at + 1;
            self.publishers[resource.publisher].resources.push(at);
            if let Some(family) = &resource.check.family_id {
                *self.family_sizes.entry(family).or_default() += 1;
            }
        }
    }

    /// Where the portal with this address is in [`portals`](Self::portals).
    pub fn portal_at(&self, address: &str) -> usize {
        self.portals.partition_point(|portal| portal.address < address).min(self.portals.len() - 1)
    }

    pub fn publisher_at(&self, portal: &'a str, title: Option<&'a str>) -> Option<usize> {
        self.by_title.get(&(portal, title)).copied()
    }

    /// Where a resource is, with each of its files if it is a zip.
    pub fn files_of(&self, key: ResourceKey) -> Range<usize> {
        self.by_key.get(&key).cloned().unwrap_or_default()
    }

    /// A resource by its key and its name in a zip. What is said of a whole zip, or a lost file, goes to its first.
    pub fn find(&self, key: ResourceKey, member: Option<&str>) -> Option<usize> {
        let files = self.files_of(key);
        let own = self.resources[files.clone()].binary_search_by_key(&member, |it| it.check.member.as_deref());
        (!files.is_empty()).then(|| files.start + own.unwrap_or_default())
    }

    pub fn is_news(&self, run: RunId) -> bool {
        self.snapshot.news_runs.binary_search(&run).is_ok()
    }

    pub fn day_of_run(&self, id: RunId) -> String {
        let runs = &self.snapshot.runs;
        runs.binary_search_by_key(&id, |run| run.run_id).map(|at| day(runs[at].started_at)).unwrap_or_default()
    }

    /// Whether the report is of the user's own files alone.
    pub fn is_local(&self) -> bool {
        self.portals.iter().all(Portal::is_local)
    }

    pub fn has_many_portals(&self) -> bool {
        self.portals.len() > 1
    }

    /// The column by which every list can be narrowed to one portal.
    pub fn portal_column(&self) -> Column<'static> {
        let column = Column::text("portal").filter();
        if self.has_many_portals() { column } else { column.hidden() }
    }

    pub fn portal_value(&self, portal: usize) -> Value<'_> {
        Value::from(&*self.portals[portal].short_name)
    }

    /// The value of a hidden [portal column](Self::portal_column), for a row that is of several portals.
    pub fn portals_value(&self, portals: impl IntoIterator<Item = usize>) -> Value<'_> {
        let mut portals = Vec::from_iter(portals);
        portals.sort_unstable();
        portals.dedup();
        let names: Vec<_> = portals.into_iter().map(|portal| &*self.portals[portal].short_name).collect();
        names.iter().fold(names.join(", ").into(), |value: Value, &name| value.chosen_by(name, name))
    }

    pub fn publisher_column(&self) -> Column<'static> {
        let column = Column::text("publisher").filter();
        if self.is_local() { column.hidden() } else { column }
    }

    /// Publishers of one name on two portals are two choices.
    pub fn publisher_value(&self, publisher: usize) -> Value<'_> {
        let Publisher { name, portal, slug, .. } = &self.publishers[publisher];
        let mut label = Cow::from(*name);
        if self.has_many_portals() {
            label = format!("{} ({})", brief(name), self.portals[*portal].short_name).into();
        }
        Value::from(*name).chosen_by(slug, label)
    }
}

fn portals(snapshot: &Snapshot) -> Vec<Portal<'_>> {
    let mut runs: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for run in &snapshot.runs {
        runs.entry(&run.portal).or_default().push(run);
    }
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for name in runs.keys().flat_map(|address| HashSet::from(names_of(address))) {
        *uses.entry(name).or_default() += 1;
    }
    let portal = |(address, runs): (_, Vec<_>)| {
        let short_name = names_of(address).into_iter().find(|name| uses[name] == 1).unwrap_or(address);
        Portal { address, short_name: brief(short_name).into(), regular_runs: regular_runs(&runs), runs }
    };
    runs.into_iter().map(portal).collect()
}

/// What a portal may be called, the shortest first: its host or its folder, then all but its scheme.
fn names_of(address: &str) -> [&str; 2] {
    match address.split_once("://") {
        Some((_, rest)) => {
            let rest = rest.trim_start_matches("www.");
            [rest.split('/').next().unwrap_or(rest), rest]
        }
        None => [address.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or(address), address],
    }
}

impl Portal<'_> {
    pub fn is_local(&self) -> bool {
        self.runs.iter().all(|run| run.kind == RunKind::Profile)
    }

    pub fn page(&self) -> String {
        format!("portals/{}.html", slug(names_of(self.address)[0], self.address))
    }

    /// What narrows a list to this portal, after the `#` of the list's address.
    pub fn filter(&self) -> String {
        filter("portal", &self.short_name)
    }
}

impl Publisher<'_> {
    pub fn file(&self, extension: &str) -> String {
        format!("publishers/{}.{extension}", self.slug)
    }
}

impl<'a> Resource<'a> {
    pub fn name(&self) -> &'a str {
        self.check.name.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or(&self.check.resource_id)
    }

    /// Its name, and its own in a zip.
    pub fn title(&self) -> Cow<'a, str> {
        self.check.member.as_ref().map_or(self.name().into(), |member| format!("{}/{member}", self.name()).into())
    }

    pub fn dataset(&self) -> &'a str {
        self.check.dataset_title.as_deref().unwrap_or(&self.check.dataset)
    }

    pub fn page(&self) -> String {
        let CheckRecord { portal, resource_id, member, .. } = self.check;
        format!("resources/{}.html", hash(&[portal, resource_id, member.as_deref().unwrap_or_default()], 16))
    }

    /// Its title over its dataset's, linked to its page.
    pub fn link(&self) -> Value<'a> {
        let value = Value { text: self.title(), url: &self.check.url, ..Value::default() };
        value.noted(self.dataset()).opening(self.page())
    }
}

/// What narrows a list to one value of a column, after the `#` of the list's address.
pub fn filter(column: &str, key: &str) -> String {
    url::form_urlencoded::Serializer::new(String::new()).append_pair(column, key).finish()
}

/// The stable name of an enum's variant.
pub fn name(variant: impl Into<&'static str>) -> &'static str {
    variant.into()
}

pub fn day(time: Timestamp) -> String {
    time.strftime("%F").to_string()
}

/// A file name that recalls some outside text, is safe on any system, and is unique to the text within its group.
fn slug(text: &str, group: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut start: String = words.flat_map(|word| word.chars().chain(['-'])).take(LONGEST_SLUG).collect();
    start.make_ascii_lowercase();
    start + &hash(&[text, group], 10)
}

fn hash(parts: &[&str], digits: usize) -> String {
    blake3::hash(parts.join("\0").as_bytes()).to_hex()[..digits].into()
}
