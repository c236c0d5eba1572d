//! `jhound transform`: reshape JSON with a JOLT spec.

use std::{
    fs,
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use jhound_analyzer::Input;
use jhound_jolt::{Dropped, Error, Jolt, Operation, Options, Scope, Summary, agree_on_rows};
use jhound_reports::{human, printable};
use jhound_support::Replacement;

use crate::{
    exit::{self, Status},
    flags::ReadFlags,
    pick::PickFlags,
    source::{Source, Sources},
};

/// Reshape and clean JSON with a JOLT spec
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound transform spec.json people.json --pretty
  jhound transform spec.json people.json --explain
  jhound transform shift.json stations.json.gz --operation shift --each --out stations.jsonl
  jhound transform spec.json --family f3a9c21b --each --out clean.jsonl
  cat people.jsonl | jhound transform spec.json | jhound profile -")]
pub struct Args {
    /// A file with a list of {"operation": …, "spec": …}; it may hold comments
    spec: PathBuf,
    /// Files, folders, URLs, or - for standard input [default: -]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    pick: PickFlags,
    /// Take SPEC as the bare spec of one operation, such as shift or modify-overwrite
    #[arg(long, value_name = "NAME")]
    operation: Option<Operation>,
    /// A JSON file for ^ to read
    #[arg(long, value_name = "FILE")]
    context: Option<PathBuf>,
    /// Apply the spec to each row, not the whole document; write JSON Lines
    #[arg(long)]
    each: bool,
    /// Where the rows are, such as data.stations[]; implies --each [default: found unaided]
    #[arg(long, value_name = "PATH")]
    rows: Option<jhound_analyzer::Path>,
    /// With --each: the keys of the objects at this path are data; may be repeated
    #[arg(long, value_name = "PATH")]
    map: Vec<jhound_analyzer::Path>,
    /// With --each: take cubes and lists of columns or rows as plain JSON
    #[arg(long)]
    as_written: bool,
    /// Leave out the results that are null, as when no rule matches a row
    #[arg(long)]
    drop_null: bool,
    /// Write to this file, which is replaced only on success [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Indent the output
    #[arg(long)]
    pretty: bool,
    /// List the values that a shift left behind, on standard error
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    read: ReadFlags,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let jolt = args.compile()?;
    let is_piped = args.inputs.is_empty() && args.pick.family.is_none();
    if is_piped && io::stdin().is_terminal() {
        return Err(exit::usage("name a file to transform after the spec, or pipe one in"));
    }
    let picked = if is_piped { args.pick.find(&["-".into()])? } else { args.pick.find(&args.inputs)? };
    args.read.start_threads()?;
    let Some(path) = &args.out else { return Ok(args.transform_all(&jolt, picked, io::stdout().lock())?) };
    let cannot_write = || format!("cannot write {}", path.display());
    let mut file = Replacement::begin(path).with_context(cannot_write)?;
    let status = args.transform_all(&jolt, picked, file.file()).with_context(cannot_write)?;
    match status {
        Status::Done => file.commit().with_context(cannot_write)?,
        Status::Failed => {
            exit::complain(format_args!("{} was not written; use > to keep a partial result", path.display()))
        }
    }
    Ok(status)
}

impl Args {
    fn compile(&self) -> anyhow::Result<Jolt> {
        let refuse = |path: &Path, error| exit::usage(format_args!("{}: {error}", path.display()));
        let warn = |path: &Path, warning: &dyn std::fmt::Display| {
            exit::complain(format_args!("warning: {}: {warning}", path.display()))
        };
        let compiled = Jolt::compile(self.operation.unwrap_or_default(), Input::file(&self.spec));
        let mut jolt = compiled.map_err(|error| refuse(&self.spec, error))?;
        jolt.warnings().iter().for_each(|warning| warn(&self.spec, warning));
        match &self.context {
            Some(path) => {
                let repeat = jolt.set_context(Input::file(path)).map_err(|error| refuse(path, error))?;
                repeat.inspect(|repeat| warn(path, repeat));
            }
            None if jolt.reads_context() => warn(&self.spec, &"^ finds nothing without --context FILE"),
            None => {}
        }
        Ok(jolt)
    }

    fn options(&self) -> Options {
        let scope = match &self.rows {
            Some(path) => Scope::RowsAt(path.clone()),
            None if self.each => Scope::Rows,
            None => Scope::Whole,
        };
        Options {
            scope,
            maps_at: self.map.clone(),
            as_written: self.as_written,
            pretty: self.pretty,
            drop_null: self.drop_null,
            explain: self.explain,
            ..Options::default()
        }
    }

    /// Goes on after an input that fails. The error is one of writing.
    fn transform_all(&self, jolt: &Jolt, picked: Sources, out: impl Write) -> io::Result<Status> {
        let mut options = self.options();
        let read = self.read.options();
        options.precedent = agree_on_rows(picked.found.iter().filter_map(Source::again).collect(), &read, &options);
        let fetch_options =
            jhound_analyzer::Options { read: read.clone(), rows: self.rows.clone(), ..Default::default() };
        let mut out = BufWriter::new(out);
        picked.complaints.iter().for_each(exit::complain);
        let replaced = self.out.as_ref().and_then(|out| fs::canonicalize(out).ok());
        let mut failed = !picked.complaints.is_empty();
        for source in picked.found {
            let name = source.name().into_owned();
            // By name, since opening a pipe to look at it would use it up.
            let is_replaced =
                replaced.as_ref().is_some_and(|out| fs::canonicalize(&name).is_ok_and(|path| path == *out));
            let input = source.fetch(&fetch_options).map_err(anyhow::Error::from);
            let Ok(input) = input.inspect_err(|error| exit::complain(format_args!("{name}: {error:#}"))) else {
                failed = true;
                continue;
            };
            for document in input.open(&read) {
                let result =
                    document.result.map_err(Error::Read).and_then(|it| jolt.transform(&it, &options, &mut out));
                out.flush()?;
                failed |= match result {
                    Ok(summary) if is_replaced && summary.nulls > 0 && summary.nulls == summary.results => {
                        exit::complain(format_args!(
                            "{name} was not replaced, because the whole result is null; see why with --explain, or try --each"
                        ));
                        true
                    }
                    Ok(summary) => self.report(&document.source, &summary)?,
                    Err(Error::Write(error)) => return Err(error),
                    Err(error) => {
                        exit::complain(format_args!("{}: {error}", document.source));
                        true
                    }
                };
            }
        }
        Ok(Status::failed_if(failed))
    }

    /// Says what did not reach the output, and returns whether the input counts as failed.
    fn report(&self, source: &str, summary: &Summary) -> io::Result<bool> {
        if let Some((key, place)) = &summary.first_repeated_key {
            exit::complain(format_args!(
                "warning: {source}: {}, of which the last value is used; the first is {key:?} in the object at {place}",
                human::plural(summary.repeated_keys, "repeated key")
            ));
        }
        if let Some((mistake, place)) = &summary.first_malformed_line {
            let lines = human::plural(summary.malformed_lines, "malformed line");
            exit::complain(format_args!("{source}: skipped {lines}, the first at {place}: {mistake}"));
        }
        if let Some((path, place)) = &summary.first_misfit {
            exit::complain(format_args!(
                "{source}: skipped {} of the wrong type for rows at {path}, the first at {place}; \
                 mend the data first, as a cardinality step can, or give another path with --rows",
                human::plural(summary.misfits, "value")
            ));
        }
        if summary.nulls > 0 && (self.each || self.rows.is_some() || self.drop_null) {
            let outcome = if self.drop_null { "they were left out" } else { "--drop-null leaves them out" };
            let rows = human::plural(summary.results, "row");
            exit::complain(format_args!("{source}: {} of {rows} gave null; {outcome}", human::count(summary.nulls)));
        }
        if self.explain {
            explain(source, &summary.dropped)?;
        }
        Ok(summary.malformed_lines > 0 || summary.misfits > 0)
    }
}

fn explain(source: &str, dropped: &Dropped) -> io::Result<()> {
    let total = dropped.paths().map(|path| path.count).sum::<u64>() + dropped.unlisted();
    let mut lines = vec![match total {
        0 => format!("{source}: every value was matched by a rule"),
        _ => format!("{source}: {} went nowhere", human::plural(total, "value")),
    }];
    for at in dropped.paths() {
        let others = at.count - at.values.iter().map(|(_, count)| count).sum::<u64>();
        let values = at.values.iter().map(|(value, count)| format!("{value} ×{count}"));
        let mut values: Vec<_> = values.collect();
        if others > 0 {
            values.push(format!("and {others} more"));
        }
        let path = if at.path.is_empty() { "the input itself" } else { at.path };
        lines.push(format!("  step {}, {path} ({}): {}", at.step, at.count, values.join(", ")));
    }
    if dropped.unlisted() > 0 {
        lines.push(format!("  and {} at other paths", dropped.unlisted()));
    }
    lines.iter().try_for_each(|line| writeln!(io::stderr(), "{}", printable(line)))
}
