//! A note that an export has been asked for and is not ready.

use jhound_model::Cause;

use super::{Format, envelope};
use crate::{Layout, key_words::words_of, outline::Cursor};

pub(super) struct Pending;

/// The first words of such a `status`.
const UNDER_WAY: &[&str] = &[
    "pending",
    "processing",
    "inprogress",
    "queued",
    "running",
    "generating",
    "preparing",
    "exporting",
    "paging",
    "submitted",
    "accepted",
    "started",
];

impl Format for Pending {
    fn title(&self, _: Layout) -> &'static str {
        "A note that the data is not ready"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        root.text("status").is_some_and(|status| is_under_way(&status)) && envelope::is_all_of(root)
    }

    fn is_system_column(&self, _: &str) -> bool {
        true
    }

    fn stand_in_cause(&self) -> Option<Cause> {
        Some(Cause::Pending)
    }

    fn message(&self, root: Cursor<'_>) -> Option<String> {
        root.text("message").or_else(|| root.text("status"))
    }
}

fn is_under_way(status: &str) -> bool {
    let words = words_of(status);
    words.first().is_some_and(|word| UNDER_WAY.contains(&word.as_str())) || words == ["in", "progress"]
}
