//! `jhound audit`: crawl some portals, compare with last time, and write the report; once, or on a schedule.

mod config;
mod file;
mod rules;
mod schedule;

use std::{collections::BTreeMap, num::NonZeroUsize, path::PathBuf};

use jhound_model::{Scope, Visibility};
use jhound_pipeline::{Crawl, Target};
use jhound_store::{Problem, Store};
use serde::{Deserialize, Serialize};

use self::{config::Config, schedule::Schedule};
use crate::{
    crawling::{CrawlOptions, Session, progress, require_whole},
    database::DbFlag,
    exit::{self, Status},
    flags::above_zero,
    summary::SummaryFlags,
    teller::Teller,
};

const DEFAULT_REPORT: &str = "report";

/// Crawl the portals of a config file, say what broke and what was fixed, and write the report
#[derive(clap::Args)]
#[command(after_help = "\
Each flag is also a key of the file, with _ for -. Flags beat the environment, which beats the file.

Examples:
  jhound audit --config jhound.toml
  jhound audit --quiet --fail-on new
  jhound audit --schedule '0 6 * * MON'")]
pub struct Args {
    /// The portals, their options and the waivers
    #[arg(long, value_name = "FILE", default_value = "jhound.toml", env = "JHOUND_CONFIG")]
    config: PathBuf,
    /// Audit now and exit, even if the file has a schedule
    #[arg(long, conflicts_with = "schedule")]
    once: bool,
    #[command(flatten)]
    audit: AuditOptions,
    #[command(flatten)]
    crawl: CrawlOptions,
}

/// The options that are of the whole audit, and not of one portal.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
struct AuditOptions {
    /// Keep running, and audit at these times of the local time zone
    #[arg(long, value_name = "CRON")]
    schedule: Option<Schedule>,
    /// Delete all but the latest N runs of each portal; findings keep their history
    #[arg(long, value_name = "N", value_parser = above_zero)]
    keep_runs: Option<NonZeroUsize>,
    /// The folder to write the report to [default: report, beside the config file]
    #[arg(long, visible_alias = "out", value_name = "DIR")]
    report: Option<PathBuf>,
    /// Write no report
    #[arg(long)]
    no_report: bool,
    /// Show private datasets in the report
    #[arg(long)]
    include_private: bool,
    #[command(flatten)]
    #[serde(flatten)]
    db: DbFlag,
    #[command(flatten)]
    #[serde(flatten)]
    summary: SummaryFlags,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let config = Config::load(&args)?;
    config.shared.read.start_threads()?;
    match config.audit.schedule.clone().filter(|_| !args.once) {
        Some(schedule) => Session::run(async |session| repeat(session, &schedule, &args, config).await),
        None => Session::run(async |session| audit(session, &config).await),
    }
}

/// Nothing but a signal ends this: next week's audit may well succeed where this week's failed.
async fn repeat(session: &Session, schedule: &Schedule, args: &Args, mut config: Config) -> anyhow::Result<Status> {
    schedule::check_time_zone()?;
    // A wrong address is better found now than in a week.
    session.with_store(&config.audit.db.location()?, async |_| Ok(())).await?;
    while let Some(next) = schedule.next() {
        if !config.audit.summary.quiet {
            exit::complain(format_args!("the next audit is at {}", next.strftime("%Y-%m-%d %H:%M:%S %Z")));
        }
        if session.stop.run_until_cancelled(schedule::sleep_until(next.timestamp())).await.is_none() {
            break;
        }
        // Waivers and portals may be edited meanwhile.
        match Config::load(args) {
            Ok(edited) => config = edited,
            Err(error) => {
                exit::complain(format_args!("{error:#}; using the last version of the file that could be read"))
            }
        }
        match audit(session, &config).await {
            _ if session.stop.is_cancelled() => break,
            Err(error) => exit::complain(format_args!("{error:#}")),
            Ok(_) => {}
        }
    }
    Ok(Status::Done)
}

async fn audit(session: &Session, config: &Config) -> anyhow::Result<Status> {
    let location = config.audit.db.location()?;
    let crawl = Crawl {
        targets: config.portals.clone(),
        parallel: config.shared.run.parallel(),
        observer: progress(&config.audit.summary, &config.portals),
        stop: session.stop.clone(),
    };
    let work = async |store: &Store| {
        try_checks(store, &crawl.targets).await?;
        let mut teller = Teller::new(&config.audit.summary, config.webhook.as_ref(), &crawl.targets, store);
        let ending = match crawl.run(store, |summary| teller.tell(summary)).await {
            Ok(ending) if ending.is_interrupted => {
                return teller.finish(require_whole(&ending, crawl.targets.len())).await;
            }
            Ok(ending) => ending,
            Err(error) => return teller.finish(Err(error.into())).await,
        };
        let mut audited = Ok(());
        if !ending.runs.is_empty() && !config.audit.no_report {
            audited = write_report(store, &config.audit).await;
        }
        // After the report, so that an audit that is killed while writing it still owes its exit status.
        let status = teller.finish(audited).await?;
        // The changes of a run go with it, so none is pruned while it may be news.
        if let Some(keep) = config.audit.keep_runs {
            ending.prune(store, keep).await?;
        }
        require_whole(&ending, crawl.targets.len()).map(|()| status)
    };
    session.with_store(&location, work).await
}

/// A mistake in a check's SQL is the file's, but only the database can find it.
async fn try_checks(store: &Store, portals: &[Target]) -> anyhow::Result<()> {
    let checks = portals.iter().flat_map(|portal| &portal.rules).flat_map(|rules| &rules.checks);
    let distinct: BTreeMap<_, _> = checks.map(|check| (&check.sql, check)).collect();
    for check in distinct.into_values() {
        match store.try_check(check).await {
            Err(jhound_store::Error { problem: Problem::Statement(why), .. }) => return Err(exit::usage(why)),
            tried => tried?,
        }
    }
    Ok(())
}

async fn write_report(store: &Store, options: &AuditOptions) -> anyhow::Result<()> {
    let scope = Scope { clearance: Visibility::private_if(options.include_private), ..Scope::default() };
    let out = options.report.as_deref().unwrap_or(DEFAULT_REPORT.as_ref());
    let written = super::report::write(store, &scope, out).await?;
    if !options.summary.quiet {
        exit::complain(format_args!("wrote the report: {}", written.index.display()));
    }
    Ok(())
}
