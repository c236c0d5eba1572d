//! Why a schema or a load gave no result.

use std::{io, path::PathBuf};

/// Why a schema or a load gave no result. The target of a load is then as it was.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// One input is at fault.
    #[error("{name}: {error}")]
    Input {
        /// The input.
        name: String,
        /// What is wrong with it.
        error: Box<Error>,
    },
    /// A document could not be read.
    #[error(transparent)]
    Read(#[from] jhound_analyzer::Error),
    /// Some lines are not JSON.
    #[error("line {first} is not JSON (malformed lines: {count}); mend the file, or leave them out with --skip-bad")]
    MalformedLines {
        /// How many.
        count: u64,
        /// The first of them.
        first: u64,
    },
    /// A document is JSON, but not the data that was asked for.
    #[error("this is {0}; --force loads it all the same")]
    NotTheData(String),
    /// A document is one page of several.
    #[error("this is only part of its data: {0}; --first-page loads it all the same")]
    OnlyPart(String),
    /// The second pass did not find what the first did.
    #[error("it changed while it was being read; run this again once it is complete")]
    Changed,
    /// There is nothing to read.
    #[error("no JSON documents among the inputs; name the files to read")]
    NoInputs,
    /// A name that the user chose cannot be used.
    #[error("{name:?} cannot be a name: {reason}")]
    Name {
        /// The name.
        name: String,
        /// The rule that it breaks.
        reason: &'static str,
    },
    /// A mapping is wrong, or none can be written.
    #[error("{0}")]
    Mapping(String),
    /// A table is in the way.
    #[error(
        "the table {0} is there already and holds other data than these inputs; \
         choose --mode replace, append or upsert, or another --table"
    )]
    Exists(String),
    /// A table holds rows that its inputs may no longer have.
    #[error(
        "the table {0} is there already, with rows that cannot be loaded again from these inputs; \
         choose --mode append or upsert, or another --table"
    )]
    HasHistory(String),
    /// A value cannot go where the stored table, or `--type`, puts its field.
    #[error(
        "{}{value} does not fit {place}; mend it, or keep such values in _extra with --on-drift extra",
        .line.map_or(String::new(), |line| format!("line {line}: "))
    )]
    Misfit {
        /// The start of the value, as JSON.
        value: String,
        /// The column or the path, and what it holds.
        place: String,
        /// Where the value stands or, with a mapping, where its row starts.
        line: Option<u64>,
    },
    /// The inputs, or they and the stored table, have different coordinate systems.
    #[error(
        "its coordinates are in {new}, but those of {other} are in {first}; \
         convert one of them, choose another --table, or mix them with --force"
    )]
    MixedCrs {
        /// The system of this input.
        new: String,
        /// The input or the table that came first.
        other: String,
        /// Its system.
        first: String,
    },
    /// A type that the user asked for cannot be given.
    #[error("--type {column}: {reason}")]
    Type {
        /// The column, as the user named it.
        column: String,
        /// Why not.
        reason: String,
    },
    /// A table is not as the last load left it.
    #[error(
        "the table {0} has been changed since it was loaded, and loading it again would undo that; \
         choose --mode replace to discard the changes, or another --table"
    )]
    Edited(String),
    /// Rows of the user's would refer to rows that are gone.
    #[error("{from} refers to rows of {table} that this load would remove; mend or delete the rows that refer to them")]
    ReferencedRowsGone {
        /// The table that is loaded.
        table: String,
        /// The table with the foreign key.
        from: String,
    },
    /// Rows of the user's might come to refer to other rows.
    #[error(
        "{from} refers to rows of {table} by _id, and this load would put other values under those numbers; \
         refer to a column of the data instead"
    )]
    ReferencedById {
        /// The table that is loaded.
        table: String,
        /// The table with the foreign key.
        from: String,
    },
    /// New values cannot go into a column that is there.
    #[error("{table}.{column} holds {stored} values, but {reason}, or choose another --table")]
    TypeConflict {
        /// The table.
        table: String,
        /// The column.
        column: String,
        /// Its type.
        stored: String,
        /// What the new values are, and what would make them fit.
        reason: String,
    },
    /// The new rows were found at another path than the stored ones, so they may be another sort of thing.
    #[error(
        "{table} holds the rows at {stored}, but these inputs have most at {new}; \
         say which to add with --rows '{stored}' or --rows '{new}'"
    )]
    OtherRows {
        /// The table.
        table: String,
        /// The path of its rows.
        stored: String,
        /// The path of the new rows.
        new: String,
    },
    /// Something of the user's depends on the type of a column.
    #[error(
        "{table}.{column} needs another type for the new values; drop the index or view on it, load, and make that again"
    )]
    ColumnInUse {
        /// The table.
        table: String,
        /// The column.
        column: String,
    },
    /// The key of an upsert does not tell the rows apart.
    #[error("{key} cannot be the key of {table}: {reason}")]
    Key {
        /// The table.
        table: String,
        /// The key.
        key: String,
        /// Why not.
        reason: String,
    },
    /// A file in a target folder is not as jhound left it.
    #[error("cannot add to {0}, which is not as jhound wrote it; choose another --table or another folder")]
    ForeignFile(PathBuf),
    /// Another load is writing to the folder.
    #[error("another load is writing to {0}; run this again when it has finished")]
    Busy(PathBuf),
    /// A file could not be written.
    #[error("{path}: {error}{}", jhound_analyzer::words::remedy(error))]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
    /// SQLite refused.
    #[error("SQLite: {}", sqlite_message(.0))]
    Sqlite(Box<rusqlite::Error>),
    /// PostgreSQL refused, or could not be reached.
    #[error("PostgreSQL: {}", postgres_message(.0))]
    Postgres(Box<sqlx::Error>),
    /// Tidy rows were asked for in a table that has the full layout.
    #[error("the table {0} was loaded without --tidy; leave it out, or choose another --table")]
    NotTidy(String),
    /// A tidy table, given by its place in the plan, turns out to need `_extra`. The load starts again with one.
    #[error("a value has no cell")]
    NeedsExtra(usize),
    /// The writer of the rows has stopped, and has its own error to report.
    #[error("the load was stopped")]
    Stopped,
}

fn sqlite_message(error: &rusqlite::Error) -> String {
    use rusqlite::ErrorCode::{CannotOpen, DatabaseBusy, DatabaseCorrupt, DiskFull, NotADatabase, ReadOnly};
    // Our statements are well formed, so it is a name that SQLite objects to. Its own message would quote all the SQL.
    if let rusqlite::Error::SqlInputError { msg, .. } = error {
        return format!("{msg}; choose another --table");
    }
    let advice = match error.sqlite_error_code() {
        Some(CannotOpen) => "; check that its folder exists and may be written, or name another with --into",
        Some(ReadOnly) => "; check its permissions, or name another with --into",
        Some(NotADatabase | DatabaseCorrupt) => "; name another with --into",
        Some(DiskFull) => "; free some space and try again",
        Some(DatabaseBusy) => "; let the other program finish or close it, and try again",
        _ => "",
    };
    format!("{error}{advice}")
}

/// sqlx ends the server's message with a line of the server's source, which would be taken for one of the input.
fn postgres_message(error: &sqlx::Error) -> String {
    let Some(refusal) = error.as_database_error() else {
        return format!("{error}; check the address given to --into, and that the server is running");
    };
    let advice = match refusal.code().as_deref() {
        Some("53100") => "; free some space and try again",
        Some("25006" | "42501") => "; check the user's rights, or name another place with --schema or --into",
        Some("2BP01") => "; drop what depends on it first, or choose another --table",
        Some("28000" | "28P01" | "3D000") => "; check the address given to --into",
        _ => "",
    };
    format!("{}{advice}", refusal.message())
}

impl Error {
    /// Names the input that an error is about.
    pub(crate) fn within(self, name: &str) -> Self {
        match self {
            Self::Read(_)
            | Self::MalformedLines { .. }
            | Self::NotTheData(_)
            | Self::OnlyPart(_)
            | Self::Changed
            | Self::MixedCrs { .. }
            | Self::Misfit { line: Some(_), .. } => Self::Input { name: name.into(), error: Box::new(self) },
            other => other,
        }
    }

    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |error| Self::File { path: path.into(), error }
    }

    /// Whether the system refused memory, which is no fault of the input.
    pub fn is_out_of_memory(&self) -> bool {
        matches!(self, Self::Read(jhound_analyzer::Error::Io(error)) if error.kind() == io::ErrorKind::OutOfMemory)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(Box::new(error))
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Postgres(Box::new(error))
    }
}
