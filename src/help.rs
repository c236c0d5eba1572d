//! Keeps `--help` short. It only names the flags that are seldom needed; `jhound help COMMAND` explains every one.

use clap::{Arg, ArgAction, Command};

/// The headings whose flags a command's `--help` only names.
fn seldom_needed(command: &str) -> &'static [&'static str] {
    match command {
        "crawl" => &["Webhook", "The run", "Fetching", "Access", "Reading", "Profiling"],
        "audit" => &["Webhook", "Choosing", "The run", "Fetching", "Access", "Reading", "Profiling"],
        "load" => &["Writing", "Addresses", "Access", "Reading", "Profiling"],
        "profile" => &["Addresses", "Reading"],
        _ => &["Addresses", "Reading", "Profiling"],
    }
}

pub fn shorten(command: Command) -> Command {
    let headings = seldom_needed(command.get_name());
    let line = |&heading: &&str| {
        let members = command.get_arguments().filter(|flag| flag.get_help_heading() == Some(heading));
        let names: String = members.filter_map(Arg::get_long).map(|name| format!(" --{name}")).collect();
        (!names.is_empty()).then(|| format!("  {heading:10}{names}\n"))
    };
    let named: String = headings.iter().filter_map(line).collect();
    if named.is_empty() {
        return command;
    }
    let examples = command.get_after_help().cloned().unwrap_or_default();
    let ending = format!("More, which `jhound help {}` explains:\n{named}\n{examples}", command.get_name());
    command
        .mut_args(|flag| {
            let is_folded = flag.get_help_heading().is_some_and(|heading| headings.contains(&heading));
            flag.hide_short_help(is_folded)
        })
        .disable_help_flag(true)
        .arg(
            Arg::new("help").short('h').long("help").help("Print help").action(ArgAction::HelpShort).help_heading(None),
        )
        .after_help(ending)
        .after_long_help(examples)
}
