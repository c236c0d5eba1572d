//! Comparing two versions of what a resource, a zip or a folder holds.

use std::collections::HashMap;

use jhound_analyzer::{Change, ChangeKind};
use jhound_model::{DocumentId, Visibility};
use serde::{Deserialize, Serialize};

use crate::{Evidence, Seen};

/// The members of a zip or a folder. Anything else has one member, with no name.
pub type Version<Document = DocumentId> = Vec<Member<Document>>;

/// One file of a [`Version`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member<Document = DocumentId> {
    /// Its name in the zip or the folder.
    pub name: Option<String>,
    /// What it holds, if that is usable.
    pub document: Option<Document>,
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

/// What changed from one version to the next, where `diff` says what changed in one document.
pub(crate) fn compare<D>(
    old: &[Member<D>],
    new: &[Member<D>],
    diff: impl Fn(&D, &D) -> Vec<Change>,
) -> Vec<MemberChange> {
    let mut changes = Vec::new();
    for (then, now) in matched(old, new) {
        let Some(document) = &now.document else { continue };
        let of_member = match then {
            Some(then) => then.document.as_ref().map_or_else(Vec::new, |before| diff(before, document)),
            None => vec![Change::bare(ChangeKind::MemberAdded)],
        };
        changes.extend(of_member.into_iter().map(|change| MemberChange { member: now.name.clone(), change }));
    }
    if !is_one_to_one(old, new) {
        let gone = matched(new, old).filter(|(now, _)| now.is_none());
        changes.extend(gone.map(|(_, then)| MemberChange::bare(then.name.clone(), ChangeKind::MemberRemoved)));
    }
    changes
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
    /// The old and new documents whose differences the [`Evidence`] must hold.
    pub fn pairs(&self, seen: &Seen) -> Vec<[DocumentId; 2]> {
        let new = seen.version().unwrap_or_default();
        let pairs = matched(&self.members, &new).filter_map(|(then, now)| Some([then?.document?, now.document?]));
        pairs.filter(|[then, now]| then != now).collect()
    }

    /// What has changed since, the coming and going of members first.
    pub(crate) fn changes(&self, seen: &Seen, evidence: &Evidence) -> Vec<MemberChange> {
        let Some(new) = seen.version().filter(|_| !self.members.is_empty()) else { return Vec::new() };
        let mut changes = compare(&self.members, &new, |&then, &now| evidence.between(then, now).to_vec());
        changes.sort_by_key(|of| !matches!(of.change.change, ChangeKind::MemberAdded | ChangeKind::MemberRemoved));
        changes
    }

    /// The baseline that follows this one, unless it stays as it is.
    pub(crate) fn after(&self, seen: &Seen) -> Option<Self> {
        let new = seen.version()?;
        // What was once public stays so, for as long as it is the same.
        if new == self.members && self.visibility.is_within(seen.visibility) {
            return None;
        }
        let last_usable = |(then, now): (Option<&Member>, &Member)| Member {
            name: now.name.clone(),
            document: now.document.or_else(|| then?.document),
        };
        let members: Version = matched(&self.members, &new).map(last_usable).collect();
        let keeps_old_documents = members != new;
        let visibility = if keeps_old_documents { seen.visibility.and(self.visibility) } else { seen.visibility };
        Some(Self { members, visibility })
    }
}
