//! The first page.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use askama::Template;
use jhound_store::{Cause, PastRun, RunStatus, State};

use super::{
    Error,
    catalogue::{Catalogue, Tally, day, is_to_do, name},
    figures,
    folder::Folder,
    listings::{change_grid, finding_grid, finding_list},
    publisher, structure,
};
use crate::{
    html::{self, Bar, Bars, Column, Grid, InSite, Value, brief},
    human::{count, list, percent, plural},
};

const NEWS_SHOWN: usize = 5;
const ROWS_SHOWN: usize = 15;
const MOST_TRENDS: usize = 12;

#[derive(Template)]
#[template(path = "overview.html")]
struct Page {
    portals: String,
    state: String,
    lead: String,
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

pub fn write(site: &Catalogue, folder: &Folder) -> Result<(), Error> {
    let runs = runs_by_portal(site);
    let (portals, trend) = (portal_grid(site, &runs), trend_grid(&runs));
    folder.write("lists/portals.csv", &portals.csv())?;
    folder.write("lists/runs.csv", &trend.csv())?;

    let of_state = |state| {
        finding_grid(site, site.findings.iter().copied().filter(move |it| it.0.state == state && it.0.waiver.is_none()))
    };
    let is_latest = |id| runs.values().any(|runs| runs.last().is_some_and(|(run, _)| run.run_id == id));
    let changed = change_grid(site, site.snapshot.changes.iter().filter(|change| is_latest(change.run_id)));
    let (new, fixed) = (of_state(State::New), of_state(State::Fixed));
    let tiles = tiles(site, new.rows.len(), fixed.rows.len());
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
        state: Tally::of(&site.resources).sentence(site),
        lead: lead(site, &runs),
        tiles,
        charts: [
            ("Why resources are not usable", "Each bar opens its resources.", causes(site)),
            ("What is wrong inside the others", "Resources that break each rule, the gravest first.", rules(site)),
        ],
        trends: runs
            .iter()
            .filter(|(_, runs)| runs.len() > 1)
            .take(MOST_TRENDS)
            .map(|it| self::trend(it.0, it.1))
            .collect(),
        tables: tables.map(|(heading, grid, most, all)| (heading, grid.table("", most), all)).collect(),
    };
    folder.write("index.html", &html::page("Overview", Some(InSite { root: "", tab: "Overview" }), &page))
}

type Runs<'a> = BTreeMap<&'a str, Vec<(&'a PastRun, Tally)>>;

fn runs_by_portal<'a>(site: &Catalogue<'a>) -> Runs<'a> {
    let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
    site.snapshot.history.iter().for_each(|check| tallies.entry(check.run_id).or_default().add(check.verdict));
    let mut runs = Runs::new();
    for run in &site.snapshot.runs {
        runs.entry(&run.portal).or_default().push((run, tallies.remove(&run.run_id).unwrap_or_default()));
    }
    runs
}

fn lead(site: &Catalogue, runs: &Runs) -> String {
    let mut lead = format!("As of {} UTC.", site.now().strftime("%F %R"));
    for (run, _) in runs.values().filter_map(|runs| runs.last()) {
        lead += &match run.status {
            RunStatus::Complete => continue,
            RunStatus::Running => format!(" Run {} has not ended, so its findings are still to come.", run.run_id),
            RunStatus::Incomplete => format!(" Run {} is incomplete, so some resources may be missing.", run.run_id),
        };
    }
    lead.extend(site.scope.include_private.then_some(" Private datasets are included."));
    lead
}

fn tiles(site: &Catalogue, new: usize, fixed: usize) -> Vec<Tile> {
    let all = site.resources.len() as u64;
    let labels = if site.is_local() { ["Files", "Read", "Usable"] } else { ["Links", "Downloaded", "Usable"] };
    let funnel = figures::funnel().into_iter().zip(labels).enumerate().map(|(step, (it, label))| {
        let figure = site.resources.iter().map(|resource| (it.part)(resource.check, None)).sum();
        let note = match step {
            0 if site.is_local() => "profiled".into(),
            0 => plural(site.publishers.len() as u64, "publisher"),
            _ => percent(figure, all),
        };
        Tile { label, figure, note, page: structure::page_of(&it) }
    });
    let news = [("To do", site.findings.iter().filter(|it| is_to_do(it.0)).count(), "findings", "findings")];
    let news = news
        .into_iter()
        .chain([("New", new, "in the last run", "state-new"), ("Fixed", fixed, "in the last run", "state-fixed")]);
    let news = news.map(|(label, figure, note, list)| Tile {
        label,
        figure: figure as u64,
        note: note.into(),
        page: format!("lists/{list}.html"),
    });
    funnel.chain(news).collect()
}

fn causes(site: &Catalogue) -> Bars {
    let chart = figures::causes();
    let total = |figure: &figures::Figure| site.resources.iter().map(|it| (figure.part)(it.check, None)).sum();
    let totals: Vec<u64> = chart.figures.iter().map(total).collect();
    structure::bars(&chart, &totals, totals.iter().sum())
}

/// How many resources break each rule. The causes have a chart of their own.
fn rules(site: &Catalogue) -> Bars {
    const MOST_RULES: usize = 8;
    let mut rules: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for &(finding, resource) in site.findings.iter().filter(|it| is_to_do(it.0) && it.0.rule.parse::<Cause>().is_err())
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

fn portal_grid<'a>(site: &'a Catalogue, runs: &'a Runs) -> Grid<'a> {
    let rows = runs.iter().map(|(&portal, runs)| {
        let tally = Tally::of(site.resources.iter().filter(|resource| resource.check.portal == portal));
        let [all, broken, unknown, warnings] =
            [tally.all, tally.broken, tally.unknown, tally.to_do[1]].map(Value::count);
        let (usable, checked) = (Value::share(tally.usable, tally.all), runs.last().map(|it| day(it.0.started_at)));
        [Value::from(portal).linking(Some(portal)), all, usable, broken, unknown, warnings, checked.into()]
    });
    let [all, usable, broken, unknown, warnings] =
        ["resources", "usable", "broken", "unknown", "warnings"].map(Column::number);
    Grid::new([Column::text("portal"), all, usable, broken, unknown, warnings, Column::date("checked")], rows)
}

fn trend_grid<'a>(runs: &'a Runs) -> Grid<'a> {
    let rows = runs.values().flatten().map(|(run, tally)| {
        let [usable, broken, unknown] = [tally.usable, tally.broken, tally.unknown].map(Value::count);
        [
            run.run_id.to_string().into(),
            (&*run.portal).into(),
            run.started_at.to_string().into(),
            usable,
            broken,
            unknown,
        ]
    });
    Grid::new(["run_id", "portal", "started_at", "ok", "broken", "unknown"].map(Column::text), rows)
}

fn trend(portal: &str, runs: &[(&PastRun, Tally)]) -> Trend {
    let (tallest, step) = (runs.iter().map(|it| it.1.all).max().unwrap_or(0).max(1), 100.0 / runs.len() as f64);
    let caption = |(run, tally): &(&PastRun, Tally)| {
        format!("{}: {} of {} usable", day(run.started_at), count(tally.usable), count(tally.all))
    };
    let column = |(at, entry @ (_, tally)): (usize, &(&PastRun, Tally))| {
        let mut top = 100.0;
        let segments =
            [("ok", tally.usable), ("unknown", tally.unknown), ("broken", tally.broken)].map(|(verdict, n)| {
                let height = n as f64 * 85.0 / tallest as f64;
                top -= height;
                Segment { verdict, top, height }
            });
        let is_labelled = (runs.len() - 1 - at).is_multiple_of(runs.len().div_ceil(8));
        let label = if is_labelled { percent(tally.usable, tally.all) } else { String::new() };
        RunColumn { middle: (at as f64 + 0.5) * step, caption: caption(entry), label, segments }
    };
    let (ends, columns) =
        ([&runs[0], &runs[runs.len() - 1]].map(caption), runs.iter().enumerate().map(column).collect());
    Trend { portal: brief(portal).into(), ends, columns, width: (step * 0.7).min(7.0) }
}
