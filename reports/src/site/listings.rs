//! The lists of all resources, findings, changes and fields.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
};

use jhound_analyzer::Type;
use jhound_store::{PastChange, Standing, State};
use rayon::prelude::*;

use super::{
    Error,
    catalogue::{Catalogue, Publisher, Resource, day, is_to_do, name, slug},
    folder::Folder,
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

pub fn write(site: &Catalogue, digests: &Digests, folder: &Folder) -> Result<(), Error> {
    let lists: [&(dyn Fn() -> Result<(), Error> + Sync); _] = [
        &|| findings(site, folder),
        &|| fields(site, digests, folder),
        &|| resources(site, digests).write(folder),
        &|| changes(site).write(folder),
    ];
    lists.par_iter().try_for_each(|list| list())
}

fn resources<'a>(site: &'a Catalogue, digests: &'a Digests) -> List<'a> {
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
    let [publisher, found] = ["publisher", "kind or cause"].map(|title| Column::text(title).filter());
    let [row_count, size, findings] = ["rows", "size", "findings"].map(Column::number);
    let columns =
        [Column::resources("resource"), publisher, Column::state("verdict").filter(), found, row_count, size, findings];
    let lead = "Every resource, as its last check found it.".into();
    List {
        lead,
        searched_whole: true,
        ..List::new("lists/resources", "Resources", "Resources", Grid::new(columns, rows))
    }
}

/// Findings, each with its resource or else its host.
pub fn finding_grid<'a>(
    site: &'a Catalogue,
    findings: impl Iterator<Item = (&'a Standing, Option<usize>)>,
) -> Grid<'a> {
    let rows = findings.map(|(it, resource)| {
        let resource = resource.map(|at| &site.resources[at]);
        let subject = resource.map_or_else(|| it.host.as_deref().into(), Resource::link);
        let state = if it.waiver.is_some() && it.state != State::Fixed { "waived" } else { name(it.state) };
        let evidence = Value::from(&*it.detail).noted(it.path.as_deref().unwrap_or_default());
        let (publisher, since) =
            (resource.and_then(|it| it.check.publisher.as_deref()).into(), day(it.opened_at).into());
        [name(it.severity).into(), (&*it.rule).into(), subject, evidence, publisher, state.into(), since]
    });
    let [severity, state] = ["severity", "state"].map(|title| Column::state(title).filter());
    let [rule, publisher] = ["rule", "publisher"].map(|title| Column::text(title).filter());
    let (subject, evidence) = (Column::resources("resource"), Column::prose("evidence").with_notes("path"));
    Grid::new([severity, rule, subject, evidence, publisher, state, Column::date("since")], rows)
}

/// The name of the list of one rule, severity or state. Those are jhound's own words, but have been through a database.
pub fn finding_list(group: &str, key: &str) -> String {
    format!("lists/{group}-{}", key.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

/// All findings, and a list for each severity, state and rule, which filters them where there is no JavaScript.
fn findings(site: &Catalogue, folder: &Folder) -> Result<(), Error> {
    let mut groups = [("severity", BTreeMap::new()), ("rule", BTreeMap::new()), ("state", BTreeMap::new())];
    groups[2].1.extend([State::New, State::Fixed].map(|state| (name(state), Vec::new())));
    for &entry @ (finding, _) in &site.findings {
        if is_to_do(finding) {
            groups[0].1.entry(name(finding.severity)).or_default().push(entry);
            groups[1].1.entry(&finding.rule).or_default().push(entry);
        }
        if finding.waiver.is_none() {
            groups[2].1.entry(name(finding.state)).and_modify(|of_state| of_state.push(entry));
        }
    }
    let mut chips = Vec::from(groups.each_ref().map(|(group, lists)| {
        let chip = |(key, all): (&&str, &Vec<_>)| Chip {
            text: format!("{key} {}", count(all.len() as u64)).into(),
            list: Some(finding_list(group, key)),
        };
        let mut lists: Vec<_> = lists.iter().collect();
        lists.sort_by_key(|(_, all)| all.first().filter(|_| *group != "state").map(|(finding, _)| finding.severity));
        (*group, lists.into_iter().map(chip).collect())
    }));
    let to_do_list = |it: &Publisher| Chip {
        text: brief(it.name).into_owned().into(),
        list: Some(format!("publishers/{}", it.slug)),
    };
    chips.push(("publisher", site.publishers.iter().take(PUBLISHERS_NAMED).map(to_do_list).collect()));

    let to_do = words::severities(site.findings.iter().filter(|it| is_to_do(it.0)).map(|it| it.0.severity));
    let lead = if to_do.is_empty() { "Nothing is left to do.".into() } else { format!("{to_do}.") };
    let all = List::new("lists/findings", "Findings", "Findings", finding_grid(site, site.findings.iter().copied()));
    List { lead, chips: &chips, searched_whole: true, ..all }.write(folder)?;
    groups.par_iter().flat_map(|(group, lists)| lists.par_iter().map(move |list| (group, list))).try_for_each(
        |(group, (key, all))| {
            let fix = all.first().filter(|_| *group == "rule").map(|(finding, _)| finding.fix.clone());
            let lead = fix.unwrap_or_else(|| plural(all.len() as u64, "finding") + ".");
            let list = List::new(
                finding_list(group, key),
                "Findings",
                format!("Findings: {key}"),
                finding_grid(site, all.iter().copied()),
            );
            List { lead, chips: &chips, ..list }.write(folder)
        },
    )
}

pub fn change_grid<'a>(site: &'a Catalogue, changes: impl Iterator<Item = &'a PastChange>) -> Grid<'a> {
    let rows = changes.map(|it| {
        let resource = site.find(it.resource_key, &it.member).map(|at| site.resources[at].link());
        let effect = crate::changes::effect(it.breaking);
        let [old, new, publisher] = [&it.old_value, &it.new_value, &it.publisher].map(|text| text.as_deref().into());
        let change = Value::from(&*it.change).noted(it.path.as_deref().unwrap_or_default());
        let resource = resource.unwrap_or_else(|| it.name.as_deref().into());
        [effect.into(), change, resource, old, new, publisher, site.day_of_run(it.run_id).into()]
    });
    let (effect, change) = (Column::state("effect").filter(), Column::text("change").with_notes("path").filter());
    let (resource, publisher) = (Column::resources("resource"), Column::text("publisher").filter());
    Grid::new(
        [effect, change, resource, Column::labelled("from"), Column::labelled("to"), publisher, Column::date("seen")],
        rows,
    )
}

fn changes<'a>(site: &'a Catalogue) -> List<'a> {
    let lead = "How resources differ from their last good version, the latest first.".into();
    let list = List::new("lists/changes", "Changes", "Changes", change_grid(site, site.snapshot.changes.iter()));
    List { lead, searched_whole: true, ..list }
}

/// Every name of a field in any document's rows, with the resources that have it.
fn fields(site: &Catalogue, digests: &Digests, folder: &Folder) -> Result<(), Error> {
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
    let (lead, page) =
        (format!("In the rows of {}.", plural(resources.len() as u64, "resource")), format!("{}.html", list.name));
    List { above: "Field", lead, ..list }.write(folder).map(|()| page)
}
