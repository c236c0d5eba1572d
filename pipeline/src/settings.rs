//! What a run is asked to do.

use std::{fmt, num::NonZeroUsize, path::PathBuf};

use jhound_analyzer::Options;
use jhound_audit::{Policy, Subject, Waiver, own_checks::OwnCheck};
use jhound_crawler::{Access, Address, AddressList, Client, HostPool, Portal, Selection, Token};
use jhound_model::{Listener, fingerprint};
use serde::{Deserialize, Serialize};

use crate::{Pages, Result};

/// One portal, and what to do there.
#[derive(Debug, Clone)]
pub struct Target {
    /// What the user named.
    pub source: Source,
    /// The name of its platform, if the user has said.
    pub platform: Option<String>,
    /// What is stored with its run.
    pub settings: Settings,
    /// The portal's API token.
    pub token: Option<Token>,
    /// Who does the work.
    pub mode: Mode,
    /// Begin anew even if an interrupted run could be finished.
    pub restart: bool,
    /// An audit's own rules, which replace those that the portal had. `None` leaves them as they are.
    pub rules: Option<OwnRules>,
    /// Who waits for its news.
    pub listener: Listener,
    /// It is named in a file, so its address is no slip of the hand, and its being down is stored even the first time.
    pub is_from_file: bool,
}

/// Where a run's resources are listed.
#[derive(Debug, Clone)]
pub enum Source {
    /// In the catalogue behind an address.
    Site(Address),
    /// In a file of the user's.
    List(AddressList),
}

impl Source {
    /// An address that the user has typed, whose host is therefore trusted.
    pub fn home(&self) -> &Address {
        match self {
            Self::Site(address) => address,
            Self::List(list) => &list.addresses()[0],
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Site(address) => address.fmt(f),
            Self::List(list) => f.write_str(list.name()),
        }
    }
}

/// What an audit's file says of a portal's findings.
#[derive(Debug, Clone, Default)]
pub struct OwnRules {
    /// How grave each rule is, and how old some data may be.
    pub policy: Policy,
    /// The questions whose rows are findings.
    pub checks: Vec<OwnCheck>,
    /// The findings that raise no alarm.
    pub waivers: Vec<Waiver>,
}

impl Target {
    pub(crate) fn access(&self) -> Access {
        Access { allow_private: self.settings.allow_private, token: self.token.clone(), ..Access::default() }
    }

    /// Stands for all that decides what its run holds, but for the address.
    pub(crate) fn options_key(&self) -> String {
        fingerprint(&(&self.settings.selection, self.settings.fetching_key(), self.token.is_some(), &self.platform))
    }

    /// Finds its catalogue, which is of the platform that the user has named, or else of the `known` one if there is one.
    pub(crate) async fn find(&self, hosts: &HostPool, known: Option<&str>) -> Result<Portal> {
        let client = Client::new(hosts, self.source.home().clone(), self.settings.http.clone(), self.access())?;
        Ok(match &self.source {
            Source::Site(_) => Portal::find(&client, self.platform.as_deref().or(known)).await?,
            Source::List(list) => Portal::of_list(&client, list),
        })
    }
}

/// Who does the work of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// This process.
    Local,
    /// This process, with so many connections, and any [`Worker`](crate::Worker) of the same database.
    Distributed(NonZeroUsize),
}

/// A run's options. They are stored with it, for its workers and for resuming it, and so hold no secret.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Which resources.
    pub selection: Selection,
    /// How they are fetched.
    pub http: jhound_crawler::Settings,
    /// Whether the pages of an address are followed.
    #[serde(default)]
    pub pages: Pages,
    /// How they are profiled.
    pub profile: Options,
    /// Where the usable ones are kept: an absolute path.
    pub keep: Option<PathBuf>,
    /// Whether links may lead into private networks. A worker must be told so itself as well.
    pub allow_private: bool,
    /// The JSON Schemas that some resources are expected to fit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub schemas: Vec<(Subject, serde_json::Value)>,
}

impl Settings {
    /// Stands for the options that bear on the paths, rows and findings of a profile. Empty for the defaults.
    pub(crate) fn reading(&self) -> String {
        let pages = if self.pages == Pages::All { "all pages" } else { "" };
        jhound_store::reading_of(&self.profile) + pages
    }

    /// Stands for all that decides what becomes of one address.
    pub(crate) fn fetching_key(&self) -> String {
        let keep = self.keep.as_ref().map(|folder| folder.to_string_lossy());
        fingerprint(&(&self.http, self.pages, &self.profile, keep, self.allow_private, jhound_analyzer::VERSION))
    }
}

/// Settings as the store holds them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    /// The analyzer's version: all the profiles of a run are made by one.
    pub(crate) analyzer: u32,
    /// The address that the user named, which alone is trusted.
    pub(crate) home: String,
    /// Whether the run has a token. A worker uses its own only then.
    #[serde(rename = "signed")]
    pub(crate) with_token: bool,
    #[serde(flatten)]
    pub(crate) settings: Settings,
}
