//! The life of a breaking change. It stays open until the old shape returns, or it is accepted.
//!
//! A finding is opened by the difference from the last good version, and remembers that version as its *old document*.
//! From then on it is judged by the difference from that document, however many versions come between. Going back to
//! the old shape breaks the readers of the new one too, but that is the cure, and so opens nothing.

use jhound_analyzer::{Change, ChangeKind, Diff};
use jhound_model::DocumentId;

use crate::{Comparison, Context, Evidence, Fate, Finding, Resolution, Sighting, Usable, rules::BREAKING_CHANGE};

/// One usable document, and what is known of its past.
pub(crate) struct Document<'a> {
    pub now: Usable,
    /// The last good version, if there is one.
    pub last: Option<Usable>,
    /// Its findings of breaking changes, ended ones too.
    pub findings: &'a [&'a Finding],
    /// The old documents of changes that were open when the resource that it follows was deleted.
    pub inherited: &'a [DocumentId],
}

/// What a run makes of a document's breaking changes.
#[derive(Default)]
pub(crate) struct Outcome {
    /// The changes that are news.
    pub sightings: Vec<Sighting>,
    /// The fates of the open findings that none of those takes up again.
    pub fates: Vec<Fate>,
}

pub(crate) fn judge(document: &Document, evidence: &Evidence, context: &Context) -> Outcome {
    let current = document.now.document;
    let is_unchanged = |last: Usable| matches!(evidence.between(last.document, current), Comparison::SameBytes);
    let has_moved_on = !document.last.is_some_and(is_unchanged);
    let since = |old| evidence.between(old, current);
    let open = document.findings.iter().copied().filter(|known| known.is_open());
    let (undone, standing): (Vec<_>, Vec<_>) =
        open.partition(|known| has_moved_on && !document.now.is_empty() && is_undone(known, since));

    let mut outcome = Outcome::default();
    // A field that was removed may come back with another type. Its readers are no better off.
    for old in undone.iter().filter_map(|known| known.last.old_document) {
        let is_told = |change: &Change| {
            let mut told =
                document.findings.iter().filter(|it| it.is_open() || it.resolution == Some(Resolution::Accepted));
            // Rows may dwindle by honest steps while a finding is open.
            change.change == ChangeKind::RowCountCollapsed || told.any(|known| is_of(&known.last, change))
        };
        breaking(since(old)).filter(|change| !is_told(change)).for_each(|change| outcome.sight(change, old));
    }
    if let Some(last) = document.last.map(|last| last.to_compare_with(document.now)) {
        let restored = undone.iter().filter_map(|known| known.last.old_document);
        let is_whole_again = |old: &DocumentId| is_comparable(since(*old)) && breaking(since(*old)).next().is_none();
        let restored: Vec<_> = restored.chain(document.inherited.iter().copied().filter(is_whole_again)).collect();
        let is_cure = |change: &Change| restored.iter().any(|&old| !breaking(since(old)).any(|it| is_like(it, change)));
        for change in breaking(since(last)).filter(|change| !is_cure(change)) {
            let earlier = standing.iter().find(|known| is_of(&known.last, change));
            outcome.sight(change, earlier.and_then(|known| known.last.old_document).unwrap_or(last));
        }
    }

    for known in undone.into_iter().filter(|known| !outcome.sightings.iter().any(|it| is_same(it, &known.last))) {
        let is_replaced = outcome.sightings.iter().any(|it| it.path == known.last.path || it.rule == known.last.rule);
        outcome.fates.extend(known.end(if is_replaced { Resolution::Replaced } else { Resolution::Mended }));
    }
    for known in standing.into_iter().filter(|known| !outcome.sightings.iter().any(|it| is_same(it, &known.last))) {
        // No rows are no shape, so time does not make them the new one.
        outcome.fates.push(if document.now.is_empty() { context.hold(known) } else { context.stand(known) });
    }
    outcome
}

impl Outcome {
    fn sight(&mut self, change: &Change, old: DocumentId) {
        let sighting = Sighting {
            path: change.path.clone(),
            old_document: Some(old),
            ..Sighting::of(&BREAKING_CHANGE, change.to_string(), change.fix()).named(change.change)
        };
        if !self.sightings.iter().any(|other| is_same(other, &sighting)) {
            self.sightings.push(sighting);
        }
    }
}

/// Whether the document can be seen to be free of the change now. What cannot be seen has not been mended.
fn is_undone<'a>(known: &Finding, since: impl Fn(DocumentId) -> &'a Comparison) -> bool {
    let is_free = |diff: &Diff| {
        let is_still_there = diff.changes.iter().any(|change| change.breaking && is_of(&known.last, change));
        let is_replaced = diff.changes.iter().any(|change| change.breaking && change.path == known.last.path);
        !is_still_there && (is_replaced || known.last.path.as_ref().is_none_or(|path| !diff.is_blind_at(path)))
    };
    match known.last.old_document.map(since) {
        Some(Comparison::SameBytes) => true,
        Some(Comparison::Changed(diff)) => is_free(diff),
        Some(Comparison::OtherOptions | Comparison::Unread) | None => false,
    }
}

fn is_comparable(comparison: &Comparison) -> bool {
    !matches!(comparison, Comparison::OtherOptions | Comparison::Unread)
}

fn breaking(comparison: &Comparison) -> impl Iterator<Item = &Change> {
    comparison.diff().into_iter().flat_map(|diff| &diff.changes).filter(|change| change.breaking)
}

/// A change to the rows as a whole is the same one wherever they are.
fn is_at_same_place(kind: ChangeKind, path: &Option<String>, other: &Option<String>) -> bool {
    path == other || matches!(kind, ChangeKind::RowsMoved | ChangeKind::RowCountCollapsed)
}

fn is_like(change: &Change, other: &Change) -> bool {
    change.change == other.change && is_at_same_place(change.change, &change.path, &other.path)
}

fn is_of(sighting: &Sighting, change: &Change) -> bool {
    sighting.rule == <&str>::from(change.change) && is_at_same_place(change.change, &change.path, &sighting.path)
}

fn is_same(sighting: &Sighting, other: &Sighting) -> bool {
    sighting.rule == other.rule && sighting.path == other.path
}
