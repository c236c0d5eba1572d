//! What a crawl or an audit says when a run has ended.

use jhound_analyzer::Severity;
use jhound_audit::{
    Category,
    report::{BySeverity, ListedFinding, Summary},
};
use jhound_model::{CommandContext, RunStatus, Verdict};

use crate::{
    Cell, Column, Table, Terminal, Tone, changes,
    human::{count, list, percent, plural, size},
    markdown,
};

/// The lines of one list in a terminal, where the whole summary should fit a screen.
const LISTED_IN_TEXT: usize = 10;
/// The same on a page, which can be scrolled.
const LISTED_IN_MARKDOWN: usize = 50;

/// A summary's parts, which are the same in a terminal and in Markdown.
enum Block {
    Heading(String),
    Paragraph(Tone, String),
    Table(Table),
}

/// The summary for a terminal or a mail, with the commands to type next.
pub fn text(summary: &Summary, terminal: Terminal, commands: &CommandContext) -> String {
    let mut out = terminal.paragraph(0, Tone::Strong, &title(summary));
    for block in blocks(summary, LISTED_IN_TEXT) {
        out += &match block {
            Block::Heading(text) => format!("\n{}", terminal.paragraph(0, Tone::Strong, &text)),
            Block::Paragraph(tone, text) => terminal.paragraph(2, tone, &text),
            Block::Table(table) => table.text(terminal),
        };
    }
    let mut next = Table::new([Column::whole(""), Column::prose("").optional()]).indented(2);
    for (command, gives) in next_steps(summary) {
        next.row([Cell::toned(Tone::Accent, commands.on_database(command).to_string()), gives.into()]);
    }
    format!("{out}\n{}{}", terminal.paragraph(0, Tone::Strong, "Next"), next.text(terminal))
}

/// The summary for an issue tracker or the page of a CI job.
pub fn markdown(summary: &Summary) -> String {
    let mut out = format!("## {}\n", markdown::escape(&title(summary)));
    for block in blocks(summary, LISTED_IN_MARKDOWN) {
        out += &match block {
            Block::Heading(text) => format!("\n### {}\n", markdown::escape(&text)),
            Block::Paragraph(_, text) => format!("\n{}\n", markdown::escape(&text)),
            Block::Table(table) => format!("\n{}", table.markdown()),
        };
    }
    out
}

fn title(Summary { run, .. }: &Summary) -> String {
    format!("{}: run {}, {}{}", run.portal, run.run_id, run.status, if run.narrowed { ", of a part only" } else { "" })
}

fn blocks(summary: &Summary, most: usize) -> Vec<Block> {
    let is_first = summary.previous_run.is_none();
    let mut blocks = Vec::new();
    if !is_first {
        blocks.extend(tallies(summary));
    }
    blocks.push(Block::Paragraph(Tone::Plain, usable(summary)));
    if is_first {
        blocks.push(Block::Paragraph(
            tone(&summary.new),
            format!("Findings, all new: {}.{}", spelled(&summary.new), waived(summary)),
        ));
    }
    if summary.run.status == RunStatus::Incomplete {
        let why = summary.run.note.as_deref().unwrap_or("some resources were not checked").trim_end_matches('.');
        blocks.push(Block::Paragraph(
            Tone::Warn,
            format!("Incomplete: {why}. Nothing unseen counts as fixed or removed."),
        ));
    } else if let Some(note) = &summary.run.note {
        blocks.push(Block::Paragraph(Tone::Warn, format!("Note: {note}.")));
    }
    if is_first {
        // A first run finds hundreds of warnings. They are for the report.
        let errors: Vec<_> = summary.new_findings.iter().filter(|found| found.severity == Severity::Error).collect();
        blocks.extend(findings("Errors", &errors, summary.new.errors, most, what_is_wrong));
    } else {
        let new = Vec::from_iter(&summary.new_findings);
        let fixed = Vec::from_iter(&summary.fixed_findings);
        blocks.extend(findings("New", &new, summary.new.total(), most, what_is_wrong));
        blocks.extend(findings("Fixed", &fixed, summary.fixed.total(), most, what_is_left));
        blocks.extend(harmless_changes(summary, most));
    }
    blocks.extend(causes(summary));
    blocks.extend(structure(summary));
    blocks
}

fn tallies(summary: &Summary) -> [Block; 3] {
    let fixed = if summary.fixed.total() > 0 { Tone::Good } else { Tone::Plain };
    [
        Block::Paragraph(tone(&summary.now), format!("Now: {}.{}", spelled(&summary.now), waived(summary))),
        Block::Paragraph(tone(&summary.new), format!("New: {}.", spelled(&summary.new))),
        Block::Paragraph(fixed, format!("Fixed: {}.", spelled(&summary.fixed))),
    ]
}

fn spelled(tally: &BySeverity) -> String {
    let named = crate::profile::words::by_severity([tally.errors, tally.warnings, tally.notes]);
    if tally.total() == 0 { "none".into() } else { list(named, 3) }
}

fn tone(tally: &BySeverity) -> Tone {
    if tally.errors > 0 { Tone::Bad } else { Tone::Plain }
}

fn waived(summary: &Summary) -> String {
    if summary.waived == 0 { String::new() } else { format!(" Waived: {}.", count(summary.waived)) }
}

fn usable(Summary { run, .. }: &Summary) -> String {
    let listed = Option::unwrap_or_default(run.listed);
    let ok = Option::unwrap_or_default(run.ok);
    let broken = Option::unwrap_or_default(run.broken);
    let unknown = Option::unwrap_or_default(run.unknown);
    let bytes = Option::unwrap_or_default(run.bytes);
    let checked = ok + broken + unknown;
    if checked == 0 {
        return if listed == 0 { "No JSON resource is listed.".into() } else { "No resource was checked.".into() };
    }
    let whole = if checked > listed {
        format!("{} in {}", plural(checked, "document"), plural(listed, "resource"))
    } else {
        plural(checked, "resource")
    };
    let rest = [(broken, "broken"), (unknown, "unknown")].into_iter().filter(|&(number, _)| number > 0);
    let rest: String = rest.map(|(number, verdict)| format!(", {} {verdict}", count(number))).collect();
    format!("Usable: {} of {whole} ({}){rest}; {} in all.", count(ok), percent(ok, checked), size(bytes))
}

/// A line for each finding. A narrow terminal goes without the address and the publisher.
fn findings(
    heading: &str,
    listed: &[&ListedFinding],
    total: u64,
    most: usize,
    say: fn(&ListedFinding) -> String,
) -> Vec<Block> {
    let mut table = Table::new([
        Column::whole("severity"),
        Column::text("where").at_least(20),
        Column::whole("rule"),
        Column::text("detail").at_least(24).optional(),
        Column::text("publisher").at_least(24).optional(),
        Column::whole("url").optional(),
    ])
    .indented(2);
    for found in listed.iter().take(most) {
        let name = found.name.as_ref().or(found.resource_id.as_ref()).or(found.host.as_ref());
        let dataset = found.dataset.as_ref().map_or("", String::as_str);
        let name = name.map_or("", String::as_str);
        let place = changes::place(dataset, name, found.member.as_deref());
        let publisher = found.publisher.clone().unwrap_or_default();
        let url = found.url.clone().unwrap_or_default();
        let rest = [place, found.rule.clone(), say(found), publisher, url].map(Cell::from);
        table.row([Cell::toned(found.severity.into(), found.severity.to_string())].into_iter().chain(rest));
    }
    section(heading, table, total, listed.len(), most)
}

fn what_is_wrong(found: &ListedFinding) -> String {
    match &found.path {
        Some(path) if found.category == Category::Quality => format!("{path}: {}", found.detail),
        _ => found.detail.clone(),
    }
}

fn what_is_left(found: &ListedFinding) -> String {
    let still = found.cause_now.map(|cause| format!("still of no use: {cause}"));
    still.or_else(|| found.path.clone()).unwrap_or_default()
}

/// The breaking ones are among the new findings.
fn harmless_changes(summary: &Summary, most: usize) -> Vec<Block> {
    let listed: Vec<_> = summary.changes.iter().filter(|of| !of.change.breaking).take(most).collect();
    section(
        "Harmless changes",
        changes::of_resources(listed.iter().copied()),
        summary.harmless_changes,
        listed.len(),
        most,
    )
}

/// Only what is private is missing from a list that is not full.
fn section(heading: &str, table: Table, total: u64, listed: usize, most: usize) -> Vec<Block> {
    let shown = listed.min(most);
    let more = total.saturating_sub(shown as u64);
    let rest = match shown {
        0 => format!("{} in private datasets", count(more)),
        _ if shown < most => format!("and {} in private datasets", count(more)),
        _ => format!("and {} more", count(more)),
    };
    let mut blocks = Vec::new();
    if total > 0 {
        blocks.push(Block::Heading(heading.into()));
    }
    if shown > 0 {
        blocks.push(Block::Table(table));
    }
    if more > 0 {
        blocks.push(Block::Paragraph(Tone::Faint, rest));
    }
    blocks
}

fn causes(summary: &Summary) -> Vec<Block> {
    let columns =
        [Column::number("count"), Column::whole("cause"), Column::whole("verdict"), Column::prose("what helps")];
    let mut table = Table::new(columns).indented(2);
    for of in &summary.causes {
        let tone = if of.verdict == Verdict::Broken { Tone::Bad } else { Tone::Warn };
        let verdict = Cell::toned(tone, of.verdict.to_string());
        table.row([count(of.count).into(), of.cause.to_string().into(), verdict, of.cause.advice().into()]);
    }
    if table.is_empty() {
        Vec::new()
    } else {
        vec![Block::Heading("Why the rest are of no use".into()), Block::Table(table)]
    }
}

fn structure(Summary { figures, .. }: &Summary) -> Vec<Block> {
    if figures.documents == 0 {
        return Vec::new();
    }
    let share = |documents| percent(documents, figures.documents);
    let properties = figures.required_properties + figures.optional_properties;
    let mut table = Table::new([Column::whole("measure"), Column::prose("found")]).indented(2);
    table.row(["values".into(), format!("{}: {}", count(figures.counts.value_count), figures.counts.mix())]);
    table.row(["required".into(), format!("{} of properties", percent(figures.required_properties, properties))]);
    let flat = share(figures.flat_documents);
    let bulk = share(figures.documents_with_bulk_deepest);
    let deepest = figures.deepest_tree_level;
    table.row([
        "nesting".into(),
        format!("{flat} are flat; {bulk} hold most values on their deepest level; tree level {deepest} at most"),
    ]);
    table.row(["GeoJSON".into(), format!("{} of documents", share(figures.geojson_documents))]);
    let numbers = share(figures.documents_with_numeric_strings);
    let booleans = share(figures.documents_with_boolean_strings);
    let empty = share(figures.documents_with_empty_strings);
    table.row([
        "strings".into(),
        format!("{numbers} hold numbers as text, {booleans} booleans as text, {empty} empty strings"),
    ]);
    vec![Block::Heading(format!("Structure of {}", plural(figures.documents, "document"))), Block::Table(table)]
}

/// The commands that are worth typing next, and what each gives.
fn next_steps(summary: &Summary) -> Vec<(&'static str, &'static str)> {
    let mut steps = vec![("report --open", "charts, and a to-do list for each publisher")];
    if !summary.causes.is_empty() {
        steps.push(("sql unusable", "every resource that is of no use, and why"));
    }
    if summary.breaking_changes + summary.harmless_changes > 0 {
        steps.push(("diff", "every change since the run before"));
    }
    steps.push(("sql --list", "the views, and more ready questions"));
    steps
}
