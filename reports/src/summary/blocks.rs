//! The parts of a summary, which are the same in every form.

use jhound_analyzer::Severity;
use jhound_audit::{
    Category, Resolution,
    report::{BySeverity, Ended, ListedFinding, MOST_LISTED, Summary, tasks},
};
use jhound_model::{RunStatus, Verdict};

use crate::{
    Cell, Column, Table, Tone, changes,
    human::{count, list, percent, plural, size},
};

/// The fields of one task that are named. The report has them all.
const MOST_FIELDS: usize = 3;

/// What is said of a task, given its findings.
type Say = fn(&[&ListedFinding]) -> String;

pub enum Block {
    Heading(String),
    Paragraph(Tone, String),
    Table(Table),
}

/// How many lines a list may have.
#[derive(Clone, Copy)]
pub struct Room {
    /// For new errors, which are what an audit is for.
    pub errors: usize,
    pub others: usize,
}

pub fn title(Summary { run, .. }: &Summary) -> String {
    format!(
        "{}: run {}, {}{}",
        run.portal,
        run.run_id,
        run.status,
        if run.narrowed { ", of the selected datasets" } else { "" }
    )
}

/// All that there is to say of a run.
pub fn whole(summary: &Summary, room: Room) -> Vec<Block> {
    let of_portal = |found: &ListedFinding| {
        Block::Paragraph(Tone::Bad, format!("{}: {}. {}", found.rule, found.detail.trim_end_matches('.'), found.fix))
    };
    let mut blocks: Vec<_> = summary.portal_findings.iter().map(of_portal).collect();
    if is_first(summary) {
        blocks.extend(usable(summary));
        blocks.push(all_new(summary));
    } else {
        blocks
            .push(Block::Paragraph(tone(&summary.now), format!("Now: {}.{}", spelled(&summary.now), waived(summary))));
        blocks.extend([new_count(summary), fixed_count(summary)]);
        blocks.extend(ended_count(summary));
        blocks.extend(usable(summary));
    }
    blocks.extend(shortfall(summary));
    blocks.extend(lists(summary, room));
    blocks.extend(causes(summary));
    blocks.extend(structure(summary));
    blocks
}

/// Only what its audience has not been told.
pub fn news(summary: &Summary, room: Room) -> Vec<Block> {
    let mut blocks = Vec::new();
    if summary.new.tasks() > 0 {
        blocks.push(new_count(summary));
    }
    if summary.fixed.tasks() > 0 {
        blocks.push(fixed_count(summary));
    }
    blocks.extend(ended_count(summary));
    blocks.extend(lists(summary, room));
    blocks
}

/// Whether all that stands is new, with nothing before it to compare with.
pub fn is_first(summary: &Summary) -> bool {
    summary.previous_run.is_none()
}

fn all_new(summary: &Summary) -> Block {
    Block::Paragraph(tone(&summary.new), format!("Findings, all new: {}.{}", spelled(&summary.new), waived(summary)))
}

fn new_count(summary: &Summary) -> Block {
    Block::Paragraph(tone(&summary.new), format!("New: {}.", spelled(&summary.new)))
}

fn fixed_count(summary: &Summary) -> Block {
    let tone = if summary.fixed.tasks() > 0 { Tone::Good } else { Tone::Plain };
    Block::Paragraph(tone, format!("Fixed: {}.", spelled(&summary.fixed)))
}

fn ended_count(summary: &Summary) -> Option<Block> {
    let Ended { withdrawn, replaced, accepted } = summary.ended;
    let ways = [(withdrawn, Resolution::Withdrawn), (replaced, Resolution::Replaced), (accepted, Resolution::Accepted)];
    let met = ways.into_iter().filter(|&(number, _)| number > 0);
    let spelled = list(met.map(|(number, resolution)| format!("{} {resolution}", count(number))), ways.len());
    (!spelled.is_empty()).then(|| Block::Paragraph(Tone::Plain, format!("{ENDED}: {spelled}.")))
}

/// What the findings are called that have ended although nobody mended them.
const ENDED: &str = "Ended without a fix";

fn shortfall(Summary { run, .. }: &Summary) -> Option<Block> {
    let note = run.note.as_deref().map(|note| note.trim_end_matches('.'));
    let text = match run.status {
        RunStatus::Incomplete => {
            let why = note.unwrap_or("some resources were not checked");
            format!("Incomplete: {why}. Resources that were not seen are not counted as fixed or removed.")
        }
        RunStatus::Failed => "No resource was checked, so the other findings are unchanged.".into(),
        RunStatus::Running | RunStatus::Complete => format!("Note: {}.", note?),
    };
    Some(Block::Paragraph(Tone::Warn, text))
}

fn lists(summary: &Summary, room: Room) -> Vec<Block> {
    let errors = summary.new_findings.iter().filter(|found| found.severity == Severity::Error).count();
    if is_first(summary) {
        // A first run finds hundreds of warnings. They are for the report.
        return findings("Errors", &summary.new_findings[..errors], summary.new.errors, room.errors, what_is_wrong);
    }
    let for_new = tasks(&summary.new_findings[..errors]).len().clamp(room.others, room.errors);
    let mut blocks = findings("New", &summary.new_findings, summary.new.tasks(), for_new, what_is_wrong);
    blocks.extend(findings("Fixed", &summary.fixed_findings, summary.fixed.tasks(), room.others, what_was_mended));
    blocks.extend(findings(ENDED, &summary.ended_findings, summary.ended.total(), room.others, how_it_ended));
    blocks.extend(harmless_changes(summary, room.others));
    blocks
}

/// The tasks. Notes are for the report.
pub fn spelled(counts: &BySeverity) -> String {
    let named = crate::profile::words::by_severity([counts.errors, counts.warnings, 0]);
    if counts.tasks() == 0 { "none".into() } else { list(named, 2) }
}

pub fn tone(counts: &BySeverity) -> Tone {
    if counts.errors > 0 { Tone::Bad } else { Tone::Plain }
}

fn waived(summary: &Summary) -> String {
    if summary.waived == 0 { String::new() } else { format!(" Waived: {}.", count(summary.waived)) }
}

fn usable(summary: &Summary) -> Option<Block> {
    (summary.run.status != RunStatus::Failed).then(|| Block::Paragraph(Tone::Plain, usable_sentence(summary)))
}

pub fn usable_sentence(Summary { run, .. }: &Summary) -> String {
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

fn findings(heading: &str, listed: &[ListedFinding], total: u64, most: usize, say: Say) -> Vec<Block> {
    let tasks = tasks(listed);
    let shown = &tasks[..tasks.len().min(most)];
    let rest = if tasks.len() < most && listed.len() < MOST_LISTED { Rest::Private } else { Rest::Unlisted };
    section(heading, task_table(shown, say), shown.len(), total, rest)
}

/// A line for each task. A narrow terminal goes without the address and the publisher.
pub fn task_table(tasks: &[Vec<&ListedFinding>], say: Say) -> Table {
    let mut table = Table::new([
        Column::whole("id"),
        Column::whole("severity"),
        Column::text("where").at_least(20),
        Column::whole("rule"),
        Column::text("detail").at_least(24).optional(),
        Column::text("publisher").at_least(24).optional(),
        Column::whole("url").optional(),
    ])
    .indented(2);
    for task in tasks {
        let first = task[0];
        table.row([
            Cell::toned(Tone::Faint, ids(task)),
            Cell::toned(first.severity.into(), first.severity.to_string()),
            place(first).into(),
            Cell::from(&first.rule),
            say(task).into(),
            first.publisher.clone().unwrap_or_default().into(),
            first.url.clone().unwrap_or_default().into(),
        ]);
    }
    table
}

/// The ids of a task's findings, as `jhound accept` takes them.
pub fn ids(task: &[&ListedFinding]) -> String {
    let mut ids: Vec<_> = task.iter().take(MOST_FIELDS).map(|found| found.finding_id.to_string()).collect();
    if task.len() > MOST_FIELDS {
        ids.push("…".into());
    }
    ids.join(" ")
}

/// The resource, the host or the portal that a finding is of.
pub fn place(found: &ListedFinding) -> String {
    let name = found.name.as_deref().or(found.resource_id.as_deref()).or(found.host.as_deref());
    let dataset = found.dataset.as_deref().unwrap_or_default();
    changes::place(dataset, name.unwrap_or("the portal"), found.member.as_deref())
}

/// What is wrong in the first field, and which others are alike.
pub fn what_is_wrong(task: &[&ListedFinding]) -> String {
    let first = task[0];
    let detail = match &first.path {
        Some(path) if first.category == Category::Quality => format!("{path}: {}", first.detail),
        _ => first.detail.clone(),
    };
    match fields(&task[1..], MOST_FIELDS - 1).as_str() {
        "" => detail,
        others => format!("{}; likewise {others}", detail.trim_end_matches('.')),
    }
}

/// The fields, or in a zip the files, that some findings are of.
fn fields(findings: &[&ListedFinding], most: usize) -> String {
    list(findings.iter().filter_map(|found| found.path.as_ref().or(found.member.as_ref())), most)
}

fn what_was_mended(task: &[&ListedFinding]) -> String {
    fields(task, MOST_FIELDS)
}

fn how_it_ended(task: &[&ListedFinding]) -> String {
    match (task[0].resolution, task[0].cause_now) {
        (Some(Resolution::Replaced), Some(cause)) => format!("replaced; still of no use: {cause}"),
        (resolution, _) => resolution.map(|resolution| resolution.to_string()).unwrap_or_default(),
    }
}

/// The breaking ones are among the new findings.
fn harmless_changes(summary: &Summary, most: usize) -> Vec<Block> {
    let shown: Vec<_> = summary.changes.iter().filter(|of| !of.change.breaking).take(most).collect();
    let rest = if shown.len() < most { Rest::Private } else { Rest::Unlisted };
    let table = changes::of_resources(shown.iter().copied());
    section("Harmless changes", table, shown.len(), summary.harmless_changes, rest)
}

/// Why a list lacks some of what it counts. Only what is private is missing from one that is not full.
enum Rest {
    Private,
    Unlisted,
}

fn section(heading: &str, table: Table, shown: usize, total: u64, rest: Rest) -> Vec<Block> {
    let mut blocks = Vec::new();
    if total > 0 {
        blocks.push(Block::Heading(heading.into()));
    }
    if shown > 0 {
        blocks.push(Block::Table(table));
    }
    if let more @ 1.. = total.saturating_sub(shown as u64) {
        let text = match rest {
            Rest::Private if shown == 0 => format!("{} in private datasets", count(more)),
            Rest::Private => format!("and {} in private datasets", count(more)),
            Rest::Unlisted => format!("and {} more", count(more)),
        };
        blocks.push(Block::Paragraph(Tone::Faint, text));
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
