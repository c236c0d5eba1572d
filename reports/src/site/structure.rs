//! The structure page. Behind each of its figures are the documents that make it up, and the same figure by portal.

use std::cmp::Reverse;

use askama::Template;
use jhound_analyzer::Type;
use jhound_audit::figures::Column as FigureColumn;
use rayon::prelude::*;
use strum::VariantArray;

use super::{
    Error, Site, SqlOf,
    charts::{self, Chart, Entry, Order, Whole, level_name},
    index::filter,
    list::{List, Selection, Written},
    table::Table,
};
use crate::{
    csv,
    html::{self, Bar, Bars, Column, Grid, InSite, Value},
    human::{self, count, plural},
};

const LEVELS_TITLE: &str = charts::LEVELS_TITLE;
/// So many portals fit side by side under a chart. More have only the page of their own that every chart has.
const MOST_PORTALS_INLINE: usize = 3;

#[derive(Template)]
#[template(path = "structure.html")]
struct Page {
    documents: u64,
    values: u64,
    charts: Vec<Drawn>,
    levels: Vec<String>,
    /// A row for each bulk level and a column for each tree level.
    cells: Vec<Vec<Option<Cell>>>,
    levels_by_portal: Option<String>,
}

struct Drawn {
    title: &'static str,
    note: &'static str,
    bars: Bars,
    /// The table of a few portals, as HTML.
    portals: String,
    by_portal: Option<String>,
}

struct Cell {
    page: String,
    label: String,
    count: u64,
    opacity: f64,
}

/// Some resources that a figure is taken over.
struct Group<'a> {
    name: &'a str,
    /// What narrows a list to them, with its `#`.
    filter: String,
}

/// The first two groups. The portals follow.
const ALL: usize = 0;
const POOLED: usize = 1;

fn groups<'a>(site: &'a Site) -> Vec<Group<'a>> {
    let all = Group { name: "all, as listed", filter: String::new() };
    let pooled = Group { name: "pooled", filter: format!("#{}", filter("listing", "pooled")) };
    let portals = site.portals.iter().map(|it| Group { name: &it.short_name, filter: format!("#{}", it.filter()) });
    [all, pooled].into_iter().chain(portals).collect()
}

/// A figure for each of the [`groups`].
fn by_group(site: &Site, entry: &str) -> Vec<u64> {
    let mut totals = vec![0; POOLED + 1 + site.portals.len()];
    for (at, amount) in site.collected.parts[entry].iter() {
        let resource = &site.resources[at];
        totals[ALL] += amount;
        totals[POOLED] += if resource.is_repeat { 0 } else { amount };
        totals[POOLED + 1 + resource.portal] += amount;
    }
    totals
}

/// A chart's figures for every group.
struct Figures<'a> {
    chart: &'a Chart,
    /// By entry, then by group.
    totals: Vec<Vec<u64>>,
    /// What the percentages of each group are of.
    wholes: Vec<u64>,
}

impl<'a> Figures<'a> {
    fn of(site: &Site, chart: &'a Chart) -> Self {
        let totals: Vec<_> = chart.entries.iter().map(|entry| by_group(site, &entry.name)).collect();
        let wholes = match chart.whole {
            Whole::Sum => (0..totals[0].len()).map(|group| totals.iter().map(|it| it[group]).sum()).collect(),
            Whole::Resources => by_group(site, charts::LISTED),
            Whole::Documents => by_group(site, charts::USABLE),
            Whole::Strings => by_group(site, FigureColumn::values_of(Type::String).name),
        };
        Self { chart, totals, wholes }
    }

    fn overall(&self) -> Vec<u64> {
        self.totals.iter().map(|totals| totals[ALL]).collect()
    }

    /// The entries to which any resource adds.
    fn met(&self) -> Vec<usize> {
        (0..self.totals.len()).filter(|&entry| self.totals[entry][ALL] > 0).collect()
    }

    /// A share over its count, which opens what it counts.
    fn value(&self, entry: usize, group: usize, groups: &[Group]) -> Value<'static> {
        let total = self.totals[entry][group];
        let page = format!("{}.html{}", list_of(&self.chart.entries[entry]), groups[group].filter);
        Value::share(total, self.wholes[group]).noted(count(total)).opening(page)
    }

    /// A row for each entry, and a column for each of a few portals.
    fn inline(&self, groups: &[Group]) -> String {
        let shown = (POOLED + 1..groups.len()).chain([POOLED]);
        let columns = shown.clone().map(|group| Column::number(groups[group].name));
        let rows = self.met().into_iter().map(|entry| {
            let values = shown.clone().map(|group| self.value(entry, group, groups));
            Vec::from_iter([Value::from(&*self.chart.entries[entry].label)].into_iter().chain(values))
        });
        let grid = Grid::new(Vec::from_iter([Column::text("")].into_iter().chain(columns)), rows);
        if grid.is_empty() { String::new() } else { grid.side_by_side().rooted_at("").html() }
    }

    /// Writes the list with a row for each group, and gives its page.
    fn write_by_portal(&self, site: &Site, groups: &[Group]) -> Result<String, Error> {
        let name = format!("by-portal-{}", self.chart.entries[0].name);
        let met = self.met();
        let heading = |entry: &'a Entry| if entry.code.is_empty() { &*entry.label } else { entry.code };
        let columns = met.iter().map(|&entry| Column::number(heading(&self.chart.entries[entry])).with_notes("count"));
        let columns = Vec::from_iter([Column::text("portal").filter()].into_iter().chain(columns));
        let table = Table::new(&name, columns, groups.len(), |group| {
            let values = met.iter().map(|&entry| self.value(entry, group, groups));
            Vec::from_iter([Value::from(groups[group].name)].into_iter().chain(values))
        });
        table.write_data(site.folder)?;
        let lead = format!("{} Pooled, an address that is listed several times counts once.", self.chart.note);
        let title = format!("{}: each portal", self.chart.title);
        List { lead, ..List::new(format!("figures/{name}"), "Structure", title, &table) }.write(site.folder)?;
        Ok(format!("figures/{name}.html"))
    }
}

pub fn write(site: &Site, resources: &Table, sql_of: SqlOf) -> Result<(), Error> {
    let groups = groups(site);
    let mut sheet = csv::Lines::default();
    sheet.push(["chart", "figure", "value", "sql", "pooled"]);
    let mut page = Page {
        documents: by_group(site, charts::USABLE)[ALL],
        values: Type::VARIANTS.iter().map(|&kind| by_group(site, FigureColumn::values_of(kind).name)[ALL]).sum(),
        charts: Vec::new(),
        levels: (0..=charts::DEEPEST).map(level_name).collect(),
        cells: Vec::new(),
        levels_by_portal: None,
    };
    for chart in charts::all() {
        let figures = Figures::of(site, &chart);
        let is_drawn = |&at: &usize| figures.totals[at][ALL] > 0 || matches!(chart.order, Order::Fixed | Order::Scale);
        let drawn: Vec<_> = (0..chart.entries.len()).filter(is_drawn).collect();
        drawn.par_iter().try_for_each(|&at| write_list(site, &chart, &chart.entries[at], resources, sql_of))?;
        for at in drawn {
            let entry = &chart.entries[at];
            let label = if entry.code.is_empty() { &entry.label } else { entry.code };
            let [all, pooled] = [ALL, POOLED].map(|group| figures.totals[at][group].to_string());
            sheet.push([chart.title, label, &all, &sql_of(&entry.figure).replace('\n', " "), &pooled]);
        }

        let by_portal = site.has_many_portals().then(|| figures.write_by_portal(site, &groups)).transpose()?;
        if matches!(chart.order, Order::Grid) {
            page.cells = heat_map(&chart, &figures.overall());
            page.levels_by_portal = by_portal;
            continue;
        }
        let is_inline = (2..=MOST_PORTALS_INLINE).contains(&site.portals.len());
        page.charts.push(Drawn {
            title: chart.title,
            note: chart.note,
            bars: bars(&chart, &figures.overall(), figures.wholes[ALL], |list| format!("{list}.html")),
            portals: if is_inline { figures.inline(&groups) } else { String::new() },
            by_portal,
        });
    }
    site.folder.write("lists/structure.csv", &sheet.finish())?;
    site.folder.write("structure.html", &html::page("Structure", Some(InSite { root: "", tab: "Structure" }), &page))
}

/// A chart's bars, each of which opens its documents at the address that `link` makes of their list.
pub fn bars(chart: &Chart, totals: &[u64], whole: u64, link: impl Fn(&str) -> String) -> Bars {
    let bar = |(entry, &count): (&Entry, _)| Bar {
        label: entry.label.clone(),
        code: entry.code.into(),
        count,
        class: entry.class,
        page: Some(link(&list_of(entry))),
    };
    let mut bars: Vec<_> = chart.entries.iter().zip(totals).map(bar).collect();
    match chart.order {
        Order::Fixed | Order::Grid => {}
        Order::Scale => while bars.pop_if(|bar| bar.count == 0).is_some() {},
        Order::Ranked => {
            bars.retain(|bar| bar.count > 0);
            bars.sort_by_key(|bar| Reverse(bar.count));
        }
    }
    let bars = Bars::new(bars, whole);
    if matches!(chart.whole, Whole::Sum) { bars } else { bars.against_whole() }
}

/// The name of the list of the resources behind a figure.
pub fn list_of(entry: &Entry) -> String {
    format!("figures/{}", entry.name)
}

fn heat_map(chart: &Chart, totals: &[u64]) -> Vec<Vec<Option<Cell>>> {
    let met: Vec<_> = charts::level_pairs().zip(&chart.entries).zip(totals).filter(|&(_, &count)| count > 0).collect();
    let columns = met.iter().map(|&(((tree, _), _), _)| tree + 1).max().unwrap_or(0);
    let rows = met.iter().map(|&(((_, bulk), _), _)| bulk + 1).max().unwrap_or(0);
    let mut cells: Vec<Vec<_>> = (0..rows).map(|_| (0..columns).map(|_| None).collect()).collect();
    let fullest = totals.iter().copied().max().unwrap_or(1) as f64;
    for (((tree, bulk), entry), &count) in met {
        // Never so dark that the figure on it is hard to read.
        let opacity = 0.08 + 0.42 * (count as f64 / fullest).sqrt();
        let page = format!("{}.html", list_of(entry));
        cells[bulk as usize][tree as usize] = Some(Cell { page, label: entry.label.clone(), count, opacity });
    }
    cells
}

/// Writes the resources behind a figure, those that add most first.
fn write_list(site: &Site, chart: &Chart, entry: &Entry, resources: &Table, sql_of: SqlOf) -> Result<(), Error> {
    let mut parts = Vec::from_iter(site.collected.parts[&entry.name].iter());
    parts.sort_by_key(|&(_, amount)| Reverse(amount));
    let (rows, amounts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let total = amounts.iter().sum();
    let counted = match entry.unit {
        Some(unit) => format!(
            "{} {unit} in {}; those that add most come first.",
            count(total),
            plural(rows.len() as u64, "document")
        ),
        None => format!("{}.", plural(total, "resource")),
    };
    let command = site.commands.on_database("sql").argument(&sql_of(&entry.figure));
    List {
        above: chart.title,
        lead: format!("{counted} {}", chart.note),
        code: Some(("The command that gives this figure", command.to_string())),
        selection: Some(Selection { rows, counts: entry.unit.map(|unit| (unit, amounts)) }),
        written: Written::FirstPage,
        ..List::new(list_of(entry), "Structure", format!("{}: {}", entry.label, count(total)), resources)
    }
    .write(site.folder)
}
