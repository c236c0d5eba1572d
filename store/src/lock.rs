//! One live crawl for each portal and database. Both kinds of lock end with the process that holds them.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use jhound_model::fingerprint;
use jhound_support::LockFile;
use sqlx::{Connection, PgConnection, postgres::PgConnectOptions};
use tokio::task::JoinHandle;

use crate::{
    Error, Location, Problem, Result, Store,
    db::Pool,
    store::{beside, connect_postgres, retry_for},
};

/// The server needs a moment to notice that a holder was killed, and a look at a lock holds it for a moment.
const GRACE: Duration = Duration::from_millis(600);
const PING_EVERY: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(crate) enum PortalLock {
    File { _held: LockFile },
    Advisory(JoinHandle<()>),
}

impl Drop for PortalLock {
    fn drop(&mut self) {
        if let Self::Advisory(keeper) = self {
            keeper.abort();
        }
    }
}

impl Store {
    pub(crate) async fn lock(&self, portal: &str) -> Result<PortalLock> {
        let attempt = || async {
            let lock = match &self.pool {
                Pool::Sqlite(pool) => {
                    lock_file(pool.connect_options().get_filename(), portal).map_err(|error| of_lock_file(&error))
                }
                Pool::Postgres(pool) => lock_advisory(&pool.connect_options(), advisory_key(portal)).await,
            };
            let taken = || Problem::AlreadyRunning(portal.into());
            lock.and_then(|lock| lock.ok_or_else(taken)).map_err(|problem| self.error(problem))
        };
        retry_for(GRACE, |error: &Error| matches!(error.problem, Problem::AlreadyRunning(_)), attempt).await
    }

    /// Whether a live process is crawling this portal.
    pub(crate) async fn is_locked(&self, portal: &str) -> Result<bool> {
        match &*self.location {
            Location::Sqlite(database) => Ok(lock_path(database, portal).is_ok_and(|path| LockFile::is_held(&path))),
            Location::Postgres(_) => {
                let key = [advisory_key(portal).into()];
                self.session().await?.one("SELECT NOT pg_try_advisory_xact_lock_shared($1)", &key).await
            }
        }
    }
}

fn lock_path(database: &Path, portal: &str) -> io::Result<PathBuf> {
    beside(database, &format!("-lock-{}", &fingerprint(&portal)[..12]))
}

fn lock_file(database: &Path, portal: &str) -> io::Result<Option<PortalLock>> {
    let lock = LockFile::try_acquire(&lock_path(database, portal)?)?;
    Ok(lock.map(|_held| PortalLock::File { _held }))
}

fn of_lock_file(error: &io::Error) -> Problem {
    let why = format!("its lock file: {error}");
    if error.kind() == io::ErrorKind::StorageFull { Problem::Full(why) } else { Problem::ReadOnly(why) }
}

fn advisory_key(portal: &str) -> i64 {
    i64::from_str_radix(&fingerprint(&portal)[..15], 16).unwrap_or_default()
}

async fn lock_advisory(options: &PgConnectOptions, key: i64) -> Result<Option<PortalLock>, Problem> {
    let holder = hold(options, key).await?;
    Ok(holder.map(|holder| PortalLock::Advisory(tokio::spawn(keep(holder, options.clone(), key)))))
}

/// A connection of its own that holds the lock, unless another does.
async fn hold(options: &PgConnectOptions, key: i64) -> Result<Option<PgConnection>, Problem> {
    let mut connection = connect_postgres(options).await?;
    // A holder whose machine loses power says no goodbye. The server would wait two hours by default.
    sqlx::raw_sql("SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4")
        .execute(&mut connection)
        .await?;
    let is_ours = sqlx::query_scalar("SELECT pg_try_advisory_lock($1)").bind(key).fetch_one(&mut connection).await?;
    Ok(bool::then_some(is_ours, connection))
}

/// Takes the lock again after a restart of the server.
async fn keep(mut holder: PgConnection, options: PgConnectOptions, key: i64) {
    loop {
        tokio::time::sleep(PING_EVERY).await;
        if holder.ping().await.is_err()
            && let Ok(Some(again)) = hold(&options, key).await
        {
            holder = again;
        }
    }
}
