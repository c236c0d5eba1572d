//! The `rows.json` export of Socrata: rows that are arrays, under a description of their columns.

use super::{Format, Header};
use crate::{Layout, Path, Type::Array, outline::Cursor};

pub(super) struct Socrata;

/// Socrata puts these before the publisher's columns. Their field names start with a colon.
const SYSTEM_COLUMNS: &[&str] =
    &["sid", "id", "position", "created_at", "created_meta", "updated_at", "updated_meta", "meta"];

impl Format for Socrata {
    fn title(&self, _: Layout) -> &'static str {
        "A Socrata export"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        root.has("meta.view.columns", Array) && root.has("data", Array)
    }

    fn rows(&self, root: Cursor<'_>) -> Option<Path> {
        root.items_of("data")
    }

    /// A system column may share its name with one of the publisher's, and their field names tell them apart.
    fn header<'a>(&self, root: Cursor<'a>) -> Option<Header<'a>> {
        Some(Header {
            columns: root.get("meta.view.columns")?,
            name_key: "name",
            fallback_key: "fieldName",
            parts_key: Some("subColumnTypes"),
        })
    }

    fn is_system_column(&self, name: &str) -> bool {
        SYSTEM_COLUMNS.contains(&name)
    }

    fn chooses_quotes(&self) -> bool {
        true
    }
}
