//! The lists of tasks: all that stand, those that are waived or have ended, and a list for each severity, state and rule.

use std::collections::BTreeMap;

use jhound_analyzer::Severity;
use jhound_audit::Resolution;
use rayon::prelude::*;

use super::{
    Error, Site,
    index::{day, name},
    list::{Chip, List, Written},
    table::Table,
    tasks::{Standing, Subject, Task, rule_value, severity_value, title},
};
use crate::{
    html::{Column, Value},
    human::{count, list, plural},
};

/// The ids of one task that are shown. Its resource's page and the view `findings` have more.
const MOST_IDS: usize = 3;

/// A list of some tasks, which a tile, a bar or a chip opens. Whatever opens it counts by its [`test`](Self::test).
pub struct View<'a> {
    /// Its pages' name in the report's folder.
    pub name: String,
    /// The word on its chip.
    label: String,
    pub title: String,
    lead: String,
    pub test: Box<dyn Fn(&Task) -> bool + Sync + 'a>,
}

impl<'a> View<'a> {
    fn new(name: &str, label: &str, title: &str, lead: &str, test: impl Fn(&Task) -> bool + Sync + 'a) -> Self {
        // The names of rules have been through a database, and some are the operator's own.
        let name = name.replace(|c: char| !(c.is_ascii_alphanumeric() || c == '-'), "_");
        Self {
            name: format!("lists/{name}"),
            label: label.into(),
            title: title.into(),
            lead: lead.into(),
            test: Box::new(test),
        }
    }

    pub fn to_do() -> Self {
        Self::new("to-do", "to do", "To do", "The errors and warnings that stand.", Task::is_to_do)
    }

    pub fn drift() -> Self {
        let lead = "Data that has stopped changing, or whose values have moved away from what they were.";
        Self::new("drift", "stale or drifting", "Stale or drifting", lead, |it| it.standing.stands() && it.is_drift())
    }

    /// What has ended although nobody mended it.
    pub fn ended_otherwise() -> Self {
        let test = |it: &Task| matches!(it.standing, Standing::Ended(_)) && it.standing != Standing::FIXED;
        Self::new("state-ended", "ended", "Ended without a fix", "Withdrawn, replaced or accepted.", test)
    }

    pub fn of_standing(standing: Standing) -> Self {
        let (title, lead) = match standing {
            Standing::New => ("New", "Found since the run before the last."),
            Standing::Open => ("Open", "Known before the last run."),
            Standing::Waived => ("Waived", "Put up with for a while, by a waiver in the audit's file."),
            Standing::Ended(Resolution::Mended) => ("Fixed", "The fault is gone, and the resource is usable."),
            Standing::Ended(Resolution::Withdrawn) => ("Withdrawn", "Nobody mended it, but it is no longer listed."),
            Standing::Ended(Resolution::Replaced) => ("Replaced", "It is still broken, for another cause."),
            Standing::Ended(Resolution::Accepted) => ("Accepted", "Someone accepted it, or it has stood for 30 days."),
        };
        let label = standing.name();
        Self::new(&format!("state-{label}"), label, title, lead, move |it| it.standing == standing)
    }

    pub fn of_rule(rule: &'a str, advice: &str) -> Self {
        let lead = format!("This is what the rule {rule} means. Fix: {advice}");
        let test = move |it: &Task| it.standing.stands() && *it.rule == *rule;
        Self::new(&format!("rule-{rule}"), &format!("{} ({rule}):", title(rule)), &title(rule), &lead, test)
    }

    fn of_severity(severity: Severity) -> Self {
        let (title, lead) = match severity {
            Severity::Error => ("Errors", "The resource is of no use, or has broken the programs that read it."),
            Severity::Warning => ("Warnings", "Readers will get it wrong unless they take care."),
            Severity::Note => ("Notes", "Worth knowing, and no task."),
        };
        let test = move |it: &Task| it.standing.stands() && it.severity == severity;
        Self::new(&format!("severity-{severity}"), name(severity), title, lead, test)
    }

    /// Where its tasks are among the site's.
    pub fn rows(&self, site: &Site) -> Vec<usize> {
        (0..site.tasks().len()).filter(|&at| (self.test)(&site.tasks()[at])).collect()
    }
}

/// A row for each of the site's tasks.
pub fn table<'a>(site: &'a Site) -> Table<'a> {
    let columns = [
        Column::state("severity").filter(),
        Column::prose("rule").with_notes("code").filter(),
        Column::resources("resource"),
        Column::prose("evidence").with_notes("other fields"),
        site.portal_column(),
        site.publisher_column(),
        Column::state("state").filter(),
        Column::date("since"),
        Column::labelled("id"),
    ];
    Table::new("findings", columns, site.tasks().len(), |at| {
        let task = &site.tasks()[at];
        let subject = match &task.subject {
            Subject::Portal => Value::from(site.portals[task.portal].address),
            Subject::Host(host, resources) => Value::from(&**host).noted(plural(resources.len() as u64, "resource")),
            Subject::Resource(at) => site.resources[*at].link(),
            Subject::Unlisted(it) => Value { url: &it.url, ..Value::from(&*it.name).noted(&*it.dataset) },
        };
        let ids = Vec::from_iter(task.evidence.iter().take(MOST_IDS).map(|it| it.id.to_string())).join(" ");
        [
            severity_value(task.severity),
            rule_value(&task.rule),
            subject,
            Value::from(&*task.evidence[0].detail).noted(task.likewise()),
            site.portal_value(task.portal),
            task.publisher.map(|at| site.publisher_value(at)).into(),
            task.standing.name().into(),
            day(task.since).into(),
            ids.into(),
        ]
    })
}

/// The first task of each rule that stands, the gravest first.
pub fn rules<'a>(site: &'a Site) -> Vec<&'a Task> {
    let mut firsts = BTreeMap::new();
    for task in site.tasks().iter().filter(|task| task.standing.stands()) {
        firsts.entry(&task.rule).or_insert(task);
    }
    let mut firsts = Vec::from_iter(firsts.into_values());
    firsts.sort_by_key(|task| task.severity);
    firsts
}

pub fn write(site: &Site, table: &Table) -> Result<(), Error> {
    let ended = [Resolution::Mended, Resolution::Withdrawn, Resolution::Replaced, Resolution::Accepted];
    let standings = [Standing::New, Standing::Waived].into_iter().chain(ended.map(Standing::Ended));
    let groups = [
        ("severity", Vec::from([Severity::Error, Severity::Warning, Severity::Note].map(View::of_severity))),
        ("state", standings.map(View::of_standing).collect()),
        ("rule", rules(site).into_iter().map(|task| View::of_rule(&task.rule, &task.advice)).collect()),
    ];
    let chip = |view: &View| {
        let tasks = site.tasks().iter().filter(|task| (view.test)(task)).count() as u64;
        (tasks > 0)
            .then(|| Chip { text: format!("{} {}", view.label, count(tasks)).into(), list: Some(view.name.clone()) })
    };
    let chips = groups.each_ref().map(|(label, views)| (*label, views.iter().filter_map(chip).collect()));
    let write = |view: &View, written| {
        let list = List::new(&view.name, "Findings", &view.title, table);
        let selection = Some(view.rows(site).into());
        List { lead: view.lead.clone(), chips: &chips, selection, written, ..list }.write(site.folder)
    };

    table.write_data(site.folder)?;
    write(&View::new("findings", "", "Findings", &lead(site), |task| task.standing.stands()), Written::Whole)?;
    let opened_by_tiles = [View::to_do(), View::drift(), View::ended_otherwise()];
    let views: Vec<_> = groups.iter().flat_map(|(_, views)| views).chain(&opened_by_tiles).collect();
    views.into_par_iter().try_for_each(|view| write(view, Written::FirstPageAndCsv))
}

fn lead(site: &Site) -> String {
    let of = |severity| site.tasks().iter().filter(|it| it.standing.stands() && it.severity == severity).count() as u64;
    let counts = [Severity::Error, Severity::Warning, Severity::Note].map(of);
    match list(crate::profile::words::by_severity(counts), counts.len()).as_str() {
        "" => "Nothing is left to do.".into(),
        some => format!("{some}. Each row is one rule in one resource."),
    }
}
