//! Records with no object or array in them.

use super::{Format, other::Other};
use crate::{
    Layout,
    Type::{Array, Object},
    outline::Cursor,
};

pub(super) struct Table;

impl Format for Table {
    fn title(&self, layout: Layout) -> &'static str {
        match layout {
            Layout::Document => "A flat table",
            Layout::Lines => "A flat table in JSON Lines",
            Layout::Sequence => Other.title(layout),
        }
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        let fields = &root.outline().tree.nodes[1..];
        let is_flat = fields.iter().all(|field| !field.seen(Object).any() && !field.seen(Array).any());
        !fields.is_empty() && !root.info.is_map && is_flat
    }

    fn is_one_object(&self) -> bool {
        false
    }
}
