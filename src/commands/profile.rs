//! `jhound profile`: what is in a document, or in thousands.

mod view;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use jhound_analyzer::Options;
use jhound_pipeline::LocalRun;
use jhound_reports::profile::Total;
use jhound_support::map_in_order;

use self::view::{Format, Page, View};
use crate::{
    database,
    exit::{self, Status},
    flags::{ProfileFlags, ReadFlags, ValueFlags},
    source::{Read, Source, Sources},
    web::FirstPageByDefault,
};

/// Tiny files go a few at a time: enough to share the cost of a write, and so few that their text stays in the cache.
const LARGEST_BATCH: usize = 4;
/// This bounds memory behind a slow file or a slow reader.
const BATCHES_AHEAD_PER_THREAD: usize = 16;
/// A field takes about a kilobyte. The documents of a zip's first page set the width of its column of names.
const FIELDS_IN_A_PAGE: usize = 5000;

/// Show what is in JSON files: the rows, the fields, and what is wrong
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound profile stations.json
  jhound profile stations.json --field capacity
  jhound profile downloads/ --format csv > fields.csv
  jhound profile downloads/ --db jhound.db && jhound report
  curl -s https://example.org/data.json | jhound profile -")]
pub struct Args {
    /// Files, folders, URLs, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    show: Show,
    /// Store the profiles too, for sql, families and report: a SQLite file, or postgres://user@host/name
    #[arg(long, value_name = "DB")]
    db: Option<String>,
    #[command(flatten)]
    profile: ProfileFlags,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    web: FirstPageByDefault,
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
    let options = args.values.apply(args.profile.options(&args.read));
    let location = args.db.as_deref().map(database::location).transpose()?;
    let mut printer = Printer { outlives_reader: location.is_some(), ..Printer::default() };
    let Sources { found: mut sources, skipped, complaints } = Sources::find(&args.inputs, &args.web.fetching()?)?;
    printer.total.skipped = skipped;
    complaints.iter().for_each(|complaint| printer.complain(complaint));
    let mut view = View::new(&args.show, &sources.iter().map(Source::name).collect::<Vec<_>>())?;
    if sources.is_empty() {
        return Ok(Status::Failed);
    }
    match (&location, &sources[..]) {
        (Some(_), _) => args.read.start_threads()?,
        // Starting threads would take longer than one small file does.
        (None, [only]) if args.read.threads.is_none() && only.is_small() => {}
        (None, _) => args.read.join_threads()?,
    }
    let folder = args.inputs.first().filter(|only| args.inputs.len() == 1 && only.is_dir()).map(PathBuf::as_path);
    let run = location.as_ref().map(|location| LocalRun::begin(location, folder, &options)).transpose()?;

    if sources.len() == 1 {
        // On this thread, so that a small file starts no other. Only now is it known whether it is a zip of many.
        let mut is_open = false;
        in_pages(sources.remove(0), &options, run.as_ref(), |reads| {
            if !std::mem::replace(&mut is_open, true) {
                view = View::new(&args.show, &reads.iter().map(Read::name).collect::<Vec<_>>())?;
                printer.print(view.opening())?;
            }
            Ok(printer.print(view.page(reads))?)
        })?;
    } else {
        printer.print(view.opening())?;
        let render =
            |batch: Vec<Source>| view.page(batch.into_iter().flat_map(|it| it.profile(&options, run.as_ref())));
        let mut sources = sources.into_iter().peekable();
        while sources.peek().is_some() {
            let few_each = std::iter::from_fn(|| sources.next_if(|source| !source.may_hold_many())).collect();
            map_in_order(batches(few_each), BATCHES_AHEAD_PER_THREAD, render, |page| printer.print(page))?;
            if let Some(archive) = sources.next() {
                in_pages(archive, &options, run.as_ref(), |reads| Ok(printer.print(view.page(reads))?))?;
            }
        }
    }
    printer.print(view.closing(&printer.total))?;
    if let Some((run, location)) = run.zip(location) {
        let id = run.finish()?;
        printer.print(view.stored(id, &database::command_context(&location)))?;
    }
    Ok(Status::failed_if(printer.complained || printer.total.any_failed()))
}

/// Gives `print` the documents of one source a page at a time, so that a zip of thousands is never held whole.
fn in_pages(
    source: Source,
    options: &Options,
    run: Option<&LocalRun>,
    mut print: impl FnMut(Vec<Read>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut page = Vec::new();
    let mut fields = 0;
    let mut printed = Ok(());
    source.profile_each(options, run, |read| {
        // The first page shows whether there are many, so it is full only with two.
        if fields > FIELDS_IN_A_PAGE && page.len() > 1 {
            let full = std::mem::take(&mut page);
            fields = 0;
            if printed.is_ok() {
                printed = print(full);
            }
        }
        fields += 1 + read.field_count();
        page.push(read);
    });
    printed?;
    print(page)
}

/// Only where there are many sources do some share a batch, since a few may each be large.
fn batches(sources: Vec<Source>) -> Vec<Vec<Source>> {
    let most_ahead = rayon::current_num_threads() * BATCHES_AHEAD_PER_THREAD;
    let size = (sources.len() / (most_ahead * LARGEST_BATCH)).clamp(1, LARGEST_BATCH);
    let mut sources = sources.into_iter();
    let mut batches = Vec::new();
    while sources.len() > 0 {
        batches.push(sources.by_ref().take(size).collect());
    }
    batches
}

/// Prints pages, and remembers how they went.
#[derive(Default)]
struct Printer {
    total: Total,
    complained: bool,
    /// A run must be stored whole even when `head` has seen enough of it.
    outlives_reader: bool,
}

impl Printer {
    fn print(&mut self, page: Page) -> io::Result<()> {
        self.total += page.total;
        page.complaints.iter().for_each(|complaint| self.complain(complaint));
        match io::stdout().write_all(&page.text) {
            Err(closed) if self.outlives_reader && closed.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    }

    fn complain(&mut self, complaint: &str) {
        self.complained = true;
        exit::complain(complaint);
    }
}
