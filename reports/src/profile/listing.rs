//! Many documents: a line for each as it comes, and a total.

use std::{cmp::Reverse, collections::BTreeMap, fmt::Write, ops::AddAssign, path::is_separator};

use jhound_analyzer::{Error, Profile, Rule, Severity};

use super::{Failure, words};
use crate::{
    Cell, Column, Table, Terminal, Tone,
    human::{count, plural, size},
    markdown::escape,
    printable,
    text::{cut_middle, width},
};

/// What the columns after the name take, up to the findings.
const FIGURES_WIDTH: usize = 37;

/// The layout of the lines, which is settled before the first document has been read.
#[derive(Debug, Clone)]
pub struct Listing {
    terminal: Terminal,
    folder: String,
    name_width: usize,
}

impl Listing {
    /// A layout for these sources. In a terminal, the folder that they share is named once.
    pub fn new(sources: &[&str], terminal: Terminal) -> Self {
        let first = sources.first().filter(|_| terminal.width.is_some()).copied().unwrap_or_default();
        let mut folders = first.rmatch_indices(is_separator).map(|(at, _)| &first[..=at]);
        let folder = folders.find(|folder| sources.iter().all(|source| source.starts_with(folder))).unwrap_or_default();
        let widest = sources.iter().map(|source| width(&printable(&source[folder.len()..]))).max().unwrap_or(0);
        let room = terminal.width.map_or(80, |width| width.saturating_sub(FIGURES_WIDTH + 12).clamp(16, 60));
        Self { terminal, folder: folder.into(), name_width: widest.clamp(8, room) }
    }

    /// The line above the documents.
    pub fn headings(&self) -> String {
        let folder = if self.folder.is_empty() { "document" } else { &self.folder };
        let line = format!("{}{}findings", self.name(folder), figures(["kind", "rows", "fields", "size"]));
        format!("{}\n", self.terminal.paint(Tone::Faint, &line))
    }

    /// The line for a document.
    pub fn line(&self, source: &str, profile: &Profile) -> String {
        if words::is_message(profile) {
            let detail = profile.message.clone().unwrap_or_default();
            return self.failure(source, &Failure { cause: profile.kind.into(), detail, place: None, excerpt: None });
        }
        let name = self.name(source.strip_prefix(&self.folder).unwrap_or(source));
        let [kind, rows, fields, size, mut findings] = cells(profile);
        let room =
            self.terminal.width.map_or(usize::MAX, |all| all.saturating_sub(self.name_width + FIGURES_WIDTH + 2));
        while findings.len() > room
            && let Some(comma) = findings.rfind(',')
        {
            findings.truncate(comma);
        }
        let tone = profile.findings.first().map_or(Tone::Good, |gravest| gravest.severity.into());
        let findings = self.terminal.paint(tone, &findings);
        format!("{name}{}{findings}\n", figures([kind.trim_end_matches("_datastore"), &rows, &fields, &size]))
    }

    /// The lines for a document that could not be read.
    pub fn failure(&self, source: &str, failure: &Failure) -> String {
        let name = self.name(source.strip_prefix(&self.folder).unwrap_or(source));
        let terminal = self.terminal;
        let cause = terminal.paint(Tone::Bad, failure.cause);
        let gap = 10_usize.saturating_sub(failure.cause.len()).max(1);
        let whole = printable(&failure.to_string()).into_owned();
        if terminal.width.is_none_or(|room| width(&name) + failure.cause.len() + gap + width(&whole) <= room) {
            return format!("{name}{cause}{:gap$}{whole}\n", "");
        }
        let below = [Some(&failure.sentence()), failure.excerpt.as_ref()]
            .map(|it| Some(terminal.paragraph(4, Tone::Faint, it?)));
        format!("{name}{cause}\n{}", String::from_iter(below.into_iter().flatten()))
    }

    fn name(&self, name: &str) -> String {
        let name = printable(name);
        let name = cut_middle(&name, if self.terminal.width.is_some() { self.name_width } else { usize::MAX });
        format!("{name}{:1$}", "", self.name_width.saturating_sub(width(&name)) + 2)
    }

    /// The lines above the documents, in Markdown.
    pub fn markdown_headings() -> &'static str {
        "| document | kind | rows | fields | size | findings |\n| --- | --- | --: | --: | --: | --- |\n"
    }

    /// The line for a document, in Markdown.
    pub fn markdown_line(source: &str, profile: &Profile) -> String {
        format!("| {} | {} |\n", escape(source), cells(profile).join(" | "))
    }

    /// The line for a document that could not be read, in Markdown.
    pub fn markdown_failure(source: &str, failure: &Failure) -> String {
        format!("| {} | **{}** | | | | {} |\n", escape(source), failure.cause, escape(&failure.to_string()))
    }
}

fn figures([kind, rows, fields, size]: [&str; 4]) -> String {
    format!("{kind:9} {rows:>9} {fields:>7} {size:>7}  ")
}

fn cells(profile: &Profile) -> [String; 5] {
    let findings = words::severities(profile.findings.iter().map(|finding| finding.severity));
    let findings = if findings.is_empty() { "none".into() } else { findings };
    let fields = count(words::field_count(profile));
    [profile.kind.to_string(), count(profile.row_count), fields, size(profile.bytes), findings]
}

/// What many documents add up to.
#[derive(Debug, Clone, Default)]
pub struct Total {
    /// Files in folders that did not look like JSON.
    pub skipped: u64,
    read: u64,
    rows: u64,
    bytes: u64,
    causes: BTreeMap<&'static str, u64>,
    rules: BTreeMap<(Rule, Severity), u64>,
}

impl Total {
    /// Counts a document.
    pub fn add(&mut self, result: &Result<Profile, Error>) {
        let profile = match result {
            Ok(profile) => profile,
            Err(error) => return self.add_failure(error.cause().into()),
        };
        self.read += 1;
        self.rows += if words::is_message(profile) { 0 } else { profile.row_count };
        self.bytes += profile.bytes;
        for findings in words::by_rule(profile) {
            *self.rules.entry((findings[0].rule, findings[0].severity)).or_default() += 1;
        }
    }

    /// Counts an input that gave no document.
    pub fn add_failure(&mut self, cause: &'static str) {
        *self.causes.entry(cause).or_default() += 1;
    }

    /// Whether a document failed, or a line of one.
    pub fn any_failed(&self) -> bool {
        !self.causes.is_empty() || self.rules.keys().any(|&(rule, _)| rule == Rule::MalformedLines)
    }

    /// The total for a terminal.
    pub fn text(&self, terminal: Terminal) -> String {
        let mut out = String::from("\n");
        out.extend(self.sentences().iter().map(|(tone, sentence)| terminal.paragraph(0, *tone, sentence)));
        if !self.rules.is_empty() {
            let _ = write!(out, "\n{}", self.rule_table().indented(2).text(terminal));
        }
        out
    }

    /// The total in Markdown.
    pub fn markdown(&self) -> String {
        let mut out: String = self.sentences().iter().map(|(_, sentence)| format!("\n{sentence}\n")).collect();
        if !self.rules.is_empty() {
            let _ = write!(out, "\n{}", self.rule_table().markdown());
        }
        out
    }

    fn sentences(&self) -> Vec<(Tone, String)> {
        let failed: u64 = self.causes.values().sum();
        let all = plural(self.read + failed, "document");
        let rows = plural(self.rows, "row");
        let read = if failed == 0 { all } else { format!("{} of {all}", count(self.read)) };
        let mut sentences = vec![(Tone::Strong, format!("Read {read}: {rows} in {}", size(self.bytes)))];
        let mut causes: Vec<_> = self.causes.iter().collect();
        causes.sort_by_key(|&(_, n)| Reverse(n));
        let causes: Vec<_> = causes.iter().map(|&(cause, &n)| format!("{} {cause}", count(n))).collect();
        if failed > 0 {
            sentences.push((Tone::Bad, format!("Failed: {}", causes.join(", "))));
        }
        let skipped = format!("Skipped {} not named like JSON", plural(self.skipped, "file"));
        sentences.extend((self.skipped > 0).then_some((Tone::Faint, skipped)));
        sentences
    }

    fn rule_table(&self) -> Table {
        let mut rules: Vec<_> = self.rules.iter().collect();
        rules.sort_by_key(|&(&(_, severity), n)| (severity, Reverse(n)));
        let columns = [Column::whole("severity"), Column::whole("rule"), Column::number("documents")];
        let mut table = Table::new(columns.into_iter().chain([Column::text("meaning").at_least(50).optional()]));
        for (&(rule, severity), &n) in rules {
            let severity = Cell::toned(severity.into(), severity.to_string());
            table.row([severity, rule.to_string().into(), count(n).into(), Cell::toned(Tone::Faint, rule.meaning())]);
        }
        table
    }
}

impl AddAssign for Total {
    fn add_assign(&mut self, other: Self) {
        self.skipped += other.skipped;
        self.read += other.read;
        self.rows += other.rows;
        self.bytes += other.bytes;
        other.causes.into_iter().for_each(|(cause, n)| *self.causes.entry(cause).or_default() += n);
        other.rules.into_iter().for_each(|(rule, n)| *self.rules.entry(rule).or_default() += n);
    }
}
