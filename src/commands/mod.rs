//! A file for each command.

use crate::exit::Status;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> anyhow::Result<Status> {
        match self {}
    }
}
