//! The first page.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use askama::Template;
use jhound_audit::report::PastRun;
use jhound_model::{Cause, RunStatus};

use super::{
    Error, charts,
    folder::Folder,
    index::{PlacedFinding, SiteIndex, Totals, alarm, count_tasks, day, name},
    listings::{change_grid, finding_grid, finding_list},
    publisher, structure,
};
use crate::{
    html::{self, Bar, Bars, Column, Grid, InSite, Value, brief},
    human::{count, list, percent, plural},
};

/// The first page names a few new findings or changes, and links to the rest.
const NEWS_SHOWN: usize = 5;
/// The publishers with most to do.
const ROWS_SHOWN: usize = 15;
/// The portals that get a chart of their runs. The CSV file has all.
const MOST_TRENDS: usize = 12;
/// The tallest column of such a chart, in per cent. The labels take the rest.
const TALLEST_COLUMN: f64 = 85.0;
/// The widest, in per cent, so that two runs do not make two slabs.
const WIDEST_COLUMN: f64 = 7.0;
/// More labels would run into each other on a phone.
const MOST_LABELS: usize = 8;

#[derive(Template)]
#[template(path = "overview.html")]
struct Page {
    portals: String,
    state: String,
    lead: String,
    /// What is wrong with the portals themselves, which puts all else in doubt.
    alarms: Vec<String>,
    tiles: Vec<Tile>,
    charts: [(&'static str, &'static str, Bars); 2],
    trends: Vec<Trend>,
    /// A heading, a table, and a link to all of it.
    tables: Vec<(&'static str, String, &'static str)>,
}

struct Tile {
    label: &'static str,
    figure: u64,
    note: String,
    page: String,
}

struct Trend {
    portal: String,
    ends: [String; 2],
    columns: Vec<RunColumn>,
    /// Of each column, in per cent.
    width: f64,
}

struct RunColumn {
    /// In per cent.
    middle: f64,
    caption: String,
    /// The share that is usable, where there is room to say so.
    label: String,
    segments: [Segment; 3],
}

/// Part of a column, from the top in per cent.
struct Segment {
    verdict: &'static str,
    top: f64,
    height: f64,
}

pub fn write(site: &SiteIndex, folder: &Folder) -> Result<(), Error> {
    let runs = runs_by_portal(site);
    let portals = portal_grid(site, &runs);
    let trend = trend_grid(&runs);
    folder.write("lists/portals.csv", &portals.csv())?;
    folder.write("lists/runs.csv", &trend.csv())?;

    let of_state = |state| finding_grid(site, site.in_state(state));
    let is_latest = |id| runs.values().any(|runs| runs.last().is_some_and(|(run, _)| run.run_id == id));
    let changed = change_grid(site, site.snapshot.changes.iter().filter(|change| is_latest(change.run_id)));
    let new = of_state("new");
    let fixed = of_state("fixed");
    let tiles = tiles(site);
    let tables = [
        ("New", new, NEWS_SHOWN, "lists/state-new.html"),
        ("Fixed", fixed, NEWS_SHOWN, "lists/state-fixed.html"),
        ("Changed", changed, NEWS_SHOWN, "lists/changes.html"),
        ("Portals", portals, if runs.len() > 1 { usize::MAX } else { 0 }, "lists/portals.csv"),
        ("Publishers", publisher::grid(site), ROWS_SHOWN, "lists/publishers.html"),
    ];
    let tables = tables.into_iter().filter(|(_, grid, most, _)| *most > 0 && !grid.rows.is_empty());
    let page = Page {
        portals: list(runs.keys().map(|portal| brief(portal)), 3),
        state: Totals::of(&site.resources).sentence(site),
        lead: lead(site, &runs),
        alarms: site.portal_findings().map(alarm).collect(),
        tiles,
        charts: [
            ("Why resources are not usable", "Each bar opens its resources.", causes(site)),
            ("What is wrong inside the others", "Resources that break each rule, the gravest first.", rules(site)),
        ],
        trends: runs
            .iter()
            .filter(|(_, runs)| runs.len() > 1)
            .take(MOST_TRENDS)
            .map(|(portal, runs)| self::trend(portal, runs))
            .collect(),
        tables: tables.map(|(heading, grid, most, all)| (heading, grid.table("", most), all)).collect(),
    };
    folder.write("index.html", &html::page("Overview", Some(InSite { root: "", tab: "Overview" }), &page))
}

type Runs<'a> = BTreeMap<&'a str, Vec<(&'a PastRun, Totals)>>;

fn runs_by_portal<'a>(site: &SiteIndex<'a>) -> Runs<'a> {
    let mut by_run: BTreeMap<_, Totals> = BTreeMap::new();
    site.snapshot.history.iter().for_each(|check| by_run.entry(check.run_id).or_default().add(check.verdict));
    let mut runs = Runs::new();
    for run in &site.snapshot.runs {
        runs.entry(&run.portal).or_default().push((run, by_run.remove(&run.run_id).unwrap_or_default()));
    }
    runs
}

fn lead(site: &SiteIndex, runs: &Runs) -> String {
    let mut lead = format!("As of {} UTC.", site.now().strftime("%F %R"));
    for (run, _) in runs.values().filter_map(|runs| runs.last()) {
        lead += &match run.status {
            RunStatus::Complete => continue,
            RunStatus::Running => format!(" Run {} has not ended, so its findings are still to come.", run.run_id),
            RunStatus::Failed => format!(" Run {} failed, so what is shown of its portal is older.", run.run_id),
            RunStatus::Incomplete => {
                format!(" Run {} is incomplete, so some resources may be missing.", run.run_id)
            }
        };
    }
    if site.commands.scope.clearance.is_private() {
        lead += " Private datasets are included.";
    }
    lead
}

fn tiles(site: &SiteIndex) -> Vec<Tile> {
    let all = site.resources.len() as u64;
    let labels = if site.is_local() { ["Files", "Read", "Usable"] } else { ["Links", "Downloaded", "Usable"] };
    let funnel = charts::funnel().into_iter().zip(labels).enumerate().map(|(step, (it, label))| {
        let figure = site.resources.iter().map(|resource| it.figure.part_of(resource.check, None)).sum();
        let note = match step {
            0 if site.is_local() => "profiled".into(),
            0 => plural(site.publishers.len() as u64, "publisher"),
            _ => percent(figure, all),
        };
        Tile { label, figure, note, page: structure::page_of(&it) }
    });
    let tile = |label, figure: usize, note: &str, list| Tile {
        label,
        figure: figure as u64,
        note: note.into(),
        page: format!("lists/{list}.html"),
    };
    let tasks_in = |state| count_tasks(site.in_state(state).map(|it| it.finding));
    let news = [
        tile("To do", count_tasks(site.to_do().map(|it| it.finding)), "tasks", "findings"),
        tile("New", tasks_in("new"), "in the last run", "state-new"),
        tile("Fixed", tasks_in("fixed"), "in the last run", "state-fixed"),
    ];
    funnel.chain(news).collect()
}

fn causes(site: &SiteIndex) -> Bars {
    let chart = charts::causes();
    let total = |entry: &charts::Entry| site.resources.iter().map(|it| entry.figure.part_of(it.check, None)).sum();
    let totals: Vec<u64> = chart.entries.iter().map(total).collect();
    structure::bars(&chart, &totals, totals.iter().sum())
}

/// How many resources break each rule. The causes have a chart of their own.
fn rules(site: &SiteIndex) -> Bars {
    const MOST_RULES: usize = 8;
    let mut rules: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for PlacedFinding { finding, resource } in
        site.to_do().filter(|it| it.resource.is_some() && it.finding.rule.parse::<Cause>().is_err())
    {
        rules.entry((finding.severity, &*finding.rule)).or_default().extend(resource);
    }
    let mut rules: Vec<_> = rules.into_iter().map(|(rule, resources)| (rule, resources.len() as u64)).collect();
    rules.sort_by_key(|&((severity, _), resources)| (severity, Reverse(resources)));
    let bar = |((severity, rule), count): ((_, &str), _)| Bar {
        label: rule.into(),
        count,
        class: name(severity),
        page: Some(finding_list("rule", rule) + ".html"),
    };
    Bars::new(rules.into_iter().take(MOST_RULES).map(bar).collect(), site.resources.len() as u64)
}

fn portal_grid<'a>(site: &'a SiteIndex, runs: &'a Runs) -> Grid<'a> {
    let rows = runs.iter().map(|(&portal, runs)| {
        let totals = Totals::of(site.resources.iter().filter(|resource| resource.check.portal == portal));

        let checked = runs.iter().rfind(|(run, _)| run.status != RunStatus::Failed).map(|(run, _)| day(run.started_at));
        [
            Value::from(portal).linking(Some(portal)),
            Value::count(totals.all),
            Value::share(totals.usable, totals.all),
            Value::count(totals.broken),
            Value::count(totals.unknown),
            Value::count(totals.to_do[1]),
            checked.into(),
        ]
    });

    Grid::new(
        [
            Column::text("portal"),
            Column::number("resources"),
            Column::number("usable"),
            Column::number("broken"),
            Column::number("unknown"),
            Column::number("warnings"),
            Column::date("checked"),
        ],
        rows,
    )
}

fn trend_grid<'a>(runs: &'a Runs) -> Grid<'a> {
    let rows = runs.values().flatten().map(|(run, totals)| {
        [
            run.run_id.to_string().into(),
            (&*run.portal).into(),
            run.started_at.to_string().into(),
            Value::count(totals.usable),
            Value::count(totals.broken),
            Value::count(totals.unknown),
        ]
    });
    Grid::new(["run_id", "portal", "started_at", "ok", "broken", "unknown"].map(Column::text), rows)
}

fn trend(portal: &str, runs: &[(&PastRun, Totals)]) -> Trend {
    let tallest = runs.iter().map(|(_, totals)| totals.all).max().unwrap_or(0).max(1);
    let step = 100.0 / runs.len() as f64;
    let caption = |(run, totals): &(&PastRun, Totals)| {
        if run.status == RunStatus::Failed {
            return format!("{}: the portal was down", day(run.started_at));
        }
        format!("{}: {} of {} usable", day(run.started_at), count(totals.usable), count(totals.all))
    };
    let column = |(at, entry @ (_, totals)): (usize, &(&PastRun, Totals))| {
        let mut top = 100.0;
        let segments =
            [("ok", totals.usable), ("unknown", totals.unknown), ("broken", totals.broken)].map(|(verdict, n)| {
                let height = n as f64 * TALLEST_COLUMN / tallest as f64;
                top -= height;
                Segment { verdict, top, height }
            });
        let is_labelled = (runs.len() - 1 - at).is_multiple_of(runs.len().div_ceil(MOST_LABELS));
        let label = if is_labelled && totals.all > 0 { percent(totals.usable, totals.all) } else { String::new() };
        RunColumn { middle: (at as f64 + 0.5) * step, caption: caption(entry), label, segments }
    };
    let ends = [&runs[0], &runs[runs.len() - 1]].map(caption);
    let columns = runs.iter().enumerate().map(column).collect();
    Trend { portal: brief(portal).into(), ends, columns, width: (step * 0.7).min(WIDEST_COLUMN) }
}
