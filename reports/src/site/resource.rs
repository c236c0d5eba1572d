//! The page of each resource.

use std::collections::HashMap;

use jhound_analyzer::{Profile, Type};
use jhound_audit::report::PastCheck;
use jhound_model::DocumentId;
use rayon::prelude::*;

use super::{
    Error,
    folder::Folder,
    index::{Resource, SiteIndex, day, name, slug, state_of},
};
use crate::{
    html::{self, Column, Grid, InSite, ProfilePage, Value, brief},
    human::{count, plural},
    profile::{self, words},
};

/// The fields on a page. Its CSV file has all.
const MOST_FIELDS: usize = 1000;
/// The findings, changes or stretches of history on a page.
const MOST_ROWS: usize = 300;

pub type Digests = HashMap<DocumentId, Digest>;

/// What the lists need of a profile once its page is written.
pub struct Digest {
    /// Without its fields and findings.
    pub profile: Profile,
    /// The name and the commonest type of each field of the rows.
    pub fields: Vec<(String, Type)>,
}

impl Digest {
    pub fn of(profile: Profile) -> Self {
        let commonest = |counts: &jhound_analyzer::Counts| {
            counts.types().into_iter().map(|(kind, _)| kind).find(|&kind| kind != Type::Null).unwrap_or(Type::Null)
        };
        let fields = profile.row_fields().map(|field| (words::label(field).into(), commonest(&field.counts))).collect();
        Self { profile: Profile { fields: vec![], columns: vec![], findings: vec![], ..profile }, fields }
    }
}

/// Writes the pages of all resources that hold a document.
pub fn write_documented(site: &SiteIndex, id: DocumentId, profile: &Profile, folder: &Folder) -> Result<(), Error> {
    let document = html::document(profile, MOST_FIELDS);
    site.by_document[&id].par_iter().map(|&at| &site.resources[at]).try_for_each(|resource| {
        let csv = resource.page.replace(".html", ".csv");
        folder.write(&csv, &(profile::csv_headings() + &profile::csv(&resource.check.url, profile)))?;
        let mut actual = html::document_facts(profile);
        actual.extend(resource.family.map(|family| {
            let size = format!("{}, of {}", family.id, plural(family.members.len() as u64, "document"));
            ("family", Value::from(size).opening(format!("families/{}.html", family.id)))
        }));
        actual.push(("fields", Value::from("Download CSV").opening(csv)));
        folder.write(&resource.page, &page(site, resource, Some((profile, &document)), actual))
    })
}

/// Writes the pages of the others.
pub fn write_failed(site: &SiteIndex, folder: &Folder) -> Result<(), Error> {
    site.resources.par_iter().filter(|resource| resource.check.document_id.is_none()).try_for_each(|resource| {
        let check = resource.check;
        let actual = [("content", check.actual_format.as_deref()), ("cause", check.cause.map(name))];
        let actual = actual.map(|(label, text)| (label, text.into())).into();
        folder.write(&resource.page, &page(site, resource, None, actual))
    })
}

fn page<'a>(
    site: &SiteIndex,
    resource: &'a Resource,
    document: Option<(&Profile, &str)>,
    actual: Vec<(&'static str, Value<'a>)>,
) -> String {
    let check = resource.check;
    let profile = document.map(|(profile, _)| profile);
    let answer = profile.map_or_else(|| check.detail.clone().unwrap_or_default(), words::answer);
    let to_do = slug(resource.publisher(), &check.portal);
    let declared = vec![
        ("format", check.declared_format.as_deref().into()),
        ("address", Value::from(&*check.url).linking(Some(&check.url))),
        ("dataset", Value::from(resource.dataset()).linking(check.dataset_url.as_deref())),
        ("publisher", Value::from(check.publisher.as_deref()).opening(format!("publishers/{to_do}.html"))),
        ("contact", check.contact.as_deref().into()),
        ("visibility", check.visibility.is_private().then_some("private").into()),
    ];
    let status = check.http_status.map(|status| format!("HTTP {status}"));
    let served = [Some(day(check.checked_at)), status, check.content_type.clone()].into_iter().flatten();
    let actual = [("checked", served.collect::<Vec<_>>().join(", ").into())].into_iter().chain(actual).collect();
    let mut facts =
        vec![(if check.dataset_url.is_some() { "Declared" } else { "Source" }, declared), ("Actual", actual)];
    facts.iter_mut().for_each(|(_, lines)| lines.retain(|(_, value)| !value.text.is_empty()));

    let tables = [("Findings", findings(resource, profile)), ("Changes", changes(site, resource))];
    let tables = tables.into_iter().chain([("History", history(site, &resource.history))]);
    let tables = tables.filter(|(_, grid)| !grid.rows.is_empty());
    let body = ProfilePage {
        above: brief(resource.dataset()),
        title: brief(&resource.title),
        verdict: check.verdict.into(),
        answer: brief(&answer),
        facts,
        tables: tables.map(|(heading, grid)| (heading, grid.table("../", MOST_ROWS))).collect(),
        document: document.map_or("", |(_, html)| html),
    };
    html::page(&resource.title, Some(InSite { root: "../", tab: "Resources" }), &body)
}

fn findings<'a>(resource: &'a Resource, profile: Option<&'a Profile>) -> Grid<'a> {
    let short = |path| profile.map_or(path, |profile| words::short_path(profile, path));
    let rows = resource.findings.iter().map(|it| {
        let fix = it.waiver.as_ref().map_or_else(|| Value::from(&*it.fix), |reason| format!("Waived: {reason}").into());
        let severity = name(it.severity).into();
        let path = it.path.as_deref().map(short).into();
        [severity, (&*it.rule).into(), path, (&*it.detail).into(), fix, state_of(it).into(), day(it.opened_at).into()]
    });

    Grid::new(
        [
            Column::state("severity"),
            Column::text("rule"),
            Column::code("field"),
            Column::prose("evidence"),
            Column::prose("fix"),
            Column::state("state"),
            Column::date("since"),
        ],
        rows,
    )
}

fn changes<'a>(site: &SiteIndex, resource: &'a Resource) -> Grid<'a> {
    let rows = resource.changes.iter().map(|it| {
        let effect = crate::changes::effect(it.breaking);
        let path = it.path.as_deref().into();
        let old = it.old_value.as_deref().into();
        let new = it.new_value.as_deref().into();
        [effect.into(), (&*it.change).into(), path, old, new, site.day_of_run(it.run_id).into()]
    });

    Grid::new(
        [
            Column::state("effect"),
            Column::text("change"),
            Column::code("field"),
            Column::labelled("from"),
            Column::labelled("to"),
            Column::date("seen"),
        ],
        rows,
    )
}

/// A line for each stretch of runs that saw the same, the latest first. One run makes no history.
fn history<'a>(site: &SiteIndex, checks: &[&PastCheck]) -> Grid<'a> {
    let stretches = checks.chunk_by(|a, b| (a.cause, a.document_id) == (b.cause, b.document_id));
    let rows = stretches.rev().filter(|_| checks.len() > 1).map(|same| {
        let first = same[0];
        let last = same[same.len() - 1];
        let what = first.cause.map(|it| it.to_string()).or(first.row_count.map(|rows| plural(rows, "row")));
        let from = site.day_of_run(first.run_id).into();
        let to = site.day_of_run(last.run_id).into();
        [name(first.verdict).into(), what.into(), from, to, count(same.len() as u64).into()]
    });

    Grid::new(
        [
            Column::state("verdict"),
            Column::text("found"),
            Column::date("from"),
            Column::date("to"),
            Column::number("runs"),
        ],
        rows,
    )
}
