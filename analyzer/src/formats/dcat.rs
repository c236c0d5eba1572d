//! A DCAT catalogue, such as the `data.json` of a government.

use super::Format;
use crate::{Layout, Path, Type::Array, outline::Cursor};

pub(super) struct Dcat;

impl Format for Dcat {
    fn title(&self, _: Layout) -> &'static str {
        "A DCAT catalogue"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        let is_catalog = |key| root.text(key).is_some_and(|name| name == "dcat:Catalog");
        root.has("dataset", Array) && (root.get("conformsTo").is_some() || is_catalog("@type") || is_catalog("type"))
    }

    fn rows(&self, root: Cursor<'_>) -> Option<Path> {
        root.items_of("dataset")
    }
}
