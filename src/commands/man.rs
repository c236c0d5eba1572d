//! `jhound man`: manual pages, from the flags.

use std::{fs, io, path::PathBuf};

use anyhow::Context;

use crate::exit::Status;

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound man | man -l -
  jhound man --out ~/.local/share/man/man1")]
pub struct Args {
    /// The folder to write jhound.1, jhound-crawl.1 and the rest into
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, jhound: clap::Command) -> anyhow::Result<Status> {
    match args.out {
        None => clap_mangen::Man::new(jhound).render(&mut io::stdout())?,
        Some(folder) => fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(jhound, &folder))
            .with_context(|| format!("cannot write to {}", folder.display()))?,
    }
    Ok(Status::Done)
}
