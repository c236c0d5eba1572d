//! What a path to the rows means in one document, whoever spelled it, and how jhound spells such a path itself.

use crate::{
    BARE_RECORD, FieldPath, Path, Step, Type,
    outline::{Cursor, Outline},
    path::DOCUMENT,
    reading::Children,
};

/// The steps from a record, for a path that may start at the whole document, as those of JSONPath and jq do.
pub(super) fn from_record(outline: &Outline<'_>, named: &Path) -> Path {
    let is_real_key = |steps: &[Step]| !outline.matches(&steps[..steps.len().min(2)]).is_empty();
    let is_from_document = named.0.first().and_then(Step::key) == Some(DOCUMENT) && !is_real_key(&named.0);
    let steps = &named.0[usize::from(is_from_document)..];
    Path(match steps {
        [Step::Item] if !is_from_document => Vec::new(),
        _ if outline.is_one_object => steps.to_vec(),
        [Step::Item | Step::Index(_), Step::Item, ..] => [&[Step::Key(BARE_RECORD.into())], &steps[1..]].concat(),
        [Step::Item, rest @ ..] => rest.to_vec(),
        [Step::Entry] if is_from_document => Vec::new(),
        _ => steps.to_vec(),
    })
}

/// The path without its last step, if that is `[]`.
pub(super) fn container(rows: &Path) -> &[Step] {
    rows.0.strip_suffix(&[Step::Item]).unwrap_or(&rows.0)
}

/// The path of the rows that are meant, if the document has a place for them. It is empty if they are the records.
///
/// A container stands for what it holds. `[]` and `*` stand for each other, as they do in JSONPath and jq.
pub(super) fn completed(outline: &Outline<'_>, named: &Path) -> Option<Path> {
    let holds = |steps: &[Step], kind| {
        let is_there = |at: &Cursor<'_>| at.seen(kind).any();
        (steps.is_empty() && kind == Type::Object) || outline.matches(steps).iter().any(is_there)
    };
    let into = |steps: &[Step], wanted: &Step| {
        let mut ways = [(Step::Item, Type::Array), (Step::Entry, Type::Object)];
        if *wanted == Step::Entry {
            ways.reverse();
        }
        ways.into_iter().find(|&(_, kind)| holds(steps, kind)).map(|(step, _)| step)
    };
    let mut steps = Vec::new();
    for step in &named.0 {
        steps.push(match step {
            Step::Key(_) => step.clone(),
            Step::Item | Step::Entry => into(&steps, step)?,
            Step::Index(_) => return None,
        });
    }
    if let Some(Step::Key(_)) = steps.last() {
        steps.push(into(&steps, &Step::Item)?);
    }
    Some(Path(steps))
}

/// A record that is an array has no key. Rows inside one are written with its place among the records: `[1][]`.
pub(super) fn written(outline: &Outline<'_>, rows: Path) -> FieldPath {
    let bare = outline.tree.bare_records.map(|id| outline.at(id));
    let arrays = bare.filter(|_| !outline.tree.has_value_key()).map_or(0, |bare| bare.count(Type::Array));
    match rows.0.split_first() {
        Some((Step::Key(key), inside @ [Step::Item, ..])) if key == BARE_RECORD && arrays > 0 => {
            let record = position_of_array(outline).filter(|_| arrays == 1).map_or(Step::Item, Step::Index);
            Path([&[record], inside].concat()).to_string().into()
        }
        _ => rows.into(),
    }
}

fn position_of_array(outline: &Outline<'_>) -> Option<u32> {
    let document = outline.document;
    let first = outline.at(outline.tree.bare_records?).seen(Type::Array).first()?;
    let mut records =
        Children::at(document, document.start).ok().filter(|_| outline.layout == crate::Layout::Document)?;
    let mut position = 0;
    while records.next_offset().ok()? < first {
        records.skip().ok()??;
        position += 1;
    }
    Some(position)
}
