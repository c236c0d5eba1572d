//! `jhound load`: JSON into tables.

use std::io::{self, Write};

use anyhow::Context;
use jhound_reports::{Column, Table, Terminal, Tone, human};
use jhound_store::Location;
use jhound_tables::{FileFormat, Key, MixedCrs, Mode, OnDrift, Receipt, RepeatedKeys, StandIns, Target};

use crate::{
    database,
    exit::{self, Status},
    plan::{self, InputFlags, PlanFlags},
};

/// Load JSON into the tables of SQLite, PostgreSQL, GeoPackage, CSV or Parquet, with nothing lost
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound load people.json --into data.db
  jhound load downloads/ --match 'stops.*json$' --table stops --into postgres://me@localhost/city
  jhound load people.json --mapping people.toml --into out/ --format parquet
  jhound load today.jsonl --table events --into data.db --mode upsert --key id")]
pub struct Args {
    #[command(flatten)]
    inputs: InputFlags,
    /// A SQLite or .gpkg file, postgres://user@host/name, or a folder with --format
    // Text, because clap would quote a bad value with its password.
    #[arg(long, alias = "out", value_name = "TARGET")]
    into: String,
    /// The format of the files in a folder
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The PostgreSQL schema for the tables [default: the first on the search path]
    #[arg(long, value_name = "NAME", help_heading = "Writing")]
    schema: Option<String>,
    /// What to do with tables that are there [default: replace them only if they came from these inputs and are unchanged]
    #[arg(long, value_enum)]
    mode: Option<ModeName>,
    /// With --mode upsert: the columns that identify a row, as id or shop,day
    #[arg(long, value_name = "COLUMNS", required_if_eq("mode", "upsert"))]
    key: Option<String>,
    /// With --mode upsert: where new rows share a key, keep the last of them
    #[arg(long, requires = "key", help_heading = "Writing")]
    last_wins: bool,
    /// What to do with a value that does not fit a stored column, or one set by --type
    #[arg(long, value_enum, value_name = "ACTION", default_value = "stop", help_heading = "Writing")]
    on_drift: DriftAction,
    /// With --format csv: put no ' before text that a spreadsheet would take for a formula
    #[arg(long, help_heading = "Writing")]
    verbatim: bool,
    /// Load even an error body or a pending status, and inputs in different coordinate systems
    #[arg(long, help_heading = "Writing")]
    force: bool,
    #[command(flatten)]
    plan: PlanFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Csv,
    Parquet,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeName {
    Replace,
    Append,
    Upsert,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DriftAction {
    Stop,
    Extra,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    args.load().map_err(plan::blame)
}

impl Args {
    fn load(&self) -> anyhow::Result<Status> {
        let location = database::location(&self.into)?;
        let mode = self.mode()?;
        let target = self.target(location.clone())?;
        let not_loaded = || format!("nothing was loaded into {location}");
        let mut options = self.plan.options(&self.inputs, target.dialect())?;
        if !self.force {
            options.stand_ins = StandIns::Refuse;
            options.mixed_crs = MixedCrs::Refuse;
        }
        options.on_drift = match self.on_drift {
            DriftAction::Stop => OnDrift::Refuse,
            DriftAction::Extra => OnDrift::Extra,
        };
        let name = self
            .plan
            .mapping
            .is_none()
            .then(|| self.plan.table_name(&self.inputs, options.style_asked_for()))
            .transpose()?;
        options.stored = target.stored_layout(name.as_ref(), &mode).with_context(not_loaded)?;
        let plan = self.plan.plan(&self.inputs, options)?;
        let receipt = target.load(plan, &mode).with_context(not_loaded)?;
        io::stdout().write_all(text(&receipt, &location, Terminal::stdout()).as_bytes())?;
        Ok(Status::Done)
    }

    fn mode(&self) -> anyhow::Result<Mode> {
        let repeats = if self.last_wins { RepeatedKeys::LastWins } else { RepeatedKeys::Refuse };
        Ok(match (self.mode, &self.key) {
            (None, None) => Mode::Refresh,
            (Some(ModeName::Replace), None) => Mode::Replace,
            (Some(ModeName::Append), None) => Mode::Append,
            (Some(ModeName::Upsert), Some(key)) => Mode::Upsert(Key { columns: key.clone(), repeats }),
            _ => return Err(exit::usage("--key goes with --mode upsert")),
        })
    }

    fn target(&self, location: Location) -> anyhow::Result<Target> {
        if self.verbatim && !matches!(self.format, Some(Format::Csv)) {
            return Err(exit::usage("--verbatim goes with --format csv"));
        }
        let format = self.format.map(|format| match format {
            Format::Csv if self.verbatim => FileFormat::VerbatimCsv,
            Format::Csv => FileFormat::Csv,
            Format::Parquet => FileFormat::Parquet,
        });
        Ok(match (location, format, &self.schema) {
            (Location::Postgres(options), None, schema) => Target::Postgres { options, schema: schema.clone() },
            (Location::Postgres(_), Some(_), _) => return Err(exit::usage("--format goes with a folder")),
            (_, _, Some(_)) => return Err(exit::usage("--schema goes with a postgres:// target")),
            (Location::Sqlite(path), format, None) => Target::at(path, format).map_err(exit::usage)?,
        })
    }
}

fn text(receipt: &Receipt, location: &Location, terminal: Terminal) -> String {
    let mut tables = Table::new([Column::whole("table"), Column::number("rows")]).indented(2);
    for (name, rows) in &receipt.tables {
        tables.row([name.clone(), human::count(*rows)]);
    }
    let mut summary = format!(
        "{} read, {} written",
        human::plural(receipt.values_read, "value"),
        human::count(receipt.values_written)
    );
    if receipt.rows_replaced > 0 {
        summary += &format!("; {} replaced", human::plural(receipt.rows_replaced, "earlier row"));
    }
    let notes = receipt.notes.iter().map(|note| terminal.paragraph(0, Tone::Warn, &note.to_string()));
    let heading = terminal.paragraph(0, Tone::Strong, &format!("Loaded into {location}"));
    notes.chain([heading, tables.text(terminal), terminal.paragraph(0, Tone::Plain, &summary)]).collect()
}
