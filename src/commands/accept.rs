//! `jhound accept`: ends findings that nobody is going to mend.

use std::io::{self, Write};

use jhound_model::FindingId;
use jhound_reports::{Terminal, summary};
use jhound_store::Problem;

use crate::{
    database::DbFlag,
    exit::{self, Status},
};

/// End findings as accepted, such as a breaking change that was meant
#[derive(clap::Args)]
#[command(after_help = "\
A finding stays accepted until its problem has gone and come back. To put up with one for a while only, give it a waiver.

Examples:
  jhound accept 412
  jhound accept 412 413 --db /srv/audit/jhound.db")]
pub struct Args {
    /// The id that a summary or the report shows, which is finding_id in JSON and SQL
    #[arg(required = true, value_name = "FINDING_ID")]
    findings: Vec<FindingId>,
    #[command(flatten)]
    db: DbFlag,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let accepted = args.db.read(async |store| {
        store.accept(&args.findings).await.map_err(|error| match error.problem {
            Problem::NoSuchFinding(_) | Problem::FindingEnded(..) => exit::usage(error),
            _ => error.into(),
        })
    })?;
    io::stdout().write_all(summary::accepted(&accepted, Terminal::stdout()).as_bytes())?;
    Ok(Status::Done)
}
