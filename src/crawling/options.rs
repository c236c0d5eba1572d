//! The options of a crawl, defined once for flags and for jhound.toml. Unset is `None`, `false` or empty.

use std::{
    fs,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use jhound_crawler::{Address, AddressList, Certificates, Selection, Token, platform_names};
use jhound_model::Listener;
use jhound_pipeline::{DEFAULT_CONNECTIONS, DEFAULT_PARALLEL, Mode, Pages, Settings, Source, Target};
use jhound_store::reading_of;
use serde::{Deserialize, Serialize};

use super::{AccessFlags, portal_list};
use crate::{
    exit::usage,
    flags::{ProfileFlags, ReadFlags, ValueFlags, above_zero, one_or_many},
};

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct CrawlOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub choose: ChooseFlags,
    #[command(flatten)]
    #[serde(flatten)]
    pub run: RunFlags,
    #[command(flatten)]
    #[serde(flatten)]
    pub fetch: FetchFlags,
    #[command(flatten)]
    #[serde(flatten)]
    pub access: AccessFlags,
    #[command(flatten)]
    #[serde(flatten)]
    pub read: ReadFlags,
    #[command(flatten)]
    #[serde(flatten)]
    pub profile: ProfileFlags,
    #[command(flatten)]
    #[serde(flatten)]
    pub values: ValueFlags,
}

#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Choosing")]
pub struct ChooseFlags {
    /// Only the datasets that the portal's own search finds for this
    #[arg(long, value_name = "TEXT")]
    pub query: Option<String>,
    /// Only this organization, by name, title or id; may be repeated
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "one_or_many")]
    pub publisher: Vec<String>,
    /// Only this dataset, by name, id or address; may be repeated
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "one_or_many")]
    pub dataset: Vec<String>,
    /// Only this resource, by id or address; may be repeated
    #[arg(long, value_name = "ID|URL")]
    #[serde(deserialize_with = "one_or_many")]
    pub resource: Vec<String>,
    /// Also check that the links to files of other formats work
    #[arg(long)]
    pub all_links: bool,
    /// Only the first N JSON resources
    #[arg(long, value_name = "N", value_parser = above_zero)]
    pub limit: Option<NonZeroUsize>,
}

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "The run")]
pub struct RunFlags {
    /// What the site runs [default: what it is known to, or is found to]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(platform_names()))]
    pub platform: Option<String>,
    /// Keep the usable files in this folder
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
    /// Begin anew, even if an interrupted run could be finished
    #[arg(long)]
    pub restart: bool,
    /// Portals to crawl at a time [default: 64]
    #[arg(long, value_name = "N", value_parser = above_zero)]
    pub parallel: Option<NonZeroUsize>,
    /// Share the work with every `jhound worker` of the same PostgreSQL database
    #[arg(long)]
    pub distributed: bool,
    /// With --distributed, the downloads that this process makes at a time [default: 16]
    #[arg(long, value_name = "N", value_parser = above_zero)]
    pub connections: Option<NonZeroUsize>,
}

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Fetching")]
pub struct FetchFlags {
    /// Connections to one host [default: 4]
    #[arg(long, value_name = "N", value_parser = above_zero)]
    pub per_host: Option<NonZeroUsize>,
    /// Requests a second to one host; 0 is no limit [default: 10]
    #[arg(long, value_name = "N")]
    pub rate: Option<f64>,
    /// Give a request up after so long without progress [default: 30]
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<f64>,
    /// The most time for one download, and the most waiting that one host may ask for [default: 1800]
    #[arg(long, value_name = "SECONDS")]
    pub max_time: Option<f64>,
    /// Tries after the first, for failures that may pass [default: 2]
    #[arg(long, value_name = "N")]
    pub retries: Option<u8>,
    /// Follow the pages of each address to their end, and take them as one document
    #[arg(long)]
    pub all_pages: bool,
    /// Fetch from other hosts whatever their robots.txt says
    #[arg(long)]
    pub ignore_robots: bool,
    /// The User-Agent header [default: one that names jhound]
    #[arg(long, value_name = "TEXT", env = "JHOUND_USER_AGENT")]
    pub user_agent: Option<String>,
    /// Certificate authorities to trust besides the system's, in PEM format
    #[arg(long, value_name = "FILE", env = "JHOUND_CA_FILE")]
    pub ca_file: Option<PathBuf>,
}

impl CrawlOptions {
    /// Whether both choose the same resources, and read them in the same way.
    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        self.choose == other.choose
            && self.fetch.all_pages == other.fetch.all_pages
            && reading_of(&self.profile_options()) == reading_of(&other.profile_options())
    }

    fn profile_options(&self) -> jhound_analyzer::Options {
        self.values.apply(self.profile.options(&self.read))
    }

    /// What the user means by `named`: a portal's address, or else a file of addresses, which may be under `folder`.
    pub fn source(&self, named: &str, folder: &Path) -> anyhow::Result<Source> {
        let path = folder.join(named);
        let is_list = match self.run.platform.as_deref() {
            Some(name) if !platform_names().any(|known| known == name) => {
                let names: Vec<_> = platform_names().collect();
                return Err(usage(format_args!("no platform is called {name}; give one of {}", names.join(", "))));
            }
            Some(name) => name == AddressList::PLATFORM,
            None => !named.contains("://") && path.is_file(),
        };
        if !is_list {
            return named.parse::<Address>().map(Source::Site).map_err(usage);
        }
        let addresses = portal_list::read(&path)?;
        let name = path.canonicalize().unwrap_or(path).to_string_lossy().into_owned();
        Ok(Source::List(AddressList::new(name, addresses).expect("a list that was read has an address")))
    }

    /// Checks the options for one portal, making no request.
    pub fn target(&self, source: Source, token: Option<Token>) -> anyhow::Result<Target> {
        let RunFlags { keep, restart, distributed, connections, .. } = &self.run;
        if *distributed && keep.is_some() {
            return Err(usage(
                "--keep cannot go with --distributed: the files would be spread over the workers' disks",
            ));
        }
        let profile = self.profile_options();
        let settings = Settings {
            schemas: Vec::new(),
            selection: self.choose.selection()?,
            http: self.fetch.settings(profile.read.max_size)?,
            pages: if self.fetch.all_pages { Pages::All } else { Pages::First },
            profile,
            keep: keep
                .as_deref()
                .map(std::path::absolute)
                .transpose()
                .map_err(|error| usage(format!("--keep: {error}")))?,
            allow_private: self.access.allow_private,
        };
        let mode =
            if *distributed { Mode::Distributed(connections.unwrap_or(DEFAULT_CONNECTIONS)) } else { Mode::Local };
        Ok(Target {
            token,
            source,
            platform: self.run.platform.clone(),
            settings,
            mode,
            restart: *restart,
            rules: None,
            listener: Listener::Crawl,
            is_from_file: false,
        })
    }
}

impl RunFlags {
    pub fn parallel(&self) -> NonZeroUsize {
        self.parallel.unwrap_or(DEFAULT_PARALLEL)
    }
}

impl ChooseFlags {
    fn selection(&self) -> anyhow::Result<Selection> {
        let Self { query, publisher, dataset, resource, all_links, limit } = self.clone();
        if query.is_some() && !dataset.is_empty() {
            return Err(usage("--query and --dataset are two ways to choose datasets; give one"));
        }
        let datasets = dataset.iter().map(|typed| Selection::dataset_name(typed)).collect();
        Ok(Selection {
            query,
            publishers: publisher,
            datasets,
            resources: resource,
            all_links,
            limit: limit.map(NonZeroUsize::get),
        })
    }
}

impl FetchFlags {
    fn settings(&self, max_size: u64) -> anyhow::Result<jhound_crawler::Settings> {
        let default = jhound_crawler::Settings::default();
        let rate = self.rate.unwrap_or(default.rate);
        if rate != 0.0 && !(0.001..=1e9).contains(&rate) {
            return Err(usage("--rate is requests a second: 0.001 or more, or 0 for no limit"));
        }
        let timeout = self.timeout.unwrap_or(default.timeout.as_secs_f64());
        if !(0.001..=86_400.0).contains(&timeout) {
            return Err(usage("--timeout is in seconds: more than 0, and a day at most"));
        }
        let read = |path: &PathBuf| {
            let read = || anyhow::Ok(Certificates::from_pem(&fs::read(path)?)?);
            read().with_context(|| format!("cannot use the CA file {}", path.display()))
        };
        Ok(jhound_crawler::Settings {
            per_host: self.per_host.unwrap_or(default.per_host),
            rate,
            timeout: Duration::from_secs_f64(timeout),
            max_time: crate::web::max_time(self.max_time)?,
            retries: self.retries.map_or(default.retries, usize::from),
            max_size,
            user_agent: self.user_agent.clone().unwrap_or(default.user_agent),
            certificates: self.ca_file.as_ref().map(read).transpose()?.unwrap_or_default(),
            ignore_robots: self.ignore_robots,
        })
    }
}
