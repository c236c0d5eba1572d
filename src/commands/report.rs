//! `jhound report`: the database as a static site.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use jhound_reports::{human::plural, printable, site};

use crate::{
    database::DbFlag,
    exit::{self, Status},
    scope::{self, ScopeFlags},
};

/// Write a report to read in a browser, with a to-do list for each publisher
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound report --open
  jhound report --portal data.stadt-zuerich.ch --out /var/www/audit")]
pub struct Args {
    /// The folder to write to; files that jhound did not write are left alone
    #[arg(long, value_name = "DIR", default_value = "report")]
    out: PathBuf,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    db: DbFlag,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let written = args.db.read(async |store| {
        let scope = args.scope.resolve(store).await?;
        Ok(site::write(store, &scope, &scope::command_context(store, &scope), &args.out).await?)
    })?;
    let index = written.index.to_string_lossy();
    let resources = plural(written.resources as u64, "resource");
    writeln!(io::stdout(), "Wrote a report of {resources}: {}", printable(&index))?;
    if args.open
        && let Err(error) = open::that_detached(std::path::absolute(&written.index)?)
    {
        exit::complain(format_args!("cannot start a browser ({error}); open {index} yourself"));
    }
    Ok(Status::Done)
}
