//! A file for each command.

mod audit;
mod crawl;
mod diff;
mod families;
mod load;
pub mod profile;
mod report;
mod runs;
mod schema;
mod sql;
mod transform;
mod worker;

use crate::exit::Status;

#[derive(clap::Subcommand)]
pub enum Command {
    Crawl(Box<crawl::Args>),
    Audit(audit::Args),
    Sql(sql::Args),
    Runs(runs::Args),
    Profile(profile::Args),
    Diff(diff::Args),
    Report(report::Args),
    Families(families::Args),
    Schema(schema::Args),
    Transform(transform::Args),
    Load(load::Args),
    Worker(worker::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Crawl(args) => crawl::run(*args),
            Self::Audit(args) => audit::run(args),
            Self::Sql(args) => sql::run(args),
            Self::Runs(args) => runs::run(args),
            Self::Profile(args) => profile::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Report(args) => report::run(args),
            Self::Families(args) => families::run(args),
            Self::Schema(args) => schema::run(args),
            Self::Transform(args) => transform::run(args),
            Self::Load(args) => load::run(args),
            Self::Worker(args) => worker::run(args),
        }
    }
}
