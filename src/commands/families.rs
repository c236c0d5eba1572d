//! `jhound families`: which documents belong together.

use std::io::{self, Write};

use jhound_reports::{Terminal, families};

use crate::{
    database::{self, DbFlag},
    exit::{self, Status},
    scope::ScopeFlags,
};

/// List the documents whose rows have much the same fields
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound families
  jhound families f3a9c21b
  jhound families --format csv > families.csv")]
pub struct Args {
    /// Show one family, with every member and field
    #[arg(value_name = "ID")]
    id: Option<String>,
    /// List documents with no kin too, each as a family of one
    #[arg(long, conflicts_with = "id")]
    all: bool,
    /// How to write them; json is one family a line
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    db: DbFlag,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (shown, alone): (Vec<_>, Vec<_>) = args.db.read(async |store| {
        let scope = args.scope.resolve(store).await?;
        let Some(id) = &args.id else {
            return Ok(store.families(&scope).await?.into_iter().partition(|it| args.all || it.members.len() > 1));
        };
        let unknown = || exit::usage(format!("there is no family {id}; `jhound families` lists them"));
        Ok((vec![store.family(&scope, id).await?.ok_or_else(unknown)?], Vec::new()))
    })?;
    let db_flag = database::flag_for(&args.db.location()?);
    let text = match args.format {
        Format::Text if args.id.is_some() => families::text(&shown[0], &db_flag, Terminal::stdout()),
        Format::Text => families::listing(&shown, alone.len(), &db_flag, Terminal::stdout()),
        Format::Json => shown.iter().map(families::json).collect(),
        Format::Csv => families::csv(&shown),
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(Status::Done)
}
