//! `jhound completions`: tab completion, from the flags.

use std::io::{self, Write};

use crate::exit::Status;

/// Print a shell's tab completion for jhound
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound completions bash > ~/.local/share/bash-completion/completions/jhound
  jhound completions fish > ~/.config/fish/completions/jhound.fish")]
pub struct Args {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut jhound: clap::Command) -> anyhow::Result<Status> {
    // Through memory, since the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut jhound, "jhound", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}
