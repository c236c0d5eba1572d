//! An SDMX-JSON data message. Later versions wrap it in `data`.

use super::Format;
use crate::{Layout, outline::Cursor};

pub(super) struct Sdmx;

impl Format for Sdmx {
    fn title(&self, _: Layout) -> &'static str {
        "An SDMX message"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        is_message(root) || root.get("data").is_some_and(is_message)
    }

    /// Every message has the same keys.
    fn publisher_name<'n>(&self, _: &'n str) -> Option<&'n str> {
        None
    }
}

fn is_message(at: Cursor<'_>) -> bool {
    at.get("dataSets").is_some() && (at.get("structure").is_some() || at.get("structures").is_some())
}
