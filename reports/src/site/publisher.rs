//! Each publisher's to-do list: one file that can be forwarded, and the same as Markdown and as CSV.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
};

use askama::Template;
use jhound_analyzer::{Rule, Severity};
use jhound_audit::{State, report::FindingRecord};
use jhound_model::Cause;
use jiff::Timestamp;
use rayon::prelude::*;

use super::{
    Error,
    folder::Folder,
    index::{Publisher, Resource, SiteIndex, Totals, day, name},
    list::List,
};
use crate::{
    csv,
    html::{self, Column, Grid, Value, brief},
    human::{list, plural},
    markdown::{escape, link},
};

/// What the tables of one page may take, so that it can be sent by e-mail. The gravest tasks take first.
const MOST_BYTES: usize = 1_400_000;
/// Every later task keeps room for a few lines.
const BYTES_KEPT_FOR_A_TASK: usize = 5000;
/// With more, the first tasks would be left too little.
const MOST_TASKS_KEPT_FOR: usize = 100;
/// The fields of one resource that are named in its evidence.
const MOST_FIELDS: usize = 3;

/// One thing to do, and the resources to do it to.
struct Task<'a> {
    severity: Severity,
    rule: &'a str,
    fix: &'a str,
    items: Vec<(&'a Resource<'a>, Vec<&'a FindingRecord>)>,
}

impl Task<'_> {
    /// What is wrong, for someone who has never seen the name of a rule.
    fn problem(&self) -> &'static str {
        match (self.rule.parse::<Rule>(), self.rule.parse::<Cause>()) {
            (Ok(rule), _) => rule.meaning(),
            (_, Ok(cause)) => cause.meaning(),
            _ => "The data has changed in a way that breaks its readers.",
        }
    }

    fn size(&self) -> String {
        plural(self.items.len() as u64, "resource")
    }
}

#[derive(Template)]
#[template(path = "publisher.html")]
struct Page<'a> {
    publisher: &'a Publisher<'a>,
    lead: &'a str,
    /// Each with its table.
    tasks: Vec<(&'a Task<'a>, String)>,
    is_cut: bool,
}

pub fn write(site: &SiteIndex, folder: &Folder) -> Result<(), Error> {
    site.publishers.par_iter().try_for_each(|publisher| {
        let resources = || publisher.resources.iter().map(|&at| &site.resources[at]);
        let contacts: BTreeSet<_> = resources().filter_map(|it| it.check.contact.as_deref().map(brief)).collect();
        let contacts = if contacts.is_empty() { String::new() } else { format!(" Contact: {}.", list(contacts, 5)) };
        let now = resources().map(|it| it.check.checked_at).max().unwrap_or_default();
        let private =
            if resources().any(|it| it.check.visibility.is_private()) { " Private datasets are included." } else { "" };
        let mut lead =
            format!("{} Checked on {}.{private}{contacts}", Totals::of(resources()).sentence(site), day(now));
        for finding in site.portal_findings().filter(|finding| finding.portal == publisher.portal) {
            lead += &format!(" This list may be out of date: {}.", brief(finding.detail.trim_end_matches('.')));
        }
        let tasks = tasks(resources());
        let file = |extension| format!("publishers/{}.{extension}", publisher.slug);
        folder.write(&file("html"), &page(publisher, &lead, &tasks, now))?;
        folder.write(&file("md"), &markdown(publisher, &lead, &tasks, now))?;
        folder.write(&file("csv"), &spreadsheet(&tasks))
    })?;
    let lead = "Each name opens a to-do list: one file, which can be forwarded as it is.".into();
    List { lead, searched_whole: true, ..List::new("lists/publishers", "Publishers", "Publishers", grid(site)) }
        .write(folder)
}

/// The publishers side by side.
pub fn grid<'a>(site: &'a SiteIndex) -> Grid<'a> {
    let many_portals = site.publishers.iter().any(|it| it.portal != site.publishers[0].portal);
    let rows = site.publishers.iter().map(|it| {
        let totals = Totals::of(it.resources.iter().map(|&at| &site.resources[at]));
        let file = |text: &'a str, extension| Value::from(text).opening(format!("publishers/{}.{extension}", it.slug));
        let [errors, warnings, notes] = totals.to_do.map(Value::count);
        let publisher = file(it.name, "html").noted(if many_portals { it.portal } else { "" });

        [
            publisher,
            Value::count(totals.all),
            Value::share(totals.usable, totals.all),
            errors,
            warnings,
            notes,
            file("Markdown", "md"),
            file("CSV", "csv"),
        ]
    });

    let publisher = Column::text("publisher").with_notes("portal");
    Grid::new(
        [
            publisher,
            Column::number("resources"),
            Column::number("usable"),
            Column::number("errors"),
            Column::number("warnings"),
            Column::number("notes"),
            Column::text(""),
            Column::text(""),
        ],
        rows,
    )
}

fn tasks<'a>(resources: impl Iterator<Item = &'a Resource<'a>>) -> Vec<Task<'a>> {
    let mut tasks: BTreeMap<_, Vec<(&Resource, Vec<_>)>> = BTreeMap::new();
    for (resource, finding) in resources.flat_map(|it| it.to_do().map(move |finding| (it, finding))) {
        if finding.severity == Severity::Note {
            continue;
        }
        let items = tasks.entry((finding.severity, &*finding.rule, &*finding.fix)).or_default();
        match items.last_mut() {
            Some((last, findings)) if last.page == resource.page => findings.push(finding),
            _ => items.push((resource, vec![finding])),
        }
    }
    tasks.into_iter().map(|((severity, rule, fix), items)| Task { severity, rule, fix, items }).collect()
}

/// The first finding's detail, and the fields at fault.
fn evidence<'a>(findings: &[&'a FindingRecord]) -> (&'a str, String) {
    let paths = findings.iter().filter_map(|finding| finding.path.as_deref());
    let mut paths = paths.peekable();
    let fields = match (paths.next(), paths.peek()) {
        (Some(first), Some(_)) => format!("in {first}; likewise {}", list(paths, MOST_FIELDS)),
        (Some(only), None) => format!("in {only}"),
        (None, _) => String::new(),
    };
    (&findings[0].detail, fields)
}

fn age(findings: &[&FindingRecord], now: Timestamp) -> String {
    let since = findings.iter().map(|finding| finding.opened_at).min().unwrap_or(now);
    // To the nearest day, since weekly runs do not start at the same second.
    match (now.duration_since(since).as_hours() + 12) / 24 {
        days @ 1.. => plural(days as u64, "day"),
        _ if findings.iter().any(|finding| finding.state == State::New) => "new".into(),
        _ => "under a day".into(),
    }
}

fn page(publisher: &Publisher, lead: &str, tasks: &[Task], now: Timestamp) -> String {
    let mut room = MOST_BYTES;
    let mut is_cut = false;
    let tables = tasks.iter().enumerate().map(|(at, task)| {
        let rows = task.items.iter().map(|(it, findings)| {
            let (detail, fields) = evidence(findings);
            let dataset = Value::from(it.dataset()).linking(it.check.dataset_url.as_deref());
            let resource = Value::from(&*it.title).linking(Some(&it.check.url));
            [resource, dataset, Value::from(detail).noted(fields), age(findings, now).into()]
        });
        let columns =
            [Column::text("resource"), Column::labelled("dataset"), Column::prose("evidence"), Column::date("age")];
        let grid = Grid::new(columns, rows);
        let kept = (tasks.len() - at - 1).min(MOST_TASKS_KEPT_FOR) * BYTES_KEPT_FOR_A_TASK;
        let mut shown = Vec::new();
        for row in grid.html_rows("") {
            if room <= kept {
                break;
            }
            room = room.saturating_sub(row.len());
            shown.push(row);
        }
        is_cut |= shown.len() < grid.rows.len();
        (task, grid.table_leaving_out(&shown, grid.rows.len() - shown.len()))
    });
    let tasks = tables.collect();
    html::page(&format!("To do: {}", publisher.name), None, &Page { publisher, lead, tasks, is_cut })
}

fn markdown(publisher: &Publisher, lead: &str, tasks: &[Task], now: Timestamp) -> String {
    let mut out = format!("# To do: {}\n\n{}\n\n{}\n", escape(publisher.name), escape(publisher.portal), escape(lead));
    if tasks.is_empty() {
        out += "\nThere is nothing to do.\n";
    }
    for task @ Task { severity, rule, fix, items } in tasks {
        let problem = escape(task.problem());
        let size = task.size();
        let _ = write!(out, "\n## {problem}\n\n**Fix:** {}\n\n{severity} · {} · {size}\n\n", escape(fix), escape(rule));
        for (it, findings) in items {
            let (detail, fields) = evidence(findings);
            let evidence = escape(format!("{detail}, {fields}").trim_end_matches([',', ' ']));
            let dataset = link(it.dataset(), it.check.dataset_url.as_deref().unwrap_or_default());
            let dataset = if it.dataset().is_empty() { String::new() } else { format!(" in {dataset}") };
            let _ =
                writeln!(out, "- [ ] {}{dataset}: {evidence} ({})", link(&it.title, &it.check.url), age(findings, now));
        }
    }
    out
}

fn spreadsheet(tasks: &[Task]) -> String {
    let mut lines = csv::Lines::default();
    lines.push(["severity", "rule", "resource", "url", "dataset", "dataset_url", "path", "detail", "fix", "since"]);
    for (resource, findings) in tasks.iter().flat_map(|task| &task.items) {
        let title = &*resource.title;
        let url = &*resource.check.url;
        let dataset = resource.dataset();
        let dataset_url = resource.check.dataset_url.as_deref().unwrap_or_default();
        for it in findings {
            let path = it.path.as_deref().unwrap_or_default();
            let since = day(it.opened_at);
            lines.push([
                name(it.severity),
                &it.rule,
                title,
                url,
                dataset,
                dataset_url,
                path,
                &it.detail,
                &it.fix,
                &since,
            ]);
        }
    }
    lines.finish()
}
