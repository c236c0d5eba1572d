//! The flag that names the metrics database, and the way in for commands that only read it.

use jhound_store::{Location, Store};

use crate::exit;

const DEFAULT: &str = "jhound.db";

/// Which database holds the metrics.
#[derive(Clone, Default, clap::Args)]
pub struct DbFlag {
    /// A SQLite file, or postgres://user@host/name [default: jhound.db]
    // Text, and hidden in the help, because clap would quote a value with its password.
    #[arg(long, value_name = "DB", env = "JHOUND_DB", hide_env_values = true)]
    pub db: Option<String>,
}

impl DbFlag {
    pub fn location(&self) -> anyhow::Result<Location> {
        location(self.db.as_deref().filter(|db| !db.is_empty()).unwrap_or(DEFAULT))
    }

    /// Opens a database that must exist, does some work on it, and closes it.
    pub fn read<T>(&self, work: impl AsyncFnOnce(&Store) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let location = self.location()?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let store = Store::open_existing(&location).await?;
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
