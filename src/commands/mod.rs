//! A file for each command.

mod families;
mod report;

use crate::exit::Status;

#[derive(clap::Subcommand)]
pub enum Command {
    Report(report::Args),
    Families(families::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Report(args) => report::run(args),
            Self::Families(args) => families::run(args),
        }
    }
}
