//! Where a database is.

use std::{fmt, path::PathBuf, str::FromStr};

use sqlx::postgres::{PgConnectOptions, PgSslMode};

/// A SQLite file or a PostgreSQL database. Neither `Display` nor `Debug` shows a password.
#[derive(Clone)]
pub enum Location {
    /// A SQLite file.
    Sqlite(PathBuf),
    /// A PostgreSQL database.
    Postgres(Box<PgConnectOptions>),
}

/// Text that names no database. It is not quoted, since it may hold a password.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLocation {
    /// Neither a file nor a PostgreSQL address.
    #[error("the database must be a SQLite file, such as jhound.db, or an address such as postgres://user@host/name")]
    Unsupported,
    /// A PostgreSQL address with a mistake.
    #[error(
        "the PostgreSQL address is not valid; write postgres://user:password@host:5432/name?sslmode=verify-full, \
         with any of / ? # @ in the password percent-encoded"
    )]
    Malformed,
}

impl FromStr for Location {
    type Err = BadLocation;

    fn from_str(text: &str) -> Result<Self, BadLocation> {
        match text.trim().split_once("://") {
            Some(("postgres" | "postgresql", _)) => postgres(text.trim()).ok_or(BadLocation::Malformed),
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

fn postgres(address: &str) -> Option<Location> {
    // A bare `/`, `?` or `#` in a password ends the authority early, and the password would show as host and name.
    let url = url::Url::parse(address).ok()?;
    let after_authority = if url.path().is_empty() { url.query().unwrap_or_default() } else { url.path() };
    if after_authority.contains('@') || url.fragment().is_some() {
        return None;
    }
    Some(Location::Postgres(Box::new(address.parse().ok()?)))
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => write!(f, "{}", path.display()),
            Self::Postgres(options) => {
                let (user, host, port) = (options.get_username(), options.get_host(), options.get_port());
                // This is shown in commands to copy, which must not be less careful than the one that was typed.
                let tls = match options.get_ssl_mode() {
                    PgSslMode::Require => "?sslmode=require",
                    PgSslMode::VerifyCa => "?sslmode=verify-ca",
                    PgSslMode::VerifyFull => "?sslmode=verify-full",
                    PgSslMode::Disable | PgSslMode::Allow | PgSslMode::Prefer => "",
                };
                write!(f, "postgres://{user}@{host}:{port}/{}{tls}", options.get_database().unwrap_or(user))
            }
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
