//! Charts drawn in characters. Each reads without colour.

use std::fmt::Write;

use jhound_analyzer::{Field, Profile, Type};

use super::{
    text::{Detail, heading, rule},
    values, words,
};
use crate::{
    Cell, Column, Table, Terminal, Tone,
    human::{count, percent, plural},
};

/// The cells that a chart takes where nothing limits it, as in a pipe.
const UNLIMITED_WIDTH: usize = 100;
/// The same for the map of missing values: a cell for each stretch of a long table.
const UNLIMITED_STRIP: usize = 64;
/// A longer bar says no more.
const LONGEST_BAR: usize = 50;
/// What the indent and the labels of a field's figures take.
const LABELS_WIDTH: usize = 14;
/// The cells for one stretch of rows, where there are few.
const WIDEST_STRETCH: usize = 4;

/// Everything about one field, with a chart of its values.
pub fn field_chart(source: &str, profile: &Profile, field: &Field, terminal: Terminal) -> String {
    let mut out = format!("{}\n{}\n", terminal.paint(Tone::Accent, source), terminal.paint(Tone::Strong, &field.path));
    let mut figures = Table::new([Column::whole(""), Column::prose("")]).indented(2);
    if !field.path.ends_with(words::label(field)) {
        figures.row([Cell::toned(Tone::Faint, "name"), words::label(field).into()]);
    }
    for (label, figure) in values::figures(field) {
        figures.row([Cell::toned(Tone::Faint, label), figure.into()]);
    }
    let room = terminal.width.unwrap_or(UNLIMITED_WIDTH);
    if !field.missing.is_empty() {
        figures.row([Cell::toned(Tone::Faint, "by row"), strip(profile, field, room.saturating_sub(LABELS_WIDTH))]);
    }
    out += &figures.text(terminal);

    let bars = values::bars(field);
    let label = if values::histogram(field).is_none() { Column::text("") } else { Column::number("") };
    let mut chart = Table::new([label, Column::number(""), Column::number(""), Column::whole("")]).indented(2);
    let longest = bars.iter().map(|&(_, length)| length).max().unwrap_or(0);
    for (label, n) in bars {
        let drawn = Cell::toned(Tone::Accent, bar(n, longest, (room * 2 / 5).min(LONGEST_BAR)));
        let figures = [count(n).into(), Cell::toned(Tone::Faint, percent(n, field.sampled)), drawn];
        chart.row([label.into()].into_iter().chain(figures.into_iter().filter(|_| longest > 1)));
    }
    if !chart.is_empty() {
        let _ =
            write!(out, "\n{}\n{}", terminal.paint(Tone::Strong, &values::chart_title(field)), chart.text(terminal));
    }
    for finding in profile.findings.iter().filter(|finding| finding.path.as_ref() == Some(&field.path)) {
        let _ = write!(out, "\n{}", rule(&[finding], Detail::All, terminal));
    }
    out
}

/// The fields that some rows lack, against stretches of rows.
pub fn missing_map(source: &str, profile: &Profile, terminal: Terminal) -> String {
    let mut out = heading(source, profile, terminal) + "\n";
    let (gappy, full): (Vec<_>, Vec<_>) = profile.row_fields().partition(|field| !field.missing.is_empty());
    if gappy.is_empty() {
        return out + &terminal.paragraph(0, Tone::Good, "No field is absent or null in any row.");
    }
    let room = terminal.width.map_or(UNLIMITED_STRIP, |width| width / 2 + width / 16);
    let cells = strip_width(profile, room);
    let last = format!("row {}", count(profile.row_count));
    let axis = if cells > last.len() + 6 { format!("row 1{last:>0$}", cells - 5) } else { "rows".into() };
    let mut table = Table::new([Column::path("field"), Column::number("missing"), Column::whole(axis)]).indented(2);
    for field in gappy {
        let share = percent(field.missing.iter().sum(), profile.row_count);
        table.row([words::label(field).into(), share.into(), strip(profile, field, room)]);
    }
    out += &(table.text(terminal) + "\n");
    out += &terminal.paragraph(2, Tone::Faint, "Rows with a value: █ all  ▓ most  ░ some  · none");
    if !full.is_empty() {
        let others = plural(full.len() as u64, "other field");
        out += &terminal.paragraph(2, Tone::Faint, &format!("Never absent or null: {others}"));
    }
    out
}

/// A few stretches take several cells each.
fn strip_width(profile: &Profile, room: usize) -> usize {
    let stretches = profile.stretches.len().max(1);
    if stretches > room { room } else { stretches * (room / stretches).min(WIDEST_STRETCH) }
}

/// One field's line of the missing-value map, in at most `room` cells.
fn strip(profile: &Profile, field: &Field, room: usize) -> Cell {
    let stretches = profile.stretches.len().min(field.missing.len());
    let cells = if stretches == 0 { 0 } else { strip_width(profile, room) };
    let shade = |cell: usize| {
        let first = cell * stretches / cells;
        let span = first..((cell + 1) * stretches / cells).max(first + 1);
        let rows: u64 = profile.stretches[span.clone()].iter().sum();
        match field.missing[span].iter().sum::<u64>() {
            0 => '█',
            missing if missing >= rows => '·',
            missing if missing * 2 < rows => '▓',
            _ => '░',
        }
    };
    Cell::toned(Tone::Accent, (0..cells).map(shade).collect::<String>())
}

/// A field's types, then its absence. Whatever occurs at all gets a cell, as far as there are cells.
pub(super) fn type_bar(field: &Field, cells: usize) -> Cell {
    let (present, all) = words::presence(field);
    let held = present as f64 / all.max(1) as f64 / field.counts.value_count.max(1) as f64;
    let mut types = field.counts.types();
    types.sort_by_key(|&(kind, _)| kind == Type::Null);
    let glyph = |rank, kind| match (rank, kind) {
        (_, Type::Null) => "░",
        (0, _) => "■",
        _ => "□",
    };
    let part = |(rank, &(kind, count)): (usize, &(Type, u64))| BarPart {
        tone: Tone::Of(kind),
        glyph: glyph(rank, kind),
        share: count as f64 * held,
        width: 1,
    };
    let mut parts: Vec<_> = types.iter().enumerate().map(part).collect();
    if present < all {
        parts.push(BarPart { tone: Tone::Faint, glyph: "·", share: 1.0 - present as f64 / all as f64, width: 1 });
    }
    parts.truncate(cells);

    let owed = |part: &BarPart| part.share * cells as f64 - part.width as f64;
    for _ in parts.len()..cells {
        if let Some(neediest) = parts.iter_mut().max_by(|a, b| owed(a).total_cmp(&owed(b))) {
            neediest.width += 1;
        }
    }
    parts.iter().fold(Cell::default(), |bar, part| bar.and(part.tone, part.glyph.repeat(part.width)))
}

struct BarPart {
    tone: Tone,
    glyph: &'static str,
    share: f64,
    width: usize,
}

/// A histogram in one line.
pub(super) fn sparkline(field: &Field) -> String {
    let counts = values::histogram(field).map_or(&[][..], |histogram| &histogram.counts);
    let tallest = counts.iter().copied().fold(1, u32::max);
    let glyphs = ['_', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
    counts.iter().map(|count| glyphs[(count * 7).div_ceil(tallest) as usize]).collect()
}

/// A bar to an eighth of a cell. Only nothing is drawn as nothing.
fn bar(length: u64, longest: u64, cells: usize) -> String {
    let eighths = (length * cells as u64 * 8).div_ceil(longest.max(1)) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
