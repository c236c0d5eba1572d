//! JSON of no known format, whose rows are found by how it is built.

use super::{Format, collections, plain_tables};
use crate::{Layout, Path, Precedent, Reading, outline::Cursor};

pub(super) struct Other;

impl Format for Other {
    fn title(&self, layout: Layout) -> &'static str {
        match layout {
            Layout::Document => "JSON",
            Layout::Lines => "JSON Lines",
            Layout::Sequence => "A sequence of JSON values",
        }
    }

    fn fits(&self, _: Cursor<'_>) -> bool {
        true
    }

    fn is_one_object(&self) -> bool {
        false
    }

    fn reading(&self, root: Cursor<'_>, container: Option<Cursor<'_>>, precedent: &Precedent) -> Option<Reading> {
        match container {
            Some(container) => plain_tables::at(container, precedent),
            None => plain_tables::find(root, self.rows(root).as_ref(), precedent),
        }
    }

    fn rows(&self, root: Cursor<'_>) -> Option<Path> {
        collections::rows(root)
    }
}
