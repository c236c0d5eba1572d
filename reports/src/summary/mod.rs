//! What a crawl or an audit says when its runs have ended.
//!
//! One run is told [whole](Extent::Whole), or as its [news](Extent::News) alone. Of [`many`] runs each gets a line, and
//! all of them a table. A webhook gets the news of all as one [`chat`] message.

mod blocks;
mod chat;
pub mod many;

use jhound_audit::report::{ListedFinding, Summary};
use jhound_model::{CommandContext, RunStatus};

use self::blocks::{Block, Room, title};
pub use self::chat::chat;
use crate::{Cell, Column, Table, Terminal, Tone, human::plural, markdown};

/// The lines of one list in a terminal, where the whole summary should fit a screen.
const LISTED_IN_TEXT: usize = 10;
/// The same on a page, which can be scrolled.
const LISTED_IN_MARKDOWN: usize = 50;

/// How much of a summary to give.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Where the portal stands, its news, and the structure of its documents.
    Whole,
    /// The news and nothing else. It may be all that its reader sees, so it lists every new error that it can.
    News,
}

fn blocks_of(summary: &Summary, extent: Extent, most: usize) -> Vec<Block> {
    match extent {
        Extent::Whole => blocks::whole(summary, Room { errors: most, others: most }),
        Extent::News => blocks::news(summary, Room { errors: usize::MAX, others: most }),
    }
}

/// A summary for a terminal or a mail.
pub fn text(summary: &Summary, extent: Extent, terminal: Terminal) -> String {
    let mut out = terminal.paragraph(0, Tone::Strong, &title(summary));
    for block in blocks_of(summary, extent, LISTED_IN_TEXT) {
        out += &match block {
            Block::Heading(text) => format!("\n{}", terminal.paragraph(0, Tone::Strong, &text)),
            Block::Paragraph(tone, text) => terminal.paragraph(2, tone, &text),
            Block::Table(table) => table.text(terminal),
        };
    }
    out
}

/// A summary for an issue tracker or the page of a CI job.
pub fn markdown(summary: &Summary, extent: Extent) -> String {
    let mut out = format!("## {}\n", markdown::escape(&title(summary)));
    for block in blocks_of(summary, extent, LISTED_IN_MARKDOWN) {
        out += &match block {
            Block::Heading(text) => format!("\n### {}\n", markdown::escape(&text)),
            Block::Paragraph(_, text) => format!("\n{}\n", markdown::escape(&text)),
            Block::Table(table) => format!("\n{}", table.markdown()),
        };
    }
    out
}

/// The commands that are worth typing after some runs, and what each gives.
pub fn next_steps(summaries: &[Summary], commands: &CommandContext, terminal: Terminal) -> String {
    let mut table = Table::new([Column::whole(""), Column::prose("").optional()]).indented(2);
    let mut step = |words, gives: &str| {
        table.row([Cell::toned(Tone::Accent, commands.on_database(words).to_string()), gives.into()]);
    };
    step("report --open", "charts, and a to-do list for each publisher");
    if summaries.iter().any(|summary| !summary.causes.is_empty()) {
        step("sql unusable", "every resource that is of no use, and why");
    }
    if summaries.iter().any(|summary| summary.run.status == RunStatus::Failed) {
        step("runs", "every run, and why it failed");
    }
    if summaries.iter().any(|summary| summary.breaking_changes + summary.harmless_changes > 0) {
        step("diff", "every change since the run before");
    }
    if summaries.iter().any(|summary| summary.breaking_changes > 0) {
        step("accept ID", "ends a breaking change that was meant");
    }
    step("sql --list", "the views, and more ready questions");
    terminal.paragraph(0, Tone::Strong, "Next") + &table.text(terminal)
}

/// What `jhound accept` has ended, so that a mistyped id is noticed.
pub fn accepted(findings: &[ListedFinding], terminal: Terminal) -> String {
    let heading = format!("Accepted {}.", plural(findings.len() as u64, "finding"));
    let one_each: Vec<_> = findings.iter().map(|found| vec![found]).collect();
    terminal.paragraph(0, Tone::Strong, &heading) + &blocks::task_table(&one_each, blocks::what_is_wrong).text(terminal)
}
