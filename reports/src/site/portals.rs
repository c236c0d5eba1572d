//! The portals side by side.

use std::cmp::Reverse;

use jhound_model::RunStatus;

use super::{
    Error, Site,
    findings::View,
    index::{day, filter, name},
    list::List,
    table::Table,
    tasks::Totals,
};
use crate::{
    csv,
    html::{Column, Value},
};

/// What each portal adds up to.
pub fn totals(site: &Site) -> Vec<Totals> {
    let mut totals = vec![Totals::default(); site.portals.len()];
    site.resources.iter().for_each(|resource| totals[resource.portal].add_resource(resource.check.verdict));
    site.tasks().iter().for_each(|task| totals[task.portal].add_task(task));
    totals
}

/// The portals, those with the greatest share of usable resources first. Each count opens what it counts.
pub fn table<'a>(site: &'a Site, totals: &'a [Totals]) -> Table<'a> {
    let mut ranked = Vec::from_iter(0..totals.len());
    ranked.sort_by_key(|&at| Reverse((Value::share(totals[at].usable, totals[at].all).rank, totals[at].all)));
    let columns = [
        Column::resources("portal").with_notes("address"),
        Column::number("rank"),
        Column::number("resources"),
        Column::number("usable"),
        Column::number("broken"),
        Column::number("unknown"),
        Column::number("tasks"),
        Column::labelled("last run").filter(),
        Column::date("checked"),
    ];
    Table::new("portals", columns, ranked.len(), move |row| {
        let portal = &site.portals[ranked[row]];
        let totals = totals[ranked[row]];
        let resources = format!("lists/resources.html#{}", portal.filter());
        let of_verdict = |verdict| format!("{resources}&{}", filter("verdict", verdict));
        let last = portal.regular_runs.last().or(portal.runs.last());
        let checked = portal.runs.iter().rfind(|run| run.status != RunStatus::Failed);
        let link = Value::from(&*portal.short_name).noted(portal.address).opening(portal.page());
        [
            Value { url: portal.address, ..link },
            Value::count(row as u64 + 1),
            Value::count(totals.all).opening(resources.clone()),
            Value::share(totals.usable, totals.all).opening(of_verdict("ok")),
            Value::count(totals.broken).opening(of_verdict("broken")),
            Value::count(totals.unknown).opening(of_verdict("unknown")),
            Value::count(totals.errors + totals.warnings).opening(format!(
                "{}.html#{}",
                View::to_do().name,
                portal.filter()
            )),
            last.map(|run| name(run.status)).into(),
            checked.map(|run| day(run.started_at)).into(),
        ]
    })
}

pub fn write(site: &Site, table: &Table) -> Result<(), Error> {
    table.write_data(site.folder)?;
    let lead =
        "Ranked by the share of their resources that is usable. Each name opens the portal's own overview.".into();
    List { lead, ..List::new("lists/portals", "Portals", "Portals", table) }.write(site.folder)?;

    let headings = csv::line(["run_id", "portal", "started_at", "ok", "broken", "unknown", "status", "narrowed"]);
    let runs = site.portals.iter().flat_map(|portal| &portal.runs).map(|run| {
        let cells: [&dyn ToString; _] =
            [&run.run_id, &run.portal, &run.started_at, &run.ok, &run.broken, &run.unknown, &run.status, &run.narrowed];
        csv::line(cells.map(ToString::to_string))
    });
    site.folder.write_pieces("lists/runs.csv", [headings].into_iter().chain(runs))
}
