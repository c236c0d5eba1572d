//! What can go wrong with a database, in words that say what to do next.

use jhound_model::{Command, RunId};

use crate::Location;

/// The result of any work on a [`Store`](crate::Store).
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A problem with a database. It never shows a password.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{database}: {problem}{}", self.next_step())]
pub struct Error {
    /// The database, as [`Location`] displays it.
    pub database: String,
    /// What is wrong.
    pub problem: Problem,
}

impl Error {
    /// Whether the same work may succeed in a moment.
    pub fn is_transient(&self) -> bool {
        matches!(self.problem, Problem::Locked | Problem::Unreachable(_))
    }

    /// The end of the message, where that is a command on this database.
    fn next_step(&self) -> String {
        let command = |words| Command::new(words).option("--db", &self.database);
        match self.problem {
            Problem::Missing => format!(
                "; name yours with --db or JHOUND_DB, or make one with `{}` or `{}`",
                command("crawl URL"),
                command("profile FOLDER")
            ),
            Problem::AlreadyRunning(_) => format!("; wait for it, or watch it with `{}`", command("runs")),
            Problem::Outdated => format!("; have its owner run `{}` once", command("runs")),
            Problem::NoSuchRun(_) => format!("; `{}` lists them", command("runs")),
            Problem::RunEnded(_) => format!("; `{}` shows how", command("runs")),
            _ => String::new(),
        }
    }
}

/// What is wrong with a database, or with what was asked of it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Problem {
    #[error("no jhound database is there")]
    Missing,
    #[error(
        "the database cannot be opened; check that its folder exists and may be written, or name another with --db"
    )]
    CannotOpen,
    #[error("the database may not be written ({0}); check its permissions, or name another with --db")]
    ReadOnly(String),
    #[error("another program holds the database locked; let it finish or close it, and try again")]
    Locked,
    #[error("the database is damaged, or is not a database ({0}); restore a copy, or name another with --db")]
    Damaged(String),
    #[error("the database has no room to grow ({0}); free some space and try again: what was stored is kept")]
    Full(String),
    #[error("the database cannot be reached ({0}); check its address, and that it is running")]
    Unreachable(String),
    #[error("the database refused the connection ({0}); check the address given to --db")]
    Refused(String),
    #[error(
        "the database's encoding is {0}, which cannot hold every name and title; \
         make one with `createdb --encoding UTF8 --template template0 NAME`"
    )]
    Encoding(String),
    #[error("the database was made by a newer jhound (schema {found}, not {known}) and is untouched; upgrade jhound")]
    TooNew { found: i64, known: i64 },
    #[error("the database was made by an earlier jhound, and this user may not upgrade it")]
    Outdated,
    #[error("another jhound is crawling {0} into this database")]
    AlreadyRunning(String),
    #[error("profiles that waited in a temporary file cannot be read back ({0}); TMPDIR names another folder")]
    Spill(String),
    #[error("there is no run {0}")]
    NoSuchRun(RunId),
    #[error("run {0} has ended already")]
    RunEnded(RunId),
    #[error("there is no finding {0}, so nothing was accepted; the view findings has each finding_id")]
    NoSuchFinding(jhound_model::FindingId),
    #[error("finding {0} has ended already, as {1}, so nothing was accepted")]
    FindingEnded(jhound_model::FindingId, jhound_audit::Resolution),
    #[error("{0}")]
    Statement(String),
    #[error("only one statement that reads is taken, such as SELECT or WITH")]
    NotAQuery,
    #[error("{0}")]
    Other(String),
}

impl Location {
    pub(crate) fn error(&self, problem: impl Into<Problem>) -> Error {
        Error { database: self.to_string(), problem: problem.into() }
    }
}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::Database(error) => {
                let code = error.code().unwrap_or_default();
                let message = error.message().to_owned();
                match error.try_downcast_ref::<sqlx_sqlite::SqliteError>() {
                    Some(_) => of_sqlite(code.parse().unwrap_or_default(), message),
                    None => of_postgres(&code, message),
                }
            }
            sqlx::Error::Io(error) => Self::Unreachable(error.to_string()),
            sqlx::Error::Tls(error) | sqlx::Error::Configuration(error) => Self::Refused(error.to_string()),
            sqlx::Error::PoolTimedOut => Self::Unreachable("no connection to it could be opened in time".into()),
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<serde_json::Error> for Problem {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(format!("a stored profile: {error}"))
    }
}

impl From<sqlx::migrate::MigrateError> for Problem {
    fn from(error: sqlx::migrate::MigrateError) -> Self {
        use sqlx::migrate::MigrateError::{Execute, ExecuteMigration};
        match error {
            Execute(error) | ExecuteMigration(error, _) => match error.into() {
                Self::Statement(why) => Self::Other(format!("{why}; give jhound a database of its own with --db")),
                problem => problem,
            },
            other => Self::Other(other.to_string()),
        }
    }
}

/// By the result codes at <https://www.sqlite.org/rescode.html>, whose low byte is the class.
fn of_sqlite(code: u32, message: String) -> Problem {
    const FAILED_WRITE: u32 = 778;
    const FAILED_TO_GROW_INDEX: u32 = 4874;
    match code & 0xff {
        1 => Problem::Statement(message),
        5 | 6 => Problem::Locked,
        8 => Problem::ReadOnly(message),
        11 | 26 => Problem::Damaged(message),
        13 => Problem::Full(message),
        10 if matches!(code, FAILED_WRITE | FAILED_TO_GROW_INDEX) => Problem::Full(message),
        14 => Problem::CannotOpen,
        _ => Problem::Other(message),
    }
}

/// By SQLSTATE, whose first two characters are the class.
fn of_postgres(code: &str, message: String) -> Problem {
    match (code, code.get(..2).unwrap_or_default()) {
        ("53100", _) => Problem::Full(message),
        ("25006" | "42501", _) => Problem::ReadOnly(message),
        ("55P03", _) | (_, "40") => Problem::Locked,
        ("XX001" | "XX002", _) => Problem::Damaged(message),
        // PgBouncer has this one code both for a wrong address and for a server that is away.
        ("08P01", _) if is_lasting_refusal(&message) => Problem::Refused(message),
        ("53300" | "57P01" | "57P02" | "57P03", _) | (_, "08") => Problem::Unreachable(message),
        (_, "28" | "3D") => Problem::Refused(message),
        (_, "0A" | "21" | "22" | "42") => Problem::Statement(message),
        _ => Problem::Other(message),
    }
}

fn is_lasting_refusal(message: &str) -> bool {
    ["authentication failed", "no such", "unsupported", "SSL required"].iter().any(|words| message.contains(words))
}
