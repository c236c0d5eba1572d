//! What `crawl` and `audit` print when their runs have ended, and the status that they exit with.

use std::io::{self, Write};

use jhound_audit::report::{FailOn, Summary};
use jhound_reports::{Terminal, summary};
use jhound_store::Location;
use serde::{Deserialize, Serialize};

use crate::{
    database,
    exit::Status,
    flags::{one_or_many, stable_name},
};

/// How the summary is given.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Summary")]
pub struct SummaryFlags {
    /// The form of the summary; json is one object for each portal [default: text]
    #[arg(long)]
    pub format: Option<Format>,
    /// Print only if there is a new finding, a mended resource or a new change
    #[arg(long, short)]
    pub quiet: bool,
    /// Exit with status 1 on a new error, on any broken resource, or on a breaking change
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = stable_name::<FailOn>())]
    #[serde(deserialize_with = "one_or_many")]
    pub fail_on: Vec<FailOn>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

impl SummaryFlags {
    /// Prints the summaries, and says whether any of them meets a `--fail-on` rule.
    pub fn print(&self, summaries: &[Summary], location: &Location) -> anyhow::Result<Status> {
        let mut pages = Vec::new();
        for summary in summaries.iter().filter(|summary| !self.quiet || summary.has_news()) {
            pages.push(match self.format.unwrap_or_default() {
                Format::Text => summary::text(summary, Terminal::stdout(), &database::command_context(location)),
                Format::Json => serde_json::to_string(summary)? + "\n",
                Format::Markdown => summary::markdown(summary),
            });
        }
        print_pages(&pages, self.format.unwrap_or_default())?;
        Ok(Status::failed_if(summaries.iter().any(|summary| self.fail_on.iter().any(|&rule| summary.fails(rule)))))
    }
}

/// A closed pipe is no error here, since a reader that has left must not turn a failed gate into a success.
pub fn print_pages(pages: &[String], format: Format) -> io::Result<()> {
    let text = pages.join(if format == Format::Json { "" } else { "\n" });
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
