//! The runs of many portals: a line for each as it ends, and then a table with totals.

use jhound_audit::report::Summary;
use jhound_model::RunStatus;

use super::blocks::{is_first, spelled, title, tone, usable_sentence};
use crate::{
    Cell, Column, Table, Terminal, Tone,
    human::{count, percent, plural, size},
    markdown::escape,
};

/// A run in one line, however narrow the terminal.
pub fn line(summary: &Summary, terminal: Terminal) -> String {
    format!("{}\n", terminal.paint(tone(&summary.new), &sentences(summary)))
}

/// A run as an item of a list in Markdown.
pub fn markdown_line(summary: &Summary) -> String {
    format!("- {}\n", escape(&sentences(summary)))
}

/// Whether a run has news that its line only counts. All that a first run finds is for the report.
pub fn has_more_to_tell(summary: &Summary) -> bool {
    summary.has_news() && !is_first(summary)
}

fn sentences(summary: &Summary) -> String {
    let mut line = format!("{}. ", title(summary));
    for found in &summary.portal_findings {
        line += &format!("{}: {}. ", found.rule, found.detail.trim_end_matches('.'));
    }
    if summary.run.status != RunStatus::Failed {
        line += &format!("{} ", usable_sentence(summary));
    }
    line + &format!("New: {}.", spelled(&summary.new))
}

/// What some runs add up to.
#[derive(Default)]
struct Totals {
    usable: u64,
    broken: u64,
    unknown: u64,
    new_errors: u64,
    fixed: u64,
    bytes: u64,
}

impl Totals {
    fn of<'a>(summaries: impl IntoIterator<Item = &'a Summary>) -> Self {
        let mut totals = Self::default();
        for Summary { run, new, fixed, .. } in summaries {
            totals.usable += run.ok.unwrap_or_default();
            totals.broken += run.broken.unwrap_or_default();
            totals.unknown += run.unknown.unwrap_or_default();
            totals.new_errors += new.errors;
            totals.fixed += fixed.tasks();
            totals.bytes += run.bytes.unwrap_or_default();
        }
        totals
    }

    fn cells(&self) -> [Cell; 8] {
        let Self { usable, broken, unknown, new_errors, fixed, bytes } = *self;
        let all = usable + broken + unknown;
        let share = if all == 0 { String::new() } else { percent(usable, all) };
        [count(all), count(usable), share, count(broken), count(unknown), count(new_errors), count(fixed), size(bytes)]
            .map(Cell::from)
    }
}

/// A row for each portal, in the order of their addresses, and one for all of them.
pub fn table(summaries: &[Summary]) -> Table {
    let mut table = Table::new([
        Column::path("portal"),
        Column::whole("status"),
        Column::number("checked"),
        Column::number("usable"),
        Column::number("share").optional(),
        Column::number("broken"),
        Column::number("unknown"),
        Column::number("new errors"),
        Column::number("fixed").optional(),
        Column::number("size").optional(),
    ]);
    let mut in_order = Vec::from_iter(summaries);
    in_order.sort_by_key(|summary| &summary.run.portal);
    for summary in in_order {
        let status = Cell::toned(summary.run.status.into(), summary.run.status.to_string());
        table.row([Cell::from(&summary.run.portal), status].into_iter().chain(Totals::of([summary]).cells()));
    }
    let all = Cell::toned(Tone::Strong, format!("total of {}", plural(summaries.len() as u64, "portal")));
    let failed = summaries.iter().filter(|summary| summary.run.status == RunStatus::Failed).count() as u64;
    let failed =
        if failed == 0 { Cell::default() } else { Cell::toned(Tone::Bad, format!("{} failed", count(failed))) };
    table.row([all, failed].into_iter().chain(Totals::of(summaries).cells()));
    table
}
