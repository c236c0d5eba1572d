//! The page of each resource.

use std::fmt::Write;

use askama::Template;
use jhound_analyzer::Profile;
use jhound_audit::{
    Category,
    report::{FindingRecord, PastChange, PastCheck},
};
use jhound_model::Cause;

use super::{
    Error,
    folder::Folder,
    index::{Resource, SiteIndex, day, name},
    tasks::{self, Standing, rule_value},
};
use crate::{
    html::{self, Column, Grid, InSite, ProfilePage, Room, Value, brief},
    human::{count, percent, plural},
    profile::{self, words},
};

/// A report has thousands of these pages, so each is kept small. A document with more fields gets a CSV file of all.
const ROOM: Room = Room { fields: 100, unfolding: 24 };
/// The findings, changes or stretches of history on a page.
const MOST_ROWS: usize = 40;
/// The findings of one rule, which are much alike.
const MOST_OF_A_RULE: usize = 5;

/// What has happened to a resource.
pub struct Past<'a> {
    pub findings: Vec<&'a FindingRecord>,
    /// The oldest first.
    pub history: Vec<&'a PastCheck>,
    pub changes: &'a [&'a PastChange],
}

pub fn write(
    site: &SiteIndex,
    it: &Resource,
    profile: Option<&Profile>,
    past: Past,
    folder: &Folder,
) -> Result<(), Error> {
    let check = it.check;
    let page = it.page();
    let status = check.http_status.map(|status| format!("HTTP {status}"));
    let served = [Some(day(check.checked_at)), status, check.content_type.as_deref().map(Into::into)];
    let mut actual = vec![("checked", Vec::from_iter(served.into_iter().flatten()).join(", ").into())];
    match profile {
        Some(profile) => actual.extend(html::document_facts(profile)),
        None => actual.extend([("content", check.actual_format.as_deref().into()), ("cause", cause(check.cause))]),
    }
    if let Some(id) = check.family_id.as_deref().filter(|id| site.family_sizes[id] > 1) {
        let size = format!("{id}, of {}", plural(site.family_sizes[id] as u64, "document"));
        actual.push(("family", Value::from(size).opening(format!("families/{id}.html"))));
    }
    if let Some(profile) = profile.filter(|it| words::field_lists(it).any(|(_, fields)| fields.len() > ROOM.fields)) {
        let csv = page.replace(".html", ".csv");
        folder.write(&csv, &(profile::csv_headings() + &profile::csv(&it.title(), profile)))?;
        actual.push(("fields", Value::from("Download CSV").opening(csv)));
    }
    let source = if check.dataset_url.is_some() { "Declared" } else { "Source" };
    let mut facts = vec![(source, declared(site, it)), ("Actual", actual)];
    facts.iter_mut().for_each(|(_, lines)| lines.retain(|(_, value)| !value.text.is_empty()));

    let grids = [
        ("Findings", findings(site, it, past.findings)),
        ("Changes", changes(site, past.changes)),
        ("History", history(site, &past.history)),
    ];
    let grids = grids.into_iter().filter(|(_, grid)| !grid.is_empty());
    let mut tables: Vec<_> = grids.map(|(heading, grid)| (heading, grid.without_empty_columns().html())).collect();
    tables.extend(Course::of(site, &past.history).map(|course| ("Over time", html::render(&course))));

    let answer = profile.map_or_else(|| check.detail.as_deref().unwrap_or_default().into(), words::answer);
    let title = it.title();
    let body = ProfilePage {
        above: brief(it.dataset()),
        title: brief(&title),
        verdict: check.verdict.into(),
        answer: brief(&answer),
        facts,
        tables,
        document: &profile.map(|profile| html::document(profile, ROOM)).unwrap_or_default(),
    };
    folder.write(&page, &html::page(&title, Some(InSite { root: "../", tab: "Resources" }), &body))
}

fn cause(cause: Option<Cause>) -> Value<'static> {
    cause.map(|cause| format!("{} ({cause})", tasks::title(name(cause)))).into()
}

fn declared<'a>(site: &'a SiteIndex, it: &Resource<'a>) -> Vec<(&'static str, Value<'a>)> {
    let check = it.check;
    let mut lines = vec![
        ("format", check.declared_format.as_deref().into()),
        ("address", Value::from(&*check.url).linking(Some(&check.url))),
        ("dataset", Value::from(it.dataset()).linking(check.dataset_url.as_deref())),
        ("publisher", Value::from(check.publisher.as_deref()).opening(site.publishers[it.publisher].file("html"))),
        ("contact", check.contact.as_deref().into()),
    ];
    if site.has_many_portals() {
        lines.push(("portal", site.portal_value(it.portal).opening(site.portals[it.portal].page())));
    }
    if check.visibility.is_private() {
        lines.push(("visibility", "private".into()));
    }
    lines
}

/// Its own findings, and that of its host if it could not be reached.
fn findings<'a>(site: &SiteIndex<'a>, it: &Resource, mut findings: Vec<&'a FindingRecord>) -> Grid<'a> {
    if it.check.cause.is_some_and(Cause::is_outage) {
        let of_hosts = site.snapshot.other_findings.iter().filter(|finding| finding.category == Category::Host);
        findings.extend(
            of_hosts.filter(|of| *of.portal == *it.check.portal && of.host.as_deref() == it.check.host.as_deref()),
        );
    }
    let kind = |it: &'a FindingRecord| (Standing::of(site, it).max(Standing::Open), it.severity, &it.rule);
    findings.sort_by_key(|it| kind(it));
    let row = |(nth, &it): (usize, &&'a FindingRecord)| {
        let advice = it.waiver.as_ref().map_or_else(|| it.fix.clone(), |reason| format!("Waived: {reason}"));
        let standing = Standing::of(site, it);
        let is_advised = nth == 0 && standing <= Standing::Waived;
        [
            name(it.severity).into(),
            if nth == 0 { rule_value(&it.rule) } else { Value::default() },
            Value::from(&*it.detail).noted(if is_advised { advice } else { String::new() }),
            standing.name().into(),
            day(tasks::since(it)).into(),
            it.finding_id.to_string().into(),
        ]
    };
    let alike = findings.chunk_by(|a, b| kind(a) == kind(b));
    let rows = alike.flat_map(|alike| alike.iter().take(MOST_OF_A_RULE).enumerate().map(row)).take(MOST_ROWS);
    let columns = [
        Column::state("severity"),
        Column::prose("rule"),
        Column::prose("evidence"),
        Column::state("state"),
        Column::date("since"),
        Column::number("id"),
    ];
    Grid::new(columns, rows).first_of(findings.len())
}

fn changes<'a>(site: &SiteIndex, changes: &[&'a PastChange]) -> Grid<'a> {
    let rows = changes.iter().take(MOST_ROWS).map(|it| {
        [
            crate::changes::effect(it.breaking).into(),
            rule_value(&it.change),
            it.path.as_deref().into(),
            it.old_value.as_deref().into(),
            it.new_value.as_deref().into(),
            site.day_of_run(it.run_id).into(),
        ]
    });
    let columns = [
        Column::state("effect"),
        Column::prose("change"),
        Column::code("field"),
        Column::labelled("from"),
        Column::labelled("to"),
        Column::date("seen"),
    ];
    Grid::new(columns, rows).first_of(changes.len())
}

/// A line for each stretch of runs that had the same verdict, the latest first. One run makes no history.
fn history<'a>(site: &SiteIndex, checks: &[&PastCheck]) -> Grid<'a> {
    let stretches: Vec<_> = checks.chunk_by(|a, b| a.cause == b.cause).rev().filter(|_| checks.len() > 1).collect();
    let rows = stretches.iter().take(MOST_ROWS).map(|same| {
        let first = same[0];
        let last = same[same.len() - 1];
        let found = last.row_count.map_or_else(|| cause(last.cause), |rows| plural(rows, "row").into());
        [
            name(first.verdict).into(),
            found,
            site.day_of_run(first.run_id).into(),
            site.day_of_run(last.run_id).into(),
            count(same.len() as u64).into(),
        ]
    });
    let columns = [
        Column::state("verdict"),
        Column::text("found"),
        Column::date("from"),
        Column::date("to"),
        Column::number("runs"),
    ];
    Grid::new(columns, rows).first_of(stretches.len())
}

/// How a resource's rows and nulls have gone, run by run.
#[derive(Template)]
#[template(path = "course.html")]
struct Course {
    lines: [Line; 2],
}

struct Line {
    title: &'static str,
    /// In per cent of the chart, from its top left.
    points: String,
    first: String,
    last: String,
}

impl Course {
    /// None unless the resource has had two versions.
    fn of(site: &SiteIndex, checks: &[&PastCheck]) -> Option<Self> {
        let usable: Vec<_> = checks.iter().copied().filter(|check| check.row_count.is_some()).collect();
        usable.iter().find(|check| check.document_id != usable[0].document_id)?;
        let line = |title, height: fn(&PastCheck) -> f64, spelled: fn(&PastCheck) -> String| {
            let tallest = usable.iter().map(|check| height(check)).fold(f64::MIN_POSITIVE, f64::max);
            let mut points = String::new();
            for (at, check) in usable.iter().enumerate() {
                let _ =
                    write!(points, "{},{:.0} ", at * 100 / (usable.len() - 1), 100.0 - height(check) / tallest * 100.0);
            }
            let end = |check: &PastCheck| format!("{}: {}", site.day_of_run(check.run_id), spelled(check));
            Line { title, points, first: end(usable[0]), last: end(usable[usable.len() - 1]) }
        };
        let rows = line("Rows", |it| it.row_count.unwrap_or(0) as f64, |it| plural(it.row_count.unwrap_or(0), "row"));
        let nulls = line(
            "Nulls among all values",
            |it| it.null_count.unwrap_or(0) as f64 / it.value_count.unwrap_or(0).max(1) as f64,
            |it| percent(it.null_count.unwrap_or(0), it.value_count.unwrap_or(0).max(1)),
        );
        Some(Self { lines: [rows, nulls] })
    }
}
