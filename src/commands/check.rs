//! `jhound check`: whether some files are fit to be published.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use jhound_analyzer::{Input, Options, Profile};
use jhound_audit::{
    Documents, compare_documents,
    gate::{self, Objection},
    precedents_in,
    rules::SCHEMA_VIOLATED,
};
use jhound_contract::{Contract, Quoting, read_schema};
use jhound_pipeline::{FetchError, Fetching, profile_without};
use jhound_reports::{human::plural, printable};
use serde::Serialize;

use crate::{
    database::DbFlag,
    exit::{self, Status},
    flags::{ProfileFlags, ReadFlags},
    scope,
    source::{Source, Sources, addresses_among},
    summary,
    version::read_version,
    web::FirstPageByDefault,
};

/// Check files before you publish them: for errors, against a JSON Schema, and against the last version
#[derive(clap::Args)]
#[command(after_help = "\
It exits with 1 on an error in a file, a violation of the schema, a breaking change or drift.

Examples:
  jhound check stations.json
  jhound check stations.json --schema stations.schema.json
  jhound check stations.json --against https://data.example.org/stations.json")]
pub struct Args {
    /// Files, folders, URLs, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// A JSON Schema that each must fit, such as `jhound schema --open` writes
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// The version that each replaces: a file, a URL, or the id of a resource in the database
    #[arg(long, value_name = "FILE|URL|RESOURCE_ID")]
    against: Option<PathBuf>,
    /// The portal of that resource, where several have its id
    #[arg(long, value_name = "URL", requires = "against")]
    portal: Option<String>,
    /// The form of the faults; json is one object a line
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    db: DbFlag,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    profile: ProfileFlags,
    #[command(flatten)]
    web: FirstPageByDefault,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// What each input is held against.
struct Standard {
    options: Options,
    contract: Option<Contract>,
    old: Option<Documents>,
}

/// What was found in one input.
#[derive(Default)]
struct Checked {
    faults: Vec<Fault>,
    /// The documents that are only one page of their data.
    parts: Vec<Fault>,
    /// Violations of the schema that are counted and not listed.
    unlisted: u64,
}

#[derive(Serialize)]
struct Fault {
    source: String,
    #[serde(flatten)]
    objection: Objection,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    args.read.start_threads()?;
    let options = args.profile.options(&args.read);
    let fetching = args.web.fetching()?;
    addresses_among(&args.inputs.iter().chain(&args.against).collect::<Vec<_>>(), &fetching)?;
    let contract = args.schema.as_deref().map(contract).transpose()?;
    let old = args.against.as_deref().map(|old| args.old_version(old, &fetching, &options)).transpose()?;
    let standard = Standard { options, contract, old };

    let mut has_failed = false;
    for source in Sources::find(&args.inputs, &fetching)?.whole()? {
        let name = source.name().into_owned();
        let checked = standard.check(source)?;
        has_failed |= !checked.faults.is_empty();
        summary::print(&match args.format {
            Format::Text => checked.text(&name),
            Format::Json => checked.json(&name)?,
        })?;
    }
    Ok(Status::failed_if(has_failed))
}

fn contract(path: &Path) -> anyhow::Result<Contract> {
    let compiled = read_schema(Input::file(path)).and_then(|schema| Contract::new(&schema));
    compiled.map_err(|error| exit::usage(format_args!("{}: {error}", path.display())))
}

impl Args {
    fn old_version(&self, old: &Path, fetching: &Fetching, options: &Options) -> anyhow::Result<Documents> {
        let Some(id) = old.to_str().filter(|text| !(old.exists() || text.contains("://") || *text == "-")) else {
            let documents = read_version(old, fetching, options, &Documents::new())?;
            let is_unread = documents.values().any(Option::is_none);
            return if is_unread {
                Err(exit::failed(
                    "the old version cannot be read, so nothing was checked; leave out --against, \
                     or give it the id of a crawled resource to compare with that one's last good version",
                ))
            } else {
                Ok(documents)
            };
        };
        let unknown =
            |why: &dyn std::fmt::Display| exit::usage(format_args!("--against {id} names no file, and {why}"));
        let found = self.db.read(async |store| Ok(store.last_good_versions(id).await?));
        let mut versions = found.map_err(|error| unknown(&error))?;
        let portals: Vec<_> = versions.iter().map(|(portal, _)| portal.clone()).collect();
        if let Some(wanted) = self.portal.as_deref().filter(|_| !portals.is_empty()) {
            let chosen = scope::choose(wanted, &portals)?;
            versions.retain(|(portal, _)| *portal == chosen);
        }
        match versions.len() {
            0 => Err(unknown(&"no resource in the database with that id has had a good version")),
            1 => Ok(versions.remove(0).1),
            _ => Err(exit::usage(format_args!(
                "{} have a resource {id}; choose one with --portal",
                plural(portals.len() as u64, "portal")
            ))),
        }
    }
}

impl Standard {
    fn check(&self, source: Source) -> anyhow::Result<Checked> {
        let name = source.name().into_owned();
        let secrets = source.secrets();
        let mut checked = Checked::default();
        let mut input = match source.fetch(&self.options) {
            Ok(input) => input,
            Err(FetchError::Unavailable(fault)) => {
                return Ok(checked.with(name, Objection::new(fault.cause, fault.detail)));
            }
            Err(FetchError::Local(ours)) => return Err(ours.into()),
        };
        let for_schema = match self.contract.as_ref().map(|_| input.share()).transpose() {
            Ok(shared) => shared,
            Err(error) => return Ok(checked.with(name, Objection::of_error(&error))),
        };

        let mut new = Documents::new();
        let precedents = self.old.as_ref().map(|old| precedents_in(old, "")).unwrap_or_default();
        for outcome in profile_without(&secrets, input, &self.options, precedents) {
            let objections =
                outcome.result.as_ref().map_or_else(|error| vec![Objection::of_error(error)], gate::of_document);
            checked.add(&outcome.source, objections);
            let part = outcome.result.as_ref().ok().and_then(gate::of_a_part);
            checked.parts.extend(part.map(|objection| Fault { source: outcome.source, objection }));
            let kept: Option<Profile> = outcome.result.ok().filter(|_| self.old.is_some());
            new.insert(outcome.member.unwrap_or_default(), kept);
        }
        if let Some((contract, input)) = self.contract.as_ref().zip(for_schema) {
            let quoting = if self.options.read.values { Quoting::Values } else { Quoting::Nothing };
            for outcome in contract.check_all(input, &self.options.read, quoting) {
                let found = match outcome.result {
                    Ok(found) => found,
                    // The profile has met the same fault.
                    Err(_) if !checked.faults.is_empty() => continue,
                    Err(error) => return Err(error.into()),
                };
                checked.unlisted += found.count - found.first.len() as u64;
                let objections = found.first.into_iter().map(|it| Objection {
                    path: it.path,
                    place: Some(it.place),
                    ..Objection::new(SCHEMA_VIOLATED.name, secrets.scrub(&it.message))
                });
                checked.add(&outcome.source, objections);
            }
        }
        if let Some(found) = self.old.as_ref().and_then(|old| compare_documents(old, &new)) {
            if found.shapes.compared == 0 {
                exit::complain(format_args!(
                    "{name}: it was not compared, because the old version has no rows, or has no file of this name"
                ));
            }
            for (member, objection) in gate::of_comparison(&found, &new) {
                checked.add(&member.map_or_else(|| name.clone(), |member| format!("{name}/{member}")), [objection]);
            }
        }
        Ok(checked)
    }
}

impl Checked {
    fn add(&mut self, source: &str, objections: impl IntoIterator<Item = Objection>) {
        self.faults.extend(objections.into_iter().map(|objection| Fault { source: source.into(), objection }));
    }

    fn with(mut self, source: String, objection: Objection) -> Self {
        self.faults.push(Fault { source, objection });
        self
    }

    /// A line for each fault, which starts as a compiler's does so that an editor can jump to it.
    fn text(&self, name: &str) -> String {
        let mut text = String::new();
        let mut line = |line: String| _ = writeln!(text, "{}", printable(&line));
        for Fault { source, objection: Objection { rule, path, place, detail } } in
            self.parts.iter().chain(&self.faults)
        {
            let place = place.map(|place| format!(":{}:{}", place.line, place.column)).unwrap_or_default();
            let path = path
                .as_ref()
                .filter(|_| rule == SCHEMA_VIOLATED.name)
                .map(|path| format!("{path}: "))
                .unwrap_or_default();
            line(format!("{source}{place}: {rule}: {path}{detail}"));
        }
        match self.faults.len() as u64 + self.unlisted {
            0 => line(format!("{name} passes.")),
            count if self.unlisted > 0 => {
                line(format!("{name} has {}, and the first are listed.", plural(count, "fault")))
            }
            count => line(format!("{name} has {}.", plural(count, "fault"))),
        }
        text
    }

    fn json(&self, name: &str) -> serde_json::Result<String> {
        for Fault { source, objection } in &self.parts {
            exit::complain(format_args!("{source}: {}: {}", objection.rule, objection.detail));
        }
        if self.unlisted > 0 {
            exit::complain(format_args!("{name}: left out {}", plural(self.unlisted, "more violation")));
        }
        self.faults.iter().map(|fault| Ok(serde_json::to_string(fault)? + "\n")).collect()
    }
}
