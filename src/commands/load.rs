//! `jhound load`: JSON into tables.

use std::io::{self, Write};

use anyhow::Context;
use jhound_reports::{Column, Table, Terminal, Tone, human};
use jhound_store::Location;
use jhound_tables::{FileFormat, Mode, Receipt, StandIns, StoredLayout, Target};

use crate::{
    database,
    exit::{self, Status},
    plan::{self, InputFlags, PlanFlags},
};

/// Load JSON into the tables of SQLite, PostgreSQL, CSV or Parquet, with nothing lost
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
    /// A SQLite file, postgres://user@host/name, or a folder with --format
    // Text, because clap would quote a bad value with its password.
    #[arg(long, alias = "out", value_name = "TARGET")]
    into: String,
    /// The format of the files in a folder
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The PostgreSQL schema for the tables [default: the first on the search path]
    #[arg(long, value_name = "NAME")]
    schema: Option<String>,
    /// What to do with tables that are there [default: replace them only if they came from these inputs and are unchanged]
    #[arg(long, value_enum)]
    mode: Option<ModeName>,
    /// With --mode upsert: the column that identifies a row
    #[arg(long, value_name = "COLUMN", required_if_eq("mode", "upsert"))]
    key: Option<String>,
    /// Load even an error body, a pending status or only part of an answer
    #[arg(long)]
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

pub fn run(args: Args) -> anyhow::Result<Status> {
    args.load().map_err(plan::blame)
}

impl Args {
    fn load(&self) -> anyhow::Result<Status> {
        let location = database::location(&self.into)?;
        let mode = self.mode()?;
        let target = self.target(location.clone())?;
        let stand_ins = if self.force { StandIns::Accept } else { StandIns::Refuse };
        let not_loaded = || format!("nothing was loaded into {location}");
        let stored = match self.plan.mapping {
            Some(_) => StoredLayout::default(),
            None => target.stored_layout(&self.plan.table_name(&self.inputs)?, &mode).with_context(not_loaded)?,
        };
        let plan = self.plan.plan(&self.inputs, target.dialect(), stand_ins, stored)?;
        let receipt = target.load(plan, &mode).with_context(not_loaded)?;
        io::stdout().write_all(text(&receipt, &location, Terminal::stdout()).as_bytes())?;
        Ok(Status::Done)
    }

    fn mode(&self) -> anyhow::Result<Mode> {
        Ok(match (self.mode, &self.key) {
            (None, None) => Mode::Refresh,
            (Some(ModeName::Replace), None) => Mode::Replace,
            (Some(ModeName::Append), None) => Mode::Append,
            (Some(ModeName::Upsert), Some(key)) => Mode::Upsert(key.clone()),
            _ => return Err(exit::usage("--key goes with --mode upsert")),
        })
    }

    fn target(&self, location: Location) -> anyhow::Result<Target> {
        let format = self.format.map(|format| match format {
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
