//! Where a database is.

use std::{fmt, path::PathBuf, str::FromStr};

use jhound_postgres::{Address, BadAddress};

/// A SQLite file or a PostgreSQL database.
///
/// `Display` gives text that names the same database again. Neither it nor `Debug` shows a password.
#[derive(Clone)]
pub enum Location {
    /// A SQLite file.
    Sqlite(PathBuf),
    /// A PostgreSQL database.
    Postgres(Box<Address>),
}

/// Text that names no database. It is not quoted, since it may hold a password.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLocation {
    /// Neither a file nor a PostgreSQL address.
    #[error("the database must be a SQLite file, such as jhound.db, or an address such as postgres://user@host/name")]
    Unsupported,
    /// A PostgreSQL address with a mistake.
    #[error(transparent)]
    Postgres(#[from] BadAddress),
}

impl FromStr for Location {
    type Err = BadLocation;

    fn from_str(text: &str) -> Result<Self, BadLocation> {
        if Address::is_meant_by(text) {
            return Ok(Self::Postgres(Box::new(text.parse()?)));
        }
        match text.trim().split_once("://") {
            Some(("sqlite", path)) => file(path),
            Some(_) => Err(BadLocation::Unsupported),
            None => file(text.strip_prefix("sqlite:").unwrap_or(text)),
        }
    }
}

fn file(path: &str) -> Result<Location, BadLocation> {
    // A mistyped address must not become a file that is named after its password.
    let is_address = path.contains("password=") || path.starts_with("postgres:") || path.starts_with("postgresql:");
    // SQLite would keep these in memory, or read them as a URI, and lose the crawl.
    let is_special = matches!(path, "" | ":memory:") || path.starts_with("file:");
    if is_address || is_special { Err(BadLocation::Unsupported) } else { Ok(Location::Sqlite(path.into())) }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => write!(f, "{}", path.display()),
            Self::Postgres(address) => address.fmt(f),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
