//! The `jhound` command.

#![allow(clippy::print_stdout, clippy::print_stderr, reason = "the binary is the one place that prints")]

mod commands;
mod crawling;
mod database;
mod exit;
mod flags;
mod plan;
mod replace;
mod scope;
mod suggest;
mod summary;

use std::process::ExitCode;

use clap::Parser;

/// Crawl CKAN portals, profile every JSON document, and ask SQL questions of the results.
#[derive(Parser)]
#[command(version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    exit::finish(Cli::parse().command.run())
}
