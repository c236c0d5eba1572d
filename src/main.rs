//! The `jhound` command: flags, progress, printing and the exit status. The rules of the product are in the libraries.
//!
//! [`commands`] has a file for each command. Flags that several commands share have modules of their own, such as
//! [`database`] and [`scope`]. Every message on standard error, and every exit, goes through [`exit`].

#![allow(clippy::print_stdout, clippy::print_stderr, reason = "the binary is the one place that prints")]

mod commands;
mod crawling;
mod database;
mod exit;
mod flags;
mod help;
mod pick;
mod plan;
mod scope;
mod secrets;
mod source;
mod suggest;
mod summary;
mod teller;
mod verbose;
mod version;
mod web;

/// A small document costs more in allocation than in scanning, with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    exit::end_aborts_as_unfinished();
    exit::finish(commands::Cli::from_arguments().run())
}
