//! The files, folders and addresses that a command is given, and reading each.

use std::{borrow::Cow, io, path::Path};

use jhound_analyzer::{Found, Input, Options, Outcome, Precedents, Profile, find_files};
use jhound_crawler::{Address, Secrets};
use jhound_model::{Cause, Fault};
use jhound_pipeline::{FetchError, Fetching, LocalRun, Pages, are_pages_of_one, profile_without};

use crate::exit;

/// Under this many bytes, a file is read sooner than threads are started.
const SMALL_FILE: u64 = 64 << 10;

/// What some arguments name.
#[derive(Default)]
pub struct Sources {
    pub found: Vec<Source>,
    /// How many files of the folders are left out.
    pub skipped: u64,
    /// A complaint for each folder with nothing to read.
    pub complaints: Vec<String>,
}

pub enum Source {
    Local(Input),
    Web(Box<Web>),
}

pub struct Web {
    address: Address,
    fetching: Fetching,
    /// Another argument is a page of the same answer.
    has_sibling: bool,
}

impl Web {
    fn fetch(&self, options: &Options) -> Result<Input, FetchError> {
        let input = self.fetching.input(&self.address, options)?;
        if self.has_sibling && input.completeness().pages() > Some(1) {
            let detail =
                "it leads on to pages that another argument gives too; name only the first, or give --first-page";
            return Err(Fault::new(Cause::Incomplete, detail).into());
        }
        Ok(input)
    }
}

/// What became of one document.
pub enum Read {
    Tried(Box<Outcome<Profile>>),
    Unfetched { source: String, fault: Fault },
}

impl Sources {
    /// Each argument is an address, `-` for standard input, a folder with JSON files under it, or else a file.
    pub fn find(arguments: &[impl AsRef<Path>], fetching: &Fetching) -> anyhow::Result<Self> {
        let addresses = addresses_among(arguments, fetching)?;
        let mut all = Self::default();
        for argument in arguments.iter().map(AsRef::as_ref) {
            if let Some(url) = web_address(argument) {
                let address = url.parse().map_err(exit::usage)?;
                let has_sibling =
                    fetching.pages == Pages::All && addresses.iter().any(|other| are_pages_of_one(&address, other));
                all.found.push(Source::Web(Web { address, fetching: fetching.clone(), has_sibling }.into()));
            } else if argument == Path::new("-") {
                all.found.push(Source::Local(Input::reader("-", io::stdin())));
            } else if argument.is_dir() {
                let Found { inputs, skipped, passed_over } = find_files(argument);
                passed_over.into_iter().for_each(exit::complain);
                if inputs.is_empty() {
                    let folder = argument.display();
                    all.complaints.push(format!("{folder} holds no file named like JSON; name the files to read"));
                }
                all.found.extend(inputs.into_iter().map(Source::Local));
                all.skipped += skipped;
            } else {
                all.found.push(Source::Local(file(argument)));
            }
        }
        Ok(all)
    }

    /// For a command that cannot go on without any of its arguments.
    pub fn whole(self) -> anyhow::Result<Vec<Source>> {
        self.complaints.first().map_or(Ok(self.found), |complaint| Err(exit::failed(complaint)))
    }
}

/// The arguments that are addresses. Headers may hold a key, so they are refused where that would go to several sites.
pub fn addresses_among(arguments: &[impl AsRef<Path>], fetching: &Fetching) -> anyhow::Result<Vec<Address>> {
    let addresses: Vec<Address> =
        arguments.iter().filter_map(|argument| web_address(argument.as_ref())?.parse().ok()).collect();
    if !fetching.headers.is_empty() && addresses.windows(2).any(|pair| pair[0].origin() != pair[1].origin()) {
        return Err(exit::usage(
            "a header (--header or JHOUND_HEADER) is for one site, and these addresses are of several",
        ));
    }
    Ok(addresses)
}

fn web_address(argument: &Path) -> Option<&str> {
    argument.to_str().filter(|text| text.contains("://") && !argument.exists())
}

/// A file that is not there may be an address that lacks its `https://`, and is named without that address's secrets.
fn file(argument: &Path) -> Input {
    let input = Input::file(argument);
    if input.name().contains('?') && !argument.exists() {
        let name = Secrets::of(input.name()).scrub(input.name());
        return input.named(name);
    }
    input
}

/// For each address among some arguments, the name that the first release stored for it, and the name that it has now.
pub fn renamed_addresses(arguments: &[impl AsRef<Path>]) -> Vec<(String, String)> {
    let addresses = arguments.iter().filter_map(|argument| web_address(argument.as_ref())?.parse::<Address>().ok());
    let with_secrets = addresses.filter(|address| !address.secrets().is_empty());
    with_secrets.map(|address| (address.revealed().into(), address.to_string())).collect()
}

impl Source {
    pub fn name(&self) -> Cow<'_, str> {
        match self {
            Self::Local(input) => input.name().into(),
            Self::Web(web) => web.address.to_string().into(),
        }
    }

    /// Another input of the same documents, if this is a file that can be read twice.
    pub fn again(&self) -> Option<Input> {
        let Self::Local(input) = self else { return None };
        input.again()
    }

    pub fn is_small(&self) -> bool {
        let Self::Local(input) = self else { return false };
        input.path().and_then(|path| path.metadata().ok()).is_some_and(|file| file.is_file() && file.len() < SMALL_FILE)
    }

    /// Whether it may be a zip of thousands of documents. A download is told by its name, so that others share out.
    pub fn may_hold_many(&self) -> bool {
        match self {
            Self::Local(input) => input.may_hold_many(),
            Self::Web(web) => web.address.to_string().to_lowercase().contains(".zip"),
        }
    }

    /// What its address and its headers hold that must not be shown.
    pub fn secrets(&self) -> Secrets {
        match self {
            Self::Local(_) => Secrets::default(),
            Self::Web(web) => web.address.secrets().and(&web.fetching.headers),
        }
    }

    /// Downloads it if it is an address.
    pub fn fetch(self, options: &Options) -> Result<Input, FetchError> {
        let input = match self {
            Self::Local(input) => input,
            Self::Web(web) => web.fetch(options)?,
        };
        Ok(input.on_passed_over(exit::complain))
    }

    /// Profiles its documents, and stores them in the run if there is one.
    pub fn profile(self, options: &Options, run: Option<&LocalRun>) -> Vec<Read> {
        let mut all = Vec::new();
        self.profile_each(options, run, |read| all.push(read));
        all
    }

    /// The same, and gives `each` one document at a time.
    pub fn profile_each(self, options: &Options, run: Option<&LocalRun>, mut each: impl FnMut(Read)) {
        let source = self.name().into_owned();
        let secrets = self.secrets();
        let mut tried = |outcome: Outcome<Profile>| each(Read::Tried(outcome.into()));
        match (self.fetch(options), run) {
            (Ok(input), Some(run)) => run.profile(&secrets, input, tried),
            (Ok(input), None) => profile_without(&secrets, input, options, Precedents::new()).for_each(tried),
            (Err(FetchError::Unavailable(fault)), _) => {
                if let Some(run) = run {
                    run.failed(&source, fault.clone());
                }
                each(Read::Unfetched { source, fault });
            }
            (Err(FetchError::Local(ours)), _) => {
                tried(Outcome { source, member: None, result: Err(io::Error::other(ours).into()) });
            }
        }
    }
}

impl Read {
    pub fn field_count(&self) -> usize {
        match self {
            Self::Tried(outcome) => outcome.result.as_ref().map_or(0, |profile| profile.fields.len()),
            Self::Unfetched { .. } => 0,
        }
    }

    /// Its source, which for a file of a zip ends in that file's name.
    pub fn name(&self) -> String {
        match self {
            Self::Tried(outcome) => outcome.source.clone(),
            Self::Unfetched { source, .. } => source.clone(),
        }
    }
}
