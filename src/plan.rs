//! The flags that `schema` and `load` share: what to read, and how to lay it out as tables.

use std::{fs, path::PathBuf};

use anyhow::Context;
use indexmap::IndexMap;
use jhound_analyzer::{Input, Options};
use jhound_reports::human;
use jhound_store::Scope;
use jhound_tables::{Dialect, Error, Inputs, Mapping, Plan, PlanOptions, TableName};

use crate::{
    database::DbFlag,
    exit,
    flags::{ProfileFlags, ReadFlags},
    source::{Source, Sources},
};

/// Which documents to read.
#[derive(clap::Args)]
pub struct InputFlags {
    /// Files, folders, URLs, or - for standard input
    #[arg(value_name = "INPUT", required_unless_present = "family")]
    inputs: Vec<PathBuf>,
    /// Only the files whose paths match
    #[arg(long = "match", value_name = "REGEX")]
    pattern: Option<regex::Regex>,
    /// The local or kept files of one family in --db; `jhound families` lists them
    #[arg(long, value_name = "ID", conflicts_with = "inputs")]
    family: Option<String>,
    #[command(flatten)]
    db: DbFlag,
    /// Leave out malformed lines of JSON Lines
    #[arg(long)]
    pub skip_bad: bool,
}

/// How documents become tables.
#[derive(clap::Args)]
#[command(next_help_heading = "Tables")]
pub struct PlanFlags {
    /// The name of the main table [default: after the input]
    #[arg(long, value_name = "NAME")]
    pub table: Option<String>,
    /// Make the tables that this file describes; `jhound schema --as mapping` prints one to start from
    #[arg(long, value_name = "FILE", conflicts_with = "table")]
    pub mapping: Option<PathBuf>,
    /// Turn strings into numbers, booleans or dates, in columns where every value converts exactly
    #[arg(long)]
    pub cast: bool,
    #[command(flatten)]
    profile: ProfileFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl InputFlags {
    pub fn open(&self, options: &Options) -> anyhow::Result<Inputs> {
        let mut found = self.family.as_ref().map_or_else(|| Ok(Vec::new()), |id| self.family_files(id))?;
        found.extend(Sources::find(&self.inputs)?.all_or_none()?.into_iter().map(|source| (source, Vec::new())));
        let (count, mut inputs) = (found.len() as u64, Inputs::default());
        found.retain(|(source, _)| self.pattern.as_ref().is_none_or(|pattern| pattern.is_match(&source.name())));
        if found.is_empty() && count > 0 {
            return Err(exit::usage(format!("--match matches none of {}", human::plural(count, "file"))));
        }
        for (source, members) in found {
            let name = source.name().into_owned();
            let input =
                source.fetch(options.read.max_size)?.map_err(|fault| exit::failed(format!("{name}: {fault}")))?;
            inputs.push(input, members);
        }
        Ok(inputs)
    }

    /// Each file once, with the members that belong to the family if it is a zip.
    fn family_files(&self, id: &str) -> anyhow::Result<Vec<(Source, Vec<String>)>> {
        let everything = Scope { include_private: true, ..Scope::default() };
        let family = self.db.read(async |store| Ok(store.family(&everything, id).await?))?;
        let family =
            family.ok_or_else(|| exit::usage(format!("there is no family {id}; `jhound families` lists them")))?;
        let mut files = IndexMap::new();
        for (index, member) in family.members.iter().enumerate().filter(|(_, member)| member.duplicate_of.is_none()) {
            let duplicates = family.members.iter().filter(|other| other.duplicate_of == Some(index));
            let kept = std::iter::once(member).chain(duplicates).find_map(|copy| Some((copy, copy.file.as_ref()?)));
            let (copy, file) =
                kept.with_context(|| format!("{} was not kept; crawl again with --keep", member.name))?;
            let source = || (Source::Local(Input::file(file).named(&copy.url)), Vec::new());
            files.entry(file).or_insert_with(source).1.extend(copy.member.clone());
        }
        Ok(files.into_values().collect())
    }

    /// The name that suits a table of these inputs.
    pub fn table_name(&self) -> TableName {
        let name = |path: &PathBuf| match path.to_str() {
            Some("-") => "stdin".into(),
            // `.` says nothing, where the folder's own name may.
            _ if path.is_dir() => fs::canonicalize(path).as_ref().unwrap_or(path).to_string_lossy().into_owned(),
            _ => path.to_string_lossy().into_owned(),
        };
        let family = self.family.iter().map(|id| format!("family_{id}"));
        let names: Vec<String> = self.inputs.iter().map(name).chain(family).collect();
        TableName::after(names.iter().map(String::as_str))
    }
}

impl PlanFlags {
    /// Also sizes the thread pool.
    pub fn profile_options(&self) -> anyhow::Result<Options> {
        self.read.set_threads()?;
        Ok(self.profile.options(&self.read))
    }

    pub fn plan(&self, inputs: &InputFlags, dialect: Dialect, force: bool) -> anyhow::Result<Plan> {
        let options = PlanOptions {
            profile: self.profile_options()?,
            dialect,
            cast: self.cast,
            skip_bad: inputs.skip_bad,
            force,
        };
        if let Some(path) = &self.mapping {
            let in_file = |error: &dyn std::fmt::Display| exit::usage(format!("{}: {error}", path.display()));
            let text = fs::read_to_string(path).map_err(|error| in_file(&error))?;
            let mapping: Mapping = text.parse().map_err(|error| in_file(&error))?;
            return Ok(Plan::mapped(inputs.open(&options.profile)?, &mapping, &options)?);
        }
        let name = self.table.as_deref().map_or_else(|| Ok(inputs.table_name()), str::parse)?;
        Ok(Plan::unaided(inputs.open(&options.profile)?, &name, &options)?)
    }
}

/// The exit status for each kind of error: an input that failed, wrong usage, or work that could not finish.
pub fn blame(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(Error::Input { .. } | Error::NoInputs) => exit::failed(format_args!("{error:#}")),
        Some(Error::Name { .. } | Error::Mapping(_)) => exit::usage(format_args!("{error:#}")),
        _ => error,
    }
}
