//! The flags for inputs that are addresses.

use std::time::Duration;

use jhound_crawler::{Headers, Settings};
use jhound_pipeline::{Fetching, Pages};

use crate::exit::usage;

const HEADING: &str = "Addresses";

/// How an address is asked for.
#[derive(clap::Args)]
pub struct WebFlags {
    /// A header such as 'X-Api-Key: abc', sent only to the address's own site; may be repeated
    // Text, and hidden in the help, because clap would quote a value with its key.
    #[arg(help_heading = HEADING, long, value_name = "LINE", env = "JHOUND_HEADER", hide_env_values = true)]
    header: Vec<String>,
    /// The most time for one download, and for all its further pages [default: 1800]
    #[arg(help_heading = HEADING, long, value_name = "SECONDS")]
    max_time: Option<f64>,
}

/// For a command that looks at an address as it is, unless it is told otherwise.
#[derive(clap::Args)]
pub struct FirstPageByDefault {
    /// Follow the pages of an address to their end, and take them as one document
    #[arg(help_heading = HEADING, long)]
    all_pages: bool,
    #[command(flatten)]
    web: WebFlags,
}

/// For a command that hands the data on, and so takes all of it.
#[derive(clap::Args)]
pub struct AllPagesByDefault {
    /// Take only the page that an address gives or a file holds, even if there are more
    #[arg(help_heading = HEADING, long)]
    pub first_page: bool,
    #[command(flatten)]
    web: WebFlags,
}

impl WebFlags {
    fn fetching(&self, pages: Pages) -> anyhow::Result<Fetching> {
        let headers = Headers::from_lines(self.header.iter().flat_map(|lines| lines.lines())).map_err(usage)?;
        Ok(Fetching { headers, max_time: max_time(self.max_time)?, pages })
    }
}

impl FirstPageByDefault {
    pub fn fetching(&self) -> anyhow::Result<Fetching> {
        self.web.fetching(if self.all_pages { Pages::All } else { Pages::First })
    }
}

impl AllPagesByDefault {
    pub fn fetching(&self) -> anyhow::Result<Fetching> {
        self.web.fetching(if self.first_page { Pages::First } else { Pages::All })
    }
}

/// The value of a `--max-time`.
pub fn max_time(seconds: Option<f64>) -> anyhow::Result<Duration> {
    const YEAR: f64 = 365.0 * 86_400.0;
    match seconds {
        None => Ok(Settings::default().max_time),
        Some(seconds @ 0.001..=YEAR) => Ok(Duration::from_secs_f64(seconds)),
        Some(_) => Err(usage("--max-time is in seconds: more than 0, and a year at most")),
    }
}
