//! The flags that `schema` and `load` share: what to read, and how to lay it out as tables.

use std::{fs, path::PathBuf};

use jhound_analyzer::{Input, Options};
use jhound_model::{Cause, Completeness};
use jhound_pipeline::FetchError;
use jhound_tables::{
    BadLines, ColumnType, Dialect, Error, Mapping, MixedCrs, OnDrift, Plan, PlanOptions, StandIns, StoredLayout, Style,
    TableName,
};

use crate::{
    exit,
    flags::{ProfileFlags, ReadFlags},
    pick::PickFlags,
    source::{self, Source},
};

/// Which documents to read.
#[derive(clap::Args)]
pub struct InputFlags {
    /// Files, folders, URLs, or - for standard input
    #[arg(value_name = "INPUT", required_unless_present = "family")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    pick: PickFlags,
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
    /// Make the tables that this file describes
    ///
    /// `jhound schema --as mapping` prints one to start from.
    #[arg(long, value_name = "FILE", conflicts_with = "table")]
    pub mapping: Option<PathBuf>,
    /// Only the rows, with plain names, declared types and real geometries
    #[arg(long, conflicts_with = "mapping")]
    pub tidy: bool,
    /// Turn strings into numbers, booleans or dates, in columns where every value converts exactly
    #[arg(long)]
    pub cast: bool,
    /// Set the type of a column, as in zip=text; may be repeated
    ///
    /// The types are text, integer, number, boolean, date, timestamp, epoch_s and epoch_ms.
    #[arg(long = "type", value_name = "COLUMN=TYPE")]
    pub types: Vec<ColumnType>,
    #[command(flatten)]
    profile: ProfileFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl InputFlags {
    pub fn open(&self, options: &Options) -> anyhow::Result<Vec<Input>> {
        let found = self.pick.find(&self.inputs)?.whole()?;
        let fetch = |source: Source| {
            let name = source.name().into_owned();
            match source.fetch(options) {
                Ok(input) if self.pick.web.first_page => Ok(input.known_to_be(Completeness::AllWanted { pages: 1 })),
                Ok(input) => Ok(input),
                Err(FetchError::Unavailable(fault)) if fault.cause == Cause::Incomplete => {
                    Err(exit::failed(format!("{name}: {fault}; --first-page takes only its first page")))
                }
                Err(FetchError::Unavailable(fault)) => Err(exit::failed(format!("{name}: {fault}"))),
                Err(FetchError::Local(error)) => Err(error.into()),
            }
        };
        found.into_iter().map(fetch).collect()
    }

    /// The name that suits a table of these inputs.
    pub fn table_name(&self) -> TableName {
        TableName::for_inputs(&self.inputs, self.pick.family.as_deref())
    }

    pub fn bad_lines(&self) -> BadLines {
        if self.skip_bad { BadLines::Skip } else { BadLines::Refuse }
    }
}

impl PlanFlags {
    /// Also starts the thread pool.
    pub fn profile_options(&self) -> anyhow::Result<Options> {
        self.read.start_threads()?;
        Ok(self.profile.options(&self.read))
    }

    /// The name of the main table of an inferred plan.
    pub fn table_name(&self, inputs: &InputFlags, style: Style) -> Result<TableName, Error> {
        match (&self.table, style) {
            (Some(name), _) => name.parse(),
            (None, Style::Tidy) => Ok(inputs.table_name().tidied()),
            (None, Style::Full) => Ok(inputs.table_name()),
        }
    }

    /// The options of a plan that takes any input, and adds to nothing.
    pub fn options(&self, inputs: &InputFlags, dialect: Dialect) -> anyhow::Result<PlanOptions> {
        Ok(PlanOptions {
            profile: self.profile_options()?,
            dialect,
            style: if self.tidy { Style::Tidy } else { Style::Full },
            cast: self.cast,
            types: self.types.clone(),
            on_drift: OnDrift::Refuse,
            mixed_crs: MixedCrs::Accept,
            bad_lines: inputs.bad_lines(),
            stand_ins: StandIns::Accept,
            renamed: source::renamed_addresses(&inputs.inputs),
            stored: StoredLayout::default(),
        })
    }

    pub fn plan(&self, inputs: &InputFlags, options: PlanOptions) -> anyhow::Result<Plan> {
        if let Some(path) = &self.mapping {
            let in_file = |error: &dyn std::fmt::Display| exit::usage(format!("{}: {error}", path.display()));
            let text = fs::read_to_string(path).map_err(|error| in_file(&error))?;
            let mapping: Mapping = text.parse().map_err(|error| in_file(&error))?;
            return Ok(Plan::mapped(inputs.open(&options.profile)?, &mapping, &options)?);
        }
        let name = self.table_name(inputs, options.style_asked_for())?;
        Ok(Plan::inferred(inputs.open(&options.profile)?, &name, &options)?)
    }
}

/// The exit status for each kind of error: an input that failed, wrong usage, or work that could not finish.
pub fn blame(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(Error::Input { error: cause, .. }) if cause.is_out_of_memory() => error,
        Some(Error::Input { .. } | Error::NoInputs | Error::Misfit { .. } | Error::TypeConflict { .. }) => {
            exit::failed(format_args!("{error:#}"))
        }
        Some(Error::Name { .. } | Error::Mapping(_) | Error::Type { .. } | Error::NotTidy(_)) => {
            exit::usage(format_args!("{error:#}"))
        }
        _ => error,
    }
}
