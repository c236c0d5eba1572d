//! The differences between two files, zips or folders, as `jhound diff` and `jhound check` show them.

use std::collections::BTreeMap;

use jhound_analyzer::{Precedent, Precedents, Profile, diff};
use serde::Serialize;

use crate::{
    Compared, Comparison, Member, MemberChange, Version,
    drift::{Caution, Drift, Measures, drifts},
    version::compare,
};

/// The documents of a file, a zip or a folder, by their names in it. None for one that could not be read.
pub type Documents = BTreeMap<String, Option<Profile>>;

/// How one file, zip or folder differs from another.
#[derive(Debug, Clone, PartialEq)]
pub struct FileComparison {
    /// The changes of shape, the breaking ones first.
    pub shapes: Compared<MemberChange>,
    /// The figures that have moved.
    pub drifts: Vec<MemberDrift>,
}

/// A drift, and the member that it is of.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct MemberDrift {
    pub member: Option<String>,
    #[serde(flatten)]
    pub drift: Drift,
}

/// How the old version of a file was read. The name is the file's in its folder, or empty if it is the whole version.
pub fn precedents_in(old: &Documents, name: &str) -> Precedents {
    let prefix = if name.is_empty() { String::new() } else { format!("{name}/") };
    let members =
        old.range(prefix.clone()..).map_while(|(key, it)| Some((Some(key.strip_prefix(&prefix)?.into()), it)));
    let only = old.values().next().filter(|_| name.is_empty() && old.len() == 1);
    let documents = members.chain(old.get(name).or(only).map(|whole| (None, whole)));
    let with_rows = documents.filter_map(|(member, it)| Some((member, it.as_ref().filter(|it| it.row_count > 0)?)));
    with_rows.map(|(member, profile)| (member, Precedent::of(profile))).collect()
}

/// Compares two versions. None if each is one document, and either could not be read.
pub fn compare_documents(old: &Documents, new: &Documents) -> Option<FileComparison> {
    let is_one_document = old.len() == 1 && new.len() == 1;
    if is_one_document && old.values().chain(new.values()).any(Option::is_none) {
        return None;
    }
    let name = |name: &String| (!is_one_document).then(|| name.clone());
    // A file that cannot be read has still been added.
    let version = |documents| -> Version<(&String, &Option<Profile>)> {
        Documents::iter(documents).map(|entry| Member { name: name(entry.0), document: Some(entry) }).collect()
    };
    let mut all = Vec::new();
    let mut shapes = compare(&version(old), &version(new), |then, now| {
        let ((_, Some(then)), (member, Some(now))) = (then, now) else { return Comparison::Unread };
        let diff = diff(then, now);
        let recent = Vec::from_iter((then.row_count > 0).then(|| Measures::of(then)));
        let found = drifts(&recent, &Measures::of(now), &diff, Caution::Asked);
        all.extend(found.into_iter().map(|drift| MemberDrift { member: name(member), drift }));
        Comparison::Changed(diff)
    });
    shapes.changes.sort_by_key(|of| !of.change.breaking);
    Some(FileComparison { shapes, drifts: all })
}
