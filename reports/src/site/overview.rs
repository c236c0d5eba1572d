//! The first page, and the same page for each portal alone.

use std::{cmp::Reverse, collections::HashSet};

use askama::Template;
use jhound_audit::report::PastRun;
use jhound_model::{RunStatus, Verdict};
use jiff::Timestamp;
use rayon::prelude::*;

use super::{
    Error, Site, Tables, charts,
    findings::{self, View},
    index::{Portal, day, name},
    structure,
    table::Table,
    tasks::{Standing, Task, Totals, title},
};
use crate::{
    html::{self, Bar, Bars, Grid, InSite, brief},
    human::{count, list, percent, plural},
};

/// The first page names a few new findings or changes, and links to the rest.
const NEWS_SHOWN: usize = 5;
/// The publishers with most to do, and the portals that rank first.
const ROWS_SHOWN: usize = 15;
/// With more portals than this, each has its chart of runs on its own page alone.
const MOST_TRENDS: usize = 4;
/// The portals that the lead names, and whose failures stand under it. Their own pages have the rest.
const MOST_ALARMS: usize = 5;
/// The tallest column of a chart of runs, in per cent. The labels take the rest.
const TALLEST_COLUMN: f64 = 85.0;
/// The widest, in per cent, so that two runs do not make two slabs.
const WIDEST_COLUMN: f64 = 7.0;
/// More labels would run into each other on a phone.
const MOST_LABELS: usize = 8;

#[derive(Template)]
#[template(path = "overview.html")]
struct Page {
    root: &'static str,
    portals: String,
    state: String,
    lead: String,
    /// What is wrong with the portals themselves, which puts all else in doubt.
    alarms: Vec<String>,
    tiles: Vec<Tile>,
    charts: [(&'static str, &'static str, Bars); 2],
    trends: Vec<Trend>,
    /// A heading, a table, and a link to all of it.
    tables: Vec<(String, String, String)>,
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

/// An overview of all portals, or of one.
struct Overview<'a> {
    site: &'a Site<'a>,
    only: Option<usize>,
    /// The tasks in view, each with its place among the site's.
    tasks: Vec<(usize, &'a Task)>,
    totals: Totals,
}

pub fn write(site: &Site, tables: &Tables) -> Result<(), Error> {
    let each = Vec::from_iter((0..site.portals.len()).map(Some).chain([None]));
    each.into_par_iter().try_for_each(|only| {
        let page = Overview::new(site, only).page(tables);
        let (file, title, tab) = match only.map(|at| &site.portals[at]) {
            Some(portal) => (portal.page(), &*portal.short_name, "Portals"),
            None => ("index.html".into(), "Overview", "Overview"),
        };
        site.folder.write(&file, &html::page(title, Some(InSite { root: page.root, tab }), &page))
    })
}

impl<'a> Overview<'a> {
    fn new(site: &'a Site, only: Option<usize>) -> Self {
        let mut view = Self { site, only, tasks: Vec::new(), totals: Totals::default() };
        view.tasks = site.tasks().iter().enumerate().filter(|(_, task)| view.has(task.portal)).collect();
        for resource in site.resources.iter().filter(|it| only.is_none_or(|only| only == it.portal)) {
            view.totals.add_resource(resource.check.verdict);
        }
        view
    }

    fn has(&self, portal: usize) -> bool {
        self.only.is_none_or(|only| only == portal)
    }

    fn portals(&self) -> &'a [Portal<'a>] {
        self.only.map_or(&self.site.portals, |only| &self.site.portals[only..=only])
    }

    fn root(&self) -> &'static str {
        if self.only.is_some() { "../" } else { "" }
    }

    /// The address of a list, narrowed to what is in view.
    fn link(&self, list: &str) -> String {
        let filter = self.only.map(|only| format!("#{}", self.site.portals[only].filter()));
        format!("{}{list}.html{}", self.root(), filter.unwrap_or_default())
    }

    fn rows(&self, view: &View) -> Vec<usize> {
        self.tasks.iter().filter(|(_, task)| (view.test)(task)).map(|&(at, _)| at).collect()
    }

    fn page(&self, tables: &Tables) -> Page {
        let portals = self.portals();
        let has_trends = |portal: &&Portal| portals.len() <= MOST_TRENDS && portal.regular_runs.len() > 1;
        Page {
            root: self.root(),
            portals: match portals {
                [only] => brief(only.address).into(),
                many => list(many.iter().map(|portal| &portal.short_name), MOST_ALARMS),
            },
            state: self.totals.sentence(self.site),
            lead: self.lead(),
            alarms: self.alarms(),
            tiles: self.tiles(),
            charts: [
                ("Why resources are not usable", "Each bar opens its resources.", self.causes()),
                (
                    "What is wrong inside the others",
                    "The share of them that breaks each rule, the gravest first.",
                    self.rules(),
                ),
            ],
            trends: portals.iter().filter(has_trends).map(trend).collect(),
            tables: self.tables(tables),
        }
    }

    fn lead(&self) -> String {
        let latest = self.portals().iter().filter_map(|portal| portal.runs.last()).map(|run| run.started_at).max();
        let mut lead = format!("As of {} UTC.", latest.unwrap_or(Timestamp::UNIX_EPOCH).strftime("%F %R"));
        let mut say = |test: &dyn Fn(&Portal) -> bool, before: &str, after: &str| {
            let names = list(self.portals().iter().filter(|it| test(it)).map(|it| &it.short_name), MOST_ALARMS);
            if !names.is_empty() {
                lead += &format!(" {before} {names} {after}");
            }
        };
        let ended = |status| move |it: &Portal| it.regular_runs.last().is_some_and(|run| run.status == status);
        let is_running = |it: &Portal| it.runs.last().is_some_and(|run| run.status == RunStatus::Running);
        let is_partial = |it: &Portal| it.runs.last().is_some_and(|run| run.narrowed && run.judged) && !it.is_local();
        say(&ended(RunStatus::Failed), "The last run found", "down, so what is shown from there is older.");
        say(&ended(RunStatus::Incomplete), "The last run of", "is incomplete, so some resources may be missing.");
        say(&is_running, "A run of", "has not ended, so its findings are still to come.");
        say(&is_partial, "The last run of", "checked a part only; anything else is as earlier runs found it.");
        if self.site.commands.scope.clearance.is_private() {
            lead += " Private datasets are included.";
        }
        lead
    }

    fn alarms(&self) -> Vec<String> {
        let of_portals: Vec<_> = self.site.portal_tasks().filter(|task| self.has(task.portal)).collect();
        let alarm = |task: &&Task| {
            let portal = &self.site.portals[task.portal].short_name;
            let detail = brief(task.evidence[0].detail.trim_end_matches('.'));
            format!(
                "{} ({}): {portal}, since {}: {detail}. {}",
                title(&task.rule),
                task.rule,
                day(task.since),
                task.advice
            )
        };
        let mut alarms: Vec<_> = of_portals.iter().take(MOST_ALARMS).map(alarm).collect();
        if let more @ 1.. = (of_portals.len() - alarms.len()) as u64 {
            alarms.push(format!("And {} of portals, which the findings list.", plural(more, "more failure")));
        }
        alarms
    }

    fn total_of(&self, entry: &charts::Entry) -> u64 {
        let parts = self.site.collected.parts[&entry.name].iter();
        parts.filter(|&(at, _)| self.has(self.site.resources[at].portal)).map(|(_, amount)| amount).sum()
    }

    fn tiles(&self) -> Vec<Tile> {
        let is_local = self.site.is_local();
        let labels = if is_local { ["Files", "Read", "Usable"] } else { ["Links", "Downloaded", "Usable"] };
        let publishers = self.site.publishers.iter().filter(|it| self.has(it.portal) && !it.resources.is_empty());
        let publishers = plural(publishers.count() as u64, "publisher");
        let mut tiles = Vec::new();
        for (entry, label) in charts::funnel().entries.iter().zip(labels) {
            let figure = self.total_of(entry);
            let note = match (tiles.is_empty(), is_local) {
                (true, true) => "profiled".into(),
                (true, false) => publishers.clone(),
                (false, _) => percent(figure, self.totals.all),
            };
            tiles.push(Tile { label, figure, note, page: self.link(&structure::list_of(entry)) });
        }
        let tile = |label, view: View, note: &str| Tile {
            label,
            figure: self.rows(&view).len() as u64,
            note: note.into(),
            page: self.link(&view.name),
        };
        tiles.extend([
            tile("To do", View::to_do(), "tasks"),
            tile("New", View::of_standing(Standing::New), "in the last run"),
            tile("Fixed", View::of_standing(Standing::FIXED), "in the last run"),
        ]);
        let only_if_any =
            [tile("Ended", View::ended_otherwise(), "without a fix"), tile("Drifting", View::drift(), "or stale")];
        tiles.extend(only_if_any.into_iter().filter(|tile| tile.figure > 0));
        tiles
    }

    fn causes(&self) -> Bars {
        let chart = charts::causes();
        let totals: Vec<_> = chart.entries.iter().map(|entry| self.total_of(entry)).collect();
        structure::bars(&chart, &totals, totals.iter().sum(), |list| self.link(list))
    }

    /// How many resources break each rule. The causes have a chart of their own.
    fn rules(&self) -> Bars {
        let mut bars = Vec::new();
        for first in findings::rules(self.site).into_iter().filter(|task| task.is_of_content()) {
            let view = View::of_rule(&first.rule, &first.advice);
            let count = self.rows(&view).len() as u64;
            let page = Some(self.link(&view.name));
            let bar = Bar { label: view.title, code: first.rule.to_string(), count, class: name(first.severity), page };
            if count > 0 {
                bars.push((first.severity, bar));
            }
        }
        bars.sort_by_key(|(severity, bar)| (*severity, Reverse(bar.count)));

        // A file that has broken since keeps the findings of its content, and so is part of the whole too.
        let resources = &self.site.resources;
        let usable = resources.iter().filter(|it| self.has(it.portal) && it.check.verdict == Verdict::Ok);
        let of_content = self.tasks.iter().filter(|(_, task)| task.standing.stands() && task.is_of_content());
        let with_findings = of_content.flat_map(|(_, task)| task.resources()).map(|&at| &resources[at]);
        let whole: HashSet<_> = usable.chain(with_findings).map(|it| it.check.resource_key).collect();
        Bars::new(bars.into_iter().map(|(_, bar)| bar).collect(), whole.len() as u64)
    }

    fn tables(&self, tables: &Tables) -> Vec<(String, String, String)> {
        let site = self.site;
        let mut shown = Vec::new();
        let mut add = |heading: &str, table: &Table, rows: Vec<usize>, most: usize, list: &str| {
            let grid = Grid::new(table.columns.clone(), rows.iter().take(most).map(|&at| table.row(at)));
            let grid = grid.without_empty_columns().first_of(rows.len()).rooted_at(self.root());
            if !grid.is_empty() {
                shown.push((heading.into(), grid.html(), self.link(list)));
            }
        };
        let news = [Standing::New, Standing::FIXED].map(View::of_standing);
        for view in news.into_iter().chain([View::ended_otherwise(), View::drift()]) {
            add(&view.title, &tables.tasks, self.rows(&view), NEWS_SHOWN, &view.name);
        }
        let changes = site.snapshot.changes.iter().enumerate();
        let changed = changes.filter(|(_, it)| site.is_news(it.run_id) && self.has(site.portal_at(&it.portal)));
        add("Changed", &tables.changes, changed.map(|(at, _)| at).collect(), NEWS_SHOWN, "lists/changes");
        if self.portals().len() > 1 {
            add("Portals", &tables.portals, (0..tables.portals.len).collect(), ROWS_SHOWN, "lists/portals");
        }
        let ranked = tables.ranked_publishers.iter().enumerate();
        let publishers = ranked.filter(|(_, (at, _))| self.has(site.publishers[*at].portal)).map(|(row, _)| row);
        add("Publishers", &tables.publishers, publishers.collect(), ROWS_SHOWN, "lists/publishers");
        shown
    }
}

/// A column for each run that is no trial.
fn trend(portal: &Portal) -> Trend {
    let runs = &portal.regular_runs;
    let checked = |run: &PastRun| run.ok + run.broken + run.unknown;
    let tallest = runs.iter().map(|run| checked(run)).max().unwrap_or(0).max(1);
    let step = 100.0 / runs.len() as f64;
    let caption = |run: &PastRun| match run.status {
        RunStatus::Failed => format!("{}: the portal was down", day(run.started_at)),
        _ => format!("{}: {} of {} usable", day(run.started_at), count(run.ok), count(checked(run))),
    };
    let column = |(at, &run): (usize, &&PastRun)| {
        let mut top = 100.0;
        let segments = [("ok", run.ok), ("unknown", run.unknown), ("broken", run.broken)].map(|(verdict, number)| {
            let height = number as f64 * TALLEST_COLUMN / tallest as f64;
            top -= height;
            Segment { verdict, top, height }
        });
        let label = match run.status {
            _ if !(runs.len() - 1 - at).is_multiple_of(runs.len().div_ceil(MOST_LABELS)) => String::new(),
            RunStatus::Failed => "down".into(),
            _ => percent(run.ok, checked(run)),
        };
        RunColumn { middle: (at as f64 + 0.5) * step, caption: caption(run), label, segments }
    };
    Trend {
        portal: portal.short_name.clone(),
        ends: [runs[0], runs[runs.len() - 1]].map(caption),
        columns: runs.iter().enumerate().map(column).collect(),
        width: (step * 0.7).min(WIDEST_COLUMN),
    }
}
