//! JSON-stat: a cube with `dimension` and `value`. Version 1 wraps one or more of them in a bundle.

use super::{Format, below};
use crate::{Layout, Type::Object, outline::Cursor};

pub(super) struct JsonStat;

impl Format for JsonStat {
    fn title(&self, _: Layout) -> &'static str {
        "A JSON-stat cube"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        is_cube(root) || (root.has_children() && root.children().all(is_cube))
    }

    /// Every cube has the same keys, but for the names of its dimensions.
    fn publisher_name<'n>(&self, name: &'n str) -> Option<&'n str> {
        below(name.split_once("dimension")?.1, "")?.strip_suffix(".category")
    }
}

fn is_cube(at: Cursor<'_>) -> bool {
    at.has("dimension", Object) && at.get("value").is_some()
}
