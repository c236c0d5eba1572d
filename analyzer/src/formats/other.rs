//! JSON of no known format, whose rows are found by their size.

use super::{Format, plain_tables};
use crate::{
    Layout, Path, Precedent, Reading, Step, Type,
    outline::{Cursor, Outline},
};

pub(super) struct Other;

/// `[meta, rows]` has two records, and some servers add a third with links.
const MOST_RECORDS_ROUND_ROWS: u64 = 3;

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
        bulk(root.outline())
    }
}

/// The outermost array or map that holds most of the values.
fn bulk(outline: &Outline<'_>) -> Option<Path> {
    let tree = outline.tree;
    let root = outline.root();
    let total = root.weight() - root.value_count();
    let holds_most = |at: &Cursor<'_>| at.weight() * 2 > total;
    let bare = tree.bare_records.map(|id| outline.at(id));
    let mut within = match (tree.record_count(), bare) {
        (1, _) => root,
        // `[meta, rows]`: one array among a few records that are not, or that is the only one with containers in it.
        (2..=MOST_RECORDS_ROUND_ROWS, Some(bare)) if bare.count(Type::Array) == 1 && bare.item()?.has_children() => {
            bare
        }
        _ => return None,
    };
    let mut lone_item = None;
    loop {
        let Some(next) = within.children().find(holds_most) else {
            return lone_item.or_else(|| only_empty_array(outline));
        };
        match (&next.info.step, next.value_count()) {
            // A collection of one may only wrap the real one.
            (Step::Item | Step::Entry, 1) => lone_item = lone_item.or(Some(next.path())),
            (Step::Item | Step::Entry, _) if lone_item.is_none() || next.seen(Type::Object).any() => {
                return Some(next.path());
            }
            (Step::Item | Step::Entry, _) => return lone_item,
            _ => {}
        }
        within = next;
    }
}

/// An export with no rows today still has a place for them.
fn only_empty_array(outline: &Outline<'_>) -> Option<Path> {
    const NAMES: [&str; 9] = ["data", "results", "result", "records", "items", "rows", "features", "value", "values"];
    let mut arrays = outline.tree.ids().filter(|&id| outline.tree[id].seen(Type::Array).any());
    let array = outline.at(arrays.next().filter(|&id| arrays.next().is_none() && outline.tree[id].info.is_listed)?);
    let is_meant_for_rows = outline.is_one_object && array.key().is_some_and(|key| NAMES.contains(&key));
    is_meant_for_rows.then(|| array.items())
}
