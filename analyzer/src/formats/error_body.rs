//! An error message that a server sends as a success.

use jhound_model::Cause;

use super::{Format, envelope};
use crate::{
    Layout,
    Type::{Boolean, Object},
    outline::Cursor,
};

pub(super) struct ErrorBody;

/// What `error` holds in an answer that went well.
const NO_ERROR: &[&str] = &["", "false", "none", "null", "no", "ok", "0"];
/// Where the words of the message may be, the best first.
const MESSAGES: &[&str] =
    &["error.message", "message", "error.description", "error_description", "error", "error.__type"];

impl Format for ErrorBody {
    fn title(&self, _: Layout) -> &'static str {
        "A server's error message"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        reports_error(root) && envelope::is_all_of(root)
    }

    fn publisher_name<'n>(&self, _: &'n str) -> Option<&'n str> {
        None
    }

    fn stand_in_cause(&self) -> Option<Cause> {
        Some(Cause::ErrorBody)
    }

    fn message(&self, root: Cursor<'_>) -> Option<String> {
        MESSAGES.iter().find_map(|path| root.text(path))
    }
}

fn reports_error(root: Cursor<'_>) -> bool {
    root.is_true("error")
        || root.text("error").is_some_and(|text| !NO_ERROR.contains(&text.to_lowercase().as_str()))
        || root.get("error").is_some_and(|error| error.seen(Object).any() && error.has_children())
        || (root.has("success", Boolean) && !root.is_true("success"))
}
