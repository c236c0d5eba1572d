//! Which form each profile takes.

use jhound_analyzer::{Error, Profile};
use jhound_model::{CommandContext, RunId};
use jhound_reports::{
    Terminal, Tone, html,
    human::{list, plural},
    profile::{self, Detail, Failure, Listing, Total},
};
use serde_json::json;

use super::Show;
use crate::{exit, source::Read, suggest::did_you_mean};

/// Counting more fields than this leaves tens of megabytes with the allocator, which their output could not reuse.
const WIDE: usize = 5000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
    Markdown,
    Html,
}

/// The flags, settled once for the documents at hand.
pub struct View {
    form: Form,
    field: Option<String>,
    terminal: Terminal,
    many: bool,
}

enum Form {
    Text(Detail),
    Chart,
    Missing,
    Lines(Listing),
    Json,
    Csv,
    Markdown,
    MarkdownLines,
    Html,
}

/// Output for some documents, ready to print.
#[derive(Default)]
pub struct Page {
    pub text: Vec<u8>,
    /// Failures that the format has no place for.
    pub complaints: Vec<String>,
    pub total: Total,
}

impl From<String> for Page {
    fn from(text: String) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl View {
    pub fn new(show: &Show, names: &[impl AsRef<str>]) -> anyhow::Result<Self> {
        let terminal = Terminal::stdout();
        let many = names.len() > 1;
        let a_line_each = many && !show.all && show.field.is_none();
        let form = match show.format {
            Format::Csv | Format::Markdown if show.missing => {
                return Err(exit::usage("--missing has no CSV or Markdown form; use --format text, json or html"));
            }
            Format::Text if show.field.is_some() => Form::Chart,
            Format::Text if show.missing => Form::Missing,
            Format::Text if a_line_each => {
                Form::Lines(Listing::new(&names.iter().map(AsRef::as_ref).collect::<Vec<_>>(), terminal))
            }
            // What goes down a pipe is searched or saved, so it must be whole.
            Format::Text if show.all || terminal.width.is_none() => Form::Text(Detail::All),
            Format::Text => Form::Text(Detail::Brief),
            Format::Json => Form::Json,
            Format::Csv => Form::Csv,
            Format::Markdown if a_line_each => Form::MarkdownLines,
            Format::Markdown => Form::Markdown,
            Format::Html if many => {
                return Err(exit::usage(
                    "--format html shows one document; for many, use --db and then `jhound report`",
                ));
            }
            Format::Html => Form::Html,
        };
        Ok(Self { form, field: show.field.clone(), terminal, many })
    }

    pub fn opening(&self) -> Page {
        let text = match &self.form {
            Form::Lines(listing) => listing.headings(),
            Form::MarkdownLines => Listing::markdown_headings().into(),
            Form::Csv => profile::csv_headings(),
            _ => String::new(),
        };
        text.into()
    }

    pub fn closing(&self, total: &Total) -> Page {
        let text = match self.form {
            Form::Lines(_) => total.text(self.terminal),
            Form::Text(_) if self.many => total.text(self.terminal).trim_start().into(),
            Form::MarkdownLines => total.markdown(),
            _ => String::new(),
        };
        text.into()
    }

    /// Says what to do with a stored run, where there is a person to read it.
    pub fn stored(&self, run: RunId, commands: &CommandContext) -> Page {
        if !matches!(self.form, Form::Text(_) | Form::Lines(_)) {
            return Page::default();
        }
        let next = ["report --open", "families", "sql --list"].map(|words| commands.on_database(words).to_string());
        let next: String = next.iter().map(|it| format!("  {}\n", self.terminal.paint(Tone::Accent, it))).collect();
        format!("\nStored as run {run}. Next:\n{next}").into()
    }

    pub fn page(&self, documents: impl IntoIterator<Item = Read>) -> Page {
        // Room for a batch of small profiles as JSON, which would otherwise be copied several times as it grows.
        let mut page = Page { text: Vec::with_capacity(128 << 10), ..Page::default() };
        for read in documents {
            match self.document(read, &mut page) {
                Ok(text) => page.text.extend(text.as_bytes()),
                Err(complaint) => page.complaints.push(complaint),
            }
            let is_block = matches!(self.form, Form::Text(_) | Form::Chart | Form::Missing | Form::Markdown);
            if self.many && is_block {
                page.text.push(b'\n');
            }
        }
        page
    }

    fn document(&self, read: Read, page: &mut Page) -> Result<String, String> {
        let name = read.name();
        let mut outcome = match read {
            Read::Tried(outcome) => outcome,
            Read::Unfetched { source, fault } => {
                let cause = fault.cause.into();
                let detail = fault.detail;
                page.total.add_failure(cause);
                if let Form::Json = self.form {
                    let error = json!({"cause": cause, "detail": detail, "line": null, "column": null, "offset": null});
                    return Ok(json!({"source": source, "error": error}).to_string() + "\n");
                }
                return self.failure(&name, &Failure { cause, detail, place: None, excerpt: None });
            }
        };
        page.total.add(&outcome.result);
        if outcome.result.as_ref().is_ok_and(|profile| profile.fields.len() > WIDE) {
            mimalloc::collect(true);
        }
        let shows_findings = self.field.is_none() && !matches!(self.form, Form::Csv | Form::Missing);
        if let Some(profile) = outcome.result.as_ref().ok().filter(|it| it.malformed_lines > 0 && !shows_findings) {
            let lines = plural(profile.malformed_lines, "line");
            let first = list(&profile.malformed_line_numbers, 10);
            page.complaints.push(format!("{name}: skipped {lines} of malformed JSON, starting with {first}"));
        }
        if let (Some(path), Ok(profile)) = (&self.field, &mut outcome.result) {
            narrow(profile, path).map_err(|why| format!("{name}: {why}"))?;
        }
        let terminal = self.terminal;
        Ok(match (&self.form, &outcome.result) {
            // Straight onto the page, since of thousands of small files this is much of the work.
            (Form::Json, _) => {
                outcome.write_json_line(&mut page.text);
                String::new()
            }
            // What is wrong with a document is a result, and so goes where results do.
            (Form::Text(_), Err(error @ Error::Document(_))) => Failure::from(error).text(&name, terminal),
            (Form::Markdown, Err(error @ Error::Document(_))) => Failure::from(error).markdown(&name),
            (_, Err(error)) => self.failure(&name, &error.into())?,
            (Form::Text(detail), Ok(profile)) => profile::text(&name, profile, *detail, terminal),
            (Form::Chart, Ok(profile)) => profile::field_chart(&name, profile, &profile.fields[0], terminal),
            (Form::Missing, Ok(profile)) => profile::missing_map(&name, profile, terminal),
            (Form::Lines(listing), Ok(profile)) => listing.line(&name, profile),
            (Form::Csv, Ok(profile)) => profile::csv(&name, profile),
            (Form::Markdown, Ok(profile)) => profile::markdown(&name, profile),
            (Form::MarkdownLines, Ok(profile)) => Listing::markdown_line(&name, profile),
            (Form::Html, Ok(profile)) => html::profile_page(&name, profile),
        })
    }

    /// A line of the list, where the form is a list. Otherwise it is a complaint.
    fn failure(&self, name: &str, failure: &Failure) -> Result<String, String> {
        match &self.form {
            Form::Lines(listing) => Ok(listing.failure(name, failure)),
            Form::MarkdownLines => Ok(Listing::markdown_failure(name, failure)),
            _ => Err(format!("{name}: {}: {failure}", failure.cause)),
        }
    }
}

/// Leaves only one field in the profile, and its findings.
fn narrow(profile: &mut Profile, path: &str) -> Result<(), String> {
    let Some(field) = profile.field(path).cloned() else {
        let names = profile.fields.iter().chain(&profile.columns).map(|it| it.name.as_deref().unwrap_or(&it.path));
        // People often give only the last key of a path.
        let nested =
            names.clone().find(|name| name.rsplit('.').next().is_some_and(|key| key.eq_ignore_ascii_case(path)));
        let hint = nested.map_or_else(|| did_you_mean(path, names), |name| format!(" did you mean {name}?"));
        return Err(format!(
            "no field {path};{}",
            if hint.is_empty() { " leave out --field to list them" } else { &hint }
        ));
    };
    profile.findings.retain(|finding| finding.path.as_ref() == Some(&field.path));
    profile.fields = vec![field];
    profile.columns.clear();
    Ok(())
}
