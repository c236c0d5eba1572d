//! Each publisher's to-do list: one file that can be forwarded, and the same as Markdown and as CSV.

use std::{
    borrow::Cow,
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashSet},
    iter,
};

use askama::Template;
use jhound_analyzer::Severity;
use jiff::Timestamp;
use rayon::prelude::*;

use super::{
    Error, Site,
    index::{Publisher, day, name},
    list::List,
    table::Table,
    tasks::{Standing, Subject, Task, Totals, title},
};
use crate::{
    csv,
    html::{self, Column, Grid, Value, brief},
    human::{list, plural},
    markdown::{escape, link},
};

/// The rows of one page, which keep it to about 1.5 MB, so that it can be sent by e-mail. The gravest take first.
const MOST_ROWS: usize = 1500;
/// What each part of the page is given, however many rows the graver ones have.
const FEWEST_ROWS_EACH: usize = 5;
const MOST_CONTACTS: usize = 5;

/// One thing to do, and the resources to do it to.
struct Part<'a> {
    /// Its severity, or why it has none.
    label: &'static str,
    title: String,
    code: &'a str,
    fix: Cow<'a, str>,
    items: Vec<Item<'a>>,
}

/// A resource in a part.
struct Item<'a> {
    name: Cow<'a, str>,
    url: &'a str,
    dataset: &'a str,
    dataset_url: Option<&'a str>,
    detail: &'a str,
    /// None for a link that is of no use, and has no finding yet.
    task: Option<&'a Task>,
}

impl Part<'_> {
    fn size(&self) -> String {
        plural(self.items.len() as u64, "resource")
    }
}

#[derive(Template)]
#[template(path = "publisher.html")]
struct Page<'a> {
    portal: &'a str,
    publisher: &'a Publisher<'a>,
    lead: &'a str,
    /// Each with its table.
    parts: Vec<(&'a Part<'a>, String)>,
    is_cut: bool,
}

/// For each publisher, the tasks that are to do or waived. That of a host is in the list of each that it concerns.
pub fn tasks_of_each<'a>(site: &'a Site) -> Vec<Vec<&'a Task>> {
    let mut all = vec![Vec::new(); site.publishers.len()];
    for task in site.tasks().iter().filter(|it| it.standing <= Standing::Waived && it.severity != Severity::Note) {
        let of_resources = task.resources().iter().map(|&at| site.resources[at].publisher);
        for publisher in BTreeSet::from_iter(of_resources.chain(task.publisher)) {
            all[publisher].push(task);
        }
    }
    all
}

fn totals(site: &Site, publisher: &Publisher, tasks: &[&Task]) -> Totals {
    let mut totals = Totals::default();
    publisher.resources.iter().for_each(|&at| totals.add_resource(site.resources[at].check.verdict));
    tasks.iter().for_each(|task| totals.add_task(task));
    totals
}

/// The publishers that have a resource or a task, those with most to mend first.
pub fn ranked(site: &Site, tasks: &[Vec<&Task>]) -> Vec<(usize, Totals)> {
    let all = site.publishers.iter().zip(tasks).map(|(publisher, tasks)| totals(site, publisher, tasks)).enumerate();
    let mut ranked: Vec<_> = all.filter(|&(at, totals)| totals.all > 0 || !tasks[at].is_empty()).collect();
    ranked.sort_by_key(|&(at, totals)| (Reverse(totals.burden()), &site.publishers[at].slug));
    ranked
}

/// The publishers side by side.
pub fn table<'a>(site: &'a Site, ranked: &'a [(usize, Totals)]) -> Table<'a> {
    let columns = [
        Column::text("publisher"),
        site.portal_column(),
        Column::number("resources"),
        Column::number("usable"),
        Column::number("of no use"),
        Column::number("errors"),
        Column::number("warnings"),
        Column::text("contact").hidden(),
        Column::text("file").hidden(),
    ];
    Table::new("publishers", columns, ranked.len(), |row| {
        let (at, totals) = ranked[row];
        let publisher = &site.publishers[at];
        [
            Value::from(publisher.name).opening(publisher.file("html")),
            site.portal_value(publisher.portal),
            Value::count(totals.all),
            Value::share(totals.usable, totals.all),
            Value::count(totals.broken + totals.unknown),
            Value::count(totals.errors),
            Value::count(totals.warnings),
            contacts(site, publisher).join("; ").into(),
            publisher.file("html").into(),
        ]
    })
}

/// The commonest first.
fn contacts<'a>(site: &'a Site, publisher: &Publisher) -> Vec<&'a str> {
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    for contact in publisher.resources.iter().filter_map(|&at| site.resources[at].check.contact.as_deref()) {
        *uses.entry(contact).or_default() += 1;
    }
    let mut contacts = Vec::from_iter(uses.keys().copied());
    contacts.sort_by_key(|contact| Reverse(uses[contact]));
    contacts
}

pub fn write(site: &Site, tasks: &[Vec<&Task>], ranked: &[(usize, Totals)], table: &Table) -> Result<(), Error> {
    ranked.par_iter().try_for_each(|&(at, totals)| {
        let publisher = &site.publishers[at];
        let portal = &site.portals[publisher.portal];
        let checked = publisher.resources.iter().map(|&at| site.resources[at].check.checked_at).max();
        let now = checked.or(portal.runs.last().map(|run| run.started_at)).unwrap_or_default();
        let lead = lead(site, publisher, totals, now);
        let parts = parts(site, at, &tasks[at]);
        site.folder.write(&publisher.file("html"), &page(portal.address, publisher, &lead, &parts, now))?;
        site.folder.write_pieces(&publisher.file("md"), markdown(portal.address, publisher, &lead, &parts, now))?;
        site.folder.write_pieces(&publisher.file("csv"), spreadsheet(&parts))
    })?;
    table.write_data(site.folder)?;
    let lead = "Those with most resources of no use come first. Each name opens a to-do list: one file, which can be \
                forwarded as it is.";
    List { lead: lead.into(), ..List::new("lists/publishers", "Publishers", "Publishers", table) }.write(site.folder)
}

fn lead(site: &Site, publisher: &Publisher, totals: Totals, now: Timestamp) -> String {
    let mut lead = format!("{} Checked on {}.", totals.sentence(site), day(now));
    if publisher.resources.iter().any(|&at| site.resources[at].check.visibility.is_private()) {
        lead += " Private datasets are included.";
    }
    let contacts = list(contacts(site, publisher).into_iter().map(brief), MOST_CONTACTS);
    if !contacts.is_empty() {
        lead += &format!(" Contact: {contacts}.");
    }
    for task in site.portal_tasks().filter(|task| task.portal == publisher.portal) {
        lead += &format!(" {}, so this list may be out of date.", title(&task.rule));
    }
    lead
}

/// What is to do, the gravest first; then the links that could not be checked, and what is waived.
fn parts<'a>(site: &'a Site, publisher: usize, tasks: &[&'a Task]) -> Vec<Part<'a>> {
    let item = |at: usize, detail, task| {
        let it = &site.resources[at];
        let dataset_url = it.check.dataset_url.as_deref();
        Item { name: it.title(), url: &it.check.url, dataset: it.dataset(), dataset_url, detail, task }
    };
    let mut by_kind: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut explained = HashSet::new();
    for &task in tasks {
        let items =
            by_kind.entry((task.standing == Standing::Waived, task.severity, &task.rule, &task.advice)).or_default();
        let detail = &*task.evidence[0].detail;
        if let Subject::Unlisted(it) = &task.subject {
            let dataset_url = it.dataset_url.as_deref();
            let name = Cow::from(&it.name);
            items.push(Item { name, url: &it.url, dataset: &it.dataset, dataset_url, detail, task: Some(task) });
        }
        for &at in task.resources().iter().filter(|&&at| site.resources[at].publisher == publisher) {
            items.push(item(at, detail, Some(task)));
            if !task.is_of_content() {
                explained.insert(site.resources[at].check.resource_key);
            }
        }
    }
    let mut unexplained: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &at in &site.publishers[publisher].resources {
        let check = site.resources[at].check;
        if let Some(cause) = check.cause.filter(|_| !explained.contains(&check.resource_key)) {
            unexplained.entry(cause).or_default().push(item(at, check.detail.as_deref().unwrap_or_default(), None));
        }
    }

    let mut parts = Vec::new();
    for ((is_waived, severity, rule, advice), items) in by_kind.into_iter().filter(|(_, items)| !items.is_empty()) {
        let label = if is_waived { "waived" } else { name(severity) };
        let fix =
            if is_waived { format!("Nothing for now. It is waived: {advice}").into() } else { Cow::from(&**advice) };
        parts.push(Part { label, title: title(rule), code: rule, fix, items });
    }
    for (cause, items) in unexplained {
        let fix =
            if cause.is_ours() { "Nothing: the check itself stopped short of this file." } else { cause.advice() };
        let code = name(cause);
        parts.push(Part { label: name(cause.verdict()), title: title(code), code, fix: fix.into(), items });
    }
    parts.sort_by_key(|part| part.label == "waived");
    parts
}

impl Item<'_> {
    fn likewise(&self) -> String {
        self.task.map(Task::likewise).unwrap_or_default()
    }

    fn age(&self, now: Timestamp) -> String {
        let Some(task) = self.task else { return String::new() };
        // To the nearest day, since weekly runs do not start at the same second.
        match (now.duration_since(task.since).as_hours() + 12) / 24 {
            days @ 1.. => plural(days as u64, "day"),
            _ if task.standing == Standing::New => "new".into(),
            _ => "under a day".into(),
        }
    }
}

fn page(portal: &str, publisher: &Publisher, lead: &str, parts: &[Part], now: Timestamp) -> String {
    let mut room = MOST_ROWS;
    let mut is_cut = false;
    let mut with_tables = Vec::new();
    for part in parts {
        let shown = &part.items[..part.items.len().min(room.max(FEWEST_ROWS_EACH))];
        room = room.saturating_sub(shown.len());
        is_cut |= shown.len() < part.items.len();
        let rows = shown.iter().map(|it| {
            [
                // The address is written out, since a link is of no use on paper.
                Value::from(&*it.name).linking(Some(it.url)).noted(it.url),
                Value::from(it.dataset).linking(it.dataset_url),
                Value::from(it.detail).noted(it.likewise()),
                it.age(now).into(),
            ]
        });
        let columns =
            [Column::text("resource"), Column::labelled("dataset"), Column::prose("evidence"), Column::date("age")];
        with_tables.push((part, Grid::new(columns, rows).first_of(part.items.len()).html()));
    }
    html::page(
        &format!("To do: {}", publisher.name),
        None,
        &Page { portal, publisher, lead, parts: with_tables, is_cut },
    )
}

fn markdown(
    portal: &str,
    publisher: &Publisher,
    lead: &str,
    parts: &[Part],
    now: Timestamp,
) -> impl Iterator<Item = String> {
    let slug = &publisher.slug;
    let mut start = format!("# To do: {}\n\n{}\n\n{}\n", escape(publisher.name), escape(portal), escape(lead));
    start += &format!("\nThis list is also there as a [web page]({slug}.html) and as a [spreadsheet]({slug}.csv).\n");
    if parts.is_empty() {
        start += "\nThere is nothing to do.\n";
    }
    let line = move |it: &Item| {
        let evidence = match it.likewise() {
            others if others.is_empty() => escape(it.detail),
            others => escape(&format!("{}. {others}", it.detail.trim_end_matches('.'))),
        };
        let dataset = link(it.dataset, it.dataset_url.unwrap_or_default());
        let age = it.task.map(|_| format!(" ({})", it.age(now))).unwrap_or_default();
        format!("- [ ] {} in {dataset}: {evidence}{age}\n", link(&it.name, it.url))
    };
    iter::once(start).chain(parts.iter().flat_map(move |part| {
        let about = format!("{} · {} · {}", part.label, escape(part.code), part.size());
        let heading = format!("\n## {}\n\n**Fix:** {}\n\n{about}\n\n", escape(&part.title), escape(&part.fix));
        iter::once(heading).chain(part.items.iter().map(line))
    }))
}

/// A line for each finding.
fn spreadsheet(parts: &[Part]) -> impl Iterator<Item = String> {
    let headings =
        ["severity", "rule", "resource", "url", "dataset", "dataset_url", "path", "detail", "fix", "since", "problem"];
    let items = parts.iter().flat_map(|part| part.items.iter().map(move |item| (part, item)));
    iter::once(csv::line(headings)).chain(items.map(|(part, it)| {
        let since = it.task.map(|task| day(task.since)).unwrap_or_default();
        let dataset_url = it.dataset_url.unwrap_or_default();
        let line = |path: &str, detail: &str| {
            let Part { label, code, fix, title, .. } = part;
            csv::line([*label, code, &it.name, it.url, it.dataset, dataset_url, path, detail, fix, &since, title])
        };
        match it.task {
            Some(task) => {
                task.evidence.iter().map(|of| line(of.place.as_deref().unwrap_or_default(), &of.detail)).collect()
            }
            None => line("", it.detail),
        }
    }))
}
