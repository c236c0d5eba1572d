//! The flag that names the metrics database, and the way in for commands that only read it.

use jhound_model::{CommandContext, RunId, RunRecord};
use jhound_store::{Location, Store};

use crate::{exit, scope};

pub const DEFAULT: &str = "jhound.db";

/// Which database holds the metrics.
#[derive(Clone, Default, clap::Args, serde::Serialize, serde::Deserialize)]
pub struct DbFlag {
    /// A SQLite file, or postgres://user@host/name [default: jhound.db]
    // Text, and hidden in the help, because clap would quote a value with its password.
    #[arg(long, value_name = "DB", env = "JHOUND_DB", hide_env_values = true)]
    pub db: Option<String>,
}

impl DbFlag {
    pub fn location(&self) -> anyhow::Result<Location> {
        match location(self.db.as_deref().filter(|db| !db.is_empty()).unwrap_or(DEFAULT))? {
            Location::Sqlite(path) if path.is_dir() => {
                Err(exit::usage(format_args!("{} is a folder; --db takes a SQLite file or PostgreSQL", path.display())))
            }
            location => Ok(location),
        }
    }

    /// Opens a database that must exist, does some work on it, and closes it.
    pub fn read<T>(&self, work: impl AsyncFnOnce(&Store) -> anyhow::Result<T>) -> anyhow::Result<T> {
        self.open(Store::open_existing, work)
    }

    /// As [`read`](Self::read), with another way to open it.
    pub fn open<T>(
        &self,
        open: impl AsyncFnOnce(&Location) -> jhound_store::Result<Store>,
        work: impl AsyncFnOnce(&Store) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let location = self.location()?;
        jhound_support::runtime::on_this_thread()?.block_on(async {
            let store = open(&location).await?;
            let result = work(&store).await;
            store.close().await;
            result
        })
    }
}

/// Text that names no database is wrong usage.
pub fn location(text: &str) -> anyhow::Result<Location> {
    text.parse().map_err(exit::usage)
}

/// What a command that is shown to the user needs to find this database.
pub fn command_context(wanted: &Location) -> CommandContext {
    let name = wanted.to_string();
    let default = DbFlag { db: std::env::var("JHOUND_DB").ok() }.location();
    let is_default = default.is_ok_and(|default| default.to_string() == name);
    CommandContext { database: (!is_default).then_some(name), ..CommandContext::default() }
}

/// The error for a run that is not in the database.
pub fn no_such_run(store: &Store, run: RunId) -> anyhow::Error {
    let runs = command_context(store.location()).on_database("runs");
    exit::usage(format_args!("there is no run {run}; `{runs}` lists them"))
}

/// Every run, or those of the portal that `--portal` names.
pub async fn runs_of(store: &Store, portal: Option<&str>) -> anyhow::Result<Vec<RunRecord>> {
    let mut runs = store.runs().await?;
    if let Some(wanted) = portal {
        let portal = scope::choose(wanted, &store.portals(None).await?)?;
        runs.retain(|run| run.portal == portal);
    }
    Ok(runs)
}
