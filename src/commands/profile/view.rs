//! Which form each profile takes.

use std::borrow::Cow;

use jhound_analyzer::{Error, Outcome, Profile};
use jhound_reports::{
    Terminal, html,
    profile::{self, Detail, Listing, Total},
};

use super::Show;
use crate::exit;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
    Markdown,
    Html,
}

impl Show {
    pub fn check(&self) -> anyhow::Result<()> {
        if self.missing && matches!(self.format, Format::Csv | Format::Markdown) {
            return Err(exit::usage("--missing has no CSV or Markdown form; use --format text, json or html"));
        }
        Ok(())
    }
}

/// The flags, settled once for the documents at hand.
#[derive(Clone)]
pub struct View {
    form: Form,
    field: Option<String>,
    terminal: Terminal,
    many: bool,
}

#[derive(Clone)]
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
    pub text: String,
    /// Failures that the format has no place for.
    pub complaints: Vec<String>,
    pub total: Total,
}

impl View {
    pub fn new(show: &Show, names: &[impl AsRef<str>]) -> anyhow::Result<Self> {
        let (terminal, many) = (Terminal::stdout(), names.len() > 1);
        let a_line_each = many && !show.all && show.field.is_none();
        let form = match show.format {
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
        Page { text, ..Page::default() }
    }

    pub fn closing(&self, total: &Total) -> Page {
        let text = match self.form {
            Form::Lines(_) => total.text(self.terminal),
            Form::Text(_) if self.many => total.text(self.terminal).trim_start().into(),
            Form::MarkdownLines => total.markdown(),
            _ => String::new(),
        };
        Page { text, ..Page::default() }
    }

    pub fn page(&self, outcomes: impl IntoIterator<Item = Outcome<Profile>>) -> Page {
        let mut page = Page::default();
        for outcome in outcomes {
            page.total.add(&outcome.result);
            match self.document(outcome) {
                Ok(text) => page.text += &text,
                Err(complaint) => page.complaints.push(complaint),
            }
        }
        page
    }

    fn document(&self, mut outcome: Outcome<Profile>) -> Result<String, String> {
        let (name, terminal) = (name(&outcome).into_owned(), self.terminal);
        if let (Some(path), Ok(profile)) = (&self.field, &mut outcome.result) {
            narrow(profile, path).map_err(|why| format!("{name}: {why}"))?;
        }
        let block = match (&self.form, &outcome.result) {
            (Form::Json, _) => return json_line(&outcome),
            (Form::Csv, Ok(profile)) => return Ok(profile::csv(&name, profile)),
            (Form::Lines(listing), Ok(profile)) => return Ok(listing.line(&name, profile)),
            (Form::Lines(listing), Err(error)) => return Ok(listing.failure(&name, error.code(), &error.to_string())),
            (Form::MarkdownLines, Ok(profile)) => return Ok(Listing::markdown_line(&name, profile)),
            (Form::MarkdownLines, Err(error)) => {
                return Ok(Listing::markdown_failure(&name, error.code(), &error.to_string()));
            }
            (Form::Text(detail), Ok(profile)) => profile::text(&name, profile, *detail, terminal),
            (Form::Chart, Ok(profile)) => {
                profile.fields.iter().map(|field| profile::field_chart(&name, profile, field, terminal)).collect()
            }
            (Form::Missing, Ok(profile)) => profile::missing_map(&name, profile, terminal),
            (Form::Markdown, Ok(profile)) => profile::markdown(&name, profile),
            (Form::Markdown, Err(error)) => profile::markdown_failure(&name, error.code(), &error.to_string()),
            (Form::Html, Ok(profile)) => html::profile_page(&name, profile),
            (Form::Text(_), Err(error @ Error::Document(_))) => profile::failure(&name, error, terminal),
            (_, Err(error)) => return Err(format!("{name}: {error}")),
        };
        Ok(if self.many { block + "\n" } else { block })
    }
}

/// The source, and the member if it is an archive.
pub fn name(outcome: &Outcome<Profile>) -> Cow<'_, str> {
    outcome.member.as_ref().map_or(outcome.source.as_str().into(), |it| format!("{}/{it}", outcome.source).into())
}

fn json_line(outcome: &Outcome<Profile>) -> Result<String, String> {
    Ok(serde_json::to_string(outcome).map_err(|error| error.to_string())? + "\n")
}

/// Leaves only one field in the profile, and its findings.
fn narrow(profile: &mut Profile, path: &str) -> Result<(), String> {
    let Some(field) = profile.field(path).cloned() else {
        let names = profile.fields.iter().chain(&profile.columns).map(|it| it.name.as_deref().unwrap_or(&it.path));
        let likeness = |name: &str| {
            let last_step = name.rsplit('.').next().unwrap_or(name);
            let to = |text: &str| strsim::jaro_winkler(&text.to_lowercase(), &path.to_lowercase());
            to(name).max(to(last_step))
        };
        return Err(match names.map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((0.8.., nearest)) => format!("no field {path}; did you mean {nearest}?"),
            _ => format!("no field {path}; leave out --field to list them"),
        });
    };
    profile.findings.retain(|finding| finding.path.as_ref() == Some(&field.path));
    (profile.fields, profile.columns) = (vec![field], Vec::new());
    Ok(())
}
