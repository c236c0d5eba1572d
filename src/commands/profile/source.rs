//! What the arguments name, and profiling each.

use std::{borrow::Cow, io, path::Path};

use jhound_analyzer::{Found, Input, Options, Outcome, Profile, find_files};
use jhound_crawler::{Address, Fault};
use jhound_pipeline::{LocalRun, fetch_input};

use crate::{exit, flags};

pub enum Source {
    Local(Input),
    Web(Address),
}

/// What became of one document.
pub enum Read {
    Tried(Box<Outcome<Profile>>),
    Unfetched { source: String, fault: Fault },
}

impl Source {
    /// What one argument names, and how many files of a folder are left out.
    pub fn find(argument: &Path) -> anyhow::Result<(Vec<Self>, u64)> {
        let is_web = |scheme: &str| ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
        if let Some(url) = argument.to_str().filter(|text| text.split_once("://").is_some_and(|it| is_web(it.0))) {
            return Ok((vec![Self::Web(url.parse().map_err(exit::usage)?)], 0));
        }
        let Found { inputs, skipped } = match argument.is_dir() {
            true => find_files(argument),
            false => Found { inputs: flags::local_inputs(argument), skipped: 0 },
        };
        Ok((inputs.into_iter().map(Self::Local).collect(), skipped))
    }

    pub fn name(&self) -> Cow<'_, str> {
        match self {
            Self::Local(input) => input.name().into(),
            Self::Web(address) => address.to_string().into(),
        }
    }

    /// Profiles its documents, and stores them in the run if there is one.
    pub fn profile(self, options: &Options, run: Option<&LocalRun>) -> Vec<Read> {
        let source = self.name().into_owned();
        let fetched = match self {
            Self::Local(input) => Ok(Ok(input)),
            Self::Web(address) => fetch_input(&address, options.read.max_size),
        };
        let outcomes = match (fetched, run) {
            (Ok(Ok(input)), Some(run)) => run.profile(input),
            (Ok(Ok(input)), None) => input.profile(options),
            (Ok(Err(fault)), _) => {
                run.inspect(|run| run.failed(&source, fault.cause, &fault.detail));
                return vec![Read::Unfetched { source, fault }];
            }
            (Err(ours), _) => vec![Outcome { source, member: None, result: Err(io::Error::other(ours).into()) }],
        };
        outcomes.into_iter().map(|outcome| Read::Tried(outcome.into())).collect()
    }
}

impl Read {
    /// Its source, which for a file of a zip ends in that file's name.
    pub fn name(&self) -> String {
        match self {
            Self::Tried(outcome) => outcome.source.clone(),
            Self::Unfetched { source, .. } => source.clone(),
        }
    }
}
