//! `jhound families`: which documents belong together.

use std::io::{self, Write};

use jhound_reports::{Terminal, families};

use crate::{
    database::DbFlag,
    exit::Status,
    scope::{self, ScopeFlags},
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
    let text = args.db.read(async |store| {
        let scope = args.scope.resolve(store).await?;
        let (shown, alone) = match &args.id {
            Some(id) => (vec![scope::family(store, &scope, id).await?], Vec::new()),
            None => store.families(&scope).await?.into_iter().partition(|it| args.all || it.members.len() > 1),
        };
        let commands = scope::command_context(store, &scope);
        Ok(match args.format {
            Format::Text if args.id.is_some() => families::text(&shown[0], &commands, Terminal::stdout()),
            Format::Text => families::listing(&shown, alone.len(), &commands, Terminal::stdout()),
            Format::Json => shown.iter().map(families::json).collect(),
            Format::Csv => families::csv(&shown),
        })
    })?;
    io::stdout().write_all(text.as_bytes())?;
    Ok(Status::Done)
}
