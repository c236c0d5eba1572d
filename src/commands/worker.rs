//! `jhound worker`: takes part in the distributed crawls of one database.

use std::num::NonZeroUsize;

use jhound_crawler::Access;
use jhound_pipeline::{DEFAULT_CONNECTIONS, Error, Worker};
use jhound_store::{Location, Store};

use crate::{
    crawling::{AccessFlags, Session, notices},
    database::DbFlag,
    exit::{self, Status},
    flags::{ReadFlags, above_zero},
};

/// Take part in the distributed crawls of a PostgreSQL database, until stopped
#[derive(clap::Args)]
#[command(after_help = "Examples:
  jhound worker --db postgres://jhound@db.example.org/jhound
  JHOUND_TOKEN=... jhound worker --db postgres://jhound@db.example.org/jhound --token-for https://data.example.org")]
pub struct Args {
    #[command(flatten)]
    db: DbFlag,
    /// Downloads at a time
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CONNECTIONS)]
    connections: NonZeroUsize,
    /// Threads to profile on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = above_zero)]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    access: AccessFlags,
}

pub fn run(Args { db, connections, threads, access }: Args) -> anyhow::Result<Status> {
    let access = Access { allow_private: access.allow_private, token: access.token(None)?, ..Access::default() };
    let location = db.location()?;
    if let Location::Sqlite(_) = location {
        // Opening it would leave an empty database behind.
        return Err(exit::usage(Error::NeedsPostgres));
    }
    ReadFlags { threads, ..ReadFlags::default() }.start_threads()?;
    Session::run(async |session| {
        let worker = Worker { connections, access, observer: notices(), stop: session.stop.clone() };
        session.with_store(&location, async |store: &Store| Ok(worker.run(store).await?)).await
    })?;
    Ok(Status::Done)
}
