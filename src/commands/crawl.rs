//! `jhound crawl`: from portals' catalogues to rows in the database.

use std::io::{self, Write};

use anyhow::{Context, anyhow};
use jhound_model::Resource;
use jhound_pipeline::{Crawl, Ending};
use jhound_reports::{markdown, printable};
use jhound_store::Store;
use serde::Serialize;

use crate::{
    crawling::{CrawlOptions, Session, notices, progress},
    database::DbFlag,
    exit::{self, Status},
    summary::{Format, SummaryFlags},
    teller::Teller,
};

/// Fetch and profile every JSON resource of a CKAN portal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  jhound crawl https://data.stadt-zuerich.ch --limit 20
  jhound crawl https://data.stadt-zuerich.ch --query tram --keep files
  jhound crawl https://data.stadt-zuerich.ch --quiet --fail-on new")]
pub struct Args {
    /// A portal: any page of it, its API or its host name
    #[arg(required = true, value_name = "URL")]
    portals: Vec<String>,
    #[command(flatten)]
    db: DbFlag,
    /// List what would be fetched, and neither fetch nor store anything
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    options: CrawlOptions,
    #[command(flatten)]
    summary: SummaryFlags,
}

pub fn run(Args { portals, db, dry_run, options, summary }: Args) -> anyhow::Result<Status> {
    let target = |url: &String| {
        let address = url.parse().map_err(exit::usage)?;
        let token = options.access.token_of(&address, portals.len() == 1)?;
        options.target(address, token)
    };
    let targets: Vec<_> = portals.iter().map(target).collect::<Result<_, _>>()?;
    if let Some(owner) = options.access.owner()?
        && !targets.iter().any(|target| owner.covers(&target.address))
    {
        exit::complain(format_args!("the token is for {owner}, and so is not used here"));
    }
    if dry_run {
        return Session::run(async |session| {
            let crawl = Crawl { targets, keep_runs: None, observer: notices(), stop: session.stop.clone() };
            let format = summary.format.unwrap_or_default();
            let listing = crawl.dry_run(|portal, page| anyhow::Ok(list(portal, page, format)?));
            session.stop.run_until_cancelled(listing).await.context("interrupted")??;
            Ok(Status::Done)
        });
    }

    options.read.start_threads()?;
    let location = db.location()?;
    let webhook = summary.webhook.webhook()?;
    Session::run(async |session| {
        let crawl = Crawl { targets, keep_runs: None, observer: progress(&summary), stop: session.stop.clone() };
        let work = async |store: &Store| {
            let mut teller = Teller::new(&summary, webhook.as_ref(), &crawl.targets, store);
            let crawled = match crawl.run(store, |summary| teller.tell(summary)).await {
                Ok(Ending::Finished { failed: 0 }) => Ok(()),
                Ok(Ending::Finished { failed }) => {
                    Err(anyhow!("{failed} of {} portals could not be crawled", portals.len()))
                }
                Ok(Ending::Interrupted) => {
                    Err(anyhow!("interrupted; what was done is kept, and the same command does the rest"))
                }
                Err(error) => Err(error.into()),
            };
            teller.finish(crawled).await
        };
        session.with_store(&location, work).await
    })
}

fn list(portal: &str, page: &[Resource], format: Format) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        portal: &'a str,
        resource_id: &'a str,
        dataset: &'a str,
        publisher: Option<&'a str>,
        name: Option<&'a str>,
        declared_format: Option<&'a str>,
        private: bool,
        url: &'a str,
    }
    let mut out = io::BufWriter::new(io::stdout().lock());
    for Resource { id, dataset, publisher, name, declared_format, visibility, url, .. } in page {
        let [publisher, name, declared_format] = [publisher, name, declared_format].map(Option::as_deref);
        let label = declared_format.unwrap_or("-");
        match format {
            Format::Text => writeln!(out, "{}\t{}\t{}", printable(dataset), printable(label), printable(url))?,
            Format::Markdown => {
                writeln!(out, "- {}: {}", markdown::escape(dataset), markdown::link(name.unwrap_or(url), url))?
            }
            Format::Json => {
                let line = Line {
                    portal,
                    resource_id: id,
                    dataset,
                    publisher,
                    name,
                    declared_format,
                    private: visibility.is_private(),
                    url,
                };
                writeln!(out, "{}", serde_json::to_string(&line)?)?;
            }
        }
    }
    out.flush()
}
