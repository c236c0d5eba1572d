//! The `jhound` command.

#![allow(clippy::print_stdout, clippy::print_stderr, reason = "the binary is the one place that prints")]

mod commands;
mod crawling;
mod database;
mod exit;
mod flags;
mod memory;
mod pick;
mod plan;
mod replace;
mod scope;
mod source;
mod suggest;
mod summary;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    exit::finish(commands::Cli::parse().run())
}
