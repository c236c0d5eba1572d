//! The differences between two files, zips or folders, as `jhound diff` shows them.

use std::collections::BTreeMap;

use jhound_analyzer::{Profile, diff};

use crate::{Compared, Comparison, Member, MemberChange, Version, version::compare};

/// The documents of a file, a zip or a folder, by their names in it. None for one that could not be read.
pub type Documents = BTreeMap<String, Option<Profile>>;

/// The changes from one version to another, the breaking ones first. None if each is one document, and either is unread.
pub fn compare_documents(old: &Documents, new: &Documents) -> Option<Compared<MemberChange>> {
    let is_one_document = old.len() == 1 && new.len() == 1;
    if is_one_document && old.values().chain(new.values()).any(Option::is_none) {
        return None;
    }
    // A file that cannot be read has still been added.
    let version = |documents| -> Version<&Option<Profile>> {
        let member = |(name, profile): (&String, _)| Member {
            name: (!is_one_document).then(|| name.clone()),
            document: Some(profile),
        };
        Documents::iter(documents).map(member).collect()
    };
    let mut all = compare(&version(old), &version(new), |then, now| match (then, now) {
        (Some(then), Some(now)) => Comparison::Changed(diff(then, now)),
        _ => Comparison::Unread,
    });
    all.changes.sort_by_key(|of| !of.change.breaking);
    Some(all)
}
