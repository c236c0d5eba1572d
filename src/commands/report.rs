//! `jhound report`: the database as a static site.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use jhound_model::Scope;
use jhound_reports::{
    human::plural,
    printable,
    site::{Report, Written},
};
use jhound_store::{Store, figure_sql};
use rayon::prelude::*;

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
    let written = args.db.read(async |store| write(store, &args.scope.resolve(store).await?, &args.out).await)?;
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

/// Writes the report of a scope into a folder, in place of the one before.
pub async fn write(store: &Store, scope: &Scope, out: &Path) -> anyhow::Result<Written> {
    let snapshot = store.snapshot(scope).await?;
    let commands = scope::command_context(store, scope);
    let mut report = Report::begin(&snapshot, &commands, out)?;
    for resources in report.batches() {
        let batch = report.batch(&resources, store.details(scope, &snapshot, &resources).await?);
        for documents in batch.documents() {
            store
                .stored_documents(&documents)
                .await?
                .into_par_iter()
                .try_for_each(|stored| anyhow::Ok(batch.add_document(&store.parse_document(stored)?)?))?;
        }
        batch.finish()?;
    }
    Ok(report.finish(&|figure| figure_sql(figure, scope))?)
}
