//! Whether a mapping speaks of a document's rows as its format means them, or of the document as it is written.
//!
//! `$.Title` names a column of Socrata's rows, and `$[8]` is the same column by position. Both work.

use jhound_analyzer::Step;

use super::{Mapping, file::Fill};
use crate::{shape::Shape, survey::Survey};

/// The survey of the document as it is written, if more of the mapping's paths find something there.
pub fn better(mapping: &Mapping, survey: Survey) -> Survey {
    let paths = paths_from_record(mapping);
    let found_in = |record: &Shape| paths.iter().filter(|path| selects(record, path)).count();
    match survey.rewriting {
        Some(rewriting) if found_in(&rewriting.original.record) > found_in(&survey.record) => rewriting.original,
        _ => survey,
    }
}

/// The start of every path of a mapping.
fn paths_from_record(mapping: &Mapping) -> Vec<Vec<Step>> {
    let mut rows = Vec::<Vec<Step>>::new();
    let mut cells = Vec::new();
    for table in &mapping.tables {
        let parent = table.parent.map_or_else(Vec::new, |parent| rows[parent].clone());
        let own = [&parent[..], &table.rows.start].concat();
        cells.extend(table.slots.iter().filter_map(|slot| match &slot.fill {
            Fill::Column(query) => Some([&own[..], &query.start].concat()),
            Fill::Member(query) => Some([&parent[..], &query.start].concat()),
            Fill::Own(_) | Fill::Row => None,
        }));
        rows.push(own);
    }
    [rows, cells].concat()
}

fn selects(shape: &Shape, steps: &[Step]) -> bool {
    let Some((step, rest)) = steps.split_first() else { return true };
    match step {
        Step::Key(key) => shape.keys.get(&**key).or(shape.entries.as_deref()).is_some_and(|it| selects(it, rest)),
        Step::Index(_) => shape.items.as_ref().is_some_and(|items| selects(items, rest)),
        Step::Entry | Step::Item => shape.children().any(|child| selects(child, rest)),
    }
}
