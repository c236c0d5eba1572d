//! Changes between two versions of a document, or two runs of a portal.

use jhound_analyzer::Change;
use jhound_audit::{FileComparison, ResourceChange};

use crate::{
    Cell, Column, Table, Tone,
    human::{list, plural},
};

/// How many changes there are, in a sentence.
pub fn sentence(breaking: u64, drifts: u64, harmless: u64) -> String {
    let counts = [(breaking, "breaking change"), (drifts, "drift"), (harmless, "harmless change")];
    let named: Vec<_> =
        counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| plural(count, noun)).collect();
    if named.is_empty() { "No change.".into() } else { format!("{}.", list(named, counts.len())) }
}

pub(crate) fn effect(is_breaking: bool) -> &'static str {
    if is_breaking { "breaking" } else { "harmless" }
}

/// A row for each change, with the name of what changed where there is more than one thing.
pub fn table<'a>(changes: impl IntoIterator<Item = (String, &'a Change)>) -> Table {
    let columns = [Column::whole("effect"), Column::text("where").at_least(16).optional(), Column::whole("change")];
    let mut table = Table::new(columns.into_iter().chain([Column::prose("what happened")])).indented(2);
    for (place, change) in changes {
        let effect = Cell::toned(if change.breaking { Tone::Bad } else { Tone::Faint }, effect(change.breaking));
        table.row([effect, place.into(), change.change.to_string().into(), change.to_string().into()]);
    }
    table
}

/// The [`table`] of the changes between two files, and then their drift.
pub fn of_files(found: &FileComparison) -> Table {
    let mut table = table(found.shapes.changes.iter().map(|of| (of.member.clone().unwrap_or_default(), &of.change)));
    for of in &found.drifts {
        let member = of.member.clone().unwrap_or_default();
        table.row([
            Cell::toned(Tone::Warn, "drift"),
            member.into(),
            of.drift.kind.to_string().into(),
            of.drift.to_string().into(),
        ]);
    }
    table
}

/// The [`table`] of some resources' changes.
pub fn of_resources<'a>(changes: impl IntoIterator<Item = &'a ResourceChange>) -> Table {
    table(changes.into_iter().map(|of| {
        (place(&of.dataset, of.name.as_deref().unwrap_or(&of.resource_id), of.member.as_deref()), &of.change)
    }))
}

/// A resource as people know it: by its dataset, its name, and the member of a zip.
pub(crate) fn place(dataset: &str, name: &str, member: Option<&str>) -> String {
    let mut parts: Vec<_> = [dataset, name].into_iter().chain(member).filter(|part| !part.is_empty()).collect();
    parts.dedup();
    parts.join(" / ")
}
