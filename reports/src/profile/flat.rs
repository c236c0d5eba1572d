//! A profile for other programs to show: CSV and Markdown. Nothing is left out or cut to a width.

use std::fmt::Write;

use jhound_analyzer::{Field, Profile};

use super::{values, words};
use crate::{
    Column, Table,
    human::{count, percent},
    markdown::escape,
};

type Figure = fn(&Field) -> Option<String>;

fn some(figure: impl ToString) -> Option<String> {
    Some(figure.to_string())
}

/// The columns of the CSV after `source`, under the names that JSON and SQL give them.
const COLUMNS: &[(&str, Figure)] = &[
    ("path", |field| some(&field.path)),
    ("name", |field| field.name.clone()),
    ("present", |field| some(field.present)),
    ("absent", |field| some(field.absent)),
    ("present_rows", |field| some(field.present_rows?)),
    ("absent_rows", |field| some(field.absent_rows?)),
    ("required", |field| some(field.required)),
    ("mixed", |field| some(field.mixed)),
    ("types", |field| some(field.counts.mix())),
    ("value_count", |field| some(field.counts.value_count)),
    ("object_count", |field| some(field.counts.object_count)),
    ("array_count", |field| some(field.counts.array_count)),
    ("string_count", |field| some(field.counts.string_count)),
    ("number_count", |field| some(field.counts.number_count)),
    ("boolean_count", |field| some(field.counts.boolean_count)),
    ("null_count", |field| some(field.counts.null_count)),
    ("numeric_strings", |field| some(field.counts.numeric_strings)),
    ("boolean_strings", |field| some(field.counts.boolean_strings)),
    ("empty_strings", |field| some(field.counts.empty_strings)),
    ("distinct", |field| some(field.distinct?)),
    ("integers", |field| some(field.numbers.as_ref()?.integers)),
    ("decimals", |field| some(field.numbers.as_ref()?.decimals)),
    ("min", |field| some(field.numbers.as_ref()?.min.as_ref()?)),
    ("max", |field| some(field.numbers.as_ref()?.max.as_ref()?)),
    ("mean", |field| some(field.numbers.as_ref()?.spread.as_ref()?.mean)),
    ("median", |field| some(field.numbers.as_ref()?.spread.as_ref()?.quartiles[1])),
    ("min_length", |field| some(field.strings.as_ref()?.lengths.min)),
    ("max_length", |field| some(field.strings.as_ref()?.lengths.max)),
    ("min_items", |field| some(field.array_lengths?.min)),
    ("max_items", |field| some(field.array_lengths?.max)),
    ("dates", |field| some(&field.strings.as_ref()?.dates.first()?.spelling)),
    ("commonest", |field| some(&field.commonest.first()?.value)),
    ("earliest", |field| some(field.strings.as_ref()?.earliest.as_ref()?)),
    ("latest", |field| some(field.strings.as_ref()?.latest.as_ref()?)),
];

/// The first line of the CSV.
pub fn csv_headings() -> String {
    crate::csv::line(["source"].into_iter().chain(COLUMNS.iter().map(|&(name, _)| name)))
}

/// A line of CSV for each field.
pub fn csv(source: &str, profile: &Profile) -> String {
    let mut lines = crate::csv::Lines::default();
    for field in profile.fields.iter().chain(&profile.columns) {
        let figures = COLUMNS.iter().map(|(_, figure)| figure(field).unwrap_or_default());
        lines.push([source.to_owned()].into_iter().chain(figures));
    }
    lines.finish()
}

/// A whole profile in Markdown.
pub fn markdown(source: &str, profile: &Profile) -> String {
    let answer = escape(&words::answer(profile));
    let facts = escape(&words::facts(profile));
    let mut out = format!("# {}\n\n**{answer}**\n\n{facts}\n", escape(source));
    out.extend(profile.geo.iter().map(|geo| format!("\n{}\n", escape(&words::geography(geo)))));

    let mut findings = Table::new(["severity", "rule", "field", "count", "first", "detail", "fix"].map(column));
    for finding in &profile.findings {
        let path = finding.path.as_deref().map(|path| words::short_path(profile, path)).unwrap_or_default();
        let first = finding.first.map(|place| place.to_string()).unwrap_or_default();
        let severity = finding.severity.into();
        let rule = finding.rule.into();
        findings.row([severity, rule, path, &count(finding.count), &first, &finding.detail, &finding.fix]);
    }
    let fields = words::field_lists(profile).map(|(title, fields)| (title, field_table(&fields)));
    for (title, table) in [("Findings", findings)].into_iter().chain(fields) {
        if !table.is_empty() {
            let _ = write!(out, "\n## {title}\n\n{}", table.markdown());
        }
    }
    out
}

fn column(heading: &str) -> Column {
    if matches!(heading, "count" | "present" | "distinct") { Column::number(heading) } else { Column::text(heading) }
}

fn field_table(fields: &[&Field]) -> Table {
    let mut table = Table::new(["field", "present", "types", "distinct", "values"].map(column));
    for field in fields {
        let (present, all) = words::presence(field);
        let name = words::label(field).into();
        let share = percent(present, all);
        table.row([name, share, field.counts.mix(), values::distinct(field), values::summary(field)]);
    }
    table
}
