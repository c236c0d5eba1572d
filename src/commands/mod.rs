//! A file for each command.

mod accept;
mod audit;
mod check;
mod completions;
mod crawl;
mod diff;
mod families;
mod load;
mod man;
mod profile;
mod report;
mod runs;
mod schema;
mod sql;
mod transform;
mod worker;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{exit::Status, help, secrets, verbose};

/// Crawl open-data portals, profile every JSON document, and ask SQL questions of the results
#[derive(Parser)]
#[command(name = "jhound", version, max_term_width = 110)]
#[command(after_help = "\
Examples:
  jhound crawl https://data.stadt-zuerich.ch --limit 50
  jhound sql --list
  jhound profile stations.json
  jhound load stations.json --into stations.db")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Say what is fetched, retried and waited for
    #[arg(short, long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Crawl(Box<crawl::Args>),
    Audit(Box<audit::Args>),
    Accept(accept::Args),
    Sql(sql::Args),
    Runs(runs::Args),
    Profile(profile::Args),
    Diff(diff::Args),
    Check(check::Args),
    Report(report::Args),
    Families(families::Args),
    Schema(schema::Args),
    Transform(transform::Args),
    Load(load::Args),
    Worker(worker::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Cli {
    /// Exits after help, and on wrong usage.
    pub fn from_arguments() -> Self {
        let matches = Self::command().mut_subcommands(help::shorten).try_get_matches();
        let parsed = matches.and_then(|mut matches| Self::from_arg_matches_mut(&mut matches));
        parsed.unwrap_or_else(|error| {
            let message = error.to_string();
            let scrubbed = secrets::scrub(message.clone());
            if scrubbed != message {
                clap::Error::raw(error.kind(), scrubbed.trim_start_matches("error: ")).exit();
            }
            error.exit()
        })
    }

    pub fn run(self) -> anyhow::Result<Status> {
        if self.verbose {
            verbose::start();
        }
        match self.command {
            Command::Crawl(args) => crawl::run(*args),
            Command::Audit(args) => audit::run(*args),
            Command::Accept(args) => accept::run(args),
            Command::Sql(args) => sql::run(args),
            Command::Runs(args) => runs::run(args),
            Command::Profile(args) => profile::run(args),
            Command::Diff(args) => diff::run(args),
            Command::Check(args) => check::run(args),
            Command::Report(args) => report::run(args),
            Command::Families(args) => families::run(args),
            Command::Schema(args) => schema::run(args),
            Command::Transform(args) => transform::run(args),
            Command::Load(args) => load::run(args),
            Command::Worker(args) => worker::run(args),
            Command::Completions(args) => completions::run(args, Cli::command()),
            Command::Man(args) => man::run(args, Cli::command()),
        }
    }
}
