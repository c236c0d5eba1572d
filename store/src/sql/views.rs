//! The public views.

use jhound_migrations::{Dialect, migrator};
use sqlx::{Connection, Executor, Statement};
use sqlx_sqlite::SqliteConnection;

use super::{names, owned};
use crate::Problem;

const VIEWS: [(&str, &str); 13] = [
    ("runs", "one crawl, or one stored profile run"),
    ("checks", "one resource in one run, or one member of a zip"),
    ("resources", "the latest check of each resource that is still listed"),
    ("datasets", "one dataset that a portal lists now"),
    ("links", "one resource of any format that a portal lists now"),
    ("documents", "one distinct content, as one analyzer read it with one set of options"),
    ("fields", "one path of a document"),
    ("positional_fields", "one column of a document whose rows are arrays"),
    ("levels", "one level of a document"),
    ("families", "one document, and the family of its rows' fields"),
    ("findings", "one problem of a resource or a host, over its life"),
    ("finding_events", "a finding becoming new or fixed"),
    ("changes", "one difference from a resource's last good version"),
];

/// A view of the schema.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct View {
    /// Its name.
    pub name: &'static str,
    /// What one of its rows is.
    pub about: &'static str,
    /// The names of its columns.
    pub columns: Vec<String>,
}

/// Every view, read from the schema itself in a database in memory, so that no other is needed.
pub async fn views() -> Result<Vec<View>, Problem> {
    let mut connection = SqliteConnection::connect("sqlite::memory:").await?;
    migrator(Dialect::Sqlite).run_direct(None, &mut connection, false).await?;
    let mut views = Vec::new();
    for (name, about) in VIEWS {
        let statement = connection.prepare(owned(&format!("SELECT * FROM {name}"))).await?;
        views.push(View { name, about, columns: names(statement.columns()) });
    }
    Ok(views)
}
