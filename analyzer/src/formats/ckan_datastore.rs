//! A dump or a search result of a CKAN or DKAN datastore: `fields` and `records`, at the root or under `result`.

use super::{Format, Header};
use crate::{Layout, Path, Type::Array, outline::Cursor};

pub(super) struct CkanDatastore;

/// The datastore adds these to every table.
const SYSTEM_COLUMNS: &[&str] = &["_id", "_full_text"];

impl Format for CkanDatastore {
    fn title(&self, _: Layout) -> &'static str {
        "A CKAN datastore dump"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        result(root).is_some()
    }

    fn rows(&self, root: Cursor<'_>) -> Option<Path> {
        result(root)?.items_of("records")
    }

    fn header<'a>(&self, root: Cursor<'a>) -> Option<Header<'a>> {
        Some(Header { columns: result(root)?.get("fields")?, name_key: "id", fallback_key: "name", parts_key: None })
    }

    fn is_system_column(&self, name: &str) -> bool {
        SYSTEM_COLUMNS.contains(&name)
    }

    fn chooses_quotes(&self) -> bool {
        true
    }

    fn total_rows<'a>(&self, root: Cursor<'a>) -> Option<Cursor<'a>> {
        result(root)?.get("total")
    }
}

/// The object that has `fields` and `records`.
fn result(root: Cursor<'_>) -> Option<Cursor<'_>> {
    let is_result = |at: &Cursor<'_>| at.has("fields", Array) && at.has("records", Array);
    Some(root).filter(is_result).or_else(|| root.get("result").filter(is_result))
}
