//! `jhound crawl`: from portals' catalogues to rows in the database.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use jhound_model::Resource;
use jhound_pipeline::{Crawl, Source, Target};
use jhound_reports::{markdown, printable};
use jhound_store::Store;
use serde::Serialize;

use crate::{
    crawling::{CrawlOptions, Session, notices, portal_list, progress, require_whole},
    database::DbFlag,
    exit::{self, Status},
    summary::{Format, SummaryFlags},
    teller::Teller,
};

/// Fetch and profile every JSON resource of an open-data portal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  jhound crawl https://data.stadt-zuerich.ch --limit 20
  jhound crawl https://data.stadt-zuerich.ch --query tram --keep files
  jhound crawl --portals portals.txt --quiet --fail-on new")]
pub struct Args {
    /// A portal: any page of it, its API or its host name. Or a file with the addresses of some feeds
    #[arg(required_unless_present = "portals", value_name = "URL")]
    urls: Vec<String>,
    /// A file with the address of a portal on each line; - is standard input
    #[arg(long, value_name = "FILE")]
    portals: Option<PathBuf>,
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

pub fn run(Args { urls, portals, db, dry_run, options, summary }: Args) -> anyhow::Result<Status> {
    let typed: Vec<_> = urls.iter().map(|url| options.source(url, Path::new(""))).collect::<Result<_, _>>()?;
    let listed = portals.as_deref().map(portal_list::read).transpose()?.unwrap_or_default();
    let listed: Vec<_> = listed.into_iter().map(Source::Site).collect();
    let is_alone = typed.len() + listed.len() == 1;
    let mut targets = Vec::new();
    for (sources, is_from_file) in [(typed, false), (listed, true)] {
        for source in sources {
            let token = options.access.token_of(&source, is_alone)?;
            targets.push(Target { is_from_file, ..options.target(source, token)? });
        }
    }
    let parallel = options.run.parallel();
    if let Some(owner) = options.access.owner()?
        && !targets.iter().any(|target| owner.covers(target.source.home()))
    {
        exit::complain(format_args!("the token is for {owner}, and so is not used here"));
    }
    if dry_run {
        return Session::run(async |session| {
            let crawl = Crawl { targets, parallel, observer: notices(), stop: session.stop.clone() };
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
        let observer = progress(&summary, &targets);
        let crawl = Crawl { targets, parallel, observer, stop: session.stop.clone() };
        let work = async |store: &Store| {
            let mut teller = Teller::new(&summary, webhook.as_ref(), &crawl.targets, store);
            let ending = crawl.run(store, |summary| teller.tell(summary)).await;
            let crawled = ending.map_err(Into::into).and_then(|ending| require_whole(&ending, crawl.targets.len()));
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
