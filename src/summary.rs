//! The flags that say how `crawl` and `audit` tell what they found, and what makes them fail.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use jhound_audit::report::FailOn;
use jhound_crawler::Webhook;
use serde::{Deserialize, Serialize};

use crate::{
    exit,
    flags::{one_or_many, stable_name},
};

/// How the summary is given.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Summary")]
pub struct SummaryFlags {
    /// The form of the summary; json is one object for each portal [default: text]
    #[arg(long)]
    pub format: Option<Format>,
    /// Print only the news: what is new, what was fixed and what changed
    #[arg(long, short)]
    pub quiet: bool,
    /// Exit with status 1 on a new error, on any broken resource, or on a breaking change
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = stable_name::<FailOn>())]
    #[serde(deserialize_with = "one_or_many")]
    pub fail_on: Vec<FailOn>,
    #[command(flatten)]
    #[serde(flatten)]
    pub webhook: WebhookFlags,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

/// Where the news is posted.
// Text, hidden in the help and without `Debug`, because the address is a secret.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Webhook")]
pub struct WebhookFlags {
    /// Also post the news to this address, as JSON with a `text` for Slack-style incoming webhooks
    #[arg(long, value_name = "URL", env = "JHOUND_WEBHOOK", hide_env_values = true)]
    webhook: Option<String>,
    /// A file that holds that address, which is a secret
    #[arg(long, value_name = "FILE")]
    webhook_file: Option<PathBuf>,
}

impl WebhookFlags {
    /// An empty variable counts as none, since that is what CI makes of a secret that is not set.
    fn address(&self) -> Option<&str> {
        self.webhook.as_deref().filter(|address| !address.is_empty())
    }

    /// Whether either way of naming a webhook was taken.
    pub fn is_set(&self) -> bool {
        self.address().is_some() || self.webhook_file.is_some()
    }

    /// The webhook, if there is one. A file beats an address, as a flag beats the environment.
    pub fn webhook(&self) -> anyhow::Result<Option<Webhook>> {
        let Some(path) = &self.webhook_file else {
            return self.address().map(Webhook::new).transpose().map_err(exit::usage);
        };
        if path.to_string_lossy().contains("://") {
            return Err(exit::usage("webhook_file names a file; give an address as the webhook itself"));
        }
        let address = fs::read_to_string(path)
            .map_err(|error| exit::usage(format_args!("cannot read the webhook from {}: {error}", path.display())))?;
        Webhook::new(&address).map(Some).map_err(|error| exit::usage(format_args!("{}: {error}", path.display())))
    }
}

/// Whether anyone was there to read some output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Present,
    Gone,
}

/// A closed pipe is no error here, since a reader that has left must not turn a failed gate into a success.
pub fn print(text: &str) -> io::Result<Reader> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => Ok(Reader::Present),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Reader::Gone),
        Err(error) => Err(error),
    }
}
