//! One live crawl for each portal and database. Both kinds of lock end with the process that holds them.

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use jhound_model::fingerprint;
use jhound_support::LockFile;
use sqlx::{Connection, PgConnection, postgres::PgConnectOptions};
use tokio::{
    sync::{Mutex, oneshot},
    time::timeout,
};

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
    Advisory { _release: oneshot::Sender<()> },
}

impl Store {
    pub(crate) async fn lock(&self, portal: &str) -> Result<PortalLock> {
        let attempt = || async {
            let lock = match &self.pool {
                Pool::Sqlite(pool) => {
                    lock_file(pool.connect_options().get_filename(), portal).map_err(|error| of_lock_file(&error))
                }
                Pool::Postgres(pool) => {
                    self.advisory_locks.acquire(&pool.connect_options(), advisory_key(portal)).await
                }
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

/// A store's advisory locks. They are all on one connection, since a crawl may hold more than the server has to give.
#[derive(Debug, Default)]
pub(crate) struct AdvisoryLocks(Mutex<Option<Holder>>);

#[derive(Debug)]
struct Holder {
    connection: PgConnection,
    /// The server lets a connection take its own lock again, so this is what keeps two runs of one process apart.
    keys: HashSet<i64>,
}

impl AdvisoryLocks {
    async fn acquire(self: &Arc<Self>, options: &PgConnectOptions, key: i64) -> Result<Option<PortalLock>, Problem> {
        let mut holder = self.0.lock().await;
        let holder = revived(&mut holder, options).await?;
        if holder.keys.contains(&key) || !holder.try_lock(key).await? {
            return Ok(None);
        }
        holder.keys.insert(key);
        let (release, released) = oneshot::channel();
        tokio::spawn(self.clone().keep(options.clone(), key, released));
        Ok(Some(PortalLock::Advisory { _release: release }))
    }

    /// Takes the locks again after a restart of the server, and gives this one up when it is released.
    async fn keep(self: Arc<Self>, options: PgConnectOptions, key: i64, mut released: oneshot::Receiver<()>) {
        while timeout(PING_EVERY, &mut released).await.is_err() {
            // While the server is away, nobody else can take the lock either.
            let _ = revived(&mut *self.0.lock().await, &options).await;
        }
        let mut slot = self.0.lock().await;
        let Some(holder) = &mut *slot else { return };
        holder.keys.remove(&key);
        // If this fails the connection is lost, and the lock with it.
        let _ = sqlx::query("SELECT pg_advisory_unlock($1)").bind(key).execute(&mut holder.connection).await;
        if holder.keys.is_empty() {
            *slot = None;
        }
    }
}

impl Holder {
    async fn try_lock(&mut self, key: i64) -> Result<bool, Problem> {
        Ok(sqlx::query_scalar("SELECT pg_try_advisory_lock($1)").bind(key).fetch_one(&mut self.connection).await?)
    }
}

/// The holder, with a connection that works and has all its locks.
async fn revived<'a>(slot: &'a mut Option<Holder>, options: &PgConnectOptions) -> Result<&'a mut Holder, Problem> {
    let is_alive = match slot {
        Some(holder) => holder.connection.ping().await.is_ok(),
        None => false,
    };
    if !is_alive {
        let mut connection = connect_postgres(options).await?;
        // A holder whose machine loses power says no goodbye. The server would wait two hours by default.
        sqlx::raw_sql("SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4")
            .execute(&mut connection)
            .await?;
        let mut holder = Holder { connection, keys: slot.as_ref().map(|old| old.keys.clone()).unwrap_or_default() };
        for key in holder.keys.clone() {
            holder.try_lock(key).await?;
        }
        *slot = Some(holder);
    }
    Ok(slot.as_mut().expect("it was there, or has just been made"))
}
