//! The lists of all resources, findings, changes and fields.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
};

use jhound_analyzer::Type;
use jhound_audit::{
    Resolution,
    report::{FindingRecord, PastChange},
};
use rayon::prelude::*;

use super::{
    Error,
    folder::Folder,
    index::{PlacedFinding, Publisher, Resource, SiteIndex, day, name, slug, state_of},
    list::{Chip, List},
    resource::Digests,
};
use crate::{
    html::{Column, Grid, Value, brief},
    human::{count, list, plural},
    profile::words,
};

/// A field of more resources than this gets a list of its own.
const UNFOLDED: usize = 40;
/// Above the findings, those with most to do.
const PUBLISHERS_NAMED: usize = 12;

pub fn write(site: &SiteIndex, digests: &Digests, folder: &Folder) -> Result<(), Error> {
    let lists: [&(dyn Fn() -> Result<(), Error> + Sync); _] = [
        &|| findings(site, folder),
        &|| fields(site, digests, folder),
        &|| resources(site, digests).write(folder),
        &|| changes(site).write(folder),
    ];
    lists.par_iter().try_for_each(|list| list())
}

fn resources<'a>(site: &'a SiteIndex, digests: &'a Digests) -> List<'a> {
    let rows = site.resources.iter().map(|it| {
        let profile = it.check.document_id.and_then(|id| digests.get(&id)).map(|digest| &digest.profile);
        let found = it.check.cause.map(name).or(profile.map(|profile| name(profile.kind)));
        let (rows, size) = profile.map(|it| (Value::count(it.row_count), Value::size(it.bytes))).unwrap_or_default();
        let findings = Value::count(it.to_do().count() as u64);
        [
            it.link(),
            it.check.publisher.as_deref().into(),
            name(it.check.verdict).into(),
            found.into(),
            rows,
            size,
            findings,
        ]
    });
    let found = Column::text("kind or cause").filter();

    let columns = [
        Column::resources("resource"),
        Column::text("publisher").filter(),
        Column::state("verdict").filter(),
        found,
        Column::number("rows"),
        Column::number("size"),
        Column::number("findings"),
    ];
    let lead = "Every resource, as its last check found it.".into();
    List {
        lead,
        searched_whole: true,
        ..List::new("lists/resources", "Resources", "Resources", Grid::new(columns, rows))
    }
}

/// Findings, each with its resource or else its host or its portal.
pub fn finding_grid<'a>(site: &'a SiteIndex, findings: impl Iterator<Item = PlacedFinding<'a>>) -> Grid<'a> {
    let rows = findings.map(|PlacedFinding { finding: it, resource }| {
        let resource = resource.map(|at| &site.resources[at]);
        let subject = resource.map_or_else(
            || Value::from(it.name.as_deref().or(it.host.as_deref()).unwrap_or(&it.portal)),
            Resource::link,
        );
        let state = state_of(it);
        let evidence = Value::from(&*it.detail).noted(it.path.as_deref().unwrap_or_default());
        let publisher = it.publisher.as_deref().into();
        let since = day(it.opened_at).into();
        [
            name(it.severity).into(),
            (&*it.rule).into(),
            subject,
            evidence,
            publisher,
            state.into(),
            since,
            it.finding_id.to_string().into(),
        ]
    });

    Grid::new(
        [
            Column::state("severity").filter(),
            Column::text("rule").filter(),
            Column::resources("resource"),
            Column::prose("evidence").with_notes("path"),
            Column::text("publisher").filter(),
            Column::state("state").filter(),
            Column::date("since"),
            Column::number("id"),
        ],
        rows,
    )
}

/// The name of the list of one rule, severity or state. Those are jhound's own words, but have been through a database.
pub fn finding_list(group: &str, key: &str) -> String {
    format!("lists/{group}-{}", key.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

/// The findings that share a severity, a rule or a state.
struct Selection<'a> {
    /// Which of the three they share.
    by: &'static str,
    value: &'a str,
    findings: Vec<PlacedFinding<'a>>,
}

impl<'a> Selection<'a> {
    /// What is to do, in a selection for each value that `value_of` gives.
    fn all_by(by: &'static str, site: &SiteIndex<'a>, value_of: fn(&'a FindingRecord) -> &'a str) -> Vec<Self> {
        let mut by_value: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for placed in site.to_do() {
            by_value.entry(value_of(placed.finding)).or_default().push(placed);
        }
        let mut all: Vec<_> = by_value.into_iter().map(|(value, findings)| Self { by, value, findings }).collect();
        all.sort_by_key(|selection| selection.findings[0].finding.severity);
        all
    }

    fn of_state(site: &SiteIndex<'a>, state: &'static str) -> Self {
        Self { by: "state", value: state, findings: site.in_state(state).collect() }
    }

    fn chip(&self) -> Chip<'a> {
        let text = format!("{} {}", self.value, count(self.findings.len() as u64));
        Chip { text: text.into(), list: Some(finding_list(self.by, self.value)) }
    }

    fn list(&self, site: &'a SiteIndex) -> List<'a> {
        let lead = match self.findings.first() {
            Some(first) if self.by == "rule" => first.finding.fix.clone(),
            _ => plural(self.findings.len() as u64, "finding") + ".",
        };
        let grid = finding_grid(site, self.findings.iter().copied());
        let title = format!("Findings: {}", self.value);
        List { lead, ..List::new(finding_list(self.by, self.value), "Findings", title, grid) }
    }
}

/// All findings, and a list for each severity, state and rule, which filters them where there is no JavaScript.
fn findings(site: &SiteIndex, folder: &Folder) -> Result<(), Error> {
    // The first page links to the first two, even when they are empty.
    let mut by_state = vec![Selection::of_state(site, "fixed"), Selection::of_state(site, "new")];
    let ended = [Resolution::Withdrawn, Resolution::Replaced, Resolution::Accepted];
    let ended = ended.map(|resolution| Selection::of_state(site, name(resolution)));
    by_state.extend(ended.into_iter().filter(|selection| !selection.findings.is_empty()));
    let groups = [
        ("severity", Selection::all_by("severity", site, |finding| name(finding.severity))),
        ("rule", Selection::all_by("rule", site, |finding| &finding.rule)),
        ("state", by_state),
    ];
    let mut chips = Vec::new();
    for (label, selections) in &groups {
        chips.push((*label, selections.iter().map(Selection::chip).collect()));
    }
    let to_do_list = |it: &Publisher| Chip {
        text: brief(it.name).into_owned().into(),
        list: Some(format!("publishers/{}", it.slug)),
    };
    chips.push(("publisher", site.publishers.iter().take(PUBLISHERS_NAMED).map(to_do_list).collect()));

    let to_do = words::severities(site.to_do().map(|placed| placed.finding.severity));
    let lead = if to_do.is_empty() { "Nothing is left to do.".into() } else { format!("{to_do}.") };
    let all = List::new("lists/findings", "Findings", "Findings", finding_grid(site, site.findings.iter().copied()));
    List { lead, chips: &chips, searched_whole: true, ..all }.write(folder)?;
    let selections = groups.par_iter().flat_map(|(_, selections)| selections);
    selections.try_for_each(|selection| List { chips: &chips, ..selection.list(site) }.write(folder))
}

pub fn change_grid<'a>(site: &'a SiteIndex, changes: impl Iterator<Item = &'a PastChange>) -> Grid<'a> {
    let rows = changes.map(|it| {
        let resource = site.find(it.resource_key, &it.member).map(|at| site.resources[at].link());
        let effect = crate::changes::effect(it.breaking);
        let old = it.old_value.as_deref().into();
        let new = it.new_value.as_deref().into();
        let publisher = it.publisher.as_deref().into();
        let change = Value::from(&*it.change).noted(it.path.as_deref().unwrap_or_default());
        let resource = resource.unwrap_or_else(|| it.name.as_deref().into());
        [effect.into(), change, resource, old, new, publisher, site.day_of_run(it.run_id).into()]
    });

    Grid::new(
        [
            Column::state("effect").filter(),
            Column::text("change").with_notes("path").filter(),
            Column::resources("resource"),
            Column::labelled("from"),
            Column::labelled("to"),
            Column::text("publisher").filter(),
            Column::date("seen"),
        ],
        rows,
    )
}

fn changes<'a>(site: &'a SiteIndex) -> List<'a> {
    let lead = "How resources differ from their last good version, the latest first.".into();
    let list = List::new("lists/changes", "Changes", "Changes", change_grid(site, site.snapshot.changes.iter()));
    List { lead, searched_whole: true, ..list }
}

/// Every name of a field in any document's rows, with the resources that have it.
fn fields(site: &SiteIndex, digests: &Digests, folder: &Folder) -> Result<(), Error> {
    let mut holders: HashMap<&str, Vec<(&Resource, Type)>> = HashMap::new();
    for resource in &site.resources {
        let fields = resource.check.document_id.and_then(|id| digests.get(&id)).into_iter().flat_map(|it| &it.fields);
        fields.for_each(|(field, kind)| holders.entry(field).or_default().push((resource, *kind)));
    }
    let mut holders: Vec<_> = holders.into_iter().collect();
    holders.sort_unstable_by_key(|(field, resources)| (Reverse(resources.len()), *field));

    let rows = holders.par_iter().map(|(field, resources)| {
        let how_many = Value::from(list(resources.iter().map(|(it, _)| &it.title), 1));
        let found_in = match &resources[..] {
            [(only, _)] => Value::from(&*only.title).opening(&only.page),
            few if few.len() <= UNFOLDED => {
                Value { links: few.iter().map(|(it, _)| (&*it.title, &*it.page)).collect(), ..how_many }
            }
            many => how_many.opening(write_holders(field, many, folder)?),
        };
        let types: BTreeSet<_> = resources.iter().map(|&(_, kind)| kind).collect();
        let types = types.into_iter().map(name).collect::<Vec<_>>().join(", ");
        Ok([(*field).into(), types.into(), Value::count(resources.len() as u64), found_in])
    });
    let columns =
        [Column::code("field"), Column::text("types"), Column::number("resources"), Column::prose("found in")];
    let grid = Grid::new(columns, rows.collect::<Result<Vec<_>, Error>>()?);
    let lead = "The fields of every document's rows, the commonest first.".into();
    List { lead, searched_whole: true, ..List::new("lists/fields", "Fields", "Fields", grid) }.write(folder)
}

/// Writes the list of the resources that have a field, and gives its page.
fn write_holders(field: &str, resources: &[(&Resource, Type)], folder: &Folder) -> Result<String, Error> {
    let rows = resources.iter().map(|(it, kind)| [it.link(), it.check.publisher.as_deref().into(), name(*kind).into()]);
    let grid = Grid::new(
        [Column::resources("resource"), Column::text("publisher").filter(), Column::text("type").filter()],
        rows,
    );
    let list = List::new(format!("lists/field-{}", slug(field, "")), "Fields", field, grid);
    let lead = format!("In the rows of {}.", plural(resources.len() as u64, "resource"));
    let page = format!("{}.html", list.name);
    List { above: "Field", lead, ..list }.write(folder).map(|()| page)
}
