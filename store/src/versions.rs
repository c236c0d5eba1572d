//! Comparing two versions of what a resource holds.

use std::collections::HashMap;

use jhound_analyzer::{Change, ChangeKind, diff};
use rayon::prelude::*;

use crate::{
    DocumentId, ResourceKey, Result,
    db::{Param, Session},
};

/// Profiles that are in memory at once. One may be megabytes.
const PAIRS_AT_ONCE: usize = 32;

/// The members of a resource, each with its document where it is usable. Outside a zip there is one, with no name.
pub(crate) type Members = Vec<(Option<String>, Option<DocumentId>)>;

/// A change, with the resource and the member that it is of.
pub(crate) type Located = (ResourceKey, Option<String>, Change);

/// Members are matched by name. An only member is the same one under any name, since names often hold a date.
fn former_name<'a>(member: &'a Option<String>, old: &'a Members, new: &Members) -> &'a Option<String> {
    if old.len() == 1 && new.len() == 1 { &old[0].0 } else { member }
}

/// The new members, with the old document in the place of each that is unusable, and whether that is private: it is if
/// the new version is, or if it keeps a document of a private one.
pub(crate) fn last_good((old, was_private): (&Members, bool), (new, is_private): (&Members, bool)) -> (Members, bool) {
    let by_name: HashMap<_, _> = old.iter().map(|(member, document)| (member, *document)).collect();
    let before = |member| by_name.get(former_name(member, old, new)).copied().flatten();
    let good: Members =
        new.iter().map(|(member, document)| (member.clone(), document.or_else(|| before(member)))).collect();
    let private = is_private || (was_private && good != *new);
    (good, private)
}

/// Gathers what there is to compare, and then compares it with few queries.
#[derive(Default)]
pub(crate) struct Comparison {
    pairs: Vec<(ResourceKey, Option<String>, [DocumentId; 2])>,
    changes: Vec<Located>,
}

impl Comparison {
    pub(crate) fn note(&mut self, key: ResourceKey, member: Option<String>, change: Change) {
        self.changes.push((key, member, change));
    }

    pub(crate) fn add(&mut self, key: ResourceKey, old: &Members, new: &Members) {
        if old.is_empty() {
            return;
        }
        let mut before: HashMap<_, _> = old.iter().map(|(member, document)| (member, *document)).collect();
        for (member, document) in new {
            match (before.remove(former_name(member, old, new)), *document) {
                (Some(Some(then)), Some(now)) if then != now => self.pairs.push((key, member.clone(), [then, now])),
                (None, Some(_)) => self.note(key, member.clone(), Change::bare(ChangeKind::MemberAdded)),
                _ => {}
            }
        }
        for (member, _) in old.iter().filter(|(member, _)| before.contains_key(member)) {
            self.note(key, member.clone(), Change::bare(ChangeKind::MemberRemoved));
        }
    }

    /// Every change, in the order of the resources.
    pub(crate) async fn run(mut self, session: &mut Session) -> Result<Vec<Located>> {
        if !self.pairs.is_empty() {
            let sql = "SELECT document_id, hash, shaping FROM document_rows WHERE document_id IN (EACH $1)";
            let ids = Param::ints(self.pairs.iter().flat_map(|pair| pair.2));
            let rows: Vec<(DocumentId, String, String)> = session.all(sql, &[ids]).await?;
            let facts: HashMap<_, _> = rows.into_iter().map(|(id, hash, shaping)| (id, (hash, shaping))).collect();
            // What differs only because jhound or its options did is no change of the publisher's.
            self.pairs.retain(|(.., [old, new])| {
                facts.get(old).zip(facts.get(new)).is_some_and(|(old, new)| old.0 != new.0 && old.1 == new.1)
            });
        }
        for pairs in self.pairs.chunks(PAIRS_AT_ONCE) {
            let sql = "SELECT document_id, profile FROM profile_rows WHERE document_id IN (EACH $1)";
            let rows: Vec<(DocumentId, String)> =
                session.all(sql, &[Param::ints(pairs.iter().flat_map(|pair| pair.2))]).await?;
            let texts: HashMap<_, _> = rows.into_iter().collect();
            // Parsing the profiles is nearly all of the work.
            let compared: Vec<_> = pairs.par_iter().map(|pair| compare(pair.2.map(|id| texts.get(&id)))).collect();
            for ((key, member, _), changes) in pairs.iter().zip(compared) {
                let changes = changes.map_err(|error| session.error(error))?;
                self.changes.extend(changes.into_iter().map(|change| (*key, member.clone(), change)));
            }
        }
        self.changes.sort_by_key(|change| change.0);
        Ok(self.changes)
    }
}

fn compare(profiles: [Option<&String>; 2]) -> serde_json::Result<Vec<Change>> {
    let [Some(old), Some(new)] = profiles else { return Ok(Vec::new()) };
    Ok(diff(&serde_json::from_str(old)?, &serde_json::from_str(new)?))
}
