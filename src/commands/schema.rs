//! `jhound schema`: a schema that all the inputs satisfy.

use std::io::{self, Write};

use jhound_reports::human;
use jhound_tables::{Dialect, Openness, Trino};

use crate::{
    exit::{self, Status},
    plan::{self, InputFlags, PlanFlags},
};

/// Print a JSON Schema, a CREATE TABLE or a mapping that fits all the inputs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound schema stops.json > stops.schema.json
  jhound schema events/ --as trino --table events --location s3://lake/events
  jhound schema people.json --as mapping > people.toml")]
pub struct Args {
    #[command(flatten)]
    inputs: InputFlags,
    /// A JSON Schema, a Trino table, the tables that `jhound load` would make, or its plan to edit for --mapping
    #[arg(long = "as", alias = "format", value_name = "FORMAT", value_enum, default_value_t)]
    format: Format,
    /// Write a JSON Schema that is fit to be a contract: it allows new keys, and any type where there were only nulls
    #[arg(long)]
    open: bool,
    /// With --as trino: the folder that holds the files, such as s3://lake/events
    #[arg(long, value_name = "URI")]
    location: Option<String>,
    #[command(flatten)]
    plan: PlanFlags,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    JsonSchema,
    Trino,
    Sqlite,
    Postgres,
    Mapping,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    args.check()?;
    args.print().map_err(plan::blame)
}

impl Args {
    /// Refuses a flag that the format would ignore.
    fn check(&self) -> anyhow::Result<()> {
        let is_ddl = matches!(self.format, Format::Sqlite | Format::Postgres);
        let misfits = [
            (self.open && self.format != Format::JsonSchema, "--open goes with a JSON Schema"),
            (self.location.is_some() && self.format != Format::Trino, "--location goes with --as trino"),
            (self.plan.cast && !is_ddl, "--cast goes with --as sqlite or postgres"),
            (!self.plan.types.is_empty() && !is_ddl, "--type goes with --as sqlite or postgres"),
            (self.plan.tidy && !is_ddl, "--tidy goes with --as sqlite or postgres"),
            (self.plan.mapping.is_some() && !is_ddl, "--mapping goes with --as sqlite or postgres"),
            (self.inputs.skip_bad && self.format == Format::Trino, "Trino skips no lines, so leave out --skip-bad"),
        ];
        misfits.into_iter().find(|(misfit, _)| *misfit).map_or(Ok(()), |(_, message)| Err(exit::usage(message)))
    }

    fn print(&self) -> anyhow::Result<Status> {
        let plan = |dialect| {
            let plan = self.plan.plan(&self.inputs, self.plan.options(&self.inputs, dialect)?)?;
            plan.notes().iter().for_each(exit::complain);
            anyhow::Ok(plan)
        };
        let text = match self.format {
            Format::JsonSchema => {
                let openness = if self.open { Openness::Open } else { Openness::Closed };
                let options = self.plan.profile_options()?;
                format!(
                    "{:#}\n",
                    jhound_tables::json_schema(
                        self.inputs.open(&options)?,
                        &options,
                        self.inputs.bad_lines(),
                        openness
                    )?
                )
            }
            Format::Trino => match self.trino()? {
                Trino::Reads(ddl) => ddl,
                Trino::Refused { faults, more } => {
                    faults.iter().for_each(exit::complain);
                    if more > 0 {
                        exit::complain(format_args!("and {}", human::plural(more, "more fault")));
                    }
                    return Ok(Status::Failed);
                }
            },
            Format::Sqlite => plan(Dialect::Sqlite)?.ddl(),
            Format::Postgres => plan(Dialect::Postgres)?.ddl(),
            Format::Mapping => {
                self.plan.plan(&self.inputs, self.plan.options(&self.inputs, Dialect::Sqlite)?)?.mapping()?
            }
        };
        io::stdout().write_all(text.as_bytes())?;
        Ok(Status::Done)
    }

    fn trino(&self) -> anyhow::Result<Trino> {
        let options = self.plan.profile_options()?;
        let table = self.plan.table.clone().unwrap_or_else(|| self.inputs.table_name().for_trino());
        Ok(jhound_tables::trino(self.inputs.open(&options)?, &options, &table, self.location.as_deref())?)
    }
}
