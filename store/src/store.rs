//! Opening a database, and bringing its schema up to date.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use backon::{ExponentialBuilder, Retryable};
use jhound_migrations::{Dialect, LATEST, TABLE, migrator};
use jhound_postgres::{Address, Connected};
use serde::de::DeserializeOwned;
use sqlx::{
    ConnectOptions, Connection, Executor, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use sqlx_sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use tempfile::{NamedTempFile, TempPath};

use crate::{
    Error, Location, Problem, Result,
    db::{Link, Param, Pool, Session},
    lock::AdvisoryLocks,
};

/// How long one try waits for a lock or a connection.
const WAIT: Duration = Duration::from_secs(10);
/// How long work in mid-run is tried again, which covers a restart of the database.
const PATIENCE: Duration = Duration::from_secs(120);
/// Most locks are held for one commit, and a server that is back should be noticed at once.
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// jhound's metrics database. Clones share their connections.
#[derive(Debug, Clone)]
pub struct Store {
    pub(crate) pool: Pool,
    pub(crate) location: Arc<Location>,
    pub(crate) advisory_locks: Arc<AdvisoryLocks>,
    /// SQLite has one writer, and leaves the others to poll in no order. With many portals, one could wait for good.
    write_turns: Arc<tokio::sync::Mutex<()>>,
    /// The file that is read in place of one that needs an upgrade and may not be written.
    _copy: Option<Arc<TempPath>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Create,
    Existing,
    /// Only the views are read.
    Views,
    /// The database must be there, and need not hold metrics.
    Any,
}

impl Store {
    /// Opens a database to write to, and makes it if it is not there.
    pub async fn open(location: &Location) -> Result<Self> {
        let store = match location {
            Location::Sqlite(path) => Self::sqlite(location, &sqlite_options(path).create_if_missing(true)),
            Location::Postgres(address) => Self::postgres_at(location, address).await?,
        };
        store.upgraded(Access::Create).await
    }

    /// Opens a database that jhound has made before.
    pub async fn open_existing(location: &Location) -> Result<Self> {
        Self::open_to_read(location, Access::Existing).await
    }

    /// Opens any database that is there, such as one of loaded tables, only to [`ask`](Self::ask) it typed questions.
    pub async fn open_any(location: &Location) -> Result<Self> {
        Self::open_to_read(location, Access::Any).await
    }

    /// As [`open_existing`](Self::open_existing), only to ask the views. Those of an earlier version will do.
    pub async fn open_views(location: &Location) -> Result<Self> {
        Self::open_to_read(location, Access::Views).await
    }

    async fn open_to_read(location: &Location, access: Access) -> Result<Self> {
        let path = match location {
            Location::Sqlite(path) => path,
            Location::Postgres(address) => return Self::postgres_at(location, address).await?.upgraded(access).await,
        };
        if !path.exists() {
            return Err(location.error(Problem::Missing));
        }
        let mut options = sqlite_options(path);
        let mut opened = Self::sqlite(location, &options).upgraded(access).await;
        if matches!(problem_of(&opened), Some(Problem::ReadOnly(_) | Problem::CannotOpen))
            && path.is_file()
            && !beside(path, "-wal").is_ok_and(|log| log.exists())
        {
            // Even a reader makes SQLite's log, which in a read-only folder it cannot. With no log, the file is all.
            options = options.immutable(true);
            opened = Self::sqlite(location, &options).upgraded(access).await;
        }
        if problem_of(&opened) == Some(&Problem::Outdated) {
            let copy = copy_of(&options).await.map_err(|problem| location.error(problem))?;
            let store = Self::sqlite(location, &sqlite_options(&copy));
            return Self { _copy: Some(Arc::new(copy)), ..store }.upgraded(access).await;
        }
        opened
    }

    /// Ends every connection, which leaves a SQLite database as one file.
    pub async fn close(&self) {
        match &self.pool {
            Pool::Sqlite(pool) => pool.close().await,
            Pool::Postgres(pool) => pool.close().await,
        }
    }

    /// Where the database is.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The connections to PostgreSQL, for the job queue. None on SQLite.
    pub fn postgres(&self) -> Option<&PgPool> {
        match &self.pool {
            Pool::Sqlite(_) => None,
            Pool::Postgres(pool) => Some(pool),
        }
    }

    fn new(location: &Location, pool: Pool) -> Self {
        Self {
            pool,
            location: Arc::new(location.clone()),
            advisory_locks: Arc::default(),
            write_turns: Arc::default(),
            _copy: None,
        }
    }

    fn sqlite(location: &Location, options: &SqliteConnectOptions) -> Self {
        let pool = SqlitePoolOptions::new().max_connections(4).test_before_acquire(false);
        Self::new(location, Pool::Sqlite(pool.connect_lazy_with(options.clone())))
    }

    async fn postgres_at(location: &Location, address: &Address) -> Result<Self> {
        // A pool would try again in silence, and then report a time-out in place of the cause.
        let Connected { connection, options } = address.connect().await.map_err(|error| location.error(error))?;
        connection.close().await.map_err(|error| location.error(error))?;
        Ok(Self::new(location, Pool::Postgres(postgres_pool().connect_lazy_with(options))))
    }

    /// The store with the latest schema. If it cannot have that, it is closed.
    async fn upgraded(self, access: Access) -> Result<Self> {
        // SQLite does not wait for a lock while another process is changing its journal.
        let is_locked = |error: &Error| error.problem == Problem::Locked;
        if let Err(error) = retry_for(WAIT, is_locked, || self.upgrade(access)).await {
            self.close().await;
            return Err(error);
        }
        Ok(self)
    }

    async fn upgrade(&self, access: Access) -> Result<()> {
        let mut session = self.session().await?;
        let found = match session.one::<Option<i64>>(&format!("SELECT max(version) FROM {TABLE}"), &[]).await {
            Err(Error { problem: Problem::Statement(_), .. }) => None,
            found => found?,
        };
        match found {
            Some(LATEST) => return Ok(()),
            Some(found) if found > LATEST => return Err(self.error(Problem::TooNew { found, known: LATEST })),
            None if matches!(access, Access::Existing | Access::Views) => return Err(self.error(Problem::Missing)),
            None if access == Access::Any => return Ok(()),
            None if self.postgres().is_some() => {
                let encoding: String = session.one("SELECT current_setting('server_encoding')", &[]).await?;
                // SQL_ASCII stores whatever bytes it is given. Any other would fail at some title in mid-crawl.
                if !matches!(encoding.as_str(), "UTF8" | "SQL_ASCII") {
                    return Err(self.error(Problem::Encoding(encoding)));
                }
            }
            _ => {}
        }
        match self.migrate(session).await {
            Err(Error { problem: Problem::ReadOnly(_), .. }) if access != Access::Create => {
                // Views only grow, so the old ones answer what they could before. SQLite does better, with a copy.
                let will_do = self.postgres().is_some() && access != Access::Existing;
                if will_do { Ok(()) } else { Err(self.error(Problem::Outdated)) }
            }
            migrated => migrated,
        }
    }

    async fn migrate(&self, mut session: Session) -> Result<()> {
        if matches!(self.pool, Pool::Sqlite(_)) {
            session.execute("PRAGMA journal_mode = WAL", &[]).await?;
            // The migrator takes no lock on SQLite, so one is taken round it.
            session = self.transaction().await?;
        }
        let migrated = match session.link() {
            Link::Sqlite(connection) => migrator(Dialect::Sqlite).run_direct(None, connection, false).await,
            Link::Postgres(connection) => migrator(Dialect::Postgres).run_direct(None, connection, false).await,
        };
        if migrated.is_err() && self.postgres().is_some() {
            // A migrator that fails keeps its lock, which would hold up the owner's upgrade.
            let _ = session.execute("SELECT pg_advisory_unlock_all()", &[]).await;
        }
        migrated.map_err(|error| self.error(error))?;
        session.commit().await
    }

    pub(crate) fn error(&self, problem: impl Into<Problem>) -> Error {
        self.location.error(problem)
    }

    pub(crate) async fn session(&self) -> Result<Session> {
        Session::acquire(&self.pool, &self.location).await
    }

    pub(crate) async fn transaction(&self) -> Result<Session> {
        let turn = match self.pool {
            Pool::Sqlite(_) => Some(self.write_turns.clone().lock_owned().await),
            Pool::Postgres(_) => None,
        };
        Session::begin(&self.pool, &self.location, turn).await
    }

    /// Every row of a statement that stands alone, and does no harm if it is run twice.
    pub(crate) async fn all<T: DeserializeOwned + Send>(&self, sql: &str, params: &[Param<'_>]) -> Result<Vec<T>> {
        retry(|| async { self.session().await?.all(sql, params).await }).await
    }

    /// The first of [`all`](Self::all).
    pub(crate) async fn first<T: DeserializeOwned + Send>(&self, sql: &str, params: &[Param<'_>]) -> Result<Option<T>> {
        Ok(self.all(sql, params).await?.into_iter().next())
    }

    /// As [`all`](Self::all), for a statement that gives no rows.
    pub(crate) async fn execute(&self, sql: &str, params: &[Param<'_>]) -> Result<()> {
        self.all::<serde::de::IgnoredAny>(sql, params).await.map(drop)
    }
}

/// The name of a SQLite database's file with a suffix, wherever a link to it leads.
pub(crate) fn beside(database: &Path, suffix: &str) -> io::Result<PathBuf> {
    let mut path = database.canonicalize()?.into_os_string();
    path.push(suffix);
    Ok(path.into())
}

fn problem_of(opened: &Result<Store>) -> Option<&Problem> {
    opened.as_ref().err().map(|error| &error.problem)
}

/// A temporary copy of a SQLite database, which only this user may read.
async fn copy_of(options: &SqliteConnectOptions) -> Result<TempPath, Problem> {
    let no_room =
        |error| Problem::Other(format!("it needs an upgrade, and no copy can be made for that in TMPDIR: {error}"));
    let copy = NamedTempFile::with_prefix("jhound-").map_err(no_room)?.into_temp_path();
    let mut original = options.connect().await?;
    sqlx::query("VACUUM INTO ?").bind(copy.to_string_lossy().as_ref()).execute(&mut original).await?;
    original.close().await?;
    Ok(copy)
}

fn sqlite_options(path: &Path) -> SqliteConnectOptions {
    // With a write-ahead log, `Normal` may lose the last commits in a power cut, but never part of one.
    let options = SqliteConnectOptions::new().filename(path).synchronous(SqliteSynchronous::Normal);
    options.busy_timeout(WAIT).row_buffer_size(1024).pragma("cache_size", "-16000").disable_statement_logging()
}

fn postgres_pool() -> PgPoolOptions {
    // Compiling a query costs more than ours take, and a plan kept from a small table is wrong for a large one.
    // Whatever the server's default, a double is to be printed with all its digits.
    const SETTINGS: &str = "SET jit = off; SET plan_cache_mode = force_custom_plan; SET extra_float_digits = 1";
    let pool = PgPoolOptions::new().max_connections(6).acquire_timeout(WAIT);
    pool.after_connect(|connection, _| Box::pin(async { connection.execute(SETTINGS).await.map(drop) }))
}

pub(crate) async fn connect_postgres(options: &PgConnectOptions) -> Result<PgConnection, Problem> {
    match tokio::time::timeout(WAIT, options.connect()).await {
        Ok(connected) => Ok(connected?),
        Err(_) => Err(Problem::Unreachable(format!("no answer in {} seconds", WAIT.as_secs()))),
    }
}

/// Does work that may be done twice, and does it again while the database is locked or away.
pub(crate) async fn retry<T, F: Future<Output = Result<T>>>(work: impl FnMut() -> F) -> Result<T> {
    retry_for(PATIENCE, Error::is_transient, work).await
}

/// Does the work again after each error that may pass, until it has been at it for as long as `patience`.
pub(crate) async fn retry_for<T, F: Future<Output = Result<T>>>(
    patience: Duration,
    may_pass: impl Fn(&Error) -> bool,
    work: impl FnMut() -> F,
) -> Result<T> {
    let start = Instant::now();
    let pauses =
        ExponentialBuilder::new().with_min_delay(FIRST_PAUSE).with_max_delay(LONGEST_PAUSE).without_max_times();
    work.retry(pauses)
        .sleep(tokio::time::sleep)
        .when(|error| may_pass(error) && start.elapsed() < patience)
        .notify(|error, pause| tracing::info!("retrying in {pause:.0?}: {error}"))
        .await
}
