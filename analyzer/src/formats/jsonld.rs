//! JSON-LD that is of no narrower format.

use super::{Format, other::Other};
use crate::{Layout, Path, outline::Cursor};

pub(super) struct JsonLd;

impl Format for JsonLd {
    fn title(&self, _: Layout) -> &'static str {
        "JSON-LD"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        root.get("@context").is_some()
    }

    fn rows(&self, root: Cursor<'_>) -> Option<Path> {
        root.items_of("@graph").or_else(|| Other.rows(root))
    }

    fn column_holders(&self) -> &'static [&'static str] {
        &["@context"]
    }
}
