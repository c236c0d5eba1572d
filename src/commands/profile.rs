//! `jhound profile`: what is in a document, or in thousands.

mod in_order;
mod view;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use jhound_analyzer::{Found, Input, find_files};
use jhound_reports::profile::Total;

use self::view::{Format, Page, View};
use crate::{
    exit::{self, Status},
    flags::{self, ProfileFlags, ReadFlags, ValueFlags},
};

/// Show what is in JSON files: the rows, the fields, and what is wrong
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound profile stations.json
  jhound profile stations.json --field capacity
  jhound profile downloads/ --format csv > fields.csv
  curl -s https://example.org/data.json | jhound profile -")]
pub struct Args {
    /// Files, folders, URLs, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    show: Show,
    #[command(flatten)]
    profile: ProfileFlags,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    read: ReadFlags,
}

/// What to show of each profile.
#[derive(clap::Args)]
struct Show {
    /// How to write the profiles; json is one object a line
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Show one field, with a chart of its values
    #[arg(long, value_name = "PATH")]
    field: Option<String>,
    /// Show where in the rows each field is absent or null
    #[arg(long, conflicts_with = "field")]
    missing: bool,
    /// Leave nothing out: every field and finding, and the whole profile of each of many inputs
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    args.show.check()?;
    args.read.set_threads()?;
    let options = args.values.apply(args.profile.options(&args.read));
    let mut printer = Printer::default();
    let mut inputs = printer.find(&args.inputs);
    let view = match inputs.len() {
        0 => return Ok(Status::Failed),
        // Here on the main thread, so that a small file starts no other.
        1 => {
            let outcomes = inputs.remove(0).profile(&options);
            let names: Vec<_> = outcomes.iter().map(view::name).collect();
            let view = View::new(&args.show, &names)?;
            printer.print(view.opening())?;
            printer.print(view.page(outcomes))?;
            view
        }
        _ => {
            let view = View::new(&args.show, &inputs.iter().map(Input::name).collect::<Vec<_>>())?;
            printer.print(view.opening())?;
            let shared = view.clone();
            let render = move |batch: Vec<Input>| shared.page(batch.into_iter().flat_map(|it| it.profile(&options)));
            in_order::map_batches(inputs, render).try_for_each(|page| printer.print(page))?;
            view
        }
    };
    printer.print(view.closing(&printer.total))?;
    Ok(Status::failed_if(printer.complained || printer.total.any_failed()))
}

/// Prints pages, and remembers how they went.
#[derive(Default)]
struct Printer {
    total: Total,
    complained: bool,
}

impl Printer {
    fn find(&mut self, named: &[PathBuf]) -> Vec<Input> {
        let mut inputs = Vec::new();
        for path in named {
            let found =
                if path.is_dir() { find_files(path) } else { Found { inputs: flags::local_inputs(path), skipped: 0 } };
            self.total.skipped += found.skipped;
            if found.inputs.is_empty() {
                self.complain(&format!("{} holds no file named like JSON; name the files to read", path.display()));
            }
            inputs.extend(found.inputs);
        }
        inputs
    }

    fn print(&mut self, page: Page) -> io::Result<()> {
        self.total += page.total;
        io::stdout().write_all(page.text.as_bytes())?;
        page.complaints.iter().for_each(|complaint| self.complain(complaint));
        Ok(())
    }

    fn complain(&mut self, complaint: &str) {
        self.complained = true;
        exit::complain(complaint);
    }
}
