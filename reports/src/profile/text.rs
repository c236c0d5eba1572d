//! One document in a terminal: the answer, then the findings, then the fields.

use std::fmt::Write;

use jhound_analyzer::{Field, Finding, Profile};

use super::{
    chart, values,
    words::{self, Nested},
};
use crate::{
    Cell, Column, Table, Terminal, Tone,
    human::{percent, plural},
    text::{cut_list, width},
};

/// The fields of the rows in a brief profile: about two screens.
const BRIEF_ROW_FIELDS: usize = 100;
/// The fields round the rows, which are seldom what the reader came for.
const BRIEF_OTHER_FIELDS: usize = 12;
/// The findings of one rule: enough to show what they have in common.
const BRIEF_FINDINGS: usize = 4;
/// From this width on, there is room for a histogram beside each field.
const WIDE_TERMINAL: usize = 120;
/// The most cells that a field's values take, however wide the terminal.
const VALUES_WIDTH: usize = 70;

/// How much of a long list to show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Its start, and how many more there are, so that the answer stays in sight.
    Brief,
    /// All of it.
    All,
}

impl Detail {
    /// The items to show, and how many are left. A line that says "2 more" saves nothing.
    fn shown<T>(self, items: &[T], most: usize) -> (&[T], u64) {
        let shown = if self == Self::All || items.len() <= most + 2 { items.len() } else { most };
        (&items[..shown], (items.len() - shown) as u64)
    }
}

/// A whole profile.
pub fn text(source: &str, profile: &Profile, detail: Detail, terminal: Terminal) -> String {
    let mut out = heading(source, profile, terminal);
    out += &fact_lines(&words::facts(profile), terminal);
    out.extend(profile.geo.iter().map(|geo| fact_lines(&words::geography(geo), terminal)));

    let findings = words::severities(profile.findings.iter().map(|finding| finding.severity));
    let _ = match findings.as_str() {
        "" if words::is_message(profile) => Ok(()),
        "" => writeln!(out, "\n{}", terminal.paint(Tone::Good, "No findings")),
        some => writeln!(out, "\n{}  {some}", terminal.paint(Tone::Strong, "Findings")),
    };
    out.extend(words::by_rule(profile).iter().map(|findings| rule(findings, detail, terminal)));

    for ((title, fields), most) in words::field_lists(profile).zip([BRIEF_ROW_FIELDS, BRIEF_OTHER_FIELDS]) {
        let (shown, more) = detail.shown(&fields, most);
        let _ = write!(out, "\n{}\n{}", terminal.paint(Tone::Strong, title), field_table(shown, terminal));
        out += &left_out(2, more, terminal);
    }
    out
}

/// Facts with dots between them, in lines that break only there.
fn fact_lines(facts: &str, terminal: Terminal) -> String {
    let mut lines: Vec<String> = Vec::new();
    for fact in facts.split(" · ").filter(|fact| !fact.is_empty()) {
        match lines.last_mut().filter(|line| terminal.width.is_none_or(|room| width(line) + 3 + width(fact) <= room)) {
            Some(line) => line.extend([" · ", fact]),
            None => lines.push(fact.into()),
        }
    }
    lines.iter().map(|line| terminal.paragraph(0, Tone::Faint, line)).collect()
}

/// The source and the answer.
pub(super) fn heading(source: &str, profile: &Profile, terminal: Terminal) -> String {
    let tone = if words::is_message(profile) { Tone::Bad } else { Tone::Strong };
    format!("{}\n{}", terminal.paint(Tone::Accent, source), terminal.paragraph(0, tone, &words::answer(profile)))
}

/// One rule: what it means, where it is broken, and the fix.
pub(super) fn rule(findings: &[&Finding], detail: Detail, terminal: Terminal) -> String {
    const INDENT: usize = 11;
    let Some(Finding { rule, severity, fix, .. }) = findings.first() else { return String::new() };
    let severity = terminal.paint((*severity).into(), &format!("{severity:7}")).to_string();
    let mut out = format!("  {severity}  {}", terminal.paint(Tone::Strong, rule.into()));
    let fits_beside =
        terminal.width.is_none_or(|room| INDENT + rule.to_string().len() + 2 + rule.meaning().len() <= room);
    out += &if fits_beside {
        format!("  {}\n", rule.meaning())
    } else {
        format!("\n{}", terminal.paragraph(INDENT, Tone::Plain, rule.meaning()))
    };

    let (shown, more) = detail.shown(findings, BRIEF_FINDINGS);
    for finding in shown {
        out += &terminal.paragraph(INDENT, Tone::Plain, &finding.detail);
    }
    out += &left_out(INDENT, more, terminal);
    out + &terminal.paragraph(INDENT, Tone::Faint, &format!("Fix: {fix}"))
}

fn left_out(indent: usize, more: u64, terminal: Terminal) -> String {
    let note = format!("… and {}; --all lists them", plural(more, "more field"));
    if more == 0 { String::new() } else { terminal.paragraph(indent, Tone::Faint, &note) }
}

fn field_table(fields: &[&Field], terminal: Terminal) -> String {
    let is_wide = terminal.width.is_none_or(|width| width >= WIDE_TERMINAL);
    let mut table = Table::new([
        Column::path("field").at_least(22),
        Column::number("present"),
        Column::whole(""),
        Column::prose("types").at_least(18),
        Column::list("values").at_least(17).optional(),
        Column::number("distinct").optional(),
        Column::whole("").optional(),
    ])
    .indented(2);
    let is_crowded = |field: &&Field| terminal.width.is_some_and(|room| width(words::label(field)) > room * 3 / 10);
    let as_tree = fields.iter().any(is_crowded);
    for (field, Nested { depth, parent, own }) in fields.iter().zip(words::nesting(fields)) {
        let name = if as_tree {
            Cell::from(" ".repeat(depth + depth.min(4)) + own.trim_start_matches('.'))
        } else {
            Cell::toned(Tone::Faint, parent).and(Tone::Plain, own)
        };
        let (present, all) = words::presence(field);
        let share = Cell::toned(if present == all { Tone::Faint } else { Tone::Plain }, percent(present, all));
        let types = Cell::toned(if field.mixed { Tone::Warn } else { Tone::Plain }, field.counts.mix());
        let bar = chart::type_bar(field, if is_wide { 10 } else { 5 });
        let values = Cell::from(cut_list(&values::summary(field), VALUES_WIDTH));
        let shape = Cell::toned(Tone::Accent, if is_wide { chart::sparkline(field) } else { String::new() });
        table.row([name, share, bar, types, values, values::distinct(field).into(), shape]);
    }
    table.text(terminal)
}
