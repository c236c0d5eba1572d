//! Comparing two versions of what a resource, a zip or a folder holds.

use std::collections::HashMap;

use jhound_analyzer::{Change, ChangeKind};
use jhound_model::{DocumentId, Visibility};
use serde::{Deserialize, Serialize};

use crate::{Check, Comparison, Evidence, Seen};

/// The members of a zip or a folder. Anything else has one member, with no name.
pub type Version<Document = Usable> = Vec<Member<Document>>;

/// One file of a [`Version`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member<Document = Usable> {
    /// Its name in the zip or the folder.
    pub name: Option<String>,
    /// What it holds, if that is usable.
    pub document: Option<Document>,
}

/// A document that was profiled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Usable {
    /// The document.
    pub document: DocumentId,
    /// Itself, if it has rows. In a [`Baseline`], an empty one has the last version before it that had rows.
    pub with_rows: Option<DocumentId>,
}

impl Usable {
    /// A document with so many rows.
    pub fn new(document: DocumentId, row_count: u64) -> Self {
        Self { document, with_rows: (row_count > 0).then_some(document) }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.with_rows != Some(self.document)
    }

    /// An empty version says nothing of the shape of rows, so rows that follow it are compared with the last rows.
    pub(crate) fn to_compare_with(self, next: Self) -> DocumentId {
        self.with_rows.filter(|_| !next.is_empty()).unwrap_or(self.document)
    }
}

/// What a comparison found, and how much it could look at. With nothing `compared`, no change means nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Compared<Change> {
    /// The changes.
    pub changes: Vec<Change>,
    /// The documents whose two versions were compared.
    pub compared: u64,
    /// Those that could not be: one version was unread, out of sight or read with other options, or the old had no rows.
    pub not_compared: u64,
}

impl<Change> Default for Compared<Change> {
    fn default() -> Self {
        Self { changes: Vec::new(), compared: 0, not_compared: 0 }
    }
}

/// A change, and the member that it is of.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[allow(missing_docs)]
pub struct MemberChange {
    pub member: Option<String>,
    #[serde(flatten)]
    pub change: Change,
}

impl MemberChange {
    pub(crate) fn bare(member: Option<String>, kind: ChangeKind) -> Self {
        Self { member, change: Change::bare(kind) }
    }
}

/// A change, and the resource that it is of.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the column of `changes` with that name")]
pub struct ResourceChange {
    pub resource_id: String,
    pub member: Option<String>,
    pub dataset: String,
    pub publisher: Option<String>,
    pub name: Option<String>,
    pub url: String,
    #[serde(rename = "private")]
    pub visibility: Visibility,
    #[serde(flatten)]
    pub change: Change,
}

impl ResourceChange {
    /// The breaking ones first, and then by dataset and resource.
    pub fn in_order(mut changes: Vec<Self>) -> Vec<Self> {
        changes.sort_by_cached_key(|of| (!of.change.breaking, of.dataset.clone(), of.resource_id.clone()));
        changes
    }
}

/// Each member of the new version, with the one that it follows in the old.
///
/// Members are matched by name. An only member is the same one under any name, since names often hold a date.
fn matched<'a, D>(
    old: &'a [Member<D>],
    new: &'a [Member<D>],
) -> impl Iterator<Item = (Option<&'a Member<D>>, &'a Member<D>)> {
    let mut by_name: HashMap<_, _> = old.iter().map(|member| (&member.name, member)).collect();
    let only = old.first().filter(|_| is_one_to_one(old, new));
    new.iter().map(move |member| (only.or_else(|| by_name.remove(&member.name)), member))
}

fn is_one_to_one<D>(old: &[Member<D>], new: &[Member<D>]) -> bool {
    old.len() == 1 && new.len() == 1
}

/// What changed from one version to the next, where `between` compares two versions of one document.
pub(crate) fn compare<D>(
    old: &[Member<D>],
    new: &[Member<D>],
    mut between: impl FnMut(&D, &D) -> Comparison,
) -> Compared<MemberChange> {
    let mut all = Compared::default();
    for (then, now) in matched(old, new) {
        let Some(then) = then else {
            all.changes
                .extend(now.document.iter().map(|_| MemberChange::bare(now.name.clone(), ChangeKind::MemberAdded)));
            continue;
        };
        match then.document.as_ref().zip(now.document.as_ref()).map(|(then, now)| between(then, now)) {
            Some(Comparison::SameBytes) => all.compared += 1,
            Some(Comparison::Changed(diff)) if !(diff.lacks_old_rows && diff.changes.is_empty()) => {
                all.compared += 1;
                let of_member = |change| MemberChange { member: now.name.clone(), change };
                all.changes.extend(diff.changes.into_iter().map(of_member));
            }
            Some(Comparison::Changed(_) | Comparison::OtherOptions | Comparison::Unread) | None => {
                all.not_compared += 1
            }
        }
    }
    if !is_one_to_one(old, new) {
        let gone = matched(new, old).filter(|(now, _)| now.is_none());
        all.changes.extend(gone.map(|(_, then)| MemberChange::bare(then.name.clone(), ChangeKind::MemberRemoved)));
    }
    all
}

/// The last good version of a resource, which its next version is compared with.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Baseline {
    /// The members that it last had, each with its last usable document. Empty if nothing has been had of it yet.
    pub members: Version,
    /// Who may see what is drawn from it.
    pub visibility: Visibility,
}

impl Baseline {
    /// The old and new documents whose comparison the [`Evidence`] must hold.
    pub fn pairs(&self, seen: &Seen) -> Vec<[DocumentId; 2]> {
        let both = self.last_usable(seen).into_iter().filter_map(|(check, last)| last.zip(check.usable));
        let pairs =
            both.flat_map(|(last, now)| [last.document, last.to_compare_with(now)].map(|old| [old, now.document]));
        pairs.filter(|[old, new]| old != new).collect()
    }

    /// Each check of a resource, with the last usable document of its member.
    pub(crate) fn last_usable<'a>(&self, seen: &'a Seen) -> Vec<(&'a Check, Option<Usable>)> {
        let new: Version =
            seen.checks.iter().map(|check| Member { name: check.member.clone(), document: None }).collect();
        seen.checks.iter().zip(matched(&self.members, &new).map(|(then, _)| then?.document)).collect()
    }

    /// What has changed since, the coming and going of members first.
    pub(crate) fn compare(&self, seen: &Seen, evidence: &Evidence) -> Compared<MemberChange> {
        let Some(new) = seen.version().filter(|_| !self.members.is_empty()) else {
            return Compared { not_compared: 1, ..Compared::default() };
        };
        let between = |then: &Usable, now: &Usable| evidence.between(then.to_compare_with(*now), now.document).clone();
        let mut all = compare(&self.members, &new, between);
        all.changes.sort_by_key(|of| !matches!(of.change.change, ChangeKind::MemberAdded | ChangeKind::MemberRemoved));
        all
    }

    /// The baseline that follows this one, unless it stays as it is.
    pub(crate) fn after(&self, seen: &Seen) -> Option<Self> {
        let new = seen.version()?;
        let member = |(check, last): (&Check, Option<Usable>)| {
            let remembering = |now: Usable| Usable { with_rows: now.with_rows.or_else(|| last?.with_rows), ..now };
            Member { name: check.member.clone(), document: check.usable.map(remembering).or(last) }
        };
        let members: Version = self.last_usable(seen).into_iter().map(member).collect();
        // What was once public stays so, for as long as it is the same.
        if members == self.members && self.visibility.is_within(seen.visibility) {
            return None;
        }
        let keeps_old_documents = members != new;
        let visibility = if keeps_old_documents { seen.visibility.and(self.visibility) } else { seen.visibility };
        Some(Self { members, visibility })
    }
}
