//! The structure page, and behind each of its figures the documents that make it up.

use std::cmp::Reverse;

use askama::Template;
use jhound_analyzer::Profile;
use rayon::prelude::*;

use super::{
    Error, SqlOf,
    charts::{self, Chart, Entry, Whole, level_name},
    folder::Folder,
    index::{Resource, SiteIndex, name},
    list::List,
    resource::Digests,
};
use crate::{
    csv,
    html::{self, Bar, Bars, Column, Grid, InSite, Value},
    human::{self, count, plural},
    profile::words,
};

const LEVELS_TITLE: &str = "Tree level against bulk level";

#[derive(Template)]
#[template(path = "structure.html")]
struct Page {
    documents: u64,
    values: u64,
    charts: Vec<(&'static str, &'static str, Bars)>,
    levels: Vec<String>,
    /// A row for each bulk level and a column for each tree level.
    cells: Vec<Vec<Option<Cell>>>,
}

struct Cell {
    page: String,
    label: String,
    count: u64,
    opacity: f64,
}

/// Every resource with its profile, if it has one.
struct Sources<'a> {
    sql_of: SqlOf<'a>,
    all: Vec<(&'a Resource<'a>, Option<&'a Profile>)>,
    folder: &'a Folder,
}

pub fn write(site: &SiteIndex, digests: &Digests, sql_of: SqlOf, folder: &Folder) -> Result<(), Error> {
    let profile = |resource: &Resource| Some(&digests.get(&resource.check.document_id?)?.profile);
    let sources = Sources { sql_of, all: site.resources.iter().map(|it| (it, profile(it))).collect(), folder };
    let profiles = || sources.all.iter().filter_map(|&(_, profile)| profile);
    let documents = profiles().count() as u64;
    let strings = profiles().map(|it| it.counts.string_count).sum();
    let mut table = csv::Lines::default();
    table.push(["chart", "figure", "value", "sql"]);
    let mut trace = |title: &str, entries: &[Entry]| {
        let totals = entries.par_iter().map(|entry| sources.write_list(title, entry)).collect::<Result<Vec<_>, _>>()?;
        for (entry, total) in entries.iter().zip(&totals) {
            table.push([title, &entry.label, &total.to_string(), &sql_of(&entry.figure).replace('\n', " ")]);
        }
        Ok::<_, Error>(totals)
    };

    trace("Resources", &charts::funnel())?;
    let mut charts = Vec::new();
    for chart in charts::all() {
        let totals = trace(chart.title, &chart.entries)?;
        let whole = match chart.whole {
            Whole::Sum => totals.iter().sum(),
            Whole::Documents => documents,
            Whole::Strings => strings,
        };
        charts.push((chart.title, chart.note, bars(&chart, &totals, whole)));
    }
    let (places, cells): (Vec<_>, Vec<_>) = charts::level_cells(profiles()).into_iter().unzip();
    let cells = heat_map(&places, &trace(LEVELS_TITLE, &cells)?, cells);

    let levels = (0..=charts::DEEPEST).map(level_name).collect();
    let page = Page { documents, values: profiles().map(|it| it.counts.value_count).sum(), charts, levels, cells };
    folder.write("lists/structure.csv", &table.finish())?;
    folder.write("structure.html", &html::page("Structure", Some(InSite { root: "", tab: "Structure" }), &page))
}

/// A chart's bars, each of which opens its documents.
pub fn bars(chart: &Chart, totals: &[u64], whole: u64) -> Bars {
    let bar = |(entry, &count): (&Entry, _)| Bar {
        label: entry.label.clone(),
        count,
        class: entry.class,
        page: Some(page_of(entry)),
    };
    let mut bars: Vec<_> = chart.entries.iter().zip(totals).map(bar).collect();
    match chart.order {
        charts::Order::Fixed => {}
        charts::Order::Scale => while bars.pop_if(|bar| bar.count == 0).is_some() {},
        charts::Order::Ranked => {
            bars.retain(|bar| bar.count > 0);
            bars.sort_by_key(|bar| Reverse(bar.count));
        }
    }
    let bars = Bars::new(bars, whole);
    if matches!(chart.whole, Whole::Sum) { bars } else { bars.against_whole() }
}

pub fn page_of(entry: &Entry) -> String {
    format!("figures/{}.html", entry.name)
}

fn heat_map(places: &[(u32, u32)], totals: &[u64], entries: Vec<Entry>) -> Vec<Vec<Option<Cell>>> {
    let columns = places.iter().map(|&(tree, _)| tree + 1).max().unwrap_or(0);
    let rows = places.iter().map(|&(_, bulk)| bulk + 1).max().unwrap_or(0);
    let mut cells: Vec<Vec<_>> = (0..rows).map(|_| (0..columns).map(|_| None).collect()).collect();
    let fullest = totals.iter().copied().max().unwrap_or(1) as f64;
    for ((&(tree, bulk), &count), entry) in places.iter().zip(totals).zip(entries) {
        // Never so dark that the figure on it is hard to read.
        let opacity = 0.08 + 0.42 * (count as f64 / fullest).sqrt();
        cells[bulk as usize][tree as usize] = Some(Cell { page: page_of(&entry), label: entry.label, count, opacity });
    }
    cells
}

impl Sources<'_> {
    /// Writes the resources behind a figure, those that add most first, and gives the figure.
    fn write_list(&self, chart: &str, entry: &Entry) -> Result<u64, Error> {
        let parts = self
            .all
            .iter()
            .map(|&(resource, profile)| (entry.figure.part_of(resource.check, profile), resource, profile));
        let mut parts: Vec<_> = parts.filter(|&(part, ..)| part > 0).collect();
        parts.sort_by_key(|&(part, _, profile)| Reverse((part, profile.map(|profile| profile.bytes))));
        let total = parts.iter().map(|&(part, ..)| part).sum();
        let how_many = parts.len() as u64;

        let first = Column::resources("resource");
        let publisher = Column::text("publisher").filter();
        let (lead, grid) = if let Some(unit) = entry.unit {
            let rows = parts.iter().map(|&(part, it, _)| {
                [it.link(), it.check.publisher.as_deref().into(), Value::count(part), Value::share(part, total)]
            });
            let lead = format!(
                "{} {unit}, in {}. Those that add most come first.",
                count(total),
                plural(how_many, "document")
            );
            (lead, Grid::new([first, publisher, Column::number(unit), Column::number("share")], rows))
        } else {
            let rows = parts.iter().map(|&(_, it, profile)| {
                let found = profile.map_or_else(|| it.check.detail.as_deref().into(), |it| words::answer(it).into());
                let size = profile.map(|profile| Value::size(profile.bytes));
                [it.link(), it.check.publisher.as_deref().into(), name(it.check.verdict).into(), found, size.into()]
            });
            let lead = format!("{}. Each adds one, and the largest come first.", plural(total, "resource"));
            (
                lead,
                Grid::new(
                    [first, publisher, Column::state("verdict"), Column::prose("found"), Column::number("size")],
                    rows,
                ),
            )
        };
        let list = List::new(
            format!("figures/{}", entry.name),
            "Structure",
            format!("{}: {}", entry.label, count(total)),
            grid,
        );
        let code = Some(("The figure, for jhound sql", (self.sql_of)(&entry.figure)));
        List { above: chart, lead, code, ..list }.write(self.folder)?;
        Ok(total)
    }
}
