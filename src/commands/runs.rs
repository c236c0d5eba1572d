//! `jhound runs`: the runs in a database, and what is going on in those that have not ended.

use std::io::{self, Write};

use jhound_model::{RunKind, RunRecord, RunStatus};
use jhound_reports::{
    Cell, Column, Table, Terminal, Tone,
    human::{count, percent, plural, size},
};
use jhound_store::{Activity, Worker};
use jiff::Timestamp;
use serde::Serialize;

use crate::{
    database::{self, DbFlag},
    exit::Status,
};

/// List the runs in the database, with the progress and workers of any that is running
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound runs
  jhound runs --portal data.stadt-zuerich.ch --limit 5
  jhound runs --db postgres://jhound@db.example.org/jhound --format json")]
pub struct Args {
    /// Only this portal: its address, or any part of it that no other has
    #[arg(long, value_name = "URL")]
    portal: Option<String>,
    /// Only the latest N runs
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The form of the list; json is one object a line
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    db: DbFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "table")]
    Text,
    Json,
}

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    run: RunRecord,
    #[serde(flatten)]
    activity: Option<Activity>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (runs, mut idle) = args.db.read(async |store| {
        let runs = database::runs_of(store, args.portal.as_deref()).await?;
        let older = args.limit.map_or(0, |limit| runs.len().saturating_sub(limit));
        let mut listed = Vec::new();
        for run in runs.into_iter().skip(older) {
            listed.push(Listed { activity: store.activity(&run).await?, run });
        }
        Ok((listed, store.workers().await?))
    })?;
    idle.retain(|worker| worker.run_id.is_none());
    let shown = match args.format {
        Format::Text => text(&runs, &idle, Terminal::stdout()),
        Format::Json => runs.iter().map(|run| Ok(serde_json::to_string(run)? + "\n")).collect::<anyhow::Result<_>>()?,
    };
    io::stdout().write_all(shown.as_bytes())?;
    Ok(Status::Done)
}

fn text(runs: &[Listed], idle: &[Worker], terminal: Terminal) -> String {
    let mut out = if runs.is_empty() { "No runs yet.\n".into() } else { table(runs).text(terminal) };
    for Listed { run, activity } in runs {
        let Some(Activity { interrupted, progress, workers }) = activity else { continue };
        let done = progress.done;
        let listed = progress.listed;
        let end = match (interrupted, run.kind) {
            (false, _) => "",
            (true, RunKind::Crawl) => " It was interrupted: the same command resumes it.",
            (true, _) => " It was interrupted: run the command again.",
        };
        let line = format!(
            "Run {} has checked {} of {} ({}), {} of no use, {}.{end}",
            run.run_id,
            count(done),
            plural(listed, "resource"),
            percent(done, listed),
            count(progress.failed),
            size(progress.bytes),
        );
        out.extend(["\n".into(), terminal.paragraph(0, Tone::Strong, &line), worker_table(workers, terminal)]);
    }
    if !idle.is_empty() {
        out.extend([
            "\n".into(),
            terminal.paragraph(0, Tone::Strong, "Waiting for work"),
            worker_table(idle, terminal),
        ]);
    }
    out
}

fn table(runs: &[Listed]) -> Table {
    let mut table = Table::new([
        Column::number("run"),
        Column::path("portal"),
        Column::whole("started (UTC)"),
        Column::whole("status"),
        Column::number("ok"),
        Column::number("broken"),
        Column::number("unknown"),
        Column::number("took").optional(),
        Column::number("size").optional(),
        Column::prose("note").optional(),
    ]);
    for Listed { run, activity } in runs {
        let status = match run.status {
            RunStatus::Running if activity.as_ref().is_some_and(|of| of.interrupted) => {
                Cell::toned(Tone::Warn, "interrupted")
            }
            status => Cell::toned(status.into(), status.to_string()),
        };
        let ok = run.ok.map(count);
        let broken = run.broken.map(count);
        let unknown = run.unknown.map(count);
        let took = run.finished_at.map(|end| format!("{:#}", end.duration_since(run.started_at)));
        let note = run.note.clone().or_else(|| run.narrowed.then(|| "a part only".into()));
        let rest = [ok, broken, unknown, took, run.bytes.map(size), note].map(|text| text.unwrap_or_default().into());
        let first = [run.run_id.to_string().into(), run.portal.clone().into(), minute(run.started_at).into(), status];
        table.row(first.into_iter().chain(rest));
    }
    table
}

fn worker_table(workers: &[Worker], terminal: Terminal) -> String {
    let mut table =
        Table::new([Column::text("worker on"), Column::number("pid"), Column::whole("since (UTC)")]).indented(2);
    for worker in workers {
        table.row([worker.machine.clone(), worker.pid.to_string(), minute(worker.started_at)]);
    }
    if table.is_empty() { String::new() } else { table.text(terminal) }
}

fn minute(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M").to_string()
}
